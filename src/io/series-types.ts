import { LumitauError } from "../core/errors.js";
import type { Remarks } from "../core/finding.js";
import type { PixelSize, Stack } from "../core/images.js";
import type { AxisOptions, OtherReading } from "./arrays/axes.js";
import type { PixelType } from "./arrays/pixel-types.js";
import type { FrameTiming } from "./timing.js";

/** How to read a file that does not say so itself. */
export interface SeriesOptions extends AxisOptions {
  /** The array's name, in a file that holds several. */
  dataset?: string;
  /** Reads files or frames of which some seem to be missing, with a warning. */
  force?: boolean;
  /** The most bins that a photon counter's are summed to. Default: 256 for an image, and all for a curve. */
  bins?: number;
  /** Makes a series of a photon counter's repeated scans, with this many in each point. Default: all. */
  scansPerPoint?: number;
}

/** One or more acquisitions of the same size. It holds nothing open. */
export interface Series extends Remarks {
  /** In pixels. */
  width: number;
  /** In pixels. */
  height: number;
  /** At each point. */
  frames: number;
  /** Times, depths or line positions; 1 for a single acquisition. */
  points: number;
  pixelType: PixelType;
  /** The bits that the file stores for a value. */
  bitDepth: number;
  /** The largest count that the file can hold, where that is less than its pixel type's. */
  saturation?: number;
  pixelSize?: PixelSize;
  /** Where the file says that its points are evenly spaced times. */
  pointStepSeconds?: number;
  /** Each point's start after the first's, where the file's planes state their own times. */
  pointTimesSeconds?: number[];
  /** Where the file says that its points are depths. */
  pointSpacingMicrometres?: number;
  /** As far as the file states it. */
  timing?: FrameTiming;
  /** Which of the file's several channels is read, counted from 1. */
  channel?: number;
  /** The role of each axis, as the `axes` option would give it. */
  axes: string;
  /** One sentence on how the axes were decided. */
  reading: string;
  /** Present if only the format's convention says at which end of the array the frames are. */
  otherReading?: OtherReading;

  /** Reads the frames of one point, counted from 0, and little else of the file. */
  readPoint: (point: number) => Promise<Stack>;
}

export function requirePoint(point: number, points: number): void {
  if (Number.isInteger(point) && point >= 0 && point < points) return;
  const message = `There is no point ${point}: they run from 0 to ${points - 1}.`;
  throw new LumitauError("invalid-option", message);
}
