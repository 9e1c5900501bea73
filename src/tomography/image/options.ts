import type { RunOptions } from "../../core/run.js";
import type { Curves, InstrumentResponse } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import type { SampledMap } from "../setup/types.js";
import type { SolverOptions } from "../solvers/solver.js";
import type { Iterate } from "./results.js";

/** The part of each curve to fit, as shares of its peak. */
export interface FitRange {
  /** Where the fit starts on the rise: 0.8 is 80% of the peak. */
  rise: number;
  /** Where it ends on the tail. */
  tail: number;
}

/** A stretch of the curves' clock. */
export interface TimeWindow {
  fromNs: number;
  toNs: number;
}

/** The settings of `fitBulk`. */
export interface FitOptions extends RunOptions, SolverOptions {
  /** The instrument response, on the curves' clock. Measured curves need it. */
  irf?: InstrumentResponse;
  /** Default: from 80% to 1% for a bulk fit, and from 3% to 3% for an image. */
  fitRange?: FitRange;
  /** Where the curves hold only background. Default: before any light can have arrived. */
  background?: TimeWindow;
  /**
   * How much later the curves' clock reads than the response's, or `"fit"`. Default 0. With a
   * reference it holds for both measurements, and the drift between them is always fitted. An image
   * with no reference may refine the default.
   */
  shiftNs?: number | "fit";
  /** Turns refusals into warnings. */
  force?: boolean;
}

/** Which coefficients an image may vary. */
export type Unknowns = "both" | "mua" | "musp";

/** The settings of `reconstructMedium`. */
export interface ReconstructOptions extends FitOptions {
  /** The same probe on a homogeneous medium. It takes most of the model's error out of the image. */
  reference?: Curves;
  /** The reference's coefficients per unit of the setup's length, if they are known. Default: fitted. */
  referenceMedium?: Coefficients;
  /** Default `"both"`. The other coefficient is the same everywhere, and its level is fitted. */
  unknowns?: Unknowns;
  /** Default `"ggmrf"`, the generalised Gaussian Markov random field. */
  prior?: "ggmrf" | "none";
  /** The prior's exponent p, from 1 (sharp edges) to 2 (smooth). Default 1.1. */
  sharpness?: number;
  /**
   * The prior's σ, for the difference between neighbouring samples as a share of the bulk: one
   * value, or one for each coefficient. A smaller one smooths more. Default `"auto"`.
   */
  scale?: "auto" | number | Coefficients;
  /** Default `"lbfgs"`. `"cg"` is nonlinear conjugate gradients. */
  optimizer?: "lbfgs" | "cg";
  /** How many steps to take. Default: until the image has settled. */
  iterations?: number;
  /** Start from the bulk fit (the default), or from the background of the setup's `medium`. */
  start?: "bulk" | "guess";
  /**
   * Known anatomy: labels from 0 to 65535, one a node or as pixels that tile the domain. The prior
   * hardly smooths from one label to another, and each label gets statistics.
   */
  regions?: SampledMap;
  /** Called with the starting image, and after each step. If pairs are then left out, it starts again from 0. */
  onIteration?: (iterate: Iterate) => void;
}
