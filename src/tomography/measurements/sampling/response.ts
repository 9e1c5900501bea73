import { cubicWeight, spreadCubic } from "./quadrature.js";
import type { InstrumentResponse } from "../../curves/types.js";

/** A response starts where this share of it has passed. */
const NEGLIGIBLE_SHARE = 1e-9;

/** Half the distance between a bin's neighbours, or the distance to its only one. */
function binWidth(timesNs: Float64Array, bin: number): number {
  const [before, after] = [Math.max(bin - 1, 0), Math.min(bin + 1, timesNs.length - 1)];
  return after > before ? (timesNs[after] - timesNs[before]) / (after - before) : 0;
}

function firstBin(counts: Float64Array): number {
  let left = NEGLIGIBLE_SHARE * counts.reduce((sum, count) => sum + Math.abs(count), 0);
  return counts.findIndex((count) => (left -= Math.abs(count)) < 0);
}

/** The time before which a response, once resampled, has no light. */
export function responseStartNs({ timesNs, values }: InstrumentResponse): number {
  const bin = firstBin(values);
  return timesNs[bin] - 2 * binWidth(timesNs, bin);
}

/**
 * One response as weights at `startNs + k · stepNs`. They keep its mean and its width, and sum to
 * 1 unless `maxSamples` cuts them short.
 */
export function resampleResponse(
  { timesNs, values }: InstrumentResponse,
  { startNs, stepNs, maxSamples }: { startNs: number; stepNs: number; maxSamples: number },
): Float64Array {
  const area = values.reduce((sum, count) => sum + count, 0);
  const weights = new Float64Array(maxSamples);
  for (let bin = firstBin(values); bin < values.length; bin++) {
    const place = (timesNs[bin] - startNs) / stepNs;
    const width = binWidth(timesNs, bin) / stepNs;
    if (values[bin] === 0 || place - 2 * width > maxSamples + 1) continue;
    // A wide bin is split by interpolation, or the result would be a comb.
    const parts = Math.min(Math.max(Math.ceil(width - 1e-9), 1), maxSamples);
    for (let part = 1 - 2 * parts; part < 2 * parts; part++) {
      const share = cubicWeight(part / parts) / parts;
      spreadCubic(weights, place + (width * part) / parts, (share * values[bin]) / area);
    }
  }
  return weights.subarray(0, weights.findLastIndex((weight) => weight !== 0) + 1);
}
