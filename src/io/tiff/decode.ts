// Turns a page's strips or tiles into values.
import type { NumericArray } from "../../core/images.js";
import * as codecs from "../../wasm/codecs.js";
import { withWorkspace, type Workspace } from "../../wasm/workspace.js";
import { bytesPerValue } from "../arrays/pixel-types.js";
import { copyRows } from "../arrays/planes.js";
import { asPixels, fillRaw, type RawValues } from "../arrays/raw.js";
import { damaged, readExactly } from "../binary.js";
import { inflateZlib } from "../inflate.js";
import {
  readEncoding,
  readSegments,
  rowBytesOf,
  type Encoding,
  type Page,
  type Segment,
} from "./page.js";

/** Segments that follow one another are read together, up to this size. */
const RUN_BYTES = 2 ** 23;
const LARGEST_GAP_BYTES = 64;

/** The page's values as one plain run of the file, if that is how they are stored. */
export function asRawValues(
  page: Page,
  encoding: Encoding,
  segments: Segment[],
): RawValues | undefined {
  const plain =
    encoding.compression === "none" &&
    !encoding.bitsReversed &&
    page.bits === 8 * bytesPerValue(page.type);
  const joined = segments.every(
    ({ offset, width }, i) =>
      width === page.width && (i === 0 || offset === segmentEnd(segments[i - 1])),
  );
  const { source, littleEndian } = page.directory.file;
  return plain && joined
    ? { source, littleEndian, offset: segments[0].offset, type: page.type }
    : undefined;
}

/** Fills `target` with a page's values: row after row, and plane after plane if it is planar. */
export async function decodePage(page: Page, target: NumericArray): Promise<void> {
  const encoding = await readEncoding(page);
  const segments = await readSegments(page, encoding);
  const raw = asRawValues(page, encoding, segments);
  if (raw) return fillRaw(raw, target, 0);

  const samples = page.planar ? 1 : page.samples;
  for (const run of adjacentSegments(segments)) {
    const start = run[0].offset;
    const bytes = await readExactly(
      page.directory.file.source,
      start,
      segmentEnd(run[run.length - 1]) - start,
      "its pixels",
    );
    await withWorkspace((workspace) => {
      for (const segment of run) {
        const { plane, top, left, width, rows } = segment;
        const corner = ((plane * page.height + top) * page.width + left) * samples;
        const shape = {
          width: Math.min(width, page.width - left) * samples,
          height: rows,
          stride: width * samples,
        };
        workspace.scope(() => {
          const stored = bytes.subarray(segment.offset - start, segmentEnd(segment) - start);
          const expanded = expand(
            workspace,
            stored,
            encoding,
            rows * rowBytesOf(page, width),
            segment.capacity,
          );
          const values = asPixels(
            workspace,
            restore(workspace, expanded, page, encoding, segment),
            page.type,
          );
          copyRows(target.subarray(corner), page.width * samples, workspace.view(values), shape);
        });
      }
    });
  }
}

function segmentEnd({ offset, byteLength }: Segment): number {
  return offset + byteLength;
}

function adjacentSegments(segments: readonly Segment[]): Segment[][] {
  const runs = [[segments[0]]];
  for (const segment of segments.slice(1)) {
    const run = runs[runs.length - 1];
    const gap = segment.offset - segmentEnd(run[run.length - 1]);
    if (gap >= 0 && gap <= LARGEST_GAP_BYTES && segmentEnd(segment) - run[0].offset <= RUN_BYTES)
      run.push(segment);
    else runs.push([segment]);
  }
  return runs;
}

function expand(
  workspace: Workspace,
  stored: Uint8Array,
  encoding: Encoding,
  length: number,
  capacity: number,
): codecs.Bytes {
  const { compression, bitsReversed } = encoding;
  const source = codecs.copyBytesIn(workspace, stored);
  if (bitsReversed) codecs.lookUpBytes(workspace, source, workspace.copyIn(reversedBytes()));
  if (compression === "none") return source;
  const target = codecs.allocateBytes(workspace, capacity);
  const decode = { lzw: codecs.decodeLzw, packbits: codecs.decodePackBits, deflate: inflateZlib }[
    compression
  ];
  const written = decode(workspace, target, source);
  if (written < length)
    throw damaged(`a compressed strip or tile gives ${written} of its ${length} bytes`);
  return { ...target, length };
}

function reversedBytes(): Uint8Array {
  const table = new Uint8Array(256);
  for (let byte = 1; byte < 256; byte++) table[byte] = (table[byte >> 1] >> 1) | ((byte & 1) << 7);
  return table;
}

/** Undoes packing, byte order and prediction, which leaves whole little-endian values. */
function restore(
  workspace: Workspace,
  bytes: codecs.Bytes,
  page: Page,
  { predictor }: Encoding,
  { rows, width }: Segment,
): codecs.Bytes {
  const samples = page.planar ? 1 : page.samples;
  const valueBytes = bytesPerValue(page.type);
  const layout = { rows, rowValues: width * samples, valueBytes };
  const { littleEndian } = page.directory.file;
  if (page.bits < 8 * valueBytes) {
    // Three whole bytes follow the file's byte order, whereas packed bits never do.
    const format = {
      bits: page.bits,
      signed: page.type.startsWith("int"),
      littleEndian: littleEndian && page.bits === 24,
    };
    return codecs.unpackBits(workspace, bytes, layout, format);
  }
  if (predictor === "floating-point") {
    codecs.undoDifferences(
      workspace,
      bytes,
      { rows, rowValues: layout.rowValues * valueBytes, valueBytes: 1 },
      samples,
    );
    return codecs.joinBytePlanes(workspace, bytes, layout);
  }
  if (!littleEndian) codecs.swapBytes(workspace, bytes, valueBytes);
  if (predictor === "differences") codecs.undoDifferences(workspace, bytes, layout, samples);
  return bytes;
}
