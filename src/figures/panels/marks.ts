import type { PixelPoint } from "../../core/images.js";
import { INK, PAPER } from "../drawing/surface.js";
import { dash, isFinitePoint, regularPolygon, stroke } from "../drawing/shapes.js";
import type { Polygon } from "../drawing/shapes.js";
import { textWidth } from "../drawing/text.js";
import type { Marker, Outline, PlotSeries } from "../figure.js";
import { placeAll, resolveColour, type View } from "./chart.js";
import { placeLabels, type Label } from "./labels.js";

const LINE_WIDTH = 1.5;
const MANY_POINTS = 40;
const MARKER_SHAPES = {
  circle: { corners: 20, radius: 3.5, rim: 1 },
  square: { corners: 4, radius: 4.4, rim: 1.4 },
  triangle: { corners: 3, radius: 4.6, rim: 2 },
};
const MARKER_TEXT = { size: 11, anchor: 0.5 };
const HALO_CORNERS = 12;

/** The line and the dots of a series. */
export function seriesPolygons(
  points: PixelPoint[],
  style: PlotSeries["style"] = "line",
): Polygon[] {
  if (style === "line") return stroke(points, LINE_WIDTH);
  if (style === "dashed") return stroke(dash(points), LINE_WIDTH);
  const [radius, corners] = points.length > MANY_POINTS ? [1.6, 8] : [3, 20];
  const dots = points.filter(isFinitePoint).map((point) => regularPolygon(point, radius, corners));
  return style === "points" ? dots : [...stroke(points, LINE_WIDTH), ...dots];
}

/** Whether a marker lies in the panel, or on its frame. */
function isInside({ area, place }: View, marker: Marker): boolean {
  const [x, y] = place(marker.x, marker.y);
  const [right, down] = [x - area.left - area.width / 2, y - area.top - area.height / 2];
  return Math.abs(right) <= area.width / 2 + 1 && Math.abs(down) <= area.height / 2 + 1;
}

/** Draws a marker whole, even on the frame. */
function drawMarker({ canvas, place }: View, marker: Marker): void {
  const [x, y] = place(marker.x, marker.y);
  const { corners, radius, rim } = MARKER_SHAPES[marker.shape ?? "circle"];
  const size = radius * (marker.scale ?? 1);
  // A dark colour of a colour map would be lost on a dark image.
  if (marker.value !== undefined)
    canvas.fill([regularPolygon([x, y], size + 2 * rim, corners)], PAPER);
  canvas.fill([regularPolygon([x, y], size + rim, corners)], INK);
  canvas.fill([regularPolygon([x, y], size, corners)], resolveColour(marker.colour ?? PAPER));
}

/** A marker's label is best on the side of the panel's middle, and else on any other. */
function labelOf({ area, place }: View, marker: Marker): Label {
  const { label: text = "", shape = "circle", scale = 1 } = marker;
  const [x, y] = place(marker.x, marker.y);
  const growth = MARKER_SHAPES[shape].radius * (scale - 1);
  const [reach, gap] = [textWidth(text, MARKER_TEXT) / 2 + 8 + growth, 13 + growth];
  const inwards = (offset: number, length: number, distance: number) =>
    Math.abs(offset - length / 2) > 0.4 * length ? Math.sign(length / 2 - offset) * distance : 0;
  const across = inwards(x - area.left, area.width, reach);
  const down = inwards(y - area.top, area.height, gap) || (across ? 0 : -gap);
  const offsets = [
    [across, down],
    [0, gap],
    [reach, 0],
    [-reach, 0],
  ];
  return { text, places: offsets.map(([dx, dy]) => [x + dx, y + dy]) };
}

function drawLabels(view: View, markers: readonly Marker[]): void {
  const labels = markers.filter(({ label }) => label).map((marker) => labelOf(view, marker));
  placeLabels(labels, MARKER_TEXT, view.area).forEach((position, index) => {
    if (!position) return;
    for (const shifted of regularPolygon(position, 1.5, HALO_CORNERS)) {
      view.canvas.text(labels[index].text, shifted, MARKER_TEXT, PAPER);
    }
    view.canvas.text(labels[index].text, position, MARKER_TEXT);
  });
}

export function drawOverlays(
  view: View,
  overlays: { markers?: readonly Marker[]; outlines?: readonly Outline[] },
  outlineColour: string,
): void {
  for (const { x, y, dashed, colour = outlineColour } of overlays.outlines ?? []) {
    const points = placeAll(view, x, y);
    view.canvas.fill(stroke(dashed ? dash(points) : points, 1.2), resolveColour(colour), view.area);
  }
  const markers = (overlays.markers ?? []).filter((marker) => isInside(view, marker));
  for (const marker of markers) drawMarker(view, marker);
  drawLabels(view, markers);
}
