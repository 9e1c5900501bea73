import type { Size } from "../../core/images.js";
import { finiteExtremes } from "../../wasm/quantiles.js";
import type { Workspace } from "../../wasm/workspace.js";
import { colourAt, NO_VALUE_COLOUR } from "../colour-maps.js";
import { INK, PAPER } from "../drawing/surface.js";
import type { MapAxis, MapPanel } from "../figure.js";
import { colourRange, withWidth } from "../statistics.js";
import { fitShape, type Chart } from "./chart.js";
import { drawOverlays } from "./marks.js";
import type { AxisScale } from "./scale.js";

function edgeToEdge({ label, origin = 0, spacing = 1 }: MapAxis, count: number): AxisScale {
  const range = [origin - spacing / 2, origin + (count - 0.5) * spacing] as const;
  return { label, range, whole: spacing === 1 && Number.isInteger(origin) };
}

/** The markers in the colours of their values, and the bar that explains those. */
function colouredMarkers({ markers = [], markerColouring }: MapPanel) {
  if (!markerColouring) return undefined;
  const { label, colourMap = "viridis" } = markerColouring;
  const range = withWidth(markerColouring.range);
  const shares = markers.map(({ value = NaN }) => (value - range[0]) / (range[1] - range[0]));
  const colourOf = (share: number) =>
    Number.isNaN(share)
      ? NO_VALUE_COLOUR
      : colourAt(colourMap, Math.min(Math.max(Math.floor(256 * share), 0), 255));
  const [below, above] = [shares.some((share) => share < 0), shares.some((share) => share > 1)];
  return {
    markers: markers.map((marker, index) => ({ ...marker, colour: colourOf(shares[index]) })),
    colourBar: { scale: { label, range }, colourMap, below, above },
  };
}

export function mapChart(workspace: Workspace, panel: MapPanel, room: Size): Chart {
  const { image, label, yUp, colourMap = "viridis", unitFactor = 1 } = panel;
  const range = colourRange(workspace, panel, image.data);
  const shownRange = [range[0] * unitFactor, range[1] * unitFactor] as const;
  const x = edgeToEdge(panel.x ?? { label: "x (pixels)" }, image.width);
  const y = edgeToEdge(panel.y ?? { label: "y (pixels)" }, image.height);
  const [width, height] = [x, y].map((axis) => Math.abs(axis.range[1] - axis.range[0]));
  const [below, above] = finiteExtremes(workspace, image.data).map(
    (extreme, end) => (extreme - Math.fround(range[end])) * (end - 0.5) > 0,
  );
  const coloured = colouredMarkers(panel);
  const ownBar = label
    ? { scale: { label, range: shownRange }, colourMap, below, above }
    : undefined;
  const overlays = { ...panel, ...coloured };
  return {
    ...(panel.stretch ? room : fitShape({ width, height }, room)),
    title: panel.title,
    x,
    y: yUp ? y : { ...y, range: [y.range[1], y.range[0]] },
    look: "image",
    colourBar: coloured?.colourBar ?? ownBar,
    draw(view) {
      view.canvas.map(image, view.area, { colourMap, range, yUp, noValueColour: NO_VALUE_COLOUR });
    },
    drawOver: (view) => drawOverlays(view, overlays, colourMap === "blue-red" ? INK : PAPER),
  };
}
