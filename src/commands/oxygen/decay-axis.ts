// Programs put a decay's bins at either end of an array. Where no metadata says which, the values can.
import type { Stack } from "../../core/images.js";
import type { OtherReading } from "../../io/arrays/axes.js";
import type { Series } from "../../io/series.js";
import type { Reading } from "./companions.js";
import { decayShapeOf } from "./decay-shape.js";
import type { OxygenValues } from "./options.js";

/** Lines across the image are sampled to keep within this many values. */
const MAX_VALUES = 2 ** 21;
/** Misfits, as shares of the fall: what a sound decay has, and the most that a noisy one has. */
const MISFIT = { sound: 0.005, max: 0.05 };
/** A misfit must be this many times smaller than the other to decide. */
const CLEAR_RATIO = 2;
/** A fall over fewer lifetimes is a ramp. */
const MIN_LIFETIMES = 1.8;
/** Falls within this share of their axes start alike. */
const START_MARGIN = 0.1;

/** The mean of each frame, and of each column or row. */
function profilesOf({ data, width, height, frames }: Stack, along: "x" | "y") {
  const [length, stride, lines, lineStride] =
    along === "x" ? [width, 1, height, width] : [height, width, width, 1];
  const step = Math.ceil(data.length / MAX_VALUES);
  const [byFrame, byPlace] = [new Float64Array(frames), new Float64Array(length)];
  const [inFrame, inPlace] = [new Uint32Array(frames), new Uint32Array(length)];
  for (let frame = 0; frame < frames; frame++) {
    for (let line = Math.min(step, lines) >> 1; line < lines; line += step) {
      for (let place = 0; place < length; place++) {
        const value = data[frame * width * height + line * lineStride + place * stride];
        if (!Number.isFinite(value)) continue;
        byFrame[frame] += value;
        byPlace[place] += value;
        inFrame[frame]++;
        inPlace[place]++;
      }
    }
  }
  return [
    Array.from(byFrame, (total, frame) => total / inFrame[frame]),
    Array.from(byPlace, (total, place) => total / inPlace[place]),
  ];
}

/** Without the bins that the user leaves out, which may be anything. */
function fittedPart(profile: number[], values: OxygenValues): number[] {
  const { binWidth = NaN, fitFrom = -Infinity, fitTo = Infinity, skipFrames } = values;
  const skipped = new Set(skipFrames);
  const isOutside = (bin: number) => bin * binWidth < fitFrom || bin * binWidth >= fitTo;
  const kept = profile.map((value, bin) => (skipped.has(bin + 1) || isOutside(bin) ? NaN : value));
  return kept.slice(0, kept.findLastIndex(Number.isFinite) + 1);
}

function checkDecayAxis(stack: Stack, axes: string, other: OtherReading, reading: Reading): void {
  const { values, findings } = reading;
  const profiles = profilesOf(stack, other.framesAlong);
  const [own, across] = profiles.map((profile) => decayShapeOf(fittedPart(profile, values)));
  if (!(across.misfit < MISFIT.max && across.lifetimes > MIN_LIFETIMES)) return;
  const [frames, otherFrames] = profiles.map(({ length }) => length);
  const axesFound = { axes, frames, otherAxes: other.axes, otherFrames };
  const ratio = Math.hypot(own.misfit, MISFIT.sound) / Math.hypot(across.misfit, MISFIT.sound);
  if (ratio < 1 / CLEAR_RATIO) return;
  // A brightness that falls exponentially is a decay in all but name. Then the one that starts
  // first and dies away sooner is the likelier, and a square image speaks for the convention.
  const isEarly = across.start < own.start + START_MARGIN || own.lifetimes < MIN_LIFETIMES;
  const isSteeper = across.lifetimes > own.lifetimes && stack.width !== stack.height;
  if (ratio > CLEAR_RATIO || (isEarly && isSteeper)) {
    throw findings.error("ambiguous-input", "decay-on-other-axis", axesFound);
  }
  if (CLEAR_RATIO * across.lifetimes > own.lifetimes)
    findings.warn("decay-on-both-axes", axesFound);
}

/** The series, which asks for its axes if its first stack's decay seems to lie across the image. */
export function withDecayAxisChecked(series: Series, reading: Reading): Series {
  const { otherReading: other, axes } = series;
  const { binWidth, framesPerPoint = 1 } = reading.values;
  // A list of gates' times counts the frames, and so settles it.
  if (!other || binWidth === undefined) return series;
  const otherLength = other.framesAlong === "x" ? series.width : series.height;
  let isSettled = otherLength % framesPerPoint !== 0;
  return {
    ...series,
    async readPoint(point) {
      const stack = await series.readPoint(point);
      if (!isSettled) checkDecayAxis(stack, axes, other, reading);
      isSettled = true;
      return stack;
    },
  };
}
