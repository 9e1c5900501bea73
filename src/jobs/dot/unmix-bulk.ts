import {
  unmixHaemoglobin,
  type Absorber,
  type BulkHaemoglobin,
  type UnmixOptions,
} from "../../tomography/absorbers/index.js";
import { tissueOf, type Tissue } from "../../tomography/absorbers/model.js";
import { quantitiesOf, type Quantity } from "../../tomography/absorbers/quantities.js";
import { absorptionIn, type DotResult } from "./unmix-inputs.js";

/** The bulk's result, on which regions, maps and figures build. */
export interface Unmixed {
  /** In order of wavelength. */
  results: readonly DotResult[];
  /** With the defaults filled in. */
  options: UnmixOptions<Absorber>;
  tissue: Tissue;
  /** Those that were fitted, which are all that `bulk` holds. */
  quantities: Quantity[];
  bulk: BulkHaemoglobin<Absorber>;
}

export function unmixBulk(
  results: readonly DotResult[],
  settings: UnmixOptions<Absorber>,
): Unmixed {
  const tissue = tissueOf(settings);
  const { absorbers, waterShare } = tissue;
  const water = waterShare === undefined ? {} : { water: waterShare };
  const options = { absorbers, ...water, force: settings.force ?? false };
  const absorptions = results.map((result) => absorptionIn(result, result.bulk));
  const bulk = unmixHaemoglobin(absorptions, options);
  return { results, options, tissue, quantities: quantitiesOf(absorbers), bulk };
}
