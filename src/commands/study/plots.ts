import { deviation, group, mean } from "d3-array";
import { formatWithError, renderFigure, SERIES_COLOURS, table } from "../../figures/index.js";
import type { Html, PlotPanel, Series } from "../../figures/index.js";
import { numberIn, type Comparison, type Observation } from "./comparisons.js";
import type { Measure } from "./view.js";

export const MOST_PLOTTED_REGIONS = 12;
/** How far apart the points of one category are set, as a share of the categories' distance. */
const SPREAD = 0.24;

const regionOf = ({ record }: Observation) => record.region ?? "";
const distinct = (values: string[]) => [...new Set(values)];

function valueOf({ record }: Observation, column: string | undefined, measure: Measure): number {
  return numberIn(column && record[column]) * (measure.unitFactor ?? 1);
}

/** The regions that the most acquisitions share come first. */
export function regionsByReach(observations: readonly Observation[]): [string, Observation[]][] {
  return [...group(observations, regionOf)].sort(([, a], [, b]) => b.length - a.length);
}

function panelsOf(observations: readonly Observation[], comparison: Comparison, measure: Measure) {
  const { against, position, line, colour } = comparison;
  const positions = distinct(observations.map(position));
  const categories = positions.every((cell) => Number.isFinite(numberIn(cell)))
    ? undefined
    : positions;
  const colours = distinct(observations.map(colour));
  const hasLegend = colours.length > 1 && colours.length <= SERIES_COLOURS.length;
  const place = (observation: Observation) => {
    if (!categories) return numberIn(position(observation));
    const share = (colours.indexOf(colour(observation)) + 0.5) / colours.length - 0.5;
    return categories.indexOf(position(observation)) + SPREAD * share;
  };

  const seriesOf = (ofRegion: Observation[]): Series[] =>
    [...group(ofRegion, colour)].flatMap(([name, ofColour]) =>
      [...group(ofColour, line ?? (() => "")).values()].map((points, index): Series => {
        points.sort((a, b) => place(a) - place(b));
        return {
          x: points.map(place),
          y: points.map((point) => valueOf(point, measure.column, measure)),
          error: points.map((point) => valueOf(point, measure.errorColumn, measure)),
          name: hasLegend && index === 0 ? name : undefined,
          colour: hasLegend ? colours.indexOf(name) : 0,
          style: line ? "line-points" : "points",
        };
      }),
    );
  return regionsByReach(observations)
    .slice(0, MOST_PLOTTED_REGIONS)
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
  observations: readonly Observation[],
  comparison: Comparison,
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
  observations: readonly Observation[],
  { against, position }: Comparison,
  measures: readonly Measure[],
): Html {
  const describe = (alike: Observation[], measure: Measure) => {
    const values = alike
      .map((one) => valueOf(one, measure.column, measure))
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
