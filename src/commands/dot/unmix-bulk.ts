import type { Unmixed } from "../../reports/dot/results.js";
import {
  unmixHaemoglobin,
  type Absorber,
  type UnmixOptions,
} from "../../tomography/absorbers/index.js";
import { tissueOf } from "../../tomography/absorbers/model.js";
import { quantitiesOf } from "../../tomography/absorbers/quantities.js";
import { type DotResult, absorptionIn } from "./unmix-inputs.js";

export function unmixBulk(
  results: readonly DotResult[],
  settings: UnmixOptions<Absorber>,
): Unmixed<DotResult> {
  const tissue = tissueOf(settings);
  const { absorbers, waterShare } = tissue;
  const water = waterShare === undefined ? {} : { water: waterShare };
  const options = { absorbers, ...water, force: settings.force ?? false };
  const absorptions = results.map((result) => absorptionIn(result, result.bulk));
  const bulk = unmixHaemoglobin(absorptions, options);
  return { results, options, tissue, quantities: quantitiesOf(absorbers), bulk };
}
