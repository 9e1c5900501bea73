import { concerning, LumitauError } from "../../core/errors.js";
import { TIME, unitExponent } from "../../core/units.js";
import type { Source } from "../source.js";
import { quote } from "../text.js";
import { parseHeading, type Heading } from "./heading.js";
import { isMissing, isNumber, numberColumns } from "./numbers.js";
import { checkLegible, SPACES, splitRows, widthError, type TableRow } from "./rows.js";
import { readTableText, type TableText } from "./table-text.js";
import { unescapeFormula } from "./write-csv.js";

/** A column of numbers, with NaN for an empty cell. */
export interface NumberColumn extends Heading {
  values: Float64Array;
}

/** A table of numbers. Without a header, its columns' labels are empty. */
export interface NumberTable {
  columns: NumberColumn[];
  /** Each row's line in the file, from 1. */
  lines: number[];
  /** The lines above the first row: titles, comments and the header. */
  preamble: string[];
}

const COMMENT = /^\s*"?(?:#(?!N\/A|[A-Z/0]+[!?])|%|\/\/)[#%]* */;
const NUMERIC_LINE = /^[\s",;|]*[+−-]?[.,]?\d[^a-z]*(?:$|e|na|[,;|\t] ?"?[a-z])/i;
const QUOTES_AND_REMARKS = /"[^"]*"|(?<![a-z])[a-z]{2}[^,;|\t]*/gi;
const SAMPLED_LINES = 100;
const SAMPLED_CHARACTERS = 100_000;

/** The rows of numbers decide, since titles and headers hold all kinds of punctuation. */
function findSeparator(lines: string[]): string {
  const numeric = lines.filter((line) => NUMERIC_LINE.test(line));
  const sample = numeric
    .slice(-SAMPLED_LINES)
    .map((line) => line.slice(0, SAMPLED_CHARACTERS).replace(QUOTES_AND_REMARKS, "0"));
  const most = (test: (line: string) => boolean) => 2 * sample.filter(test).length > sample.length;
  const explicit = [";", "|"].find((mark) => most((line) => line.includes(mark)));
  if (explicit) return explicit;
  const commasSeparate = (line: string) =>
    line.includes(",") && (/,\s/.test(line) || !/[^\s,][ \t]+[^\s,]/.test(line));
  if (most(commasSeparate)) return ",";
  // Tabs that only align columns come in varying numbers.
  const tabs = sample.map((line) => line.split("\t").length - 1);
  const usual = tabs[tabs.length >> 1];
  const isRegular = tabs.filter((count) => count !== usual).length <= 1;
  return usual > 0 && isRegular ? "\t" : SPACES;
}

const filled = ({ cells }: TableRow) => cells.filter((cell) => !isMissing(cell));

const startsWithNumber = ({ cells }: TableRow) => isNumber(cells.find(Boolean) ?? "");

/** Whether a row under a header has numbers in all but its first cell, as in `#DIV/0!,5,7`. */
function lostFirstNumber(row: TableRow, above: TableRow | undefined): boolean {
  const [first, ...others] = row.cells.filter(Boolean);
  const isUnderHeader = above?.cells.some((cell) => parseHeading(cell).unit) === true;
  return isUnderHeader && !parseHeading(first).unit && others.length > 0 && others.every(isNumber);
}

/** Takes out a column of remarks, and the rows that hold no value. */
function withoutRemarks(rows: TableRow[]): TableRow[] {
  const isRemarks = (cell: string) => /^(remarks?|notes?|comments?)$/i.test(cell);
  const firstData = rows.findIndex((row) => startsWithNumber(row) && filled(row).length >= 2);
  const column = rows[firstData - 1]?.cells.findIndex(isRemarks) ?? -1;
  if (column > 0) for (const { cells } of rows.slice(firstData - 1)) cells.splice(column, 1);
  return rows.filter(({ cells }) => !cells.every(isMissing));
}

/** The rows from the first that is all numbers to the last that starts with one. */
function findBody(rows: TableRow[], leastColumns: 1 | 2): TableRow[] {
  const isData = (row: TableRow) =>
    filled(row).length >= leastColumns && filled(row).every(isNumber);
  let start = rows.findIndex(isData);
  if (start < 0) {
    const near = rows.findLast(startsWithNumber);
    const word = near && filled(near).find((cell) => !isNumber(cell));
    const example = word ? `: line ${near.line} has ${quote(word)}` : "";
    throw new LumitauError(
      "unreadable-file",
      `No row is ${leastColumns > 1 ? "two or more " : ""}numbers${example}.`,
    );
  }
  // A damaged first row must be reported, not taken for a title.
  while (start > 0 && startsWithNumber(rows[start - 1])) start--;
  if (start > 0 && lostFirstNumber(rows[start - 1], rows[start - 2])) start--;
  const end = rows.findLastIndex((row) => startsWithNumber(row) || isData(row));
  return rows.slice(start, end + 1);
}

