// A stack with its corrections, read a window at a time, so that no corrected copy is ever held.
import type { NumericArray, Stack } from "../../core/images.js";
import { option } from "../../core/message.js";
import { clamp } from "../../core/numbers.js";
import { subBlock, type Floats } from "../../wasm/arena.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import {
  addScaledPlane,
  allocatePatch,
  cleanFrame,
  filterPlane,
  type Patch,
} from "../../wasm/lifetime/resample.js";
import type { Workspace } from "../../wasm/workspace.js";
import { badOption } from "../bad-option.js";
import { checkStack, requireSameSize, usedFrames } from "../check.js";
import type { AcquisitionOptions } from "../options.js";
import type { Corrections, Shift } from "../results.js";
import { interpolation, shiftVariance } from "./interpolation.js";

export interface Frames extends Pick<Corrections, "fading" | "shifts" | "softening"> {
  stack: Stack;
  /** The indices of the frames that count, ascending. */
  used: readonly number[];
  /** For all pixels, or for each. */
  dark: number | NumericArray;
  /** A value that reaches this is clipped. */
  ceiling: number;
}

/** A rectangle of pixels. */
export interface PixelWindow {
  column: number;
  row: number;
  width: number;
  height: number;
}

export const holdsIntegers = (data: NumericArray) =>
  !(data instanceof Float32Array || data instanceof Float64Array);

/** One figure for the dark level. */
export const typicalDark = ({ dark }: Frames) =>
  (typeof dark === "number" ? dark : dark[dark.length >> 1]) || 0;

/** The largest value of an integer type; floats have none. */
function typeCeiling(data: NumericArray): number {
  if (!holdsIntegers(data)) return Infinity;
  const signed = [Int8Array, Int16Array, Int32Array].some((type) => data instanceof type);
  return 2 ** (8 * data.BYTES_PER_ELEMENT - (signed ? 1 : 0)) - 1;
}

/** The dark level, with a stack of dark frames averaged. */
export function darkLevel(
  workspace: Workspace,
  stack: Stack,
  dark: AcquisitionOptions["dark"] = 0,
): Frames["dark"] {
  if (typeof dark !== "object" || dark === null) {
    if (Number.isFinite(dark)) return dark;
    throw badOption("dark", dark, "Give a number of counts, or a dark frame.");
  }
  const frames = "frames" in dark ? dark.frames : 1;
  checkStack({ ...dark, frames }, [option("dark")]);
  requireSameSize(dark, stack, [option("dark")]);
  if (frames === 1)
    return dark.data instanceof Float32Array ? dark.data : new Float32Array(dark.data);
  return workspace.scope(() => {
    const count = dark.width * dark.height;
    const [mean, frame] = [workspace.zeros(Float32Array, count), allocatePlane(workspace, count)];
    for (let at = 0; at < dark.data.length; at += count) {
      workspace.view(frame).set(dark.data.subarray(at, at + count));
      addScaledPlane(workspace, mean, frame, 1 / frames);
    }
    return workspace.copyOut(mean);
  });
}

/** A stack as it was taken, before any correction. */
export function framesOf(workspace: Workspace, stack: Stack, options: AcquisitionOptions): Frames {
  return {
    stack,
    used: usedFrames(stack.frames, options.skipFrames),
    dark: darkLevel(workspace, stack, options.dark),
    ceiling: options.saturation ?? typeCeiling(stack.data),
  };
}

/** A value for every frame from one for each used frame, with NaN for the others. */
export function byFrame({ stack, used }: Frames, values: ArrayLike<number>): number[] {
  const all = Array<number>(stack.frames).fill(NaN);
  for (const [index, frame] of used.entries()) all[frame] = values[index];
  return all;
}

