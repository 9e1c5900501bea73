import type { PixelPoint } from "../../core/images.js";
import type { PixelBox } from "../../wasm/raster.js";

/** A closed outline. All that are made here turn the same way, so that overlaps do not cancel. */
export type Polygon = readonly PixelPoint[];

export function rectangle({ left, top, width, height }: PixelBox): Polygon {
  return [
    [left, top],
    [left + width, top],
    [left + width, top + height],
    [left, top + height],
  ];
}

/** A regular polygon with a level base. With the default number of corners it is a disc. */
export function regularPolygon([x, y]: PixelPoint, radius: number, corners = 20): Polygon {
  return Array.from({ length: corners }, (_, corner) => {
    const angle = Math.PI / 2 + (Math.PI * (2 * corner + 1)) / corners;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
  });
}

export function isFinitePoint([x, y]: PixelPoint): boolean {
  return Number.isFinite(x + y);
}

function distance(from: PixelPoint, to: PixelPoint): number {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

export function segment(from: PixelPoint, to: PixelPoint, width: number): Polygon {
  const length = distance(from, to);
  // An end at infinity, such as 0 on a logarithmic axis, would make the whole shape's bounds NaN.
  if (!(length > 0 && length < Infinity)) return [];
  const scale = width / 2 / length;
  const [acrossX, acrossY] = [scale * (to[1] - from[1]), scale * (from[0] - to[0])];
  return [
    [from[0] + acrossX, from[1] + acrossY],
    [to[0] + acrossX, to[1] + acrossY],
    [to[0] - acrossX, to[1] - acrossY],
    [from[0] - acrossX, from[1] - acrossY],
  ];
}

/** The wedge that closes the outside of the bend at `corner`. */
function bevel(before: Polygon, corner: PixelPoint, after: Polygon): Polygon {
  const [ahead, behind] = [after[0], before[1]].map(([x, y]) => [x - corner[0], y - corner[1]]);
  const turnsRight = behind[0] * ahead[1] > behind[1] * ahead[0];
  return turnsRight ? [corner, before[1], after[0]] : [corner, after[3], before[2]];
}

/** A line through `points`, with a gap at each that is not finite. A point on its own is a dot. */
export function stroke(points: readonly PixelPoint[], width: number): Polygon[] {
  const polygons: Polygon[] = [];
  let before: Polygon = [];
  points.forEach((point, index) => {
    const after = segment(point, points[index + 1] ?? point, width);
    if (after.length > 0) polygons.push(after);
    if (before.length > 0 && after.length > 0) polygons.push(bevel(before, point, after));
    if (before.length + after.length === 0 && isFinitePoint(point)) {
      polygons.push(regularPolygon(point, width / 2 + 0.25, 8));
    }
    before = after;
  });
  return polygons;
}

const DASH = 5;
const DASH_PERIOD = 8;
// A longer segment lies almost wholly outside its panel.
const LONGEST_DASHED = 1e5;

/** The same line, with gaps put in at even distances along it. */
export function dash(points: readonly PixelPoint[]): PixelPoint[] {
  const dashes: PixelPoint[] = [];
  let phase = 0;
  points.slice(1).forEach((to, index) => {
    const from = points[index];
    const length = distance(from, to);
    const at = (along: number): PixelPoint => [
      from[0] + ((to[0] - from[0]) * along) / length,
      from[1] + ((to[1] - from[1]) * along) / length,
    ];
    if (!(length > 0 && length < LONGEST_DASHED)) return;
    for (let start = -phase; start < length; start += DASH_PERIOD) {
      if (start + DASH <= 0) continue;
      dashes.push(at(Math.max(start, 0)), at(Math.min(start + DASH, length)), [NaN, NaN]);
    }
    phase = (phase + length) % DASH_PERIOD;
  });
  return dashes;
}
