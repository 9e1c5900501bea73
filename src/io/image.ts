import { concerning, LumitauError } from "../core/errors.js";
import { remarksOf, type Remarks } from "../core/finding.js";
import type { Image, NumericArray, PixelSize } from "../core/images.js";
import { chooseArray, rankOf } from "./arrays/choose.js";
import { longAxes, shapeText, type StoredArray } from "./arrays/stored-array.js";
import { openCounterFile } from "./counters/open.js";
import { counterSeries } from "./counters/series.js";
import type { CounterFile } from "./counters/types.js";
import { openArrays } from "./open-arrays.js";
import type { Source } from "./source.js";
import { findingsOn, SEVERAL_ARRAYS_REMEDY, volumeOf, type ArrayOptions } from "./volume.js";

/** An image from a file. */
export interface StoredImage extends Image<NumericArray>, Remarks {
  pixelSize?: PixelSize;
}

async function photonImage(file: CounterFile): Promise<StoredImage> {
  const { pixelSize, findings, readPoint } = await counterSeries(file, { bins: 1 });
  const { data, width, height } = await readPoint(0);
  if (data.length === 1)
    throw new LumitauError("invalid-input", "It holds curves, but an image is needed.");
  const remarks = remarksOf(findings.filter(({ code }) => !code.endsWith("-summed")));
  return { data, width, height, pixelSize, ...remarks };
}

/**
 * Reads one plane, such as a mask, a label image or a dark frame. Grey that was saved in colour is
 * read as grey, and transparent pixels as 0. A photon counter's image gives each pixel's photons.
 *
 * @example
 * const mask = await readImage(sourceFromBlob("mask.png", await openAsBlob("mask.png")));
 */
export function readImage(source: Source, { dataset }: ArrayOptions = {}): Promise<StoredImage> {
  return concerning(source.name, async () => {
    const counted = await openCounterFile([source]);
    if (counted) return photonImage(counted);
    const { arrays } = await openArrays(source);
    const isPlane = (array: StoredArray) => rankOf(array) === 2;
    const array = chooseArray(arrays, dataset, [isPlane], SEVERAL_ARRAYS_REMEDY);
    if (rankOf(array) > 2) {
      const message = `Its shape is ${shapeText(longAxes(array))}, but a single image is needed.`;
      throw new LumitauError("invalid-input", message);
    }
    // An image lies over frames, which are read in the order in which they are stored.
    const axes = array.axes.map((axis) => ({ ...axis, descending: false }));
    const { data, width, height } = await volumeOf({ ...array, axes });
    return {
      data,
      width,
      height,
      pixelSize: array.calibration?.pixelSize,
      ...remarksOf(findingsOn(array)),
    };
  });
}
