import Papa from "papaparse";

/** A number that is not finite, and `undefined`, become empty cells. */
export type Cell = string | number | undefined;

// Text that a spreadsheet would run as a formula. A number that is given as text is no formula.
const FORMULA = /^(?![+-]\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$)'*\s*[=+\-@]/i;

/** Undoes the apostrophe with which `formatCsv` keeps text from being run. */
export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}

function lineOf(row: readonly Cell[]): string {
  // Nothing in a row of numbers needs quotes, and a table of curves has millions of them.
  if (row.length > 1 && row.every((cell) => typeof cell === "number")) {
    return JSON.stringify(row).slice(1, -1).replaceAll("null", "");
  }
  const cells = row.map((cell) =>
    typeof cell === "number" && !Number.isFinite(cell) ? undefined : cell,
  );
  // A spreadsheet in another locale splits at semicolons or tabs, which could start a formula.
  const quotes = (cell: unknown) => typeof cell === "string" && /[;\t]/.test(cell);
  return Papa.unparse([cells], { escapeFormulae: FORMULA, quotes });
}

/** Rows as CSV, the header first. Numbers keep every digit, and text stays text in a spreadsheet. */
export function formatCsv(rows: readonly (readonly Cell[])[]): string {
  return `${rows.map(lineOf).join("\n")}\n`;
}
