import type { Volume } from "../../core/images.js";
import type { Pair } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import type { RegionStatistics } from "../domain/regions.js";
import type { Bulk, CurvesFit, FitSettings } from "../fit/results.js";

/** The objective after one step. */
export interface Step {
  /** 0 is the starting image. */
  iteration: number;
  /** `data + prior`. */
  objective: number;
  /** Half the sum of squared residuals, in which a pair that no image explains counts for less. */
  data: number;
  prior: number;
  reducedChiSquare: number;
}

/** The image after one step. The maps are the caller's to keep. */
export interface Iterate extends Step {
  mua: Volume;
  musp: Volume;
  /** Each pair that is used, with the root mean square of its residuals in standard deviations. */
  pairs: (Pair & { misfit: number })[];
}

/** The settings that a reconstruction used, defaults included. */
export interface ReconstructSettings extends FitSettings {
  reference: boolean;
  referenceMedium?: Coefficients | "fit";
  unknowns: Unknowns;
  prior: "ggmrf" | "none";
  sharpness: number;
  /** The prior's σ, as given or as chosen. Absent with no prior. */
  scale?: Coefficients;
  optimizer: "lbfgs" | "cg";
  iterations: number | "auto";
  start: "bulk" | "guess";
}

/** What `reconstructMedium` returns. Maps are NaN outside the domain. */
export interface Reconstruction extends CurvesFit {
  /** The curves' bulk fit. With a reference, and for a coefficient that is not an unknown, the map's median. */
  bulk: Bulk;
  /** Per unit of the setup's length. */
  mua: Volume;
  /** Per unit of the setup's length. */
  musp: Volume;
  /** D c0 / n, in the setup's length squared over its time. */
  diffusion: Volume;
  /**
   * How much of the fitted light passes each sample's cell, as a share of the most. Below about 0.01 the
   * data say next to nothing, and the maps show the prior.
   */
  sensitivity: Volume;
  /**
   * At each sample, the smallest change in a sphere or disc 10 mm across that the curves would show
   * at three standard errors, per unit of the setup's length.
   */
  detectable: { mua: Volume; musp: Volume };
  /** The standard deviation of the curves' own time offsets about the common one. */
  jitterNs: number;
  /** The position of the maps' first sample, and the distance between samples, in the setup's length. */
  grid: { origin: number[]; spacing: number };
  /** With a reference: its medium, as fitted or (with errors of 0) as given. */
  referenceBulk?: Bulk;
  /** With a reference: how much later the curves' clock reads than the reference's. */
  driftNs?: number;
  history: Step[];
  /** False if the steps ran out while the image was still changing. */
  converged: boolean;
  /** One entry a label, ascending; empty without `regions`. */
  regions: RegionStatistics[];
  settings: ReconstructSettings;
}

/** Which coefficients an image may vary. */
export type Unknowns = "both" | "mua" | "musp";
