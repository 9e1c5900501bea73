import { assembleRegularised, solveBanded } from "../../../src/wasm/banded.js";
import {
  allocateImage,
  prepareConvolution,
  stencilStep,
} from "../../../src/wasm/smoothing/linear.js";
import {
  binDifferences,
  hasGaps,
  keepSignal,
  leakSums,
  measurePatches,
  phaseDeviation,
  zeroGaps,
} from "../../../src/wasm/smoothing/pixels.js";
import type { Workspace } from "../../../src/wasm/workspace.js";
import { blockCase } from "../block-case.js";
import { randomValues, type KernelCase } from "../kernel-case.js";
import { convolve, denseRegularised, solveDense } from "../smoothing.js";

const SHARES = { a0: 0.5, a1: 1.2, b1: 0.8, a1b1: 0.3 };
const LEAK = [0.1, -0.3, 0.2];
const LINE = { floor: -0.002, slope: 0.02, least: 0.004 };

/** Random planes, in and out of the workspace. `a1` has a few gaps. */
function fixture(workspace: Workspace, size: "test" | "bench") {
  const [width, height] = size === "test" ? [37, 11] : [600, 485];
  const [a0, a1, b1, x, y] = [1, 2, 3, 4, 5].map(
    (seed) => new Float32Array(randomValues(width * height, seed)),
  );
  for (let i = width * height - 2; i > 0; i -= 97) a1[i] = NaN;
  const place = (values: Float32Array) => {
    const plane = allocateImage(workspace, { width, height });
    workspace.write(plane, values);
    return plane;
  };
  const blocks = {
    width,
    height,
    a0: place(a0),
    a1: place(a1),
    b1: place(b1),
    x: place(x),
    y: place(y),
  };
  const [rows, columns] = [height, width].map((length) => [...randomValues(length, 6, 0.5, 2)]);
  const gains = { rows, columns: workspace.copyIn(new Float32Array(columns)) };
  const gainAt = (i: number) => rows[Math.floor(i / width)] * columns[i % width];
  return { width, height, a0, a1, b1, x, y, blocks, gains, gainAt };
}

type Fixture = ReturnType<typeof fixture>;

/** A case whose kernel leaves its result in the plane `x`. */
function planeCase(
  name: string,
  kernel: (workspace: Workspace, planes: Fixture) => unknown,
  plain: (planes: Fixture) => ArrayLike<number>,
): KernelCase {
  return {
    name,
    tolerance: 2e-6,
    prepare(workspace, size) {
      const planes = fixture(workspace, size);
      let expected: ArrayLike<number> = [];
      return {
        kernel: () => workspace.scope(() => kernel(workspace, planes)),
        plain: () => (expected = plain(planes)),
        results: () => [workspace.view(planes.blocks.x), expected],
      };
    },
  };
}

function convolutionCase(side: number): KernelCase {
  const length = (side + 1) / 2;
  const quadrant = Array.from({ length }, (_, row) => [...randomValues(length, row)]);
  return planeCase(
    `convolveRows, ${side}×${side}`,
    (workspace, { blocks }) => prepareConvolution(workspace, blocks, quadrant)(blocks.x, blocks.y),
    ({ y, width }) => convolve(y, width, quadrant),
  );
}

function patchSums(
  { width, height, a0, a1, b1 }: Fixture,
  noise: Float32Array | undefined,
  patch: number,
): number[] {
  const across = Math.ceil(width / 8);
  const places = Array.from({ length: 64 }, (_, i) => [
    8 * (patch % across) + (i % 8),
    8 * Math.floor(patch / across) + (i >> 3),
  ]);
  const at = (plane: Float32Array, x: number, y: number) =>
    x >= 0 && x < width && y >= 0 && y < height && !Number.isNaN(a1[y * width + x])
      ? plane[y * width + x]
      : NaN;
  const [sumX, sumY] = [a1, b1].map((plane) =>
    places.reduce((sum, [x, y]) => sum + (at(plane, x, y) || 0), 0),
  );
  const length = Math.sqrt(
    SHARES.a1 * sumY ** 2 + SHARES.b1 * sumX ** 2 - 2 * SHARES.a1b1 * sumX * sumY,
  );
  const value = (x: number, y: number) =>
    noise
      ? [a0, a1, b1].reduce((rest, plane, k) => rest - LEAK[k] * at(plane, x, y), at(noise, x, y))
      : (sumX * at(b1, x, y) - sumY * at(a1, x, y)) / length;
  const lags = [
    [0, 0],
    [1, 0],
    [0, 1],
  ];
  return lags.flatMap(([dx, dy]) => {
    const sums = [0, 0, 0];
    for (const [x, y] of places) {
      const difference = 2 * value(x, y) - value(x - dx, y - dy) - value(x + dx, y + dy);
      if (Number.isNaN(difference)) continue;
      sums[0]++;
      sums[1] += dx + dy === 0 ? value(x, y) ** 2 : difference ** 2 / 6;
      sums[2] += (4 * at(a0, x, y) + at(a0, x - dx, y - dy) + at(a0, x + dx, y + dy)) / 6;
    }
    return sums;
  });
}

