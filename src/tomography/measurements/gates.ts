import { quantile, range } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import type { Curves } from "../curves/types.js";

/** Runs of neighbouring bins, each fitted as one value: the mean of its bins. */
export interface Gates {
  firstBin: number;
  binsPerGate: number;
  centresNs: Float64Array;
  /** 0 for a sample at one instant. */
  widthsNs: Float64Array;
}

/** The narrower curves keep about this many gates above half their peak. */
const GATES_PER_WIDTH = 8;
/** Steps may differ by this share and still count as even, since files round their times. */
const STEP_TOLERANCE = 0.05;
/** A converter's last live bins are only partly exposed. */
const SOFT_EDGE_SHARE = 0.005;
const SPIKE = { factor: 1.25, deviations: 6 };
const DROPOUT_REACH = 4;
const MIN_COUNTS_ABOUT_DROPOUT = 8;

/** One of the equal rows of `values`. */
export function rowOf(values: Float64Array, length: number, row: number): Float64Array {
  return values.subarray(row * length, (row + 1) * length);
}

/** The step of evenly spaced times, or undefined if they are not. */
export function evenStepNs(timesNs: Float64Array): number | undefined {
  const step = (timesNs[timesNs.length - 1] - timesNs[0]) / (timesNs.length - 1);
  const isEven = (time: number, i: number) =>
    i === 0 || Math.abs(time - timesNs[i - 1] - step) <= STEP_TOLERANCE * step;
  return step > 0 && timesNs.every(isEven) ? step : undefined;
}

/** The mean step of the bins that the gates are made of. */
export function binStepNs({ centresNs, binsPerGate }: Gates): number {
  return (centresNs[centresNs.length - 1] - centresNs[0]) / (centresNs.length - 1) / binsPerGate;
}

/** Gates that suit the first set of curves, over the bins in which all the sets were recording. */
export function chooseGates(sets: readonly Curves[]): Gates {
  const { timesNs, gateNs = 0 } = sets[0];
  const spans = sets.map(recordedBins);
  const firstBin = Math.max(...spans.map(([first]) => first));
  const bins = Math.max(0, Math.min(...spans.map(([, end]) => end)) - firstBin);
  const stepNs = evenStepNs(timesNs);
  const binsPerGate = stepNs ? Math.max(1, Math.floor(widthInBins(sets[0]) / GATES_PER_WIDTH)) : 1;
  const starts = range(Math.floor(bins / binsPerGate)).map((gate) => firstBin + gate * binsPerGate);
  // One gate of this width has the same mean and variance in time as its bins.
  const spreadNs = (stepNs ?? 0) * Math.sqrt(binsPerGate ** 2 - 1);
  return {
    firstBin,
    binsPerGate,
    centresNs: doublesFrom(starts, (bin) => (timesNs[bin] + timesNs[bin + binsPerGate - 1]) / 2),
    widthsNs: doublesFrom(starts, (bin) =>
      Math.hypot(spreadNs, typeof gateNs === "number" ? gateNs : gateNs[bin]),
    ),
  };
}

/** A photon counter pads both ends of its window with bins that are 0 in every curve. */
function recordedBins({ timesNs: { length }, pairs, values }: Curves): [number, number] {
  const isRecorded = (bin: number) => pairs.some((_, p) => Math.abs(values[p * length + bin]) > 0);
  let [first, end] = [0, length];
  while (first < end && !isRecorded(first)) first++;
  while (end > first && !isRecorded(end - 1)) end--;
  // Where padding ends, every curve starts at once. Light reaches the nearest pairs first.
  const stretch = Math.ceil(length / 128);
  const started = pairs.filter((_, p) =>
    rowOf(values, length, p)
      .subarray(first, first + stretch)
      .some((value) => Math.abs(value) > 0),
  );
  return [
    started.length > 0.75 * pairs.length ? first : 0,
    end < length ? end - Math.floor(SOFT_EDGE_SHARE * length) : end,
  ];
}

/** The full width at half height that a tenth of the curves are narrower than. */
function widthInBins({ timesNs: { length }, pairs, values }: Curves): number {
  // Sums over a few bins keep the noise of fine bins from passing for a narrow peak.
  const group = Math.ceil(length / 256);
  const widths = pairs.flatMap((_, p) => {
    const sums = new Float64Array(Math.floor(length / group));
    for (let bin = 0; bin < sums.length * group; bin++) {
      sums[Math.floor(bin / group)] += values[p * length + bin] || 0;
    }
    sums.sort();
    const half = (sums[sums.length - 1] + sums[Math.floor(sums.length / 10)]) / 2;
    const above = sums.filter((sum) => sum > half).length;
    return above > 0 ? [above * group] : [];
  });
  return quantile(widths, 0.1) ?? 0;
}

/** Whether a bin holds no number, or reads nothing in the midst of steady light. */
export function isEmptyBin(curve: Float64Array, bin: number): boolean {
  if (!Number.isFinite(curve[bin])) return true;
  if (curve[bin] > 0 || !(curve[bin - 1] > 0 && curve[bin + 1] > 0)) return false;
  const around = range(-DROPOUT_REACH, DROPOUT_REACH + 1)
    .filter((step) => step !== 0)
    .map((step) => curve[bin + step]);
  const least = Math.min(...around);
  if (!(least > Math.max(...around) / 2)) return false;
  // Among a few counts, a 0 is only noise.
  return curve.some((value) => value > 0 && value < least / MIN_COUNTS_ABOUT_DROPOUT);
}

/** A curve's mean in each gate. It is NaN where an empty bin cannot be bridged within its gate. */
export function gateCurve(curve: Float64Array, gates: Gates): Float64Array {
  const { firstBin, binsPerGate } = gates;
  const bridge = (bin: number) => (binsPerGate > 2 ? (curve[bin - 1] + curve[bin + 1]) / 2 : NaN);
  return gates.centresNs.map((_, gate) => {
    const start = firstBin + gate * binsPerGate;
    let sum = 0;
    for (let bin = start; bin < start + binsPerGate; bin++) {
      sum += isEmptyBin(curve, bin) ? bridge(bin) : curve[bin];
    }
    return Number.isFinite(sum) ? sum / binsPerGate : NaN;
  });
}

/** Whether a gate stands far out of a smooth stretch, as a glitch of the electronics does. */
export function isSpike(
  curve: Float64Array,
  gate: number,
  varianceAt: (value: number) => number,
): boolean {
  const before = curve[gate - 1];
  const after = curve[gate + 1];
  const gap = Math.max(
    curve[gate] - SPIKE.factor * Math.max(before, after),
    Math.min(before, after) / SPIKE.factor - curve[gate],
  );
  if (!(gap > 0)) return false;
  const around = [curve[gate - 2], before, after, curve[gate + 2]];
  const most = Math.max(...around);
  return Math.min(...around) > most / 3 && gap > SPIKE.deviations * Math.sqrt(varianceAt(most));
}

/** The gate at which a curve peaks. A lone spike does not count as the peak. */
export function peakGate(curve: Float64Array): number {
  let [peak, highest] = [0, -Infinity];
  for (let gate = 0; gate < curve.length; gate++) {
    const neighbour = Math.max(curve[gate - 1] || 0, curve[gate + 1] || 0);
    const height = Math.min(curve[gate], 3 * neighbour);
    if (height > highest) [peak, highest] = [gate, height];
  }
  return peak;
}
