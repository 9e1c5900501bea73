import { mean, median, quantile, range, sum } from "d3-array";
import { chanceLimit } from "../../fitting/misfit.js";
import { peakGate } from "./gates.js";

/** The variance of a gate that reads `value`, background included. */
export type Variance = (value: number) => number;

/** How noisy each curve is, and how that was found. */
export interface Noise {
  kind: "counts" | "estimated";
  variances: Variance[];
}

/** A curve's squared relative noise at some gates, with the logarithm of peak / value there. */
interface Roughness {
  peak: number;
  squares: number[];
  depths: number[];
}

const FOURTH_DIFFERENCE = [1, -4, 6, -4, 1].map((weight) => weight / Math.sqrt(70));
/** Overlapping fourth differences tell as much as this share of independent ones. */
const INDEPENDENT_SHARE = 0.38;
const MEDIAN_OF_SQUARE = 0.455;
const VARIANCE_OF_LOG_SQUARE = Math.PI ** 2 / 2;
const FAINTEST_SHARE = 0.005;
/** Counts may be this much rougher than Poisson's before their step is taken for mere rounding. */
const MAX_EXCESS = 2;
const MIN_SQUARES = 4;
/** Gates are dark up to this share of a curve's height. */
const DARK_SHARE = 0.01;
const MIN_DARK_SQUARES = 8;
/** What is assumed of curves too short to show their noise. */
const UNKNOWN_RELATIVE_VARIANCE = 1e-4;

/**
 * Finds the noise from the curves themselves, so that no scale or unit matters. Photon counts show
 * by their steps, which change a gate by `gateQuantum`. Otherwise the relative variance is a power of peak / value: 0 for an error in
 * proportion, 1 for shot noise and 2 for a constant error.
 */
export function estimateCurveNoise(gated: readonly Float64Array[], gateQuantum: number): Noise {
  const samples = gated.map(roughnessOf);
  // A bright curve's own bend outweighs its noise, except on the tail.
  const telling = samples.filter(({ squares }) => squares.length >= MIN_SQUARES);
  const excess =
    median(telling, (s) => (peakVariance(laterHalf(s), 1) * s.peak) / gateQuantum) ?? 1;
  if (gateQuantum > 0 && excess < MAX_EXCESS) {
    const variance: Variance = (value) => gateQuantum * Math.max(value, gateQuantum);
    return { kind: "counts", variances: gated.map((curve) => withHidden(variance, curve)) };
  }
  const power = powerOf(samples);
  const variances = pooledLevels(samples, power).map((level, p): Variance => {
    const { peak } = samples[p];
    return withHidden(
      (value) => level * peak ** 2 * Math.max(value / peak, 1e-4) ** (2 - power),
      gated[p],
    );
  });
  return { kind: "estimated", variances };
}

/** A background that was subtracted before the curves came here has left its noise in their dark gates. */
function withHidden(variance: Variance, curve: Float64Array): Variance {
  const count = Math.max(curve.length - FOURTH_DIFFERENCE.length + 1, 0);
  const levels = new Float64Array(count);
  const bends = new Float64Array(count);
  for (let gate = 0; gate < count; gate++) {
    let rises = false;
    let falls = false;
    for (let k = 0; k < FOURTH_DIFFERENCE.length; k++) {
      const value = curve[gate + k];
      levels[gate] += (value || 0) / FOURTH_DIFFERENCE.length;
      bends[gate] += FOURTH_DIFFERENCE[k] * value;
      rises ||= k > 0 && value > curve[gate + k - 1];
      falls ||= k > 0 && value < curve[gate + k - 1];
    }
    // A run that only rises or only falls shows the bend of a bright curve, and not its noise.
    if (!(rises && falls)) bends[gate] = NaN;
  }
  const floor = quantile(levels, 0.2) ?? NaN;
  const brightest = floor + DARK_SHARE * (curve[peakGate(curve)] - floor);
  const dark = range(count).filter((gate) => levels[gate] <= brightest && !isNaN(bends[gate]));
  const squares = dark.map((gate) => bends[gate] ** 2);
  if (squares.length < MIN_DARK_SQUARES) return variance;
  const [seen, usual] = [clippedMean(squares), mean(dark, (gate) => variance(levels[gate])) ?? NaN];
  const freedom = INDEPENDENT_SHARE * squares.length;
  const isHidden = freedom * seen > chanceLimit(freedom, 3) * usual;
  return isHidden ? (value) => variance(value) + seen - usual : variance;
}

/** The mean of squared normal deviates, with outliers clipped. */
function clippedMean(squares: readonly number[]): number {
  const limit = (16 * (median(squares) ?? NaN)) / MEDIAN_OF_SQUARE;
  return mean(squares, (square) => Math.min(square, limit)) ?? NaN;
}

