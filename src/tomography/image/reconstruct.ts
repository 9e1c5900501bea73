import type { Both } from "../../wasm/inverse.js";
import { withCompute } from "../../workers/compute.js";
import type { Volume } from "../../core/images.js";
import { describeCurves, describeSettings } from "../fit/curve-fits.js";
import { bulkOf } from "../fit/fit-medium.js";
import { BulkFitter } from "../fit/least-squares.js";
import type { Curves } from "../curves/types.js";
import { TomographyFindings } from "../findings.js";
import { prepareExperiment, type Experiment } from "../measurements/experiment.js";
import type { Coefficients } from "../domain/problem.js";
import { requireRoom } from "../domain/limits.js";
import { warnOfCoarseGrid } from "../domain/plausibility.js";
import type { Setup } from "../setup/types.js";
import { findBaseline, type Baseline } from "./baseline.js";
import { checkReconstructOptions } from "./check-options.js";
import { judgeImage } from "./image-checks.js";
import { formImage } from "./image.js";
import { levelOf } from "./maps.js";
import type { ReconstructOptions } from "./options.js";
import { DEFAULT_SHARPNESS } from "./prior.js";
import { Regions } from "../domain/regions.js";
import type { Bulk, Reconstruction } from "./results.js";

/** The prior's links, the optimiser's vectors and the maps, beside what the solver takes. */
const BYTES_PER_NODE = 650;
/** It changes μs′ by about 2%. */
const NOTABLE_SHIFT_NS = 0.008;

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
  return withCompute(options, (compute) =>
    reconstruct(
      prepareExperiment(compute, new TomographyFindings(options.force), setup, curves, options),
    ),
  );
}

async function reconstruct(experiment: Experiment): Promise<Reconstruction> {
  const { compute, problem, options, findings } = experiment;
  const { grid, lengthUnitMm } = problem;
  requireRoom(problem, BYTES_PER_NODE);
  const regions = new Regions(compute.workspace, problem, findings, options.regions);
  const fitter = new BulkFitter(experiment);
  const baseline = await findBaseline(fitter);
  warnOfCoarseGrid(problem, experiment.pairs, baseline.trial, findings);
  const image = await formImage(experiment, baseline, regions);
  const { weights, misfit } = judgeImage(experiment, image);

  const { maps, data, comparison } = image;
  const described = describeCurves(experiment, fitter.model, baseline.trial, {
    weights,
    residuals: comparison.residuals,
  });
  return {
    ...maps,
    grid: {
      origin: grid.originMm.slice(0, grid.dimensions).map((mm) => mm / lengthUnitMm),
      spacing: grid.spacingMm / lengthUnitMm,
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
      ...describeSettings(experiment, baseline.range, described.pairs),
      ...imageSettings(options, image.scale),
    },
    ...findings.remarks(),
  };
}

function describeBulk(
  { problem, options }: Experiment,
  { own, reference }: Baseline,
  maps: Both<Volume>,
): { bulk: Bulk; referenceBulk?: Bulk } {
  if (!reference) {
    const bulk = bulkOf(own, problem);
    if (options.unknowns === "mua") bulk.musp = levelOf(maps.musp).level;
    if (options.unknowns === "musp") bulk.mua = levelOf(maps.mua).level;
    return { bulk };
  }
  const known = options.referenceMedium;
  const referenceBulk = known
    ? { mua: known.mua, musp: known.musp, muaError: 0, muspError: 0 }
    : bulkOf(reference.estimate, problem);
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
  { trial, reference }: Baseline,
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
