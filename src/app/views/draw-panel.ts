import type { Size } from "../../core/images.js";
import type { Panel } from "../../figures/figure.js";
import { fitShape, type Chart } from "../../figures/panels/chart.js";
import { chartOf, frameOf, keepsShape, STRIP_SHARE } from "../../figures/panels/panel.js";
import type { AxisScale } from "../../figures/panels/scale.js";
import type { PixelBox } from "../../wasm/raster.js";
import type { Workspace } from "../../wasm/workspace.js";
import { pageSurface } from "./page-surface.js";
import { themedNow } from "./theme.js";

const MIN_SIDE = 30;

/** Where a panel's data were drawn. */
export interface Placed {
  x: AxisScale;
  y: AxisScale;
  area: PixelBox;
  /** The height of the data area together with the strip under it. */
  fullHeight: number;
}

/** The chart at the size at which its frame fills `size`. */
function fitted(panel: Panel, chart: Chart, size: Size): Chart {
  const heights = panel.kind === "plot" && panel.strip ? 1 + STRIP_SHARE : 1;
  const resized = (before: Chart): Chart => {
    const { left, right, top, bottom, height } = frameOf(panel, before);
    const spare = size.height - top - height - bottom;
    const room = {
      width: Math.max(MIN_SIDE, Math.floor(size.width - left - right)),
      height: Math.max(MIN_SIDE, Math.floor(before.height + spare / heights)),
    };
    return { ...chart, ...(keepsShape(panel) ? fitShape(chart, room) : room) };
  };
  // The ticks, and so the margins, depend a little on the size.
  return resized(resized(chart));
}

/** Draws a panel as the command does, in the page's theme and without its title and legend. */
export function drawPanel(
  workspace: Workspace,
  context: CanvasRenderingContext2D,
  panel: Panel,
  size: Size,
): Placed {
  const scale = devicePixelRatio;
  context.canvas.width = Math.round(size.width * scale);
  context.canvas.height = Math.round(size.height * scale);
  const whole = chartOf(workspace, panel, size);
  const chart = fitted(panel, { ...whole, title: undefined, legend: undefined }, size);
  // What lies on a map has the map behind it, whatever the theme.
  if (panel.kind === "map") {
    const canvas = pageSurface(workspace, context, scale, (colour) => colour);
    chart.drawOver = (view) => whole.drawOver?.({ ...view, canvas });
  }
  const frame = frameOf(panel, chart);
  const left = Math.round((size.width + frame.left - frame.width - frame.right) / 2);
  const top = Math.round(frame.top);
  frame.draw(pageSurface(workspace, context, scale, themedNow()), left, top);
  const area = { left, top, width: chart.width, height: chart.height };
  return { x: chart.x, y: chart.y, area, fullHeight: frame.height };
}
