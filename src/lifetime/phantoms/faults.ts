// What real instruments and living subjects do to a stack.
import type { Image, Stack } from "../../core/images.js";
import type { Shift } from "../results.js";
import { renderPhaseStack, type RenderOptions, type Scene } from "./render.js";

/** Each takes a frame's index, from 0. */
export interface Faults {
  /** The frame's brightness, as a factor. */
  brightness?: (frame: number) => number;
  /** How far the scene has moved, in pixels. */
  shift?: (frame: number) => Shift;
}

/** A frame as a camera sees it from elsewhere: each pixel collects the light that falls on it. */
function shiftedFrame({ data, width, height }: Image, shift: Shift): Float32Array {
  const at = (x: number, y: number) =>
    data[Math.min(Math.max(y, 0), height - 1) * width + Math.min(Math.max(x, 0), width - 1)];
  const [left, top] = [Math.floor(-shift.x), Math.floor(-shift.y)];
  const [right, down] = [-shift.x - left, -shift.y - top];
  return data.map((_, i) => {
    const [x, y] = [(i % width) + left, Math.floor(i / width) + top];
    const row = (dy: number) => (1 - right) * at(x, y + dy) + right * at(x + 1, y + dy);
    return (1 - down) * row(0) + down * row(1);
  });
}

/** The stack of `renderPhaseStack`, with faults that act on the light before noise is added. */
export function renderFaultyStack(
  scene: Scene,
  options: RenderOptions & Faults,
): Stack<Float32Array> {
  const { brightness, shift, ...instrument } = options;
  const stack = renderPhaseStack(scene, instrument);
  const clean = renderPhaseStack(scene, { ...instrument, snrDb: undefined, darkCounts: 0 });
  const pixels = stack.width * stack.height;
  for (let frame = 0; frame < stack.frames; frame++) {
    const data = clean.data.subarray(frame * pixels, (frame + 1) * pixels);
    const seen = shift ? shiftedFrame({ ...clean, data }, shift(frame)) : data;
    const gain = brightness?.(frame) ?? 1;
    for (let i = 0; i < pixels; i++) stack.data[frame * pixels + i] += gain * seen[i] - data[i];
  }
  return stack;
}
