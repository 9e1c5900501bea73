// Writes the simplest of ImageJ's ROIs. Their layout is described in decode.ts.
import { extent } from "d3-array";
import { zipSync } from "fflate";
import type { PixelPoint } from "../../core/images.js";
import { AT, HEADER_BYTES, SECOND_AT, TYPES, type RoiBounds } from "./decode.js";

/** A shape on whole pixels. A rectangle or an oval fills the box around its points. */
export interface PlainRoi {
  name: string;
  type: "rectangle" | "oval" | "polygon";
  /** Corners of pixels, none negative. */
  points: readonly PixelPoint[];
}

const VERSION = 228;

export function boxAround(points: readonly PixelPoint[]): RoiBounds {
  const [left = 0, right = 0] = extent(points, ([x]) => x);
  const [top = 0, bottom = 0] = extent(points, ([, y]) => y);
  return { left, top, right, bottom };
}

function encodeRoi({ name, type, points }: PlainRoi): Uint8Array {
  const { left, top, right, bottom } = boxAround(points);
  const corners = type === "polygon" ? points : [];
  const second = HEADER_BYTES + 4 * corners.length;
  const nameAt = second + HEADER_BYTES;
  const view = new DataView(new ArrayBuffer(nameAt + 2 * name.length));
  const putWords = (at: number, words: readonly number[]) =>
    words.forEach((word, index) => view.setUint16(at + 2 * index, word));

  const bytes = new Uint8Array(view.buffer);
  bytes.set(new TextEncoder().encode("Iout"));
  view.setUint16(AT.version, VERSION);
  view.setUint8(AT.type, TYPES.indexOf(type));
  putWords(AT.box, [top, left, bottom, right]);
  view.setUint16(AT.count, corners.length);
  view.setUint32(AT.secondHeader, second);
  putWords(HEADER_BYTES, [...corners.map(([x]) => x - left), ...corners.map(([, y]) => y - top)]);
  view.setUint32(second + SECOND_AT.name, nameAt);
  view.setUint32(second + SECOND_AT.nameLength, name.length);
  putWords(
    nameAt,
    name.split("").map((unit) => unit.charCodeAt(0)),
  );
  return bytes;
}

/** A `RoiSet.zip`. Its entries are numbered, since a name may hold any character. */
export function encodeRoiSet(rois: readonly PlainRoi[]): Uint8Array<ArrayBuffer> {
  const entries = rois.map((roi, index) => [`${index + 1}.roi`, encodeRoi(roi)] as const);
  return zipSync(Object.fromEntries(entries), { level: 0, mtime: "2000-01-01T00:00" });
}
