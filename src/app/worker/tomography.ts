import type { Finding } from "../../core/finding.js";
import { fitOutputs } from "../../jobs/dot/fit-outputs.js";
import { imageOutputs } from "../../jobs/dot/image-outputs.js";
import { loadMeasurement, type Measurement } from "../../jobs/dot/inputs.js";
import { RECONSTRUCT_OPTIONS } from "../../jobs/dot/options.js";
import { ratePairs, type RatedPair } from "../../jobs/dot/pairs.js";
import { jobFiles } from "../../jobs/job.js";
import { parseSettings } from "../../jobs/options.js";
import { fitBulk } from "../../tomography/fit/fit-bulk.js";
import type { Curves } from "../../tomography/curves/types.js";
import { reconstructMedium } from "../../tomography/image/reconstruct.js";
import type { Bulk, Misfit } from "../../tomography/fit/results.js";
import type { Iterate, Step } from "../../tomography/image/results.js";
import type { Context } from "../lanes/protocol.js";
import type { Work } from "../project/files.js";
import { mediumOf, type MediumView } from "./medium.js";
import { collect, openerOf, type Outputs } from "./outputs.js";

const UPDATE_MILLISECONDS = 120;

export interface CurvesView {
  findings: Finding[];
  /** The starting guess. */
  medium: MediumView;
  curves: Curves;
  reference?: Curves;
}

/** An image on its way. */
export interface Unfinished {
  image: MediumView;
  history: Step[];
  pairs: Iterate["pairs"];
}

export interface Solution extends Partial<Unfinished> {
  bulk: Bulk;
  misfit: Misfit;
  pairs: RatedPair[];
  outputs: Outputs;
}

function load({ job, files }: Work): Promise<Measurement> {
  return loadMeasurement(
    job.inputs,
    parseSettings(RECONSTRUCT_OPTIONS, job.settings),
    openerOf(files),
  );
}

export async function viewCurves(work: Work): Promise<CurvesView> {
  const { setup, curves, options, findings } = await load(work);
  const medium = await mediumOf(work.job.inputs[0], setup);
  return { medium, curves, reference: options.reference, findings: findings.list };
}

async function fit({ job }: Work, measurement: Measurement, { run }: Context): Promise<Solution> {
  const { setup, curves, options } = measurement;
  const found = await fitBulk(setup, curves, { ...options, ...run });
  const outputs = await collect(jobFiles(job, fitOutputs(measurement, found), run));
  return {
    bulk: found.bulk,
    misfit: found.misfit,
    pairs: ratePairs(measurement.layout, found.pairs),
    outputs,
  };
}

async function reconstruct(
  { job }: Work,
  measurement: Measurement,
  context: Context<Unfinished>,
): Promise<Solution> {
  const [{ setup, curves, options }, { run }] = [measurement, context];
  const { geometry } = await mediumOf(job.inputs[0], setup);
  const history: Step[] = [];
  let lastUpdate = -Infinity;
  const onIteration = ({ mua, musp, pairs, ...step }: Iterate) => {
    history.splice(step.iteration, Infinity, step);
    if (performance.now() - lastUpdate < UPDATE_MILLISECONDS) return;
    lastUpdate = performance.now();
    context.update({ image: { geometry, mua, musp }, history, pairs });
  };
  const found = await reconstructMedium(setup, curves, { ...options, ...run, onIteration });
  const { mua, musp, sensitivity, detectable, bulk, misfit } = found;
  const outputs = await collect(jobFiles(job, imageOutputs(measurement, found), run));
  const image = {
    geometry,
    mua,
    musp,
    sensitivity,
    muaLimit: detectable.mua,
    muspLimit: detectable.musp,
  };
  return {
    image,
    history,
    bulk,
    misfit,
    pairs: ratePairs(measurement.layout, found.pairs),
    outputs,
  };
}

/** Runs `dot fit` or `dot reconstruct`. Its files come with it, so an export need not run it again. */
export async function solveTomography(work: Work, context: Context<Unfinished>): Promise<Solution> {
  const solve = work.job.command === "dot fit" ? fit : reconstruct;
  return solve(work, await load(work), context);
}
