// An instrument's response as it was measured: a pulse on a steady background, with noise.
import { deviation, maxIndex, mean, median, range, sort, sum } from "d3-array";

const ONSET_SHARE = 0.02;
/** A background is believed only from this many bins. */
const MIN_DARK_BINS = 4;
/** A stretch of bins holds light if its sum is this many standard deviations of the background's. */
const CLEAR_LIGHT = 3.5;
const MAX_BLOCKS = 16;

/** The mean and the variance of a dark bin, and how many bins they come from. */
interface Background {
  level: number;
  variance: number;
  bins: number;
}

/** The pulse's peak and its foot. The light may have begun as long again before the foot. */
export function pulseIn(counts: Float64Array): { top: number; foot: number } {
  const top = maxIndex(counts);
  const floor = Math.min(median(counts.subarray(0, top + 1)) ?? 0, 0.1 * counts[top]);
  const level = floor + ONSET_SHARE * (counts[top] - floor);
  const foot = counts.findLastIndex((count, bin) => bin < top && count < level);
  return { top, foot: Math.max(foot, 0) };
}

/** The level that a tail tends to, from its last three quarters. It is 0 unless that level is plain. */
function levelAfter(tail: Float64Array): number {
  const length = Math.floor(tail.length / 4);
  if (length < MIN_DARK_BINS) return 0;
  const quarter = (back: number) => tail.subarray(tail.length - back * length).subarray(0, length);
  const [first, second, last] = [3, 2, 1].map((back) => mean(quarter(back)) ?? 0);
  const fall = second - last;
  if (fall < (3 * (deviation(quarter(1)) ?? 0)) / Math.sqrt(length)) return last;
  // What an exponential that fell so would still hold.
  const light = fall ** 2 / Math.max(first - second - fall, 0);
  return light < last ? last - light : 0;
}

/**
 * Empties the stretches that hold only noise, which a convolution would spread as false light. Faint
 * light that only a long stretch shows is spread evenly over it. Returns whether any light is left.
 */
function emptyDarkBins(counts: Float64Array, sdOfSum: (bins: number) => number): boolean {
  const { length } = counts;
  const total = sum(counts);
  const isLit = total > CLEAR_LIGHT * sdOfSum(length);
  if (length < 2 * MIN_DARK_BINS) {
    const isKept = isLit || counts.some((count) => count > 2 * CLEAR_LIGHT * sdOfSum(1));
    if (!isKept) counts.fill(0);
    return isKept;
  }
  const halves = [counts.subarray(0, length >> 1), counts.subarray(length >> 1)];
  if (halves.map((half) => emptyDarkBins(half, sdOfSum)).includes(true)) return true;
  if (isLit) counts.fill(total / length);
  return isLit;
}

/** The differences of neighbours show the noise, whatever the level's course. */
const noiseOf = (blocks: readonly Float64Array[]) =>
  mean(blocks, (block) => mean(block.subarray(1), (count, bin) => (count - block[bin]) ** 2 / 2)) ??
  0;

/** The level of most of some bins. A satellite pulse among them is light, and has no part in it. */
function steadyLevel(counts: Float64Array): Background {
  const count = Math.min(Math.floor(counts.length / MIN_DARK_BINS), MAX_BLOCKS);
  const edge = (block: number) => Math.round((block * counts.length) / count);
  const levelOf = (block: Float64Array) => mean(block) ?? 0;
  let blocks = range(count).map((block) => counts.subarray(edge(block), edge(block + 1)));
  for (;;) {
    const variance = noiseOf(blocks);
    const usual = sort(blocks.map(levelOf))[(blocks.length - 1) >> 1];
    const reach = CLEAR_LIGHT * Math.sqrt((2 * variance * count) / counts.length);
    const dark = blocks.filter((block) => !(Math.abs(levelOf(block) - usual) > reach));
    if (dark.length === blocks.length) {
      const bins = sum(dark, ({ length }) => length);
      return { level: sum(dark, (block) => sum(block)) / bins, variance, bins };
    }
    blocks = dark;
  }
}

/** The zeros with which a photon counter pads its window are no measurement. */
const liveSpan = (counts: Float64Array) => [
  counts.findIndex((count) => count !== 0),
  counts.findLastIndex((count) => count !== 0) + 1,
];

/** From the bins before the pulse, or else from a tail that has ended. Undefined if there are neither. */
export function backgroundOf(counts: Float64Array): Background | undefined {
  const { top, foot } = pulseIn(counts);
  const [first, end] = liveSpan(counts);
  const before = counts.subarray(first, Math.max(2 * foot - top, 0));
  if (before.length >= MIN_DARK_BINS) return steadyLevel(before);
  const tail = counts.subarray(top, end);
  const dark = tail.subarray(tail.length - (tail.length >> 2));
  const [after, variance] = [levelAfter(tail), noiseOf([dark])];
  // A tail that stays above the first bin is light.
  const level = after > counts[0] + CLEAR_LIGHT * Math.sqrt(variance) ? counts[0] : after;
  return level === 0 || after === 0 ? undefined : { level, variance, bins: dark.length };
}

/** Leaves only the pulse in `counts`, and returns the background that each bin had. */
export function removeBackground(counts: Float64Array): number {
  const background = backgroundOf(counts);
  if (!background) return 0;
  const { level, variance } = background;
  const live = counts.subarray(...liveSpan(counts));
  live.set(live.map((count) => count - level));
  const pulse = live.slice();
  const sdOfSum = (bins: number) => Math.sqrt(variance * bins * (1 + bins / background.bins));
  if (emptyDarkBins(pulse, sdOfSum)) live.set(pulse);
  return level;
}
