// Correlated noise, as white noise plus noise that a Gaussian spot has spread. Each part's variance
// is a line in the brightness: behind an intensifier, the first is read noise and the second shot noise.
import { extent, least, max, mean } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import { fitLeastSquares, type Parameter } from "../../fitting/least-squares.js";
import { MIN_SHARE, varianceAt, type VarianceLine } from "../../fitting/noise.js";
import type { Difference, DifferenceScale, ScaleSample } from "./noise-scales.js";
import type { NoiseModel } from "./types.js";

/** The spot's standard deviations, in pixels. */
type Spot = Record<"x" | "y", number>;

/** The differences of one scale and a similar brightness. */
interface Group {
  scale: number;
  a0: number;
  variance: number;
  /** One over the squared relative error of `variance`. */
  precision: number;
}

/** Correlation counts from this many standard errors. */
const SIGNIFICANT = 3.5;
/** A square beyond this multiple of its variance is a hot pixel's or a cosmic ray's. */
const OUTLIER = 20;
/** A difference is left out if the scene may have added this share of its variance. */
const MAX_LEAK = 0.2;
/** No real spot is quite Gaussian, so no group is trusted beyond this relative error. */
const MODEL_ERROR = 0.05;
const GROUPS = { count: 5, minSize: 16 };
/** The prior on the logarithm of a spot's width along x over its mean width. */
const ASPECT_SD = 0.2;
const MIN_CORRELATION = 0.003;

/** The variance of one pixel by itself. */
export const pixelLine = (noise: NoiseModel): VarianceLine => noise.pixel ?? noise;

/** The variance of a long sum along one axis, over the sum of its variances. */
export const inflationAlong = (correlation: number[]) =>
  correlation.reduce((sum, value) => sum + 2 * value, 1);

/** Whether differences are louder than `line`, that of neighbours, at some scale or at all together. */
export function mayBeCorrelated(scales: ScaleSample[], line: VarianceLine): boolean {
  const excesses = scales.map(({ differences, independence }) => {
    let [count, sum] = [0, 0];
    for (const { square, a0, leak } of differences) {
      const variance = varianceAt(line, a0);
      if (leak > MAX_LEAK * Math.max(variance, square)) continue;
      count++;
      sum += Math.min(square / variance, OUTLIER) - 1;
    }
    return count && sum * Math.sqrt(independence / (2 * count));
  });
  const together = excesses.reduce((sum, excess) => sum + excess) / Math.sqrt(scales.length);
  return Math.max(together, ...excesses) > SIGNIFICANT;
}

/** The value that this share of a few of the differences stay under. */
function roughQuantile(differences: Difference[], key: "a0" | "square", share: number): number {
  const values = new Float64Array(Math.min(differences.length, 200));
  const step = differences.length / values.length;
  for (let i = 0; i < values.length; i++) values[i] = differences[Math.floor(i * step)][key];
  return values.sort()[Math.floor(share * values.length)];
}

/** The mean of the differences that neither the scene nor an outlier has made louder. */
function meanOf(differences: Difference[]) {
  // The top tenth of a normal variable's squares begins at 2.7 times its variance.
  let mean = { count: 0, a0: 0, variance: roughQuantile(differences, "square", 0.9) / 2.7 };
  for (let pass = 0; pass < 3 && mean.variance > 0; pass++) {
    const sums = { count: 0, a0: 0, square: 0 };
    for (const { square, a0, leak } of differences) {
      if (square > OUTLIER * mean.variance || leak > MAX_LEAK * mean.variance) continue;
      sums.count++;
      sums.a0 += a0;
      sums.square += square;
    }
    mean = { count: sums.count, a0: sums.a0 / sums.count, variance: sums.square / sums.count };
  }
  return mean;
}

/** Groups by equal steps in the root of the brightness, so that a few bright pixels have their own. */
function groupsOf({ differences, independence }: ScaleSample, scale: number): Group[] {
  const [low, high] = [0.02, 0.98].map((share) => roughQuantile(differences, "a0", share));
  const classes = Array.from({ length: GROUPS.count }, (): Difference[] => []);
  for (const difference of differences) {
    const place = Math.sqrt((difference.a0 - low) / (high - low)) || 0;
    classes[Math.min(Math.floor(GROUPS.count * place), GROUPS.count - 1)].push(difference);
  }
  return classes
    .map(meanOf)
    .filter(({ count }) => count >= GROUPS.minSize)
    .map(({ count, a0, variance }) => {
      const precision = 1 / (2 / (independence * count) + MODEL_ERROR ** 2);
      return { scale, a0, variance, precision };
    });
}

const correlationAt = (distance: number, sd: number) =>
  distance === 0 ? 1 : Math.exp(-((distance / (2 * sd)) ** 2));

/** The variance of a scale's differences, over that of a pixel, for noise that a spot has spread. */
function gainAt({ axis, bin, lag }: DifferenceScale, spot: Spot): number {
  const between = (distance: number, sd: number) => {
    let sum = 0;
    for (let offset = 1 - bin; offset < bin; offset++)
      sum += (1 - Math.abs(offset) / bin) * correlationAt(distance + offset, sd);
    return sum;
  };
  const [along, across] = axis === "x" ? [spot.x, spot.y] : [spot.y, spot.x];
  const second = between(0, along) - (4 * between(lag, along) - between(2 * lag, along)) / 3;
  return second * between(0, across);
}

