// Inclusions change each curve much as another μa and μs′ would. What is left once each curve has its
// own is the instrument's error, or the clock's.
import { range, sum } from "d3-array";
import { Basis, dot } from "../../fitting/linear.js";
import { chanceLimit } from "../../fitting/misfit.js";
import { withOffsets, type LogTargets } from "./observations.js";
import { slopesAt, withinModel, type LightOf, type Trial } from "./uniform-light.js";

/** Inclusions leave less than this share of their misfit in the curves' shapes. */
const INCLUSIONS_SHARE = 0.12;

/** Misfits beyond the noise, as shares of the light. */
export interface ShapeMisfits {
  /** In the curves' shapes. */
  shape: number;
  /** The part of that which is too large for inclusions to cause. */
  unexplained: number;
  /** The same two if the clock is free. */
  shapeByClock: number;
  unexplainedByClock: number;
  /** How much later that clock reads. */
  delayNs: number;
}

/** `trusts` are the shares of their weight that the pairs keep. */
export function shapeMisfits(
  curves: LogTargets,
  trusts: readonly number[],
  lightOf: LightOf,
  trial: Trial,
): ShapeMisfits {
  const light = lightOf(trial);
  const { gateCount, targets, variances, floor } = withinModel(
    withOffsets(
      curves,
      light.map((value) => -Math.log(value)),
    ),
    light,
  );
  const slopes = slopesAt(lightOf, trial);
  const pairs = trusts.map((trust, row) => {
    const gates = range(row * gateCount, (row + 1) * gateCount).filter(
      (i) => variances[i] < Infinity,
    );
    const roots = gates.map((i) => Math.sqrt(trust / (variances[i] + floor ** 2)));
    const whitened = (values: Float64Array) => gates.map((i, k) => roots[k] * values[i]);
    const own = new Basis([roots, whitened(slopes.mua), whitened(slopes.musp)]);
    const [left, clock] = [targets, slopes.shiftNs].map((values) => own.residual(whitened(values)));
    return {
      whole: new Basis([roots]).chiSquare(whitened(targets)),
      shape: dot(left, left),
      alongClock: dot(left, clock),
      clock: dot(clock, clock),
      power: dot(roots, roots),
      noise: sum(gates, (i, k) => roots[k] ** 2 * variances[i]),
      gates: gates.length,
    };
  });
  const total = (key: keyof (typeof pairs)[0]) => sum(pairs, (pair) => pair[key]);
  const chance = (total("noise") * chanceLimit(total("gates"), 4)) / total("gates");
  const shareOf = (chiSquare: number) =>
    Math.sqrt(Math.max(chiSquare - chance, 0) / total("power")) || 0;
  const beyondInclusions = (chiSquare: number) =>
    Math.max(shareOf(chiSquare) - INCLUSIONS_SHARE * shareOf(total("whole")), 0);
  const byClock = total("shape") - total("alongClock") ** 2 / total("clock");
  return {
    shape: shareOf(total("shape")),
    delayNs: total("alongClock") / total("clock") || 0,
    unexplained: beyondInclusions(total("shape")),
    shapeByClock: shareOf(byClock),
    unexplainedByClock: beyondInclusions(byClock),
  };
}
