import { range, sum } from "d3-array";
import { describe, expect, it } from "vitest";
import { CurveMap } from "../../../src/tomography/measurements/sampling/curve-map.js";
import { TomographyFindings } from "../../../src/tomography/findings.js";
import {
  uniformMedium,
  type Medium,
  type Problem,
} from "../../../src/tomography/domain/problem.js";
import { prepareProblem } from "../../../src/tomography/domain/prepare.js";
import type { Setup } from "../../../src/tomography/setup/types.js";
import { createSolver } from "../../../src/tomography/solvers/create.js";
import type { SolverPlan } from "../../../src/tomography/solvers/solver.js";
import {
  allocateField,
  allocateStencil,
  BiCgStab,
  hasConverged,
} from "../../../src/wasm/stencil.js";
import { withWorkspace } from "../../../src/wasm/workspace.js";
import { withCompute, type Compute } from "../../../src/workers/compute.js";
import {
  denseStencil,
  diffusionOperator,
  layoutFor,
  randomStencil,
  type Shape,
} from "../../reference/diffusion.js";
import { randomValues } from "../../reference/kernel-case.js";
import { solveDense } from "../../reference/smoothing.js";
import { difference, squareSetup, TISSUE } from "../../support/forward.js";

const dot = (a: Float64Array, b: Float64Array) =>
  a.reduce((total, value, i) => total + value * b[i], 0);
const ONE_PAIR = [{ source: 1, detector: 2 }];

function withProblem<R>(
  setup: Setup,
  action: (compute: Compute, problem: Problem) => Promise<R>,
  workers = 1,
): Promise<R> {
  return withCompute({ workers }, (compute) =>
    action(compute, prepareProblem(compute.workspace, setup, new TomographyFindings())),
  );
}

/** A cylinder, or a disc, with an inclusion and five fibres between nodes: two batches. */
function cylinderSetup(dimensions: number, spacing = 1): Setup {
  const cut = (point: number[]) => point.slice(0, dimensions);
  return squareSetup({
    domain: {
      size: cut([14, 13, 7.3]),
      spacing,
      mask: { shape: "cylinder", center: cut([7, 6.5, 3]), radius: 6.2 },
    },
    medium: {
      ...TISSUE,
      inclusions: [{ shape: "sphere", center: cut([5, 5, 3]), radius: 3, mua: 0.03, musp: 2 }],
    },
    optodes: range(5).map((i) => cut([7 + 6.2 * Math.cos(i), 6.5 + 6.2 * Math.sin(i), 1.5 + i])),
  });
}

/** A weighted sum of gated curves, and its gradient. */
function objectiveOn(compute: Compute, problem: Problem, options: Partial<SolverPlan>) {
  const pairs = range(1, 6).map((source) => ({ source, detector: ((source + 1) % 5) + 1 }));
  const map = new CurveMap(compute.workspace, {
    pairs,
    centresNs: [0.1, 0.2, 0.4],
    widthsNs: [0, 0.05, 0.1],
  });
  const solver = createSolver(compute, problem, {
    pairs,
    horizonNs: map.horizonNs,
    stepNs: 0.05,
    tolerance: 1e-10,
    ...options,
  });
  const weights = randomValues(15, 1);
  return {
    value: async (medium: Medium) => dot(map.apply(await solver.forward(medium)), weights),
    async gradient(medium: Medium) {
      const solution = await solver.forward(medium);
      return solution.adjoint(map.transpose(solution.basis, weights));
    },
  };
}

describe("Bi-CGSTAB", () => {
  it.each<[Shape]>([[[7, 5, 1]], [[4, 3, 5]]])("matches a dense solve on %j nodes", (shape) =>
    withWorkspace((workspace) => {
      const values = randomStencil(shape, shape[2] > 1 ? 0.9 : 0.6);
      const right = randomValues(values.length, 2).map((value, i) => (i % 4 === 3 ? 0 : value));
      const x = allocateField(workspace, layoutFor(shape));
      workspace.write(x, right);
      const solver = new BiCgStab(workspace, allocateStencil(workspace, layoutFor(shape), values));
      solver.solve(x, 1e-13, 1);
      expect(hasConverged(workspace.view(solver.state))).toBe(false);
      workspace.write(x, right);
      solver.solve(x, 1e-13, 200);
      expect(hasConverged(workspace.view(solver.state))).toBe(true);
      const lanes = range(4).map((lane) =>
        solveDense(
          denseStencil(shape, values),
          right.filter((_, i) => i % 4 === lane),
        ),
      );
      expect(
        difference(
          workspace.view(x),
          right.map((_, i) => lanes[i % 4][i >> 2]),
        ),
      ).toBeLessThan(1e-11);
    }),
  );
});

