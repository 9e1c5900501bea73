// Light that reaches a detector without entering the medium has the response's shape.
import { cumsum } from "d3-array";
import type { Curves } from "../curves/types.js";
import { responseForPair } from "../curves/check.js";
import type { Recording } from "./prepare.js";
import { resampleResponse, responseStartNs } from "./sampling/response.js";

const STEP_NS = 0.004;
const MAX_SAMPLES = 16384;
const AIR_MM_PER_NS = 299.7;

/** Light may leak within the instrument, with no delay, or through the air from fibre to fibre. */
export const LEAK_PATHS = 2;

/** The share of a response that has come by a time. */
function cumulative(timesNs: Float64Array, values: Float64Array): (ns: number) => number {
  const startNs = responseStartNs({ timesNs, values });
  const spanNs =
    2 * timesNs[timesNs.length - 1] - timesNs[Math.max(timesNs.length - 3, 0)] - startNs;
  const stepNs = Math.max(STEP_NS, spanNs / MAX_SAMPLES);
  const maxSamples = Math.ceil(spanNs / stepNs) + 4;
  const sums = cumsum([
    0,
    ...resampleResponse({ timesNs, values }, { startNs, stepNs, maxSamples }),
  ]);
  return (ns) => {
    const place = Math.min(Math.max((ns - startNs) / stepNs + 0.5, 0), sums.length - 1);
    const before = Math.min(Math.floor(place), sums.length - 2);
    return sums[before] + (place - before) * (sums[before + 1] - sums[before]);
  };
}

/** For a shift and a row, the shape per ns of a leak by each path, in gates or bins of these times and widths. */
export function leakShapes(
  { response, pairs, distancesMm }: Recording,
  { timesNs, gateNs = 0 }: Pick<Curves, "timesNs" | "gateNs">,
): (shiftNs: number, row: number) => Float64Array[] {
  if (!response) return () => [];
  const shares = pairs
    .slice(0, response.pairs ? undefined : 1)
    .map((pair) => cumulative(response.timesNs, responseForPair(response, pair)));
  const halves = timesNs.map(
    (_, i) => Math.max(typeof gateNs === "number" ? gateNs : gateNs[i], STEP_NS) / 2,
  );
  return (shiftNs, row) => {
    const until = shares[row] ?? shares[0];
    return [shiftNs, shiftNs + distancesMm[row] / AIR_MM_PER_NS].map((delayNs) =>
      timesNs.map(
        (ns, i) =>
          (until(ns - delayNs + halves[i]) - until(ns - delayNs - halves[i])) / (2 * halves[i]),
      ),
    );
  };
}
