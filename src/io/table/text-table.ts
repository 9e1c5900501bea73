import { concerning, LumitauError } from "../../core/errors.js";
import type { Source } from "../source.js";
import { parseHeading, type Heading } from "./heading.js";
import { checkLegible, SPACES, splitRows, widthError, type TableRow } from "./rows.js";
import { readTableText, type TableText } from "./table-text.js";
import { unescapeFormula } from "./write-csv.js";

/** A table of text cells. Every row has one cell for each column. */
export interface TextTable {
  columns: Heading[];
  rows: TableRow[];
  separator: string;
}

/** How to tell a table's header from the titles above it. */
interface TextTableOptions {
  /** Column names, as in `Heading.name`. The header is the first row that has one of them. */
  keys: readonly string[];
  /** The columns of a file that has no header. Without this, a header is required. */
  defaultColumns?: readonly string[];
}

const SEPARATORS = ["\t", ";", ",", "|"];
/** For a table of one column, whose cells may hold any of the others. */
const NO_SEPARATOR = "\x1f";
const HEADER_SEARCH_LINES = 200;
const LONGEST_HEADER = 100_000;

// `#3` is more likely an animal than a remark, and `#REF!` is a spreadsheet's error.
const isComment = ({ cells }: TableRow) => /^#(?!\d|N\/A$|[A-Z/0]+[!?]$)/.test(cells[0]);

const withoutHash = (line: string) => line.replace(/^#+ +/, "");

function looseCells(line: string, separator: string): string[] {
  const cells = line.slice(0, LONGEST_HEADER).split(separator === SPACES ? /\s+/ : separator);
  return cells.map((cell) => cell.replaceAll('"', "").trim()).filter((cell) => cell !== "");
}

/** A remark may mention a key too, so plain lines and explicit separators are tried first. */
function findHeader({ lines, declared }: TableText, keys: readonly string[]) {
  const top = lines.slice(0, HEADER_SEARCH_LINES);
  const plain = top.map((line) => (line.startsWith("# ") ? "" : line));
  const attempts = declared ? [[declared]] : [SEPARATORS, [NO_SEPARATOR], [SPACES]];
  for (const candidates of [plain, top.map(withoutHash)]) {
    for (const separators of attempts) {
      for (const [index, line] of candidates.entries()) {
        const separator = separators.find(
          (mark) =>
            (separators.length === 1 || line.includes(mark)) &&
            looseCells(line, mark).some((cell) => keys.includes(parseHeading(cell).name)),
        );
        if (separator) return { index, separator };
      }
    }
  }
  return undefined;
}

function tabulate(header: TableRow, body: TableRow[], separator: string): TextTable {
  const width = header.cells.length;
  const rows = body.filter((row) => !isComment(row));
  for (const row of [header, ...rows]) {
    checkLegible(row);
    // Between spaces, nothing shows which cell of a short row is the missing one.
    const isShort = separator === SPACES && row.cells.length < width;
    if (isShort || row.cells.slice(width).some(Boolean)) throw widthError(row, header, separator);
  }
  const used = [...header.cells.keys()].filter(
    (index) => header.cells[index] !== "" || rows.some(({ cells }) => cells[index]),
  );
  const pick = ({ cells }: TableRow) => used.map((index) => unescapeFormula(cells[index] ?? ""));
  return {
    columns: pick(header).map(parseHeading),
    rows: rows.map((row) => ({ line: row.line, cells: pick(row) })),
    separator,
  };
}

function withoutHeader({ lines, declared }: TableText, labels: readonly string[]): TextTable {
  const last = lines.findLast((line) => /^[^#]*\w/.test(line)) ?? "";
  const separator = declared ?? SEPARATORS.find((mark) => last.includes(mark)) ?? SPACES;
  const rows = splitRows(lines, separator).filter((row) => !isComment(row));
  const start = rows.findIndex(({ cells }) => cells.filter(Boolean).length >= labels.length);
  const header = { line: rows[start]?.line ?? 1, cells: [...labels] };
  return tabulate(header, rows.slice(Math.max(start, 0)), separator);
}

/** Reads a table of text as a spreadsheet or a person saved it, such as a study's manifest. */
export function readTextTable(source: Source, options: TextTableOptions): Promise<TextTable> {
  return concerning(source.name, async () => {
    const text = await readTableText(source, (sheet) => !!findHeader(sheet, options.keys));
    const found = findHeader(text, options.keys);
    if (!found) {
      if (options.defaultColumns) return withoutHeader(text, options.defaultColumns);
      const names = options.keys.map((key) => `"${key}"`).join(" or ");
      const fault = `No column is headed ${names}. Add a header row that names one.`;
      throw new LumitauError("unreadable-file", fault);
    }
    const lines = text.lines.fill("", 0, found.index);
    lines[found.index] = withoutHash(lines[found.index]);
    const [header, ...body] = splitRows(lines, found.separator);
    return tabulate(header, body, found.separator);
  });
}
