import type { Size } from "../../core/images.js";
import { finiteExtremes } from "../../wasm/quantiles.js";
import { logDensity } from "../../wasm/raster.js";
import type { Workspace } from "../../wasm/workspace.js";
import { PAPER, QUIET_INK } from "../drawing/surface.js";
import type { DensityPanel } from "../figure.js";
import { copyAsFloats, withWidth } from "../statistics.js";
import { fitShape, type Chart } from "./chart.js";
import { drawOverlays } from "./marks.js";

const BIN_SIZE = 2;
const COLOUR_MAP = "viridis";

export function densityChart(workspace: Workspace, panel: DensityPanel, room: Size): Chart {
  const axes = [panel.x, panel.y].map((axis) => ({ ...axis, range: withWidth(axis.range) }));
  const [width, height] = axes.map(({ range }) => range[1] - range[0]);
  const size = fitShape({ width, height }, room);
  const bins = [size.width, size.height].map((length) => Math.round(length / BIN_SIZE));
  const data = workspace.scope(() => {
    const [x, y] = axes.map(({ values, range }, axis) => ({
      values: copyAsFloats(workspace, values),
      range,
      bins: bins[axis],
    }));
    return logDensity(workspace, x, y);
  });
  const decades = Math.max(1, finiteExtremes(workspace, data)[1] || 0);
  return {
    ...size,
    title: panel.title,
    x: axes[0],
    y: axes[1],
    look: "image",
    colourBar: {
      scale: { label: panel.countLabel ?? "Pixels", range: [1, 10 ** decades], log: true },
      colourMap: COLOUR_MAP,
      below: false,
      above: false,
    },
    draw({ canvas, area }) {
      canvas.map({ data, width: bins[0], height: bins[1] }, area, {
        colourMap: COLOUR_MAP,
        range: [0, decades],
        noValueColour: PAPER,
        yUp: true,
      });
    },
    drawOver: (view) => drawOverlays(view, panel, QUIET_INK),
  };
}
