// The layers and regions of the results, and their table.
import { significant } from "../../core/numbers.js";
import { section, table, type Html } from "../../figures/index.js";
import { formatCsv } from "../../io/table/index.js";
import type { Unmixed } from "../../reports/dot/results.js";
import {
  formatEstimate,
  CONCENTRATION_LOOKS,
  type Concentrations,
} from "../../reports/dot/unmix-quantities.js";
import { REGIONS_FILE } from "../../reports/file-names.js";
import type { OutputFile } from "../../reports/output-file.js";
import { unmixHaemoglobin, type BulkAbsorption } from "../../tomography/absorbers/index.js";
import {
  perMmFactor,
  spectralModel,
  varianceOf,
  listWavelengths,
} from "../../tomography/absorbers/model.js";
import type { Concentration } from "../../tomography/absorbers/quantities.js";
import { solveConcentrations, weightsFor } from "../../tomography/absorbers/unmixing.js";
import type { DotFindings } from "./messages.js";
import { type DotResult, absorptionIn } from "./unmix-inputs.js";

/** A row of the table. */
export interface UnmixedPart {
  name: string;
  estimate: Concentrations;
}

/** Unmixing is linear, so with the maps' weights a region's mean μa gives its mean concentrations. */
function unmixMean(
  { tissue, bulk }: Unmixed<DotResult>,
  absorptions: readonly BulkAbsorption[],
): Concentrations {
  const model = spectralModel(tissue, listWavelengths(absorptions));
  const variances = absorptions.map((entry, i) =>
    varianceOf({ ...entry, muaError: bulk.muaErrors[i] }),
  );
  const mua = absorptions.map((entry) => entry.mua * perMmFactor(entry));
  return solveConcentrations(model, weightsFor(model, variances), mua);
}

/** A part whose μa were fitted is judged as the bulk is, but does not stop the run. */
function unmixPart(
  unmixed: Unmixed<DotResult>,
  absorptions: readonly BulkAbsorption[],
  name: string,
  findings: DotFindings,
): Concentrations {
  const isFitted = absorptions.every(({ mua, muaError }) => mua >= 0 && muaError !== undefined);
  if (!isFitted) return unmixMean(unmixed, absorptions);
  const result = unmixHaemoglobin(absorptions, { ...unmixed.options, force: true });
  const ownWarnings = result.findings.filter(
    ({ severity, code }) => severity === "warning" && !code.startsWith("wavelengths-"),
  );
  findings.add(ownWarnings, name);
  return result;
}

/** Top first. */
export function unmixLayers(unmixed: Unmixed<DotResult>, findings: DotFindings): UnmixedPart[] {
  const { results } = unmixed;
  const layouts = results.map(({ layers, settings }) => `${layers.length}:${settings.layersMm}`);
  if (new Set(layouts).size > 1) {
    findings.warn("layers-differ");
    return [];
  }
  return results[0].layers.map((_, index) => {
    const name = `layer ${index + 1}`;
    const absorptions = results.map((result) => absorptionIn(result, result.layers[index]));
    return { name, estimate: unmixPart(unmixed, absorptions, name, findings) };
  });
}

export function unmixRegions(
  unmixed: Unmixed<DotResult>,
  findings: DotFindings,
): (UnmixedPart & { label: number })[] {
  const { results } = unmixed;
  const layouts = results.map(({ regions }) =>
    regions.map(({ label, samples }) => `${label}:${samples}`).join(),
  );
  if (new Set(layouts).size > 1) {
    findings.warn("regions-differ");
    return [];
  }
  return results[0].regions.flatMap(({ name, label }, index) => {
    const absorptions = results.map((result) => absorptionIn(result, result.regions[index]));
    if (absorptions.some(({ mua }) => Number.isNaN(mua))) return [];
    return [{ name, label, estimate: unmixPart(unmixed, absorptions, `region ${name}`, findings) }];
  });
}

export function partsFile(
  parts: readonly UnmixedPart[],
  quantities: readonly Concentration[],
): OutputFile {
  const header = quantities.flatMap((name) => {
    const unit = CONCENTRATION_LOOKS[name].plainUnit.toLowerCase().replace("/", "_per_");
    return [`${name}_${unit}`, `${name}_se_${unit}`];
  });
  const cells = (estimate: Concentrations) =>
    quantities
      .flatMap((name) => [estimate[name], estimate.errors?.[name]])
      .map((value = NaN) => significant(value, 6));
  const rows = parts.map(({ name, estimate }) => [name, ...cells(estimate)]);
  return { name: REGIONS_FILE, content: formatCsv([["region", ...header], ...rows]) };
}

export function partsSection(
  title: string,
  parts: readonly UnmixedPart[],
  quantities: readonly Concentration[],
): Html {
  const headings = quantities.map(
    (name) => `${CONCENTRATION_LOOKS[name].symbol} (${CONCENTRATION_LOOKS[name].unit})`,
  );
  const rows = parts.map(({ name, estimate }) => [
    name,
    ...quantities.map((quantity) => formatEstimate(estimate, quantity)),
  ]);
  return section(title, table(["Name", ...headings], rows));
}
