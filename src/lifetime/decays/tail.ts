// The later part of a decay, which no pulse spoils. It shows the noise, and how late a fit may start.
import { extent, max, maxIndex, min, pairs, range } from "d3-array";
import { fitFalling } from "../../fitting/isotonic.js";
import { measureMisfit, NO_MISFIT } from "../../fitting/misfit.js";
import {
  arePhotonCounts,
  fitNoise,
  PHOTON_NOISE,
  shotNoiseOver,
  type NoiseSample,
} from "../../fitting/noise.js";
import type { DecayFitter, DecayNoise, RangeFit } from "./fitter.js";
import { resolvableRates } from "./timing.js";

/** A decay, with its noise if that is known from elsewhere. */
export interface Decay {
  /** For each gate; NaN where it was not measured. */
  values: Float64Array;
  noise?: DecayNoise;
}

export interface Tail {
  /** From the latest gate at which a fit may start. The fitter's weights follow it, if it can be measured. */
  fit: RangeFit;
  noise: DecayNoise;
}

export const COUNTS: DecayNoise = { line: PHOTON_NOISE, isCounts: true, freedom: Infinity };

/** A true mixture would push the start ever later as the photons grow, so it stops this many lifetimes after the pulse. */
const MAX_DELAY_LIFETIMES = 0.4;
/** A tail whose lifetime is less certain than this share says nothing about where it lies. */
const MAX_TAIL_ERROR = 0.3;
/** Finer bins are averaged down to this many, so that noise makes no peaks. */
const MAX_BLOCKS = 48;
/** In standard deviations. It is high because the fit tries every rate. */
const CLEAR_SIGNAL = 4.5;
/** With a handful of gates, a stricter test would pass nothing. */
const MAX_CLEAR_SIGNAL = 30;

/** A stretch of gates as gates of one width would give it, and the means of blocks of those. */
export function profileOf(
  { values, timing }: DecayFitter,
  first: number,
  end: number,
  count = MAX_BLOCKS,
) {
  const { gates } = timing;
  const hasWidths = gates[0].widthSeconds !== undefined;
  const levels = hasWidths
    ? values.map((value, k) => value / (gates[k].widthSeconds ?? 1))
    : values;
  const length = Math.ceil((end - first) / count);
  const blocks = range(first, end, length).map((from) => {
    let [total, measured] = [0, 0];
    for (let k = from; k < Math.min(from + length, end); k++) {
      if (Number.isNaN(levels[k])) continue;
      total += levels[k];
      measured++;
    }
    return total / measured;
  });
  return { levels, length, blocks, low: min(blocks) ?? 0, high: max(blocks) ?? 0 };
}

/** The brightest gate, in or beside the brightest block. */
export function peakOf(fitter: DecayFitter, end: number): number {
  const { levels, length, blocks } = profileOf(fitter, 0, end);
  const from = Math.max(maxIndex(blocks) - 1, 0) * length;
  return from + Math.max(maxIndex(levels.subarray(from, Math.min(from + 3 * length, end))), 0);
}

/**
 * However long the pulse is, it has ended at about the steepest fall, and by half of the height.
 * Both are read from a profile that never rises, or a cluster of sparse photons would be a pulse.
 */
function fallOf(fitter: DecayFitter, first: number, end: number) {
  const { blocks, length } = profileOf(fitter, first, end);
  const falling = fitFalling(blocks);
  const [low = 0, high = 0] = extent(falling);
  const bright = falling.findLastIndex((level) => level >= (low + high) / 2);
  const halfHeight = first + Math.max(bright, 0) * length;
  const top = profileOf(fitter, first, Math.min(halfHeight + 2 * length, end), MAX_BLOCKS / 4);
  const falls = pairs(fitFalling(top.blocks), (level, next) => level - next);
  return {
    halfHeight,
    steepest: Math.min(first + (Math.max(maxIndex(falls), 0) + 1) * top.length, end) - 1,
  };
}

/** The scale of the noise's variance that the fit's own residuals suggest, where it is not known. */
export const varianceScaleOf = (fit: RangeFit, isKnown: boolean) =>
  isKnown || !(fit.freedom > 0) ? 1 : fit.chiSquare / fit.freedom;

/** Whether a decay stands clear of the noise, at a rate that the gates can measure. */
export function isClear(fitter: DecayFitter, fit: RangeFit, scale: number, freedom: number) {
  const { slowest, fastest } = resolvableRates(fitter.timing, fit.first, fit.end);
  // Student's t, for the same rarity.
  const usable = Math.min(Math.max(freedom, 1), 1e6);
  const needed = Math.sqrt(usable * Math.expm1(CLEAR_SIGNAL ** 2 / (usable - 0.5)));
  // Rounding gives a flat line without noise a faint decay too.
  const rounding =
    (1e-6 * Math.abs(fit.offset)) / (fitter.timing.gates[fit.first].widthSeconds ?? 1);
  const noise = Math.min(needed, MAX_CLEAR_SIGNAL) * Math.sqrt(scale * fit.amplitudeVariance);
  return (
    fit.amplitude > Math.max(noise || 0, rounding) &&
    !(scale * fit.logRateVariance > 1) &&
    fit.rate > slowest &&
    fit.rate < fastest
  );
}

