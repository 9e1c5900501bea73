// Curves on a grid: the light at the times of a LogTimeBasis, pair after pair.
import { max, range } from "d3-array";
import type { Compute } from "../../workers/compute.js";
import { gridOver } from "../domain/grid.js";
import { onGrid } from "../domain/prepare.js";
import type { Grid, Medium, Problem } from "../domain/problem.js";
import { CurveMap } from "../measurements/sampling/curve-map.js";
import { createSolver } from "../solvers/create.js";
import type { SolverPlan } from "../solvers/solver.js";
import type { LogTimeBasis } from "./log-time-basis.js";

export interface CurvesPlan extends Pick<
  SolverPlan,
  "pairs" | "background" | "stage" | "tolerance"
> {
  basis: LogTimeBasis;
  /** The paper's implicit steps, errors and all. By default the solver is exact in time. */
  steps?: Pick<SolverPlan, "stepNs" | "substeps">;
}

/** Gives the curves of one medium after another. */
export function gridCurves(
  compute: Compute,
  problem: Problem,
  { pairs, background, stage, tolerance, basis, steps }: CurvesPlan,
): (medium: Medium) => Promise<Float64Array> {
  const { timesNs, length } = basis;
  const horizonNs = timesNs[length - 1];
  const solver = createSolver(compute, problem, {
    pairs,
    background,
    stage,
    tolerance,
    horizonNs,
    expectsAdjoint: false,
    ...(steps ? { solver: "implicit", ...steps } : { stepNs: horizonNs }),
  });
  const instants = { pairs, centresNs: timesNs, widthsNs: new Float64Array(length) };
  const map = new CurveMap(compute.workspace, instants);
  return async (medium) => map.apply(await solver.forward(medium));
}

/** A spacing, over the setup's, and the most nodes that it may take in two dimensions and in three. */
export interface SecondGrid {
  factor: number;
  maxNodes: readonly [number, number];
}

/** The first of the spacings that takes few enough nodes. */
export function affordableFactor({ nodeCount, dimensions }: Grid, grids: readonly SecondGrid[]) {
  return grids.find(
    (each) => nodeCount / each.factor ** dimensions <= each.maxNodes[dimensions - 2],
  )?.factor;
}

/** Where two grids differ by more than this factor, neither has seen the light arrive. */
const MAX_RATIO = 3;

/**
 * Richardson's extrapolation of the curves' logarithms, whose error goes as the spacing squared.
 * `solve` gives the curves on a second grid, whose spacing is `factor` times the problem's.
 */
export async function extrapolate(
  { workspace }: Compute,
  problem: Problem,
  { values, factor }: { values: Float64Array; factor: number },
  solve: (second: Problem) => Promise<Float64Array>,
): Promise<Float64Array> {
  const grid = gridOver({ ...problem.grid, spacingMm: factor * problem.grid.spacingMm });
  const second = await solve(onGrid(workspace, problem, grid));
  const [fine, coarse] = factor < 1 ? [second, values] : [values, second];
  const power = 1 / (Math.max(factor, 1 / factor) ** 2 - 1);
  return fine.map((value, i) => {
    const ratio = Math.min(Math.max(coarse[i] / value || 1, 0), MAX_RATIO);
    // A coarse grid's first light may pass through 0, where its logarithm would run away.
    return value * (ratio < 1 ? 1 + power * (1 - ratio) : ratio ** -power);
  });
}

/** When the last of the curves falls below this share of its peak. */
export function fadedNs(
  { timesNs, length }: LogTimeBasis,
  curves: Float64Array,
  share: number,
): number {
  const lastSamples = range(0, curves.length, length).map((start) => {
    const curve = curves.subarray(start, start + length);
    const faintest = share * Math.max(...curve);
    return curve.findLastIndex((value) => value >= faintest);
  });
  return timesNs[max(lastSamples) ?? 0];
}
