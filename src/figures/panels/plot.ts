import { extent } from "d3-array";
import type { Size } from "../../core/images.js";
import { isFinitePoint, rectangle, segment, type Polygon } from "../drawing/shapes.js";
import { FLAG_COLOUR } from "../drawing/surface.js";
import type { PlotAxis, PlotPanel, PlotSeries } from "../figure.js";
import { placeAll, resolveColour, type Chart, type LegendEntry, type View } from "./chart.js";
import { seriesPolygons } from "./marks.js";
import { fitScale, type AxisScale } from "./scale.js";

const CAP_HALF_WIDTH = 3;
const MAX_CAPPED = 60;
const FLAG_WIDTH = 8;

function scaleFor(axis: PlotAxis, values: number[]): AxisScale {
  const shown = values.filter((value) => Number.isFinite(value) && (!axis.log || value > 0));
  const [low = NaN, high = NaN] = extent(shown);
  return { ...fitScale(axis, [low, high]), whole: high > low && shown.every(Number.isInteger) };
}

/** Every height that a series reaches, its error bars included. */
function heightsOf({ y, error }: PlotSeries): number[] {
  const values = Array.from(y);
  if (!error) return values;
  return values.flatMap((value, index) => [value, value - error[index], value + error[index]]);
}

function errorBars({ place, area }: View, { x, y, error = [] }: PlotSeries): Polygon[] {
  const cap = error.length > MAX_CAPPED ? 0 : CAP_HALF_WIDTH;
  return Array.from(error).flatMap((reach, index) => {
    const top = place(x[index], y[index] + reach);
    if (!isFinitePoint(top)) return [];
    const lowest = place(x[index], y[index] - reach);
    // On a logarithmic axis, a bar that passes 0 runs off the bottom.
    const bottom = isFinitePoint(lowest) ? lowest : ([top[0], area.top + 2 * area.height] as const);
    const caps = [top, bottom].map(([across, down]) =>
      segment([across - cap, down], [across + cap, down], 1),
    );
    return [segment(top, bottom, 1), ...caps];
  });
}

/** The legend of a plot, or of a histogram's sets. */
export function legendOf(
  series: readonly Pick<PlotSeries, "name" | "colour" | "style">[],
  flagged?: PlotPanel["flagged"],
): LegendEntry[] {
  const named = series.flatMap(({ name, colour, style }, place) =>
    name ? [{ name, colour: resolveColour(colour ?? place), style }] : [],
  );
  return flagged?.x.length
    ? [...named, { name: flagged.name, colour: FLAG_COLOUR, style: "points" }]
    : named;
}

export function plotChart(panel: PlotPanel, room: Size): Chart {
  const series = panel.series.map((one, index) => ({
    ...one,
    colour: resolveColour(one.colour ?? index),
  }));
  const xs = series.flatMap(({ x }) => Array.from(x));
  return {
    ...room,
    title: panel.title,
    x: scaleFor(panel.x, xs),
    y: scaleFor(panel.y, series.flatMap(heightsOf)),
    look: "plot",
    legend: legendOf(series, panel.flagged),
    draw(view) {
      const bands = (panel.flagged?.x ?? []).map((x) =>
        rectangle({ ...view.area, left: view.place(x, 1)[0] - FLAG_WIDTH / 2, width: FLAG_WIDTH }),
      );
      view.canvas.fill(bands, FLAG_COLOUR, view.area);
      for (const one of series) {
        const marks = seriesPolygons(placeAll(view, one.x, one.y), one.style);
        view.canvas.fill([...errorBars(view, one), ...marks], one.colour, view.area);
      }
    },
  };
}
