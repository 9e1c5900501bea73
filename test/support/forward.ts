import { cross, range } from "d3-array";
import type { Curves, Pair } from "../../src/tomography/curves/types.js";
import { prepareProblem } from "../../src/tomography/domain/prepare.js";
import { TomographyFindings } from "../../src/tomography/findings.js";
import { CurveMap } from "../../src/tomography/measurements/sampling/curve-map.js";
import type { SampledMap, Setup } from "../../src/tomography/setup/types.js";
import { simulateCurves, type SimulateOptions } from "../../src/tomography/simulate.js";
import { createSolver } from "../../src/tomography/solvers/create.js";
import { withCompute } from "../../src/workers/compute.js";
import { ballExitance, boxExitance, curveErrors, type Tissue } from "./exact-curves.js";

export const TISSUE: Tissue = { mua: 0.01, musp: 1, n: 1.4, A: 2.744 };

/** A small homogeneous square, with any of its parts replaced. */
export function squareSetup(changes: Partial<Setup> = {}): Setup {
  return {
    units: { length: "mm", time: "ns" },
    domain: { size: [24, 24], spacing: 1 },
    medium: TISSUE,
    ...(changes.sources
      ? {}
      : {
          optodes: [
            [6, 0],
            [18, 0],
            [24, 14],
          ],
        }),
    time: { step: 0.04, count: 30 },
    ...changes,
  };
}

export const simulate = (setup: unknown, options: SimulateOptions = {}) =>
  simulateCurves(setup as Setup, { workers: 1, ...options });

/** The solver's own curves, with the grid's error that a simulation takes out. Lengths are in mm. */
export function solveOnGrid(setup: Setup, given?: readonly Pair[]): Promise<Curves> {
  return withCompute({ workers: 1 }, async (compute) => {
    const problem = prepareProblem(compute.workspace, setup, new TomographyFindings());
    const { sources, detectors, time } = problem;
    const pairs =
      given ??
      cross(range(1, sources.length + 1), range(1, detectors.length + 1), (source, detector) => ({
        source,
        detector,
      })).filter(({ source, detector }) => sources !== detectors || source !== detector);
    const timesNs = new Float64Array(time.count ?? 0).map((_, i) => (i + 1) * (time.stepNs ?? 0));
    const widthsNs = timesNs.map(() => time.gateNs ?? 0);
    const map = new CurveMap(compute.workspace, { pairs, centresNs: timesNs, widthsNs });
    const plan = { pairs, horizonNs: map.horizonNs, stepNs: timesNs[0], expectsAdjoint: false };
    const traces = await createSolver(compute, problem, plan).forward(problem.medium);
    return { pairs, timesNs, values: map.apply(traces) };
  });
}

export type Solve = (setup: Setup) => Promise<Curves>;

export function curveOf({ timesNs, values }: Curves, row: number): Float64Array {
  return values.subarray(row * timesNs.length, (row + 1) * timesNs.length);
}

/** The largest difference, as a share of the largest expected value. */
export function difference(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  const largest = (values: number[]) =>
    values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (actual.length !== expected.length) return Infinity;
  return (
    largest(Array.from(expected, (value, i) => actual[i] - value)) / largest(Array.from(expected))
  );
}

/** A map of pixels that tile a box from the origin, each with the value at its centre. */
export function tiledMap(
  size: readonly number[],
  pixel: number,
  valueAt: (point: number[]) => number,
): SampledMap {
  const [width, height, depth = 1] = size.map((side) => Math.round(side / pixel));
  const data = new Float32Array(width * height * depth).map((_, i) => {
    const place = [i % width, Math.floor(i / width) % height, Math.floor(i / (width * height))];
    return valueAt(place.slice(0, size.length).map((sample) => (sample + 0.5) * pixel));
  });
  return { data, width, height, depth };
}

/** The errors of a homogeneous box's curves. Its lengths are in mm, and its medium is `TISSUE`. */
export async function boxErrors(setup: Setup, solve: Solve = simulate) {
  const curves = await solve(setup);
  const exitance = boxExitance(setup.domain.size, TISSUE, curves.timesNs[0]);
  const { optodes = [] } = setup;
  return curveErrors(curves, ({ source, detector }, timeNs) =>
    exitance(optodes[source - 1], optodes[detector - 1], timeNs),
  );
}

/** The errors of a disc or a sphere of 30 mm with 8 fibres, whose mask is a shape or else has pixels. */
export async function ballErrors(
  dimensions: 2 | 3,
  spacing: number,
  { pixel, solve = simulate }: { pixel?: number; solve?: Solve } = {},
) {
  const [radius, fibres] = [15, 8];
  const size = [32, 32, 32].slice(0, dimensions);
  const center = [16.1, 15.8, 16.25].slice(0, dimensions);
  const tilt = dimensions === 3 ? 0.6 : 0;
  const optodes = range(fibres).map((i) => {
    const angle = 0.2 + (2 * Math.PI * i) / fibres;
    const direction = [
      Math.cos(angle),
      Math.sin(angle) * Math.cos(tilt),
      Math.sin(angle) * Math.sin(tilt),
    ];
    return center.map((middle, axis) => middle + radius * direction[axis]);
  });
  const isInside = (point: number[]) =>
    Number(Math.hypot(...point.map((x, axis) => x - center[axis])) < radius);
  const mask = pixel
    ? tiledMap(size, pixel, isInside)
    : { shape: "sphere" as const, center, radius };
  const curves = await solve(squareSetup({ domain: { size, spacing, mask }, optodes }));
  const exitance = ballExitance(dimensions, radius, TISSUE, curves.timesNs[0]);
  const exact = range(fibres).map((apart) =>
    curves.timesNs.map((timeNs) => exitance((2 * Math.PI * apart) / fibres, timeNs)),
  );
  return curveErrors(
    curves,
    ({ source, detector }, _, bin) => exact[Math.abs(source - detector)][bin],
  );
}
