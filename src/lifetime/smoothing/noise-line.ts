// A robust fit of the noise's variance against brightness.
import type { VarianceLine } from "../../wasm/smoothing/pixels.js";

/** What one patch of the image shows. */
export interface Sample {
  count: number;
  variance: number;
  a0: number;
}

const PASSES = 4;
/** A slope counts if it is this many standard errors above zero. */
const SIGNIFICANT = 4;
/** Nothing is taken to be quieter than this share of the darkest patch. */
export const MIN_SHARE = 0.25;

export const varianceAt = ({ floor, slope, least }: VarianceLine, a0: number) =>
  Math.max(floor + slope * a0, least);

const level = (variance: number): VarianceLine => ({ floor: variance, slope: 0, least: variance });

/** Edges and hot pixels make a patch louder than chance does; a small patch has more room. */
const isOrdinary = (ratio: number, count: number) => ratio < 2 + 24 / Math.sqrt(count) + 20 / count;

/** One pass of weighted least squares, with the weights and the outliers that `line` implies. */
function refit(samples: readonly Sample[], line: VarianceLine, screen: boolean): VarianceLine {
  const origin = samples[0].a0;
  let [kept, total, sumX, sumY, sumXX, sumXY, sumYY, darkest] = [0, 0, 0, 0, 0, 0, 0, Infinity];
  for (const { count, variance, a0 } of samples) {
    const expected = varianceAt(line, a0);
    if (screen && !isOrdinary(variance / expected, count)) continue;
    // Until the line is near, a loud patch is weighted by its own variance, so that it cannot pull far.
    const weight = count / (screen ? expected : Math.max(expected, variance)) ** 2;
    const x = a0 - origin;
    kept++;
    total += weight;
    sumX += weight * x;
    sumY += weight * variance;
    sumXX += weight * x * x;
    sumXY += weight * x * variance;
    sumYY += weight * variance * variance;
    darkest = Math.min(darkest, a0);
  }
  if (!(sumY > 0)) return line;
  const spread = sumXX - sumX ** 2 / total;
  const slope = (sumXY - (sumX * sumY) / total) / spread;
  const explained = slope ** 2 * spread;
  const unexplained = sumYY - sumY ** 2 / total - explained;
  const clear = kept > 8 && slope > 0 && explained * (kept - 2) > SIGNIFICANT ** 2 * unexplained;
  if (!clear) return level(sumY / total);
  const floor = (sumY - slope * sumX) / total - slope * origin;
  const quietest = Math.max(floor + slope * darkest, (MIN_SHARE * sumY) / total);
  return { floor, slope, least: Math.max(floor, MIN_SHARE * quietest) };
}

/** The line through the samples. It is zero if most of them have no noise. */
export function fitVarianceLine(samples: readonly Sample[]): VarianceLine {
  const sorted = new Float64Array(samples.map(({ variance }) => variance)).sort();
  const median = sorted[sorted.length >> 1];
  if (!(median > 0)) return level(0);
  let line = level(median);
  for (let pass = 0; pass <= PASSES; pass++) line = refit(samples, line, pass > 1);
  return line;
}
