import { readFileSync } from "node:fs";
import { mean, range } from "d3-array";
import { describe, expect, it } from "vitest";
import { dot } from "../support/dot-jobs.js";
import { dataPath } from "../support/shared-data.js";
import { rowsOf } from "../support/time-course.js";

function follow(path: string, settings = {}) {
  const files = {
    "a.snirf": readFileSync(dataPath(path)),
    "irf.csv": readFileSync(dataPath("layers/irf.csv")),
  };
  return dot("fit a.snirf", files, { series: "true", index: "1.4", ...settings });
}

const jointOf = (csv: Buffer) => rowsOf(csv).filter(({ pair }) => pair === "");

describe("time courses", () => {
  it("tells two layers' changes apart in Monte Carlo curves", async () => {
    const { files } = await follow("layers/series.snirf", {
      irf: "irf.csv",
      layers: "10mm",
      baseline: "1:10",
    });
    const changes = jointOf(files["course.csv"]).map((row) => Number(row.change_per_mm));
    const [top, deep] = [0, 40].map((start) =>
      range(start, start + 40, 10).map((from) => mean(changes.slice(from, from + 10)) ?? NaN),
    );
    for (const found of [top[2] / 0.001, top[3] / 0.001, deep[1] / 0.002, deep[3] / 0.002]) {
      expect(Math.abs(found - 1)).toBeLessThan(0.2);
    }
    expect(Math.abs(top[1]) / 0.002).toBeLessThan(0.15);
    expect(Math.abs(deep[2]) / 0.001).toBeLessThan(0.15);
  });

  it("agrees within its errors on a recording's gates and on the instrument's own moments", async () => {
    const medium = { "baseline-medium": "0.015,1" };
    const gates = jointOf(
      (await follow("snirf/Kernel_Flow2_c345d04_2.snirf", medium)).files["course.csv"],
    );
    const moments = jointOf(
      (await follow("snirf/Kernel_Flow2_c345d04_3.snirf", medium)).files["course.csv"],
    );
    expect(gates).toHaveLength(2 * 38);
    // The instrument processes the two differently, so they share only part of their noise.
    const scores = gates.map(
      ({ change_per_mm, mua_se_per_mm }, row) =>
        (Number(change_per_mm) - Number(moments[row].change_per_mm)) /
        Math.hypot(Number(mua_se_per_mm), Number(moments[row].mua_se_per_mm)),
    );
    expect(mean(scores, (score) => score ** 2)).toBeLessThan(1);
    for (const rows of [gates, moments])
      expect(mean(rows, (row) => Number(row.mua_se_per_mm))).toBeLessThan(2e-4);
  });

  it("sees the pulse of a head in HbO2 more than in Hb", async () => {
    const rows = jointOf(
      (await follow("snirf/Kernel_Flow50_moments.snirf")).files["haemoglobin.csv"],
    );
    const swing = (column: string) => {
      const values = rows.map((row) => Number(row[column]));
      return Math.max(...values) - Math.min(...values);
    };
    expect(rows).toHaveLength(14);
    expect(swing("hbo_change_um")).toBeGreaterThan(2 * swing("hbr_change_um"));
  });
});
