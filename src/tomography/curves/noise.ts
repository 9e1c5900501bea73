import { randomNormal, randomPoisson } from "d3-random";
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { seededUniform } from "../../core/random.js";

/** The noise of simulated curves. Give one kind, or none. */
export interface NoiseOptions {
  /** Gaussian error that stays within this percentage of each value 99 times in 100. */
  noisePercent?: number;
  /** Poisson counts: each curve is scaled to this many photons on average. */
  photons?: number;
  /** A whole number. The same seed gives the same noise. Default 1. */
  seed?: number;
}

/** 99% of a normal distribution lies within this many standard deviations. */
const SD_AT_99_PERCENT = 2.576;
const MAX_PHOTONS = 1e15;

export function checkNoiseOptions({ noisePercent, photons, seed }: NoiseOptions): void {
  const check = (
    name: string,
    value: number | undefined,
    valid: (value: number) => boolean,
    wanted: string,
  ) => {
    if (value === undefined || (typeof value === "number" && valid(value))) return;
    throw new LumitauError(
      "invalid-option",
      words`${option(name)} is ${String(value)}. Give ${wanted}.`,
    );
  };
  check(
    "noisePercent",
    noisePercent,
    (value) => value >= 0 && value <= 100,
    "a number from 0 to 100",
  );
  check(
    "photons",
    photons,
    (value) => value > 0 && value <= MAX_PHOTONS,
    "a number above 0, up to 1e15",
  );
  check(
    "seed",
    seed,
    (value) => Number.isInteger(value) && value >= 0 && value < 2 ** 32,
    "a whole number from 0 to 4294967295",
  );
  if (noisePercent !== undefined && photons !== undefined) {
    throw new LumitauError(
      "invalid-option",
      words`Both ${option("noisePercent")} and ${option("photons")} are given. Choose one.`,
    );
  }
}

/** Adds noise in place to curves of `bins` values each. */
export function addNoise(
  values: Float64Array,
  bins: number,
  { noisePercent, photons, seed = 1 }: NoiseOptions,
): void {
  if (noisePercent) {
    const factor = randomNormal.source(seededUniform(seed))(
      1,
      noisePercent / 100 / SD_AT_99_PERCENT,
    );
    for (let i = 0; i < values.length; i++) values[i] *= factor();
  }
  if (photons === undefined) return;
  const poisson = randomPoisson.source(seededUniform(seed));
  for (let start = 0; start < values.length; start += bins) {
    const curve = values.subarray(start, start + bins);
    const area = curve.reduce((sum, value) => sum + value, 0);
    if (area > 0) curve.set(curve.map((value) => poisson((photons * value) / area)()));
  }
}
