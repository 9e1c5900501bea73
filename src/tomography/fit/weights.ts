// How far each gate is trusted: by its noise, and by the model's error there. Both follow the fitted
// curve, since weights from noisy values would favour those that read low.
import { mean, quantile, sum } from "d3-array";
import { dot } from "../../fitting/linear.js";
import { measureMisfit, type MisfitMeasure } from "../../fitting/misfit.js";
import type { GatedCurve } from "../measurements/measurement.js";
import type { FitRange } from "./options.js";
import { diffuseAt, leakAt, type ModelCurve, type CurveWeights } from "./terms.js";

/** The diffusion equation is poorest for the first light, so a fit starts near the peak. */
export const BULK_RANGE: FitRange = { rise: 0.8, tail: 0.01 };
/** What interpolation in time leaves in the best of models. */
export const MIN_MODEL_ERROR = 0.001;
/** Outside the range, the model's error is all of its light, and this many times that within. */
const OUTSIDE_FACTOR = 10;
/** A curve's foot is at this share of its peak. */
const FOOT = 1e-3;
/** No gate is trusted to less than this share of the peak. */
const DARK_ERROR = 1e-4;
/** The prior of leaked light as a share of a curve's area, unless a fit has found more; and the error of its shape. */
const LEAK = { share: 0.015, shapeError: 0.1 };
/** For a first fit, which has only the data to go by. */
const ROUGH = { error: 0.1, ofPeak: 0.005, leakShare: 0.3 };
/** A fit keeps this many gates, whatever the range. */
const MIN_RANGE_GATES = 4;
/** A pair keeps half its weight if its misfit is this many times that of the others. */
const OUTLYING = 3;

export interface RangedWeights extends CurveWeights {
  /** The gates in which the diffusion equation is trusted. Outside them, only dark gates count. */
  first: number;
  last: number;
  /** Each gate's noise, as a variance. */
  noise: Float64Array;
  /** Each gate's diffuse light: the model's, or more if the data leave no doubt. */
  signal: Float64Array;
  /** From 0 to 1: what the robust loss leaves of this pair's weight. */
  trust: number;
}

/** As d3's `maxIndex`, whose iterator costs more than the search in the many short curves of an image. */
function topOf(values: Float64Array): number {
  let top = 0;
  for (let gate = 1; gate < values.length; gate++) if (values[gate] > values[top]) top = gate;
  return top;
}

export function roughCurveWeights(curve: GatedCurve, gateNs: number): CurveWeights {
  const { values, varianceAt, floor, peakGate } = curve;
  const least = (ROUGH.ofPeak * (values[peakGate] - floor)) ** 2;
  const precisions = values.map((value, gate) => {
    const level = Math.max(mean(values.subarray(Math.max(gate - 1, 0), gate + 2)) ?? NaN, floor);
    return isNaN(value)
      ? 0
      : (varianceAt(level) + (ROUGH.error * (level - floor)) ** 2 + least) ** -0.5;
  });
  const area = gateNs * sum(values, (value) => Math.max(value - floor, 0));
  return { precisions, leakSd: ROUGH.leakShare * area };
}

export interface ErrorModel {
  range: FitRange;
  /** The model's error at a curve's peak, as a share of it. Like shot noise, it falls as the root of the light. */
  modelError: number;
  /** The mean step from gate to gate. */
  gateNs: number;
  /** The variance of the share of the response that falls in one ns of its tail. */
  tailVariance: number;
}

/** The first and last gates of the run about the model's peak in which `signal` is within the range. */
export function gatesWithin(
  signal: Float64Array,
  model: Float64Array,
  { rise, tail }: FitRange,
): [number, number] {
  const top = topOf(model);
  let first = top;
  let last = top;
  while (signal[first - 1] >= rise * signal[top]) first--;
  const goesOn = () => signal[last + 1] >= tail * signal[top] || last - first + 1 < MIN_RANGE_GATES;
  while (last + 1 < signal.length && goesOn()) last++;
  return [first, last];
}

/** The gate before which there is surely no light, of either kind. */
function onsetOf({ light, leaks }: ModelCurve, top: number): number {
  const footOf = (shape: Float64Array) => {
    const faintest = FOOT * shape[topOf(shape)];
    return shape.findIndex((value) => value > faintest);
  };
  const foot = footOf(light);
  return Math.min(
    foot - Math.ceil((top - foot) / 4),
    ...leaks.slice(0, 1).map((leak) => footOf(leak) - 1),
  );
}

