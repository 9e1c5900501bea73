import { LumitauError } from "../../core/errors.js";
import type { NumericArray } from "../../core/images.js";

export const PIXEL_ARRAYS = {
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  uint32: Uint32Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** The type of the values that a reader hands out. */
export type PixelType = keyof typeof PIXEL_ARRAYS;

/** The type of the values in a file. Those that no kernel takes are widened when they are read. */
export type StoredType = PixelType | "int64" | "uint64" | "float16";

export type NumberKind = "uint" | "int" | "float";

export function storedTypeOf(kind: NumberKind, bits: number): StoredType | undefined {
  const known = kind === "float" ? [16, 32, 64] : [8, 16, 32, 64];
  return known.includes(bits) ? (`${kind}${bits}` as StoredType) : undefined;
}

export function widenedType(type: StoredType): PixelType {
  if (type === "float16") return "float32";
  return type === "int64" || type === "uint64" ? "float64" : type;
}

export function bytesPerValue(type: StoredType): number {
  return Number(type.replace(/\D+/, "")) / 8;
}

export function allocatePixels(type: PixelType, length: number): NumericArray {
  try {
    return new PIXEL_ARRAYS[type](length);
  } catch (cause) {
    const gibibytes = ((length * bytesPerValue(type)) / 2 ** 30).toFixed(1);
    const message = `Its frames need ${gibibytes} GiB of memory, which is not to be had here. Crop or bin them.`;
    throw new LumitauError("too-large", message, { cause });
  }
}

export function pixelTypeOf(values: NumericArray): PixelType {
  const types = Object.keys(PIXEL_ARRAYS) as PixelType[];
  const type =
    values instanceof Uint8ClampedArray
      ? "uint8"
      : types.find((key) => values instanceof PIXEL_ARRAYS[key]);
  if (type) return type;
  throw new LumitauError(
    "invalid-input",
    "The data must be a typed array, such as a Float32Array.",
  );
}
