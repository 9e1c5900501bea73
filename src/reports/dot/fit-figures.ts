// Figures of how well a model explains the curves.
import { max, min } from "d3-array";
import type { Figure, MapPanel, PlotPanel, Range } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import type { Bulk } from "../../tomography/fit/results.js";
import type { Step } from "../../tomography/image/results.js";
import { timeUnitNs } from "../../tomography/setup/units.js";
import { perLength, printed, type Units } from "./geometry.js";
import { samplePairs, worstPair, type PlacedFit, type RatedPair } from "./pairs.js";

const SHOWN_PAIRS = 6;
const MODEL = "#e69f00";
export const UNFITTED_COLOUR = "#9aa0a6";
/** The least share of its peak that a curve's panel shows, unless fainter gates were fitted. */
const FAINTEST = 1e-3;
const MIN_RESIDUAL_REACH = 3;
const MAX_RESIDUAL_COLUMNS = 1024;

export const timeLabel = (units: Units) => `Time (${printed(units.time)})`;
const distanceLabel = (units: Units) => `Distance between the fibres (${printed(units.length)})`;

export function pairTitle({ name, distance }: Pick<RatedPair, "name" | "distance">, units: Units) {
  return `${name}, ${formatNumber(distance, 3)} ${printed(units.length)}`;
}

export function curvePanel(
  pair: RatedPair,
  units: Units,
  hasLegend = true,
  isWorst = false,
): PlotPanel {
  const { measured, fitted, residuals } = pair;
  const x = pair.timesNs.map((ns) => ns / timeUnitNs({ units }));
  const only = (used: boolean) =>
    measured.map((value, gate) => (Number.isFinite(residuals[gate]) === used ? value : NaN));
  const peak = max([...measured, ...fitted]) ?? 1;
  const faintest = min(only(true), (value) => (value > 0 ? value / 3 : NaN)) ?? Infinity;
  const floor = Math.min(FAINTEST * peak, faintest);
  // An echo of the response long after the fitted range would squeeze the curve.
  const { fromNs, toNs } = pair.range;
  const isLate = (gate: number) => pair.timesNs[gate] > toNs + (toNs - fromNs) / 2;
  const lit = x.filter((_, gate) => fitted[gate] >= floor && !isLate(gate));
  const margin = 0.1 * (lit[lit.length - 1] - lit[0]);
  const span: Range = [
    Math.max(x[0] - margin / 3, lit[0] - margin),
    lit[lit.length - 1] + margin / 3,
  ];
  const named = (name: string) => (hasLegend ? name : undefined);
  return {
    kind: "plot",
    title: `${pairTitle(pair, units)}${isWorst ? " (worst fit)" : ""}`,
    x: { label: timeLabel(units), range: margin > 0 ? span : undefined },
    y: { label: "Signal per bin", log: true, range: [floor, 2 * peak] },
    series: [
      { x, y: fitted, colour: MODEL, name: named("Model") },
      { x, y: only(false), style: "points", colour: UNFITTED_COLOUR, name: named("Not fitted") },
      { x, y: only(true), style: "points", colour: 0, name: named("Measured") },
    ],
  };
}

/** Measured beside fitted curves, for pairs from the nearest to the farthest. */
export function curvesFigure(pairs: readonly RatedPair[], units: Units, name: string): Figure {
  const worst = pairs.length > 1 ? worstPair(pairs) : undefined;
  const panels = samplePairs(pairs, SHOWN_PAIRS).map((pair, index) =>
    curvePanel(pair, units, index === 0, pair === worst),
  );
  const panelWidth = panels.length > 2 ? 240 : 380;
  return { title: "Measured and fitted curves", subtitle: name, panels, panelWidth };
}

