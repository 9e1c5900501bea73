// ImageJ's .roi file: a header of 64 big-endian bytes, coordinates, and a second header with the name.
import type { PixelPoint } from "../../core/images.js";
import { requireAtMost } from "../arrays/limits.js";
import { damaged, decoding, requireBytes, viewOf } from "../binary.js";
import { flattenPath, roundedRectangle, splineThrough, strokeOutlines } from "./outlines.js";

export interface RoiBounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Pixel (x, y) covers x to x + 1 and y to y + 1. */
export type RoiShape =
  /** What lies inside an odd number of the outlines. */
  | { kind: "area"; outlines: PixelPoint[][] }
  /** What lies inside any of them. */
  | { kind: "union"; outlines: PixelPoint[][] }
  | { kind: "oval"; box: RoiBounds }
  | { kind: "points"; points: PixelPoint[] };

export interface Roi {
  /** Empty if it has none. */
  name: string;
  /** As ImageJ calls it. */
  type: string;
  shape: RoiShape;
}

export const TYPES = [
  "polygon",
  "rectangle",
  "oval",
  "line",
  "freeline",
  "polyline",
  "none",
  "freehand",
  "traced",
  "angle",
  "point",
] as const;
export const AT = {
  version: 4,
  type: 6,
  box: 8,
  count: 16,
  floats: 18,
  strokeWidth: 34,
  pathLength: 36,
  options: 50,
  arcSize: 54,
  secondHeader: 60,
};
export const SECOND_AT = { name: 16, nameLength: 20, strokeWidth: 36 };
export const HEADER_BYTES = 64;
const MAX_POINTS = 2 ** 18;
const [SPLINE_FIT, SUB_PIXEL] = [1, 128];

export function decodeRoi(bytes: Uint8Array): Roi {
  requireBytes({ size: bytes.length }, HEADER_BYTES, "its header");
  const view = viewOf(bytes);
  return decoding("its outline", () => {
    const second = view.getUint16(AT.version) >= 218 ? view.getUint32(AT.secondHeader) : 0;
    const field = (at: number, read: (offset: number) => number) =>
      second > 0 ? read(second + at) : 0;
    const [nameAt, nameLength] = [SECOND_AT.name, SECOND_AT.nameLength].map((at) =>
      field(at, (offset) => view.getUint32(offset)),
    );
    const name =
      nameAt > 0
        ? new TextDecoder("utf-16be").decode(bytes.subarray(nameAt, nameAt + 2 * nameLength))
        : "";
    const strokeWidth =
      field(SECOND_AT.strokeWidth, (offset) => view.getFloat32(offset)) ||
      view.getUint16(AT.strokeWidth);
    const type = typeOf(view);
    return { name, type, shape: shapeOf(view, type, strokeWidth) };
  });
}

function floatsAt(view: DataView, at: number, count: number): number[] {
  requireBytes({ size: view.byteLength }, at + 4 * count, "its outline");
  requireAtMost(3 * MAX_POINTS, count, "coordinates");
  const values = Array.from({ length: count }, (_, i) => view.getFloat32(at + 4 * i));
  if (values.every((value) => Math.abs(value) < 2 ** 17)) return values;
  throw damaged("its outline has an impossible coordinate");
}

/** ImageJ reads its 16 bits as -5000 to 60535. */
function coordinateAt(view: DataView, at: number): number {
  const value = view.getInt16(at);
  return value < -5000 ? view.getUint16(at) : value;
}

function typeOf(view: DataView) {
  const type = view.getUint32(AT.pathLength) > 0 ? "composite" : TYPES.at(view.getUint8(AT.type));
  if (type && type !== "none") return type;
  throw damaged(`it has the unknown type ${view.getUint8(AT.type)}`);
}

function shapeOf(view: DataView, type: ReturnType<typeof typeOf>, strokeWidth: number): RoiShape {
  if (type === "composite") {
    return {
      kind: "area",
      outlines: flattenPath(floatsAt(view, HEADER_BYTES, view.getUint32(AT.pathLength))),
    };
  }
  const [top, left, bottom, right] = [0, 2, 4, 6].map((at) => coordinateAt(view, AT.box + at));
  const box = { left, top, right, bottom };
  if (type === "oval") return { kind: "oval", box };
  if (type === "rectangle")
    return { kind: "area", outlines: [roundedRectangle(box, view.getUint16(AT.arcSize))] };
  if (type === "line") {
    const [x1, y1, x2, y2] = floatsAt(view, AT.floats, 4);
    return {
      kind: "union",
      outlines: strokeOutlines(
        [
          [x1, y1],
          [x2, y2],
        ],
        strokeWidth,
      ),
    };
  }

  const points = pointsOf(view, box);
  if (type === "point") return { kind: "points", points };
  const closed = type === "polygon" || type === "freehand" || type === "traced";
  const path = view.getUint16(AT.options) & SPLINE_FIT ? splineThrough(points, closed) : points;
  return closed
    ? { kind: "area", outlines: [path] }
    : { kind: "union", outlines: strokeOutlines(path, strokeWidth) };
}

function pointsOf(view: DataView, { left, top }: RoiBounds): PixelPoint[] {
  const count = view.getUint16(AT.count) || view.getUint32(AT.floats);
  requireBytes({ size: view.byteLength }, HEADER_BYTES + 4 * count, "its outline");
  requireAtMost(MAX_POINTS, count, "points");
  if (view.getUint16(AT.version) >= 222 && view.getUint16(AT.options) & SUB_PIXEL) {
    const values = floatsAt(view, HEADER_BYTES + 4 * count, 2 * count);
    return Array.from({ length: count }, (_, i) => [values[i], values[count + i]]);
  }
  const stepAt = (i: number) => Math.max(0, coordinateAt(view, HEADER_BYTES + 2 * i));
  return Array.from({ length: count }, (_, i) => [left + stepAt(i), top + stepAt(count + i)]);
}