export function weightsOf(
  { values, varianceAt, floor, peakGate }: GatedCurve,
  fitted: ModelCurve,
  { range, modelError, gateNs, tailVariance }: ErrorModel,
  trust = 1,
): RangedWeights {
  const { length } = values;
  const noise = new Float64Array(length);
  const signal = new Float64Array(length);
  const precisions = new Float64Array(length);
  let area = 0;
  for (let gate = 0; gate < length; gate++) {
    const steady = fitted.background + leakAt(fitted, gate);
    const diffuse = Math.max(diffuseAt(fitted, gate), 0);
    noise[gate] = varianceAt(steady + diffuse);
    const certain = values[gate] - steady - 4 * Math.sqrt(varianceAt(values[gate]));
    signal[gate] = certain > diffuse ? certain : diffuse;
    area += gateNs * signal[gate];
  }
  const top = topOf(fitted.light);
  const [first, last] = gatesWithin(signal, fitted.light, range);
  const least = (DARK_ERROR * (values[peakGate] - floor)) ** 2;
  const onset = onsetOf(fitted, top);
  // Noise in the response's tail moves the model as this much noise in each gate would move the curve.
  const ofResponse = (area * tailVariance) / gateNs;
  let arrived = 0;
  for (let gate = 0; gate < length; gate++) {
    arrived += gateNs * signal[gate];
    if (isNaN(values[gate])) continue;
    let error = modelError * Math.sqrt(signal[gate] * signal[top]);
    if (gate > last) error = signal[gate] + OUTSIDE_FACTOR * error;
    if (gate < first && gate >= onset) {
      // Real light may come a gate sooner than the model's, and where that has none at all.
      const light = Math.max(signal[gate], signal[gate + 1]);
      error =
        light + OUTSIDE_FACTOR * modelError * Math.sqrt((light + FOOT * signal[top]) * signal[top]);
    } else if (gate < first) error = signal[gate];
    // Light below 0 comes from a faulty response, and is error alone.
    error -= OUTSIDE_FACTOR * Math.min(diffuseAt(fitted, gate), 0);
    const ofLeak = (LEAK.shapeError * leakAt(fitted, gate)) ** 2;
    const variance = noise[gate] + error ** 2 + ofLeak + ofResponse * arrived + least;
    precisions[gate] = Math.sqrt(trust / variance);
  }
  const leakSd =
    Math.max(LEAK.share * area, ...fitted.leakAreas, Number.EPSILON * values[peakGate]) /
    Math.sqrt(trust);
  return { precisions, leakSd, first, last, noise, signal, trust };
}

/** What some curves' fit left within their ranges. */
export interface RangeMisfit extends MisfitMeasure {
  /** The misfit as a share of the light, noise included. */
  rms: number;
  /** The model's error at the peak that would leave this misfit. */
  gateError: number;
  /** The same if it were independent from gate to gate, and moved a result as far as this misfit may have. */
  modelError: number;
}

/** Sums over the gates within their ranges, each under its weight. */
interface Powers {
  signalPower: number;
  errorPower: number;
  noisePower: number;
  noiseSquares: number;
}

/** Adds a curve to `powers`, and its residuals to those from `count` on. Returns their new number. */
function addCurve(
  { values }: GatedCurve,
  fitted: ModelCurve,
  { precisions, first, last, noise, signal }: RangedWeights,
  powers: Powers,
  residuals: Float64Array,
  count: number,
): number {
  const peak = signal[topOf(fitted.light)];
  for (let gate = first; gate <= last; gate++) {
    const weight = precisions[gate] ** 2;
    if (weight === 0) continue;
    const expected = diffuseAt(fitted, gate) + leakAt(fitted, gate) + fitted.background;
    const chance = weight * (noise[gate] + (MIN_MODEL_ERROR * signal[gate]) ** 2);
    residuals[count++] = precisions[gate] * (values[gate] - expected);
    powers.signalPower += weight * signal[gate] ** 2;
    powers.errorPower += weight * signal[gate] * peak;
    powers.noisePower += chance;
    powers.noiseSquares += chance ** 2;
  }
  return count;
}

export function leftoverOf(
  curves: readonly GatedCurve[],
  fitted: readonly ModelCurve[],
  weights: readonly RangedWeights[],
): RangeMisfit {
  const powers = { signalPower: 0, errorPower: 0, noisePower: 0, noiseSquares: 0 };
  const all = new Float64Array(sum(weights, ({ first, last }) => last - first + 1));
  const count = weights.reduce(
    (before, own, row) => addCurve(curves[row], fitted[row], own, powers, all, before),
    0,
  );
  const residuals = all.subarray(0, count);
  const chiSquare = dot(residuals, residuals);
  const { signalPower, errorPower, noisePower, noiseSquares } = powers;
  // Noise is only a part of these weights, so its χ² is scaled, with fewer degrees of freedom (Satterthwaite).
  const unit = noiseSquares / noisePower;
  const [freedom, power] = [noisePower / unit, signalPower / unit];
  const misfit = measureMisfit({
    residuals: residuals.map((residual) => residual / Math.sqrt(unit)),
    signalPower: power,
    freedom,
  });
  const errorFor = (excess: number) =>
    Math.hypot(Math.sqrt((unit * excess) / errorPower) || 0, MIN_MODEL_ERROR);
  return {
    ...misfit,
    rms: Math.sqrt(chiSquare / signalPower),
    gateError: errorFor(misfit.excess),
    modelError: errorFor((misfit.inflation - 1) * freedom),
  };
}

/** The robust loss: each pair's share of its weight, from its misfit beside that of most others. */
export function trustIn(leftovers: readonly RangeMisfit[]): number[] {
  const usual = quantile(leftovers, 2 / 3, ({ rms }) => rms) ?? 0;
  return leftovers.map(({ share }) => 1 / (1 + (share / (OUTLYING * usual) || 0) ** 4));
}
