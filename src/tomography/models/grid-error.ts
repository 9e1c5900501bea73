// Takes a grid's error out of the curves of any medium. Where they resemble those of a uniform box,
// that box's known error serves. Otherwise it takes a finer grid.
import { max, range } from "d3-array";
import type { Compute } from "../../workers/compute.js";
import { bodyOf, pathsOf } from "../domain/body.js";
import { uniformMedium, type Medium, type Problem } from "../domain/problem.js";
import { rowOf } from "../measurements/gates.js";
import { BoxModel } from "./box.js";
import {
  affordableFactor,
  extrapolate,
  gridCurves,
  type CurvesPlan,
  type SecondGrid,
} from "./grid-curves.js";

/** A coarser grid would add as much error as it removes. */
const SECOND_GRIDS: SecondGrid[] = [
  { factor: 1 / 3, maxNodes: [2e4, 1e5] },
  { factor: 1 / 2, maxNodes: [5e4, 3e5] },
  { factor: 2 / 3, maxNodes: [1e6, 1e6] },
];
/** The box's correction is enough if it leaves this share of a peak in doubt, or this share of itself. */
const MAX_UNCERTAINTY = { ofPeak: 0.01, ofCorrection: 0.25 };
/** A grid's first light may pass through 0, where its error is no factor. */
const MAX_FACTOR = 3;

/** Extrapolation leaves up to about this share of the error that it removes. */
const LEFT_BY_EXTRAPOLATION = 0.3;

export interface Corrected {
  values: Float64Array;
  /** About the largest error that is left, as a share of its curve's peak. Absent if that is unknown. */
  errorShare?: number;
}

/** One pair's correction. Both sizes are the largest over time, as shares of the peak. */
interface Correction {
  factors: Float64Array;
  size: number;
  /** How much what it does to this curve differs from what it does to the box's. The error left is about that. */
  uncertainty: number;
}

/** `values` are the curves of `mediumOn(problem)`, which is also how the medium is laid on another grid. */
export async function withoutGridError(
  compute: Compute,
  problem: Problem,
  plan: CurvesPlan,
  { values, mediumOn }: { values: Float64Array; mediumOn: (problem: Problem) => Medium },
): Promise<Corrected> {
  const corrections = problem.isBox ? await boxCorrections(compute, problem, plan, values) : [];
  const [size = 0, uncertainty = Infinity] = (["size", "uncertainty"] as const).map((key) =>
    max(corrections, (correction) => correction[key]),
  );
  const isEnough =
    uncertainty <= Math.max(MAX_UNCERTAINTY.ofPeak, MAX_UNCERTAINTY.ofCorrection * size);
  // A box's error goes as the spacing squared, unlike that of a mask's cut cells.
  const factor = affordableFactor(problem.grid, SECOND_GRIDS.slice(problem.isBox ? 1 : 0));
  if (!isEnough && factor) {
    const refined = await extrapolate(compute, problem, { values, factor }, (second) =>
      gridCurves(compute, second, plan)(mediumOn(second)),
    );
    const change = largestChange(values, refined, plan.basis.length);
    return { values: refined, errorShare: LEFT_BY_EXTRAPOLATION * change };
  }
  const corrected = values.slice();
  for (const [row, { factors, size, uncertainty }] of corrections.entries()) {
    if (!isEnough && uncertainty > size / 2) continue;
    for (let k = 0; k < factors.length; k++) corrected[row * factors.length + k] *= factors[k];
  }
  const errorShare = max(corrections, (each) => Math.min(each.uncertainty, each.size));
  return { values: corrected, errorShare };
}

/** The largest difference between two sets of curves, as a share of the second one's peak. */
function largestChange(from: Float64Array, to: Float64Array, length: number): number {
  const changes = range(to.length / length).map((row) => {
    const [before, after] = [from, to].map((curves) => rowOf(curves, length, row));
    return Math.max(...after.map((value, k) => Math.abs(value - before[k]))) / Math.max(...after);
  });
  return max(changes) ?? 0;
}

async function boxCorrections(
  compute: Compute,
  problem: Problem,
  plan: CurvesPlan,
  values: Float64Array,
): Promise<Correction[]> {
  const { pairs, basis, background = problem.background } = plan;
  const body = bodyOf(problem, problem.setup.domain.walls ?? "closed");
  const box = new BoxModel(compute.workspace, body, pathsOf(problem, pairs), basis);
  const exact = box.traces([background]).values;
  const onGrid = await gridCurves(compute, problem, plan)(uniformMedium(problem.grid, background));
  return pairs.map((_, row) => {
    const of = (curves: Float64Array) => rowOf(curves, basis.length, row);
    return correctionOf(of(values), of(onGrid), of(exact));
  });
}

function correctionOf(own: Float64Array, onGrid: Float64Array, exact: Float64Array): Correction {
  const factors = new Float64Array(own.length);
  let [ownPeak, gridPeak] = [Number.MIN_VALUE, Number.MIN_VALUE];
  for (let k = 0; k < own.length; k++) {
    ownPeak = Math.max(ownPeak, own[k]);
    gridPeak = Math.max(gridPeak, onGrid[k]);
  }
  let [size, uncertainty] = [0, 0];
  for (let k = 0; k < own.length; k++) {
    factors[k] = onGrid[k] > 0 ? Math.min(Math.max(exact[k] / onGrid[k], 0), MAX_FACTOR) : 1;
    const change = Math.abs(factors[k] - 1);
    const share = Math.max(onGrid[k], 0) / gridPeak;
    size = Math.max(size, change * share);
    uncertainty = Math.max(uncertainty, change * Math.abs(Math.max(own[k], 0) / ownPeak - share));
  }
  return { factors, size, uncertainty };
}
