import type { Curves } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import type { CurveOptions } from "../fit/options.js";
import type { SampledMap } from "../setup/types.js";
import type { Unknowns, Iterate } from "./results.js";

/** The settings of `reconstructMedium`. */
export interface ReconstructOptions extends CurveOptions {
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
