import { mean, sum, variance } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { TimeWindow } from "../image/options.js";
import { peakGate } from "./gates.js";
import type { Variance } from "./noise.js";
import type { Pulse } from "./pulse.js";

/** A gated curve, with what tells its background from its signal. */
export interface RawCurve {
  values: Float64Array;
  variance: Variance;
  pulse: Pulse;
}

export interface Background {
  level: number;
  /** The noise of a background that was subtracted before the curves came here. */
  hiddenVariance: number;
}

/** One curve's evidence of its background. */
interface Reading {
  level: number;
  /** From the noise. */
  variance: number;
  /** How much of the level may be light instead. */
  doubt: number;
  peak: number;
}

/** Diffuse light is below about 1e-4 of its peak until this share of the peak's delay has passed. */
const DARK_SHARE_OF_DELAY = 1 / 8;
const DARK_SHARE_OF_PEAK = 1e-4;

const SIGNIFICANT_DEVIATIONS = 4;
const FEWEST_GATES_FOR_SCATTER = 6;
/** Readings follow one rule if their mean squared deviation from it is below this. */
const MOST_DISAGREEMENT = 1.6;

/**
 * Each curve's steady background: its mean over `window`, or else before any light can arrive, or
 * else the level that its tail tends to.
 */
export function findBackgrounds(
  curves: readonly RawCurve[],
  timesNs: Float64Array,
  window?: TimeWindow,
): Background[] {
  if (window && !timesNs.some((time) => time >= window.fromNs && time <= window.toNs)) {
    throw new LumitauError(
      "invalid-input",
      words`${option("background")} is ${window.fromNs} to ${window.toNs} ns, where the curves recorded nothing. Give a stretch between ${timesNs[0].toPrecision(3)} and ${timesNs[timesNs.length - 1].toPrecision(3)} ns.`,
    );
  }
  const darks = curves.map((curve) => {
    const { fromNs, toNs } = window ?? darkWindow(curve, timesNs);
    const dark = curve.values.filter(
      (v, g) => timesNs[g] >= fromNs && timesNs[g] <= toNs && !isNaN(v),
    );
    return window ? dark : steadyPart(dark, curve.variance);
  });
  const hidden = darks.map((dark, p) =>
    dark.length < FEWEST_GATES_FOR_SCATTER
      ? 0
      : Math.max(0, (variance(dark) ?? 0) - curves[p].variance(mean(dark) ?? 0)),
  );
  const levels = window
    ? darks.map((dark) => mean(dark) ?? 0)
    : believedLevels(curves.map((curve, p) => readingOf(curve, darks[p], hidden[p])));
  return levels.map((level, p) => ({ level, hiddenVariance: hidden[p] }));
}

function darkWindow({ values, pulse }: RawCurve, timesNs: Float64Array): TimeWindow {
  const top = peakGate(values);
  const toNs = pulse.onsetNs + DARK_SHARE_OF_DELAY * (timesNs[top] - pulse.peakNs);
  // On a clock that is not the pulse's, the window could reach into the rise.
  const floor = Math.min(...values.subarray(0, top + 1).filter(Number.isFinite));
  const rise = values.findIndex((value) => value > floor + 0.3 * (values[top] - floor));
  return { fromNs: -Infinity, toNs: Math.min(toNs, timesNs[rise - 2] ?? -Infinity) };
}

/** A coarse simulation lets light through too soon. Unlike a background, that is rising. */
function steadyPart(dark: Float64Array, varianceAt: Variance): Float64Array {
  if (dark.length < 2) return dark;
  const [earlier, last] = [mean(dark.subarray(0, -1)) ?? 0, dark[dark.length - 1]];
  const isRising = last > 1.5 * earlier && (last - earlier) ** 2 > 9 * varianceAt(last);
  return isRising ? steadyPart(dark.subarray(0, -1), varianceAt) : dark;
}

/** The surer of what the dark gates and the tail say. */
function readingOf(curve: RawCurve, dark: Float64Array, hiddenVariance: number): Reading {
  const late = tailReading(curve);
  const level = mean(dark);
  if (level === undefined) return late;
  const { peak } = late;
  const doubt = DARK_SHARE_OF_PEAK * peak + (dark.length > 1 ? 0 : lightInFirstGate(curve.values));
  const early = {
    level,
    variance: (curve.variance(level) + hiddenVariance) / dark.length,
    doubt,
    peak,
  };
  // An instrument's slow tail passes for background, so the tail only ever stands in for a lone gate.
  return dark.length === 1 && uncertaintyOf(late) < uncertaintyOf(early) ? late : early;
}

/** A lone dark gate cannot show that it is steady. A rise only slows, which bounds the light in it. */
function lightInFirstGate([first, second, third]: Float64Array): number {
  const rise = Math.max(second - first, 0);
  return rise ** 2 / Math.max(third - first, rise) || 0;
}

/** The last of four equal stretches of the tail, less the light that a steady decay leaves in it. */
function tailReading({ values, variance: varianceAt }: RawCurve): Reading {
  const top = peakGate(values);
  const peak = values[top];
  const length = Math.floor((values.length - top) / 4);
  const [first, second, last] = [3, 2, 1].map((back) => {
    const start = values.length - back * length;
    return mean(values.subarray(start, start + length)) ?? NaN;
  });
  const noise = varianceAt(last) / length;
  const lightAfter = (fall: number) =>
    fall > 0 ? fall ** 2 / Math.max(first - second - fall, 0) : 0;
  // Noise can hide a fall, so the doubt takes the largest that it allows.
  const [light, most] = [0, 2].map((deviations) =>
    lightAfter(second - last + deviations * Math.sqrt(2 * noise)),
  );
  if (!(most < last && last < peak / 2))
    return { level: 0, variance: 0, doubt: Math.abs(last) + Math.sqrt(noise) || peak, peak };
  return { level: last - light, variance: noise, doubt: most + DARK_SHARE_OF_PEAK * peak, peak };
}

function uncertaintyOf({ variance: noise, doubt }: Reading): number {
  return noise + doubt ** 2;
}

function isReal({ level, variance: noise, doubt }: Omit<Reading, "peak">): boolean {
  return Math.abs(level) > SIGNIFICANT_DEVIATIONS * Math.sqrt(noise) + doubt;
}

/** The readings, pooled if they are all alike or all in proportion to their peaks, and 0 if they are noise. */
function believedLevels(readings: readonly Reading[]): number[] {
  const [best] = [() => 1, ({ peak }: Reading) => peak]
    .map((unit) => pooled(readings, unit))
    .sort((a, b) => a.disagreement - b.disagreement);
  if (best.disagreement < MOST_DISAGREEMENT) return best.levels;
  const isWidespread = readings.filter(isReal).length > readings.length / 3;
  return readings.map((reading) => (isWidespread || isReal(reading) ? reading.level : 0));
}

/** The levels if each is the same multiple of its `unit`, and how far the readings are from that. */
function pooled(readings: readonly Reading[], unit: (reading: Reading) => number) {
  const total = sum(readings, (r) => unit(r) ** 2 / uncertaintyOf(r));
  const share = (r: Reading) => unit(r) / uncertaintyOf(r) / total;
  const common = {
    level: sum(readings, (r) => share(r) * r.level),
    variance: sum(readings, (r) => share(r) ** 2 * r.variance),
    doubt: sum(readings, (r) => share(r) * r.doubt),
  };
  return {
    levels: readings.map((r) => (isReal(common) ? common.level * unit(r) : 0)),
    disagreement:
      mean(readings, (r) => (r.level - common.level * unit(r)) ** 2 / uncertaintyOf(r)) ?? Infinity,
  };
}
