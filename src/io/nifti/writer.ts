import { NIFTI1 } from "nifti-reader-js";
import { LumitauError } from "../../core/errors.js";
import type { NumericArray, Volume } from "../../core/images.js";
import { option, words } from "../../core/message.js";
import { pixelTypeOf } from "../arrays/pixel-types.js";
import { bytesOf, requireShape } from "../binary.js";
import { DATA_TYPE_CODES } from "./data-types.js";

/** Where a volume lies. */
export interface NiftiOptions {
  /** One step for all axes, or those along x, y and z. */
  spacingMillimetres: number | readonly number[];
  /** The position of the first sample. Default: 0. */
  originMillimetres?: readonly number[];
  /** Its first 79 bytes are kept. */
  description?: string;
}

const LONGEST_AXIS = 2 ** 15 - 1;
const DESCRIPTION_BYTES = 79;
const VALUES_AT = 352;

/**
 * A NIfTI-1 file of a volume, in its own type of value, with x, y and z ascending.
 *
 * @example
 * await writeFile("mua.nii", encodeNifti(mua, { spacingMillimetres: 2, description: "mua, 1/mm" }));
 */
export function encodeNifti(volume: Volume<NumericArray>, options: NiftiOptions): Uint8Array {
  const { data, width, height, depth } = volume;
  const { spacingMillimetres: spacing, originMillimetres = [], description = "" } = options;
  requireShape([width, height, depth], data);
  if (Math.max(width, height, depth) > LONGEST_AXIS) {
    throw new LumitauError(
      "too-large",
      `NIfTI holds ${LONGEST_AXIS} samples along an axis, but the volume has ${width}×${height}×${depth}.`,
    );
  }
  const steps = [0, 1, 2].map(
    (axis) => (Array.isArray(spacing) ? (spacing[axis] ?? spacing[0]) : spacing) as number,
  );
  if (!steps.every((step) => step > 0)) {
    throw new LumitauError(
      "invalid-option",
      words`${option("spacingMillimetres")} is ${String(spacing)}, but must be positive.`,
    );
  }
  const origin = [0, 1, 2].map((axis) => originMillimetres.at(axis) ?? 0);
  const { read } = new TextEncoder().encodeInto(description, new Uint8Array(DESCRIPTION_BYTES));
  const header = Object.assign(new NIFTI1(), {
    littleEndian: true,
    magic: "n+1",
    dims: [3, width, height, depth, 1, 1, 1, 1],
    pixDims: [1, ...steps, 1, 1, 1, 1],
    datatypeCode: DATA_TYPE_CODES[pixelTypeOf(data)],
    numBitsPerVoxel: 8 * data.BYTES_PER_ELEMENT,
    vox_offset: VALUES_AT,
    xyzt_units: NIFTI1.UNITS_MM,
    description: description.slice(0, read),
    qform_code: NIFTI1.XFORM_SCANNER_ANAT,
    sform_code: NIFTI1.XFORM_SCANNER_ANAT,
    qoffset_x: origin[0],
    qoffset_y: origin[1],
    qoffset_z: origin[2],
    affine: steps.map((step, row) => [
      ...[0, 1, 2].map((column) => (column === row ? step : 0)),
      origin[row],
    ]),
  });
  const bytes = new Uint8Array(VALUES_AT + data.byteLength);
  bytes.set(new Uint8Array(header.toArrayBuffer()));
  bytes.set(bytesOf(data), VALUES_AT);
  return bytes;
}
