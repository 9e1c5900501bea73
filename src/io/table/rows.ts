// Cuts text into rows of cells, once the separator is known.
import Papa from "papaparse";
import { LumitauError } from "../../core/errors.js";
import { quote } from "../text.js";

/** One row of a table. */
export interface TableRow {
  /** The line of the file on which it starts, from 1. */
  line: number;
  /** Trimmed, and without their quotes. */
  cells: string[];
}

/** As a separator, any run of spaces and tabs. */
export const SPACES = " ";

const MAX_CELLS = 20_000_000;

export function tooLarge(limit: string): LumitauError {
  return new LumitauError("too-large", `The table is past the limit of ${limit}.`);
}

function checkCellCount(text: string, separator: string): void {
  const boundary = separator === SPACES ? /[ \t]+/g : new RegExp(`[\\${separator}]`, "g");
  for (let cells = 0; text.length > MAX_CELLS && boundary.test(text); cells++) {
    if (cells > MAX_CELLS) throw tooLarge(`${MAX_CELLS} cells`);
  }
}

// A unit in brackets belongs to the word before it, as in `Time (ns)`.
const WORD = /"([^"]*)"(?!\S)|\S+(?:[ \t]+(?:\([^\s()]*\)|\[[^\s[\]]*\])(?!\S))?/g;

function splitAtSpaces(lines: string[]): TableRow[] {
  return lines.map((text, index) => ({
    line: index + 1,
    cells: Array.from(text.matchAll(WORD), (word) => word[1] ?? word[0]),
  }));
}

function splitAt(text: string, delimiter: string): TableRow[] {
  // People type a space after the separator, which would hide a quote from the parser.
  const quotedCell = new RegExp(`(^|\\${delimiter}) *("[^"]*(?:""[^"]*)*")`, "gm");
  const tight = text.replace(quotedCell, "$1$2");
  const { data, errors } = Papa.parse<string[]>(tight, { delimiter, newline: "\n" });
  let next = 1;
  const rows = data.map((cells) => {
    const line = next++;
    for (const cell of cells) if (cell.includes("\n")) next += cell.split("\n").length - 1;
    return { line, cells: cells.map((cell) => cell.trim()) };
  });
  if (errors.length === 0) return rows;
  const { line } = rows[errors[0].row ?? 0];
  throw new LumitauError("unreadable-file", `Line ${line} has a quotation mark that never closes.`);
}

/** The rows that hold anything. A ruler such as `-----` holds nothing. */
export function splitRows(lines: string[], separator: string): TableRow[] {
  const text = lines.join("\n");
  checkCellCount(text, separator);
  const rows = separator === SPACES ? splitAtSpaces(lines) : splitAt(text, separator);
  return rows.filter(({ cells }) => cells.some((cell) => !/^(|[-=_]{3,})$/.test(cell)));
}

/** Stops on a cell whose letters were lost, since it would name the wrong thing. */
export function checkLegible({ line, cells }: TableRow): void {
  const damaged = cells.find((cell) => cell.includes("\uFFFD"));
  if (damaged === undefined) return;
  const fault = `Line ${line} has ${quote(damaged)}, in which a letter was lost.`;
  throw new LumitauError("unreadable-file", `${fault} Type it again.`);
}

/** The error for a row that is wider or narrower than the one that sets the table's width. */
export function widthError(row: TableRow, model: TableRow, separator: string): LumitauError {
  const [found, wanted] = [row.cells.length, model.cells.length];
  const fault = `Line ${row.line} has ${found} cells, but line ${model.line} has ${wanted}.`;
  if (found < wanted) {
    return new LumitauError("unreadable-file", `${fault} Complete the row or remove it.`);
  }
  const remedy =
    separator === ","
      ? "If commas also stand inside numbers or names, separate the cells with semicolons."
      : "Give each column a header, and put quotes around a cell that holds the separator.";
  return new LumitauError("ambiguous-input", `${fault} ${remedy}`);
}
