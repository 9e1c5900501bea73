import { requireLength, type Arena, type Doubles } from "../arena.js";

/** Joins one value of a field to one curve. */
export interface Tap {
  index: number;
  curve: number;
  weight: number;
}

/** A sparse matrix from a field to curves, as assembly/diffusion/taps.ts lays it out. */
export interface Taps<Data = Doubles> {
  data: Data;
  count: number;
  /** The least length of a field that holds every index. */
  fieldLength: number;
  curves: number;
}

/** One value of each curve: the first at the start of `values`, and the others `stride` apart. */
export interface StridedColumn {
  values: Doubles;
  stride: number;
}

export function packTaps(list: readonly Tap[]): Taps<Float64Array> {
  const taps = list.toSorted((a, b) => a.index - b.index);
  const data = new Float64Array(2 * taps.length);
  const integers = new Int32Array(data.buffer);
  let [fieldLength, curves] = [0, 0];
  for (let i = 0; i < taps.length; i++) {
    const { index, curve, weight } = taps[i];
    integers[4 * i] = index;
    integers[4 * i + 1] = curve;
    data[2 * i + 1] = weight;
    fieldLength = Math.max(fieldLength, index + 1);
    curves = Math.max(curves, curve + 1);
  }
  return { data, count: taps.length, fieldLength, curves };
}

export function copyTapsIn(arena: Arena, taps: Taps<Float64Array>): Taps {
  return { ...taps, data: arena.copyIn(taps.data) };
}

function requireFit(taps: Taps, field: Doubles, { values, stride }: StridedColumn): void {
  requireLength(taps.fieldLength, field);
  requireLength((taps.curves - 1) * stride + 1, values);
}

/** Adds what the taps read in `field` to `column`. */
export function readTaps(arena: Arena, taps: Taps, field: Doubles, column: StridedColumn): void {
  requireFit(taps, field, column);
  arena.kernels.readTaps(
    column.values.pointer,
    column.stride,
    field.pointer,
    taps.data.pointer,
    taps.count,
  );
}

/** The transpose: adds `scale` times `column` to `field`. */
export function injectTaps(
  arena: Arena,
  taps: Taps,
  field: Doubles,
  column: StridedColumn,
  scale = 1,
): void {
  requireFit(taps, field, column);
  arena.kernels.injectTaps(
    field.pointer,
    column.values.pointer,
    column.stride,
    scale,
    taps.data.pointer,
    taps.count,
  );
}

/** Adds what `injectTaps` would inject, times `partner`, to the second of each node's `sums`. */
export function correlateTaps(
  arena: Arena,
  taps: Taps,
  { partner, sums }: Record<"partner" | "sums", Doubles>,
  column: StridedColumn,
  scale: number,
): void {
  requireFit(taps, partner, column);
  requireLength(partner.length / 2, sums);
  arena.kernels.correlateTaps(
    sums.pointer,
    partner.pointer,
    column.values.pointer,
    column.stride,
    scale,
    taps.data.pointer,
    taps.count,
  );
}
