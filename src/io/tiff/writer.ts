// Uncompressed little-endian TIFF as ImageJ writes it, but with all directories before the pixels.
import { LumitauError } from "../../core/errors.js";
import type { Image, NumericArray, PixelSize } from "../../core/images.js";
import {
  bytesPerValue,
  PIXEL_ARRAYS,
  pixelTypeOf,
  type NumberKind,
  type PixelType,
} from "../arrays/pixel-types.js";
import { bytesOf, requireShape, viewOf } from "../binary.js";
import { BIG, CLASSIC, FIELD_TYPE, SAMPLE_FORMAT, TAG, type Flavour } from "./tags.js";

/** What a TIFF says about its pixels. ImageJ shows all of it. */
export interface TiffOptions {
  pixelSize?: PixelSize;
  /** If the pages are depths. */
  pageSpacingMicrometres?: number;
  /** If the pages are times. */
  pageStepSeconds?: number;
  /** Such as `mmHg`. */
  valueUnit?: string;
}

/** A TIFF that is to be written page by page. */
export interface TiffPlan extends TiffOptions {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  pages: number;
  /** Default: `float32`. */
  pixelType?: PixelType;
}

/** A tag, a field type, a count, and the value or its offset. */
type Entry = readonly [number, number, number, number];

const MAX_ENTRIES = 14;
const HEADER_BYTES = 16;
const RATIONAL_BYTES = 8;
const LARGEST_LONG = 2 ** 32 - 1;

/**
 * Writes a stack without holding it in memory: the file is `header()`, then `page(values)` for each
 * page. Past 4 GiB it becomes a BigTIFF.
 *
 * @example
 * const writer = new TiffWriter({ width, height, pages: maps.length, pageStepSeconds: 2 });
 * await file.write(writer.header());
 * for (const map of maps) await file.write(writer.page(map.data));
 */
export class TiffWriter {
  readonly #plan: TiffPlan;
  readonly #pixelType: PixelType;

  constructor(plan: TiffPlan) {
    requireShape([plan.width, plan.height, plan.pages]);
    this.#plan = plan;
    this.#pixelType = plan.pixelType ?? "float32";
  }

