import type { NumericArray } from "../../core/images.js";
import type { Block } from "../../wasm/arena.js";
import {
  copyBytesIn,
  doublesFromLongs,
  floatsFromHalves,
  swapBytes,
  type Bytes,
} from "../../wasm/codecs.js";
import { withWorkspace, type Workspace } from "../../wasm/workspace.js";
import { bytesOf, readExactly } from "../binary.js";
import type { Source } from "../source.js";
import { bytesPerValue, PIXEL_ARRAYS, widenedType, type StoredType } from "./pixel-types.js";

/** Values that lie end to end in a file. */
export interface RawValues {
  source: Source;
  offset: number;
  type: StoredType;
  littleEndian: boolean;
}

/** Reading in pieces keeps a second copy of a large stack out of memory. */
const PIECE_VALUES = 2 ** 21;

/** Little-endian bytes as values of a pixel type. */
export function asPixels(
  workspace: Workspace,
  bytes: Bytes,
  type: StoredType,
): Block<NumericArray> {
  if (type === "float16") return floatsFromHalves(workspace, bytes);
  if (type === "int64" || type === "uint64")
    return doublesFromLongs(workspace, bytes, type === "int64");
  return { ...bytes, length: bytes.length / bytesPerValue(type), type: PIXEL_ARRAYS[type] };
}

/** Puts stored values at the start of `target`, whose type may be wider. */
export async function storeValues(
  target: NumericArray,
  bytes: Uint8Array,
  { type, littleEndian }: Pick<RawValues, "type" | "littleEndian">,
): Promise<void> {
  if (littleEndian && type === widenedType(type) && target instanceof PIXEL_ARRAYS[type]) {
    return bytesOf(target).set(bytes);
  }
  await withWorkspace((workspace) => {
    const block = copyBytesIn(workspace, bytes);
    if (!littleEndian) swapBytes(workspace, block, bytesPerValue(type));
    target.set(workspace.view(asPixels(workspace, block, type)));
  });
}

/** Consecutive parts of `values`, each small enough for a workspace that is kept. */
export function* piecesOf(values: NumericArray): Generator<NumericArray> {
  for (let start = 0; start < values.length; start += PIECE_VALUES)
    yield values.subarray(start, start + PIECE_VALUES);
}

export async function fillRaw(raw: RawValues, target: NumericArray, start: number): Promise<void> {
  const size = bytesPerValue(raw.type);
  let offset = raw.offset + start * size;
  for (const piece of piecesOf(target)) {
    await storeValues(
      piece,
      await readExactly(raw.source, offset, piece.length * size, "its values"),
      raw,
    );
    offset += piece.length * size;
  }
}
