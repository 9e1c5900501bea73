// What the names of a folder's files say: which are frames, in what order, and whether one is lost.
import { pairs } from "d3-array";
import { LumitauError, type ErrorCode } from "../core/errors.js";
import { makeFinding, type Finding } from "../core/finding.js";
import { words, type Message } from "../core/message.js";
import { countValues, type AxisName, type AxisExtent } from "./arrays/stored-array.js";
import { readingWarning } from "./messages.js";
import type { Source } from "./source.js";
import { fileNameOf } from "./sources.js";

export interface NumberedFile {
  source: Source;
  name: string;
  /** The numbers in its name. */
  numbers: number[];
}

const IMAGE_ENDING = /\.(tiff?|btf|tf8|stk|png|npy|npz|mat|h5|hdf5?|nii|nii\.gz)$/i;
/** A hyphen is a minus only where it cannot be the separator. */
const DECIMALS = /(?:(?<=^|[_ =(])-)?\d+(?:[.,]\d+)?/g;
/** What stands before a number that counts along a known axis. */
const AXIS_WORDS: readonly (readonly [RegExp, AxisName])[] = [
  [/^(c|ch|channel)$/, "channel"],
  [/^(ph|phi|phase|gate|delay)$/, "frame"],
  [/^(t|time)$/, "time"],
  [/^z$/, "z"],
];

/** Hidden and temporary files are the system's, whatever their ending. */
export function isImageName(fileName: string): boolean {
  return IMAGE_ENDING.test(fileName) && !/^[.~]/.test(fileName);
}

export function compareNaturally(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

export function patternOf(name: string): string {
  const [ending] = IMAGE_ENDING.exec(name.toLowerCase()) ?? [""];
  return (
    name.slice(0, -ending.length).toLowerCase().replace(DECIMALS, "#") +
    ending.replace("tiff", "tif")
  );
}

/** `phase.tif` beside `phase_1.tif` may be a frame, whose place is unknown. */
export function requireNoLostFrame(pattern: string, leftOut: readonly string[]): void {
  const letters = (text: string) => text.replace(/[^\p{L}]/gu, "");
  const kin = leftOut.find((name) => letters(patternOf(name)) === letters(pattern));
  if (kin === undefined) return;
  const message = `It is ambiguous whether ${kin} is one of the frames ${pattern}. Number it as they are, or move it away.`;
  throw new LumitauError("ambiguous-input", message);
}

export function inNaturalOrder(sources: readonly Source[]): NumberedFile[] {
  const numbered = (syntax: RegExp) =>
    sources.map((source) => {
      const name = fileNameOf(source);
      const digits = name.replace(IMAGE_ENDING, "").match(syntax) ?? [];
      return { source, name, numbers: digits.map((text) => Number(text.replace(",", "."))) };
    });
  const distinct = (entries: NumberedFile[]) =>
    new Set(entries.map(({ numbers }) => numbers.join())).size === entries.length;
  // 22.5 is a decimal, unless that would make 1.1 and 1.10 the same.
  const entries = [DECIMALS, /\d+/g].map(numbered).find(distinct);
  if (!entries) {
    const message =
      "Two of its files carry the same number, so the order of the frames is ambiguous. Remove or rename one.";
    throw new LumitauError("ambiguous-input", message);
  }
  return entries.sort(
    (a, b) => a.numbers.map((number, i) => number - b.numbers[i]).find(Boolean) ?? 0,
  );
}

/** The axis that each number of a pattern counts along, where the word before it says. */
export function numberNames(pattern: string): (AxisName | undefined)[] {
  return pattern
    .split("#")
    .slice(0, -1)
    .map((before) => {
      const word = /([a-z]+)[_ -]?$/.exec(before)?.[1] ?? "";
      return AXIS_WORDS.find(([words]) => words.test(word))?.[1];
    });
}

/** An axis for each number that varies, if the names form a whole grid; else one for all files. */
export function fileExtents(pattern: string, entries: readonly NumberedFile[]): AxisExtent[] {
  const names = numberNames(pattern);
  const extents = entries[0].numbers.map((_, i): AxisExtent => {
    const length = new Set(entries.map(({ numbers }) => numbers[i])).size;
    return { length, name: names[i] };
  });
  return countValues(extents) === entries.length
    ? extents.filter(({ length }) => length > 1)
    : [{ length: entries.length }];
}

/** Two numbers between which some are missing, where the rest step evenly. */
function jumpIn(numbers: readonly number[]): [number, number] | undefined {
  const neighbours = pairs(numbers);
  const least = neighbours.reduce((step, [a, b]) => Math.min(step, b - a), Infinity);
  const jumps = neighbours.filter(([a, b]) => b - a > 1.5 * least);
  // Delays that double, for example, never step evenly.
  return 2 * jumps.length <= neighbours.length ? jumps.at(0) : undefined;
}

/** Why a file seems to be missing, if one does. */
export function findGap(entries: readonly NumberedFile[]): Finding | undefined {
  const varying = [...entries[0].numbers.keys()]
    .map((place) => {
      const distinct = new Set(entries.map(({ numbers }) => numbers[place]));
      return { place, values: [...distinct].sort((a, b) => a - b) };
    })
    .filter(({ values }) => values.length > 1);

  const grid = countValues(varying.map(({ values }) => values));
  // One number that counts the files is enough, whatever a time stamp beside it does.
  const counters = varying.filter(({ place, values }) =>
    entries.every(({ numbers }, i) => numbers[place] === values[i]),
  );
  if (counters.some(({ values }) => !jumpIn(values))) return undefined;
  if (counters.length === 0 && grid > entries.length) {
    return grid < 2 * entries.length
      ? readingWarning("numbering-incomplete", {
          grid: varying.map(({ values }) => values.length),
          fileCount: entries.length,
        })
      : undefined;
  }
  for (const { place, values } of counters.length > 0 ? counters : varying) {
    const [from, to] = (jumpIn(values) ?? []).map(
      (number) => entries.find(({ numbers }) => numbers[place] === number)?.name,
    );
    if (from && to) return readingWarning("numbering-jumps", { from, to });
  }
  return undefined;
}

/** A gap as the reason for stopping. */
export function gapError(code: ErrorCode, gap: Finding, remedy: Message): LumitauError {
  const wording = words`${gap.wording} ${remedy}`;
  return new LumitauError(code, makeFinding(gap.code, "error", gap.values, wording));
}
