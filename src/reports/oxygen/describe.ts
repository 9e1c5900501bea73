// A job's results in words.
import { baseName } from "../../core/paths.js";
import { formatNumber } from "../../figures/index.js";
import { componentLines } from "./components.js";
import type { FigureRecord } from "./main-figure.js";
import { describeEstimate, displayFor, valueOf, type Display } from "./quantity.js";
import {
  type MapSource,
  type MapRecords,
  type PointRecord,
  regionRows,
  type RegionRow,
} from "./results.js";

const MAX_LINES = 8;

export const TITLES = { po2: "Oxygen tension", lifetime: "Lifetime" };

/** A region's name, in a form that stands alone even if it is only a label's number. */
export function rowName({ name, kind }: RegionRow): string {
  if (kind === "field") return "whole field";
  return /^\d+$/.test(name) ? `region ${name}` : name;
}

/** The rows' indices, with the difference and the groups first, for when not all can be shown. */
export function leadingRows(rows: readonly RegionRow[], most: number): number[] {
  const rank = (index: number) => ["group", "difference"].indexOf(rows[index].kind);
  const ranked = [...rows.keys()].sort((a, b) => rank(b) - rank(a));
  return ranked.slice(0, most).sort((a, b) => a - b);
}

export function displayOfRecords({ quantity }: MapSource, records: MapRecords): Display {
  return displayFor(
    quantity,
    records.estimated.map(({ field }) => field),
  );
}

/** The share of all pixels that have an estimate, such as `93.1%`. */
export function coverage({ geometry }: MapSource, records: readonly PointRecord[]): string {
  const count = records.reduce((sum, { map }) => sum + map.count, 0);
  const pixels = records.length * geometry.width * geometry.height;
  return `${Math.floor((1000 * count) / pixels) / 10}%`;
}

export function figureRecord(acquisition: MapSource, records: MapRecords): FigureRecord {
  const { quantity, path, values, geometry } = acquisition;
  const { shown, robustRange } = records;
  const range = values.colourRange ?? robustRange ?? [0, 1];
  const band = values.enFace;
  const details = [
    baseName(path),
    geometry.points > 1 && `point ${shown.point + 1} of ${geometry.points}`,
    band && `en face, ${band.axis === "x" ? "columns" : "rows"} ${band.first} to ${band.last}`,
    `${shown.result.settings.smoothing.method} method`,
  ];
  return {
    quantity,
    page: shown.point,
    title: TITLES[quantity],
    subtitle: details.filter(Boolean).join(" · "),
    colourMap: values.colourMap ?? "viridis",
    pixelSize: geometry.pixelSize,
    robustRange,
    ownRange: range,
    range,
  };
}

/** One row at every point: its value, or over a series its lowest and highest. */
export function describeOverPoints(display: Display, rows: readonly RegionRow[]): string {
  const values = rows.map((row) => valueOf(display, row)[0]).filter(Number.isFinite);
  if (rows.length === 1 || values.length === 0) return describeEstimate(display, rows[0]);
  values.sort((a, b) => a - b);
  const [low, high] = [0, values.length - 1].map((index) => formatNumber(values[index], 3));
  return `${low} to ${high} ${display.unit}`;
}

/** A line for each of the leading rows. `byPoint` has the same rows for each point. */
export function rowLines(display: Display, byPoint: readonly (readonly RegionRow[])[]): string[] {
  const [rows] = byPoint;
  const shown = leadingRows(rows, MAX_LINES);
  const width = Math.max(...shown.map((index) => rowName(rows[index]).length));
  const lines = shown.map((index) => {
    const value = describeOverPoints(
      display,
      byPoint.map((each) => each[index]),
    );
    return `  ${rowName(rows[index]).padEnd(width)}  ${value}`;
  });
  const more = rows.length - shown.length;
  return more > 0 ? [...lines, `  and ${more} more in regions.csv`] : lines;
}

export function resultLines(acquisition: MapSource, records: MapRecords): string[] {
  const { width, height, points } = acquisition.geometry;
  const display = displayOfRecords(acquisition, records);
  const maps = `${points > 1 ? `${points} maps` : "a map"} of ${width}×${height} pixels`;
  const { method } = records.shown.result.settings.smoothing;
  const share = coverage(acquisition, records.estimated);
  return [
    `${TITLES[display.quantity]}: ${maps} by ${method}, ${share} with an estimate`,
    ...rowLines(display, records.estimated.map(regionRows)),
    ...(points > 1 ? [] : componentLines(records.shown.result.components)),
  ];
}
