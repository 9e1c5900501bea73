// Parsers for the values that only these commands' options take.
import { range } from "d3-array";
import type { PixelSize } from "../../core/images.js";
import { LENGTH, parseNumber, parseQuantity, timesPowerOfTen } from "../../core/units.js";
import type { Range } from "../../figures/figure.js";
import type { RegionGroup } from "../../lifetime/options.js";
import type { DepthBand } from "../../lifetime/results.js";
import { listOf, malformedValue, parseNames, parseSeconds, parseWholeNumber } from "../values.js";

export function parseMicrometres(text: string): number {
  const micrometres = timesPowerOfTen(parseQuantity(text, LENGTH), 6);
  if (micrometres > 0) return micrometres;
  throw malformedValue(text, "a distance above 0", "5um");
}

export function parseInterval(text: string): number {
  const seconds = parseSeconds(text);
  if (seconds > 0) return seconds;
  throw malformedValue(text, "a time above 0", "2s");
}

/** One length, or the width and then the height. A comma between digits is a decimal comma. */
export function parsePixelSize(text: string): PixelSize {
  const sides = text.split(/(?<=m\s*)[,;x×]/i).map(parseMicrometres);
  if (sides.length > 2) throw malformedValue(text, "one or two lengths", "5um,8um");
  return { xMicrometres: sides[0], yMicrometres: sides.at(-1) ?? sides[0] };
}

export function parseDegrees(text: string): number {
  return parseNumber(text.replace(/(°|deg(rees?)?)\s*$/i, ""));
}

/** No stack or decay has more frames. */
const MAX_FRAME = 65_536;

/** Frames and ranges of them, such as `1,241-256`. */
export function parseFrameList(text: string): number[] {
  const ranges = listOf((item) => {
    const ends = item.split(/(?<=\d\s*)[-–—−:]/).map(parseWholeNumber);
    const [first, last = first] = ends;
    if (ends.length <= 2 && first <= last && last <= MAX_FRAME) return range(first, last + 1);
    throw malformedValue(text, `a list of frames up to ${MAX_FRAME}`, "1,241-256");
  })(text);
  return [...new Set(ranges.flat())];
}

/** `50%` or `0.5`, or the light's and then the gain's. `0,5` and `37,5%` have a decimal comma. */
export function parseDuty(text: string): number | [number, number] {
  if (/^\s*[1-9]\d*,\d\s*$/.test(text))
    throw malformedValue(text, "clearly one share or two", "37,5% or 37%,5%");
  const isOne = /^\s*(0,\d+|\d+,\d\s*%)\s*$/.test(text);
  const shares = (isOne ? [text] : text.split(text.includes(";") ? ";" : ",")).map((item) => {
    const value = parseNumber(item.replace(/%\s*$/, ""));
    return text.includes("%") || value > 1 ? value / 100 : value;
  });
  if (shares.length > 2 || !shares.every((share) => share > 0 && share < 1)) {
    throw malformedValue(text, "one or two shares of the period", "50% or 35%,50%");
  }
  return shares.length === 2 ? [shares[0], shares[1]] : shares[0];
}

export function parseDepthBand(text: string): DepthBand {
  const match = /^([xy])=(\d+):(\d+)$/.exec(text.replace(/\s/g, "").toLowerCase());
  const [first, last] = [Number(match?.[2]), Number(match?.[3])];
  if (!match || first > last) throw malformedValue(text, "a band from first to last", "x=40:80");
  return { axis: match[1] === "x" ? "x" : "y", first, last };
}

function ascending(text: string, parseEnd: (text: string) => number, example: string): Range {
  const [low, high] = listOf(parseEnd, 2)(text.replace(":", ";"));
  if (low < high) return [low, high];
  throw malformedValue(text, "a range from low to high", example);
}

export function parseOxygenRange(text: string): Range {
  return ascending(text, (end) => parseNumber(end.replace(/mmhg\s*$/i, "")), "0,80");
}

/** In microseconds, as the map is. */
export function parseLifetimeRange(text: string): Range {
  const parseEnd = (end: string) => (end.trim() === "0" ? 0 : parseSeconds(end));
  return ascending(text, (end) => timesPowerOfTen(parseEnd(end), 6), "1ns,4ns");
}

/** `upper=1,2;lower=3,4`. A comma also serves between groups, since a shell acts on semicolons. */
export function parseGroups(text: string): RegionGroup[] {
  return text.split(/;|,(?=[^,;=]*=)/).map((group) => {
    const match = /^\s*([^=]*[^=\s])\s*=([^=]+)$/.exec(group);
    if (!match) throw malformedValue(text, "a list of groups", "upper=A1,A2,lower=A3,A4");
    return { name: match[1], regions: parseNames(match[2]) };
  });
}