/**
 * The white and the spread noise, each by its variance at the darkest and at the brightest group's
 * level, and then the logarithms of the spot's width and of its aspect.
 */
function fitNoiseParts(scales: DifferenceScale[], groups: Group[], startWidth?: number) {
  const [darkest = 0, brightest = 0] = extent(groups, ({ a0 }) => a0);
  const unit = mean(groups, ({ variance }) => variance) ?? 1;
  const lineOf = (dark: number, rise: number) => {
    const slope = (unit * rise) / (brightest - darkest) || 0;
    return { floor: unit * dark - slope * darkest, slope };
  };
  // A spot shows its width only to differences that are twice as long.
  const [maxX, maxY] = ["x", "y"].map(
    (own) =>
      (max(groups, ({ scale }) => (scales[scale].axis === own ? scales[scale].lag : 0)) ?? 0) / 2,
  );
  const partsOf = (values: Float64Array) => ({
    white: lineOf(values[0], values[1]),
    spread: lineOf(values[2], values[3]),
    spot: {
      x: Math.min(Math.exp(values[4] + values[5]), maxX),
      y: Math.min(Math.exp(values[4] - values[5]), maxY),
    },
  });
  const size = { start: 0.3, lower: 0, prior: { mean: 0, sd: 100 } };
  const ifSpread = (parameter: Parameter) =>
    startWidth ? parameter : { start: 0, prior: { mean: 0, sd: 0 } };
  const width = { start: Math.log(startWidth ?? 1), prior: { mean: 0, sd: 2 } };
  const aspect = { start: 0, prior: { mean: 0, sd: ASPECT_SD } };
  const { values, chiSquare } = fitLeastSquares({
    parameters: [size, size, ...[size, size, width, aspect].map(ifSpread)],
    residuals(at) {
      const { white, spread, spot } = partsOf(at);
      const gains = scales.map((scale) => gainAt(scale, spot));
      return doublesFrom(groups, ({ scale, a0, variance, precision }) => {
        const fitted =
          white.floor + white.slope * a0 + gains[scale] * (spread.floor + spread.slope * a0);
        // The cube root of a measured variance is nearly normal.
        return 3 * Math.sqrt(precision) * (1 - Math.cbrt(variance / fitted));
      });
    },
  });
  return { ...partsOf(values), darkest, chiSquare };
}

/** The correlation of spread noise at 1, 2, ... pixels, as far as it matters. */
function correlationOf(sd: number): number[] {
  const length = Math.floor(2 * sd * Math.sqrt(-Math.log(MIN_CORRELATION)));
  return Array.from({ length }, (_, index) => correlationAt(index + 1, sd));
}

/** The model of correlated noise, or undefined if white noise explains the differences. */
export function fitSpot(scales: ScaleSample[]): NoiseModel | undefined {
  const groups = scales.flatMap(groupsOf);
  const best = least(
    [0.8, 2.4].map((width) => fitNoiseParts(scales, groups, width)),
    (fit) => fit.chiSquare,
  );
  const plain = fitNoiseParts(scales, groups);
  if (!best || !(plain.chiSquare > best.chiSquare + 2 * SIGNIFICANT ** 2)) return undefined;

  /** The white part's line times one factor, plus the spread part's times another. */
  const lineOf = (ofWhite: number, ofSpread: number): VarianceLine => {
    const floor = ofWhite * best.white.floor + ofSpread * best.spread.floor;
    const slope = ofWhite * best.white.slope + ofSpread * best.spread.slope;
    return { floor, slope, least: Math.max(floor, MIN_SHARE * (floor + slope * best.darkest)) };
  };
  const pixel = lineOf(1, 1);
  const [alongX, alongY] = [best.spot.x, best.spot.y].map(correlationOf);
  const [moreX, moreY] = [alongX, alongY].map((along) => inflationAlong(along) - 1);
  const gain = (1 + moreX) * (1 + moreY);
  if (gain === 1) return undefined;
  // The typical brightness is the mean by variance, since bright pixels carry the signal.
  const total = (of: (a0: number) => number) =>
    groups.reduce((sum, { a0 }) => sum + varianceAt(pixel, a0) * of(a0), 0);
  const typical = total((a0) => a0) / total(() => 1);
  const inflation = varianceAt(lineOf(1, gain), typical) / varianceAt(pixel, typical);
  // The white part weakens both axes' correlation by the share that solves
  // (1 + share * moreX) (1 + share * moreY) = inflation.
  const [both, excess] = [moreX + moreY, inflation - 1];
  const share = (2 * excess) / (both + Math.sqrt(both ** 2 + 4 * moreX * moreY * excess));
  const [correlationX, correlationY] = [alongX, alongY].map((along) =>
    along.map((value) => share * value),
  );
  return {
    ...lineOf(1 / inflation, gain / inflation),
    correlationX,
    correlationY,
    inflation,
    pixel,
  };
}
