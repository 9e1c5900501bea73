// The smallest change that the curves would show. A change b has the χ² |J b|², which is the mean of
// (bᵀ Jᵀ z)² over noises z. So each adjoint run gives a sample of it at every place at once.
import { cross, range, sum } from "d3-array";
import { seededUniform } from "../../core/random.js";
import { measureMisfit } from "../../fitting/misfit.js";
import type { Doubles } from "../../wasm/arena.js";
import {
  addPlanes,
  addRunSums,
  inverseRootPlanes,
  multiplyValues,
  type Both,
  type NodeRun,
} from "../../wasm/inverse.js";
import { addScaled } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Compute } from "../../workers/compute.js";
import type { Grid, Medium } from "../domain/problem.js";
import { rowOf } from "../measurements/gates.js";
import type { CurveMap } from "../measurements/sampling/curve-map.js";
import type { ForwardSolution } from "../solvers/solver.js";
import { CurveTerm, type CurveResiduals } from "./curve-term.js";

/** The change fills a sphere or a disc this wide, and is seen at this many standard errors. */
export const DETECTION = { diameterMm: 10, sigmas: 3 };

/** Each group of sources gives a sample in each run. This many leave an error of about 10%. */
const SAMPLES = 48;
const MIN_RUNS = 8;
/** The relative error of the solver, which stands in for the noise of curves that have none. */
export const MIN_NOISE = 1e-4;

/** An image's light, and how it meets the curves. */
export interface Illumination {
  grid: Grid;
  solution: ForwardSolution;
  map: CurveMap;
  data: CurveTerm;
}

/** Planes per mm. They allow for free amplitudes and clocks, and for the misfit that is left. */
export async function detectionLimits(
  { workspace, pacer }: Compute,
  { grid, solution, map, data }: Illumination,
): Promise<Both<Doubles>> {
  const model = map.apply(solution);
  const term = asMeasured(data, data.compare(model));
  const { groups } = solution;
  const chiSquares = new SquaredSums(workspace, grid);
  const pull = (residuals: Float64Array, take: (byMedium: Medium, group: number) => void) =>
    solution.adjointByGroup(map.transpose(solution.basis, term.gradient(model, residuals)), take);

  // With a clock for each group, their noises are independent.
  const runs = Math.max(Math.ceil(SAMPLES / groups.length), MIN_RUNS);
  const uniform = seededUniform(1);
  for (let run = 0; run < runs; run++) {
    const noise = noiseOf(term, uniform);
    for (const rows of groups) term.project(noise, rows);
    await pull(noise, (byMedium) => chiSquares.add(byMedium, 1 / runs));
    await pacer.checkpoint({ stage: "finding detection limits", done: run + 1, total: runs });
  }

  // They have one clock in truth, so what their clocks would disagree by is seen too.
  const timings = groups.map((rows) => sum(rows, (p) => term.unabsorbed(p) * term.timing[p]));
  if (groups.length > 1 && sum(timings) > 0) {
    const { gateCount } = term.observations;
    const clock = term.clock.map((slope, i) => slope * term.unabsorbed(Math.floor(i / gateCount)));
    await pull(clock, (byMedium, group) =>
      chiSquares.add(byMedium, 1 / (timings[group] || 1), true),
    );
    chiSquares.addPooled(-1 / sum(timings));
  }
  return chiSquares.limits();
}

/** The data term with the noise alone, widened for each pair by the misfit that the image leaves. */
function asMeasured(data: CurveTerm, { residuals }: CurveResiduals): CurveTerm {
  const { gateCount, targets } = data.observations;
  const variances = data.observations.variances.map((variance) => variance + MIN_NOISE ** 2);
  for (const p of data.rows) {
    const own = rowOf(variances, gateCount, p);
    const whitened = rowOf(residuals, gateCount, p)
      .map((residual, gate) => residual / Math.sqrt(own[gate]))
      .filter((_, gate) => own[gate] < Infinity);
    const freedom = whitened.length - 1;
    const { inflation } = measureMisfit({ residuals: whitened, signalPower: 1, freedom });
    own.set(own.map((variance) => inflation * variance));
  }
  const term = new CurveTerm({ gateCount, targets, variances, floor: 0 }, data.clock);
  term.trust = { ...term.trust, jitterNs: data.trust.jitterNs };
  term.ownDelaysNs.set(data.ownDelaysNs);
  return term;
}

