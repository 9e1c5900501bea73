import { deflateSync, inflateSync } from "fflate";
import type { NumericArray } from "../../../src/core/images.js";
import type { Block } from "../../../src/wasm/arena.js";
import * as codecs from "../../../src/wasm/codecs.js";
import { Inflater, READ_AHEAD_BYTES, WRITE_AHEAD_BYTES } from "../../../src/wasm/inflate.js";
import type { Workspace } from "../../../src/wasm/workspace.js";
import { encodeLzw, encodePackBits } from "../../support/compressors.js";
import { bitsAt, plainCrc32, plainHalf, plainLzw, plainPackBits } from "../decoders.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

interface Size {
  rows: number;
  /** Values of up to eight bytes in a row. */
  columns: number;
}

/** Both versions get a fresh copy of the same bytes, and must agree exactly. */
function codecCase(
  name: string,
  kernel: (workspace: Workspace, bytes: codecs.Bytes, size: Size) => Block<NumericArray> | number[],
  plain: (bytes: Uint8Array, size: Size) => ArrayLike<number>,
  encode = (bytes: Uint8Array) => bytes,
): KernelCase {
  return {
    name,
    tolerance: 0,
    prepare(workspace, which) {
      const size = which === "test" ? { rows: 45, columns: 37 } : { rows: 256, columns: 512 };
      const input = encode(Uint8Array.from(randomValues(8 * size.rows * size.columns, 1, 0, 256)));
      let [actual, expected]: ArrayLike<number>[] = [];
      const run = () => {
        const result = kernel(workspace, codecs.copyBytesIn(workspace, input), size);
        return Array.isArray(result) ? result : workspace.copyOut(result);
      };
      return {
        kernel: () => (actual = workspace.scope(run)),
        plain: () => (expected = plain(input.slice(), size)),
        results: () => [actual, expected],
      };
    },
  };
}

function decoderCase(
  decode: typeof codecs.decodeLzw,
  encode: (bytes: Uint8Array) => Uint8Array,
  plain: (bytes: Uint8Array) => number[],
): KernelCase {
  return codecCase(
    decode.name,
    (workspace, bytes, { rows, columns }) => {
      const target = codecs.allocateBytes(workspace, 8 * rows * columns);
      return { ...target, length: decode(workspace, target, bytes) };
    },
    plain,
    // Long stretches of one value, between stretches of noise.
    (bytes) => encode(bytes.map((byte, i) => (i % 1000 < 300 ? 7 : byte >> 2))),
  );
}

function differencesCase(
  Type: typeof Uint8Array | typeof Uint16Array | typeof Uint32Array,
  samples: number,
): KernelCase {
  const valueBytes = Type.BYTES_PER_ELEMENT;
  const rowValuesOf = (columns: number) => (columns * 8) / valueBytes;
  return codecCase(
    `undoDifferences, ${8 * valueBytes} bits`,
    (workspace, bytes, { rows, columns }) => {
      codecs.undoDifferences(
        workspace,
        bytes,
        { rows, rowValues: rowValuesOf(columns), valueBytes },
        samples,
      );
      return bytes;
    },
    (bytes, { columns }) => {
      const values = new Type(bytes.buffer as ArrayBuffer);
      for (let i = 0; i < values.length; i++) {
        if (i % rowValuesOf(columns) >= samples) values[i] += values[i - samples];
      }
      return bytes;
    },
  );
}

const doublesIn = (bytes: codecs.Bytes) => ({
  ...bytes,
  length: bytes.length / 8,
  type: Float64Array,
});
const doublesOf = (bytes: Uint8Array) => new Float64Array(bytes.buffer);
/** Small whole numbers that often repeat, and some NaN. */
const asLabels = (bytes: Uint8Array) =>
  new Uint8Array(
    doublesOf(bytes).map((_, i) => (bytes[8 * i] < 9 ? NaN : bytes[8 * i] >> 7)).buffer,
  );
