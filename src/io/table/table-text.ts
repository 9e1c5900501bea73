// A table's lines, from a text file or from a workbook's sheet.
import Papa from "papaparse";
import { LumitauError } from "../../core/errors.js";
import { isWorkbook } from "../format.js";
import type { Source } from "../source.js";
import { MEBIBYTE, quote, readText } from "../text.js";
import { isNumber, readsEitherWay } from "./numbers.js";
import { tooLarge } from "./rows.js";
import type { Sheet, SheetCell } from "./workbook.js";

/** A table's text, and its separator if the file declares one. */
export interface TableText {
  lines: string[];
  declared?: string;
}

const MAX_BYTES = 256 * MEBIBYTE;
const MAX_LINES = 2_000_000;

/** Finding out what a file holds reads it in several ways, and a workbook is slow to open. */
const opened = new WeakMap<Source, Sheet[]>();

/** A sheet as CSV, so that one reader finds headers and units in both. */
function sheetAsText({ rows }: Sheet): TableText {
  const hasComma = (cell: SheetCell) =>
    typeof cell === "string" && cell.includes(",") && isNumber(cell);
  // Beside a number that was typed as text, such as 0,5, a true 1.234 must not pass for 1234.
  const isMixed = rows.some((row) => row.some(hasComma));
  const written = (cell: SheetCell) =>
    isMixed && typeof cell === "number" && readsEitherWay(`${cell}`) ? `${cell}0` : cell;
  const declared = isMixed ? ";" : ",";
  const cells = rows.map((row) => row.map(written));
  return {
    lines: Papa.unparse(cells, { delimiter: declared, newline: "\n" }).split("\n"),
    declared,
  };
}

async function readSheetText(source: Source, holdsTable: (text: TableText) => boolean) {
  const sheets = opened.get(source) ?? (await (await import("./workbook.js")).readSheets(source));
  opened.set(source, sheets);
  const filled = sheets
    .filter(({ rows }) => rows.length > 0)
    .map((sheet) => ({ name: sheet.name, ...sheetAsText(sheet) }));
  if (filled.length === 0) throw new LumitauError("unreadable-file", "The workbook is empty.");
  const fitting = filled.filter(holdsTable);
  if (fitting.length < 2) return fitting[0] ?? filled[0];
  const names = fitting.slice(0, 8).map(({ name }) => quote(name));
  const fault = `${fitting.length} sheets hold such a table: ${names.join(", ")}.`;
  throw new LumitauError("invalid-input", `${fault} Save the one to read as a file of its own.`);
}

/** Of a workbook's sheets, this gives the one for which `holdsTable` is true. */
export async function readTableText(
  source: Source,
  holdsTable: (text: TableText) => boolean,
): Promise<TableText> {
  if (await isWorkbook(source)) return readSheetText(source, holdsTable);
  const lines = (await readText(source, MAX_BYTES)).split("\n", MAX_LINES + 1);
  if (lines.length > MAX_LINES) throw tooLarge(`${MAX_LINES} lines`);
  const declared = /^"?sep=([^\w"])/i.exec(lines[0])?.[1];
  if (declared) lines[0] = "";
  return { lines, declared };
}