  /** The bytes before the first page. */
  header(): Uint8Array {
    const { width, height, pages } = this.#plan;
    const pageBytes = width * height * bytesPerValue(this.#pixelType);
    const description = new TextEncoder().encode(`${describe(this.#plan)}\0`);
    const descriptionAt = HEADER_BYTES + 2 * RATIONAL_BYTES;
    const firstAt = alignedUp(descriptionAt + description.length);
    const classicEnd = firstAt + pages * (directoryBytes(CLASSIC) + pageBytes);
    const flavour = classicEnd > LARGEST_LONG ? BIG : CLASSIC;
    const directoryAt = (page: number) => firstAt + page * directoryBytes(flavour);

    const bytes = new Uint8Array(directoryAt(pages));
    const view = viewOf(bytes);
    bytes.set(flavour === BIG ? [0x49, 0x49, 43, 0, 8] : [0x49, 0x49, 42]);
    setUnsigned(view, flavour.offset, flavour.offset, firstAt);
    const resolution = resolutionOf(this.#plan.pixelSize);
    bytes.set(bytesOf(resolution), HEADER_BYTES);
    bytes.set(description, descriptionAt);
    const { ascii, short, long, long8, rational } = FIELD_TYPE;
    const offsetType = flavour === BIG ? long8 : long;
    for (let page = 0; page < pages; page++) {
      const entries: Entry[] = [
        [TAG.width, long, 1, width],
        [TAG.height, long, 1, height],
        [TAG.bits, short, 1, 8 * bytesPerValue(this.#pixelType)],
        [TAG.compression, short, 1, 1],
        [TAG.photometric, short, 1, 1],
        ...(page === 0
          ? [[TAG.description, ascii, description.length, descriptionAt] as const]
          : []),
        [TAG.stripOffsets, offsetType, 1, bytes.length + page * pageBytes],
        [TAG.samples, short, 1, 1],
        [TAG.stripRows, long, 1, height],
        [TAG.stripBytes, offsetType, 1, pageBytes],
        [TAG.xResolution, rational, 1, HEADER_BYTES],
        [TAG.yResolution, rational, 1, HEADER_BYTES + RATIONAL_BYTES],
        [TAG.resolutionUnit, short, 1, 1],
        [
          TAG.sampleFormat,
          short,
          1,
          SAMPLE_FORMAT[this.#pixelType.replace(/\d+/, "") as NumberKind],
        ],
      ];
      writeDirectory(
        bytes,
        directoryAt(page),
        flavour,
        entries,
        page + 1 < pages ? directoryAt(page + 1) : 0,
      );
    }
    return bytes;
  }

  /** The bytes of one page, which share the memory of `values` if those have the plan's type. */
  page(values: NumericArray): Uint8Array {
    requireShape([this.#plan.width, this.#plan.height], values);
    const Type = PIXEL_ARRAYS[this.#pixelType];
    return bytesOf(values instanceof Type ? values : new Type(values));
  }
}

/**
 * A whole TIFF of an image, a volume or a stack, in its own pixel type.
 *
 * @example
 * await writeFile("po2.tif", encodeTiff(po2, { pixelSize: series.pixelSize, valueUnit: "mmHg" }));
 */
export function encodeTiff(
  image: Image<NumericArray> & { depth?: number; frames?: number },
  options: TiffOptions = {},
): Uint8Array {
  const { data, width, height } = image;
  const pages = image.depth ?? image.frames ?? 1;
  requireShape([width, height, pages], data);
  const header = new TiffWriter({
    ...options,
    width,
    height,
    pages,
    pixelType: pixelTypeOf(data),
  }).header();
  const bytes = new Uint8Array(header.length + data.byteLength);
  bytes.set(header);
  bytes.set(bytesOf(data), header.length);
  return bytes;
}

function describe({
  pages,
  pixelSize,
  pageSpacingMicrometres,
  pageStepSeconds,
  valueUnit,
}: TiffPlan): string {
  const escape = (character: string) =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const fields = {
    ImageJ: "1.11a",
    images: pages,
    [pageStepSeconds === undefined ? "slices" : "frames"]: pages > 1 ? pages : undefined,
    unit: pixelSize && "micron",
    // Without a pixel size, `unit` would claim one of a micrometre.
    zunit: !pixelSize && pageSpacingMicrometres !== undefined ? "micron" : undefined,
    spacing: pageSpacingMicrometres,
    finterval: pageStepSeconds,
    vunit: valueUnit?.replace(/[^ -~]/g, escape),
  };
  return Object.entries(fields)
    .map(([key, value]) => (value === undefined ? "" : `${key}=${value}\n`))
    .join("");
}

/** Pixels for each micrometre along x and y, as two fractions. */
function resolutionOf(pixelSize: PixelSize | undefined): Uint32Array {
  const fractions = [pixelSize?.xMicrometres ?? 1, pixelSize?.yMicrometres ?? 1].map((size) => {
    if (!(size >= 1e-6 && size <= 1e9)) {
      throw new LumitauError(
        "invalid-option",
        `A pixel size of ${size} µm cannot be stored. Give a positive length.`,
      );
    }
    // ImageJ reads both parts as signed.
    const numerator = 10 ** Math.floor(Math.log10(2 ** 31 / Math.max(1, size)));
    return [numerator, Math.round(size * numerator)];
  });
  return Uint32Array.from(fractions.flat());
}

function alignedUp(offset: number): number {
  return Math.ceil(offset / 8) * 8;
}

function directoryBytes({ count, entry, offset }: Flavour): number {
  return alignedUp(count + MAX_ENTRIES * entry + offset);
}

function setUnsigned(view: DataView, at: number, bytes: number, value: number): void {
  if (bytes === 2) view.setUint16(at, value, true);
  else if (bytes === 4) view.setUint32(at, value, true);
  else view.setBigUint64(at, BigInt(value), true);
}

function writeDirectory(
  bytes: Uint8Array,
  at: number,
  flavour: Flavour,
  entries: Entry[],
  next: number,
): void {
  const view = viewOf(bytes);
  setUnsigned(view, at, flavour.count, entries.length);
  at += flavour.count;
  for (const [tag, type, count, value] of entries) {
    setUnsigned(view, at, 2, tag);
    setUnsigned(view, at + 2, 2, type);
    setUnsigned(view, at + 4, flavour.offset, count);
    const valueAt = at + 4 + flavour.offset;
    // A fraction fits inside a BigTIFF's entry, and so must stand there.
    if (type === FIELD_TYPE.rational && flavour === BIG)
      bytes.copyWithin(valueAt, value, value + RATIONAL_BYTES);
    else setUnsigned(view, valueAt, flavour.offset, value);
    at += flavour.entry;
  }
  setUnsigned(view, at, flavour.offset, next);
}
