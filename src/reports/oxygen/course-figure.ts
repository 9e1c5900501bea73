// The regions of a series, point by point.
import { SERIES_COLOURS } from "../../figures/colour-maps.js";
import type { PlotPanel, PlotSeries } from "../../figures/figure.js";
import { leadingRows, rowName } from "./describe.js";
import { valueOf, type Display } from "./quantity.js";
import type { RegionRow } from "./results.js";

/** Each colour serves once whole and once dashed. */
const MAX_LINES = 2 * SERIES_COLOURS.length;
const MAX_POINTS_WITH_BARS = 60;

export interface SeriesRows {
  /** Where each point lies, and what that axis is called. */
  x: number[];
  label: string;
  /** The same rows for each point, but none for a refused one. */
  byPoint: RegionRow[][];
  /** Counted from 0. */
  warnedPoints: number[];
}

/** Where not all rows have room, the region called `wanted` takes the place of another. */
export function coursePanel(display: Display, course: SeriesRows, wanted?: string): PlotPanel {
  const { x, label, byPoint, warnedPoints } = course;
  const rows = byPoint.find(({ length }) => length > 0) ?? [];
  const chosen = rows.findIndex(({ name, kind }) => kind === "region" && name === wanted);
  const leading = leadingRows(rows, MAX_LINES);
  const shown =
    chosen < 0 || leading.includes(chosen)
      ? leading
      : [...leadingRows(rows, MAX_LINES - 1), chosen];
  const few = x.length <= MAX_POINTS_WITH_BARS;
  const series = shown.map((index, place): PlotSeries => {
    const values = byPoint.map((each) => valueOf(display, each.at(index) ?? {}));
    return {
      name: rowName(rows[index]),
      style: place >= SERIES_COLOURS.length ? "dashed" : few ? "line-points" : "line",
      x,
      y: values.map(([value]) => value),
      error: few ? values.map(([, error]) => error) : undefined,
    };
  });
  const flagged = { x: warnedPoints.map((point) => x[point]), name: "has a warning" };
  return { kind: "plot", x: { label }, y: { label: display.label }, series, flagged };
}
