import type { Size } from "../../core/images.js";
import type { DrawingSurface } from "../drawing/surface.js";
import { fitText, textWidth } from "../drawing/text.js";
import { drawBorder, levelAxis, uprightAxis } from "./axes.js";
import { chartView, type Chart } from "./chart.js";
import { colourBarKey, legendKey } from "./keys.js";

const TITLE_TEXT = { size: 14, bold: true };
const TITLE_DEPTH = 22;
const SHORTEST_BAR = 90;
const NARROWEST_TITLE = 160;

/** A chart with its axes, title and key, and the room that these take on each side of its data. */
export interface Frame extends Size {
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** Takes the data area's corner. */
  draw(canvas: DrawingSurface, left: number, top: number): void;
}

export function frameChart(chart: Chart): Frame {
  const { width, height } = chart;
  const axes = [levelAxis(chart.x, width), uprightAxis(chart.y, height, "left")];
  const [x, y] = axes;
  const barHeight = Math.max(height, SHORTEST_BAR);
  const bar = chart.colourBar && colourBarKey(chart.colourBar, barHeight);
  const legend = legendKey(chart.legend ?? [], width);
  const titleRoom = Math.max(NARROWEST_TITLE, width + (bar?.depth ?? 0));
  const title = fitText(chart.title ?? "", TITLE_TEXT, titleRoom);
  return {
    width,
    height,
    left: Math.max(y.depth, x.overhang),
    right: Math.max(bar?.depth ?? 0, x.overhang, textWidth(title, TITLE_TEXT) - width),
    top: Math.max(y.overhang, legend.depth + (title ? TITLE_DEPTH : 4)),
    bottom: Math.max(x.depth, y.overhang, bar ? barHeight - height + 6 : 0),
    draw(canvas, left, top) {
      const view = chartView(canvas, chart, left, top);
      if (chart.look === "plot") for (const axis of axes) axis.drawGrid(canvas, view.area);
      chart.draw(view);
      drawBorder(canvas, view.area, chart.look === "image");
      for (const part of [...axes, bar, legend]) part?.draw(canvas, view.area);
      canvas.text(title, [left, top - legend.depth - 14], TITLE_TEXT);
      chart.drawOver?.(view);
    },
  };
}

/** Two frames of one width as one, with the second under the first. */
export function stackFrames(upper: Frame, lower: Frame): Frame {
  const drop = Math.ceil(upper.height + upper.bottom + lower.top);
  return {
    ...upper,
    height: drop + lower.height,
    left: Math.max(upper.left, lower.left),
    right: Math.max(upper.right, lower.right),
    bottom: lower.bottom,
    draw(canvas, left, top) {
      upper.draw(canvas, left, top);
      lower.draw(canvas, left, top + drop);
    },
  };
}