function patchCase(fromNoiseImage: boolean): KernelCase {
  return {
    name: `measurePatch, ${fromNoiseImage ? "from a noise image" : "from neighbours"}`,
    tolerance: 1e-6,
    prepare(workspace, size) {
      const planes = fixture(workspace, size);
      const patches = Array.from({ length: size === "test" ? 10 : 256 }, (_, patch) => patch);
      const noise = fromNoiseImage ? { plane: planes.blocks.x, leak: LEAK } : undefined;
      const results: [ArrayLike<number>, ArrayLike<number>] = [[], []];
      return {
        kernel: () =>
          (results[0] = workspace.scope(() =>
            workspace.copyOut(measurePatches(workspace, planes.blocks, noise, SHARES, patches)),
          )),
        plain: () =>
          (results[1] = patches.flatMap((patch) => patchSums(planes, noise && planes.x, patch))),
        results: () => results,
      };
    },
  };
}

function binCase(bin: number): KernelCase {
  return {
    name: `binDifferences, ${bin}×${bin}`,
    tolerance: 2e-6,
    prepare(workspace, size) {
      const { width, height, a0, a1, b1, x, blocks } = fixture(workspace, size);
      const corners = Uint32Array.from(
        { length: 12 * (height - bin) },
        (_, i) => (i % 12) + width * Math.floor(i / 12),
      );
      const weighted = (plane: Float32Array, corner: number, [ends, middle]: number[]) => {
        let total = 0;
        for (let i = 0; i < bin ** 2; i++) {
          const at = corner + (i % bin) + width * Math.floor(i / bin);
          total += ends * (plane[at] + plane[at + 2 * bin]) + middle * plane[at + bin];
        }
        return total;
      };
      const difference = [-1, 2].map((weight) => weight / (Math.sqrt(6) * bin));
      const mean = (middle: number) =>
        [1, middle].map((weight) => weight / ((2 + middle) * bin ** 2));
      const results: [ArrayLike<number>, ArrayLike<number>] = [[], []];
      return {
        kernel: () =>
          (results[0] = workspace.scope(() =>
            workspace.copyOut(
              binDifferences(workspace, blocks, blocks.x, { corners, bin, step: bin }),
            ),
          )),
        plain: () =>
          (results[1] = [...corners].flatMap((corner) => [
            ...[a0, a1, b1, x].map((plane) => weighted(plane, corner, difference)),
            ...[a0, a1, b1, x].map((plane, k) => weighted(plane, corner, mean(k === 0 ? 4 : 1))),
          ])),
        results: () => results,
      };
    },
  };
}

const leakCase = blockCase(
  "leakSums",
  (workspace, isTest) => {
    const values = new Float32Array(randomValues(8 * (isTest ? 20 : 2000), 1, -1, 1));
    values[9] = NaN;
    const records = workspace.copyIn(values);
    return {
      kernel() {
        const sums = workspace.zeros(Float64Array, 12);
        return [sums, leakSums(workspace, sums, records, LEAK, 0.7)];
      },
      plain() {
        const sums = new Float64Array(12);
        const sizes = [];
        for (let at = 0; at < values.length; at += 8) {
          const residual = LEAK.reduce(
            (rest, share, k) => rest - share * values[at + k],
            values[at + 3],
          );
          if (Number.isNaN(residual)) continue;
          sizes.push(Math.abs(residual));
          if (values[at + 3] ** 2 > 0.1 * Math.hypot(...values.subarray(at, at + 3)) ** 2) continue;
          for (const i of sums.keys())
            sums[i] += (values[at + (i >> 2)] * values[at + (i % 4)]) / (0.7 ** 2 + residual ** 2);
        }
        return [sums, sizes.reduce((sum, size) => sum + size) / sizes.length];
      },
    };
  },
  1e-6,
);

