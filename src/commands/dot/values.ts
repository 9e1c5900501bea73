// Parsers for the values of the `dot` commands' flags.
import { LumitauError } from "../../core/errors.js";
import { LENGTH, parseNumber, parseQuantity, timesPowerOfTen } from "../../core/units.js";
import type { FrameRange } from "../../io/curves/types.js";
import type { TimeWindow } from "../../tomography/curves/types.js";
import type { FitRange } from "../../tomography/fit/options.js";
import type { Coefficients } from "../../tomography/domain/problem.js";
import { listOf, parseSeconds } from "../values.js";

const WAVELENGTHS_NM = { shortest: 200, longest: 3000 };

const isWord = (text: string, word: string) => text.trim().toLowerCase() === word;

export const parseMillimetres = (text: string) => timesPowerOfTen(parseQuantity(text, LENGTH), 3);

/** Each has its unit, so a comma elsewhere is a decimal one. */
export const parseDistances = (text: string) => text.split(/(?<=m\s*)[,;]/i).map(parseMillimetres);

export const parseNanoseconds = (text: string) => timesPowerOfTen(parseSeconds(text), 9);

export const parsePercent = (text: string) => parseNumber(text.replace(/%\s*$/, ""));

function parseShare(text: string): number {
  if (text.trim().endsWith("%")) return timesPowerOfTen(parsePercent(text), -2);
  throw new LumitauError("invalid-option", `"${text}" has no % sign. Write it as in 80%,1%.`);
}

export function parseFitRange(text: string): FitRange {
  const [rise, tail] = listOf(parseShare, 2)(text);
  return { rise, tail };
}

export function parseTimeWindow(text: string): TimeWindow {
  const [fromNs, toNs] = listOf(parseNanoseconds, 2)(text);
  return { fromNs, toNs };
}

export function parseShift(text: string): number | "fit" {
  return isWord(text, "fit") ? "fit" : parseNanoseconds(text);
}

export function parseCoefficients(text: string): Coefficients {
  const [mua, musp] = listOf(parseNumber, 2)(text);
  return { mua, musp };
}

export function parseScale(text: string): "auto" | number | Coefficients {
  if (isWord(text, "auto")) return "auto";
  // No σ is 0, so 0,5 is one number.
  return /^\s*(0,)?[^,;]*$/.test(text) ? parseNumber(text) : parseCoefficients(text);
}

/** In nm, which a bare number also is. */
export function parseWavelength(text: string): number {
  const hasUnit = /m\s*$/i.test(text);
  const nm = hasUnit ? timesPowerOfTen(parseQuantity(text, LENGTH), 9) : parseNumber(text);
  const { shortest, longest } = WAVELENGTHS_NM;
  if (nm >= shortest && nm <= longest) return nm;
  const fault = `"${text}" is not between ${shortest} and ${longest} nm. Write it as in 690nm.`;
  throw new LumitauError("invalid-option", fault);
}

export function parseFrameRange(text: string): FrameRange {
  const [, from, to = from] = /^\s*(\d+)(?:\s*[:-]\s*(\d+))?\s*$/.exec(text) ?? [];
  const [first, last] = [Number(from), Number(to)];
  if (first >= 1 && last >= first) return { first, last };
  const fault = `"${text}" is not a range of acquisitions. Count from 1, as in 1:20.`;
  throw new LumitauError("invalid-option", fault);
}
