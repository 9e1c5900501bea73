import type { Curves } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import type { CurveOptions } from "../fit/options.js";
import type { Bulk, BulkFit, FitSettings } from "../fit/results.js";
import type { SampledMap } from "../setup/types.js";

/** The settings of `fitRegions`. */
export interface RegionsOptions extends CurveOptions {
  /** Known anatomy: up to 32 labels from 0 to 65535, one a node or as pixels that tile the domain. */
  regions: SampledMap;
  /** The same probe on a homogeneous medium. It takes most of the instrument's error out of the fit. */
  reference?: Curves;
  /** The reference's coefficients per unit of the setup's length, if they are known. Default: fitted. */
  referenceMedium?: Coefficients;
}

/** The coefficients of all that carries one label. The errors take the labels to be right to their pixels. */
export interface RegionFit extends Bulk {
  label: number;
  /** Its area in 2D, or its volume in 3D, within the setup's box and in its units. */
  size: number;
}

/** What `fitRegions` returns. `bulk` and `pairFits` are the uniform media that fit best, and the curves are the regions'. */
export interface RegionsFit extends Omit<BulkFit, "layers" | "settings"> {
  /** Each label that lies in the medium, in ascending order. */
  regions: RegionFit[];
  /** The reference's medium, as fitted or given. Its errors are part of each region's. */
  referenceBulk?: Bulk;
  /** How much later the curves' clock reads than the reference's. */
  driftNs?: number;
  settings: FitSettings & { reference: boolean; referenceMedium?: Coefficients | "fit" };
}
