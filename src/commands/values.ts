// Parsers for the kinds of value that several commands' options take.
import { LumitauError } from "../core/errors.js";
import { parseNumber, parseQuantity, TIME } from "../core/units.js";

export function parseSeconds(text: string): number {
  return parseQuantity(text, TIME);
}

export function parseWholeNumber(text: string): number {
  const value = parseNumber(text);
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw new LumitauError("invalid-option", `"${text}" is not a whole number.`);
}

/** A parser for a list of items between commas, or between semicolons if it has any. */
export function listOf<Item>(
  parseItem: (text: string) => Item,
  length?: number,
): (text: string) => Item[] {
  return (text) => {
    const items = text.split(text.includes(";") ? ";" : ",");
    if (length !== undefined && items.length !== length) {
      const fault = `"${text}" has ${items.length} values, but ${length} are needed.`;
      throw new LumitauError("invalid-option", fault);
    }
    return items.map((item) => parseItem(item));
  };
}

export function malformedValue(text: string, kind: string, example: string): LumitauError {
  const message = `"${text}" is not ${kind}. Write it like ${example}.`;
  return new LumitauError("invalid-option", message);
}

export function parseNames(text: string): string[] {
  const names = listOf((name) => name.trim())(text);
  if (!names.includes("")) return names;
  throw malformedValue(text, "a list of names", "A1,A2");
}

/** `1=artery,2=vein`, or the names alone for the labels from 1 up. */
export function parseRegionNames(text: string): Record<number, string> {
  const items = parseNames(text);
  if (!text.includes("=")) return Object.fromEntries(items.map((name, index) => [index + 1, name]));
  const pairs = items.map((item) => /^(\d+)\s*=\s*(.+)$/.exec(item) ?? []);
  const labels = new Set(pairs.map(([, label]) => Number(label)));
  if (labels.has(NaN) || labels.size < items.length) {
    throw malformedValue(text, "one name for each label", "1=artery,2=vein");
  }
  return Object.fromEntries(pairs.map(([, label, name]) => [Number(label), name]));
}
