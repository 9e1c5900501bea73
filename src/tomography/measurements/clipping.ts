// Some instruments subtract a counter's background and then cut the negative bins off at 0. That
// lifts the dark gates and not the bright ones, which no constant background can mend.
import { mean, min, range } from "d3-array";
import type { Gates } from "./gates.js";

/** The share of a curve's gates over which its dark level is taken. */
const DARK_SHARE = 1 / 8;
/** In counts: 0 is this far from a whole number of them below the next value. */
const OFF_STEP = 0.02;
const BISECTIONS = 30;

/** The mean of max(z + x, 0) for a normal deviate x, to 0.01. */
function clippedMean(z: number): number {
  const [atZero, slope] = [1 / Math.sqrt(2 * Math.PI), 0.5];
  return Math.max(z, 0) + atZero * Math.exp(-(slope / atZero) * Math.abs(z) - 0.3 * z * z);
}

/** Whether counts in steps of `quantum` have zeros that are no such step. */
export function isClipped(
  bins: Float64Array,
  { firstBin, binsPerGate, centresNs }: Gates,
  quantum: number,
): boolean {
  const recorded = bins.subarray(firstBin, firstBin + binsPerGate * centresNs.length);
  const steps = (min(recorded, (value) => (value === 0 ? NaN : value)) ?? 0) / quantum;
  const zeros = recorded.filter((value) => value === 0).length;
  return steps > OFF_STEP && steps < 1 - OFF_STEP && zeros > (DARK_SHARE * recorded.length) / 4;
}

/** Takes each gate back to its mean before the cut, in place. */
export function undoClipping(gated: Float64Array, quantum: number): void {
  const length = Math.ceil(DARK_SHARE * gated.length);
  const dark =
    min(range(gated.length - length + 1), (at) => mean(gated.subarray(at, at + length))) ?? 0;
  const darkVariance = (dark / clippedMean(0)) ** 2;
  const recordedAt = (level: number) => {
    const sd = Math.sqrt(darkVariance + quantum * Math.max(level, 0));
    return sd * clippedMean(level / sd);
  };
  for (const [gate, value] of gated.entries()) {
    let [low, high] = [-2 * Math.sqrt(darkVariance), value];
    for (let step = 0; step < BISECTIONS && darkVariance > 0; step++) {
      if (recordedAt((low + high) / 2) > value) high = (low + high) / 2;
      else low = (low + high) / 2;
    }
    gated[gate] = high;
  }
}
