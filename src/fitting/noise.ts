// The noise of a detector: its variance is a straight line over the signal, for read noise and shot noise.
import { max, median, sum } from "d3-array";
import type { VarianceLine } from "../wasm/smoothing/pixels.js";

export type { VarianceLine };

/** A measured variance, with the signal's level there and its degrees of freedom. */
export interface NoiseSample {
  level: number;
  variance: number;
  freedom: number;
}

export const PHOTON_NOISE: VarianceLine = { floor: 0, slope: 1, least: 0 };

/** Nothing is taken to be quieter than this share of the darkest sample. */
export const MIN_SHARE = 0.25;
/** Where the samples cannot show it, read noise is taken to be this share of the largest shot noise. */
const READ_NOISE_SHARE = 0.02;
const PASSES = 5;

/** A value's variance at this level of the signal. */
export const varianceAt = ({ floor, slope, least }: VarianceLine, level: number) =>
  Math.max(floor + slope * level, least);

/** The line for a mean of this many independent values. */
export function averagedOver({ floor, slope, least }: VarianceLine, count: number): VarianceLine {
  return { floor: floor / count, slope: slope / count, least: least / count };
}

/** Edges and hot pixels make a sample louder than chance does; a small sample has more room. */
const isOrdinary = (ratio: number, freedom: number) =>
  ratio < 2 + 24 / Math.sqrt(Math.max(freedom, 1)) + 20 / Math.max(freedom, 1);

/** The shape that the line keeps unless the samples depart from it by so many standard errors. */
export interface UsualNoise {
  shape: VarianceLine;
  sigmas: number;
}

/** Mostly shot noise, of unknown gain. */
export function shotNoiseOver(samples: readonly NoiseSample[]): UsualNoise {
  const top = max(samples, ({ level }) => Math.abs(level)) || 1;
  return { shape: { floor: READ_NOISE_SHARE, slope: 1 / top, least: READ_NOISE_SHARE }, sigmas: 2 };
}

/** One pass of weighted least squares, with the weights and the outliers that `line` implies. */
function refit(
  samples: readonly NoiseSample[],
  line: VarianceLine,
  usual: UsualNoise,
  screens: boolean,
): VarianceLine {
  const origin = samples[0].level;
  let [kept, total, sumX, sumY, sumXX, sumXY, sumYY, sumUU, sumUY] = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  let darkest = Infinity;
  for (const { freedom, variance, level } of samples) {
    const expected = varianceAt(line, level);
    if (screens && !isOrdinary(variance / expected, freedom)) continue;
    // Until the line is near, a loud sample is weighted by its own variance, so that it cannot pull far.
    const weight = freedom / (screens ? expected : Math.max(expected, variance)) ** 2;
    const [x, u] = [level - origin, varianceAt(usual.shape, level)];
    kept++;
    total += weight;
    sumX += weight * x;
    sumY += weight * variance;
    sumXX += weight * x * x;
    sumXY += weight * x * variance;
    sumYY += weight * variance * variance;
    sumUU += weight * u * u;
    sumUY += weight * u * variance;
    darkest = Math.min(darkest, level);
  }
  if (!(sumY > 0)) return line;
  const spread = sumXX - sumX ** 2 / total;
  const slope = Math.max((sumXY - (sumX * sumY) / total) / spread, 0);
  const unexplained = sumYY - sumY ** 2 / total - slope ** 2 * spread;
  const explained = sumYY - sumUY ** 2 / sumUU - unexplained;
  // A measured variance scatters by twice its square over its freedom, or by as much as these do.
  const scatter = Math.max(kept > 2 ? unexplained / (kept - 2) : 0, 2);
  if (!(explained > usual.sigmas ** 2 * scatter)) return averagedOver(usual.shape, sumUU / sumUY);
  const floor = (sumY - slope * sumX) / total - slope * origin;
  const quietest = Math.max(floor + slope * darkest, (MIN_SHARE * sumY) / total);
  return { floor, slope, least: Math.max(floor, MIN_SHARE * quietest) };
}

/** A robust line through the samples. It is zero if most of them have no noise. */
export function fitNoise(samples: readonly NoiseSample[], usual: UsualNoise): VarianceLine {
  const scale = median(samples, ({ variance, level }) => variance / varianceAt(usual.shape, level));
  let line = averagedOver(usual.shape, 1 / (scale || 0));
  for (let pass = 0; pass < PASSES && line.least > 0; pass++) {
    line = refit(samples, line, usual, pass > 1);
  }
  return line;
}

/** Whether the samples scatter as counted photons do, within chance. */
export function arePhotonCounts(samples: readonly NoiseSample[]): boolean {
  // χ² says little about nearly empty bins.
  const filled = samples.filter(({ level }) => level >= 1);
  const freedom = sum(filled, (sample) => sample.freedom);
  if (!(freedom > 0.5)) return true;
  const dispersion = sum(filled, (each) => (each.freedom * each.variance) / each.level) / freedom;
  const spread = Math.sqrt((2 + sum(filled, ({ level }) => 1 / level) / filled.length) / freedom);
  // The cube root of χ² is nearly normal, with a third of this spread.
  return Math.abs(Math.cbrt(dispersion) - 1) < spread;
}
