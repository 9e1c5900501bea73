import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { FitRange } from "../image/options.js";
import type { MeasurementName } from "../messages/measurements.js";
import { rowOf } from "./gates.js";
import type { GatedCurve } from "./measurement.js";
import { pilotsOf, type Pilot } from "./pilot.js";

/** What a model's logarithm should be at each gate, pair after pair, up to a constant for each. */
export interface Observations {
  gateCount: number;
  targets: Float64Array;
  /** The variance of each target's noise; Infinity in a gate that is not fitted. */
  variances: Float64Array;
  /** The relative error that the model is allowed beside that noise. */
  floor: number;
}

/** An unbiased logarithm of a gate. */
interface Logarithm {
  value: number;
  variance: number;
  /** A weight that follows the gate's own noise pulls a fit up, by this times that weight. */
  pull: number;
}

/** Stands in for a reference. */
const EXACTLY_ONE: Logarithm = { value: 0, variance: 0, pull: 0 };
/** A gate is fitted only where its pilot has less relative variance than this. */
const MOST_PILOT_VARIANCE = 0.11;
/** Past this relative variance a gate's logarithm is too skewed, and is expanded about its pilot. */
const MOST_VARIANCE_FOR_LOG = 0.015;
/** A fit keeps this many gates, if they hold light, whatever the range. */
const SHORTEST_RUN = 4;

/** The logarithms of the curves, or of their ratios to `references`, over the fitted range. */
export function observe(
  curves: readonly GatedCurve[],
  range: FitRange,
  floor: number,
  references?: readonly GatedCurve[],
): Observations {
  const gateCount = curves[0].values.length;
  const targets = new Float64Array(curves.length * gateCount);
  const variances = new Float64Array(targets.length).fill(Infinity);
  for (const [p, curve] of curves.entries()) {
    const own = logarithmsOf(curve, range);
    const other = references && logarithmsOf(references[p], range);
    for (let gate = 0; gate < gateCount; gate++) {
      const mine = own[gate];
      const theirs = other ? other[gate] : EXACTLY_ONE;
      if (!mine || !theirs) continue;
      const variance = mine.variance + theirs.variance;
      const target =
        mine.value - theirs.value - (mine.pull - theirs.pull) / (variance + floor ** 2);
      if (!Number.isFinite(target + variance)) continue;
      targets[p * gateCount + gate] = target;
      variances[p * gateCount + gate] = variance;
    }
  }
  return { gateCount, targets, variances, floor };
}

/** Undefined in the gates that are not fitted. */
function logarithmsOf(curve: GatedCurve, range: FitRange): (Logarithm | undefined)[] {
  const pilots = pilotsOf(curve);
  const [first, last] = fittedGates(pilots, curve.peakGate, range);
  return pilots.map((pilot, gate) =>
    gate >= first && gate <= last ? logarithmOf(curve, gate, pilot) : undefined,
  );
}

function logarithmOf(curve: GatedCurve, gate: number, pilot: Pilot): Logarithm {
  const own = curve.values[gate];
  const expected = curve.varianceAt(pilot.value) / pilot.value ** 2;
  if (!pilot.isOwn && expected > MOST_VARIANCE_FOR_LOG) {
    const value = Math.log(pilot.value) + own / pilot.value - 1 - pilot.variance / 2;
    return { value, variance: expected, pull: 0 };
  }
  const variance = curve.varianceAt(own) / own ** 2;
  const growth = Math.log(curve.varianceAt(1.01 * own) / curve.varianceAt(own)) / Math.log(1.01);
  const value = variance < 1 ? Math.log(own) + variance / 2 : NaN;
  return { value, variance, pull: (2 - (growth || 0)) * variance ** 2 };
}

/** The first and last gates of the run about the peak that the range and the noise allow. */
function fittedGates(
  pilots: readonly Pilot[],
  peakGate: number,
  { rise, tail }: FitRange,
): [number, number] {
  const peak = pilots[peakGate].value;
  const isAbove = (pilot: Pilot | undefined, share: number) =>
    pilot !== undefined && pilot.value >= share * peak && pilot.variance < MOST_PILOT_VARIANCE;
  // An empty gate, or one that noise takes low, does not end the run if the next goes on.
  const continues = (gate: number, step: number, share: number) =>
    isAbove(pilots[gate], share) ||
    isAbove(pilots[gate + step], share) ||
    isNaN(pilots[gate].value);
  let [first, last] = [peakGate, peakGate];
  while (first > 0 && continues(first - 1, -1, rise)) first--;
  const tailShare = () => (last - first + 1 < SHORTEST_RUN ? 0 : tail);
  while (last + 1 < pilots.length && continues(last + 1, 1, tailShare())) last++;
  return [first, last];
}

/** The observations with `offsets` added to their targets. A gate whose offset is NaN is dropped. */
export function withOffsets(observations: Observations, offsets: Float64Array): Observations {
  const { targets, variances } = observations;
  return {
    ...observations,
    targets: targets.map((target, i) => target + (offsets[i] || 0)),
    variances: variances.map((variance, i) => (Number.isFinite(offsets[i]) ? variance : Infinity)),
  };
}

/** The observations with no gate of some pairs. */
export function withoutRows(observations: Observations, rows: readonly number[]): Observations {
  const variances = observations.variances.slice();
  for (const row of rows) rowOf(variances, observations.gateCount, row).fill(Infinity);
  return { ...observations, variances };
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
export function gatesInUse({ variances, gateCount }: Observations): number {
  return variances.reduce(
    (most, v, i) => (v < Infinity ? Math.max(most, (i % gateCount) + 1) : most),
    0,
  );
}
