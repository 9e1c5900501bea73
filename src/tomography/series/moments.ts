// Each curve is reduced to three moments, whose changes do not depend on the instrument's response.
import { mean, range, variance } from "d3-array";
import { dot } from "../../fitting/linear.js";
import { findDarkGates, findMomentWindow, widthsOf } from "./gates.js";
import { areCounts, covariance, measureNoise, MIN_MEASURED_FRAMES } from "./noise.js";
import { countFrames, MOMENTS } from "./types.js";
import type {
  GatedSeries,
  GateWindow,
  MomentSeries,
  ObservedMoments,
  PairMoments,
} from "./types.js";

/** With fewer than about a hundred photons, the moments' noise is no longer Gaussian. */
const MAX_LOG_TOTAL_VARIANCE = 0.01;

/** What is known of a pair's light that has not crossed the medium, in one acquisition. */
export interface SteadyLight {
  /** The gates that hold only background. */
  darkGates?: number[];
  /** The background in each gate, as it was fitted to the baseline. */
  level?: number;
  /** For each gate, the light that leaked to the detector. */
  leak?: Float64Array;
}

export interface ReducedPair extends PairMoments {
  hasCounts: boolean;
}

/** The moments, from the sums of the light times the powers 0, 1 and 2 of time. */
export function momentsOfSums([total, first, second]: readonly number[]): number[] {
  return [Math.log(total), first / total, second / total - (first / total) ** 2];
}

/** Drops what is too faint to use. */
function usable(observation: ObservedMoments): ObservedMoments | undefined {
  const [logTotal, , spreadNs2] = observation.moments;
  const isFaint = !Number.isNaN(logTotal) && !(observation.noise[0] < MAX_LOG_TOTAL_VARIANCE);
  return isFaint || spreadNs2 <= 0 ? undefined : observation;
}

function withMeasuredNoise(frames: readonly (number[] | undefined)[]) {
  const given = frames.filter((moments) => moments !== undefined);
  if (given.length < MIN_MEASURED_FRAMES) return frames.map(() => undefined);
  const noise = measureNoise(given);
  return frames.map((moments) => moments && usable({ moments, noise }));
}

/** Takes the moments that an instrument gave. */
export function adoptMoments(series: MomentSeries, row: number): ReducedPair {
  const given = range(countFrames(series)).map((frame) => {
    const start = MOMENTS * (frame * series.pairs.length + row);
    const [total, meanNs, spreadNs2] = series.moments.subarray(start, start + MOMENTS);
    return [Math.log(total), meanNs, spreadNs2 > 0 ? spreadNs2 : NaN];
  });
  const known = range(MOMENTS).filter((i) =>
    series.moments.some((value, at) => at % MOMENTS === i && !Number.isNaN(value)),
  );
  const isWhole = (moments: number[]) => known.every((i) => Number.isFinite(moments[i]));
  const frames = withMeasuredNoise(
    given.map((moments) => (isWhole(moments) ? moments : undefined)),
  );
  return { row, frames, byClock: [0, 1, 0], known: known.length, hasCounts: false };
}

/** The mean of the values that are not blank, for each gate. */
export function meanCurve(curves: readonly Float64Array[]): Float64Array {
  const [sums, counts] = [0, 0].map(() => new Float64Array(curves[0].length));
  for (const curve of curves) {
    for (let gate = 0; gate < curve.length; gate++) {
      if (!Number.isFinite(curve[gate])) continue;
      sums[gate] += curve[gate];
      counts[gate]++;
    }
  }
  return sums.map((sum, gate) => sum / counts[gate]);
}

export function curvesOfPair(series: GatedSeries, row: number): Float64Array[] {
  const gates = series.timesNs.length;
  return range(countFrames(series)).map((frame) => {
    const start = (frame * series.pairs.length + row) * gates;
    return series.values.subarray(start, start + gates);
  });
}

/**
 * Each acquisition's background, and the variance of its error. Room light may change, so each has
 * its own as far as the levels differ by more than their noise.
 */
function backgroundsOf(
  curves: readonly Float64Array[],
  dark: readonly number[],
  inBaseline: readonly number[],
  level?: number,
) {
  if (dark.length < 2)
    return { levels: curves.map(() => level ?? 0), overall: level ?? 0, error: 0 };
  const own = curves.map((curve) => mean(dark, (gate) => curve[gate]) ?? NaN);
  const centre = mean(own) ?? 0;
  const usual = meanCurve(curves);
  const noise =
    (mean(curves, (curve) => variance(dark, (gate) => curve[gate] - usual[gate])) ?? 0) /
    dark.length;
  const share = Math.max(1 - noise / (variance(own) ?? 0), 0) || 0;
  const baseline = mean(inBaseline, (frame) => own[frame]) ?? centre;
  const overall = level === undefined ? centre : level - share * (baseline - centre);
  return {
    levels: own.map((each) => overall + share * (each - centre)),
    overall,
    error: share * noise,
  };
}

