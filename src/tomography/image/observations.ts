// An image is fitted to the logarithms of the curves, or of their ratios to a reference.
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { FitRange } from "../fit/options.js";
import { diffuseAt, leakAt, type ModelCurve } from "../fit/terms.js";
import { gatesWithin } from "../fit/weights.js";
import type { GatedCurve } from "../measurements/measurement.js";
import type { MeasurementName } from "../messages/measurements.js";

/** What a model's logarithm should be at each gate, pair after pair, up to a constant for each. */
export interface LogTargets {
  gateCount: number;
  targets: Float64Array;
  /** The variance of each target's noise; Infinity in a gate that is not fitted. */
  variances: Float64Array;
  /** The variance of the grid's error in each gate, where that is in doubt. */
  gridVariances?: Float64Array;
  /** The relative error that the model is allowed beside those. */
  floor: number;
}

/** The logarithm of one curve's diffuse light. */
export interface Logarithms {
  values: Float64Array;
  /** Infinity in a gate that is not fitted. */
  variances: Float64Array;
}

/** A gate's expected light is its curve's fit, but within this many standard deviations of its own value. */
const SIGMAS = 3;
/** Noisier gates would add nothing but the solver's time. */
const MAX_VARIANCE = 0.5;

/** Without bias, however noisy: the logarithm of a dim gate is expanded about what its curve's fit expects. */
export function logarithmsOf(
  { values, varianceAt }: GatedCurve,
  fitted: ModelCurve,
  range: FitRange,
): Logarithms {
  const steady = values.map((_, gate) => fitted.background + leakAt(fitted, gate));
  const noise = steady.map((level, gate) =>
    varianceAt(level + Math.max(diffuseAt(fitted, gate), 0)),
  );
  const expected = values.map((value, gate) => {
    const [light, reach] = [
      value - steady[gate],
      SIGMAS * Math.sqrt(Math.max(noise[gate], varianceAt(value))),
    ];
    const model = diffuseAt(fitted, gate);
    return isNaN(value) ? model : Math.min(Math.max(model, light - reach), light + reach);
  });
  const [first, last] = gatesWithin(expected, fitted.light, range);
  const logarithms = { values: values.map(() => 0), variances: values.map(() => Infinity) };
  for (let gate = first; gate <= last; gate++) {
    const light = expected[gate];
    // A leak that was fitted may also be early light that the model lacks.
    const variance = (varianceAt(steady[gate] + light) + leakAt(fitted, gate) ** 2) / light ** 2;
    const scale = 1 + SIGMAS * Math.sqrt(variance);
    const excess = (values[gate] - steady[gate]) / light - 1;
    const value = Math.log(light) + scale * Math.log1p(excess / scale) + variance / scale / 2;
    if (!(variance < MAX_VARIANCE && Number.isFinite(value))) continue;
    logarithms.values[gate] = value;
    logarithms.variances[gate] = variance;
  }
  return logarithms;
}

/** The curves' logarithms, less those of their `references` as a clock that read `delayGates` later would have them. */
export function logTargetsOf(
  curves: readonly Logarithms[],
  floor: number,
  references?: readonly Logarithms[],
  delayGates = 0,
): LogTargets {
  const gateCount = curves[0].values.length;
  const [targets, variances] = [0, 1].map(() => new Float64Array(curves.length * gateCount));
  for (const [row, own] of curves.entries()) {
    const other = references?.[row];
    for (let gate = 0, i = row * gateCount; gate < gateCount; gate++, i++) {
      targets[i] = own.values[gate] - (other?.values[gate - delayGates] ?? 0);
      variances[i] =
        own.variances[gate] + (other ? (other.variances[gate - delayGates] ?? Infinity) : 0);
    }
  }
  return { gateCount, targets, variances, floor };
}

/** The observations with `offsets` added to their targets. A gate whose offset is not a number is dropped. */
export function withOffsets(observations: LogTargets, offsets: Float64Array): LogTargets {
  const { targets, variances } = observations;
  return {
    ...observations,
    targets: targets.map((target, i) => target + (Number.isFinite(offsets[i]) ? offsets[i] : 0)),
    variances: variances.map((variance, i) => (Number.isFinite(offsets[i]) ? variance : Infinity)),
  };
}

/** Each curve's amplitude takes one gate, and the bulk and the clock take three more. */
export function requireEnoughGates(gates: number, pairs: number, subject: MeasurementName): void {
  if (gates >= pairs + 3) return;
  throw new LumitauError(
    "invalid-input",
    words`Only ${gates} gates of the ${subject} can be fitted, over ${pairs} pairs. Widen ${option("fitRange")}, or record more light or finer bins.`,
  );
}

/** How many gates it takes to reach the last that any curve fits. */
export function gatesInUse({ variances, gateCount }: LogTargets): number {
  return variances.reduce(
    (most, v, i) => (v < Infinity ? Math.max(most, (i % gateCount) + 1) : most),
    0,
  );
}
