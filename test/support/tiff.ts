// Builds TIFF files in the ways that the specification allows.
import { zlibSync } from "fflate";
import type { NumericArray } from "../../src/core/images.js";
import { encodeLzw, encodePackBits, packBits } from "./compressors.js";

export interface TiffRecipe {
  /** Page after page, row after row, with each pixel's samples together. */
  data: NumericArray;
  width: number;
  height: number;
  samples?: number;
  /** For packed integers. */
  bits?: number;
  bigEndian?: boolean;
  bigTiff?: boolean;
  planar?: boolean;
  compression?: keyof typeof CODECS;
  predictor?: boolean;
  stripRows?: number;
  tile?: number;
  description?: string;
  /** Describes only this many pages. */
  directories?: number;
  /** More tags, or other values, for each page. */
  tags?: (page: number) => Record<number, number[] | string>;
}

const CODECS = {
  none: [1, (bytes: Uint8Array) => bytes],
  lzw: [5, encodeLzw],
  deflate: [8, zlibSync],
  packbits: [32773, encodePackBits],
} as const;

const isFloat = (data: NumericArray) => data.constructor.name.startsWith("Float");

function encodeRow(row: NumericArray, step: number, recipe: TiffRecipe): number[] {
  if (recipe.bits) return [...packBits(Array.from(row, (value) => [value, recipe.bits!] as const))];
  const differences = (values) => values.map((value, i) => value - (values[i - step] ?? 0));
  const size = row.BYTES_PER_ELEMENT;
  const bytes = new Uint8Array((recipe.predictor && !isFloat(row) ? differences(row) : row).buffer);
  if (recipe.predictor && isFloat(row)) {
    return [
      ...differences(
        bytes.map((_, i) => bytes[(i % row.length) * size + size - 1 - Math.floor(i / row.length)]),
      ),
    ];
  }
  return Array.from(bytes, (byte, i) =>
    recipe.bigEndian ? bytes[i + size - 1 - 2 * (i % size)] : byte,
  );
}

function* segmentsOf(recipe: TiffRecipe, page: number): Generator<Uint8Array> {
  const { data, width, height, samples = 1, tile, stripRows = height, planar } = recipe;
  const [columns, rows, step] = [tile ?? width, tile ?? stripRows, planar ? 1 : samples];
  for (let plane = 0; plane < samples / step; plane++) {
    for (let top = 0; top < height; top += rows) {
      for (let left = 0; left < width; left += columns) {
        const encoded = Array.from({ length: tile ?? Math.min(rows, height - top) }, (_, y) => {
          const row = new (data.constructor as any)(columns * step).map((_, i) => {
            const pixel = (page * height + top + y) * width + left + Math.floor(i / step);
            return data[pixel * samples + plane + (i % step)] ?? 0;
          });
          return encodeRow(row, step, recipe);
        });
        yield CODECS[recipe.compression ?? "none"][1](Uint8Array.from(encoded.flat()));
      }
    }
  }
}

export function buildTiff(recipe: TiffRecipe): Uint8Array {
  const { data, width, height, samples = 1, tile, bigTiff, bigEndian } = recipe;
  const word = bigTiff ? 8 : 4;
  const bytes: number[] = [];
  const number = (value: number, size: number) => {
    const digits = Array.from({ length: size }, (_, i) => Math.floor(value / 256 ** i) % 256);
    return bigEndian ? digits.reverse() : digits;
  };
  const append = (part: Iterable<number>) => {
    const at = bytes.length;
    for (const byte of part) bytes.push(byte);
    return at;
  };
  append([
    ...Buffer.from(bigEndian ? "MM" : "II"),
    ...(bigTiff ? [43, 8, 0] : [42]).flatMap((n) => number(n, 2)),
  ]);
  let link = append(number(0, word));
  const pages = Array.from({ length: data.length / (width * height * samples) }, (_, page) =>
    Array.from(segmentsOf(recipe, page), (segment) => [append(segment), segment.length]),
  );

  for (const [page, segments] of pages.slice(0, recipe.directories).entries()) {
    const tags: Record<number, number[] | string> = {
      256: [width],
      257: [height],
      258: Array(samples).fill(recipe.bits ?? 8 * data.BYTES_PER_ELEMENT),
      259: [CODECS[recipe.compression ?? "none"][0]],
      262: [1],
      ...(recipe.description && page === 0 && { 270: recipe.description }),
      277: [samples],
      284: [recipe.planar ? 2 : 1],
      317: [recipe.predictor ? (isFloat(data) ? 3 : 2) : 1],
      339: [isFloat(data) ? 3 : data.constructor.name.startsWith("Int") ? 2 : 1],
      ...(tile ? { 322: [tile], 323: [tile] } : { 278: [recipe.stripRows ?? height] }),
      [tile ? 324 : 273]: segments.map(([offset]) => offset),
      [tile ? 325 : 279]: segments.map(([, length]) => length),
      ...recipe.tags?.(page),
    };
    const entries = Object.entries(tags).flatMap(([tag, value]) => {
      const isText = typeof value === "string";
      const content = isText ? [...Buffer.from(`${value}\0`)] : value.flatMap((n) => number(n, 4));
      const field =
        content.length > word
          ? number(append(content), word)
          : [...content, ...number(0, word - content.length)];
      return [
        ...number(+tag, 2),
        ...number(isText ? 2 : 4, 2),
        ...number(isText ? content.length : value.length, word),
        ...field,
      ];
    });
    bytes.splice(link, word, ...number(bytes.length, word));
    append([...number(Object.keys(tags).length, bigTiff ? 8 : 2), ...entries]);
    link = append(number(0, word));
  }
  return Uint8Array.from(bytes);
}

/** OME-XML for one image. */
export const omeXml = (pixels: string, inside = "", after = "") =>
  `<?xml version="1.0"?><OME UUID="a"><Image ID="0"><Pixels ${pixels}>${inside}</Pixels><AnnotationRef ID="A"/></Image>${after}</OME>`;

/** The annotation to which `omeXml` refers, folding an axis into T. */
export const omeModulo = (attributes: string, labels: readonly unknown[] = []) =>
  `<XMLAnnotation ID="A"><Value><Modulo><ModuloAlongT ${attributes}>${labels.map((label) => `<Label>${String(label)}</Label>`).join("")}</ModuloAlongT></Modulo></Value></XMLAnnotation>`;

/** Each page's one pixel holds the page's number, from `first`. */
export const numberedPages = (length: number, recipe: Partial<TiffRecipe> = {}, first = 0) =>
  buildTiff({
    data: Uint16Array.from({ length }, (_, i) => first + i),
    width: 1,
    height: 1,
    ...recipe,
  });
