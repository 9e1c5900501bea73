import { range } from "d3-array";
import type { TimeBasis } from "../solvers/solver.js";

/** The step in log time. With six-point interpolation it keeps curves to 0.1% down to 3% of their peak. */
const LOG_STEP = 0.06;
const POINTS = 6;

/** Samples evenly spaced in log time, which suits a steep rise and a slow tail alike. */
export class LogTimeBasis implements TimeBasis {
  readonly length: number;
  readonly timesNs: Float64Array;

  /** Curves count as 0 before `firstNs`, and as constant after `lastNs`. */
  constructor(firstNs: number, lastNs: number) {
    this.length = Math.max(POINTS, Math.ceil(Math.log(lastNs / firstNs) / LOG_STEP) + 1);
    this.timesNs = new Float64Array(this.length).map(
      (_, i) => lastNs * Math.exp((i + 1 - this.length) * LOG_STEP),
    );
  }

  weightsAt(timeNs: number): Float64Array {
    const all = new Float64Array(this.length);
    if (timeNs < this.timesNs[0]) return all;
    const { first, weights } = this.#interpolation(Math.log(timeNs / this.timesNs[0]) / LOG_STEP);
    all.set(weights, first);
    return all;
  }

  /** Each curve's values at `factor` times the samples' times. Past its end it decays steadily. */
  stretched(curves: Float64Array, factor: number): Float64Array {
    const { length, timesNs } = this;
    const result = new Float64Array(curves.length);
    for (let sample = 0; sample < length; sample++) {
      const position = sample + Math.log(factor) / LOG_STEP;
      if (position < 0) continue;
      const { first, weights } = this.#interpolation(position);
      const beyond =
        (factor * timesNs[sample] - timesNs[length - 1]) /
        (timesNs[length - 1] - timesNs[length - 2]);
      for (let start = 0; start < curves.length; start += length) {
        let value = 0;
        for (let k = 0; k < POINTS; k++) value += weights[k] * curves[start + first + k];
        const last = start + length - 1;
        result[start + sample] =
          beyond > 0 ? value * (curves[last] / curves[last - 1]) ** beyond || 0 : value;
      }
    }
    return result;
  }

  /** Lagrange's weights at a position among the samples, and the first sample that they apply to. */
  #interpolation(position: number) {
    const first = Math.max(
      0,
      Math.min(Math.floor(position) - POINTS / 2 + 1, this.length - POINTS),
    );
    const x = Math.min(position, this.length - 1) - first;
    const weights = range(POINTS).map((k, _, all) =>
      all.reduce((product, j) => (j === k ? product : (product * (x - j)) / (k - j)), 1),
    );
    return { first, weights };
  }
}
