// Curves as they were read. The command has no such figure, since it always fits them.
import { max, min } from "d3-array";
import type { Figure, PlotPanel, Range, PlotSeries } from "../../figures/figure.js";
import { pairTitle, timeLabel, UNFITTED_COLOUR } from "../../reports/dot/fit-figures.js";
import type { Units } from "../../reports/dot/geometry.js";
import { pairName, type Curves } from "../../tomography/curves/types.js";
import { timeUnitNs } from "../../tomography/setup/units.js";
import type { MeasuredCurves } from "../worker/tomography.js";

/** The share of the peak down to which curves are shown. */
const FAINTEST = 1e-4;
const MAX_PANELS = 6;

export const timesOf = ({ timesNs }: Curves, units: Units) =>
  timesNs.map((ns) => ns / timeUnitNs({ units }));

export function curveOf({ values, timesNs: { length } }: Curves, index: number): Float64Array {
  return values.subarray(index * length, (index + 1) * length);
}

/** Most of a recording may be empty, so this spans the pulse: around the peak, down to a hundredth. */
function pulseSpan(times: Float64Array, values: Float64Array, peak: number): Range {
  const at = values.indexOf(peak);
  const first = values.findLastIndex((value, bin) => bin < at && value < peak / 100);
  const last = values.findIndex((value, bin) => bin > at && value < peak / 100);
  const [from, to] = [times[Math.max(first, 0)], times.at(last) ?? NaN];
  return [
    Math.max(times[0], from - 0.25 * (to - from)),
    Math.min(times[times.length - 1], to + 0.6 * (to - from)),
  ];
}

export function measuredPanel(measured: MeasuredCurves, index: number): PlotPanel {
  const { units, curves, reference, distances } = measured;
  const name = pairName(curves.pairs[index]);
  const [x, y] = [timesOf(curves, units), curveOf(curves, index)];
  const series: PlotSeries[] = [{ x, y, name: "Measured", colour: 0 }];
  const twin = reference?.pairs.findIndex((pair) => pairName(pair) === name) ?? -1;
  if (reference && twin >= 0) {
    const line = { x: timesOf(reference, units), y: curveOf(reference, twin) };
    series.unshift({ ...line, name: "Reference", colour: UNFITTED_COLOUR });
  }
  const peak = max(y) ?? 0;
  const floor = Math.max(FAINTEST * peak, min(y, (value) => (value > 0 ? value / 2 : NaN)) ?? 0);
  return {
    kind: "plot",
    title: pairTitle({ name, distance: distances[index] }, units),
    x: { label: timeLabel(units), range: peak > 0 ? pulseSpan(x, y, peak) : undefined },
    y: {
      label: "Signal per bin",
      log: true,
      range: peak > 0 ? [floor, 2 * peak] : undefined,
    },
    series,
  };
}

/** The first few pairs. */
export function measuredFigure(measured: MeasuredCurves): Figure {
  const pairs = measured.curves.pairs.slice(0, MAX_PANELS);
  return {
    title: "Curves as read",
    panels: pairs.map((_, index) => measuredPanel(measured, index)),
  };
}
