import type { Remarks } from "../../core/finding.js";
import type { Curves, Pair, TimeWindow } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import type { Walls } from "../setup/types.js";
import type { FitRange } from "./options.js";

/** A uniform medium, per unit of the setup's length, or per mm with no setup. */
export interface Bulk extends Coefficients {
  /** One standard error, from the noise, the instrument's unknowns and any misfit. */
  muaError: number;
  /** The same for `musp`. Neither covers a wrong refractive index or geometry. */
  muspError: number;
}

/** One pair's curve beside the model's, gate by gate, in the units of the curves given. */
export interface CurveFit extends Pair {
  /** The gates' centres, on the curves' clock. */
  timesNs: Float64Array;
  /** Each gate's mean bin, less the background. */
  measured: Float64Array;
  /** Leaked light included. */
  fitted: Float64Array;
  /** (measured − fitted) in standard deviations; NaN in gates that were not fitted. */
  residuals: Float64Array;
  /** The centres of the first and last gates that were fitted; NaN if the pair was left out. */
  range: TimeWindow;
  /** What was subtracted from each bin. */
  background: number;
}

/** How well a model explains the curves. */
export interface Misfit {
  /** The mean squared residual: about 1 where only noise is left, and less for noise-free curves. */
  reducedChiSquare: number;
  /** The weighted root mean square of (measured − fitted) / fitted. */
  relativeRms: number;
  /** How many gates were fitted, over all the pairs. */
  gates: number;
}

/** The uniform medium that fits one pair's curve by itself. */
export interface PairFit extends Pair, Bulk {
  misfit: Misfit;
  /** Light that reached the detector without entering the medium, as a share of that which did. */
  leakShare: number;
}

/** The settings that a fit used, defaults included. */
export interface FitSettings {
  solver: "exact" | "implicit";
  /** For the implicit solver only. */
  substeps?: number;
  irf: boolean;
  fitRange: FitRange;
  background: TimeWindow | "auto";
  shiftNs: number | "fit";
  /** As the setup says, or as the curves chose. Absent with no setup. */
  walls?: Walls;
  /** How many of the curves' bins make a gate. */
  binsPerGate: number;
  force: boolean;
}

/** What a fit and an image both say of the curves. */
export interface CurvesFit extends Remarks {
  bulk: Bulk;
  /** The clock's offset, as fitted. */
  shiftNs: number;
  /** The model on the curves' own bins, scaled to them and with their background, for each pair used. */
  fitted: Curves;
  /** The live pairs, in the order given. */
  pairs: CurveFit[];
  /** Pairs with no usable signal. */
  deadPairs: Pair[];
  misfit: Misfit;
}

/** What `fitBulk` returns. With layers, `bulk` is the one medium that fits best, and the curves are the layers'. */
export interface BulkFit extends CurvesFit {
  /** With `layersMm`: the top layer, and then the deep one. */
  layers?: Bulk[];
  /** For each live pair. */
  pairFits: PairFit[];
  settings: FitSettings & { layersMm?: number; layerScattering?: "shared" | "each" };
}
