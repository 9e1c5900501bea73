import type { Doubles } from "../../../src/wasm/arena.js";
import * as kernels from "../../../src/wasm/inverse.js";
import type { Workspace } from "../../../src/wasm/workspace.js";
import { randomValues, type KernelCase, type Trial } from "../kernel-case.js";

type Shape = readonly [number, number, number];
const STEP = [-1, 1, 1] as const;
const BOTH = { mua: 0.3, musp: 1.7 };
const LANES = [BOTH.mua, BOTH.musp];

interface Scene {
  workspace: Workspace;
  shape: Shape;
  nodes: number;
  /** The same seeded values in an array and in a block. */
  pair: (perNode: number, low?: number, high?: number) => [Float64Array, Doubles];
  /** From −1 to 2. */
  labels: Int32Array;
}

function gridCase(name: string, build: (scene: Scene) => Trial, tolerance = 1e-12): KernelCase {
  return {
    name,
    tolerance,
    prepare(workspace, size) {
      const shape: Shape = size === "test" ? [7, 5, 3] : [45, 39, 19];
      const nodes = shape[0] * shape[1] * shape[2];
      let seed = 0;
      const pair: Scene["pair"] = (perNode, low, high) => {
        const values = randomValues(perNode * nodes, ++seed, low, high);
        return [values, workspace.copyIn(values)];
      };
      const labels = Int32Array.from(randomValues(nodes, 99, -0.3, 2.3), Math.floor);
      return build({ workspace, shape, nodes, pair, labels });
    },
  };
}

function pointwise(kernel: typeof kernels.divideValues, plain: (x: number, y: number) => number) {
  return gridCase(kernel.name, ({ workspace, pair }) => {
    const [[x, xBlock], [y, yBlock], [result, block]] = [pair(1), pair(1), pair(1)];
    return {
      kernel: () => kernel(workspace, block, xBlock, yBlock),
      plain() {
        for (let i = 0; i < x.length; i++) result[i] = plain(x[i], y[i]);
      },
      results: () => [workspace.view(block), result],
    };
  });
}

/** A case whose two versions return their results. */
function returning(kernel: () => ArrayLike<number>, plain: () => ArrayLike<number>): Trial {
  const results: [ArrayLike<number>, ArrayLike<number>] = [[], []];
  return {
    kernel: () => (results[0] = kernel()),
    plain: () => (results[1] = plain()),
    results: () => results,
  };
}

