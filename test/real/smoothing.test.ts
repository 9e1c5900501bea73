import { readFileSync } from "node:fs";
import { deviation, mean, median, range } from "d3-array";
import { describe, expect, test } from "vitest";
import { readImage } from "../../src/io/image.js";
import { openSeries } from "../../src/io/series.js";
import { estimateLifetime } from "../../src/lifetime/index.js";
import type { SmoothingMethod } from "../../src/lifetime/smoothing/index.js";
import { rlsWindow, roughness } from "../../src/lifetime/smoothing/window.js";
import { withWorkspace } from "../../src/wasm/workspace.js";
import { errorBarScores, meanError } from "../support/oxygen-scenes.js";
import { dataPath, openData } from "../support/shared-data.js";
import { meanDifference, oxygenMaps } from "../support/smoothing.js";

const readStack = async (path: string) => (await openSeries([await openData(path)])).readPoint(0);

const truth = {
  po2: await readImage(await openData("retina/truth-po2.tif")),
  labels: await readImage(await openData("retina/labels.tif")),
};

describe.each([
  { snrDb: 15, ls: 21.37, rls: 7.94, edge: 2.15 },
  { snrDb: 20, ls: 10.87, rls: 4.28, edge: 0.9 },
  { snrDb: 25, ls: 5.65, rls: 2.42, edge: 0.62 },
])("the retina at $snrDb dB", (errors) => {
  const maps = async (method: SmoothingMethod) =>
    oxygenMaps(await readStack(`retina/stack-${errors.snrDb}db.tif`), { method, dark: 1500 });

  test.each(["ls", "rls"] as const)("has the known error with %s", async (method) => {
    const { po2, sd } = await maps(method);
    expect(Math.abs(meanError(po2, truth) / errors[method] - 1)).toBeLessThan(0.01);
    expect(Math.abs(errorBarScores(po2, sd, truth).coverage - 0.92)).toBeLessThan(0.07);
  });

  test("has a small error and true error bars with edge", async () => {
    const { po2, sd } = await maps("edge");
    expect(meanError(po2, truth)).toBeLessThan(errors.edge);
    const { coverage, ranking } = errorBarScores(po2, sd, truth);
    expect(Math.abs(coverage - 0.92)).toBeLessThan(0.07);
    expect(ranking).toBeGreaterThan(2.5);
    const tissue = po2.filter((_, i) => truth.labels.data[i] === 0);
    expect(mean(tissue, (value) => Number(!Number.isNaN(value)))).toBeGreaterThan(0.8);
  });

  test("is the same by gradient steps as by the exact solution", async () => {
    const [iterative, exact] = [await maps("rls-iterative"), await maps("rls-exact")];
    expect(meanDifference(iterative.po2, exact.po2, truth.labels.data)).toBeLessThan(0.05);
    expect(meanDifference(iterative.po2, exact.po2)).toBeLessThan(0.05);
  });
});

test("the default window is the published one", async () => {
  const text = readFileSync(dataPath("retina/window-13-beta-5.csv"), "utf8");
  const expected = text
    .trim()
    .split(/[\s,]+/)
    .map(Number);
  const stencil = roughness([0.25, 0.125, 0.0625], 1);
  const quadrant = await withWorkspace((workspace) => rlsWindow(workspace, stencil, 5, 13));
  expect(expected).toHaveLength(169);
  for (const [i, weight] of expected.entries()) {
    expect(quadrant[Math.abs(Math.floor(i / 13) - 6)][Math.abs((i % 13) - 6)]).toBeCloseTo(
      weight,
      9,
    );
  }
});

test("the algae keep their step and lose their noise", async () => {
  const stack = await readStack("algae/stack.tif");
  const measure = async (method: SmoothingMethod) => {
    const options = {
      frequencyHz: 80.652e6,
      reverse: true,
      dark: 59,
      phaseOffsetDegrees: 0,
      method,
    };
    const { data } = (await estimateLifetime(stack, { ...options, maps: ["phase"] })).phase;
    const at = (x: number, y: number) => data[y * stack.width + x];
    const rowMeans = range(90, 112).map((y) => mean(range(110, 135), (x) => at(x, y))!);
    const grain = range(20, 70).flatMap((y) => range(100, 200).map((x) => at(x + 4, y) - at(x, y)));
    return {
      steepest: Math.max(...rowMeans.slice(4).map((value, i) => value - rowMeans[i])),
      noise: deviation(grain)!,
      level: median(range(20, 70), (y) => at(150, y))!,
    };
  };
  const [before, after] = [await measure("ls"), await measure("edge")];
  expect(after.steepest).toBeGreaterThan(0.8 * before.steepest);
  expect(after.noise).toBeLessThan(0.1 * before.noise);
  expect(Math.abs(after.level - before.level)).toBeLessThan(0.3);
});
