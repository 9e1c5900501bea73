import { section, table, type Html } from "../../figures/index.js";
import { formatCsv } from "../../io/table/index.js";
import {
  unmixHaemoglobin,
  type BulkHaemoglobin,
  type Haemoglobin,
} from "../../tomography/absorbers/index.js";
import type { OutputFile } from "../command.js";
import { REGIONS_FILE } from "../file-names.js";
import type { DotFindings } from "./messages.js";
import { PIGMENT_NAMES, PIGMENTS } from "./unmix-figures.js";
import type { DotResult } from "./unmix-inputs.js";

export interface RegionHaemoglobin extends Haemoglobin {
  name: string;
  label: number;
}

/** Unmixing is linear, so a region's mean μa gives its mean concentrations. */
export function unmixRegions(
  results: readonly DotResult[],
  water: number,
  findings: DotFindings,
): RegionHaemoglobin[] {
  const layouts = results.map(({ regions }) =>
    regions.map(({ label, samples }) => `${label}:${samples}`).join(),
  );
  if (new Set(layouts).size > 1) {
    findings.warn("regions-differ");
    return [];
  }
  return results[0].regions.flatMap(({ name, label }, index) => {
    const absorptions = results.map(({ wavelengthNm, units, regions }) => ({
      wavelengthNm,
      lengthUnit: units.length,
      mua: regions[index].mua ?? NaN,
    }));
    if (absorptions.some(({ mua }) => Number.isNaN(mua))) return [];
    const { hbo, hbr, hbt, sto2 } = unmixHaemoglobin(absorptions, { water, force: true });
    return [{ name, label, hbo, hbr, hbt, sto2 }];
  });
}

/** A row for the bulk, with its errors, and one for each region. */
export function haemoglobinFile(
  bulk: BulkHaemoglobin,
  regions: readonly RegionHaemoglobin[],
): OutputFile {
  const header = PIGMENT_NAMES.flatMap((name) =>
    [name, `${name}_se`].map((column) => `${column}_${PIGMENTS[name].plainUnit.toLowerCase()}`),
  );
  const cells = (values: Haemoglobin, errors?: Haemoglobin) =>
    PIGMENT_NAMES.flatMap((name) => [values[name], errors?.[name] ?? NaN]).map((value) =>
      Number(value.toPrecision(6)),
    );
  const rows = [
    ["region", ...header],
    ["bulk", ...cells(bulk, bulk.errors)],
    ...regions.map((region) => [region.name, ...cells(region)]),
  ];
  return { name: REGIONS_FILE, content: formatCsv(rows) };
}

export function haemoglobinSection(regions: readonly RegionHaemoglobin[]): Html {
  const headings = PIGMENT_NAMES.map((name) => `${PIGMENTS[name].symbol} (${PIGMENTS[name].unit})`);
  const rows = regions.map((region) => [region.name, ...PIGMENT_NAMES.map((name) => region[name])]);
  return section("Regions", table(["Region", ...headings], rows));
}
