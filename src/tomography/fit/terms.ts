// A curve is amplitude × light + leaks + background. For a given medium, these are all linear.
import { Cholesky } from "../../fitting/cholesky.js";
import type { Shapes } from "../measurements/instrument.js";
import { LEAK_PATHS } from "../measurements/leak.js";
import type { GatedCurve } from "../measurements/measurement.js";

/** A curve as the model has it. */
export interface FittedCurve extends Shapes {
  amplitude: number;
  background: number;
  /** The area of the leak by each path. */
  leakAreas: Float64Array;
  /** Twice the log of how much the data narrow the prior of its own delay. */
  delayCost?: number;
}

export interface Weights {
  /** One over each gate's standard deviation; 0 in an empty gate. */
  precisions: Float64Array;
  /** Of the prior of each leak's area, which is centred on 0. */
  leakSd: number;
  /** Of the prior of the curve's own delay, in gates, times its amplitude. Absent, it has none. */
  delaySd?: number;
}

/** Each curve has its gates' residuals, and then those of the priors of its background, leaks and delay. */
export const PRIOR_RESIDUALS = 2 + LEAK_PATHS;

/** Keeps a term at 0 where its shape is 0 in every gate. */
const RIDGE = 1e-200;

export const diffuseAt = (curve: FittedCurve, gate: number) => curve.amplitude * curve.light[gate];

export function leakAt({ leaks, leakAreas }: FittedCurve, gate: number): number {
  let total = 0;
  for (let path = 0; path < leaks.length; path++) total += leakAreas[path] * leaks[path][gate];
  return total;
}

const slopeOf = (light: Float64Array) =>
  light.map((_, gate) => (light[gate + 1] - light[gate - 1]) / 2 || 0);

/** Fits a curve's terms, and writes what they leave to `residuals`. */
export function fitTerms(
  { values, background: known }: GatedCurve,
  { light, leaks }: Shapes,
  { precisions, leakSd, delaySd }: Weights,
  residuals: Float64Array,
): FittedCurve {
  // The normal equations of the amplitude, the background, and the terms that have priors.
  const further = delaySd ? [...leaks, slopeOf(light)] : leaks;
  const sdOf = (i: number) => (i - 2 < leaks.length ? leakSd : (delaySd ?? 0));
  const size = 2 + further.length;
  const [matrix, sums, row] = [size * size, size, size].map((length) => new Float64Array(length));
  for (let gate = 0; gate < values.length; gate++) {
    const precision = precisions[gate];
    if (precision === 0) continue;
    row[0] = precision * light[gate];
    row[1] = precision;
    for (let i = 2; i < size; i++) row[i] = precision * further[i - 2][gate];
    for (let i = 0; i < size; i++) {
      sums[i] += row[i] * precision * values[gate];
      for (let j = 0; j <= i; j++) matrix[i * size + j] += row[i] * row[j];
    }
  }
  const knownWeight = known ? known.sd ** -2 : 0;
  matrix[0] += RIDGE;
  matrix[size + 1] += knownWeight + RIDGE;
  sums[1] += knownWeight * (known?.mean ?? 0);
  for (let i = 2; i < size; i++) matrix[i * size + i] += sdOf(i) ** -2;
  const factor = Cholesky.of(matrix, size);
  let terms = factor?.solve(sums);
  if (!(terms && terms[0] > 0)) {
    for (let i = 1; i < size; i++) matrix[i * size] = 0;
    terms = Cholesky.of(matrix, size)?.solve(sums.with(0, 0)) ?? new Float64Array(size);
  }
  const delay = delaySd && terms[0] > 0 ? terms[size - 1] / terms[0] : 0;
  const fitted = {
    light: delay ? light.map((value, gate) => value + delay * further[leaks.length][gate]) : light,
    leaks,
    amplitude: terms[0],
    background: terms[1],
    leakAreas: terms.subarray(2, 2 + leaks.length),
    delayCost: delaySd && factor ? 2 * Math.log(delaySd * factor.lastPivot) : 0,
  };
  for (let gate = 0; gate < values.length; gate++) {
    const expected = diffuseAt(fitted, gate) + leakAt(fitted, gate) + fitted.background;
    residuals[gate] = precisions[gate] === 0 ? 0 : precisions[gate] * (expected - values[gate]);
  }
  residuals[values.length] = known ? (fitted.background - known.mean) / known.sd : 0;
  for (let i = 2; i < size; i++) residuals[values.length + i - 1] = terms[i] / sdOf(i);
  return fitted;
}
