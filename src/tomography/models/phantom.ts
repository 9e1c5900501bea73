// The light in a setup's own medium, with its maps and inclusions, and as little of a grid's error as can be.
import { min } from "d3-array";
import type { Compute } from "../../workers/compute.js";
import type { Pair } from "../curves/types.js";
import { bodyOf, pathsOf } from "../domain/body.js";
import { extendPastOpenWalls } from "../domain/open-walls.js";
import type { Problem } from "../domain/problem.js";
import { sourceWeights } from "../solvers/coupling.js";
import type { Traces } from "../solvers/solver.js";
import { BoxModel } from "./box.js";
import { fadedNs, gridCurves } from "./grid-curves.js";
import { withoutGridError, type Corrected } from "./grid-error.js";
import { LogTimeBasis } from "./log-time-basis.js";
import { basisFor } from "./model.js";

/** Below this share of its peak, light does not make the grid go further past open walls. */
const FADED = 1e-4;
/** Samples start at this share of the earliest time, so that it is interpolated from both sides. */
const LEAD = 0.8;

interface PhantomPlan {
  pairs: readonly Pair[];
  /** The first and last times after the pulse at which the light is wanted. */
  earliestNs: number;
  horizonNs: number;
  stage: string;
}

/** A box of one medium has a closed form. */
function needsGrid({ isBox, setup: { medium } }: Problem): boolean {
  const hasMap = typeof medium.mua !== "number" || typeof medium.musp !== "number";
  return !isBox || hasMap || (medium.inclusions ?? []).length > 0;
}

export async function phantomTraces(
  compute: Compute,
  problem: Problem,
  { pairs, earliestNs, horizonNs, stage }: PhantomPlan,
): Promise<Traces & Pick<Corrected, "errorShare">> {
  const { workspace } = compute;
  const { background, setup } = problem;
  const paths = pathsOf(problem, pairs);
  const [arrivalNs] = basisFor(paths, horizonNs).timesNs;
  const basis = new LogTimeBasis(Math.max(arrivalNs, LEAD * earliestNs), horizonNs);
  const body = bodyOf(problem, setup.domain.walls ?? "closed");
  const box = new BoxModel(workspace, body, paths, basis);
  if (!needsGrid(problem)) {
    // A source that lies outside the medium is refused here as it is on a grid.
    for (const source of new Set(pairs.map((pair) => pair.source)))
      sourceWeights(problem, source, background);
    return { ...decaying(basis, box.traces([background]).values), errorShare: 0 };
  }
  const isOpen = setup.domain.walls === "open";
  const extended = isOpen
    ? extendPastOpenWalls(workspace, problem, lastLightNs(problem, box, basis))
    : problem;
  const plan = { pairs, basis, stage, background };
  const values = await gridCurves(compute, extended, plan)(extended.medium);
  const accurate = await withoutGridError(compute, extended, plan, {
    values,
    mediumOn: ({ medium }) => medium,
  });
  return { ...accurate, ...decaying(basis, accurate.values) };
}

/** When the light has faded, if the whole medium absorbed as little as any of it does. */
function lastLightNs({ medium, background }: Problem, box: BoxModel, basis: LogTimeBasis): number {
  return fadedNs(basis, box.traces([{ ...background, mua: min(medium.mua) ?? 0 }]).values, FADED);
}

/** Samples in log time are too far apart for a faint tail, unless its decay is taken out between them. */
function decaying(basis: LogTimeBasis, values: Float64Array): Traces {
  const { length, timesNs } = basis;
  const totalAt = (sample: number) => {
    let total = 0;
    for (let i = sample; i < values.length; i += length) total += values[i];
    return total;
  };
  const fall = Math.log(totalAt(length - 2) / totalAt(length - 1));
  const ratePerNs =
    fall > 0 && fall < Infinity ? fall / (timesNs[length - 1] - timesNs[length - 2]) : 0;
  const weightsAt = (timeNs: number) => {
    const weights = basis.weightsAt(timeNs);
    for (let k = 0; k < length; k++)
      if (weights[k] !== 0) weights[k] *= Math.exp(ratePerNs * (timesNs[k] - timeNs));
    return weights;
  };
  return { basis: { length, weightsAt }, values };
}
