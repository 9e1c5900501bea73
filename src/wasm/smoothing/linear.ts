import type { Size } from "../../core/images.js";
import { requireLength, type Arena, type Floats } from "../arena.js";

/** One quarter of a window that is symmetric in x and in y, as `[row distance][column distance]`. */
export type Quadrant = readonly (readonly number[])[];

/** A symmetric 3×3 stencil. `beside` is the weight left and right, `over` that above and below. */
export interface PixelStencil {
  centre: number;
  beside: number;
  over: number;
  corner: number;
}

const ROWS_AT_ONCE = 3;
const OVERRUN = 16;

/** A plane with room after it for the kernels that finish a row with whole vectors. */
export function allocateImage(arena: Arena, { width, height }: Size): Floats {
  return { ...arena.allocate(Float32Array, width * height + OVERRUN), length: width * height };
}

/**
 * Prepares to convolve mirrored planes with a square window. `out` must come from `allocatePlane`,
 * and its bands of rows must be filled from the top down.
 */
export function prepareConvolution(arena: Arena, { width, height }: Size, quadrant: Quadrant) {
  const radius = quadrant.length - 1;
  const listLength = 1 + ROWS_AT_ONCE * Math.ceil(Math.max(radius, 1) / ROWS_AT_ONCE);
  const table = new Float32Array(4 * listLength * quadrant.length);
  for (const [row, values] of quadrant.entries()) {
    for (const [column, value] of values.entries()) {
      const at = 4 * (column * listLength + row);
      table.fill(value, at, at + 4);
    }
  }
  const weights = arena.copyIn(table);
  const scratch = arena.zeros(Float32Array, (radius + 2) * (width + 2 * radius + OVERRUN));
  return (out: Floats, source: Floats, firstRow = 0, endRow = height): void => {
    requireLength(width * height, out, source);
    arena.kernels.convolveRows(
      out.pointer,
      source.pointer,
      width,
      height,
      firstRow,
      endRow,
      weights.pointer,
      radius,
      scratch.pointer,
    );
  };
}

/** Sets `out` to `keep * out + gain * data + stencil * x`, with mirrored borders. */
export function stencilStep(
  arena: Arena,
  { width, height }: Size,
  { out, x, data }: Record<"out" | "x" | "data", Floats>,
  { keep, gain, centre, beside, over, corner }: PixelStencil & { keep: number; gain: number },
): void {
  requireLength(width * height, out, x, data);
  arena.kernels.stencilStep(
    out.pointer,
    x.pointer,
    data.pointer,
    width,
    height,
    keep,
    gain,
    centre,
    beside,
    over,
    corner,
  );
}
