// What a spreadsheet's user adds to a list of acquisitions: a row of units, totals, decimal commas.
import { LumitauError } from "../../core/errors.js";
import { parseHeading } from "../../io/table/heading.js";
import type { Heading, TextTable } from "../../io/table/index.js";
import { quote } from "../../io/text.js";
import type { StudyFindings } from "./messages.js";

const BLANK = /^[-–]?$/;
const BRACKETED = /^[([](.*)[)\]]$/;
/** Beside those that a header's last word may be. */
const BARE_UNIT = /^(deg|degrees?|°c?|rad|counts?|adu|px|%|m?g|kg|min|h|days?|weeks?|1\/.+)$/i;
const SUMMARY = /^(grand )?(totals?|sum|mean|average|count|summe|gesamt)\s*:?$/i;
const DECIMAL_COMMA = /^[+-]?\d+(,\d+)?$/;
const THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}$/;
const POINTED_THOUSANDS = /^[+-]?[1-9]\d{0,2}\.\d{3}$/;

function unitIn(cell: string): string | undefined {
  const isBare =
    BARE_UNIT.test(cell) || parseHeading(`value ${cell}`).unit === cell.normalize("NFKC");
  return BRACKETED.exec(cell)?.[1] ?? (isBare ? cell : undefined);
}

/** Undefined if the cell is no unit, or another than the header has. */
function headingOver(heading: Heading, cell: string): Heading | undefined {
  if (BLANK.test(cell)) return heading;
  const unit = unitIn(cell);
  if (unit === undefined) return undefined;
  if (heading.unit === undefined) return parseHeading(`${heading.label} (${unit})`);
  return heading.unit === unit.normalize("NFKC") ? heading : undefined;
}

/** Joins a first row of units to the headers. `pathColumn` is that of the acquisitions. */
export function withUnitsInHeader(table: TextTable, pathColumn: number): TextTable {
  const [first, ...rows] = table.rows;
  if (!first || !BLANK.test(first.cells[pathColumn])) return table;
  const columns = table.columns.map((heading, index) => headingOver(heading, first.cells[index]));
  return columns.every((heading) => heading !== undefined) ? { ...table, columns, rows } : table;
}

/** Leaves out the last rows if they are headed "Total" or the like, and name no acquisition. */
export function withoutTotals(
  table: TextTable,
  pathColumn: number,
  findings: StudyFindings,
): TextTable {
  const titleOf = (cells: string[]) => cells.find(Boolean) ?? "";
  const end = table.rows.findLastIndex(
    ({ cells }) =>
      !SUMMARY.test(titleOf(cells)) || !["", titleOf(cells)].includes(cells[pathColumn]),
  );
  for (const { line, cells } of table.rows.slice(end + 1)) {
    findings.note("totals-left-out", { line, title: titleOf(cells) });
  }
  return { ...table, rows: table.rows.slice(0, end + 1) };
}

/** Where other numbers have decimal commas, a setting of 1.600 may be either number. */
export function requirePlainNumbers(
  { rows }: TextTable,
  settingColumns: number[],
  subject: string,
): void {
  const hasComma = (cell: string) => /^[+-]?[\d.]+,\d+$/.test(cell) && !THOUSANDS.test(cell);
  if (!rows.some(({ cells }) => cells.some(hasComma))) return;
  for (const { line, cells } of rows) {
    const cell = settingColumns
      .map((index) => cells[index])
      .find((each) => POINTED_THOUSANDS.test(each));
    if (cell === undefined) continue;
    const fault = `Line ${line} has ${quote(cell)}, which may be ${cell.replace(".", "")} or ${Number(cell)}.`;
    const remedy = "Save the numbers with one decimal mark and no thousands separators.";
    throw new LumitauError("ambiguous-input", `${fault} ${remedy}`, { subject });
  }
}

/** A column of numbers gets decimal points, as the rest of the study's table has. */
export function withDecimalPoints(cells: string[]): string[] {
  const filled = cells.filter(Boolean);
  const isDecimal =
    filled.every((cell) => DECIMAL_COMMA.test(cell)) &&
    filled.some((cell) => cell.includes(",") && !THOUSANDS.test(cell));
  return isDecimal ? cells.map((cell) => cell.replace(",", ".")) : cells;
}
