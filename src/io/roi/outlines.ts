// Curved and wide shapes as polygons.
import { cumsum, pairs, range } from "d3-array";
import type { PixelPoint } from "../../core/images.js";
import { damaged } from "../binary.js";

const [MOVE, CLOSE] = [0, 4];
const CURVE_STEPS = 32;
const WIDEST_STROKE = 2 ** 16;
/** How far a cubic's handles reach when it draws a quarter of a circle. */
const HANDLE = 0.5522847498307933;

function distance([x1, y1]: PixelPoint, [x2, y2]: PixelPoint): number {
  return Math.hypot(x2 - x1, y2 - y1);
}

/** The points of a Bézier curve of any degree, after its first. */
function bezier(controls: readonly PixelPoint[]): PixelPoint[] {
  const at = (points: readonly PixelPoint[], t: number): PixelPoint =>
    points.length === 1
      ? points[0]
      : at(
          pairs(points, ([x1, y1], [x2, y2]): PixelPoint => [
            x1 + t * (x2 - x1),
            y1 + t * (y2 - y1),
          ]),
          t,
        );
  return controls.length === 2
    ? [controls[1]]
    : range(CURVE_STEPS).map((step) => at(controls, (step + 1) / CURVE_STEPS));
}

/** A Java path: each command (move, line, quadratic, cubic, close) is followed by its points. */
export function flattenPath(path: readonly number[]): PixelPoint[][] {
  const outlines: PixelPoint[][] = [];
  for (let at = 0; at < path.length;) {
    const command = path[at++];
    const count = [1, 1, 2, 3, 0].find((_, code) => code === command);
    const outline = outlines.at(-1);
    if (count === undefined || at + 2 * count > path.length || (!outline && command !== MOVE))
      throw damaged("its path is invalid");
    const points = range(count).map((i): PixelPoint => [path[at + 2 * i], path[at + 2 * i + 1]]);
    at += 2 * count;
    if (command === MOVE) outlines.push(points);
    else
      outline?.push(
        ...(command === CLOSE ? [outline[0]] : bezier([outline[outline.length - 1], ...points])),
      );
  }
  return outlines;
}

export function roundedRectangle(
  { left, top, right, bottom }: Record<"left" | "top" | "right" | "bottom", number>,
  diameter: number,
): PixelPoint[] {
  const [rx, ry] = [right - left, bottom - top].map((side) => Math.min(diameter, side) / 2);
  const corners = [
    [left, top, 1, 1],
    [right, top, -1, 1],
    [right, bottom, -1, -1],
    [left, bottom, 1, -1],
  ];
  return corners.flatMap(([x, y, xSign, ySign]) => {
    const [dx, dy] = [xSign * rx, ySign * ry];
    const arc: PixelPoint[] = [
      [x, y + dy],
      [x, y + dy * (1 - HANDLE)],
      [x + dx * (1 - HANDLE), y],
      [x + dx, y],
    ];
    if (xSign !== ySign) arc.reverse();
    return [arc[0], ...bezier(arc)];
  });
}

/**
 * A line as ImageJ's Line to Area covers it: a rectangle for each segment and a triangle at each
 * bend. Its points are the centres of pixels, and it reaches half a pixel past its ends.
 */
export function strokeOutlines(points: readonly PixelPoint[], strokeWidth: number): PixelPoint[][] {
  const radius = (strokeWidth > 1 ? Math.min(strokeWidth, WIDEST_STROKE) : 1) / 2;
  const segments = pairs(points)
    .filter(([from, to]) => distance(from, to) > 0)
    .map(([from, to]) => {
      const [dx, dy] = [0, 1].map((axis) => (to[axis] - from[axis]) / distance(from, to));
      const beside = ([x, y]: PixelPoint, across: number, along = 0): PixelPoint => [
        Math.fround(x + along * dx + across * radius * dy) + 0.5,
        Math.fround(y + along * dy - across * radius * dx) + 0.5,
      ];
      return { from, to, dx, dy, beside };
    });
  const rectangles = segments.map(({ from, to, beside }, i) => {
    const [before, after] = [i === 0 ? -0.5 : 0, i === segments.length - 1 ? 0.5 : 0];
    return [
      beside(from, 1, before),
      beside(from, -1, before),
      beside(to, -1, after),
      beside(to, 1, after),
    ];
  });
  const bends = pairs(segments, (a, b): PixelPoint[] => {
    const outside = b.dx * a.dy > a.dx * b.dy ? -1 : 1;
    const [[x1, y1], [x2, y2]] = [a, b].map(({ beside }) => beside(b.from, -outside));
    return [[(x1 + x2) / 2, (y1 + y2) / 2], a.beside(b.from, outside), b.beside(b.from, outside)];
  });
  return [...rectangles, ...bends];
}

/** The natural cubic spline through `values` at `knots`, sampled at ascending `places`. */
function interpolate(
  knots: ArrayLike<number>,
  values: readonly number[],
  places: readonly number[],
): number[] {
  const last = values.length - 1;
  const [curvature, carried] = [new Float64Array(last + 1), new Float64Array(last + 1)];
  const slope = (i: number) => (values[i + 1] - values[i]) / (knots[i + 1] - knots[i]);
  for (let i = 1; i < last; i++) {
    const span = knots[i + 1] - knots[i - 1];
    const share = (knots[i] - knots[i - 1]) / span;
    const pivot = share * curvature[i - 1] + 2;
    curvature[i] = (share - 1) / pivot;
    carried[i] = ((6 * (slope(i) - slope(i - 1))) / span - share * carried[i - 1]) / pivot;
  }
  for (let i = last - 1; i >= 0; i--) curvature[i] = curvature[i] * curvature[i + 1] + carried[i];
  let i = 0;
  return places.map((place) => {
    while (i < last - 1 && knots[i + 1] < place) i++;
    const step = knots[i + 1] - knots[i];
    const b = (place - knots[i]) / step;
    const a = 1 - b;
    return (
      a * values[i] +
      b * values[i + 1] +
      (((a ** 3 - a) * curvature[i] + (b ** 3 - b) * curvature[i + 1]) * step ** 2) / 6
    );
  });
}

/** ImageJ's Fit Spline, whose knots lie apart by the root of the points' distance. */
export function splineThrough(points: readonly PixelPoint[], closed: boolean): PixelPoint[] {
  if (points.length < 2) return [...points];
  // A closed curve runs on past both ends, so that it joins smoothly.
  const overlap = closed ? Math.min(7, points.length) : 0;
  const path = closed
    ? [
        ...points.slice(-overlap),
        ...points,
        ...range(overlap + 1).map((i) => points[i % points.length]),
      ]
    : points;
  const gaps = pairs(path, distance);
  const knots = cumsum([0, ...gaps.map((gap) => Math.max(Math.sqrt(gap), 0.001))]);
  const [from, to] = [knots[overlap], knots[path.length - 1 - overlap]];
  const length = gaps.slice(overlap, gaps.length - overlap).reduce((a, b) => a + b);
  const count = Math.min(Math.max(100, Math.floor(length / 2)), 2 ** 17);
  const places = range(count).map((i) => from + (i * (to - from)) / (count - 1));
  const [xs, ys] = [0, 1].map((axis) =>
    interpolate(
      knots,
      path.map((point) => point[axis]),
      places,
    ),
  );
  return xs.map((x, i) => [x, ys[i]]);
}