describe.each(["exact", "implicit"] as const)("the %s solver", (solver) => {
  it.each([2, 3])("has a gradient that matches finite differences in %iD", (dimensions) =>
    withProblem(cylinderSetup(dimensions), async (compute, problem) => {
      const { medium } = problem;
      const objective = objectiveOn(compute, problem, { solver });
      const gradient = await objective.gradient(medium);
      const atSource = problem.grid.shape[0] * (6 + (dimensions === 3 ? 14 : 0)) + 12;
      const everywhere = randomValues(medium.mua.length, 3, -0.5, 1);
      for (const name of ["mua", "musp"] as const) {
        for (const shares of [everywhere, everywhere.map((_, node) => Number(node === atSource))]) {
          const step = shares.map(
            (share, node) => share * (name === "mua" ? 1e-4 : 1e-3 * medium.musp[node]),
          );
          const valueAt = (way: number) =>
            objective.value({
              ...medium,
              [name]: medium[name].map((value, node) => value + way * step[node]),
            });
          const slope = ((await valueAt(1)) - (await valueAt(-1))) / 2;
          expect(Math.abs(dot(gradient[name], step) / slope - 1)).toBeLessThan(1e-5);
        }
      }
    }),
  );

  it("gives the same curve when the weights that inject and read light are exchanged", () =>
    withProblem(cylinderSetup(2), async (compute, problem) => {
      // A fibre that points nowhere injects just where it would read.
      const sources = problem.sources.map(({ positionMm }) => ({
        positionMm,
        inward: [0, 0, 0] as const,
      }));
      const pairs = [
        { source: 1, detector: 4 },
        { source: 4, detector: 1 },
      ];
      const plan = { solver, pairs, horizonNs: 0.5, stepNs: 0.05 };
      const { values, basis } = await createSolver(
        compute,
        { ...problem, sources, detectors: sources },
        plan,
      ).forward(problem.medium);
      expect(
        difference(values.subarray(basis.length), values.subarray(0, basis.length)),
      ).toBeLessThan(1e-9);
    }));

  it("refuses an impossible medium", () =>
    withProblem(squareSetup(), async (compute, problem) => {
      const solving = createSolver(compute, problem, {
        solver,
        pairs: ONE_PAIR,
        horizonNs: 1,
        stepNs: 0.1,
      });
      await expect(
        solving.forward(uniformMedium(problem.grid, { mua: NaN, musp: 1 })),
      ).rejects.toThrow(/not a number/);
    }));
});

describe("the implicit solver", () => {
  it("has the same gradient when it holds only some of the steps", () =>
    // 1100 steps of 2193 nodes are more than the adjoint holds at once.
    withProblem(
      squareSetup({
        domain: { size: [25, 21], spacing: 0.5 },
        optodes: [
          [6, 0],
          [18, 0],
        ],
      }),
      async (compute, { medium, ...rest }) => {
        const plan = {
          solver: "implicit",
          pairs: ONE_PAIR,
          horizonNs: 0.22,
          stepNs: 0.0002,
        } as const;
        const solver = createSolver(compute, { medium, ...rest }, plan);
        const solution = await solver.forward(medium);
        const gradient = await solution.adjoint(solution.values.map(() => 1));
        const totalAt = async (musp: number) =>
          sum((await solver.forward(uniformMedium(rest.grid, { mua: 0.01, musp }))).values);
        expect(
          sum(gradient.musp) / (((await totalAt(1.001)) - (await totalAt(0.999))) / 0.002),
        ).toBeCloseTo(1, 5);
      },
    ));
});

