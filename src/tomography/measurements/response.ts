import { max, mean, sum } from "d3-array";
import { backgroundOf, pulseIn, removeBackground } from "../../fitting/response.js";
import { responseForPair } from "../curves/check.js";
import type { InstrumentResponse, Pair } from "../curves/types.js";
import { rowOf } from "./gates.js";

/** When the light enters the medium, on the response's clock. */
export interface PulseTimes {
  /** No light has entered before this, even if the clock has drifted a little. */
  onsetNs: number;
  peakNs: number;
}

/** The pulse that lights a pair: an instant at time 0, if there is no response. */
export function pulseTimesOf(response: InstrumentResponse | undefined, pair: Pair): PulseTimes {
  if (!response) return { onsetNs: 0, peakNs: 0 };
  const { timesNs } = response;
  const { top, foot } = pulseIn(responseForPair(response, pair));
  return { onsetNs: 2 * timesNs[foot] - timesNs[top], peakNs: timesNs[top] };
}

/**
 * How much light the noise of a pair's response could hide in its tail: the variance of the share of
 * the response that falls in one ns.
 */
export function tailVariance(given: InstrumentResponse, pair: Pair): number {
  const { timesNs } = given;
  const counts = responseForPair(given, pair).slice();
  const { variance = 0 } = backgroundOf(counts) ?? {};
  removeBackground(counts);
  const binNs = (timesNs[timesNs.length - 1] - timesNs[0]) / (timesNs.length - 1);
  return variance / binNs / sum(counts) ** 2 || 0;
}

/**
 * A tail that sinks into the noise does not end there. Refills the stretches after the peak that were
 * emptied, in steps of doubling length, for as long as they are likelier lit than dark.
 */
function restoreTail(pulse: Float64Array, measured: Float64Array): void {
  const background = backgroundOf(measured);
  if (!background) return;
  const { level, variance, bins } = background;
  const { top } = pulseIn(measured);
  const live = measured.findLastIndex(Boolean) + 1;
  for (let start = pulse.indexOf(0, top); start > 0 && start < live;) {
    let end = start;
    while (end < Math.min(2 * start - top, live) && pulse[end] === 0) end++;
    const light = (mean(measured.subarray(start, end)) ?? 0) - level;
    const noise = variance * (1 / (end - start) + 1 / bins);
    const isLit = light > Math.sqrt(noise);
    if (isLit) pulse.fill(light - noise / light, start, end);
    else if (pulse[end] === 0) return;
    start = pulse.indexOf(0, end);
  }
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
    const peak = max(counts) ?? 0;
    largestShare = Math.max(largestShare, removeBackground(counts) / peak);
    restoreTail(counts, rowOf(response.values, timesNs.length, row));
  }
  return { response: { ...response, values }, largestShare };
}
