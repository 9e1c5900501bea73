import { describe, expect, it } from "vitest";
import { readTextTable } from "../../../src/io/table/index.js";
import { planStudy } from "../../../src/commands/study/plan.js";
import { csvOf, dot, squareSetup } from "../../support/dot-jobs.js";
import { recordFlight } from "../../support/flight.js";
import { textSource } from "../../support/text.js";

const { curves, irf } = recordFlight({ distancesMm: [15, 30], seed: 1 });
const [time_ns, { length }] = [[...curves.timesNs], curves.timesNs];
const [near, far] = [0, 1].map((row) => [
  ...curves.values.subarray(row * length, (row + 1) * length),
]);
const FILES = {
  "curves.csv": csvOf({ time_ns, near, far }),
  "irf.csv": csvOf({ time_ns, counts: [...irf.values] }),
  "bare.asc": far.join("\n"),
  "bare-irf.asc": irf.values.join("\n"),
  "setup.json": squareSetup(),
};
const FLAGS = { irf: "irf.csv", distance: "15mm,3cm", index: "1.4" };

async function rowsOf(csv: Buffer) {
  const { columns, rows } = await readTextTable(textSource(String(csv)), {
    keys: ["pair", "region"],
  });
  return rows.map(({ cells }) =>
    Object.fromEntries(columns.map(({ label }, i) => [label, cells[i]])),
  );
}

describe("dot fit with no setup", () => {
  it("fits a half space, per mm, and each pair too", async () => {
    const { summary, files } = await dot("fit curves.csv", FILES, FLAGS);
    expect(summary).toMatchObject({
      units: { length: "mm" },
      warnings: [],
      settings: { distancesMm: [15, 30], index: 1.4 },
    });
    expect(summary.bulk.mua / 0.01).toBeCloseTo(1, 1);
    const pairs = await rowsOf(files["pairs.csv"]);
    expect(pairs.map((row) => [row.pair, row.distance_mm])).toEqual([
      ["s1d1", "15"],
      ["s1d2", "30"],
    ]);
    for (const row of pairs) {
      expect(Number(row.musp_per_mm)).toBeCloseTo(1, 1);
      expect(Number(row.reduced_chi2)).toBeLessThan(1.6);
    }
  });

  it("reads a bare column of counts with --bin-width", async () => {
    const flags = { irf: "bare-irf.asc", distance: "30mm", index: "1,4" };
    await expect(dot("fit bare.asc", FILES, flags)).rejects.toThrow(/--bin-width/);
    const { summary } = await dot("fit bare.asc", FILES, { ...flags, "bin-width": "25ps" });
    expect(summary.bulk.mua / 0.01).toBeCloseTo(1, 1);
  });

  it("writes each layer to the summary and the table", async () => {
    const { summary, files, lines } = await dot("fit curves.csv", FILES, {
      ...FLAGS,
      layers: "10mm",
    });
    expect(summary.layers.map(Object.keys)).toEqual(
      [0, 1].map(() => ["mua", "musp", "muaSd", "muspSd"]),
    );
    expect(summary.layers[1].mua / 0.01).toBeCloseTo(1, 1);
    expect((await rowsOf(files["regions.csv"])).map(({ region }) => region)).toEqual([
      "bulk",
      "layer 1",
      "layer 2",
    ]);
    expect(lines[2]).toMatch(/^Deep μa/);
  });

  it.each([
    [/needs the refractive index. Give --index/, "curves.csv", { distance: "30mm" }],
    [/Give --distance/, "curves.csv", { index: "1.4" }],
    [/--distance: "30" .*unit/, "curves.csv", { ...FLAGS, distance: "30" }],
    [
      /--distance has 3 lengths, but there are 2 curves/,
      "curves.csv",
      { ...FLAGS, distance: "10mm,20,5mm,30mm" },
    ],
    [
      /--distance takes the place of a setup, but setup.json is one/,
      "setup.json curves.csv",
      FLAGS,
    ],
    [/--mask needs a setup/, "curves.csv", { ...FLAGS, mask: "mask.tif" }],
  ])("%s", (message, inputs, flags) =>
    expect(dot(`fit ${inputs}`, FILES, flags)).rejects.toThrow(message),
  );
});

describe("a manifest's columns index and distance", () => {
  const plan = (manifest: string, inputs: string[]) =>
    planStudy(
      { command: "dot fit", inputs, settings: {} },
      { manifest: "study.csv" },
      async (path) => [{ ...textSource(manifest), name: path }],
    );
  const manifest = "curves,index,distance (mm)\na.csv,1.4,20\nb.csv,1.33,30\n";

  it("are settings where there is no setup", async () => {
    const [, { job, fault }] = (await plan(manifest, [])).rows;
    expect(job).toMatchObject({
      inputs: ["b.csv"],
      settings: { index: "1.33", distance: expect.stringMatching(/30 ?mm/) },
    });
    expect(fault).toBeUndefined();
  });

  it("stay labels beside a setup", async () => {
    const [{ job }] = (await plan(manifest, ["setup.json"])).rows;
    expect([job.inputs, job.settings]).toEqual([["setup.json", "a.csv"], {}]);
  });
});
