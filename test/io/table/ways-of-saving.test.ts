// Each kind of table, in each way that a spreadsheet saves it.
import { describe, expect, test } from "vitest";
import {
  readCalibration,
  readCurves,
  readDecayTable,
  readPositions,
  readProbe,
  readResponse,
  sourceFromBytes,
  type Source,
} from "../../../src/io/index.js";
import { openAmong } from "../../../src/commands/open-sources.js";
import { planStudy } from "../../../src/commands/study/plan.js";
import { runInMemory } from "../../support/jobs.js";
import { buildWorkbook } from "../../support/workbook.js";

type Rows = (string | number)[][];

const withComma = (cell: string | number) =>
  typeof cell === "number" ? `${cell}`.replace(".", ",") : cell;

const text = (rows: Rows, separator: string, ending = "\r\n") =>
  rows
    .map((row) => (separator === ";" ? row.map(withComma) : row).join(separator) + ending)
    .join("");

/** The en dash is one of the letters in which Windows-1252 differs from Latin-1. */
const windows1252 = (text: string) => Buffer.from(text.replaceAll("–", "\x96"), "latin1");

const titled = (rows: Rows): Rows => [["Mesures de février"], [], ...rows];

const WAYS: [way: string, ending: string, save: (rows: Rows) => Uint8Array][] = [
  ["UTF-8", "csv", (rows) => Buffer.from(text(rows, ",", "\n"))],
  ["CSV UTF-8", "csv", (rows) => Buffer.from(`\uFEFF${text(rows, ",")}`)],
  ["plain CSV", "csv", (rows) => windows1252(text(rows, ","))],
  ["plain CSV with decimal commas", "csv", (rows) => windows1252(text(rows, ";"))],
  ["plain CSV under a title", "csv", (rows) => windows1252(text(titled(rows), ";"))],
  ["tab-delimited text", "txt", (rows) => windows1252(text(rows, "\t"))],
  ["Unicode text", "txt", (rows) => Buffer.from(`\uFEFF${text(rows, "\t")}`, "utf16le")],
  ["a workbook", "xlsx", (rows) => buildWorkbook({ Sheet1: rows, Sheet2: [] })],
  [
    "a workbook, from B2 under a title",
    "xlsx",
    (rows) => buildWorkbook({ Sheet1: [[], ...titled(rows).map((row) => ["", ...row])] }),
  ],
  [
    "a workbook, after a sheet of notes",
    "xlsx",
    (rows) =>
      buildWorkbook({
        Notes: [
          ["Operator", "Zoë"],
          ["Room", 12],
        ],
        Data: rows,
      }),
  ],
  [
    "a workbook with wrapped headings",
    "xlsx",
    ([header, ...rows]) =>
      buildWorkbook({ Sheet1: [header.map((cell) => `${cell}`.replace(" (", "\n(")), ...rows] }),
  ],
  [
    "a workbook with a row of numbers typed as text",
    "xlsx",
    (rows) => buildWorkbook({ Sheet1: rows.with(2, rows[2].map(withComma)) }),
  ],
];

async function readManifest(source: Source) {
  const job = { command: "oxygen", inputs: [], settings: {} };
  const { rows } = await planStudy(job, { manifest: source.name }, openAmong([source]));
  return rows.map(({ job, labels }) => [
    ...job.inputs,
    job.settings["phase-offset"]?.replace(",", "."),
    labels[1],
  ]);
}

const CALIBRATION: Rows = [
  ["pO2 (mmHg)", "Lifetime (µs)", "Temperature (°C)"],
  [0, 637, 37],
  [20.5, 108.8, 37],
  [80, 31.25, 37],
];
const POINTS = [
  { po2MmHg: 0, lifetimeSeconds: expect.closeTo(637e-6, 15) },
  { po2MmHg: 20.5, lifetimeSeconds: expect.closeTo(108.8e-6, 15) },
  { po2MmHg: 80, lifetimeSeconds: expect.closeTo(31.25e-6, 15) },
];
const DECAYS: Rows = [
  ["Time (µs)", "artère", "Gefäß"],
  [0, 900, 7],
  [2.5, 450.5, 3.5],
  [5, 225, 1.125],
];

