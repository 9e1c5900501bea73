// What figures and pages are made from.
import type { Html } from "../../figures/index.js";
import type { Absorber, BulkHaemoglobin, UnmixOptions } from "../../tomography/absorbers/index.js";
import type { Tissue } from "../../tomography/absorbers/model.js";
import type { Concentration } from "../../tomography/absorbers/quantities.js";
import type { RegionStatistics } from "../../tomography/domain/regions.js";
import type { OutputFile } from "../output-file.js";

/** Files, and the part of the report that shows them. */
export interface Exhibit {
  files: OutputFile[];
  section: Html;
}

/** A region as the summary holds it. Spreads are of the map over the region, not error bars. */
export interface RegionRecord extends Omit<RegionStatistics, "muaSd" | "muspSd"> {
  name: string;
  muaSpread: number;
  muspSpread: number;
}

/** The bulk's result, on which regions, maps and figures build. */
export interface Unmixed<Result = UnmixedResult> {
  /** In order of wavelength. */
  results: readonly Result[];
  /** With the defaults filled in. */
  options: UnmixOptions<Absorber>;
  tissue: Tissue;
  /** Those that were fitted, which are all that `bulk` holds. */
  quantities: Concentration[];
  bulk: BulkHaemoglobin<Absorber>;
}

/** What a figure needs of each result that was unmixed. */
export interface UnmixedResult {
  wavelengthNm: number;
}
