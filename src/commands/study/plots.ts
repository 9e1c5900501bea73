import { deviation, group, mean } from "d3-array";
import { formatWithError, renderFigure, SERIES_COLOURS, table } from "../../figures/index.js";
import type { Html, PlotPanel, PlotSeries } from "../../figures/index.js";
import { numberIn, type StudyLayout, type StudyValue } from "./comparisons.js";
import type { Measure } from "./view.js";

export const MAX_PLOTTED_REGIONS = 12;
/** How far apart the points of one category are set, as a share of the categories' distance. */
const SPREAD = 0.24;

const regionOf = ({ record }: StudyValue) => record.region ?? "";
const distinct = (values: string[]) => [...new Set(values)];

function plottedValue(
  { record }: StudyValue,
  column: string | undefined,
  measure: Measure,
): number {
  return numberIn(column && record[column]) * (measure.unitFactor ?? 1);
}

/** The regions that the most acquisitions share come first. */
export function regionsByReach(observations: readonly StudyValue[]): [string, StudyValue[]][] {
  return [...group(observations, regionOf)].sort(([, a], [, b]) => b.length - a.length);
}

function panelsOf(observations: readonly StudyValue[], comparison: StudyLayout, measure: Measure) {
  const { against, position, line, colour } = comparison;
  const positions = distinct(observations.map(position));
  const categories = positions.every((cell) => Number.isFinite(numberIn(cell)))
    ? undefined
    : positions;
  const colours = distinct(observations.map(colour));
  const hasLegend = colours.length > 1 && colours.length <= SERIES_COLOURS.length;
  const place = (observation: StudyValue) => {
    if (!categories) return numberIn(position(observation));
    const share = (colours.indexOf(colour(observation)) + 0.5) / colours.length - 0.5;
    return categories.indexOf(position(observation)) + SPREAD * share;
  };

  const seriesOf = (ofRegion: StudyValue[]): PlotSeries[] =>
    [...group(ofRegion, colour)].flatMap(([name, ofColour]) =>
      [...group(ofColour, line ?? (() => "")).values()].map((points, index): PlotSeries => {
        points.sort((a, b) => place(a) - place(b));
        return {
          x: points.map(place),
          y: points.map((point) => plottedValue(point, measure.column, measure)),
          error: points.map((point) => plottedValue(point, measure.errorColumn, measure)),
          name: hasLegend && index === 0 ? name : undefined,
          colour: hasLegend ? colours.indexOf(name) : 0,
          style: line ? "line-points" : "points",
        };
      }),
    );
  return regionsByReach(observations)
    .slice(0, MAX_PLOTTED_REGIONS)
    .map(([title, ofRegion]): PlotPanel => ({
      kind: "plot",
      title,
      x: { label: against, categories },
      y: { label: measure.label },
      series: seriesOf(ofRegion),
    }));
}

/** A panel for each measure of each region, as a PNG. */
export function plotComparison(
  observations: readonly StudyValue[],
  comparison: StudyLayout,
  measures: readonly Measure[],
): Promise<Uint8Array> {
  const panels = measures.flatMap((measure) => {
    const measured = observations.filter(({ record }) => measure.column in record);
    return panelsOf(measured, comparison, measure);
  });
  return renderFigure({
    title: `Each region by ${comparison.against.toLowerCase()}`,
    subtitle: "A point is one acquisition, with its standard error",
    panels,
    columns: panels.length === 4 ? 2 : undefined,
  });
}

/** The mean and standard deviation over acquisitions, for each region at each position. */
export function tabulateComparison(
  observations: readonly StudyValue[],
  { against, position }: StudyLayout,
  measures: readonly Measure[],
): Html {
  const describe = (alike: StudyValue[], measure: Measure) => {
    const values = alike
      .map((one) => plottedValue(one, measure.column, measure))
      .filter(Number.isFinite);
    return [formatWithError(mean(values) ?? NaN, deviation(values) ?? NaN), values.length];
  };
  const rows = regionsByReach(observations).flatMap(([region, ofRegion]) =>
    [...group(ofRegion, position)].map(([value, alike]) => [
      region,
      value,
      ...measures.flatMap((measure) => describe(alike, measure)),
    ]),
  );
  const headings = measures.flatMap(({ label }) => [`${label}, mean ± SD`, "Acquisitions"]);
  return table(["Region", against, ...headings], rows);
}