const TABLES: [string, Rows, (source: Source) => Promise<unknown>, object][] = [
  [
    "manifest",
    [
      ["stack", "Phase offset (°)", "condition"],
      ["rétine.tif", 3, "contrôle 37 °C"],
      ["b.tif", 2.5, "après – 5 µg"],
    ],
    readManifest,
    [
      ["rétine.tif", "3", "contrôle 37 °C"],
      ["b.tif", "2.5", "après – 5 µg"],
    ],
  ],
  [
    "calibration",
    CALIBRATION,
    readCalibration,
    POINTS.map((point) => ({ ...point, temperatureCelsius: 37 })),
  ],
  ["probe", CALIBRATION, readProbe, { model: "table", temperatureCelsius: 37, points: POINTS }],
  [
    "decay table",
    DECAYS,
    readDecayTable,
    {
      timesSeconds: Float64Array.of(0, 2.5e-6, 5e-6),
      points: [
        { name: "artère", counts: Float64Array.of(900, 450.5, 225) },
        { name: "Gefäß", counts: Float64Array.of(7, 3.5, 1.125) },
      ],
    },
  ],
  [
    "table of curves",
    [
      ["Time (µs)", "s1d2", "s2d1"],
      [0.001, 7, 1.5e-9],
      [0.002, 0.5, 12],
      [0.003, 1.234, 1234567],
    ],
    readCurves,
    {
      timesNs: Float64Array.of(1, 2, 3),
      pairs: [
        { source: 1, detector: 2 },
        { source: 2, detector: 1 },
      ],
      values: Float64Array.of(7, 0.5, 1.234, 1.5e-9, 12, 1234567),
    },
  ],
  [
    "response",
    // Only the times say that 1.234 is not 1234.
    [
      ["Time (ns)", "Zählrate"],
      [0, 7],
      [0.5, 12],
      [1, 1.234],
    ],
    readResponse,
    { timesNs: Float64Array.of(0, 0.5, 1), values: Float64Array.of(7, 12, 1.234) },
  ],
  [
    "table of positions",
    [
      ["name", "x (µm)", "y (µm)"],
      ["artère", 1, 2],
      ["veine", 3.5, 4],
    ],
    readPositions,
    {
      unit: "µm",
      points: [
        { name: "artère", x: 1, y: 2 },
        { name: "veine", x: 3.5, y: 4 },
      ],
    },
  ],
];

describe.each(TABLES)("a %s", (_, rows, read, expected) => {
  test.each(WAYS)("is read from %s", async (_, ending, save) => {
    expect(await read(sourceFromBytes(`table.${ending}`, save(rows)))).toMatchObject(expected);
  });
});

test.each(["utf8", "latin1"] as const)(
  "an accent far into a file of %s is read",
  async (encoding) => {
    const manifest = `stack,phase-offset,condition\n${"a.tif,1,before the injection\n".repeat(900)}b.tif,1,après\n`;
    const rows = await readManifest(sourceFromBytes("a.csv", Buffer.from(manifest, encoding)));
    expect(rows.at(-1)).toEqual(["b.tif", "1", "après"]);
  },
);

describe("the commands", () => {
  const decay = Array.from({ length: 100 }, (_, bin) => [4 * bin, 5 + 1e4 * Math.exp(-bin / 15)]);

  test.each([
    ["oxygen", [["Time (µs)", "artère"], ...decay], { tau0: "637us", kq: "381" }, "regions.csv"],
    ["probe fit", CALIBRATION, {}, "residuals.csv"],
  ])("%s gives the same from a workbook", async (command, rows, settings, output) => {
    const files = { "a.csv": text(rows, ","), "a.xlsx": buildWorkbook({ Sheet1: rows }) };
    const written = async (path: string) =>
      (await runInMemory({ command, inputs: [path], settings }, files)).files[output].toString();
    expect(await written("a.xlsx")).toMatch(/\n.*\d/);
    expect(await written("a.xlsx")).toBe(await written("a.csv"));
  });

  const info = (name: string, content: Uint8Array) =>
    runInMemory({ command: "info", inputs: [name], settings: {} }, { [name]: content });

  test.each([
    ["manifest", TABLES[0][1]],
    ["probe", CALIBRATION],
    ["time-table", DECAYS],
  ])("info knows a workbook's %s", async (kind, rows) => {
    expect((await info("a.xlsx", buildWorkbook({ rows }))).summary).toMatchObject({ kind });
  });

  test("info calls a binary file of an unknown kind that", async () => {
    const bytes = Uint8Array.from(
      { length: 5000 },
      (_, index) => (index * index + 7 * index) % 251,
    );
    await expect(info("scan.xyz", bytes)).rejects.toThrow(/^scan\.xyz: .*unknown binary format/);
  });
});