/** The step of which all differences within a curve are whole multiples, or 0 if there is none. */
export function quantumOf(curves: readonly Float64Array[]): number {
  const gaps: number[] = [];
  for (const curve of curves) {
    const sorted = curve.toSorted();
    for (let i = 1; i < sorted.length; i++) {
      const gap = sorted[i] - sorted[i - 1];
      // A 0 may be an empty bin, which is no step of the counter.
      if (gap > 0 && gap < Infinity && sorted[i] !== 0 && sorted[i - 1] !== 0) gaps.push(gap);
    }
  }
  const step = gaps.reduce((least, gap) => Math.min(least, gap), Infinity);
  // Rounding errors add up over wide gaps, so only the narrow ones can tell.
  const narrow = gaps.map((gap) => gap / step).filter((steps) => steps < 100);
  const isWhole = (steps: number) => Math.abs(steps - Math.round(steps)) < 0.02;
  if (narrow.length >= 5 && narrow.every(isWhole)) return step;
  // Bright curves may have no two values that are one count apart.
  return step > 0.5 && step < Infinity && gaps.every(isWhole) ? 1 : 0;
}

/** A curve's logarithm is so smooth, away from a steep rise, that its fourth differences are noise. */
function roughnessOf(curve: Float64Array): Roughness {
  const top = peakGate(curve);
  const peak = curve[top];
  const logs = curve.map((value) => (value > FAINTEST_SHARE * peak ? Math.log(peak / value) : NaN));
  const start = Math.min(top, logs.findIndex(Number.isFinite) + 4);
  const roughness: Roughness = { peak, squares: [], depths: [] };
  for (let gate = start; gate + FOURTH_DIFFERENCE.length <= logs.length; gate++) {
    const square = FOURTH_DIFFERENCE.reduce((total, w, k) => total + w * logs[gate + k], 0) ** 2;
    if (!(square > 0)) continue;
    roughness.squares.push(square);
    roughness.depths.push((logs[gate + 1] + logs[gate + 2] + logs[gate + 3]) / 3);
  }
  return roughness;
}

function laterHalf({ peak, squares, depths }: Roughness): Roughness {
  const start = squares.length >> 1;
  return { peak, squares: squares.slice(start), depths: depths.slice(start) };
}

/** The relative variance at the peak, or NaN if the curve does not show it. */
function peakVariance({ squares, depths }: Roughness, power: number): number {
  return clippedMean(squares.map((square, i) => square * Math.exp(-power * depths[i])));
}

/** The slope of log roughness against depth within the curves, drawn towards shot noise's 1. */
function powerOf(samples: readonly Roughness[]): number {
  const priorWeight = (4 * VARIANCE_OF_LOG_SQUARE) / INDEPENDENT_SHARE;
  let [product, spread] = [priorWeight, priorWeight];
  for (const { squares, depths } of samples) {
    const centre = mean(depths) ?? 0;
    product += sum(depths, (depth, i) => (depth - centre) * Math.log(squares[i]));
    spread += sum(depths, (depth) => (depth - centre) ** 2);
  }
  return Math.min(Math.max(product / spread, 0), 2);
}

/** One curve shows its level only roughly, so each is drawn towards the trend with brightness. */
function pooledLevels(samples: readonly Roughness[], power: number): number[] {
  const points = samples.map((sample) => ({
    x: Math.log(sample.peak),
    y: Math.log(peakVariance(sample, power)),
    variance: 2 / (INDEPENDENT_SHARE * sample.squares.length),
  }));
  const known = points.filter(({ y }) => Number.isFinite(y));
  if (known.length === 0) return samples.map(() => UNKNOWN_RELATIVE_VARIANCE);
  const [meanX, meanY] = [mean(known, ({ x }) => x) ?? 0, mean(known, ({ y }) => y) ?? 0];
  const slope =
    sum(known, ({ x, y }) => (x - meanX) * (y - meanY)) /
    (sum(known, ({ x }) => (x - meanX) ** 2) + 1);
  const trend = (x: number) => meanY + slope * (x - meanX);
  const ownVariance = Math.max(
    0,
    mean(known, ({ x, y, variance }) => (y - trend(x)) ** 2 - variance) ?? 0,
  );
  return points.map(({ x, y, variance }) => {
    if (!Number.isFinite(y)) return Math.exp(trend(x));
    const trust = ownVariance / (ownVariance + variance);
    // The logarithm of a mean of squares falls short by half its variance.
    return Math.exp(trend(x) + trust * (y - trend(x)) + ((1 - trust) * variance) / 2);
  });
}
