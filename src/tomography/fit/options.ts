import type { RunOptions } from "../../core/run.js";
import type { InstrumentResponse, TimeWindow } from "../curves/types.js";
import type { SolverOptions } from "../solvers/solver.js";

/** The part of each curve to fit, as shares of its peak. */
export interface FitRange {
  /** Where the fit starts on the rise: 0.8 is 80% of the peak. */
  rise: number;
  /** Where it ends on the tail. */
  tail: number;
}

/** Fibres on a flat surface that is much wider than their distance, in place of a setup. */
export interface FlatGeometry {
  /** From the source to the detector, along the surface: one for each curve, or one for all. */
  distancesMm: readonly number[];
  /** The refractive index, relative to the surroundings. */
  index: number;
  /** Makes the medium a slab. By default it is a half space. */
  thicknessMm?: number;
  /** The detectors are on the slab's far side, where a distance of 0 faces the source. */
  transmission?: boolean;
}

/** The settings that fits and images share. */
export interface CurveOptions extends RunOptions, SolverOptions {
  /** The instrument response, on the curves' clock. Measured curves need it. */
  irf?: InstrumentResponse;
  /** Default: from 80% to 1% for a bulk fit, and from 3% to 3% for an image. */
  fitRange?: FitRange;
  /** Where the curves hold only background. By default it is fitted with the medium. */
  background?: TimeWindow;
  /**
   * How much later the curves' clock reads than the response's, to within the 15 ps that a fit allows
   * for drift; or `"fit"` if it is not known. Default 0. With a reference it holds for both
   * measurements, and the drift between them is always fitted.
   */
  shiftNs?: number | "fit";
  /** Turns refusals into warnings. */
  force?: boolean;
}

/** The settings of `fitBulk`. */
export interface FitOptions extends CurveOptions {
  /** Also fits two layers, of which the top one is this thick. All fibres must be on its surface. */
  layersMm?: number;
  /** Whether the layers have one μs′ (the default), or each its own. */
  layerScattering?: "shared" | "each";
}
