import { CurveMap } from "../measurements/sampling/curve-map.js";
import { TomographyFindings } from "../findings.js";
import { chosenSolver, type Experiment } from "../measurements/experiment.js";
import { diffusionMm, uniformMedium, type Coefficients, type Problem } from "../domain/problem.js";
import { prepareProblem } from "../domain/prepare.js";
import { createSolver } from "../solvers/create.js";
import type { LogTimeBasis } from "./log-time-basis.js";

/** One medium's curves at the basis's times, pair after pair. */
interface Anchor {
  medium: Coefficients;
  values: Float64Array;
  isFinal: boolean;
}

/** Scaling time is good to about a fifth of these changes in log D. */
const ROUGH_REACH = 0.08;
const FINE_REACH = 0.01;
/**
 * Curved surfaces leave an error that varies from fibre to fibre, which only a much finer grid
 * removes. The second grid has the first of these spacings, over the setup's, that has few enough nodes.
 */
const SECOND_GRIDS = [
  { factor: 1 / 8, mostNodes: [25e3, 1e5] },
  { factor: 1 / 6, mostNodes: [25e3, 1e5] },
  { factor: 1 / 4, mostNodes: [5e4, 2e5] },
  { factor: 1 / 3, mostNodes: [1e5, 4e5] },
  { factor: 1 / 2, mostNodes: [1e6, 1e6] },
  { factor: 2 / 3, mostNodes: [1e6, 1e6] },
];
const COARSER_FACTOR = 3 / 2;
/** Where two grids differ by more than this factor, neither has seen the light arrive. */
const LARGEST_RATIO = 3;

/**
 * A homogeneous domain of any shape. One medium is solved, and its neighbours follow from it, since
 * μa only damps a curve and D scales its time. It is either extrapolated from two grids to none, or
 * `simulated`: left as the chosen solver gives it on the setup's grid.
 */
export class GridSolution {
  readonly #experiment: Experiment;
  readonly #basis: LogTimeBasis;
  readonly #isSimulated: boolean;
  #anchor?: Anchor;

  constructor(experiment: Experiment, basis: LogTimeBasis, kind: "exact" | "simulated") {
    this.#experiment = experiment;
    this.#basis = basis;
    this.#isSimulated = kind === "simulated";
  }

  /** Solves this medium, unless the last was near enough. The second grid waits until a fit settles. */
  async adapt(medium: Coefficients): Promise<boolean> {
    const anchor = this.#anchor;
    const distance = anchor ? this.#distance(medium, anchor.medium) : Infinity;
    if (anchor?.isFinal && distance < FINE_REACH) return false;
    const refines = !this.#isSimulated && distance < ROUGH_REACH;
    const values = await this.#solve(this.#experiment.problem, medium);
    const isFinal = refines || this.#isSimulated;
    this.#anchor = {
      medium,
      isFinal,
      values: refines ? await this.#refine(values, medium) : values,
    };
    return true;
  }

  /** Undefined until the first `adapt`. */
  at(medium: Coefficients): Float64Array | undefined {
    const anchor = this.#anchor;
    if (!anchor) return undefined;
    const stretch = diffusionMm(medium) / diffusionMm(anchor.medium);
    const ratePerNs =
      this.#experiment.problem.speedMmPerNs * (medium.mua - stretch * anchor.medium.mua);
    const damping = this.#basis.timesNs.map((time) => Math.exp(-ratePerNs * time));
    const values = this.#basis.stretched(anchor.values, stretch);
    for (let i = 0; i < values.length; i++) values[i] *= damping[i % damping.length];
    return values;
  }

  #distance(a: Coefficients, b: Coefficients): number {
    // An implicit step does not take absorption as a plain factor.
    const isStepped = this.#isSimulated && this.#experiment.options.solver === "implicit";
    const absorption = isStepped ? Math.abs(Math.log(a.mua / b.mua)) : 0;
    return Math.max(absorption, Math.abs(Math.log(diffusionMm(a) / diffusionMm(b))));
  }

  #solve(problem: Problem, medium: Coefficients): Promise<Float64Array> {
    const { compute, pairs } = this.#experiment;
    const { timesNs, length } = this.#basis;
    const horizonNs = timesNs[length - 1];
    return compute.workspace.scopeAsync(async () => {
      const plan = { horizonNs, background: medium, expectsAdjoint: false };
      const solver = this.#isSimulated
        ? chosenSolver(this.#experiment, plan)
        : createSolver(compute, problem, { ...plan, pairs, stepNs: horizonNs });
      const map = new CurveMap(compute.workspace, {
        pairs,
        centresNs: timesNs,
        widthsNs: new Float64Array(length),
      });
      return map.apply(await solver.forward(uniformMedium(problem.grid, medium)));
    });
  }

  /** Richardson's extrapolation of the curves' logarithms, whose error goes as the spacing squared. */
  async #refine(values: Float64Array, medium: Coefficients): Promise<Float64Array> {
    const { compute, problem } = this.#experiment;
    const { nodeCount, dimensions, spacingMm } = problem.grid;
    const { factor = COARSER_FACTOR } =
      SECOND_GRIDS.find(
        (grid) => nodeCount / grid.factor ** dimensions <= grid.mostNodes[dimensions - 2],
      ) ?? {};
    const second = await this.#solve(
      prepareProblem(
        compute.workspace,
        problem.setup,
        new TomographyFindings(),
        factor * spacingMm,
      ),
      medium,
    );
    const [fine, coarse] = factor < 1 ? [second, values] : [values, second];
    const power = 1 / (Math.max(factor, 1 / factor) ** 2 - 1);
    return fine.map(
      (value, i) =>
        value *
        Math.min(Math.max(value / coarse[i] || 1, 1 / LARGEST_RATIO), LARGEST_RATIO) ** power,
    );
  }
}
