import { deviation, range } from "d3-array";
import { randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { seededUniform } from "../../../src/core/random.js";
import type { PlotPanel } from "../../../src/figures/index.js";
import {
  fitFigure,
  phaseAxis,
  timeAxis,
  type FrameAxis,
} from "../../../src/reports/oxygen/fit-figure.js";

function drawn(axis: FrameAxis, values: number[], fitted: number[], sd: number) {
  const fit = { name: "vein", values, fitted, sds: values.map(() => sd), reducedChi2: 1.234 };
  const panel = fitFigure([fit], axis).figure.panels[0] as PlotPanel;
  const [leftOut, used, , , residuals] = [...panel.series, ...panel.strip!.series].map(({ y }) =>
    Array.from(y),
  );
  return { panel, leftOut, used, residuals };
}

test("frames are drawn in the order of their phases, with residuals in SDs and left-out ones apart", () => {
  expect(
    drawn(phaseAxis([180, 0, 90, 270]), [10, 500, 300, 7], [14, 498, 300, NaN], 2),
  ).toMatchObject({
    panel: { title: "vein, χ² 1.23", y: { label: "Counts" } },
    used: [500, 300, 10, NaN],
    leftOut: [NaN, NaN, NaN, 7],
    residuals: [1, 0, -2, NaN],
  });
});

test("a long decay gets few dots, whose residuals are still in SDs, and its empty end is cut off", () => {
  const noise = randomNormal.source(seededUniform(1))(0, 3);
  const bins = range(65_536);
  const fitted = bins.map((bin) => (bin < 12_000 ? 20 + 5000 * Math.exp(-bin / 1000) : NaN));
  const values = fitted.map((level) => level + noise() || 0);
  const { panel, residuals } = drawn(timeAxis(bins.map((bin) => bin * 4e-12)), values, fitted, 3);
  expect(panel).toMatchObject({ x: { label: "Time (ns)" }, y: { log: true } });
  expect(residuals.length).toBeLessThan(260);
  expect(residuals.filter(Number.isFinite).length).toBeGreaterThan(230);
  expect(Math.abs(deviation(residuals)! - 1)).toBeLessThan(0.15);
});

test("a decay that scatters about 0 is not on a log axis, which would hide half of it", () => {
  const fitted = range(40).map((bin) => 1000 * Math.exp(-bin));
  const values = fitted.map((level, bin) => level + (-1) ** bin);
  expect(drawn(timeAxis(range(40)), values, fitted, 1).panel.y.log).toBeUndefined();
});