/** The number of cells up to the last that holds anything. */
const usedWidth = ({ cells }: TableRow) => cells.findLastIndex(Boolean) + 1;

/** Joins a row of units, as Origin writes under the names, to those names. */
function withUnitRow(above: TableRow[]): TableRow[] {
  const [names, units] = above.slice(-2);
  const bare = units?.cells.map((cell) => cell.replace(/^[([]|[)\]]$/g, ""));
  if (!bare || unitExponent(bare.find(Boolean) ?? "", TIME) === undefined) return above;
  const cells = names.cells.map((name, index) => (bare[index] ? `${name} (${bare[index]})` : name));
  return [{ line: names.line, cells }];
}

/** The header is the row above the numbers, or a comment, which is how NumPy writes it. */
function findHeader(above: TableRow[], comments: TableRow[], body: TableRow[], separator: string) {
  const width = body.reduce((widest, row) => Math.max(widest, usedWidth(row)), 0);
  const plain = withUnitRow(above).slice(-1);
  const fits = (row: TableRow) =>
    separator === SPACES
      ? row.cells.length === width
      : row.cells.filter(Boolean).length >= Math.min(2, width);
  const candidates = [...plain, ...comments.filter((row) => usedWidth(row) === width)].filter(fits);
  const hasUnit = ({ cells }: TableRow) => cells.some((cell) => parseHeading(cell).unit);
  return candidates.find(hasUnit) ?? candidates.at(0);
}

/** The comments above the numbers, nearest first, as rows. */
function commentRows(preamble: string[], separator: string): TableRow[] {
  const uncomment = (line: string) => line.replace(COMMENT, "").replaceAll('"', "");
  const comments = preamble.map((line) => (COMMENT.test(line) ? uncomment(line) : ""));
  return splitRows(comments, separator).reverse();
}

function checkWidths(body: TableRow[], header: TableRow | undefined, separator: string): void {
  const model = header ?? body[0];
  for (const row of body) {
    if (!startsWithNumber(row) && !filled(row).every(isNumber)) {
      const fault = `Line ${row.line} has ${quote(filled(row).join(" "))} among the rows of numbers.`;
      const remedy = "Mend or remove it: a file may hold only one table.";
      throw new LumitauError("unreadable-file", `${fault} ${remedy}`);
    }
    if (usedWidth(row) > model.cells.length || row.cells.length < usedWidth(model)) {
      throw widthError(row, model, separator);
    }
  }
}

/** Whether most lines of numbers hold just one. */
function isOneColumn(lines: string[]): boolean {
  const sample = lines.filter((line) => NUMERIC_LINE.test(line)).slice(-SAMPLED_LINES);
  return (
    2 * sample.filter((line) => /^\s*("[^"]*"|[^\s,;|]+)[\s,;|]*$/.test(line)).length >
    sample.length
  );
}

/** Tells a workbook's sheet of numbers from one of notes. */
function holdsNumbers({ lines, declared = "," }: TableText): boolean {
  return (
    splitRows(lines.slice(0, 10 * SAMPLED_LINES), declared).filter(startsWithNumber).length > 1
  );
}

/**
 * Reads a table of numbers as a spreadsheet, an instrument or a script saved it. With `as-found`,
 * a lone number is a row in a table of one column, and a title above a wider one.
 */
export function readNumberTable(
  source: Source,
  leastColumns: 1 | 2 | "as-found" = 2,
): Promise<NumberTable> {
  return concerning(source.name, async () => {
    const { lines, declared } = await readTableText(source, holdsNumbers);
    const uncommented = lines.map((line) => (COMMENT.test(line) ? "" : line.split(" #", 1)[0]));
    const isLone = leastColumns === "as-found" && isOneColumn(uncommented);
    const found = declared ?? findSeparator(uncommented);
    // The spaces in a lone column's heading, such as "30 mm", separate nothing.
    const separator = isLone && found === SPACES ? "\t" : found;
    const all = withoutRemarks(splitRows(uncommented, separator));
    const body = findBody(all, isLone || leastColumns === 1 ? 1 : 2);
    const preamble = lines.slice(0, body[0].line - 1);
    const above = all.slice(0, all.indexOf(body[0]));
    const header = findHeader(above, commentRows(preamble, separator), body, separator);
    if (header) checkLegible(header);
    checkWidths(body, header, separator);

    const labels = (header ?? body[0]).cells.map((cell) => (header ? unescapeFormula(cell) : ""));
    const used = [...labels.keys()].filter(
      (index) => labels[index] !== "" || body.some(({ cells }) => cells[index]),
    );
    const values = numberColumns({ rows: body, separator }, used);
    return {
      columns: used.map((index, at) => ({ ...parseHeading(labels[index]), values: values[at] })),
      lines: body.map(({ line }) => line),
      preamble,
    };
  });
}
