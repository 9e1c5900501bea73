import { cumsum, deviation, max, maxIndex, mean, median, sum } from "d3-array";
import { responseOf } from "../curves/check.js";
import type { InstrumentResponse, Pair } from "../curves/types.js";
import { rowOf } from "./gates.js";

/** When the light enters the medium, on the response's clock. */
export interface Pulse {
  /** No light has entered before this, even if the clock has drifted a little. */
  onsetNs: number;
  peakNs: number;
}

const ONSET_SHARE = 0.02;

/** The pulse that lights a pair: an instant at time 0, if there is no response. */
export function pulseOf(response: InstrumentResponse | undefined, pair: Pair): Pulse {
  if (!response) return { onsetNs: 0, peakNs: 0 };
  return pulseIn(response.timesNs, responseOf(response, pair));
}

function pulseIn(timesNs: Float64Array, counts: Float64Array): Pulse {
  const top = maxIndex(counts);
  const floor = Math.min(median(counts.subarray(0, top + 1)) ?? 0, 0.1 * counts[top]);
  const level = floor + ONSET_SHARE * (counts[top] - floor);
  const foot = counts.findLastIndex((count, bin) => bin < top && count < level);
  const footNs = timesNs[Math.max(foot, 0)];
  return { onsetNs: 2 * footNs - timesNs[top], peakNs: timesNs[top] };
}

/** A background is believed only from this many bins. */
const MIN_DARK_BINS = 4;
const NEGLIGIBLE_AREA = 0.002;

/** The level that a tail tends to, from its last three quarters. It is 0 unless that level is plain. */
function levelAfter(tail: Float64Array): number {
  const length = Math.floor(tail.length / 4);
  if (length < MIN_DARK_BINS) return 0;
  const quarter = (back: number) => tail.subarray(tail.length - back * length).subarray(0, length);
  const [first, second, last] = [3, 2, 1].map((back) => mean(quarter(back)) ?? 0);
  const fall = second - last;
  if (fall < (3 * (deviation(quarter(1)) ?? 0)) / Math.sqrt(length)) return last;
  // What an exponential that fell so would still hold.
  const light = fall ** 2 / Math.max(first - second - fall, 0);
  return light < last ? last - light : 0;
}

/** The response less its steady background, and that as a share of its peak. */
export function withoutBackground(response: InstrumentResponse): {
  response: InstrumentResponse;
  largestShare: number;
} {
  const { timesNs } = response;
  const values = response.values.slice();
  let largestShare = 0;
  for (let row = 0; row * timesNs.length < values.length; row++) {
    const counts = rowOf(values, timesNs.length, row);
    const { onsetNs } = pulseIn(timesNs, counts);
    const top = maxIndex(counts);
    // The zeros with which a photon counter pads its window are no measurement.
    const first = counts.findIndex((count) => count !== 0);
    const last = counts.findLastIndex((count) => count !== 0);
    const dark = counts.filter((_, bin) => bin >= first && timesNs[bin] < onsetNs);
    const level =
      dark.length >= MIN_DARK_BINS
        ? (mean(dark) ?? 0)
        : Math.min(levelAfter(counts.subarray(top, last + 1)), counts[0]);
    if (!level) continue;
    largestShare = Math.max(largestShare, level / counts[top]);
    for (let bin = first; bin <= last; bin++) counts[bin] -= level;
    // Noise before the pulse would only make the solver run for longer.
    const start = first + dark.length;
    const early = max(cumsum(counts.subarray(0, start)), Math.abs) ?? 0;
    if (early < NEGLIGIBLE_AREA * sum(counts)) counts.fill(0, 0, start);
  }
  return { response: { ...response, values }, largestShare };
}
