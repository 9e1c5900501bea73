import type { Size } from "../../core/images.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Panel } from "../figure.js";
import type { Chart } from "./chart.js";
import { densityChart } from "./density.js";
import { frameChart, stackFrames, type Frame } from "./frame.js";
import { histogramChart } from "./histogram.js";
import { mapChart } from "./map.js";
import { plotChart } from "./plot.js";

/** The height of a plot's strip, over that of the plot. */
export const STRIP_SHARE = 0.55;

export function keepsShape(panel: Panel): boolean {
  return panel.kind === "density" || (panel.kind === "map" && !panel.stretch);
}

export function chartOf(workspace: Workspace, panel: Panel, room: Size): Chart {
  switch (panel.kind) {
    case "map":
      return mapChart(workspace, panel, room);
    case "plot":
      return plotChart(panel, room);
    case "histogram":
      return histogramChart(workspace, panel, room);
    case "density":
      return densityChart(workspace, panel, room);
  }
}

/** A panel's chart in its frame, with its strip below. */
export function frameOf(panel: Panel, chart: Chart): Frame {
  if (panel.kind !== "plot" || !panel.strip) return frameChart(chart);
  const room = { width: chart.width, height: Math.round(STRIP_SHARE * chart.height) };
  const strip = { ...plotChart({ kind: "plot", x: panel.x, ...panel.strip }, room), x: chart.x };
  return stackFrames(frameChart({ ...chart, x: { ...chart.x, label: "" } }), frameChart(strip));
}
