// The rows of regions.csv.
import { significant } from "../../core/numbers.js";
import { formatCsv, type Cell } from "../../io/table/write-csv.js";
import { REGIONS_FILE } from "../../reports/file-names.js";
import type { OutputFile } from "../../reports/output-file.js";
import { mixtureColumns } from "../../reports/oxygen/components.js";
import { pointAxisOf, pointPosition } from "../../reports/oxygen/geometry.js";
import {
  toMicroseconds,
  type OxygenEstimate,
  type Quantity,
} from "../../reports/oxygen/quantity.js";
import {
  type RegionRow,
  regionRows,
  type PointResult,
  type Refusal,
} from "../../reports/oxygen/results.js";
import type { Acquisition } from "./acquisition.js";
import { hasPhasors } from "./points.js";

// More than float32 maps hold.
const DIGITS = 8;

/** Each is exact, so a whole number over it is the nearest double to that decimal. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** `toPrecision` alone would take most of the time of a table of many decays. */
export function tableNumber(value: number): number {
  const scale = POWERS_OF_TEN[DIGITS - 1 - Math.floor(Math.log10(Math.abs(value)))] as
    number | undefined;
  return scale ? Math.round(value * scale) / scale : value && significant(value, DIGITS);
}

export type TableColumn<Item> = readonly [heading: string, cell: (item: Item) => Cell];

export function estimateColumns(quantity: Quantity): TableColumn<Partial<OxygenEstimate>>[] {
  const oxygen: TableColumn<Partial<OxygenEstimate>>[] = [
    ["po2_mmhg", (row) => row.po2MmHg],
    ["po2_se_mmhg", (row) => row.po2SeMmHg],
  ];
  return [
    ...(quantity === "po2" ? oxygen : []),
    ["lifetime_us", (row) => toMicroseconds(row.lifetimeSeconds ?? NaN)],
    ["lifetime_se_us", (row) => toMicroseconds(row.lifetimeSeSeconds ?? NaN)],
  ];
}

export function cellsOf<Item>(columns: readonly TableColumn<Item>[], item: Item): Cell[] {
  return columns.map(([, cell]) => {
    const value = cell(item);
    return typeof value === "number" ? tableNumber(value) : value;
  });
}

/** The columns for the rows of one point, which is counted from 0. */
function regionColumns({ quantity, geometry, options }: Acquisition, point: number) {
  const axis = pointAxisOf(geometry);
  const position: TableColumn<RegionRow>[] = axis
    ? [[axis.column, () => pointPosition(axis, point)]]
    : [];
  const phasor: TableColumn<RegionRow>[] = [
    ["phase_deg", (row) => row.phaseDegrees],
    ["phase_se_deg", (row) => row.phaseSeDegrees],
    ["modulation", (row) => row.modulation],
  ];
  const byModulation: TableColumn<RegionRow> = [
    "modulation_lifetime_us",
    (row) => toMicroseconds(row.modulationLifetimeSeconds ?? NaN),
  ];
  const columns: TableColumn<RegionRow>[] = [
    ["region", (row) => row.name],
    ["kind", (row) => row.kind],
    ["point", () => point + 1],
    ...position,
    ...estimateColumns(quantity),
    ...mixtureColumns(options.components),
    ...(hasPhasors(options) ? phasor : []),
    ["intensity", (row) => row.intensity],
    ["pixels", (row) => row.pixels],
    ["used_pixels", (row) => row.usedPixels],
    ["reduced_chi2", (row) => row.reducedChi2],
    ...(options.reference ? [byModulation] : []),
  ];
  return columns;
}

/** The piece of `regions.csv` for one point, with the header before the first. */
export function regionsPiece(
  acquisition: Acquisition,
  point: number,
  result: PointResult | Refusal,
): OutputFile {
  const columns = regionColumns(acquisition, point);
  const rows = "refusal" in result ? [] : regionRows(result).map((row) => cellsOf(columns, row));
  const lines = point === 0 ? [columns.map(([heading]) => heading), ...rows] : rows;
  return { name: REGIONS_FILE, content: lines.length > 0 ? formatCsv(lines) : "" };
}
