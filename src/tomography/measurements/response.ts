import { max } from "d3-array";
import { pulseIn, removeBackground } from "../../fitting/response.js";
import { responseOf } from "../curves/check.js";
import type { InstrumentResponse, Pair } from "../curves/types.js";
import { rowOf } from "./gates.js";

/** When the light enters the medium, on the response's clock. */
export interface Pulse {
  /** No light has entered before this, even if the clock has drifted a little. */
  onsetNs: number;
  peakNs: number;
}

/** The pulse that lights a pair: an instant at time 0, if there is no response. */
export function pulseOf(response: InstrumentResponse | undefined, pair: Pair): Pulse {
  if (!response) return { onsetNs: 0, peakNs: 0 };
  const { timesNs } = response;
  const { top, foot } = pulseIn(responseOf(response, pair));
  return { onsetNs: 2 * timesNs[foot] - timesNs[top], peakNs: timesNs[top] };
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
  }
  return { response: { ...response, values }, largestShare };
}
