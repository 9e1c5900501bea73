import { significant } from "../core/numbers.js";

/** How a file says that the frames of one point were taken. */
export interface FrameTiming {
  /** The frames are a photon counter's bins of this width, and the first opens at time 0. */
  binWidthSeconds?: number;
  /** How many of the file's own bins each frame sums. */
  summedBins?: number;
  /** How many of a scanner's scans each point sums. */
  summedScans?: number;
  /** The last bin was open for only a part of that width, so a fit must skip it. */
  isLastBinPartial?: boolean;
  /** The time between pulses. */
  periodSeconds?: number;
  /** When each frame's gate opens. */
  gateTimesSeconds?: number[];
  gateWidthsSeconds?: number[];
  phasesDegrees?: number[];
  frequencyHz?: number;
}

/** The length of the sequence that `values` repeat, which is their own if they do not. */
export function cycleOf(values: readonly number[]): number {
  const length = values.indexOf(values[0], 1);
  const repeats = length > 0 && values.length % length === 0;
  return repeats && values.every((value, i) => value === values[i % length])
    ? length
    : values.length;
}

/** The decimal number that a single-precision field stands for. */
export const asTyped = (value: number) => significant(value, 7);

/** A file's timing, without its lists unless they have an entry for each of `frames`. */
export function timingOfFrames(timing: FrameTiming | undefined, frames: number) {
  const list = timing?.gateTimesSeconds ?? timing?.phasesDegrees;
  if (!list || list.length === frames) return timing;
  return timing?.frequencyHz ? { frequencyHz: timing.frequencyHz } : undefined;
}

/** Whether two lists are the same, but for rounding. */
export function areClose(a: readonly number[], b: readonly number[]): boolean {
  const scale = a.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  return a.length === b.length && a.every((value, i) => Math.abs(value - b[i]) <= 1e-3 * scale);
}

export function isSameTiming(a: FrameTiming = {}, b: FrameTiming = {}): boolean {
  const keys = ["binWidthSeconds", "gateTimesSeconds", "phasesDegrees", "frequencyHz"] as const;
  return keys.every((key) => areClose([a[key] ?? []].flat(), [b[key] ?? []].flat()));
}
