import { formatCsv, type Cell } from "../../io/table/index.js";
import type { RegionStatistics } from "../../tomography/domain/regions.js";
import type { OutputFile } from "../command.js";
import { REGIONS_FILE } from "../file-names.js";
import type { Units } from "./geometry.js";
import { mediaOf, type FitRecord } from "./record.js";

/** A region as the summary holds it. Spreads are of the map over the region, not error bars. */
export interface RegionRecord extends Omit<RegionStatistics, "muaSd" | "muspSd"> {
  name: string;
  muaSpread: number;
  muspSpread: number;
}

// More than the fits resolve.
const DIGITS = 7;

export const rounded = (cell: Cell) =>
  typeof cell === "number" ? Number(cell.toPrecision(DIGITS)) : cell;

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

/** A row for the bulk, and one for each layer or region. */
export function regionsFile(record: FitRecord, regions: readonly RegionRecord[] = []): OutputFile {
  const { units, fibres } = record;
  const per = (name: string) => coefficientColumn(name, units);
  const size = fibres.sources[0].length === 3 ? `volume_${units.length}3` : `area_${units.length}2`;
  const wavelength = record.wavelengthNm ?? undefined;
  const header = ["region", "wavelength_nm", ...["mua", "mua_se", "musp", "musp_se"].map(per)];
  const ofRegions =
    regions.length > 0 ? [per("mua_spread"), per("musp_spread"), size, "sensitivity"] : [];
  const rows: Cell[][] = [
    ...mediaOf(record).map(([name, { mua, muaSd, musp, muspSd }]) => [
      name,
      wavelength,
      mua,
      muaSd,
      musp,
      muspSd,
      ...ofRegions.map(() => NaN),
    ]),
    ...regions.map(({ name, mua, musp, muaSpread, muspSpread, size, sensitivity }) => [
      name,
      wavelength,
      mua,
      NaN,
      musp,
      NaN,
      muaSpread,
      muspSpread,
      size,
      sensitivity,
    ]),
  ];
  const content = formatCsv([[...header, ...ofRegions], ...rows.map((row) => row.map(rounded))]);
  return { name: REGIONS_FILE, content };
}
