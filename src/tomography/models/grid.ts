// A uniform domain of any shape. One medium is solved, and its neighbours follow from it, since μa
// only damps a curve and D scales its time.
import type { Compute } from "../../workers/compute.js";
import type { Pair } from "../curves/types.js";
import { extendPastOpenWalls } from "../domain/open-walls.js";
import { diffusionMm, uniformMedium, type Coefficients, type Problem } from "../domain/problem.js";
import type { SolverPlan, Traces } from "../solvers/solver.js";
import {
  affordableFactor,
  extrapolate,
  fadedNs,
  gridCurves,
  type SecondGrid,
} from "./grid-curves.js";
import type { LogTimeBasis } from "./log-time-basis.js";
import type { Model } from "./model.js";

/** One medium's curves at the basis's times, pair after pair. */
interface Anchor {
  medium: Coefficients;
  values: Float64Array;
  isFinal: boolean;
}

export interface GridPlan {
  pairs: readonly Pair[];
  basis: LogTimeBasis;
  /** Serves until the first medium has been solved. */
  rough: Model;
  /** The paper's implicit steps, errors and all. By default, two grids are extrapolated to none. */
  steps?: Pick<SolverPlan, "stepNs" | "substeps">;
}

/** Scaling time is good to about a fifth of these changes in log D. */
const ROUGH_REACH = 0.08;
const FINE_REACH = 0.01;
/**
 * Curved surfaces leave an error that varies from fibre to fibre, which only a much finer grid
 * removes. The second grid has the first of these spacings, over the setup's, that has few enough nodes.
 */
const SECOND_GRIDS: SecondGrid[] = [
  { factor: 1 / 8, maxNodes: [25e3, 1e5] },
  { factor: 1 / 6, maxNodes: [25e3, 1e5] },
  { factor: 1 / 4, maxNodes: [5e4, 2e5] },
  { factor: 1 / 3, maxNodes: [1e5, 4e5] },
  { factor: 1 / 2, maxNodes: [1e6, 1e6] },
  { factor: 2 / 3, maxNodes: [1e6, 1e6] },
];
const COARSER_FACTOR = 3 / 2;
/** Below this share of its peak, light does not make the grid go further past open walls. */
const FADED = 0.003;

export class GridModel implements Model {
  readonly #compute: Compute;
  readonly #problem: Problem;
  readonly #plan: GridPlan;
  #anchor?: Anchor;

  constructor(compute: Compute, problem: Problem, plan: GridPlan) {
    this.#compute = compute;
    this.#problem = problem;
    this.#plan = plan;
  }

  /** The second grid waits until a fit is near its end. */
  async adapt([medium]: readonly Coefficients[]): Promise<boolean> {
    const anchor = this.#anchor;
    const distance = anchor ? this.#distance(medium, anchor.medium) : Infinity;
    if (anchor?.isFinal && distance < FINE_REACH) return false;
    const isStepped = this.#plan.steps !== undefined;
    const refines = !isStepped && distance < ROUGH_REACH;
    const { basis, rough } = this.#plan;
    const lastNs = fadedNs(basis, rough.traces([medium]).values, FADED);
    const problem = extendPastOpenWalls(this.#compute.workspace, this.#problem, lastNs, medium);
    const values = await this.#solve(problem, medium);
    this.#anchor = {
      medium,
      isFinal: refines || isStepped,
      values: refines ? await this.#refine(problem, values, medium) : values,
    };
    return true;
  }

  traces(parts: readonly Coefficients[]): Traces {
    const anchor = this.#anchor;
    return anchor ? this.#near(anchor, parts[0]) : this.#plan.rough.traces(parts);
  }

  only(row: number): Model {
    const anchor = this.#anchor;
    if (!anchor) return this.#plan.rough.only(row);
    const { length } = this.#plan.basis;
    const own = { ...anchor, values: anchor.values.subarray(row * length, (row + 1) * length) };
    const model: Model = { traces: ([medium]) => this.#near(own, medium), only: () => model };
    return model;
  }

  #near(anchor: Anchor, medium: Coefficients): Traces {
    const { basis } = this.#plan;
    const stretch = diffusionMm(medium) / diffusionMm(anchor.medium);
    const ratePerNs = this.#problem.speedMmPerNs * (medium.mua - stretch * anchor.medium.mua);
    const damping = basis.timesNs.map((time) => Math.exp(-ratePerNs * time));
    const values = basis.stretched(anchor.values, stretch);
    for (let i = 0; i < values.length; i++) values[i] *= damping[i % damping.length];
    return { basis, values };
  }

  #distance(a: Coefficients, b: Coefficients): number {
    // An implicit step does not take absorption as a plain factor.
    const absorption = this.#plan.steps ? Math.abs(Math.log(a.mua / b.mua)) || 0 : 0;
    return Math.max(absorption, Math.abs(Math.log(diffusionMm(a) / diffusionMm(b))));
  }

  #solve(problem: Problem, medium: Coefficients): Promise<Float64Array> {
    const solve = gridCurves(this.#compute, problem, { ...this.#plan, background: medium });
    return solve(uniformMedium(problem.grid, medium));
  }

  #refine(problem: Problem, values: Float64Array, medium: Coefficients): Promise<Float64Array> {
    const factor = affordableFactor(problem.grid, SECOND_GRIDS) ?? COARSER_FACTOR;
    return extrapolate(this.#compute, problem, { values, factor }, (second) =>
      this.#solve(second, medium),
    );
  }
}