/** A row for each pair and a column for each moment, which shows its nearest gate. */
function residualMap(pairs: readonly RatedPair[], units: Units): MapPanel {
  const from = min(pairs, ({ range }) => range.fromNs) ?? 0;
  const to = max(pairs, ({ range }) => range.toNs) ?? 0;
  const closest = min(pairs[0].timesNs, (ns, gate) => ns - pairs[0].timesNs[gate - 1]) ?? 1;
  const step = Math.max(closest, (to - from) / MAX_RESIDUAL_COLUMNS);
  const width = Math.round((to - from) / step) + 1;
  const data = new Float32Array(width * pairs.length).fill(NaN);
  const columnAt = (ns: number) => Math.min(width, Math.max(0, Math.ceil((ns - from) / step)));
  for (const [row, { timesNs, residuals }] of pairs.entries()) {
    const edge = (gate: number) => (timesNs[gate - 1] + timesNs[gate]) / 2;
    for (const [gate, residual] of residuals.entries()) {
      const start = gate > 0 ? columnAt(edge(gate)) : 0;
      const end = gate < timesNs.length - 1 ? columnAt(edge(gate + 1)) : width;
      data.fill(residual, row * width + start, row * width + end);
    }
  }
  const reach = Math.max(MIN_RESIDUAL_REACH, 2 * (worstPair(pairs)?.misfit ?? 0));
  const unitNs = timeUnitNs({ units });
  return {
    kind: "map",
    title: "Each gate",
    image: { data, width, height: pairs.length },
    label: "Measured − model (σ)",
    colourMap: "blue-red",
    range: [-reach, reach],
    x: { label: timeLabel(units), origin: from / unitNs, spacing: step / unitNs },
    y: { label: "Pairs, nearest first", origin: 1 },
    stretch: true,
  };
}

export function misfitPanel(
  pairs: readonly Pick<RatedPair, "distance" | "misfit">[],
  units: Units,
): PlotPanel {
  const y = pairs.map((pair) => pair.misfit);
  return {
    kind: "plot",
    title: "Each pair",
    x: { label: distanceLabel(units) },
    y: { label: "RMS residual (σ)", range: [0, 1.15 * Math.max(1, max(y) ?? 0)] },
    series: [{ x: pairs.map((pair) => pair.distance), y, style: "points" }],
  };
}

export function residualsFigure(pairs: readonly RatedPair[], units: Units, name: string): Figure {
  const panels = [residualMap(pairs, units), misfitPanel(pairs, units)];
  return { title: "Residuals", subtitle: name, panels, panelWidth: 350 };
}

export function pairFitsFigure(
  pairFits: readonly PlacedFit[],
  bulk: Bulk,
  units: Units,
  name: string,
): Figure {
  const x = pairFits.map((fit) => fit.distance);
  const panels = (["mua", "musp"] as const).map((key): PlotPanel => ({
    kind: "plot",
    x: { label: distanceLabel(units) },
    y: { label: `${key === "mua" ? "μa" : "μs′"} (${perLength(units)})` },
    series: [
      {
        x: [Math.min(...x), Math.max(...x)],
        y: [bulk[key], bulk[key]],
        colour: 1,
        name: key === "mua" ? "All pairs" : undefined,
      },
      {
        x,
        y: pairFits.map((fit) => fit[key]),
        error: pairFits.map((fit) => fit[`${key}Error`]),
        style: "points",
        colour: 0,
        name: key === "mua" ? "Each pair" : undefined,
      },
    ],
  }));
  return { title: "Each pair by itself", subtitle: name, panels, panelWidth: 350 };
}

export function convergenceFigure(history: readonly Step[], name: string): Figure {
  const x = history.map(({ iteration }) => iteration);
  const hasPrior = history.some(({ prior }) => prior > 0);
  const terms = hasPrior ? (["objective", "data"] as const) : (["objective"] as const);
  const series = terms.map((term) => ({
    x,
    y: history.map((step) => step[term]),
    name: term === "data" ? "Data term" : "Objective",
    style: history.length > 1 ? ("line" as const) : ("points" as const),
  }));
  const panel: PlotPanel = {
    kind: "plot",
    x: { label: "Step" },
    y: { label: "Objective", log: true },
    series,
  };
  return { title: "Convergence", subtitle: name, panels: [panel], panelWidth: 360 };
}
