import type { Pair } from "../curves/types.js";
import type { Coefficients, Medium } from "../domain/problem.js";

/** The functions of time that a curve is a sum of: Chebyshev terms, or a hat at each time step. */
export interface TimeBasis {
  length: number;
  /** The weights that take a trace to the curve's value at that time. All 0 before the pulse. */
  weightsAt(timeNs: number): Float64Array;
}

/** What each pair's detector reads at each term of a basis, pair after pair. */
export interface Traces {
  basis: TimeBasis;
  values: Float64Array;
}

/** One medium's traces, in exitance per mm² (per mm in 2D) and ns for a unit pulse at time 0. */
export interface ForwardSolution extends Traces {
  /** Takes a quantity's derivatives by `values` to its derivatives by each node's μa and μs′. */
  adjoint(byTrace: Float64Array): Promise<Medium>;
  /** The rows of the pairs whose sources are swept together. */
  groups: readonly (readonly number[])[];
  /** Gives each group's own part of `adjoint`, in turn, for the same work. */
  adjointByGroup(
    byTrace: Float64Array,
    take: (byMedium: Medium, group: number) => void,
  ): Promise<void>;
}

/** Solves the diffusion equation for a fixed set of pairs. Await each call before the next. */
export interface Solver {
  /** The basis may differ between media, but similar media share one basis object. */
  forward(medium: Medium): Promise<ForwardSolution>;
}

/** How to solve the diffusion equation. */
export interface SolverOptions {
  /** `exact` (the default) is exact in time; `implicit` takes backward Euler steps. */
  solver?: "exact" | "implicit";
  /** The number of `implicit` steps in each time step of the curves. Default: 1. */
  substeps?: number;
}

/** What a solver is built for. */
export interface SolverPlan extends SolverOptions {
  /** Only their sources are swept. */
  pairs: readonly Pair[];
  /** The latest time after the pulse at which curves are wanted. */
  horizonNs: number;
  /** The time step that `substeps` divides. */
  stepNs: number;
  /** It fixes the sources' depth. Default: the problem's background. */
  background?: Coefficients;
  /** The error allowed in time, as a share of each curve's value at the horizon. Default: 1e-4. */
  tolerance?: number;
  /** False saves memory and copying where no adjoint is wanted; one then takes longer. */
  expectsAdjoint?: boolean;
  /** The name under which progress is reported, if it should be. */
  stage?: string;
}
