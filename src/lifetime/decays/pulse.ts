// Where the pulse ends, for a fit that must start at a set time after it.
import { greatest, maxIndex, mean, median, range } from "d3-array";
import { badOption } from "../bad-option.js";
import type { LifetimeFindings } from "../messages.js";
import { timingOf, type DecayOptions } from "./timing.js";

/** Finer bins are averaged down to this many, so that noise makes no peaks. */
const MAX_BLOCKS = 48;
/** Counters spike in their last bins, so the peak lies within this share of the record. */
const PEAK_SHARE = 0.9;
/** In standard deviations: a difference that noise does not make. */
const CLEAR = 4;
/** The median size of the second differences of unit white noise. */
const MEDIAN_BEND = 0.6745 * Math.sqrt(6);

/** Where the signal has fallen to half of its height, and its slope from three quarters to there. */
function halfFall(times: readonly number[], levels: readonly number[]) {
  const length = Math.ceil(levels.length / MAX_BLOCKS);
  const blocks = range(0, levels.length, length).map(
    (from) => mean(levels.slice(from, from + length)) ?? NaN,
  );
  const peak = maxIndex(blocks.slice(0, Math.ceil(PEAK_SHARE * blocks.length)));
  const low = Math.min(...blocks.slice(peak));
  const heightOf = (level: number) => (level - low) / (blocks[peak] - low);
  const half = blocks.findIndex((level, block) => block > peak && heightOf(level) < 0.5);
  if (half < 0) return undefined;
  const high = blocks.findLastIndex((level, block) => block < half && heightOf(level) >= 0.75);
  return {
    end: Math.min((half + 1) * length, levels.length),
    perSecond: (blocks[high] - blocks[half]) / (times[half * length] - times[high * length]),
  };
}

/**
 * The first gate after the pulse; 0 if the record starts in the decay. A long pulse has a flat top,
 * so its peak may lie anywhere. Tilted by half of the decay's slope, the record peaks at the corner.
 */
function firstAfterPulse(times: readonly number[], levels: readonly number[]): number {
  const fall = halfFall(times, levels);
  if (!fall) return 0;
  const { end, perSecond } = fall;
  const bends = range(2, levels.length).map((k) => levels[k] - 2 * levels[k - 1] + levels[k - 2]);
  const sd = (median(bends.slice(0, end), Math.abs) ?? 0) / MEDIAN_BEND;
  const tiltPerGate = (perSecond * (times[end - 1] - times[0])) / (2 * (end - 1));
  // A mean over this many gates shifts the corner about as much as the noise that is left does.
  const reach = Math.floor((sd / tiltPerGate) ** (2 / 3) / 2);
  const tilted = levels.slice(0, end).map((level, k) => level + (perSecond * times[k]) / 2);
  const smoothed = tilted.map(
    (_, k) => mean(tilted.slice(Math.max(k - reach, 0), k + reach + 1)) ?? NaN,
  );
  const [corner, width] = [maxIndex(smoothed), reach + 1];
  const clear = (CLEAR * sd) / Math.sqrt(width);
  if (!(smoothed[corner] - smoothed[0] > clear)) return 0;
  // If the pulse's own light is seen, it ends in a step that is steeper than the decay that follows.
  const levelFrom = (k: number) => mean(levels.slice(Math.max(k, 0), k + width)) ?? NaN;
  const stepAt = (k: number) => levelFrom(k - width) - levelFrom(k);
  const edge = greatest(range(corner + 1, corner + 2 * width), stepAt) ?? corner;
  return stepAt(edge) > 2 * (stepAt(edge + width) + clear) ? edge : corner;
}

/**
 * The options, with `fitFromSeconds` set from `fitAfterPulseSeconds`. `valuesOf` gives the field's
 * signal in each frame, and NaN in those that are left out.
 */
export function withStartAfterPulse(
  options: DecayOptions,
  valuesOf: () => readonly number[],
  findings: Pick<LifetimeFindings, "note" | "warn">,
): DecayOptions {
  const { fitAfterPulseSeconds: delaySeconds, fitFromSeconds } = options;
  if (delaySeconds === undefined || fitFromSeconds !== undefined) return options;
  if (!(Number.isFinite(delaySeconds) && delaySeconds >= 0)) {
    throw badOption("decay.fitAfterPulseSeconds", delaySeconds, "Give a time of 0 or more.");
  }
  const values = valuesOf();
  const measured = range(values.length).filter((frame) => Number.isFinite(values[frame]));
  if (measured.length === 0) return options;
  const { gates } = timingOf(options, values.length, measured);
  const live = gates.slice(0, gates.findLastIndex(({ frame }) => values[frame] !== 0) + 1);
  const first = firstAfterPulse(
    live.map(({ opensSeconds }) => opensSeconds),
    live.map(({ frame, widthSeconds = 1 }) => values[frame] / widthSeconds),
  );
  const pulseEndSeconds = first > 0 ? gates[first].opensSeconds : 0;
  findings.note("start-after-pulse", { pulseEndSeconds, delaySeconds, isSeen: first > 0 });
  const startSeconds = pulseEndSeconds + delaySeconds;
  const [fromSeconds, next] = gates.map(({ opensSeconds }) => opensSeconds);
  if (fromSeconds - startSeconds > next - fromSeconds)
    findings.warn("start-missed", { fromSeconds });
  return { ...options, fitFromSeconds: startSeconds };
}
