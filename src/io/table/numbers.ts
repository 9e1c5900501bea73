// Reads cells as numbers. Whether 1,234 is about one or about a thousand depends on the other cells.
import { LumitauError } from "../../core/errors.js";
import { quote } from "../text.js";
import type { TableRow } from "./rows.js";

type Mark = "." | ",";

const MISSING = /^(|nan|na|n\/a|#n\/a|null|-)$/i;
const UNGROUPED = /^[+−-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[ed][+−-]?\d+)?$/i;
const GROUPED = /^[+−-]?[1-9]\d{0,2}([.,'’\s])\d{3}(?:\1\d{3})*(?:(?!\1)([.,])\d*)?$/;
const EITHER_WAY = /^[+−-]?[1-9]\d{0,2}([.,])\d{3}$/;
/** Most cells are, and need no further test. */
const COUNT = /^\d{1,15}$/;
const SMALL_INTEGER = /^[+−-]?\d{1,3}$/;

export const isMissing = (cell: string) => MISSING.test(cell);

export const isNumber = (cell: string) => UNGROUPED.test(cell) || GROUPED.test(cell);

/** Such as 1,234 or 1.234. */
export const readsEitherWay = (cell: string) => EITHER_WAY.test(cell);

/** The decimal mark that this cell proves to be in use. */
function provenMark(cell: string): string | undefined {
  if (COUNT.test(cell) || EITHER_WAY.test(cell)) return undefined;
  if (UNGROUPED.test(cell)) return /[.,]/.exec(cell)?.[0];
  const [, group, decimal] = GROUPED.exec(cell) ?? [];
  return decimal ?? { ".": ",", ",": "." }[group];
}

/** Whether `mark` is the decimal mark in this column's cells such as 1,234; undefined if unknown. */
function isDecimal(mark: Mark, column: string[], inFile: Set<unknown>): boolean | undefined {
  const inColumn = new Set(column.map(provenMark));
  const other = mark === "." ? "," : ".";
  if (inColumn.has(mark)) return inColumn.has(other) ? undefined : true;
  const couldBeGrouped =
    column.some((cell) => GROUPED.test(cell) && !EITHER_WAY.test(cell)) ||
    column.every((cell) => isMissing(cell) || SMALL_INTEGER.test(cell) || EITHER_WAY.test(cell));
  if (inFile.has(other)) return couldBeGrouped && !inFile.has(mark) ? false : undefined;
  if (inFile.has(mark) || !couldBeGrouped) return true;
  // A program that writes 1.250 would also write 7.000, so a bare 7 beside it casts doubt.
  return mark === "." && !column.some((cell) => SMALL_INTEGER.test(cell)) ? true : undefined;
}

function parseUngrouped(cell: string): number {
  return Number(cell) || Number(cell.replace(",", ".").replaceAll("−", "-").replace(/d/i, "e"));
}

function parseGrouped(cell: string): number {
  const group = GROUPED.exec(cell)?.[1];
  return group === undefined ? NaN : parseUngrouped(cell.replaceAll(group, ""));
}

function parseColumn(rows: readonly TableRow[], index: number, inFile: Set<unknown>): Float64Array {
  const column = rows.map(({ cells }) => cells[index] ?? "");
  const decided: Partial<Record<Mark, boolean>> = {};
  const parse = (cell: string, row: number) => {
    if (COUNT.test(cell)) return Number(cell);
    if (isMissing(cell)) return NaN;
    const fault = () => `Line ${rows[row].line}, column ${index + 1} has ${quote(cell)}`;
    const mark = EITHER_WAY.exec(cell)?.[1] as Mark | undefined;
    if (mark && (decided[mark] ??= isDecimal(mark, column, inFile)) === undefined) {
      const readings = `${parseGrouped(cell)} or ${parseUngrouped(cell)}`;
      const remedy = "Save the numbers with one decimal mark and no thousands separators.";
      throw new LumitauError("ambiguous-input", `${fault()}, which may be ${readings}. ${remedy}`);
    }
    const ungrouped = mark ? decided[mark] : UNGROUPED.test(cell);
    const value = ungrouped ? parseUngrouped(cell) : parseGrouped(cell);
    if (Number.isFinite(value)) return value;
    throw new LumitauError("unreadable-file", `${fault()}, which is not a finite number.`);
  };
  return new Float64Array(column.map(parse));
}

/** The numbers in these columns of a table, with NaN for an empty cell. */
export function numberColumns(
  { rows, separator }: { rows: readonly TableRow[]; separator: string },
  indices: readonly number[],
): Float64Array[] {
  const inFile = new Set<unknown>();
  for (const { cells } of rows)
    for (const index of indices) inFile.add(provenMark(cells[index] ?? ""));
  if (separator === "," && !inFile.has(",")) inFile.add(".");
  return indices.map((index) => parseColumn(rows, index, inFile));
}
