import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { renderPhaseStack, retinaPhantom } from "../../../src/lifetime/phantoms/index.js";
import { smoothingSettings, unusedOptions } from "../../../src/lifetime/smoothing/index.js";
import { solveByDescent, solveExactly } from "../../../src/lifetime/smoothing/solvers.js";
import { rlsWindow, roughness } from "../../../src/lifetime/smoothing/window.js";
import { solveBanded } from "../../../src/wasm/banded.js";
import { allocateImage, prepareConvolution } from "../../../src/wasm/smoothing/linear.js";
import { withWorkspace } from "../../../src/wasm/workspace.js";
import { withCompute } from "../../../src/workers/compute.js";
import { randomValues } from "../../reference/kernel-case.js";
import { convolve, denseRegularised, solveDense } from "../../reference/smoothing.js";
import { meanDifference, oxygenMaps } from "../../support/smoothing.js";

const STENCIL = roughness([0.25, 0.125, 0.0625], 1);
const TAPS = [-1, -2, -1, -2, 12, -2, -1, -2, -1].map((tap) => tap / 16);
const largestGap = (actual: ArrayLike<number>, expected: ArrayLike<number>) =>
  Math.max(...Array.from(expected, (value, i) => Math.abs(actual[i] - value)));
const between = (min: number, max: number) => fc.integer({ min, max });

describe("banded Cholesky", () => {
  test("matches a dense solve", () =>
    withWorkspace((workspace) => {
      const property = fc.property(
        between(1, 30),
        between(0, 12),
        fc.nat(),
        (size, bandwidth, seed) => {
          const band = randomValues(size * (bandwidth + 1), seed);
          const at = (row: number, column: number) => row * bandwidth + bandwidth + column;
          for (let row = 0; row < size; row++) {
            band[at(row, row)] += 2 * bandwidth + 2;
            band.fill(0, at(row, row - bandwidth), at(row, 0));
          }
          const rows = [...Array(size).keys()];
          const dense = rows.map((i) =>
            rows.map((j) =>
              Math.abs(i - j) > bandwidth ? 0 : band[at(Math.max(i, j), Math.min(i, j))],
            ),
          );
          const right = randomValues(size, 1);
          const x = workspace.copyIn(right);
          solveBanded(workspace, { band: workspace.copyIn(band), size, bandwidth }, x);
          expect(largestGap(workspace.view(x), solveDense(dense, right))).toBeLessThan(1e-13);
        },
      );
      fc.assert(property, { seed: 1, numRuns: 40 });
    }));

  test("refuses a matrix that is not positive definite", () =>
    withWorkspace((workspace) => {
      const matrix = { band: workspace.copyIn(Float64Array.of(0, 1, 2, 1)), size: 2, bandwidth: 1 };
      expect(() => solveBanded(workspace, matrix, workspace.zeros(Float64Array, 2))).toThrow(
        "positive definite",
      );
    }));
});

test("the window is the middle row of the small map's inverse", async () => {
  const impulse = Array.from({ length: 81 }, (_, i) => Number(i === 40));
  const row = solveDense(denseRegularised(9, 9, TAPS, 7, false), impulse);
  const quadrant = await withWorkspace((workspace) => rlsWindow(workspace, STENCIL, 7, 9));
  const whole = row.map((_, i) => quadrant[Math.abs(Math.floor(i / 9) - 4)][Math.abs((i % 9) - 4)]);
  expect(largestGap(whole, row)).toBeLessThan(1e-14);
});

test("the convolution is right for any size of map and window", () =>
  withWorkspace((workspace) => {
    const property = fc.property(
      between(1, 40),
      between(1, 9),
      between(0, 11),
      (width, height, radius) => {
        const window = Array.from({ length: radius + 1 }, (_, y) => [
          ...randomValues(radius + 1, y),
        ]);
        const plane = new Float32Array(randomValues(width * height, 99));
        const out = allocateImage(workspace, { width, height });
        prepareConvolution(workspace, { width, height }, window)(out, workspace.copyIn(plane));
        expect(largestGap(workspace.view(out), convolve(plane, width, window))).toBeLessThan(1e-4);
      },
    );
    fc.assert(property, { seed: 2, numRuns: 80 });
  }));

describe.each([
  ["the series", solveExactly, 1e-5],
  ["gradient steps", solveByDescent, 2e-4],
] as const)("%s", (_, solve, tolerance) => {
  test.each([0, 5, 100])("solve the mirrored system at β = %d", (beta) =>
    withCompute({}, async (compute) => {
      const { workspace } = compute;
      const problem = { width: 13, height: 7, stencil: STENCIL, beta };
      const data = new Float32Array(randomValues(91, 3));
      const out = allocateImage(workspace, problem);
      await solve(compute, problem, out, workspace.copyIn(data));
      const expected = solveDense(denseRegularised(13, 7, TAPS, beta, true), data);
      expect(largestGap(workspace.view(out), expected)).toBeLessThan(tolerance);
    }),
  );
});

test.each([1, 5, 100, 2000])(
  "the default window follows the exact filter at β = %d",
  async (beta) => {
    const retina = retinaPhantom({ width: 160, height: 120 });
    const stack = renderPhaseStack(retina, { snrDb: 20 });
    const fast = await oxygenMaps(stack, { method: "rls", beta });
    const exact = await oxygenMaps(stack, { method: "rls-exact", beta });
    expect(meanDifference(fast.po2, exact.po2, retina.labels.data)).toBeLessThan(0.05);
  },
);

test("pixels twice as tall are smoothed half as far, counted in pixels", async () => {
  const stencil = roughness([0.25, 0.125, 0.0625], 2);
  const quadrant = await withWorkspace((workspace) => rlsWindow(workspace, stencil, 2000, 61));
  expect(quadrant[4][0] / quadrant[0][8]).toBeCloseTo(1, 1);
  expect(quadrant[0][8] / quadrant[0][0]).toBeLessThan(0.5);
});

describe("settings", () => {
  test.each([
    [{ method: "median" }, '`method` is "median". Choose one of edge, rls'],
    [{ strength: -1 }, "`strength` is -1"],
    [{ method: "rls", beta: NaN }, "`beta` is NaN"],
    [{ method: "rls", window: 12 }, "`window` is 12. Give an odd number"],
    [{ method: "rls", window: -3 }, "`window` is -3"],
    [{ method: "rls", weights: [1, 1, 1] }, "l + 4p + 4q = 1"],
    [{ method: "rls", weights: "0.25" }, "`weights` is 0.25"],
  ])("%j is refused", (options: any, message) => {
    expect(() => smoothingSettings(options)).toThrow(message);
  });

  test("an option that the method ignores gets a warning", () => {
    expect(unusedOptions({ beta: 3 })).toEqual([{ name: "beta", method: "edge", usedBy: "rls" }]);
    expect(unusedOptions({ method: "rls", beta: 3 })).toEqual([]);
  });
});
