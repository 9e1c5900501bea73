// Frames that know their place in a run: which of them make whole points, and when those were taken.
import { min, pairs, range } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { readingError, readingNote, readingWarning } from "../messages.js";
import type { AxisOptions } from "./axes.js";
import { countValues, type ArrayAxis, type StoredArray } from "./stored-array.js";

/** Points whose times are off an even series by less than this share of a step have that step. */
const EVEN_STEPS = 0.1;

/** The part of the frames' axis that holds whole points. The run's first frame starts a point. */
export function wholePoints(
  { length, run }: ArrayAxis,
  { framesPerPoint, axes, force }: AxisOptions & { force?: boolean },
  findings: Finding[],
): { skipped: number; length: number } {
  if (!run) return { skipped: 0, length };
  const { first, planned = 0, isJoined } = run;
  const frames = framesPerPoint ?? length;
  const place = { firstFrame: first + 1, frames, length };
  const isMidCycle = first % frames !== 0;
  if (framesPerPoint === undefined && !force) {
    if (isJoined)
      throw new LumitauError("ambiguous-input", readingError("chunks-unsplit", { length }));
    if (planned > length)
      throw new LumitauError(
        "unreadable-file",
        readingError("frames-missing", { planned, length }),
      );
  }
  const isAsStored = axes !== undefined || (framesPerPoint === undefined && force);
  if (isMidCycle && isAsStored) findings.push(readingNote("first-frame-ignored", place));
  const skipped = isMidCycle && !isAsStored ? frames - (first % frames) : 0;
  const whole = Math.floor((length - skipped) / frames) * frames;
  if (whole <= 0 && skipped > 0)
    throw new LumitauError("invalid-input", readingError("no-whole-cycle", place));
  // Where no frame states its number, one too few may have been lost anywhere.
  if (whole <= 0 || (isJoined && !run.isNumbered)) return { skipped: 0, length };
  const last = length - skipped - whole;
  if (skipped > 0) findings.push(readingWarning("starts-mid-cycle", { ...place, skipped, last }));
  else if (last > 0) findings.push(readingWarning("ends-mid-cycle", { frames, last }));
  return { skipped, length: whole };
}

/** Each point's start by the planes' own clock, from the first, and their step if they have one. */
export function pointTimes(
  array: StoredArray,
  points: number,
  offsetsOf: (point: number) => number[],
  statedStepSeconds: number | undefined,
  findings: Finding[],
): { pointTimesSeconds?: number[]; pointStepSeconds?: number } {
  const { pageTimesSeconds: times } = array;
  const asStated = { pointStepSeconds: statedStepSeconds };
  if (!times || points === 1) return asStated;
  const pageValues = countValues(array.axes) / times.length;
  const starts = range(points).map(
    (point) => min(offsetsOf(point), (offset) => times[Math.floor(offset / pageValues)]) ?? NaN,
  );
  // Writers that have no clock put one time throughout.
  if (!starts.every(Number.isFinite) || new Set(starts).size === 1) return asStated;
  const fall = pairs(starts).findIndex(([a, b]) => b <= a);
  if (fall >= 0) {
    findings.push(readingWarning("plane-times-unordered", { point: fall + 2 }));
    return asStated;
  }
  const toNanosecond = (seconds: number) => Number(seconds.toFixed(9));
  const own = starts.map((start) => toNanosecond(start - starts[0]));
  const stepSeconds = toNanosecond(own[points - 1] / (points - 1));
  const areApart = (step: number) =>
    own.every((time, point) => Math.abs(time - point * step) < EVEN_STEPS * step);
  if (statedStepSeconds !== undefined && !areApart(statedStepSeconds))
    findings.push(readingNote("plane-times-used", { statedStepSeconds, stepSeconds }));
  return {
    pointTimesSeconds: own,
    pointStepSeconds: areApart(stepSeconds) ? stepSeconds : undefined,
  };
}