/** Residuals with the variance of the noise and the jitter. Random signs scatter less than normal values. */
function noiseOf(
  { weights, clock, trust, ownDelaysNs, rows, observations }: CurveTerm,
  uniform: () => number,
) {
  const sign = () => (uniform() < 0.5 ? -1 : 1);
  const { gateCount } = observations;
  const noise = new Float64Array(weights.length);
  for (const p of rows) {
    const delayNs = sign() * Math.hypot(trust.jitterNs, ownDelaysNs[p]);
    for (let i = p * gateCount; i < (p + 1) * gateCount; i++)
      if (weights[i] > 0) noise[i] = sign() / Math.sqrt(weights[i]) + delayNs * clock[i];
  }
  return noise;
}

/** Adds up the squares of derivatives that are summed over the sphere about each node. */
class SquaredSums {
  readonly #workspace: Workspace;
  readonly #grid: Grid;
  readonly #runs: NodeRun[];
  readonly #total: Doubles;
  readonly #pooled: Doubles;

  constructor(workspace: Workspace, grid: Grid) {
    this.#workspace = workspace;
    this.#grid = grid;
    this.#runs = runsOfSphere(grid);
    this.#total = workspace.zeros(Float64Array, 2 * grid.nodeCount);
    this.#pooled = workspace.zeros(Float64Array, 2 * grid.nodeCount);
  }

  add({ mua, musp }: Medium, weight: number, isPooled = false): void {
    const workspace = this.#workspace;
    workspace.scope(() => {
      const [image, sums] = [0, 1].map(() => workspace.zeros(Float64Array, this.#total.length));
      const planes = { mua: workspace.copyIn(mua), musp: workspace.copyIn(musp) };
      addPlanes(workspace, image, planes, { mua: 1, musp: 1 });
      for (const run of this.#runs) addRunSums(workspace, sums, image, run, this.#grid.shape);
      if (isPooled) addScaled(workspace, this.#pooled, sums, 1);
      this.#addSquares(sums, weight);
    });
  }

  /** Adds the square of the sum of those that were pooled. */
  addPooled(weight: number): void {
    this.#addSquares(this.#pooled, weight);
  }

  /** The changes at which the total reaches its threshold. */
  limits(): Both<Doubles> {
    return inverseRootPlanes(this.#workspace, this.#total, DETECTION.sigmas);
  }

  #addSquares(image: Doubles, weight: number): void {
    multiplyValues(this.#workspace, image, image, image);
    addScaled(this.#workspace, this.#total, image, weight);
  }
}

/** The sphere as runs along x, whose weights give it its true volume. */
function runsOfSphere({ spacingMm, dimensions, shape }: Grid): NodeRun[] {
  const radius = DETECTION.diameterMm / 2 / spacingMm;
  const across = range(-Math.floor(radius), Math.floor(radius) + 1);
  const runs = cross(across, dimensions === 3 ? across : [0])
    .filter(([y, z]) => Math.hypot(y, z) < radius)
    .map(([y, z]) => ({ y, z, length: Math.max(2 * Math.sqrt(radius ** 2 - y * y - z * z), 1) }));
  const volume = (dimensions === 3 ? 4 / 3 : 1) * Math.PI * radius ** dimensions;
  const weight = volume / sum(runs, ({ length }) => length);
  return runs
    .filter(({ y, z }) => Math.abs(y) < shape[1] && Math.abs(z) < shape[2])
    .map((run) => ({ ...run, weight }));
}