export const cases: KernelCase[] = [
  pointwise(kernels.multiplyValues, (x, y) => x * y),
  pointwise(kernels.divideValues, (x, y) => (y > 0 ? x / y : 0)),
  gridCase("largestMagnitude", ({ workspace, pair }) => {
    const [x, block] = pair(1, -2, 1);
    return returning(
      () => [kernels.largestMagnitude(workspace, block)],
      () => [x.reduce((most, value) => Math.max(most, Math.abs(value)), 0)],
    );
  }),
  gridCase("mediumFromContrasts", ({ workspace, pair, nodes }) => {
    const [[x, xBlock], [slopes, slopeBlock]] = [pair(2, -5, 3), pair(2)];
    const [[mua, muaBlock], [musp, muspBlock]] = [pair(1), pair(1)];
    const planes = { mua: muaBlock, musp: muspBlock };
    return {
      kernel: () => kernels.mediumFromContrasts(workspace, planes, slopeBlock, xBlock, BOTH),
      plain() {
        for (let i = 0; i < 2 * nodes; i++) {
          slopes[i] = x[i] > 0 ? 1 : Math.exp(x[i]);
          (i % 2 ? musp : mua)[i >> 1] = LANES[i % 2] * (x[i] > 0 ? 1 + x[i] : slopes[i]);
        }
      },
      results: () => [
        [muaBlock, muspBlock, slopeBlock].flatMap((block) => [...workspace.view(block)]),
        [...mua, ...musp, ...slopes],
      ],
    };
  }),
  gridCase("addPlanes", ({ workspace, pair, nodes }) => {
    const [[image, block], [mua, muaBlock], [musp, muspBlock]] = [pair(2), pair(1), pair(1)];
    return {
      kernel: () => kernels.addPlanes(workspace, block, { mua: muaBlock, musp: muspBlock }, BOTH),
      plain() {
        for (let i = 0; i < nodes; i++) {
          image[2 * i] += BOTH.mua * mua[i];
          image[2 * i + 1] += BOTH.musp * musp[i];
        }
      },
      results: () => [workspace.view(block), image],
    };
  }),
  gridCase("levelCoefficient", ({ workspace, pair, nodes }) => {
    const [image, block] = pair(2);
    return {
      kernel: () => kernels.levelCoefficient(workspace, block, "musp"),
      plain() {
        let sum = 0;
        for (let i = 0; i < nodes; i++) sum += image[2 * i + 1];
        for (let i = 0; i < nodes; i++) image[2 * i + 1] = sum / nodes;
      },
      results: () => [workspace.view(block), image],
    };
  }),
  gridCase(
    "weighLinks",
    ({ workspace, pair, shape, nodes, labels }) => {
      const [[image, imageBlock], [firm, nodeWeights]] = [pair(2), pair(1, 0, 2)];
      const [[diagonal, diagonalBlock], [stiffness, block]] = [pair(2), pair(2, 0, 0)];
      const law = {
        shape,
        labels: workspace.copyIn(labels),
        nodeWeights,
        across: 0.1,
        sharpness: 1.3,
        rounding: 0.02,
      };
      const { sharpness: p, rounding } = law;
      const [width, height] = shape;
      const values = [0, 0];
      return {
        kernel() {
          const links = { step: STEP, weights: BOTH, stiffness: block };
          values[0] = kernels.weighLinks(workspace, links, law, imageBlock, diagonalBlock);
        },
        plain() {
          values[1] = 0;
          for (let a = 0; a < nodes - width * height; a++) {
            const b = a + width * height + width - 1;
            const isAtEdge = a % width === 0 || Math.floor(a / width) % height === height - 1;
            if (isAtEdge || labels[a] < 0 || labels[b] < 0) continue;
            const share =
              (labels[a] === labels[b] ? 1 : law.across) * Math.max(1, firm[a], firm[b]);
            for (let lane = 0; lane < 2; lane++) {
              const size = Math.hypot(image[2 * a + lane] - image[2 * b + lane], rounding);
              const link = share * LANES[lane] * size ** (p - 2);
              values[1] += (share * LANES[lane] * (size ** p - rounding ** p)) / p;
              stiffness[2 * a + lane] = link;
              diagonal[2 * a + lane] += link;
              diagonal[2 * b + lane] += link;
            }
          }
        },
        results: () => [
          [values[0], ...workspace.view(block), ...workspace.view(diagonalBlock)],
          [values[1], ...stiffness, ...diagonal],
        ],
      };
    },
    1e-11,
  ),
  gridCase("addLinkForces", ({ workspace, pair, shape, nodes }) => {
    const [[forces, block], [image, imageBlock], [links, stiffness]] = [pair(2), pair(2), pair(2)];
    const far = 2 * (shape[0] * shape[1] + shape[0] - 1);
    return {
      kernel: () =>
        kernels.addLinkForces(
          workspace,
          block,
          imageBlock,
          { step: STEP, weights: BOTH, stiffness },
          shape,
        ),
      plain() {
        for (let i = 0; i + far < 2 * nodes; i++) {
          const pull = links[i] * (image[i] - image[i + far]);
          forces[i] += pull;
          forces[i + far] -= pull;
        }
      },
      results: () => [workspace.view(block), forces],
    };
  }),
  gridCase("addRunSums", ({ workspace, pair, shape }) => {
    const [[sums, block], [image, imageBlock]] = [pair(2), pair(2)];
    const run = { y: -1, z: 1, length: 5.6, weight: 0.7 };
    const [width, height, depth] = shape;
    return {
      kernel: () => kernels.addRunSums(workspace, block, imageBlock, run, shape),
      plain() {
        for (let node = 0; node < width * height * (depth - 1); node++) {
          if (Math.floor(node / width) % height === 0) continue;
          const x = node % width;
          for (let step = Math.max(-3, -x); step <= 3 && x + step < width; step++) {
            const share = run.weight * Math.min(run.length / 2 + 0.5 - Math.abs(step), 1);
            const other = node + width * (height - 1) + step;
            sums[2 * node] += share * image[2 * other];
            sums[2 * node + 1] += share * image[2 * other + 1];
          }
        }
      },
      results: () => [workspace.view(block), sums],
    };
  }),
  gridCase("inverseRootPlanes", ({ workspace, pair, nodes }) => {
    const [image, block] = pair(2, 0.1, 4);
    return returning(
      () =>
        workspace.scope(() => {
          const { mua, musp } = kernels.inverseRootPlanes(workspace, block, 3);
          const both = new Float64Array(2 * nodes);
          both.set(workspace.view(mua));
          both.set(workspace.view(musp), nodes);
          return both;
        }),
      () => image.map((_, i) => 3 / Math.sqrt(image[2 * (i % nodes) + Math.floor(i / nodes)])),
    );
  }),
  gridCase("labelNodes", ({ workspace, pair, shape, labels }) => {
    const [volume, block] = pair(1, -0.2, 1);
    const [width, height] = shape;
    const offsets = shape.map((side, axis) =>
      Array.from({ length: side }, (_, i) => (i >> 1) * [1, width, width * height][axis]),
    );
    return returning(
      () =>
        workspace.scope(() =>
          workspace.copyOut(kernels.labelNodes(workspace, labels, offsets, block)),
        ),
      () =>
        volume.map((share, i) => {
          const [x, y, z] = [
            i % width,
            Math.floor(i / width) % height,
            Math.floor(i / width / height),
          ];
          return share > 0 ? labels[offsets[0][x] + offsets[1][y] + offsets[2][z]] : -1;
        }),
    );
  }),
  gridCase("markDiffering", ({ workspace, labels }) => {
    const others = labels.toReversed();
    const [block, othersBlock] = [labels, others].map((values) => workspace.copyIn(values));
    return returning(
      () => {
        kernels.markDiffering(workspace, block, othersBlock, 9);
        return workspace.copyOut(block);
      },
      () => labels.map((label, i) => (label < 0 || label === others[i] ? label : 9)),
    );
  }),
  gridCase("sumByLabel", ({ workspace, pair, labels }) => {
    const [[plane, planeBlock], [volume, volumeBlock]] = [pair(1), pair(1, 0, 1)];
    const block = workspace.copyIn(labels);
    return returning(
      () => kernels.sumByLabel(workspace, planeBlock, block, volumeBlock, 3),
      () => {
        const sums = new Float64Array(12);
        labels.forEach((label, i) => {
          if (label < 0) return;
          sums[4 * label]++;
          for (let power = 0; power < 3; power++)
            sums[4 * label + 1 + power] += volume[i] * plane[i] ** power;
        });
        return sums;
      },
    );
  }),
  gridCase(
    "mapOfPlane",
    ({ workspace, pair, labels }) => {
      const [plane, planeBlock] = pair(1);
      const block = workspace.copyIn(labels);
      return returning(
        () => kernels.mapOfPlane(workspace, planeBlock, block, 10),
        () => plane.map((value, i) => (labels[i] < 0 ? NaN : 10 * value)),
      );
    },
    1e-7,
  ),
];
