// Some instruments subtract a counter's background and then cut the negative bins off at 0. That
// lifts the dark gates and not the bright ones, which no constant background can mend.
import { maxIndex, mean, median, min } from "d3-array";
import { rowOf, type Gates } from "./gates.js";

/** In counts: 0 is at least this far from a whole number of them below the next value. */
const OFF_STEP = 0.02;
const MIN_DARK_BINS = 4;
/** A bin beside a zero that is brighter than this is on the rise. */
const MAX_OVER_MEDIAN = 4;
const BISECTIONS = 30;

/** The mean of max(z + x, 0) for a normal deviate x, to 0.01. */
function meanAfterCut(z: number): number {
  const atZero = 1 / Math.sqrt(2 * Math.PI);
  return Math.max(z, 0) + atZero * Math.exp(-Math.abs(z) / (2 * atZero) - 0.3 * z * z);
}

/**
 * The variance of the dark bins before the cut, or 0 if there was none. It shows in counts with steps
 * of `quantum` as zeros that are no such step, and the bins beside those are the upper half of the noise.
 */
export function varianceBeforeCut(
  bins: Float64Array,
  { firstBin, binsPerGate, centresNs }: Gates,
  quantum: number,
): number {
  const recorded = rowOf(bins.subarray(firstBin), binsPerGate * centresNs.length, 0);
  const steps = (min(recorded, (value) => (value === 0 ? NaN : value)) ?? 0) / quantum;
  if (!(steps > OFF_STEP && Math.abs(steps - Math.round(steps)) > OFF_STEP)) return 0;
  const top = maxIndex(recorded);
  const besideZeros = (end: number) =>
    recorded.filter(
      (value, bin) =>
        bin < end && value > 0 && (recorded[bin - 1] === 0 || recorded[bin + 1] === 0),
    );
  // A tail is still a little lit where it has zeros, so the bins before the rise are better.
  const dark = [besideZeros(top), besideZeros(Infinity)].find(
    ({ length }) => length >= MIN_DARK_BINS,
  );
  if (!dark) return 0;
  const brightest = MAX_OVER_MEDIAN * (median(dark) ?? 0) + quantum;
  return (Math.PI / 2) * (mean(dark, (value) => Math.min(value, brightest)) ?? 0) ** 2;
}

/** Takes each gate back to its mean before the cut, in place. */
export function undoCut(gated: Float64Array, darkVariance: number, quantum: number): void {
  const recordedAt = (level: number) => {
    const sd = Math.sqrt(darkVariance + quantum * Math.max(level, 0));
    return sd * meanAfterCut(level / sd);
  };
  for (const [gate, value] of gated.entries()) {
    let [low, high] = [-Math.sqrt(darkVariance), value];
    for (let step = 0; step < BISECTIONS; step++) {
      if (recordedAt((low + high) / 2) > value) high = (low + high) / 2;
      else low = (low + high) / 2;
    }
    gated[gate] = high;
  }
}
