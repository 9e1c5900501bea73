import { concerning, LumitauError } from "../core/errors.js";
import { remarksOf, type Finding, type Remarks } from "../core/finding.js";
import type { NumericArray, Volume } from "../core/images.js";
import { timesPowerOfTen } from "../core/units.js";
import { findImageAxes } from "./arrays/axes.js";
import { chooseArray, rankOf } from "./arrays/choose.js";
import { readGreyPlanes } from "./arrays/colour.js";
import { MAX_PLANES, MAX_POINT_BYTES, requireAtMost, requirePlaneSize } from "./arrays/limits.js";
import { bytesPerValue } from "./arrays/pixel-types.js";
import { countValues, longAxes, shapeText, type StoredArray } from "./arrays/stored-array.js";
import { gapError } from "./frame-names.js";
import { readingWarning } from "./messages.js";
import { openArrays } from "./open-arrays.js";
import type { Source } from "./source.js";
import { subjectOf } from "./sources.js";
import { fewerPages } from "./tiff/layout.js";

/** Which array to read. */
export interface ArrayOptions {
  /** The array's name, in a file that holds several. */
  dataset?: string;
}

/** A volume from a file, with its geometry where the file has one. */
export interface StoredVolume extends Volume<NumericArray>, Remarks {
  /** Along x, y and z. Where the file gives none for z, it is that of x. */
  spacingMillimetres?: [number, number, number];
  /** The position of the first sample. */
  originMillimetres?: [number, number, number];
}

export const SEVERAL_ARRAYS_REMEDY = "Save the one that you mean in a file of its own.";

/**
 * Reads a map of coefficients, a mask or labels, in two or three dimensions. Columns are x, rows
 * are y and pages are z; NIfTI's axes follow its own geometry.
 *
 * @example
 * const { data, depth, spacingMillimetres } = await readVolume(sourceFromBlob("head.nii", blob));
 */
export function readVolume(
  sources: Source | readonly Source[],
  { dataset }: ArrayOptions = {},
): Promise<StoredVolume> {
  return concerning(subjectOf(sources), async () => {
    const { arrays } = await openArrays(sources);
    const array = chooseArray(
      arrays,
      dataset,
      [(each) => rankOf(each) >= 2],
      SEVERAL_ARRAYS_REMEDY,
    );
    if (array.gap) throw gapError("invalid-input", array.gap, "Restore it.");
    for (const { length, run } of array.axes)
      if (run?.planned) throw fewerPages(run.planned, length);
    const { pixelSize, zStepMicrometres, originMillimetres } = array.calibration ?? {};
    const steps = pixelSize && [
      pixelSize.xMicrometres,
      pixelSize.yMicrometres,
      zStepMicrometres ?? pixelSize.xMicrometres,
    ];
    return {
      ...(await volumeOf(array)),
      spacingMillimetres: steps?.map((step) => timesPowerOfTen(step, -3)) as
        [number, number, number] | undefined,
      originMillimetres,
      ...remarksOf(findingsOn(array).map((finding) => ({ ...finding, severity: "note" }))),
    };
  });
}

/** What there is to say of an array that is read with no options. */
export function findingsOn({ findings = [], mayBeTransposed }: StoredArray): Finding[] {
  return mayBeTransposed ? [...findings, readingWarning("image-maybe-transposed")] : findings;
}

export async function volumeOf(array: StoredArray): Promise<Volume<NumericArray>> {
  const { x, y } = findImageAxes(array);
  const colour = longAxes(array).find(({ name }) => name === "colour");
  const others = longAxes(array).filter((axis) => ![x, y, colour].includes(axis));
  if (others.length > 1) {
    const message = `Its shape is ${shapeText(longAxes(array))}, but a volume has at most three axes.`;
    throw new LumitauError("invalid-input", message);
  }
  const z = others.at(0) ?? { length: 1, stride: 0 };
  requirePlaneSize(x.length, y.length);
  requireAtMost(MAX_PLANES, z.length, "slices");
  requireAtMost(MAX_POINT_BYTES, countValues(array.axes) * bytesPerValue(array.pixelType), "bytes");

  const offsets = Array.from({ length: z.length }, (_, page) => page * z.stride);
  const data = await readGreyPlanes(array, { x, y, colour }, offsets, "Save it as a grey image.");
  // Reversing a run flips every axis inside it, so the next smaller runs may need turning back.
  const flips = [z, y, x].map(({ descending }) => descending === true);
  for (const [i, run] of [data.length, x.length * y.length, x.length].entries()) {
    if (flips[i] === (i > 0 && flips[i - 1])) continue;
    for (let start = 0; start < data.length; start += run)
      data.subarray(start, start + run).reverse();
  }
  return { data, width: x.length, height: y.length, depth: z.length };
}
