// A curve is amplitude × light + leak × pulse + background. For a given medium, these three are linear.
import { Cholesky } from "../../fitting/cholesky.js";
import type { Shapes } from "../measurements/instrument.js";
import type { GatedCurve } from "../measurements/measurement.js";

export interface Terms {
  amplitude: number;
  leak: number;
  background: number;
}

/** A curve as the model has it. */
export interface FittedCurve extends Terms, Shapes {}

export interface Weights {
  /** One over each gate's standard deviation; 0 in an empty gate. */
  precisions: Float64Array;
  /** Of the leak's prior, which is centred on 0. */
  leakSd: number;
}

/** Each curve has its gates' residuals, and then those of the leak's prior and the background's. */
export const PRIOR_RESIDUALS = 2;

/** Keeps a term at 0 where its shape is 0 in every gate. */
const RIDGE = 1e-200;

export const diffuseAt = (curve: FittedCurve, gate: number) => curve.amplitude * curve.light[gate];
export const leakAt = (curve: FittedCurve, gate: number) => curve.leak * (curve.pulse?.[gate] ?? 0);

/** Fits a curve's terms, and writes what they leave to `residuals`. */
export function fitTerms(
  { values, background: known }: GatedCurve,
  { light, pulse }: Shapes,
  { precisions, leakSd }: Weights,
  residuals: Float64Array,
): FittedCurve {
  const knownWeight = known ? known.sd ** -2 : 0;
  let [ll, pl, pp, bl, bp, bb] = [RIDGE, 0, leakSd ** -2, 0, 0, knownWeight + RIDGE];
  let [ly, py, by] = [0, 0, knownWeight * (known?.mean ?? 0)];
  for (let gate = 0; gate < values.length; gate++) {
    const b = precisions[gate];
    if (b === 0) continue;
    const l = b * light[gate];
    const p = pulse ? b * pulse[gate] : 0;
    const y = b * values[gate];
    ll += l * l;
    pl += p * l;
    pp += p * p;
    bl += b * l;
    bp += b * p;
    bb += b * b;
    ly += l * y;
    py += p * y;
    by += b * y;
  }
  const solve = (lit: 0 | 1) =>
    Cholesky.of(Float64Array.of(ll, 0, 0, lit * pl, pp, 0, lit * bl, bp, bb), 3)?.solve(
      Float64Array.of(lit * ly, py, by),
    );
  const free = solve(1);
  const terms = (free && free[0] > 0 ? free : solve(0)) ?? new Float64Array(3);
  const [amplitude, leak, background] = [terms[0], terms[1], terms[2]];
  for (let gate = 0; gate < values.length; gate++) {
    const fitted = amplitude * light[gate] + (pulse ? leak * pulse[gate] : 0) + background;
    residuals[gate] = precisions[gate] === 0 ? 0 : precisions[gate] * (fitted - values[gate]);
  }
  residuals[values.length] = leak / leakSd;
  residuals[values.length + 1] = known ? (background - known.mean) * Math.sqrt(knownWeight) : 0;
  return { light, pulse, amplitude, leak, background };
}