/** How much of each gate's value the sums take: its width, if it is in the window and was measured. */
function gateWeights(series: GatedSeries, usual: Float64Array, { first, end }: GateWindow) {
  return widthsOf(series).map((ns, gate) =>
    gate >= first && gate < end && !Number.isNaN(usual[gate]) ? ns : 0,
  );
}

/** Sums over the window of the values times their weights and the powers of time, up to `count`. */
function powerSums(
  count: number,
  { first, end }: GateWindow,
  timesNs: Float64Array,
  weights: Float64Array,
  valueAt: (gate: number) => number,
): number[] {
  const sums = range(count).fill(0);
  for (let gate = first; gate < end; gate++) {
    if (weights[gate] === 0) continue;
    let term = weights[gate] * valueAt(gate);
    for (let power = 0; power < count; power++, term *= timesNs[gate]) sums[power] += term;
  }
  return sums;
}

/** The moments' derivatives by the three sums. */
function slopesBySums([total, first, second]: readonly number[]): number[][] {
  const [meanNs, squareNs2] = [first / total, second / total];
  const rows = [
    [1, 0, 0],
    [-meanNs, 1, 0],
    [2 * meanNs ** 2 - squareNs2, -2 * meanNs, 1],
  ];
  return rows.map((row) => row.map((slope) => slope / total));
}

/** Reduces each of a pair's curves, over one window and less their background. */
export function takeMoments(
  series: GatedSeries,
  row: number,
  known: SteadyLight,
  inBaseline: readonly number[],
): ReducedPair {
  const curves = curvesOfPair(series, row);
  const leakAt = (gate: number) => known.leak?.[gate] ?? 0;
  const usual = meanCurve(curves).map((value, gate) => value - leakAt(gate));
  const background = backgroundsOf(
    curves,
    known.darkGates ?? findDarkGates(usual),
    inBaseline,
    known.level,
  );
  const window = findMomentWindow(usual, background.overall);
  const weights = gateWeights(series, usual, window);
  // Times count from the window's start, which keeps the variance's digits.
  const originNs = series.timesNs[window.first];
  const timesNs = series.timesNs.map((ns) => ns - originNs);
  const sumsOf = (count: number, valueAt: (gate: number) => number) =>
    powerSums(count, window, timesNs, weights, valueAt);

  const hasCounts = areCounts(curves, window);
  const flat = sumsOf(MOMENTS, () => 1);
  const reduce = (curve: Float64Array, frame: number) => {
    const sums = sumsOf(MOMENTS, (gate) => curve[gate] - leakAt(gate) - background.levels[frame]);
    const moments = momentsOfSums(sums);
    moments[1] += originNs;
    if (!moments.every(Number.isFinite)) return undefined;
    const counted = sumsOf(2 * MOMENTS - 1, (gate) => weights[gate] * curve[gate]);
    const ofSums = covariance((k, l) => counted[k + l] + background.error * flat[k] * flat[l]);
    const slopes = slopesBySums(sums);
    const noise = covariance((i, j) =>
      ofSums.reduce(
        (sum, entry, at) =>
          sum + slopes[i][Math.floor(at / MOMENTS)] * entry * slopes[j][at % MOMENTS],
        0,
      ),
    );
    return { moments, noise };
  };
  const reduced =
    window.end - window.first < MOMENTS ? curves.map(() => undefined) : curves.map(reduce);
  const frames = hasCounts
    ? reduced.map((each) => each && usable(each))
    : withMeasuredNoise(reduced.map((each) => each?.moments));

  // A later curve also brings light in at one edge of the window, and takes it out at the other.
  const lightAt = (gate: number) =>
    usual[Math.min(Math.max(gate, 0), usual.length - 1)] - background.overall;
  const sums = sumsOf(MOMENTS, lightAt);
  const edge = (gate: number, outside: number, power: number) =>
    ((lightAt(gate) + lightAt(outside)) / 2 || 0) * timesNs[gate] ** power;
  const bySums = sums.map(
    (_, power) =>
      power * (sums[power - 1] ?? 0) +
      edge(window.first, window.first - 1, power) -
      edge(window.end - 1, window.end, power),
  );
  const byClock = slopesBySums(sums).map((slopes) => dot(slopes, bySums));
  return { row, frames, window: { ...window, weights }, byClock, known: MOMENTS, hasCounts };
}
