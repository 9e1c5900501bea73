// A curve is amplitude × light + leaks + background. For a given medium, these are all linear.
import { Cholesky } from "../../fitting/cholesky.js";
import type { Shapes } from "../measurements/instrument.js";
import { LEAK_PATHS } from "../measurements/leak.js";
import type { GatedCurve } from "../measurements/measurement.js";

/** A curve as the model has it. */
export interface ModelCurve extends Shapes {
  amplitude: number;
  background: number;
  /** The area of the leak by each path. */
  leakAreas: Float64Array;
  /** Twice the log of how much the data narrow the prior of its own delay. */
  delayCost?: number;
}

export interface CurveWeights {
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

export const diffuseAt = (curve: ModelCurve, gate: number) => curve.amplitude * curve.light[gate];

export function leakAt({ leaks, leakAreas }: ModelCurve, gate: number): number {
  let total = 0;
  for (let path = 0; path < leaks.length; path++) total += leakAreas[path] * leaks[path][gate];
  return total;
}

const slopeOf = (light: Float64Array) =>
  light.map((_, gate) => (light[gate + 1] - light[gate - 1]) / 2 || 0);

const delayed = (light: Float64Array, slope: Float64Array, gates: number) =>
  light.map((value, gate) => value + gates * slope[gate]);

// An image's baseline fits tens of thousands of curves, and allocating these would take most of its time.
const MAX_TERMS = 1 + PRIOR_RESIDUALS;
const matrix = new Float64Array(MAX_TERMS ** 2);
const sums = new Float64Array(MAX_TERMS);

/** Sums the normal equations of the amplitude, the background, and the terms of `further` shapes. */
function sumEquations(
  values: Float64Array,
  precisions: Float64Array,
  light: Float64Array,
  further: readonly Float64Array[],
): void {
  const size = 2 + further.length;
  for (let i = 0; i < size; i++) {
    const shape = i < 2 ? light : further[i - 2];
    let byLight = 0;
    let byOne = 0;
    let byValue = 0;
    for (let gate = 0; gate < values.length; gate++) {
      const precision = precisions[gate];
      if (precision === 0) continue;
      const weighted = precision * precision * (i === 1 ? 1 : shape[gate]);
      byLight += weighted * light[gate];
      byOne += weighted;
      byValue += weighted * values[gate];
    }
    matrix[i * size] = byLight;
    matrix[i * size + 1] = byOne;
    sums[i] = byValue;
    for (let j = 2; j <= i; j++) {
      const other = further[j - 2];
      let total = 0;
      for (let gate = 0; gate < values.length; gate++)
        total += precisions[gate] * precisions[gate] * shape[gate] * other[gate];
      matrix[i * size + j] = total;
    }
  }
}

/** Fits a curve's terms, and writes what they leave to `residuals`, from `start` on. */
export function fitTerms(
  { values, background: known }: GatedCurve,
  { light, leaks }: Shapes,
  { precisions, leakSd, delaySd = 0 }: CurveWeights,
  residuals: Float64Array,
  start: number,
): ModelCurve {
  const further = delaySd ? [...leaks, slopeOf(light)] : leaks;
  const size = 2 + further.length;
  const leaksEnd = 2 + leaks.length;
  sumEquations(values, precisions, light, further);
  const knownWeight = known ? known.sd ** -2 : 0;
  matrix[0] += RIDGE;
  matrix[size + 1] += knownWeight + RIDGE;
  sums[1] += knownWeight * (known?.mean ?? 0);
  for (let i = 2; i < size; i++) matrix[i * size + i] += (i < leaksEnd ? leakSd : delaySd) ** -2;
  const factor = Cholesky.of(matrix, size);
  let terms = factor?.solve(sums);
  if (!(terms && terms[0] > 0)) {
    for (let i = 1; i < size; i++) matrix[i * size] = 0;
    terms = Cholesky.of(matrix, size)?.solve(sums.with(0, 0)) ?? new Float64Array(size);
  }
  const delay = delaySd && terms[0] > 0 ? terms[size - 1] / terms[0] : 0;
  const fitted = {
    light: delay ? delayed(light, further[leaks.length], delay) : light,
    leaks,
    amplitude: terms[0],
    background: terms[1],
    leakAreas: terms.slice(2, leaksEnd),
    delayCost: delaySd && factor ? 2 * Math.log(delaySd * factor.lastPivot) : 0,
  };
  for (let gate = 0; gate < values.length; gate++) {
    const expected = diffuseAt(fitted, gate) + leakAt(fitted, gate) + fitted.background;
    residuals[start + gate] =
      precisions[gate] === 0 ? 0 : precisions[gate] * (expected - values[gate]);
  }
  const priors = start + values.length;
  residuals[priors] = known ? (fitted.background - known.mean) / known.sd : 0;
  for (let i = 2; i < size; i++)
    residuals[priors + i - 1] = terms[i] / (i < leaksEnd ? leakSd : delaySd);
  return fitted;
}
