import type { NumericArray } from "../core/images.js";
import { byteLengthOf, requireLength, type Block, type Doubles, type Floats } from "./arena.js";
import type { Workspace } from "./workspace.js";

export type Bytes = Block<Uint8Array>;

/** Rows that lie end to end. */
export interface Rows {
  rows: number;
  /** Values in a row: its pixels times their samples. */
  rowValues: number;
  valueBytes: number;
}

/** A plane inside a longer run of values. Strides count values. */
export interface StridedPlane {
  width: number;
  height: number;
  xStride: number;
  yStride: number;
}

const SPARE_BYTES = 16;

/** Bytes with the spare room behind them that the decoders below may touch. */
export function allocateBytes(workspace: Workspace, length: number): Bytes {
  return { ...workspace.allocate(Uint8Array, length + SPARE_BYTES), length };
}

/** A copy of `values` as bytes, with the same spare room. */
export function copyBytesIn(workspace: Workspace, values: NumericArray): Bytes {
  const block = allocateBytes(workspace, values.byteLength);
  workspace.write(block, new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
  return block;
}

/** Returns how many bytes it wrote. Both blocks come from `allocateBytes`. */
export function decodeLzw(workspace: Workspace, target: Bytes, source: Bytes): number {
  return workspace.scope(() => {
    const table = workspace.allocate(Uint32Array, 2 * 4096);
    const { kernels } = workspace;
    return kernels.decodeLzw(
      target.pointer,
      target.length,
      source.pointer,
      source.length,
      table.pointer,
    );
  });
}

/** Returns how many bytes it wrote. */
export function decodePackBits({ kernels }: Workspace, target: Bytes, source: Bytes): number {
  return kernels.decodePackBits(target.pointer, target.length, source.pointer, source.length);
}

export function undoDifferences(
  workspace: Workspace,
  data: Bytes,
  layout: Rows,
  samples: number,
): void {
  const { rows, rowValues, valueBytes } = layout;
  requireLength(rows * rowValues * valueBytes, data);
  workspace.kernels.undoDifferences(
    data.pointer,
    rows,
    rowValues * valueBytes,
    samples,
    valueBytes,
  );
}

export function joinBytePlanes(workspace: Workspace, source: Bytes, layout: Rows): Bytes {
  const { rows, rowValues, valueBytes } = layout;
  const target = allocateBytes(workspace, rows * rowValues * valueBytes);
  requireLength(target.length, source);
  workspace.kernels.joinBytePlanes(target.pointer, source.pointer, rows, rowValues, valueBytes);
  return target;
}

/** `source` comes from `allocateBytes`. */
export function unpackBits(
  workspace: Workspace,
  source: Bytes,
  { rows, rowValues, valueBytes }: Rows,
  {
    bits,
    signed = false,
    littleEndian = false,
  }: { bits: number; signed?: boolean; littleEndian?: boolean },
): Bytes {
  requireLength(rows * Math.ceil((rowValues * bits) / 8), source);
  const target = allocateBytes(workspace, rows * rowValues * valueBytes);
  workspace.kernels.unpackBits(
    target.pointer,
    source.pointer,
    rows,
    rowValues,
    bits,
    valueBytes,
    signed,
    littleEndian,
  );
  return target;
}

export function swapBytes({ kernels }: Workspace, data: Bytes, valueBytes: number): void {
  if (valueBytes > 1) kernels.swapBytes(data.pointer, data.length, valueBytes);
}

/** Flips the bits of `pattern` in every 16 bits. */
export function flipBits({ kernels }: Workspace, data: Bytes, pattern: number): void {
  kernels.flipBits(data.pointer, data.length, pattern);
}

export function lookUpBytes({ kernels }: Workspace, data: Bytes, table: Bytes): void {
  requireLength(256, table);
  kernels.lookUpBytes(data.pointer, data.length, table.pointer);
}

export function bytesEqual({ kernels }: Workspace, a: Bytes, b: Bytes): boolean {
  requireLength(a.length, b);
  return Boolean(kernels.bytesEqual(a.pointer, b.pointer, a.length));
}

export function clearTransparent<T extends NumericArray>(
  { kernels }: Workspace,
  values: Block<T>,
  opacity: Block<T>,
): void {
  requireLength(values.length, opacity);
  kernels.clearTransparent(
    values.pointer,
    opacity.pointer,
    values.length,
    values.type.BYTES_PER_ELEMENT,
  );
}

export function gatherPlane<T extends NumericArray>(
  workspace: Workspace,
  source: Block<T>,
  { width, height, xStride, yStride }: StridedPlane,
): Block<T> {
  requireLength((width - 1) * xStride + (height - 1) * yStride + 1, source);
  const target = workspace.allocate(source.type, width * height);
  const valueBytes = source.type.BYTES_PER_ELEMENT;
  workspace.kernels.gatherPlane(
    target.pointer,
    source.pointer,
    width,
    height,
    xStride,
    yStride,
    valueBytes,
  );
  return target;
}

/** Converts in place, and returns the same memory as doubles. */
export function doublesFromLongs({ kernels }: Workspace, longs: Bytes, signed: boolean): Doubles {
  const length = Math.floor(longs.length / 8);
  kernels.doublesFromLongs(longs.pointer, length, signed);
  return { pointer: longs.pointer, length, type: Float64Array };
}

export function floatsFromHalves(workspace: Workspace, halves: Bytes): Floats {
  const target = workspace.allocate(Float32Array, Math.floor(halves.length / 2));
  workspace.kernels.floatsFromHalves(target.pointer, halves.pointer, target.length);
  return target;
}

export function rescaleValues(
  { kernels }: Workspace,
  data: Doubles,
  slope: number,
  intercept: number,
): void {
  kernels.rescaleValues(data.pointer, data.length, slope, intercept);
}

/** Updates `totals` (sum, least, greatest and count) with the finite ones among `values`. */
export function tallyValues({ kernels }: Workspace, totals: Doubles, values: Doubles): void {
  requireLength(4, totals);
  kernels.tallyValues(totals.pointer, values.pointer, values.length);
}

export function continueCrc32(workspace: Workspace, checksum: number, data: Bytes): number {
  return workspace.scope(() => {
    const scratch = workspace.allocate(Uint32Array, 2304);
    return (
      workspace.kernels.continueCrc32(
        checksum,
        data.pointer,
        byteLengthOf(data),
        scratch.pointer,
      ) >>> 0
    );
  });
}

/** The index at which each run of equal values starts. */
export function findRunStarts(workspace: Workspace, values: Doubles): Block<Uint32Array> {
  const starts = workspace.allocate(Uint32Array, values.length);
  return {
    ...starts,
    length: workspace.kernels.findRunStarts(starts.pointer, values.pointer, values.length),
  };
}

/** Every index in `runs`, which holds each run's first index and the one after its last. */
export function expandRuns(workspace: Workspace, runs: Uint32Array): Block<Uint32Array> {
  const length = runs.reduce((sum, index, i) => (i % 2 ? sum + index : sum - index), 0);
  const indices = workspace.allocate(Uint32Array, length + SPARE_BYTES / 4);
  workspace.kernels.expandRuns(indices.pointer, workspace.copyIn(runs).pointer, runs.length / 2);
  return { ...indices, length };
}
