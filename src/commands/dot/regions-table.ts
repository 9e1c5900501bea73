import { significant } from "../../core/numbers.js";
import { formatCsv, type Cell } from "../../io/table/index.js";
import type { Units } from "../../reports/dot/geometry.js";
import type { RegionRecord } from "../../reports/dot/results.js";
import { REGIONS_FILE } from "../../reports/file-names.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { RegionStatistics } from "../../tomography/domain/regions.js";
import type { RegionsFit } from "../../tomography/regions/types.js";
import {
  bulkRecord,
  mediaOf,
  mediumHeadlines,
  type BulkRecord,
  type FitRecord,
  type Headline,
} from "./record.js";

// More than the fits resolve.
const DIGITS = 7;

export const roundedCell = (cell: Cell) =>
  typeof cell === "number" ? significant(cell, DIGITS) : cell;

/** Such as `mua_per_mm`, so that a study of setups in different units never mixes them. */
export const coefficientColumn = (name: string, { length }: Units) => `${name}_per_${length}`;

export function regionRecords(
  regions: readonly RegionStatistics[],
  names: Record<number, string>,
): RegionRecord[] {
  return regions.map(({ muaSd, muspSd, ...region }) => ({
    name: names[region.label] ?? String(region.label),
    ...region,
    muaSpread: muaSd,
    muspSpread: muspSd,
  }));
}

type Row = [name: string, medium: BulkRecord, ...more: number[]];

/** Rows may leave the further `columns` empty. */
function tableOf(record: FitRecord, columns: string[], rows: readonly Row[]): OutputFile {
  const coefficients = ["mua", "mua_se", "musp", "musp_se"].map((name) =>
    coefficientColumn(name, record.units),
  );
  const cells = rows.map(([name, { mua, muaSd, musp, muspSd }, ...more]) =>
    [
      name,
      record.wavelengthNm ?? undefined,
      mua,
      muaSd,
      musp,
      muspSd,
      ...columns.map((_, i) => more[i] ?? NaN),
    ].map(roundedCell),
  );
  const header = ["region", "wavelength_nm", ...coefficients, ...columns];
  return { name: REGIONS_FILE, content: formatCsv([header, ...cells]) };
}

const sizeColumn = ({ fibres, units: { length } }: FitRecord) =>
  fibres.sources[0].length === 3 ? `volume_${length}3` : `area_${length}2`;

/** A row for the bulk, and one for each layer or for each region of an image. */
export function regionsFile(record: FitRecord, regions: readonly RegionRecord[] = []): OutputFile {
  const spreads = ["mua_spread", "musp_spread"].map((name) =>
    coefficientColumn(name, record.units),
  );
  return tableOf(
    record,
    regions.length > 0 ? [...spreads, sizeColumn(record), "sensitivity"] : [],
    [
      ...mediaOf(record),
      ...regions.map(({ name, mua, musp, muaSpread, muspSpread, size, sensitivity }): Row => [
        name,
        { mua, musp, muaSd: NaN, muspSd: NaN },
        muaSpread,
        muspSpread,
        size,
        sensitivity,
      ]),
    ],
  );
}

/** What a fit of regions puts in place of the bulk's headlines and table, and adds to the summary. */
export interface RegionsExhibit {
  headlines: Headline[];
  file: OutputFile;
  summary: { regions: (BulkRecord & { name: string })[] };
}

export function regionsExhibit(
  record: FitRecord,
  fit: RegionsFit,
  names: Record<number, string>,
): RegionsExhibit {
  const regions = fit.regions.map(({ label, size, ...medium }) => ({
    name: names[label] ?? String(label),
    label,
    size,
    ...bulkRecord(medium),
  }));
  const { referenceBulk, driftNs } = fit;
  return {
    headlines: regions.flatMap((region) =>
      mediumHeadlines(record, names[region.label] ?? `Label ${region.label}`, region),
    ),
    file: tableOf(
      record,
      [sizeColumn(record)],
      [
        // Studies tell rows apart by name.
        ...mediaOf(record).filter(([own]) => regions.every(({ name }) => name !== own)),
        ...regions.map((region): Row => [region.name, region, region.size]),
      ],
    ),
    summary: {
      regions,
      ...(referenceBulk && { referenceBulk: bulkRecord(referenceBulk), driftNs }),
    },
  };
}
