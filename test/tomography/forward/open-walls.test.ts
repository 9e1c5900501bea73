import { describe, expect, it } from "vitest";
import { bareFaces } from "../../../src/tomography/domain/body.js";
import { cropToDeclared, extendPastOpenWalls } from "../../../src/tomography/domain/open-walls.js";
import { prepareProblem } from "../../../src/tomography/domain/prepare.js";
import { Regions } from "../../../src/tomography/domain/regions.js";
import { TomographyFindings } from "../../../src/tomography/findings.js";
import { CurveMap } from "../../../src/tomography/measurements/sampling/curve-map.js";
import type { Setup } from "../../../src/tomography/setup/types.js";
import { createSolver } from "../../../src/tomography/solvers/create.js";
import { withWorkspace } from "../../../src/wasm/workspace.js";
import { withCompute } from "../../../src/workers/compute.js";
import { difference, squareSetup, tiledMap, TISSUE } from "../../support/forward.js";

const ON_TOP = [
  [6, 0],
  [18, 0],
];
const window = (domain: Partial<Setup["domain"]> = {}, changes: Partial<Setup> = {}) =>
  squareSetup({
    domain: { size: [24, 12], spacing: 1, walls: "open", ...domain },
    optodes: ON_TOP,
    ...changes,
  });
const prepare = (setup: Setup) =>
  withWorkspace((workspace) => prepareProblem(workspace, setup, new TomographyFindings()));
const facesOf = async (setup: Setup) =>
  bareFaces(await prepare(setup)).map(({ axis, side }) => "xyz"[axis] + side);

describe("bare faces", () => {
  const within = (radius: number) => (point: number[]) =>
    Number(Math.hypot(...point.map((mm) => mm - 20)) < radius);

  it("are those of a box that carry no fibre", async () => {
    expect(await facesOf(window())).toEqual(["x0", "x1", "y1"]);
  });

  it.each([2, 3])("are not those that a ball in %iD touches", async (dimensions) => {
    const size = [40, 40, 40].slice(0, dimensions);
    const center = size.map(() => 20);
    const optodes = [center.with(0, 8).with(1, 4), center.with(0, 32).with(1, 4)];
    const pixels = [0.5, 1, 2, 4].map((pixel) => tiledMap(size, pixel, within(20)));
    for (const mask of [{ shape: "sphere" as const, center, radius: 20 }, ...pixels]) {
      expect(await facesOf(window({ size, spacing: 2, mask }, { optodes }))).toEqual([]);
    }
  });

  it("are those that cut a mask", async () => {
    const optodes = [
      [8, 4],
      [32, 4],
    ];
    const disc = { shape: "disc" as const, center: [20, 20], radius: 20 };
    for (const mask of [disc, tiledMap([40, 24], 1, within(20))]) {
      expect(await facesOf(window({ size: [40, 24], mask }, { optodes }))).toEqual(["y1"]);
    }
  });
});

describe("a grid past open walls", () => {
  const curveAt = (setup: Setup, lastNs: number) =>
    withCompute({ workers: 1 }, async (compute) => {
      const { workspace } = compute;
      const declared = prepareProblem(workspace, setup, new TomographyFindings());
      const problem = extendPastOpenWalls(workspace, declared, lastNs);
      const pairs = [{ source: 1, detector: 2 }];
      const solver = createSolver(compute, problem, { pairs, horizonNs: 2, stepNs: 2 });
      const gate = { centresNs: Float64Array.of(2), widthsNs: new Float64Array(1) };
      const map = new CurveMap(workspace, { pairs, ...gate });
      return map.apply(await solver.forward(problem.medium))[0];
    });

  it("loses under 1% of the last light, and is not much larger than that needs", async () => {
    const wide = window({ size: [224, 100], origin: [-100, 0], walls: "closed" });
    const endless = await curveAt(wide, 2);
    expect((await curveAt(window(), 2)) / endless).toBeGreaterThan(0.99);
    expect((await curveAt(window(), 1)) / endless).toBeLessThan(0.99);
  });

  it("is the problem itself if its walls are closed or far enough", async () => {
    await withWorkspace((workspace) => {
      const lay = (setup: Setup) => prepareProblem(workspace, setup, new TomographyFindings());
      const [closed, open] = [lay(window({ walls: "closed" })), lay(window())];
      expect(extendPastOpenWalls(workspace, closed, 2)).toBe(closed);
      const extended = extendPastOpenWalls(workspace, open, 2);
      expect(extendPastOpenWalls(workspace, extended, 2)).toBe(extended);
    });
  });

  it("keeps the declared nodes, and continues maps and labels from their edges", async () => {
    const size = [24, 12, 10];
    const mua = tiledMap(size, 2, ([x, y, z]) => 0.01 + 1e-4 * (x + 2 * y + 3 * z));
    const labels = tiledMap(size, 2, ([x, , z]) => Number(x > 12) + 2 * Number(z < 4));
    const optodes = [
      [6, 6, 10],
      [18, 6, 10],
    ];
    const setup = window({ size }, { medium: { ...TISSUE, mua }, optodes });
    await withWorkspace((workspace) => {
      const findings = new TomographyFindings();
      const declared = prepareProblem(workspace, setup, findings);
      const extended = extendPastOpenWalls(workspace, declared, 0.5);
      expect(extended.grid.originMm.every((mm) => mm < 0)).toBe(true);
      const { mua: laid } = extended.medium;
      expect(difference(cropToDeclared(extended, laid), declared.medium.mua)).toBeLessThan(1e-12);
      expect(laid[0]).toBeCloseTo(mua.data[0], 12);
      expect(laid.at(-1)).toBeCloseTo(mua.data.at(-1) ?? NaN, 12);
      const [inner, outer] = [declared, extended].map((problem) =>
        workspace.copyOut(new Regions(workspace, problem, findings, labels).labels),
      );
      expect(cropToDeclared(extended, outer)).toEqual(inner);
      expect([outer[0], outer.at(-1)]).toEqual([2, 1]);
    });
  });
});
