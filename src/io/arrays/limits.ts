// docs/formats.md states these.
import { LumitauError } from "../../core/errors.js";

/** 16384 × 16384. */
const MAX_PLANE_PIXELS = 2 ** 28;
/** One point of a series, or one volume: 4096 × 4096 × 32 in double precision. */
export const MAX_POINT_BYTES = 2 ** 32;
export const MAX_PLANES = 2 ** 20;
/** A photon counter's image, after its bins are summed. */
export const MAX_HISTOGRAM_BYTES = 2 ** 31;
export const MAX_BINS = 2 ** 20;
/** The curves, images or blocks of one file. */
export const MAX_CHANNELS = 4096;
export const MAX_TAGS = 2 ** 20;
export const MAX_SCANS = 2 ** 20;
export const MAX_SCAN_SIDE = 2 ** 14;
export const MAX_LINE_RECORDS = 2 ** 24;
export const MAX_ARRAYS = 10_000;
export const MAX_REGIONS = 10_000;
export const MAX_AXES = 8;
export const MAX_NESTING = 16;
export const MAX_METADATA_BYTES = 2 ** 27;
/** Neither Deflate nor LZW can shrink data further, so a larger declared size is false. */
export const MAX_COMPRESSION = 1400;

/** `what` names the things counted, in the plural. */
export function requireAtMost(limit: number, count: number, what: string): void {
  if (count <= limit) return;
  throw new LumitauError(
    "too-large",
    `It declares ${count} ${what}, but the limit is ${limit}. If the file is sound, save a part of it.`,
  );
}

export function requirePlaneSize(width: number, height: number): void {
  if (width * height <= MAX_PLANE_PIXELS) return;
  throw new LumitauError(
    "too-large",
    `It declares a size of ${width}×${height} pixels, which is too large: the limit is 16384×16384, or as many pixels in another shape. If the file is sound, crop or bin it.`,
  );
}
