import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { significant } from "../../core/numbers.js";
import { timesPowerOfTen, unitExponent, LENGTH, TIME } from "../../core/units.js";
import type { Scales, AxisExtent } from "../arrays/stored-array.js";
import type { FrameTiming } from "../timing.js";

/** How a file's metadata arranges pages into one array. */
export interface PageLayout {
  name?: string;
  /** The axes that run across pages, slowest first. */
  extents: AxisExtent[];
  /** All axes, a page's own included, where the pages are not the images. */
  arrayExtents?: AxisExtent[];
  /** The page of each plane. Without this, the planes are the pages in order. */
  pageNumbers?: number[];
  /** The description says nothing of how the pages are arranged. */
  plain?: boolean;
  /** The writer was given no axes, and only guessed which are rows, columns and colours. */
  guessed?: boolean;
  /** ImageJ stores a signed 16-bit value as that plus 32768. */
  offsetBinary?: boolean;
  calibration?: Scales;
  timing?: FrameTiming;
  /** When each plane was taken. */
  pageTimesSeconds?: number[];
  /** Why some frames seem to be lost. */
  gap?: Finding;
  findings?: Finding[];
}

const UNIT_WORDS: readonly (readonly [RegExp, string])[] = [
  [/^(microns?|micromet(er|re)s?|(\\u00b5|\\u03bc|\ufffd)m)$/i, "um"],
  [/^millimet(er|re)s?$/i, "mm"],
  [/^centimet(er|re)s?$/i, "cm"],
  [/^nanomet(er|re)s?$/i, "nm"],
  [/^met(er|re)s?$/i, "m"],
  [/^sec(ond)?s?$/i, "s"],
  [/^msec$/i, "ms"],
];

function inUnits(
  value: number,
  unit: string,
  dimension: typeof TIME,
  exponent: number,
): number | undefined {
  const power = unitExponent(UNIT_WORDS.find(([word]) => word.test(unit))?.[1] ?? unit, dimension);
  if (power === undefined || !(value > 0 && value < Infinity)) return undefined;
  // A resolution is stored as its reciprocal, which leaves noise in the last digits.
  return timesPowerOfTen(significant(value, 12), power - exponent);
}

/** Undefined unless it is a positive length in a known unit. */
export function micrometresOf(value: number, unit: string): number | undefined {
  return inUnits(value, unit, LENGTH, -6);
}

/** Undefined unless it is a positive time in a known unit. */
export function secondsOf(value: number, unit: string): number | undefined {
  if (/^min(ute)?s?$/i.test(unit)) return inUnits(60 * value, "s", TIME, 0);
  return /^h(r|our)?s?$/i.test(unit)
    ? inUnits(3600 * value, "s", TIME, 0)
    : inUnits(value, unit, TIME, 0);
}

export function pixelSizeOf(
  xMicrometres: number | undefined,
  yMicrometres = xMicrometres,
): Scales["pixelSize"] {
  return xMicrometres && yMicrometres ? { xMicrometres, yMicrometres } : undefined;
}

/** Frames that are missing would shift the phases of all that follow. */
export function fewerPages(planes: number, pages: number): LumitauError {
  const message = `Its description counts ${planes} images, but it has pages for ${pages}. If none is lost, save it again with ImageJ or tifffile.`;
  return new LumitauError("unreadable-file", message);
}