const TABLE = Uint8Array.from(randomValues(256, 2, 0, 256));
const runsOf = (bytes: Uint8Array) =>
  Uint32Array.from(
    { length: bytes.length / 4 },
    (_, i) => 16 * (i >> 1) + (i % 2) * (bytes[i] % 16),
  );

export const cases: KernelCase[] = [
  decoderCase(codecs.decodeLzw, encodeLzw, plainLzw),
  decoderCase(codecs.decodePackBits, encodePackBits, plainPackBits),
  differencesCase(Uint8Array, 2),
  differencesCase(Uint16Array, 1),
  differencesCase(Uint32Array, 1),
  codecCase(
    "joinBytePlanes",
    (workspace, bytes, { rows, columns }) =>
      codecs.joinBytePlanes(workspace, bytes, { rows, rowValues: 2 * columns, valueBytes: 4 }),
    (bytes, { columns }) =>
      bytes.map((_, i) => {
        const inRow = i % (8 * columns);
        return bytes[i - inRow + (3 - (i % 4)) * 2 * columns + (inRow >> 2)];
      }),
  ),
  codecCase(
    "unpackBits",
    (workspace, bytes, { rows, columns }) => {
      const values = codecs.unpackBits(
        workspace,
        bytes,
        { rows, rowValues: columns, valueBytes: 2 },
        { bits: 12 },
      );
      return { ...values, length: rows * columns, type: Uint16Array };
    },
    (bytes, { rows, columns }) =>
      new Uint16Array(rows * columns).map((_, i) =>
        bitsAt(
          bytes,
          8 * Math.floor(i / columns) * Math.ceil(1.5 * columns) + 12 * (i % columns),
          12,
        ),
      ),
  ),
  codecCase(
    "swapBytes",
    (workspace, bytes) => (codecs.swapBytes(workspace, bytes, 4), bytes),
    (bytes) => bytes.map((_, i) => bytes[i + 3 - 2 * (i % 4)]),
  ),
  codecCase(
    "flipBits",
    (workspace, bytes) => (codecs.flipBits(workspace, bytes, 0x8000), bytes),
    (bytes) => bytes.map((byte, i) => byte + 128 * (i % 2)),
  ),
  codecCase(
    "lookUpBytes",
    (workspace, bytes) => (codecs.lookUpBytes(workspace, bytes, workspace.copyIn(TABLE)), bytes),
    (bytes) => bytes.map((byte) => TABLE[byte]),
  ),
  codecCase(
    "bytesEqual",
    (workspace, bytes) =>
      [0, 1].map((change) => {
        const other = workspace.copyIn(workspace.copyOut(bytes));
        workspace.view(other)[bytes.length - 1] += change;
        return Number(codecs.bytesEqual(workspace, bytes, other));
      }),
    (bytes) =>
      [0, 1].map((change) => {
        const other = bytes.with(-1, bytes[bytes.length - 1] + change);
        return Number(bytes.every((byte, i) => byte === other[i]));
      }),
  ),
  codecCase(
    "clearTransparent",
    (workspace, bytes) => {
      codecs.clearTransparent(
        workspace,
        bytes,
        workspace.copyIn(workspace.copyOut(bytes).reverse()),
      );
      return bytes;
    },
    (bytes) => bytes.map((byte, i) => (bytes[bytes.length - 1 - i] ? byte : 0)),
  ),
  codecCase(
    "gatherPlane",
    (workspace, bytes, { rows, columns }) =>
      codecs.gatherPlane(workspace, bytes, {
        width: columns,
        height: rows,
        xStride: 8 * rows,
        yStride: 8,
      }),
    (bytes, { rows, columns }) =>
      new Uint8Array(rows * columns).map(
        (_, i) => bytes[8 * ((i % columns) * rows + Math.floor(i / columns))],
      ),
  ),
  ...[Uint16Array, Uint32Array].map((Type) =>
    codecCase(
      `gatherPlane, transposing ${8 * Type.BYTES_PER_ELEMENT} bits`,
      (workspace, bytes, { rows, columns }) =>
        codecs.gatherPlane<Uint16Array | Uint32Array>(
          workspace,
          { pointer: bytes.pointer, length: rows * columns, type: Type },
          { width: columns, height: rows, xStride: rows, yStride: 1 },
        ),
      (bytes, { rows, columns }) => {
        const values = new Type(bytes.buffer as ArrayBuffer, 0, rows * columns);
        return values.map((_, i) => values[(i % columns) * rows + Math.floor(i / columns)]);
      },
    ),
  ),
  codecCase(
    "inflateSome",
    (workspace, bytes, { rows, columns }) => {
      const wanted = 8 * rows * columns;
      const source = workspace.zeros(Uint8Array, bytes.length + READ_AHEAD_BYTES);
      workspace.write(source, workspace.view(bytes));
      const target = workspace.allocate(Uint8Array, wanted + WRITE_AHEAD_BYTES);
      const inflater = new Inflater(workspace);
      const length = inflater.inflate(target, { written: 0, wanted }, source, bytes.length);
      return { ...target, length };
    },
    (bytes) => inflateSync(bytes),
    (bytes) => deflateSync(bytes.map((byte, i) => (i % 1000 < 300 ? 7 : byte >> 5))),
  ),
  codecCase(
    "gatherPlane, transposing 16 bits",
    (workspace, bytes, { rows, columns }) =>
      codecs.gatherPlane(
        workspace,
        { ...bytes, length: bytes.length / 2, type: Uint16Array },
        { width: rows & ~7, height: columns & ~7, xStride: 4 * columns, yStride: 1 },
      ),
    (bytes, { rows, columns }) => {
      const [values, width] = [new Uint16Array(bytes.buffer), rows & ~7];
      return new Uint16Array(width * (columns & ~7)).map(
        (_, i) => values[(i % width) * 4 * columns + Math.floor(i / width)],
      );
    },
  ),
  codecCase(
    "doublesFromLongs",
    (workspace, bytes) => codecs.doublesFromLongs(workspace, bytes, true),
    (bytes) => Float64Array.from(new BigInt64Array(bytes.buffer), Number),
  ),
  codecCase(
    "floatsFromHalves",
    (workspace, bytes) => codecs.floatsFromHalves(workspace, bytes),
    (bytes) => Float32Array.from(new Uint16Array(bytes.buffer), plainHalf),
  ),
  codecCase(
    "rescaleValues",
    (workspace, bytes) => (
      codecs.rescaleValues(workspace, doublesIn(bytes), 0.3, -2),
      doublesIn(bytes)
    ),
    (bytes) => doublesOf(bytes).map((value) => 0.3 * value - 2),
    asLabels,
  ),
  codecCase(
    "tallyValues",
    (workspace, bytes) => {
      const totals = workspace.copyIn(Float64Array.of(0, Infinity, -Infinity, 0));
      codecs.tallyValues(workspace, totals, doublesIn(bytes));
      return totals;
    },
    (bytes) => {
      const finite = doublesOf(bytes).filter(Number.isFinite);
      const fold = (step: (a: number, b: number) => number) => finite.reduce((a, b) => step(a, b));
      return [fold((a, b) => a + b), fold(Math.min), fold(Math.max), finite.length];
    },
    asLabels,
  ),
  codecCase(
    "findRunStarts",
    (workspace, bytes) => codecs.findRunStarts(workspace, doublesIn(bytes)),
    (bytes) => {
      const values = doublesOf(bytes);
      return [...values.keys()].filter((i) => values[i] !== values[i - 1]);
    },
    asLabels,
  ),
  codecCase(
    "expandRuns",
    (workspace, bytes) => codecs.expandRuns(workspace, runsOf(workspace.view(bytes))),
    (bytes) => {
      const [runs, indices] = [runsOf(bytes), [] as number[]];
      for (let run = 0; run < runs.length; run += 2) {
        for (let i = runs[run]; i < runs[run + 1]; i++) indices.push(i);
      }
      return indices;
    },
  ),
  codecCase(
    "continueCrc32",
    (workspace, bytes) => [codecs.continueCrc32(workspace, 0, bytes)],
    (bytes) => [plainCrc32(bytes)],
  ),
];
