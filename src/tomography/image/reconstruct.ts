import type { Both } from "../../wasm/inverse.js";
import { withCompute } from "../../workers/compute.js";
import type { Volume } from "../../core/images.js";
import { bulkOf, describeFittedCurves, describeSettings } from "../fit/describe.js";
import type { MediumFit } from "../fit/fit-medium.js";
import type { Bulk } from "../fit/results.js";
import { prepareProblem } from "../domain/prepare.js";
import type { Curves } from "../curves/types.js";
import { TomographyFindings } from "../findings.js";
import { type Experiment } from "./experiment.js";
import type { Coefficients } from "../domain/problem.js";
import { requireRoom } from "../domain/limits.js";
import { warnOfCoarseGrid } from "../domain/plausibility.js";
import type { Setup } from "../setup/types.js";
import { findBaseline, NOTABLE_SHIFT_NS, type ImageBaseline } from "./baseline.js";
import { checkReconstructOptions } from "./check-options.js";
import { judgeImage } from "./image-checks.js";
import { formImage } from "./image.js";
import { levelOf } from "./maps.js";
import type { ReconstructOptions } from "./options.js";
import { outcomesOf } from "./outcomes.js";
import { DEFAULT_SHARPNESS } from "./prior.js";
import { Regions } from "../domain/regions.js";
import type { Reconstruction } from "./results.js";

/** The prior's links, the optimiser's vectors and the maps, beside what the solver takes. */
const BYTES_PER_NODE = 650;

/**
 * Reconstructs maps of μa and μs′ from time-of-flight curves, in 2D or 3D. It starts from a bulk
 * fit, and stops when the image has settled.
 *
 * @example
 * const { mua, musp, warnings } = await reconstructMedium(setup, curves, { irf, reference });
 * console.log(`${mua.width} × ${mua.height} × ${mua.depth} samples`, warnings);
 */
export async function reconstructMedium(
  setup: Setup,
  curves: Curves,
  options: ReconstructOptions = {},
): Promise<Reconstruction> {
  checkReconstructOptions(options);
  return withCompute(options, async (compute) => {
    const findings = new TomographyFindings(options.force);
    const declared = prepareProblem(compute.workspace, setup, findings);
    requireRoom(declared, BYTES_PER_NODE);
    // Past open walls the labels go on, but statistics keep to the declared box.
    const counted = new Regions(compute.workspace, declared, findings, options.regions);
    const { experiment, baseline } = await findBaseline(
      compute,
      declared,
      curves,
      options,
      findings,
    );
    return reconstruct(experiment, baseline, counted);
  });
}

async function reconstruct(
  experiment: Experiment,
  baseline: ImageBaseline,
  counted: Regions,
): Promise<Reconstruction> {
  const { compute, problem, options, findings, recording } = experiment;
  const { declared, lengthUnitMm } = problem;
  requireRoom(problem, BYTES_PER_NODE);
  const regions = new Regions(
    compute.workspace,
    problem,
    new TomographyFindings(),
    options.regions,
  );
  warnOfCoarseGrid(problem, experiment.pairs, baseline.trial, findings);
  const image = await formImage(experiment, baseline, { regions, counted });
  const { weights, misfit } = judgeImage(experiment, image);

  const { maps, data, comparison } = image;
  const described = describeFittedCurves(
    compute.workspace,
    recording,
    { traces: baseline.traces, shiftNs: baseline.trial.shiftNs },
    outcomesOf(baseline, weights, comparison.residuals),
  );
  return {
    ...maps,
    grid: {
      origin: declared.originMm.slice(0, declared.dimensions).map((mm) => mm / lengthUnitMm),
      spacing: declared.spacingMm / lengthUnitMm,
    },
    ...describeBulk(experiment, baseline, maps),
    ...describeClock(experiment, baseline, comparison.shiftNs),
    jitterNs: data.trust.jitterNs,
    ...described,
    misfit,
    history: image.history,
    converged: image.converged,
    regions: image.regions,
    settings: {
      ...describeSettings(
        { ...options, fitRange: baseline.range },
        recording,
        described.pairs,
        findings,
      ),
      walls: problem.setup.domain.walls,
      ...imageSettings(options, image.scale),
    },
    ...findings.remarks(),
  };
}

function describeBulk(
  { problem, options }: Experiment,
  { own, reference }: ImageBaseline,
  maps: Both<Volume>,
): { bulk: Bulk; referenceBulk?: Bulk } {
  const bulkBy = ({ state, errors }: MediumFit) =>
    bulkOf(state.parts[0], errors.parts[0], problem.lengthUnitMm);
  if (!reference) {
    const bulk = bulkBy(own.fit);
    if (options.unknowns === "mua") bulk.musp = levelOf(maps.musp).level;
    if (options.unknowns === "musp") bulk.mua = levelOf(maps.mua).level;
    return { bulk };
  }
  const known = options.referenceMedium;
  const referenceBulk = known
    ? { mua: known.mua, musp: known.musp, muaError: 0, muspError: 0 }
    : bulkBy(reference.fit);
  const [mua, musp] = [maps.mua, maps.musp].map(levelOf);
  const bulk = {
    mua: mua.level,
    musp: musp.level,
    muaError: Math.hypot(mua.spread, referenceBulk.muaError),
    muspError: Math.hypot(musp.spread, referenceBulk.muspError),
  };
  return { bulk, referenceBulk };
}

function describeClock(
  { findings, options }: Experiment,
  { trial, reference }: ImageBaseline,
  refinementNs: number,
): { shiftNs: number; driftNs?: number } {
  const shiftNs = trial.shiftNs + refinementNs;
  if (!reference) {
    if (options.shiftNs === undefined && Math.abs(shiftNs) > NOTABLE_SHIFT_NS) {
      findings.warn("image-time-offset", { offsetNs: shiftNs });
    }
    return { shiftNs };
  }
  const driftNs = shiftNs - reference.trial.shiftNs;
  if (Math.abs(driftNs) >= 0.001) findings.note("drift-fitted", { driftNs });
  return { shiftNs: reference.trial.shiftNs, driftNs };
}

function imageSettings(options: ReconstructOptions, scale?: Coefficients) {
  return {
    reference: options.reference !== undefined,
    ...(options.reference && { referenceMedium: options.referenceMedium ?? ("fit" as const) }),
    unknowns: options.unknowns ?? "both",
    prior: options.prior ?? "ggmrf",
    sharpness: options.sharpness ?? DEFAULT_SHARPNESS,
    ...(scale && { scale }),
    optimizer: options.optimizer ?? "lbfgs",
    iterations: options.iterations ?? ("auto" as const),
    start: options.start ?? "bulk",
  };
}
