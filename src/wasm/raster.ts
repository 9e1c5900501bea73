import { joinBytes } from "../core/bytes.js";
import { requireLength, subBlock, type Block, type Doubles, type Floats } from "./arena.js";
import type { Workspace } from "./workspace.js";

const ZLIB_HEADER = Uint8Array.of(0x78, 0x01);

/** RGBA pixels, or counts. */
export type Words = Block<Uint32Array>;

/** A picture in WebAssembly memory. */
export interface Raster {
  pixels: Words;
  width: number;
  height: number;
}

export interface PixelBox {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Fills closed outlines, given as x0, y0, x1, y1 for each edge, inside a `box` of whole pixels. */
export function fillEdges(
  workspace: Workspace,
  raster: Raster,
  { left, top, width, height }: PixelBox,
  edges: Doubles,
  colour: number,
): void {
  if (left < 0 || top < 0 || left + width > raster.width || top + height > raster.height) {
    throw new RangeError("The box reaches outside the raster.");
  }
  workspace.scope(() => {
    const cells = workspace.zeros(Float32Array, (width + 1) * height).pointer;
    const corner = raster.pixels.pointer + 4 * (top * raster.width + left);
    workspace.kernels.addEdges(cells, left, top, width, height, edges.pointer, edges.length / 4);
    workspace.kernels.paintCoverage(corner, raster.width, cells, width, height, colour);
  });
}

/** How much each column of a resampled row takes from which of the original's. */
export interface ColumnShares {
  /** Of the original. */
  width: number;
  /** The first of the original's columns that each takes from. */
  firsts: Words;
  /** For each four columns, `taps` vectors of shares that add up to 1. */
  shares: Floats;
  taps: number;
}

/** New blocks that shrink a row by averaging over areas, or enlarge it by repeating. */
export function columnShares(workspace: Workspace, width: number, outWidth: number): ColumnShares {
  const step = width / outWidth;
  const taps = step > 1 ? Math.ceil(step) + 1 : 1;
  const firsts = workspace.zeros(Uint32Array, outWidth);
  const shares = workspace.zeros(Float32Array, 4 * Math.ceil(outWidth / 4) * taps);
  const [firstOf, shareOf] = [workspace.view(firsts), workspace.view(shares)];
  for (let column = 0; column < outWidth; column++) {
    const start = step > 1 ? step * column : Math.floor(step * (column + 0.5));
    const end = Math.min(start + Math.max(step, 1), width);
    firstOf[column] = start;
    for (let x = firstOf[column], at = (column & ~3) * taps + (column & 3); x < end; x++, at += 4) {
      shareOf[at] = (Math.min(x + 1, end) - Math.max(x, start)) / (end - start);
    }
  }
  return { width, firsts, shares, taps };
}

/** Fills `out` with the heights `top` to `bottom` of `rows`, shrunk or enlarged to its length. */
export function resampleRow(
  workspace: Workspace,
  out: Floats,
  rows: Floats,
  { width, firsts, shares, taps }: ColumnShares,
  { top, bottom }: { top: number; bottom: number },
): void {
  requireLength(Math.ceil(bottom) * width, rows);
  requireLength(out.length, firsts);
  workspace.scope(() => {
    const sums = workspace.zeros(Float32Array, 2 * (width + taps + 4)).pointer;
    workspace.kernels.addFiniteRows(sums, rows.pointer, width, top, bottom);
    const { pointer, length } = out;
    workspace.kernels.averageColumns(pointer, length, sums, firsts.pointer, shares.pointer, taps);
  });
}

/** `table` has 256 colours from `low` to `high`, then one for values that are not finite. */
export function colourValues(
  workspace: Workspace,
  pixels: Words,
  values: Floats,
  [low, high]: readonly [number, number],
  table: Words,
): void {
  requireLength(values.length, pixels);
  requireLength(257, table);
  const { kernels } = workspace;
  kernels.colourValues(pixels.pointer, values.pointer, values.length, low, high, table.pointer);
}

/** A new block with the raster as PNG's filtered RGB scanlines. */
function packScanlines(workspace: Workspace, raster: Raster): Block<Uint8Array> {
  const { pixels, width, height } = raster;
  requireLength(width * height, pixels);
  const length = (1 + 3 * width) * height;
  const lines = workspace.allocate(Uint8Array, length + 16);
  workspace.kernels.packScanlines(lines.pointer, pixels.pointer, width, height);
  return subBlock(lines, 0, length);
}

/** Those scanlines as a zlib stream. */
export function compressRaster(workspace: Workspace, raster: Raster): Uint8Array<ArrayBuffer> {
  const { kernels } = workspace;
  return workspace.scope(() => {
    const lines = packScanlines(workspace, raster);
    const out = workspace.allocate(Uint8Array, 2 * lines.length + 256);
    const length = kernels.deflateScanlines(
      out.pointer,
      lines.pointer,
      raster.width,
      raster.height,
      workspace.allocate(Uint32Array, lines.length + 4).pointer,
      workspace.allocate(Uint8Array, 128 * 1024).pointer,
    );
    const checksum = new DataView(new ArrayBuffer(4));
    checksum.setUint32(0, kernels.adler32(lines.pointer, lines.length));
    const deflated = workspace.view(subBlock(out, 0, length));
    return joinBytes([ZLIB_HEADER, deflated, new Uint8Array(checksum.buffer)]);
  });
}

/** Adds the values to a histogram whose equal bins span `low` to `high`. */
export function addToHistogram(
  workspace: Workspace,
  counts: Words,
  values: Floats,
  [low, high]: readonly [number, number],
): void {
  const { kernels } = workspace;
  kernels.countValues(counts.pointer, counts.length, values.pointer, values.length, low, high);
}

/** One axis of a two-dimensional histogram. */
export interface BinnedValues {
  values: Floats;
  range: readonly [number, number];
  bins: number;
}

/** The base-10 logarithm of how many pairs fall in each bin, row after row. */
export function logDensity(workspace: Workspace, x: BinnedValues, y: BinnedValues): Float32Array {
  requireLength(x.values.length, y.values);
  return workspace.scope(() => {
    const density = workspace.allocate(Float32Array, x.bins * y.bins);
    const limits = workspace.copyIn(Float64Array.of(...x.range, ...y.range));
    workspace.kernels.logDensity(
      density.pointer,
      x.bins,
      y.bins,
      x.values.pointer,
      y.values.pointer,
      x.values.length,
      limits.pointer,
    );
    return workspace.copyOut(density);
  });
}

/** A new block with the values at `indices`. */
export function gatherValues(workspace: Workspace, values: Floats, indices: Uint32Array): Floats {
  const { pointer, length } = workspace.copyIn(indices);
  workspace.kernels.gatherValues(pointer, length, values.pointer, values.length);
  return { pointer, length, type: Float32Array };
}

/** Replaces the radii by x, and the angles by y. */
export function polarToCartesian(workspace: Workspace, radii: Floats, degrees: Floats): void {
  requireLength(radii.length, degrees);
  workspace.kernels.polarToCartesian(radii.pointer, degrees.pointer, radii.length);
}