/** Copies a window of an image. Beyond its borders, the edge pixels repeat. */
export function copyWindow(
  target: Float32Array,
  { data, width, height }: Omit<Stack, "frames">,
  window: PixelWindow,
): void {
  const start = window.row * width;
  const inside = window.row >= 0 && window.row + window.height <= height;
  if (inside && window.column === 0 && window.width === width) {
    target.set(data.subarray(start, start + window.height * width));
    return;
  }
  const first = clamp(-window.column, 0, window.width);
  const end = clamp(width - window.column, first, window.width);
  for (let y = 0, at = 0; y < window.height; y++, at += window.width) {
    const from = clamp(window.row + y, 0, height - 1) * width;
    if (first > 0) target.fill(data[from], at, at + first);
    target.set(data.subarray(from + window.column + first, from + window.column + end), at + first);
    if (end < window.width) target.fill(data[from + width - 1], at + end, at + window.width);
  }
}

function readUnmoved(
  workspace: Workspace,
  frames: Frames,
  frame: number,
  window: PixelWindow,
  out: Floats,
) {
  const { stack, dark, ceiling, fading } = frames;
  const count = stack.width * stack.height;
  const data = stack.data.subarray(frame * count, (frame + 1) * count);
  workspace.scope(() => {
    const level = allocatePlane(workspace, out.length);
    copyWindow(workspace.view(out), { ...stack, data }, window);
    if (typeof dark === "number") workspace.view(level).fill(dark);
    else copyWindow(workspace.view(level), { ...stack, data: dark }, window);
    const gain = 1 / (fading?.brightness[frame] ?? 1);
    const offset = (fading?.steadyCounts ?? 0) * (1 - gain);
    cleanFrame(workspace, out, level, { ceiling, gain, offset });
  });
}

/** Makes NaN the pixels that the shift has taken out of the frame. */
function blankOutside(values: Float32Array, stack: Stack, window: PixelWindow, shift: Shift): void {
  const [column, row] = [window.column + Math.round(shift.x), window.row + Math.round(shift.y)];
  const first = clamp(-column, 0, window.width);
  const end = clamp(stack.width - column, first, window.width);
  for (let y = 0, at = 0; y < window.height; y++, at += window.width) {
    const inside = row + y >= 0 && row + y < stack.height;
    values.fill(NaN, at, at + (inside ? first : end)).fill(NaN, at + end, at + window.width);
  }
}

/**
 * Fills the start of `out`, which needs room for three more values, with a window of one frame: less
 * the dark level, corrected, and NaN where it is clipped or has moved out of view.
 */
export function readWindow(
  workspace: Workspace,
  frames: Frames,
  frame: number,
  window: PixelWindow,
  out: Floats = allocatePlane(workspace, window.width * window.height),
): Patch {
  const { width, height } = window;
  const result = { values: subBlock(out, 0, width * height), width, height };
  const { shifts = [], softening } = frames;
  const shift = shifts[frame] ?? { x: 0, y: 0 };
  const [x, y] = (["x", "y"] as const).map((axis) => {
    const spreads = softening ? shifts.map((other) => shiftVariance(other[axis])) : [];
    return interpolation(shift[axis], softening, Math.max(0, ...spreads));
  });
  const wider = {
    column: window.column + x.first,
    row: window.row + y.first,
    width: width + x.taps.length - 1,
    height: height + y.taps.length - 1,
  };
  workspace.scope(() => {
    if (x.taps.length + y.taps.length === 2) {
      return readUnmoved(workspace, frames, frame, wider, result.values);
    }
    const source = allocatePatch(workspace, wider.width, wider.height);
    const across = allocatePatch(workspace, width, wider.height);
    readUnmoved(workspace, frames, frame, wider, source.values);
    filterPlane(workspace, source, { axis: "x", taps: x.taps }, across);
    filterPlane(workspace, across, { axis: "y", taps: y.taps }, result);
  });
  if (frames.shifts) blankOutside(workspace.view(result.values), frames.stack, window, shift);
  return result;
}

const BAND_PIXELS = 1 << 15;

/** Windows of whole rows that cover the stack, from the top down. */
export function rowBands({ width, height }: Stack, pixels = BAND_PIXELS): PixelWindow[] {
  // Eight rows keep every band's start on a vector.
  const rows = 8 * Math.ceil(pixels / width / 8);
  return Array.from({ length: Math.ceil(height / rows) }, (_, band) => ({
    column: 0,
    row: band * rows,
    width,
    height: Math.min(rows, height - band * rows),
  }));
}
