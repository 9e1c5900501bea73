import type { NumericArray, Size } from "../../core/images.js";
import { inBands } from "../../wasm/quantiles.js";
import { addToHistogram, gatherValues } from "../../wasm/raster.js";
import type { Workspace } from "../../wasm/workspace.js";
import { stroke } from "../drawing/shapes.js";
import type { HistogramPanel, HistogramSet, Range } from "../figure.js";
import { copyAsFloats, measureSpread, withWidth } from "../statistics.js";
import { resolveColour, type Chart } from "./chart.js";
import { legendOf } from "./plot.js";

const DEFAULT_BINS = 60;
const MARGIN = 0.15;

function histogramValues(workspace: Workspace, { values, pixels }: HistogramSet): NumericArray {
  if (!pixels) return values;
  return workspace.scope(() =>
    workspace.copyOut(gatherValues(workspace, copyAsFloats(workspace, values), pixels)),
  );
}

function automaticRange(workspace: Workspace, sets: readonly NumericArray[]): Range {
  const ends = sets.flatMap((values) => {
    const spread = measureSpread(workspace, values);
    return spread.count > 0 ? spread.robustRange : [];
  });
  const [low, high] = withWidth([Math.min(...ends), Math.max(...ends)]);
  return [low - MARGIN * (high - low), high + MARGIN * (high - low)];
}

export function histogramChart(workspace: Workspace, panel: HistogramPanel, room: Size): Chart {
  const { bins = DEFAULT_BINS, countLabel = "Pixels", unitFactor = 1 } = panel;
  const values = panel.sets.map((set) => histogramValues(workspace, set));
  const range = panel.range ? withWidth(panel.range) : automaticRange(workspace, values);
  const edge = (bin: number) => unitFactor * (range[0] + (bin * (range[1] - range[0])) / bins);
  const sets = panel.sets.map((set, index) => ({
    name: set.name,
    colour: resolveColour(set.colour ?? index),
    counts: workspace.scope(() => {
      const counts = workspace.zeros(Uint32Array, bins);
      inBands(workspace, values[index], (band) => addToHistogram(workspace, counts, band, range));
      return Array.from(workspace.view(counts));
    }),
  }));
  const tallest = Math.max(1, ...sets.map(({ counts }) => Math.max(...counts)));
  return {
    ...room,
    title: panel.title,
    x: { label: panel.label, range: [edge(0), edge(bins)] },
    y: { label: countLabel, range: [0, 1.05 * tallest], whole: true },
    look: "plot",
    legend: legendOf(sets),
    draw({ canvas, area, place }) {
      for (const { counts, colour } of sets) {
        const tops = counts.flatMap((height, bin) => [
          place(edge(bin), height),
          place(edge(bin + 1), height),
        ]);
        const outline = [place(edge(0), 0), ...tops, place(edge(bins), 0)];
        canvas.fill(sets.length === 1 ? [outline] : stroke(tops, 1.5), colour, area);
      }
    },
  };
}
