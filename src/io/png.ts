// fast-png decodes. It inflates without limit, and fills a short last row with zeros, so the rows
// are inflated here and handed to it uncompressed.
import { sum } from "d3-array";
import { decode, type DecodedPng } from "fast-png";
import { zlibSync } from "fflate";
import { joinBytes } from "../core/bytes.js";
import type { NumericArray } from "../core/images.js";
import { continueCrc32, copyBytesIn, lookUpBytes, unpackBits } from "../wasm/codecs.js";
import { withWorkspace } from "../wasm/workspace.js";
import { MAX_PLANES, requireAtMost, requirePlaneSize } from "./arrays/limits.js";
import { rowMajor, type StoredArray } from "./arrays/stored-array.js";
import {
  asciiOf,
  damaged,
  decoding,
  readExactly,
  requireBytes,
  unsupported,
  viewOf,
} from "./binary.js";
import { inflatedSource } from "./inflate.js";
import { sourceFromBytes, type Source } from "./source.js";

interface Header {
  width: number;
  height: number;
  bits: number;
  channels: number;
  interlaced: boolean;
}

const SIGNATURE_BYTES = 8;
/** A chunk's length and name come before its content, and its checksum after. */
const [BEFORE_CONTENT, AFTER_CONTENT] = [8, 4];
const MAX_FILE_BYTES = 2 ** 30;
/** By colour type. */
const CHANNELS = [1, 0, 3, 1, 2, 0, 4];
const DESCRIBING_CHUNKS = ["PLTE", "tRNS"];
/** The first column and row of each pass of an interlaced image, and its steps along both. */
// prettier-ignore
const PASSES = [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

export async function openPng(source: Source): Promise<StoredArray[]> {
  const start = viewOf(await readExactly(source, 0, 29, "its header"));
  const [width, height, bits] = [start.getUint32(16), start.getUint32(20), start.getUint8(24)];
  const header = {
    width,
    height,
    bits,
    channels: CHANNELS.at(start.getUint8(25)) ?? 0,
    interlaced: start.getUint8(28) > 0,
  };
  const { channels, interlaced } = header;
  if (width * height * channels === 0) throw damaged("its header is invalid");
  requirePlaneSize(width, height);
  requireAtMost(MAX_FILE_BYTES, source.size, "bytes");
  if (interlaced && bits < 8) {
    throw unsupported(
      `lumitau cannot read an interlaced PNG of ${bits} bits. Save it without interlacing.`,
    );
  }
  let values: Promise<NumericArray> | undefined;
  return [
    {
      name: "",
      axes: rowMajor([
        { length: height, name: "y" },
        { length: width, name: "x" },
        { length: channels, name: "colour" },
      ]),
      convention: "pages",
      pixelType: bits === 16 ? "uint16" : "uint8",
      hasOpacity: channels % 2 === 0,
      async fill(target, first) {
        target.set(
          (await (values ??= decodePng(source, header))).subarray(first, first + target.length),
        );
      },
    },
  ];
}

async function decodePng(source: Source, header: Header): Promise<NumericArray> {
  const bytes = await readExactly(source, 0, source.size, "its pixels");
  const chunks = listChunks(bytes);
  const stream = joinBytes(
    chunks
      .filter(({ name }) => name === "IDAT")
      .map(({ whole }) => whole.subarray(BEFORE_CONTENT, -AFTER_CONTENT)),
  );
  const length = inflatedBytes(header);
  const inflated = inflatedSource(sourceFromBytes(source.name, stream), { kind: "zlib" });
  const rows = await inflated.read(0, length + 1);
  if (rows.length !== length) {
    throw damaged(`its data does not match its size of ${header.width}×${header.height} pixels`);
  }
  const describing = chunks.filter(({ name }, i) => i === 0 || DESCRIBING_CHUNKS.includes(name));
  for (const { whole } of describing) await checkChunk(whole);
  const file = joinBytes([
    bytes.subarray(0, SIGNATURE_BYTES),
    ...describing.map(({ whole }) => whole),
    ...uncheckedChunk("IDAT", zlibSync(rows, { level: 0 })),
    ...uncheckedChunk("IEND", new Uint8Array()),
  ]);
  return pixelValues(decoding("its image", () => decode(file)));
}

async function checkChunk(whole: Uint8Array): Promise<void> {
  const checksum = await withWorkspace((workspace) =>
    continueCrc32(workspace, 0, copyBytesIn(workspace, whole.subarray(4, -AFTER_CONTENT))),
  );
  if (checksum !== viewOf(whole).getUint32(whole.length - AFTER_CONTENT))
    throw damaged("its header fails its checksum");
}

function uncheckedChunk(name: string, content: Uint8Array): Uint8Array[] {
  const start = new TextEncoder().encode(`    ${name}`);
  viewOf(start).setUint32(0, content.length);
  return [start, content, new Uint8Array(AFTER_CONTENT)];
}

function listChunks(bytes: Uint8Array): { name: string; whole: Uint8Array }[] {
  const chunks = [];
  for (let at = SIGNATURE_BYTES, name = ""; name !== "IEND";) {
    requireBytes({ size: bytes.length }, at + BEFORE_CONTENT, "its pixels");
    const end = at + BEFORE_CONTENT + viewOf(bytes).getUint32(at) + AFTER_CONTENT;
    name = asciiOf(bytes.subarray(at + 4, at + BEFORE_CONTENT));
    requireAtMost(
      MAX_PLANES,
      chunks.push({ name, whole: bytes.subarray(at, end) }),
      "chunks or more",
    );
    at = end;
  }
  if (chunks[0].name !== "IHDR") throw damaged("its header is invalid");
  return chunks;
}

/** Each row starts with a byte that names its filter. */
function inflatedBytes({ width, height, bits, channels, interlaced }: Header): number {
  return sum(interlaced ? PASSES : [[0, 0, 1, 1]], ([left, top, xStep, yStep]) => {
    const columns = Math.ceil((width - left) / xStep);
    return columns > 0
      ? Math.ceil((height - top) / yStep) * (1 + Math.ceil((columns * channels * bits) / 8))
      : 0;
  });
}

async function pixelValues({
  data,
  width,
  height,
  depth,
  channels,
  palette,
}: DecodedPng): Promise<NumericArray> {
  if (depth === 16 || channels > 1) return data;
  return withWorkspace((workspace) => {
    const packed = copyBytesIn(workspace, data);
    const values = unpackBits(
      workspace,
      packed,
      { rows: height, rowValues: width, valueBytes: 1 },
      { bits: depth },
    );
    if (palette) lookUpBytes(workspace, values, workspace.copyIn(paletteValues(palette)));
    return workspace.copyOut(values);
  });
}

/** A palette of greys stands for those greys, and one of colours for its indices, as labels do. */
function paletteValues(palette: readonly number[][]): Uint8Array {
  const grey = palette.every(([red, green, blue]) => red === green && green === blue);
  return Uint8Array.from({ length: 256 }, (_, index) => {
    const [red, , , opacity] = palette.at(index) ?? [index];
    return opacity === 0 ? 0 : grey ? red : index;
  });
}
