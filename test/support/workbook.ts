// Writes .xlsx as Excel does: shared strings, 17 digits, and styles for dates (1), percentages
// (2 and 3) and a number with a literal % after it (4).
import { strToU8, zipSync } from "fflate";

/** `xml` is a cell's text after its address, for what no plain value gives. */
export type WorkbookCell = string | number | boolean | Date | undefined | { xml: string };

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function lettersOf(column: number): string {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : lettersOf(Math.floor(column / 26) - 1) + last;
}

/** A sheet is its rows, or the XML of those. */
export function buildWorkbook(
  sheets: Record<string, WorkbookCell[][] | string>,
  level: 0 | 6 = 6,
): Uint8Array {
  const strings: string[] = [];
  const content = (cell: NonNullable<WorkbookCell>) => {
    if (typeof cell === "string") return ` t="s"><v>${strings.push(cell) - 1}</v>`;
    if (typeof cell === "number") return `><v>${cell.toPrecision(17)}</v>`;
    if (typeof cell === "boolean") return ` t="b"><v>${Number(cell)}</v>`;
    return "xml" in cell ? cell.xml : ` s="1"><v>${cell.getTime() / 86_400_000 + 25569}</v>`;
  };
  const rowXml = (cells: WorkbookCell[], row: number) => {
    const written = cells.map((cell, column) => {
      const start = `<c r="${lettersOf(column)}${row + 1}"`;
      return cell === undefined || cell === ""
        ? `${start} s="0"/>`
        : `${start}${content(cell)}</c>`;
    });
    return cells.length > 0 ? `<row r="${row + 1}">${written.join("")}</row>` : "";
  };
  const names = Object.keys(sheets);
  const relation = (id: string, type: string, target: string) =>
    `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${target}"/>`;
  const parts: Record<string, string> = {
    "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><sheets>${names.map((name, i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="rId${i}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${names.map((_, i) => relation(`rId${i}`, "worksheet", `worksheets/sheet${i}.xml`)).join("")}${relation("a", "styles", "styles.xml")}${relation("b", "sharedStrings", "sharedStrings.xml")}</Relationships>`,
    "xl/styles.xml": `<styleSheet xmlns="${MAIN}"><numFmts><numFmt numFmtId="164" formatCode="0.0%"/><numFmt numFmtId="165" formatCode="0 &quot;%&quot;"/></numFmts><cellXfs>${[0, 22, 9, 164, 165].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
  };
  for (const [i, rows] of Object.values(sheets).entries()) {
    const data = typeof rows === "string" ? rows : rows.map(rowXml).join("");
    parts[`xl/worksheets/sheet${i}.xml`] =
      `<worksheet xmlns="${MAIN}"><sheetData>${data}</sheetData></worksheet>`;
  }
  parts["xl/sharedStrings.xml"] =
    `<sst xmlns="${MAIN}">${strings.map((text) => `<si><t>${escaped(text)}</t></si>`).join("")}</sst>`;
  const files = Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)]);
  return zipSync(Object.fromEntries(files), { level, mtime: "2020-01-01" });
}