describe("the exact solver", () => {
  const small = squareSetup({
    domain: { size: [10, 8], spacing: 1 },
    medium: {
      ...TISSUE,
      inclusions: [{ shape: "disc", center: [5, 3], radius: 2, mua: 0.05, musp: 2 }],
    },
    optodes: [
      [2, 0],
      [10, 5],
    ],
  });

  it("has curves whose integral is the steady state", () =>
    withProblem(small, async (compute, problem) => {
      const { grid, cells, medium, boundaryA } = problem;
      const plain = {
        ...cells,
        shape: grid.shape,
        inverseRoots: new Float64Array(99).fill(1),
        spacingMm: 1,
        boundaryA,
      };
      // With unit masses this is the stiffness matrix, once the absorption is weighed by volume.
      const stiffness = denseStencil(grid.shape, diffusionOperator(plain, medium.mua, medium.musp));
      stiffness.forEach((row, node) => (row[node] += medium.mua[node] * (cells.volume[node] - 1)));
      const fluence = solveDense(
        stiffness,
        range(99).map((node) => Number(node === 11 + 2)),
      );
      const map = new CurveMap(compute.workspace, {
        pairs: ONE_PAIR,
        centresNs: [1.5],
        widthsNs: [3],
      });
      const solution = await createSolver(compute, problem, {
        pairs: ONE_PAIR,
        horizonNs: 3,
        stepNs: 1,
      }).forward(medium);
      expect((3 * map.apply(solution)[0]) / (fluence[11 * 5 + 10] / (2 * boundaryA))).toBeCloseTo(
        1,
        5,
      );
    }));

  it("conserves light: what has left and what remains add up to the pulse", () =>
    withProblem(small, async (compute, problem) => {
      const { grid, cells, boundaryA, speedMmPerNs } = problem;
      const detectors = range(99).map((node) => ({
        positionMm: [node % 11, Math.floor(node / 11), 0] as const,
        inward: [0, 0, 0] as const,
      }));
      const pairs = detectors.map((_, node) => ({ source: 1, detector: node + 1 }));
      const map = new CurveMap(compute.workspace, {
        pairs,
        centresNs: [0.05, 0.1],
        widthsNs: [0.1, 0],
      });
      const solver = createSolver(
        compute,
        { ...problem, detectors },
        { pairs, horizonNs: 0.1, stepNs: 1, tolerance: 1e-8 },
      );
      const curves = map.apply(
        await solver.forward({ ...problem.medium, mua: new Float64Array(grid.nodeCount) }),
      );
      const left = sum(cells.surface, (area, node) => area * 0.1 * curves[2 * node]);
      const remains = sum(
        cells.volume,
        (volume, node) => (volume * curves[2 * node + 1] * 2 * boundaryA) / speedMmPerNs,
      );
      expect(remains).toBeGreaterThan(0.1);
      expect(left + remains).toBeCloseTo(1, 4);
    }));

  it("keeps its tolerance as the media change, and shares a basis among similar ones", () =>
    withProblem(squareSetup(), async (compute, problem) => {
      const plan = { pairs: ONE_PAIR, horizonNs: 3, stepNs: 1 };
      const map = new CurveMap(compute.workspace, { ...plan, centresNs: [3], widthsNs: [0] });
      const solver = createSolver(compute, problem, plan);
      const bases = [];
      for (const [mua, musp] of [
        [0.01, 1],
        [0.002, 0.5],
        [0.0021, 0.495],
        [0.03, 2],
      ]) {
        const medium = uniformMedium(problem.grid, { mua, musp });
        medium.mua[300] = 0.002;
        const solution = await solver.forward(medium);
        const strict = await createSolver(compute, problem, { ...plan, tolerance: 1e-12 }).forward(
          medium,
        );
        expect(difference(map.apply(solution), map.apply(strict))).toBeLessThan(2e-4);
        bases.push(solution.basis);
      }
      expect(bases[2]).toBe(bases[1]);
      expect(bases[3]).not.toBe(bases[2]);
    }));

  it("has the same gradient whether it keeps its last terms or runs again, on one thread or two", async () => {
    const gradientWith = (workers: number, expectsAdjoint: boolean) =>
      withProblem(
        cylinderSetup(3, 0.3),
        (compute, problem) =>
          objectiveOn(compute, problem, { expectsAdjoint, tolerance: 1e-2 }).gradient(
            problem.medium,
          ),
        workers,
      );
    const [alone, shared] = [await gradientWith(1, true), await gradientWith(2, false)];
    expect(difference(shared.mua, alone.mua)).toBe(0);
    expect(difference(shared.musp, alone.musp)).toBe(0);
  });
});
