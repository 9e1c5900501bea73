// The noise of a detector: its variance is a straight line over the signal, for read noise and shot noise.
import { max, min, sum } from "d3-array";
import { chanceLimit } from "./misfit.js";

/** A value's variance is `max(floor + slope * level, least)`. */
export interface VarianceLine {
  floor: number;
  slope: number;
  least: number;
}

/** A measured variance, with the signal's level there and its degrees of freedom. */
export interface NoiseSample {
  level: number;
  variance: number;
  freedom: number;
}

export const PHOTON_NOISE: VarianceLine = { floor: 0, slope: 1, least: 0 };

/** With fewer degrees of freedom, read noise cannot be told from shot noise. */
const MIN_LINE_FREEDOM = 6;
/** Where it cannot, read noise is taken to be this share of the largest shot noise. */
const READ_NOISE_SHARE = 0.02;
/** A sample counts for no more than chance gives at this many standard deviations. */
const OUTLIER_SIGMAS = 4;
const PASSES = 5;

export const varianceAt = ({ floor, slope, least }: VarianceLine, level: number) =>
  Math.max(floor + slope * level, least);

/** The line for a mean of this many independent values. */
export function averagedOver({ floor, slope, least }: VarianceLine, count: number): VarianceLine {
  return { floor: floor / count, slope: slope / count, least: least / count };
}

/** One pass of a regression whose weights and outliers follow from the `last` line. */
function refit(samples: readonly NoiseSample[], last: VarianceLine, lowest: number): VarianceLine {
  let [s0, s1, s2, y0, y1] = [0, 0, 0, 0, 0];
  const quietest = 1e-3 * (max(samples, ({ level }) => varianceAt(last, level)) ?? 0);
  for (const { level, variance, freedom } of samples) {
    const expected = Math.max(varianceAt(last, level), quietest);
    const whole = Math.max(freedom, 1);
    const seen = Math.min(variance, (expected * chanceLimit(whole, OUTLIER_SIGMAS)) / whole);
    const [x, weight] = [level - lowest, freedom / expected ** 2];
    s0 += weight;
    s1 += weight * x;
    s2 += weight * x * x;
    y0 += weight * seen;
    y1 += weight * seen * x;
  }
  const determinant = s0 * s2 - s1 * s1;
  if (!(determinant > 1e-9 * s0 * s2)) return last;
  const slope = Math.min(Math.max((s0 * y1 - s1 * y0) / determinant, 0), y1 / s2);
  const least = Math.max((y0 - slope * s1) / s0, 0);
  return { floor: least - slope * lowest, slope, least };
}

/** The line through the samples, or undefined if they have no freedom to show one. */
export function fitNoise(samples: readonly NoiseSample[]): VarianceLine | undefined {
  const freedom = sum(samples, (sample) => sample.freedom);
  if (!(freedom > 0.5)) return undefined;
  const top = max(samples, ({ level }) => Math.abs(level)) || 1;
  const shape = { floor: READ_NOISE_SHARE, slope: 1 / top, least: READ_NOISE_SHARE };
  const scatter = sum(
    samples,
    (sample) => (sample.freedom * sample.variance) / varianceAt(shape, sample.level),
  );
  let line = averagedOver(shape, freedom / scatter);
  const lowest = min(samples, ({ level }) => level) ?? 0;
  for (let pass = 0; pass < PASSES && freedom >= MIN_LINE_FREEDOM; pass++) {
    line = refit(samples, line, lowest);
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
