// Builds small files of the other binary formats, and reads them back.
import { zlibSync } from "fflate";
import type { NumericArray } from "../../src/core/images.js";
import {
  openSeries,
  sourceFromBytes,
  type SeriesOptions,
  type Source,
} from "../../src/io/index.js";

const bytesOf = (values: ArrayBufferView) =>
  Buffer.from(values.buffer, values.byteOffset, values.byteLength);

/** 0, 1, 2 and so on, for an array of this shape. */
export const counting = (...shape: number[]) =>
  Uint16Array.from({ length: shape.reduce((a, b) => a * b, 1) }, (_, i) => i);

/** The values of a row-major array, with its axes in another order. */
export function transposed<T extends NumericArray>(values: T, shape: number[], order: number[]): T {
  const strides = shape.map((_, axis) => shape.slice(axis + 1).reduce((a, b) => a * b, 1));
  return values.map((_, index) => {
    let from = 0;
    for (const axis of order.toReversed()) {
      from += (index % shape[axis]) * strides[axis];
      index = Math.floor(index / shape[axis]);
    }
    return values[from];
  }) as T;
}

export function npyHeader(descr: string, shape: number[], fortran = false): Buffer {
  const text = `{'descr': '${descr}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape.join(", ")},), }\n`;
  return Buffer.concat([
    Buffer.from("\x93NUMPY\x01\0", "latin1"),
    bytesOf(Uint16Array.of(text.length)),
    Buffer.from(text),
  ]);
}

export function buildNpy(values: NumericArray, shape: number[], fortran = false): Uint8Array {
  const descr = `<${values.constructor.name[0].toLowerCase()}${values.BYTES_PER_ELEMENT}`;
  const stored = fortran ? transposed(values, shape, [...shape.keys()].reverse()) : values;
  return Buffer.concat([npyHeader(descr, shape, fortran), bytesOf(stored)]);
}

/** A matrix of doubles in column order, which MATLAB stores as 16-bit integers; or a structure. */
export type MatValue =
  { shape: number[]; values: Uint16Array } | { fields: Record<string, MatValue> };

function matElement(type: number, ...parts: ArrayBufferView[]): Buffer {
  const content = Buffer.concat(parts.map(bytesOf));
  const padding = Buffer.alloc(type === 15 ? 0 : -content.length & 7);
  return Buffer.concat([bytesOf(Uint32Array.of(type, content.length)), content, padding]);
}

function matMatrix(name: string, value: MatValue): Buffer {
  const heading = (classCode: number, shape: number[]) => [
    matElement(6, Uint32Array.of(classCode, 0)),
    matElement(5, Int32Array.from(shape)),
    matElement(1, Buffer.from(name)),
  ];
  if ("values" in value)
    return matElement(14, ...heading(6, value.shape), matElement(4, value.values));
  const names = Buffer.from(
    Object.keys(value.fields)
      .map((key) => key.padEnd(32, "\0"))
      .join(""),
  );
  const fields = Object.values(value.fields).map((field) => matMatrix("", field));
  return matElement(
    14,
    ...heading(2, [1, 1]),
    matElement(5, Int32Array.of(32)),
    matElement(1, names),
    ...fields,
  );
}

export function buildMat(variables: Record<string, MatValue>, compressed = false): Uint8Array {
  const matrices = Object.entries(variables).map(([name, value]) => matMatrix(name, value));
  const elements = matrices.map((matrix) =>
    compressed ? matElement(15, zlibSync(matrix)) : matrix,
  );
  return Buffer.concat([Buffer.from(`${"MATLAB 5.0 MAT-file".padEnd(124)}\0\x01IM`), ...elements]);
}

export interface RoiRecipe {
  /** ImageJ's code: 0 polygon, 1 rectangle, 2 oval, 5 polyline, 10 points. */
  type: number;
  box?: [left: number, top: number, right: number, bottom: number];
  points?: number[][];
  path?: number[];
  name?: string;
  strokeWidth?: number;
  spline?: boolean;
}

export function buildRoi({
  type,
  box = [0, 0, 0, 0],
  points = [],
  path = [],
  name = "",
  strokeWidth = 0,
  spline,
}: RoiRecipe): Uint8Array {
  const floats = Buffer.from(
    Float32Array.from([...path, ...points.map(([x]) => x), ...points.map(([, y]) => y)]).buffer,
  ).swap32();
  const [header, second] = [Buffer.alloc(64 + 4 * points.length), Buffer.alloc(64)];
  header.write("Iout");
  const shorts = {
    4: 228,
    6: 256 * type,
    8: box[1],
    10: box[0],
    12: box[3],
    14: box[2],
    16: points.length,
    34: strokeWidth,
    38: path.length,
    50: spline ? 129 : 128,
  };
  for (const [at, value] of Object.entries(shorts)) header.writeInt16BE(value, +at);
  header.writeInt32BE(header.length + floats.length, 60);
  second.writeInt32BE(header.length + floats.length + 64, 16);
  second.writeInt32BE(name.length, 20);
  return Buffer.concat([header, floats, second, Buffer.from(name, "utf16le").swap16()]);
}

/** A series, with the values of all its points. */
export async function readAll(file: Uint8Array | Source | Source[], options?: SeriesOptions) {
  const series = await openSeries(
    file instanceof Uint8Array ? sourceFromBytes("file", file) : file,
    options,
  );
  const points: number[][] = [];
  for (let point = 0; point < series.points; point++)
    points.push([...(await series.readPoint(point)).data]);
  return {
    ...series,
    shape: [series.points, series.frames, series.height, series.width],
    values: points.flat(),
  };
}

/** What a reader said, beside how it read the axes. */
export const codesOf = ({ findings }: { findings: { code: string }[] }) =>
  findings.map(({ code }) => code).filter((code) => code !== "axes-inferred");
