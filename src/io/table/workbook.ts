// Excel's .xlsx. read-excel-file reads the cells, but has no limits and checks no checksum.
import { sum } from "d3-array";
import { zipSync } from "fflate";
import readXlsxFile from "read-excel-file/universal";
import { LumitauError, messageOf } from "../../core/errors.js";
import { significant } from "../../core/numbers.js";
import { damaged, readExactly } from "../binary.js";
import type { Source } from "../source.js";
import { MEBIBYTE } from "../text.js";
import { elements, readXml } from "../xml.js";
import { listZip } from "../zip.js";

export type SheetCell = string | number;

export interface Sheet {
  name: string;
  /** From row 1 and column A. */
  rows: SheetCell[][];
}

const MAX_XML_BYTES = 64 * MEBIBYTE;
/** The library fills each sheet from A1 to its last row and column. */
const MAX_SPANNED_CELLS = 5_000_000;

const NEEDED_PART = /^xl\/(?!drawings|charts|theme|pivot|calcChain|externalLinks).*\.xml(\.rels)?$/;
const FILLED_ADDRESS = /<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!\/)>/g;
const ROW_NUMBER = /<(?:\w+:)?row\s[^<>]*?\br=["']([^"'<>]*)/g;
const MAX_ROW = 2 ** 20;
const ERROR_TYPE = /(<(?:\w+:)?c\s[^<>]*?\bt=["'])e(?=["'])/g;
const UNSAVED_FORMULA =
  /<c (?![^<>]*t="str")[^<>]*?\b(r="\w+")[^<>]*><f>([^<]*)<\/f>(?:<v ?\/>|<v><\/v>)?<\/c>/g;
const STYLED_NUMBER =
  /<c (?![^<>]*t="[^n])(?=[^<>]*\b(r="\w+"))[^<>]*?\bs="(\d+)"[^<>]*>(?:<f[^<>]*\/>|<f[^<>]*>[^<]*<\/f>)?<v>([^<]+)<\/v><\/c>/g;
const BUILT_IN_PERCENT_FORMATS = ["9", "10"];
const LITERALS_OF_A_FORMAT = /"[^"]*"|[\\_*].|\[[^\]]*\]/g;

function workbookTooLarge(fault: string): LumitauError {
  return new LumitauError("too-large", `${fault} Save the table alone, or as CSV.`);
}

function spannedCells(xml: string): number {
  let [rows, columns] = [0, 0];
  for (const [, letters, row] of xml.matchAll(FILLED_ADDRESS)) {
    let column = 0;
    for (const letter of letters) column = 26 * column + parseInt(letter, 36) - 9;
    [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, column)];
  }
  for (const [, row] of xml.matchAll(ROW_NUMBER)) {
    if (Number(row) > MAX_ROW) throw damaged(`a sheet has more than ${MAX_ROW} rows`);
  }
  return rows * columns;
}

/**
 * The library gives an empty cell for `#REF!`, and for a formula that a script wrote with no
 * value. In a manifest that would mean "use the default", so they become text, as in a CSV.
 */
function withFaultsAsText(xml: string): string {
  return xml.replace(ERROR_TYPE, "$1str").replace(UNSAVED_FORMULA, '<c $1 t="str"><v>=$2</v></c>');
}

/** For each cell style, whether it shows a number as a percentage. */
function percentStyles(xml: string | undefined): boolean[] {
  const styles = xml === undefined ? undefined : readXml(xml, "its list of styles");
  const custom = elements(styles, "numFmt")
    .filter(({ attributes }) =>
      attributes.formatCode?.replace(LITERALS_OF_A_FORMAT, "").includes("%"),
    )
    .map(({ attributes }) => attributes.numFmtId);
  const formats = new Set([...BUILT_IN_PERCENT_FORMATS, ...custom]);
  const [cellStyles] = elements(styles, "cellXfs");
  return elements(cellStyles, "xf").map(({ attributes }) => formats.has(attributes.numFmtId));
}

/** A cell typed as 21% holds 0.21, which under a heading in % would be a hundred times too small. */
function withPercentagesAsText(xml: string, isPercent: readonly boolean[]): string {
  return xml.replace(STYLED_NUMBER, (cell, address: string, style: string, value: string) =>
    isPercent[Number(style)]
      ? `<c ${address} t="str"><v>${significant(100 * Number(value), 15)}%</v></c>`
      : cell,
  );
}

/** The parts that hold cells, checked, in an archive that needs no more inflating. */
async function checkedArchive(source: Source): Promise<Uint8Array> {
  const entries = (await listZip(source)).filter(({ name }) => NEEDED_PART.test(name));
  const bytes = sum(entries, ({ size }) => size);
  if (bytes > MAX_XML_BYTES) {
    const [size, limit] = [bytes, MAX_XML_BYTES].map((each) => Math.ceil(each / MEBIBYTE));
    throw workbookTooLarge(`The workbook unpacks to ${size} MiB, and the limit is ${limit} MiB.`);
  }
  const parts = new Map<string, string>();
  let cells = 0;
  for (const entry of entries) {
    const part = await readExactly(await entry.open(), 0, entry.size, entry.name);
    const xml = new TextDecoder().decode(part);
    cells += spannedCells(xml);
    if (cells > MAX_SPANNED_CELLS) {
      throw workbookTooLarge(
        `From A1, its sheets span more than the limit of ${MAX_SPANNED_CELLS} cells.`,
      );
    }
    parts.set(entry.name, withFaultsAsText(xml));
  }
  const isPercent = percentStyles(parts.get("xl/styles.xml"));
  const encoded = [...parts].map(
    ([name, xml]) =>
      [name, new TextEncoder().encode(withPercentagesAsText(xml, isPercent))] as const,
  );
  return zipSync(Object.fromEntries(encoded), { level: 0 });
}

/** Excel counts days from here, so a time with no date falls just after it. */
const DAY_ZERO_MS = Date.UTC(1899, 11, 30);

/** As `2024-03-01`, `2024-03-01 13:05:00` or `13:05:00`, whatever the cell's format. */
function dateText(date: Date): string {
  const ms = 1000 * Math.round(date.getTime() / 1000);
  const [day, time] = new Date(ms).toISOString().split(/[T.]/);
  if (day < "1901") return `${Math.floor((ms - DAY_ZERO_MS) / 3_600_000)}${time.slice(2)}`;
  return time === "00:00:00" ? day : `${day} ${time}`;
}

function cellOf(value: unknown): SheetCell {
  if (typeof value === "number") return value;
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  if (value instanceof Date) return dateText(value);
  // A heading is often wrapped, and a line must stay a row.
  return typeof value === "string" ? value.replace(/\s*[\r\n]\s*/g, " ") : "";
}

/** A workbook's sheets, in their order. A formula gives the value that was saved with it. */
export async function readSheets(source: Source): Promise<Sheet[]> {
  const archive = await checkedArchive(source);
  try {
    const sheets = await readXlsxFile(archive);
    return sheets.map(({ sheet, data }) => ({
      name: sheet,
      rows: data.map((row) => row.map(cellOf)),
    }));
  } catch (cause) {
    throw damaged(`its sheets cannot be read (${messageOf(cause).slice(0, 200)})`, cause);
  }
}
