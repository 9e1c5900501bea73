// What a directory says about its page's pixels.
import { MAX_COMPRESSION, MAX_PLANES, requireAtMost, requirePlaneSize } from "../arrays/limits.js";
import { storedTypeOf, type NumberKind, type StoredType } from "../arrays/pixel-types.js";
import { damaged, requireBytes, unsupported } from "../binary.js";
import type { Directory } from "./directories.js";
import { SAMPLE_FORMAT } from "./tags.js";

export interface Page {
  directory: Directory;
  width: number;
  height: number;
  /** Values of each pixel, such as its colours. */
  samples: number;
  /** Each sample has a plane of its own. */
  planar: boolean;
  bits: number;
  /** The smallest type that holds `bits`. */
  type: StoredType;
}

/** A strip or tile. One at the right or lower edge may reach past the page. */
export interface Segment {
  offset: number;
  byteLength: number;
  plane: number;
  left: number;
  top: number;
  width: number;
  /** Its rows inside the page. */
  rows: number;
  /** The most bytes that it may expand to, padding included. */
  capacity: number;
}

export interface Encoding {
  compression: "none" | "lzw" | "deflate" | "packbits";
  predictor: "none" | "differences" | "floating-point";
  /** Each stored byte has its lowest bit first. */
  bitsReversed: boolean;
}

// prettier-ignore
const COMPRESSIONS: Readonly<Record<number, Encoding["compression"] | undefined>> = {
  1: "none", 5: "lzw", 8: "deflate", 32946: "deflate", 32773: "packbits",
};
// prettier-ignore
const FOREIGN_COMPRESSIONS: Readonly<Record<number, string | undefined>> = {
  2: "CCITT", 3: "CCITT", 4: "CCITT", 6: "JPEG", 7: "JPEG", 33003: "JPEG 2000", 33005: "JPEG 2000",
  34712: "JPEG 2000", 34925: "LZMA", 50000: "Zstandard", 50001: "WebP", 50002: "JPEG XL",
};
const PREDICTORS = [undefined, "none", "differences", "floating-point"] as const;
const YCBCR = 6;
const MAX_SAMPLES = 0xffff;
const REMEDY = "Save it as a grey TIFF, uncompressed or with LZW or Deflate.";

export async function describePage(directory: Directory): Promise<Page> {
  const width = await directory.integer("width", 0);
  const height = await directory.integer("height", 0);
  const samples = await directory.integer("samples", 1);
  if (width * height * samples === 0 || samples > MAX_SAMPLES) {
    throw damaged(`a page has ${width}×${height} pixels of ${samples} samples`);
  }
  requirePlaneSize(width, height);
  const [bits = 1, ...otherBits] = await directory.integers("bits", Math.min(samples, 4));
  const format = await directory.integer("sampleFormat", SAMPLE_FORMAT.uint);
  const kind = (Object.keys(SAMPLE_FORMAT) as NumberKind[]).find(
    (key) => SAMPLE_FORMAT[key] === format,
  );
  const wholeBits = kind === "float" ? bits : ([8, 16, 32].find((size) => size >= bits) ?? bits);
  const type =
    kind && bits > 0 && otherBits.every((other) => other === bits) && storedTypeOf(kind, wholeBits);
  if (!type) {
    throw unsupported(
      `lumitau cannot read its values of ${bits} bits in sample format ${format}. Save them as 16-bit integers or float32.`,
    );
  }
  const planar = samples > 1 && (await directory.integer("planar", 1)) === 2;
  return { directory, width, height, samples, planar, bits, type };
}

export function pageText({ width, height, samples, planar, bits, type }: Page): string {
  const colours = samples > 1 ? ` in ${samples} ${planar ? "planes" : "samples"}` : "";
  return `${width}×${height} pixels of ${type.replace(/\d+/, String(bits))}${colours}`;
}

/** The stored bytes of a row of `width` pixels, before compression. */
export function rowBytesOf(page: Page, width: number): number {
  return Math.ceil((width * (page.planar ? 1 : page.samples) * page.bits) / 8);
}

export async function readEncoding({ directory, bits, type }: Page): Promise<Encoding> {
  const code = await directory.integer("compression", 1);
  const compression = COMPRESSIONS[code];
  const cannotRead = (what: string) =>
    unsupported(`lumitau cannot read a TIFF with ${what}. ${REMEDY}`);
  if (!compression) throw cannotRead(`${FOREIGN_COMPRESSIONS[code] ?? `type ${code}`} compression`);
  if ((await directory.integer("photometric", 1)) === YCBCR) throw cannotRead("YCbCr colours");
  if ((await directory.integer("depth", 1)) > 1) throw cannotRead("three-dimensional tiles");
  const predictorCode = compression === "none" ? 1 : await directory.integer("predictor", 1);
  const predictor = PREDICTORS.at(predictorCode);
  if (!predictor || (predictor !== "none" && !type.endsWith(`t${bits}`))) {
    throw cannotRead(`predictor ${predictorCode} on ${bits} bits`);
  }
  return { compression, predictor, bitsReversed: (await directory.integer("fillOrder", 1)) === 2 };
}

/** Also checks that the file has the bytes for them, so that nothing is allocated in vain. */
export async function readSegments(page: Page, { compression }: Encoding): Promise<Segment[]> {
  const { directory, height } = page;
  const tiled = directory.count("tileWidth") > 0;
  const width = tiled ? await directory.integer("tileWidth", 0) : page.width;
  const declaredRows = (await directory.integer(tiled ? "tileHeight" : "stripRows", 0)) || height;
  const rows = tiled ? declaredRows : Math.min(height, declaredRows);
  requirePlaneSize(width, rows);
  const [across, down] = [Math.ceil(page.width / width), Math.ceil(height / rows)];
  const count = across * down * (page.planar ? page.samples : 1);
  const parts = tiled ? "tiles" : "strips";
  if (width === 0) throw damaged("its tiles have no width");
  requireAtMost(MAX_PLANES, count, `${parts} for a page`);
  const inTileTags = directory.count("tileOffsets") > 0;
  const offsets = await directory.integers(inTileTags ? "tileOffsets" : "stripOffsets", count);
  const byteLengths = await directory.integers(inTileTags ? "tileBytes" : "stripBytes", count);
  if (offsets.length < count)
    throw damaged(`a page needs ${count} ${parts}, but lists ${offsets.length}`);
  const rowBytes = rowBytesOf(page, width);

  return offsets.map((offset, i) => {
    const top = (Math.floor(i / across) % down) * rows;
    const place = {
      plane: Math.floor(i / (across * down)),
      left: (i % across) * width,
      top,
      width,
      rows: Math.min(rows, height - top),
    };
    const needed = place.rows * rowBytes;
    const listed = byteLengths.at(i) ?? (compression === "none" ? needed : 0);
    if (offset === 0 || needed > listed * (compression === "none" ? 1 : MAX_COMPRESSION)) {
      throw damaged(
        `one of its ${parts} has ${listed} bytes, too few for ${width}×${place.rows} pixels`,
      );
    }
    // No codec doubles its data, so whatever lies beyond that is not needed.
    const byteLength =
      compression === "none" ? needed : Math.min(listed, 2 * rows * rowBytes + 1024);
    requireBytes(directory.file.source, offset + byteLength, "its pixels");
    return {
      offset,
      byteLength,
      capacity: Math.min(rows * rowBytes, byteLength * MAX_COMPRESSION),
      ...place,
    };
  });
}
