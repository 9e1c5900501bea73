import {
  requireLength,
  subBlock,
  type Arena,
  type Block,
  type Doubles,
  type Floats,
} from "../arena.js";
import type { Workspace } from "../workspace.js";

/** The kernels of this folder work on up to this many pixels past the last. */
export const OVERRUN = 8;

/** A plane with room for that overrun behind it. */
export function allocatePlane(arena: Arena, length: number): Floats {
  return subBlock(arena.allocate(Float32Array, length + OVERRUN), 0, length);
}

/** The same `count` pixels of every frame, `stride` values apart. */
export interface FrameBand {
  values: Block<Uint16Array> | Floats;
  stride: number;
  frames: number;
  count: number;
}

/** What `tallyPixels` counts. */
export interface PixelTally {
  usable: number;
  clipped: number;
  /** The highest value of any usable pixel, and the number of pixels that reach it. */
  top: number;
  pixelsAtTop: number;
}

function bandArguments({ values, stride, frames, count }: FrameBand) {
  requireLength(stride * (frames - 1) + count, values);
  const bytes = values.type.BYTES_PER_ELEMENT;
  return [values.pointer, bytes === 4, stride * bytes, frames, count] as const;
}

/** Lays out up to four rows, each with a weight a frame, for `projectFrames`. */
export function copyWeightsIn(arena: Arena, rows: readonly (readonly number[])[]): Floats {
  const frames = rows[0].length;
  const packed = new Float32Array(16 * (frames + 1));
  for (const [index, row] of rows.entries()) {
    const total = row.reduce((sum, weight) => sum + Math.fround(weight), 0);
    for (const [frame, weight] of [...row, total].entries()) {
      packed.fill(weight, 16 * frame + 4 * index, 16 * frame + 4 * index + 4);
    }
  }
  return arena.copyIn(packed);
}

/** Fills four planes with weighted sums less the dark level, or NaN, and `peaks` with the maxima. */
export function projectFrames(
  arena: Arena,
  band: FrameBand,
  { weights, dark, ceiling }: { weights: Floats; dark: Floats; ceiling: number },
  peaks: Floats,
  [first, second, third, fourth]: readonly Floats[],
): void {
  requireLength(16 * (band.frames + 1), weights);
  requireLength(band.count, dark, peaks, first, second, third, fourth);
  arena.kernels.projectFrames(
    ...bandArguments(band),
    weights.pointer,
    dark.pointer,
    ceiling,
    peaks.pointer,
    first.pointer,
    second.pointer,
    third.pointer,
    fourth.pointer,
  );
}

/** Makes `plane` NaN outside the mask, marks the usable pixels in `keep`, and counts. */
export function tallyPixels(
  workspace: Workspace,
  plane: Floats,
  { peaks, mask, ceiling }: { peaks: Floats; mask?: Floats; ceiling: number },
  keep: Block<Int16Array>,
): PixelTally {
  requireLength(plane.length, peaks, mask ?? peaks, keep);
  return workspace.scope(() => {
    const tally = workspace.allocate(Float64Array, 4);
    const inputs = [plane.pointer, peaks.pointer, mask?.pointer ?? 0, plane.length] as const;
    workspace.kernels.tallyPixels(...inputs, ceiling, keep.pointer, tally.pointer);
    const counts = workspace.view(tally);
    return { usable: counts[0], clipped: counts[1], top: counts[2], pixelsAtTop: counts[3] };
  });
}

/** Rows are summed this many at a time, and a tile's side is a multiple of it. */
export const TILE_UNIT = 8;

/**
 * Adds the pixels that `keep` marks to the `sums` of the square tiles that they lie in: an entry for
 * each frame of each tile. The band starts at `row`, a multiple of `TILE_UNIT`.
 */
export function sumTiles(
  arena: Arena,
  band: FrameBand,
  keep: Block<Int16Array>,
  { width, row, side }: Record<"width" | "row" | "side", number>,
  sums: Doubles,
): void {
  const tiles = Math.ceil(width / side) * Math.ceil((row + band.count / width) / side);
  requireLength(band.count, keep);
  requireLength(band.frames * tiles, sums);
  arena.kernels.sumTiles(...bandArguments(band), keep.pointer, width, row, side, sums.pointer);
}

/** Adds each frame's sum over `pixels` to `sums`, but for those where `gate` is NaN. The band starts at pixel `first`. */
export function sumPixels(
  arena: Arena,
  band: FrameBand,
  { pixels, first, gate }: { pixels: Block<Uint32Array>; first: number; gate: Floats },
  sums: Doubles,
): void {
  requireLength(first + band.count, gate);
  requireLength(band.frames, sums);
  const [values, areFloats, strideBytes, frames] = bandArguments(band);
  const chosen = [pixels.pointer, pixels.length, first, gate.pointer] as const;
  arena.kernels.sumPixels(values, areFloats, strideBytes, frames, ...chosen, sums.pointer);
}
