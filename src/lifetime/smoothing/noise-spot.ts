// Correlated noise, as white noise plus noise that a Gaussian spot has spread. Each part's variance
// is a line in the brightness: behind an intensifier, the first is read noise and the second shot noise.
import { invertSymmetric, multiply } from "../../core/small-matrix.js";
import type { VarianceLine } from "../../wasm/smoothing/pixels.js";
import { MIN_SHARE, varianceAt } from "./noise-line.js";
import type { Difference, Scale, ScaleSample } from "./noise-scales.js";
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
/** The χ² that a further parameter has to save. */
const PARAMETER_COST = 6;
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
function gainAt({ axis, bin, lag }: Scale, spot: Spot): number {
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

/** A part of the variance, `floor + slope * a0` times a weight that is not negative. */
interface Term {
  spread: boolean;
  floor: number;
  slope: number;
}

/** The terms' weights by least squares, with each group's error in proportion to its fitted variance. */
function fitTerms(groups: Group[], gains: number[], terms: Term[]) {
  const size = terms.length;
  const rows = new Float64Array(groups.length * size);
  const fitted = new Float64Array(groups.length);
  for (let i = 0; i < groups.length; i++) {
    const { scale, a0, variance } = groups[i];
    fitted[i] = variance;
    for (let j = 0; j < size; j++) {
      const { spread, floor, slope } = terms[j];
      rows[i * size + j] = (floor + slope * a0) * (spread ? gains[scale] : 1);
    }
  }
  let weights: number[] = [];
  for (let pass = 0; pass < 3; pass++) {
    const normal = terms.map(() => terms.map(() => 0));
    const right = terms.map(() => 0);
    for (let i = 0; i < groups.length; i++) {
      const precision = groups[i].precision / (fitted[i] * fitted[i]);
      for (let j = 0; j < size; j++) {
        const weighted = precision * rows[i * size + j];
        right[j] += weighted * groups[i].variance;
        for (let k = 0; k < size; k++) normal[j][k] += weighted * rows[i * size + k];
      }
    }
    const inverse = invertSymmetric(normal);
    if (!inverse) return undefined;
    weights = multiply(inverse, right);
    if (pass > 0 && !weights.every((weight) => weight > 0)) return undefined;
    fitted.fill(0);
    for (let i = 0; i < groups.length; i++)
      for (let j = 0; j < size; j++) fitted[i] += weights[j] * rows[i * size + j];
  }
  // The deviance of variances, which is χ² where they are well measured.
  const deviance = groups.reduce((sum, { variance, precision }, i) => {
    const ratio = variance / fitted[i];
    return sum + 2 * precision * (ratio - 1 - Math.log(ratio));
  }, 0);
  return { terms, weights, cost: deviance + PARAMETER_COST * size };
}

function cheapest<Fit extends { cost: number }>(fits: (Fit | undefined)[]): Fit | undefined {
  return fits.reduce(
    (best, fit) => (fit && fit.cost < (best?.cost ?? Infinity) ? fit : best),
    undefined,
  );
}

/** The sets of terms to choose from, with no spot and with one. */
function candidates(darkest: number) {
  const [white, spread] = [false, true].map((isSpread) => {
    const flat = { spread: isSpread, floor: 1, slope: 0 };
    const rising = { spread: isSpread, floor: -darkest, slope: 1 };
    // Shot noise is in proportion to a0, if the dark level has been subtracted.
    const shot = darkest > 0 ? { ...rising, floor: 0 } : rising;
    return [[flat], [shot], [flat, rising]];
  });
  return {
    white,
    mixed: [[], ...white].flatMap((some) => spread.map((more) => [...some, ...more])),
  };
}

/** The spot and the terms that fit best. It is round unless the data show otherwise. */
function searchSpot(scales: Scale[], groups: Group[], sets: Term[][]) {
  // A spot shows its width only to differences that are twice as long.
  const measured = groups.map(({ scale }) => scales[scale]);
  const [maxX, maxY] = ["x", "y"].map(
    (own) => Math.max(0, ...measured.map(({ axis, lag }) => (axis === own ? lag : 0))) / 2,
  );
  const fitAt = (x: number, y: number, among = sets) => {
    const spot = { x: Math.min(x, maxX), y: Math.min(y, maxY) };
    const gains = scales.map((scale) => gainAt(scale, spot));
    const fit = cheapest(among.map((terms) => fitTerms(groups, gains, terms)));
    return fit && { ...fit, spot, cost: fit.cost + PARAMETER_COST };
  };
  /** Stretches the spot by ever smaller steps, along each of these directions. */
  const refine = (start: ReturnType<typeof fitAt>, directions: number[][], among = sets) => {
    let best = start;
    for (let step = Math.SQRT2; best && step > 1.02;) {
      const { x, y } = best.spot;
      const moves = directions.flatMap(([p, q]) =>
        [step, 1 / step].map((factor) => fitAt(x * factor ** p, y * factor ** q, among)),
      );
      const next = cheapest(moves);
      if (next && next.cost < best.cost - 0.1) best = next;
      else step = Math.sqrt(step);
    }
    return best;
  };
  const round = refine(cheapest([0.4, 0.8, 1.6, 3.2].map((sd) => fitAt(sd, sd))), [[1, 1]]);
  const stretched = refine(
    round,
    [
      [1, 0],
      [0, 1],
    ],
    round && [round.terms],
  );
  if (!round || !stretched || stretched.cost > round.cost - PARAMETER_COST) return round;
  return refine(fitAt(stretched.spot.x, stretched.spot.y), [
    [1, 0],
    [0, 1],
  ]);
}

/** The correlation of spread noise at 1, 2, ... pixels, as far as it matters. */
function correlationOf(sd: number): number[] {
  const length = Math.floor(2 * sd * Math.sqrt(-Math.log(MIN_CORRELATION)));
  return Array.from({ length }, (_, index) => correlationAt(index + 1, sd));
}

/** The model of correlated noise, or undefined if white noise explains the differences. */
export function fitSpot(scales: ScaleSample[]): NoiseModel | undefined {
  const groups = scales.flatMap(groupsOf);
  const darkest = Math.min(...groups.map(({ a0 }) => a0));
  const { white, mixed } = candidates(darkest);
  const best = searchSpot(scales, groups, mixed);
  const plain = cheapest(white.map((terms) => fitTerms(groups, [], terms)));
  if (!best || (plain && plain.cost < best.cost + SIGNIFICANT ** 2)) return undefined;

  /** The white part's line times one factor, plus the spread part's times another. */
  const lineOf = (ofWhite: number, ofSpread: number): VarianceLine => {
    let [floor, slope] = [0, 0];
    for (const [index, term] of best.terms.entries()) {
      const weight = best.weights[index] * (term.spread ? ofSpread : ofWhite);
      floor += weight * term.floor;
      slope += weight * term.slope;
    }
    return { floor, slope, least: Math.max(floor, MIN_SHARE * (floor + slope * darkest)) };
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
