import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { readCurves, readCurveSeries, sourceFromBytes } from "../../../src/io/index.js";
import { readNumberTable, readTextTable } from "../../../src/io/table/index.js";
import { textSource } from "../../support/text.js";
import { buildWorkbook, type WorkbookCell } from "../../support/workbook.js";

const book = (sheets: Parameters<typeof buildWorkbook>[0], name = "a.xlsx") =>
  sourceFromBytes(name, buildWorkbook(sheets));

const curve = (count: number) => [
  ["time_ns", "counts"],
  [1, count],
  [2, 3],
];

test.each<[WorkbookCell, string]>([
  [true, "TRUE"],
  [1.234, "1.234"],
  ['a, "b"', 'a, "b"'],
  [new Date("2024-03-01T00:00Z"), "2024-03-01"],
  [new Date("2024-03-01T13:05:10Z"), "2024-03-01 13:05:10"],
  [{ xml: ' s="1"><v>0.5625</v>' }, "13:30:00"],
  [{ xml: ' s="1"><v>1.5</v>' }, "36:00:00"],
  [{ xml: ' s="2"><v>0.07</v>' }, "7%"],
  [{ xml: ' s="3"><f>B9/100</f><v>0.2095</v>' }, "20.95%"],
  [{ xml: ' s="4"><v>21</v>' }, "21"],
  [{ xml: ' t="inlineStr"><is><t>µ</t></is>' }, "µ"],
  [{ xml: "><f>2*3</f><v>6</v>" }, "6"],
  [{ xml: ' t="str"><f>IF(1,"","a")</f><v></v>' }, ""],
  [{ xml: ' t="e"><f>B9</f><v>#REF!</v>' }, "#REF!"],
  [{ xml: "><f>2*B9</f><v />" }, "=2*B9"],
])("the cell %j reads %j", async (cell, text) => {
  const source = book({ Sheet1: [["stack", "label"], [], ["a.tif", cell]] });
  const { rows } = await readTextTable(source, { keys: ["stack"] });
  expect(rows).toEqual([{ line: 3, cells: ["a.tif", text] }]);
});

test("formatting that reaches the sheet's last cell does not count", async () => {
  const numbers = [1, 2].map((r) => `<row r="${r}"><c r="A${r}"><v>${r}</v></c></row>`).join("");
  const source = book({ Sheet1: `${numbers}<row r="1048576"><c r="XFD1048576" s="0"/></row>` });
  expect((await readNumberTable(source, 1)).lines).toEqual([1, 2]);
});

const altered = (change: (bytes: Buffer) => Uint8Array) =>
  sourceFromBytes("a.xlsx", change(Buffer.from(buildWorkbook({ Sheet1: curve(5) }))));
/** In a ZIP archive's directory, a file's name is 46 bytes into its record. */
const sheetRecord = (bytes: Buffer) => bytes.lastIndexOf("xl/worksheets/") - 46;

test.each([
  [
    "two tables",
    book({ Mon: curve(1), Tue: curve(2) }),
    /2 sheets hold such a table: "Mon", "Tue"/,
  ],
  ["no cells", book({ Sheet1: [] }), /workbook is empty/],
  [
    "an error among numbers",
    book({ Sheet1: [...curve(1), [3, { xml: ' t="e"><v>#DIV/0!</v>' }]] }),
    /Line 4, column 2 has "#DIV\/0!"/,
  ],
  [
    "a value in the last cell",
    book({ Sheet1: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' }),
    /limit of 5000000 cells/,
  ],
  ["a row past the last", book({ Sheet1: '<row r="9999999999"/>' }), /damaged/],
  ["broken XML", book({ Sheet1: '<row r="1"><c r="A1"></row>' }), /damaged/],
  ["its end cut off", altered((bytes) => bytes.subarray(0, 900)), /cut short/],
  [
    "a wrong checksum",
    altered((bytes) => (bytes.writeUInt32LE(1, sheetRecord(bytes) + 16), bytes)),
    /fails its checksum/,
  ],
  [
    "a huge sheet",
    altered((bytes) => (bytes.writeUInt32LE(2 ** 30, sheetRecord(bytes) + 24), bytes)),
    /unpacks to 1025 MiB, and the limit is 64 MiB/,
  ],
  [
    "Excel 97's format or a password",
    sourceFromBytes("a.xls", Buffer.from("d0cf11e0a1b11ae10000", "hex")),
    /Save it as \.xlsx with no password/,
  ],
  [
    "LibreOffice's format",
    sourceFromBytes("a.ods", zipSync({ "content.xml": new Uint8Array(9) })),
    /Save it as \.xlsx/,
  ],
])("a workbook with %s is refused", async (_, source, message) => {
  await expect(readNumberTable(source)).rejects.toThrow(message);
});

test("text that an instrument has named .xls is read as text", async () => {
  expect((await readNumberTable(textSource("t\ta\n1\t2", "a.xls"))).lines).toEqual([2]);
});

test("in a folder of pairs, a workbook serves where there is no export", async () => {
  const { values } = await readCurves([
    textSource("time_ns,counts\n1,5\n2,3", "s1d2.csv"),
    book({ Sheet1: curve(6) }, "s1d2.xlsx"),
    book({ Sheet1: curve(7) }, "s1d3.xlsx"),
    textSource("Excel's lock", "~$s1d3.xlsx"),
  ]);
  expect([...values]).toEqual([5, 3, 7, 3]);
});

test("numbered workbooks are a series", async () => {
  const files = [1, 2, 3].map((run) => book({ Sheet1: curve(run) }, `s1d2_run${run}.xlsx`));
  expect((await readCurveSeries([files], { intervalSeconds: 1 }))[0].timesS).toHaveLength(3);
});