/** Student's t over the normal deviate, for a 95% interval. */
export const studentFactor = (freedom: number) => 1 + 1.2 / freedom + 1.5 / freedom ** 2;

/** Sparse counts have heavy tails, and an estimate of the noise has an error of its own. */
export function kurtosisOf(weights: Float64Array, variances: Float64Array, noise: DecayNoise) {
  const sparseness = noise.isCounts ? 0.5 : 0;
  let [shares, squares] = [0, 0];
  for (let k = 0; k < weights.length; k++) {
    const share = weights[k] * variances[k];
    shares += share;
    squares += share * (share + sparseness * weights[k]);
  }
  const noiseError = 1 + 8 / noise.freedom;
  return { kurtosis: (squares / shares) * noiseError, noiseError };
}

export function decayMisfit(fitter: DecayFitter, fit: RangeFit, noise: DecayNoise) {
  if (Number.isNaN(noise.line.floor)) return NO_MISFIT;
  const inRange = (all: Float64Array) => all.subarray(fit.first, fit.end);
  const { residuals, signalPower } = fitter.compare(fit);
  const { kurtosis, noiseError } = kurtosisOf(
    inRange(fitter.weights),
    inRange(fitter.variances),
    noise,
  );
  return measureMisfit({
    residuals: inRange(residuals),
    signalPower,
    freedom: fit.freedom,
    kurtosis,
    alongShape: fit.second.sigmas ** 2 / noiseError,
  });
}

/** From the differences of neighbouring residuals, which smooth misfit does not reach. */
function noiseOf(fitter: DecayFitter, fit: RangeFit): DecayNoise {
  const { values } = fitter;
  const { fitted } = fitter.predict(fit);
  const paired: number[] = [];
  for (let k = fit.first; k < fit.end - 1; k++) {
    if (Number.isFinite(values[k] + values[k + 1])) paired.push(k);
  }
  const spare = fitter.spare(fit.first, fit.end);
  const length = Math.ceil(paired.length / MAX_BLOCKS) || 1;
  const samples = range(0, paired.length, length).map((from): NoiseSample => {
    const count = Math.min(length, paired.length - from);
    let [levels, squares] = [0, 0];
    for (let pair = from; pair < from + count; pair++) {
      const k = paired[pair];
      levels += fitted[k] + fitted[k + 1];
      squares += (values[k + 1] - fitted[k + 1] - values[k] + fitted[k]) ** 2;
    }
    return {
      level: levels / (2 * count),
      variance: squares / (2 * count),
      // Neighbouring differences share a value, so three of them are worth two.
      freedom: (2 * spare * count) / (3 * paired.length),
    };
  });
  const areWhole = values.every((value) => !(value < 0 || value > Math.floor(value)));
  if (areWhole && arePhotonCounts(samples)) return COUNTS;
  const unknown = { floor: NaN, slope: NaN, least: NaN };
  return {
    line: spare > 0 ? fitNoise(samples, shotNoiseOver(samples)) : unknown,
    isCounts: false,
    freedom: spare,
  };
}

/** Loads a decay, and finds its tail between the gates `first` and `end`. */
export function findTail(fitter: DecayFitter, decay: Decay, first: number, end: number): Tail {
  const { gates } = fitter.timing;
  const isKnown = decay.noise !== undefined;
  fitter.load(decay.values);
  // Noise that is not known takes a spare gate to see.
  const last = Math.max(first, end - fitter.timing.backgrounds - (isKnown ? 2 : 3));
  const { halfHeight, steepest } = fallOf(fitter, first, end);
  const latestFor = (rate: number) => {
    const seconds = gates[steepest].opensSeconds + MAX_DELAY_LIFETIMES / rate;
    const within = gates.findLastIndex(({ opensSeconds }) => opensSeconds <= seconds);
    // The pulse may end inside the gate after the steepest fall.
    return Math.min(Math.max(steepest + 2, halfHeight, within), last);
  };
  const fitFrom = (start: number, rate?: number) =>
    fitter.fitReweighing(decay.noise ?? COUNTS, start, end, rate);
  const isMeasured = (fit: RangeFit) => {
    const scale = varianceScaleOf(fit, isKnown);
    return (
      isClear(fitter, fit, scale, Infinity) && scale * fit.logRateVariance < MAX_TAIL_ERROR ** 2
    );
  };
  let fit = fitFrom(Math.min(halfHeight + Math.ceil((end - halfHeight) / 8), last));
  let latest: number;
  for (;;) {
    const rate = isMeasured(fit) ? fit.rate : undefined;
    latest = rate ? latestFor(rate) : Math.ceil((first + fit.first) / 2);
    if (!(latest < fit.first)) break;
    if (!rate) fitter.weighEqually();
    fit = fitFrom(latest, rate);
  }
  if (latest > fit.first) {
    // A later part that is too dim to measure would give the earlier gates the wrong weights.
    const later = fitFrom(latest, fit.rate);
    if (isMeasured(later)) fit = later;
  }
  const noise = decay.noise ?? noiseOf(fitter, fit);
  fitter.weighBy(Number.isNaN(noise.line.floor) ? COUNTS : noise, fit);
  return { fit: fitter.fit(latest, end, fit.rate), noise };
}
