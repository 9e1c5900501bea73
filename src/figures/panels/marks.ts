import { INK, PAPER } from "../drawing/surface.js";
import { dash, isFinitePoint, regularPolygon, stroke } from "../drawing/shapes.js";
import type { Point, Polygon } from "../drawing/shapes.js";
import { textWidth } from "../drawing/text.js";
import type { Marker, Outline, Series } from "../figure.js";
import { placeAll, resolveColour, type View } from "./chart.js";

const LINE_WIDTH = 1.5;
const MANY_POINTS = 40;
const MARKER_SHAPES = {
  circle: { corners: 20, radius: 3.5, rim: 1 },
  square: { corners: 4, radius: 4.4, rim: 1.4 },
  triangle: { corners: 3, radius: 4.6, rim: 2 },
};
const MARKER_TEXT = { size: 11, anchor: 0.5 };
const HALO_CORNERS = 8;

/** The line and the dots of a series. */
export function seriesPolygons(points: Point[], style: Series["style"] = "line"): Polygon[] {
  if (style === "line") return stroke(points, LINE_WIDTH);
  if (style === "dashed") return stroke(dash(points), LINE_WIDTH);
  const [radius, corners] = points.length > MANY_POINTS ? [1.6, 8] : [3, 20];
  const dots = points.filter(isFinitePoint).map((point) => regularPolygon(point, radius, corners));
  return style === "points" ? dots : [...stroke(points, LINE_WIDTH), ...dots];
}

/** Draws a marker whole, even on the frame, with its label on the side of the panel's middle. */
function drawMarker({ canvas, area, place }: View, marker: Marker): void {
  const [x, y] = place(marker.x, marker.y);
  const [right, down] = [x - area.left - area.width / 2, y - area.top - area.height / 2];
  if (!(Math.abs(right) <= area.width / 2 + 1 && Math.abs(down) <= area.height / 2 + 1)) return;
  const { corners, radius, rim } = MARKER_SHAPES[marker.shape ?? "circle"];
  const size = radius * (marker.scale ?? 1);
  // A dark colour of a colour map would be lost on a dark image.
  if (marker.value !== undefined)
    canvas.fill([regularPolygon([x, y], size + 2 * rim, corners)], PAPER);
  canvas.fill([regularPolygon([x, y], size + rim, corners)], INK);
  canvas.fill([regularPolygon([x, y], size, corners)], resolveColour(marker.colour ?? PAPER));
  if (marker.label === undefined) return;
  const inwards = (offset: number, length: number, distance: number) =>
    Math.abs(offset) > 0.4 * length ? -Math.sign(offset) * distance : 0;
  const across = inwards(
    right,
    area.width,
    textWidth(marker.label, MARKER_TEXT) / 2 + 8 + size - radius,
  );
  const gap = 13 + size - radius;
  const position: Point = [
    x + across,
    y + (inwards(down, area.height, gap) || (across ? 0 : -gap)),
  ];
  for (const shifted of regularPolygon(position, 1.1, HALO_CORNERS)) {
    canvas.text(marker.label, shifted, MARKER_TEXT, PAPER);
  }
  canvas.text(marker.label, position, MARKER_TEXT);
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
  for (const marker of overlays.markers ?? []) drawMarker(view, marker);
}
