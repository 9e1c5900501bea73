import { mean, range } from "d3-array";
import { describe, expect, it } from "vitest";
import { csvOf, dot } from "../../support/dot-jobs.js";
import {
  countedSeries,
  halfSpaceCurve,
  recordingOf,
  RESPONSE,
  rowsOf,
  TIMES_NS,
} from "../../support/time-course.js";

const FLAT = { series: "true", index: "1.4" };
const seriesWith = (change: number, seed = 1) =>
  countedSeries({
    frames: 12,
    photons: 1e6,
    seed,
    curvesAt: (frame) => [15, 30].map((mm) => halfSpaceCurve(mm, frame < 6 ? 0.01 : 0.01 + change)),
  });

const { values } = seriesWith(0.001);
const tables = Object.fromEntries(
  range(12).map((frame) => {
    const curve = (row: number) => [
      ...values.subarray((2 * frame + row) * 120, (2 * frame + row + 1) * 120),
    ];
    return [
      `run/t${frame + 1}.csv`,
      csvOf({ time_ns: [...TIMES_NS], s1d1: curve(0), s1d2: curve(1) }),
    ];
  }),
);
const irf = csvOf({ time_ns: [...RESPONSE.timesNs], counts: [...RESPONSE.values] });

describe("dot fit --series", () => {
  it("follows numbered files, for each pair and for both", async () => {
    const settings = {
      ...FLAT,
      distance: "15mm,30mm",
      irf: "irf.csv",
      interval: "2s",
      baseline: "1:5",
    };
    const { files, summary } = await dot(
      `fit ${Object.keys(tables).sort().join(" ")}`,
      { ...tables, "irf.csv": irf },
      settings,
    );
    expect(Object.keys(files).sort().join(" ")).toBe(
      "course.csv course.png regions.csv report.html summary.json",
    );
    const rows = rowsOf(files["course.csv"]);
    expect(rows.map(({ pair }) => pair)).toEqual(
      ["", "s1d1", "s1d2"].flatMap((pair) => range(12).map(() => pair)),
    );
    expect(rows[9]).toMatchObject({ frame: "10", time_s: "18", wavelength_nm: "", layer: "1" });
    expect(Number(rows[9].change_per_mm)).toBeCloseTo(0.001, 4);
    expect(Number(rows[9].mua_per_mm)).toBeCloseTo(0.011, 3);
    expect(summary).toMatchObject({ warnings: [], settings: { baseline: { first: 1, last: 5 } } });
  });

  it("takes a setup in cm, and its medium if there is no response", async () => {
    const setup = JSON.stringify({
      units: { length: "cm", time: "ns" },
      domain: { origin: [-2, -2, 0], size: [7, 4, 3], spacing: 0.2, walls: "open" },
      medium: { mua: 0.1, musp: 10, n: 1.4 },
      sources: [[0, 0, 0]],
      detectors: [
        [1.5, 0, 0],
        [3, 0, 0],
      ],
    });
    const { files } = await dot(
      "fit setup.json run",
      { ...tables, "setup.json": setup },
      { series: "true", layers: "10mm" },
    );
    const late = rowsOf(files["course.csv"]).filter(
      ({ pair, frame }) => pair === "" && Number(frame) > 6,
    );
    for (const layer of ["1", "2"]) {
      expect(mean(late, (row) => (row.layer === layer ? Number(row.mua_per_mm) : NaN))).toBeCloseTo(
        0.011,
        3.7,
      );
    }
  });

  // 2 µM more HbO2 and 1 µM less Hb, by Prahl's coefficients of 276 and 2051.96 at 690 nm, and 974 and 693.04 at 830 nm.
  const changes = [2 * 276 - 2051.96, 2 * 974 - 693.04].map((sum) => Math.LN10 * 1e-7 * sum);
  const recording = (wavelengthsNm: number[]) =>
    recordingOf(
      changes.map((change, index) => seriesWith(change, index + 1)),
      wavelengthsNm,
      [15, 30],
    );

  it("gives haemoglobin from a SNIRF file's wavelengths", async () => {
    const inputs = { "a.snirf": await recording([690, 830]) };
    const { files, summary } = await dot("fit a.snirf", inputs, { ...FLAT, baseline: "1:6" });
    const late = rowsOf(files["haemoglobin.csv"]).filter(
      ({ pair, frame }) => pair === "" && Number(frame) > 6,
    );
    expect(mean(late, (row) => Number(row.hbo_change_um))).toBeCloseTo(2, 1);
    expect(mean(late, (row) => Number(row.hbr_change_um))).toBeCloseTo(-1, 1);
    expect(summary.warnings[0]).toMatch(/The baseline cannot.*--baseline-medium/);

    const one = await dot("fit a.snirf", inputs, { ...FLAT, wavelength: "830nm", frames: "3:12" });
    expect(one.files["haemoglobin.csv"]).toBeUndefined();
    expect(rowsOf(one.files["course.csv"])[0]).toMatchObject({
      frame: "3",
      time_s: "1",
      wavelength_nm: "830",
    });
  });

  it("keeps the changes of μa if the wavelengths give no haemoglobin", async () => {
    const { files, summary } = await dot(
      "fit a.snirf",
      { "a.snirf": await recording([830, 832]) },
      FLAT,
    );
    expect(Object.keys(files).filter((name) => name.endsWith(".csv"))).toEqual([
      "course.csv",
      "regions.csv",
    ]);
    expect(summary.warnings.at(-1)).toMatch(/^No haemoglobin.csv: .*830/);
  });

  it("refuses its options without --series", async () => {
    const settings = { index: "1.4", distance: "15mm,30mm", baseline: "1:2" };
    await expect(dot("fit run/t1.csv", tables, settings)).rejects.toThrow(
      "--baseline needs --series.",
    );
  });
});