const bandedCase: KernelCase = {
  name: "assembleRegularised, factorBanded and solveBanded",
  tolerance: 1e-12,
  prepare(workspace, size) {
    const side = size === "test" ? 7 : 13;
    const [taps, right] = [[...randomValues(9, 1)], randomValues(side * side, 2)];
    const x = workspace.copyIn(right);
    let expected: number[] = [];
    return {
      kernel() {
        workspace.write(x, right);
        workspace.scope(() =>
          solveBanded(workspace, assembleRegularised(workspace, side, taps, 5), x),
        );
      },
      plain: () => (expected = solveDense(denseRegularised(side, side, taps, 5, false), right)),
      results: () => [workspace.view(x), expected],
    };
  },
};

export const cases: KernelCase[] = [
  bandedCase,
  convolutionCase(13),
  convolutionCase(29),
  patchCase(true),
  patchCase(false),
  binCase(2),
  binCase(8),
  leakCase,
  planeCase(
    "stencilStep",
    (workspace, { blocks }) =>
      stencilStep(
        workspace,
        blocks,
        { out: blocks.x, x: blocks.y, data: blocks.b1 },
        { keep: 0.5, gain: 2, centre: 1, beside: -0.2, over: 0.3, corner: 0.7 },
      ),
    ({ x, y, b1, width }) =>
      convolve(y, width, [
        [1, -0.2],
        [0.3, 0.7],
      ]).map((value, i) => value + 0.5 * x[i] + 2 * b1[i]),
  ),
  planeCase(
    "hasGaps",
    (workspace, { blocks }) =>
      workspace.write(
        blocks.x,
        new Float32Array([blocks.a1, blocks.b1].map((plane) => Number(hasGaps(workspace, plane)))),
      ),
    ({ x, a1, b1 }) => (x.set([a1, b1].map((plane) => Number(plane.some(Number.isNaN)))), x),
  ),
  planeCase(
    "zeroGaps",
    (workspace, { blocks }) =>
      zeroGaps(workspace, { out: blocks.x, source: blocks.a0, a1: blocks.a1 }, LINE),
    ({ a0, a1 }) =>
      a0.map((value, i) =>
        Number.isNaN(a1[i]) ? 0 : Math.max(LINE.floor + LINE.slope * value, LINE.least),
      ),
  ),
  planeCase(
    "keepSignal",
    (workspace, { blocks, gains }) =>
      keepSignal(
        workspace,
        { a1: blocks.x, b1: blocks.y },
        blocks,
        { floor: 0.02, slope: 0.02, least: 0.01, a0Share: 0.5, gains },
        false,
      ),
    ({ a0, a1, b1, x, y, gainAt }) =>
      x.map((value, i) => {
        const sd = Math.sqrt(Math.max(0.02 + 0.02 * a0[i], 0.01));
        const [own, pooled] = [Math.hypot(a1[i], b1[i]) / sd, Math.hypot(value, y[i]) / sd];
        const borrowed = own <= 3 && a0[i] / sd <= 3 * Math.SQRT1_2 && pooled >= 2;
        const clear = own > 5 || (pooled > 5 * Math.sqrt(gainAt(i)) && !borrowed);
        return clear && !Number.isNaN(own) ? value : NaN;
      }),
  ),
  planeCase(
    "phaseDeviation",
    (workspace, { blocks, gains }) => phaseDeviation(workspace, blocks.x, blocks, SHARES, gains),
    ({ a1, b1, x, gainAt }) =>
      x.map((variance, i) => {
        const angle = Math.atan2(b1[i], a1[i]);
        const share =
          SHARES.a1 * Math.sin(angle) ** 2 +
          SHARES.b1 * Math.cos(angle) ** 2 -
          SHARES.a1b1 * Math.sin(2 * angle);
        return Math.sqrt(share * variance * gainAt(i)) / Math.hypot(a1[i], b1[i]);
      }),
  ),
];
