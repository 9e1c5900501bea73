// The pixels of a shape by ImageJ's rules, as runs along rows.
import { pairs, range, sum } from "d3-array";
import type { Size, PixelPoint } from "../../core/images.js";
import { requireAtMost } from "../arrays/limits.js";
import type { RoiBounds, RoiShape } from "./decode.js";

/** A row, a first column, and the column after the last. */
type Span = readonly [y: number, from: number, to: number];

interface Edge {
  from: PixelPoint;
  to: PixelPoint;
  first: number;
  end: number;
}

/** A centre exactly on an outline belongs to the area on its left. */
const NUDGE = 1e-8;
/** As a share of the frame. */
const SLIP = 0.05;
const MAX_CROSSINGS = 2 ** 21;

/** Each run's first pixel and the one after its last, ascending and within the image. */
export function runsOf(shape: RoiShape, { width, height }: Size): Uint32Array {
  const spans = spansOf(shape, height)
    .filter(([y]) => y >= 0 && y < height)
    .map(([y, from, to]) => [y * width + Math.max(0, from), y * width + Math.min(width, to)])
    .filter(([first, end]) => first < end)
    .sort(([a], [b]) => a - b);
  const runs: number[] = [];
  for (const [first, end] of spans) {
    if (first <= runs[runs.length - 1])
      runs[runs.length - 1] = Math.max(runs[runs.length - 1], end);
    else runs.push(first, end);
  }
  return Uint32Array.from(runs);
}

/** Whether it ends well outside the frame. A hand's slip at the edge does not count. */
export function reachesPast(shape: RoiShape, { width, height }: Size): boolean {
  const isPast = ([x, y]: PixelPoint) => x > width * (1 + SLIP) || y > height * (1 + SLIP);
  if (shape.kind === "oval") return isPast([shape.box.right, shape.box.bottom]);
  return (shape.kind === "points" ? shape.points : shape.outlines.flat()).some(isPast);
}

function spansOf(shape: RoiShape, height: number): Span[] {
  if (shape.kind === "oval") return ovalSpans(shape.box, height);
  if (shape.kind === "points") {
    return shape.points.map(([x, y]) => [Math.floor(y), Math.floor(x), Math.floor(x) + 1]);
  }
  const edges = shape.outlines.map((outline) => edgesOf(outline, height));
  const crossings = sum(edges.flat(), ({ first, end }) => end - first);
  requireAtMost(MAX_CROSSINGS, crossings, "crossings of rows by its outline");
  return shape.kind === "area" ? spansInside(edges.flat()) : edges.flatMap(spansInside);
}

/** The edges that cross the centre of a row, each with those rows. */
function edgesOf(outline: readonly PixelPoint[], height: number): Edge[] {
  const rowAt = ([, y]: PixelPoint) => Math.min(height, Math.max(0, Math.round(y)));
  return pairs([...outline, ...outline.slice(0, 1)], (a, b) => {
    const [from, to] = a[1] < b[1] ? [a, b] : [b, a];
    return { from, to, first: rowAt(from), end: rowAt(to) };
  }).filter(({ first, end }) => first < end);
}

function spansInside(edges: readonly Edge[]): Span[] {
  const crossings = new Map<number, number[]>();
  for (const { from, to, first, end } of edges) {
    const slope = (to[0] - from[0]) / (to[1] - from[1]);
    for (let y = first; y < end; y++) {
      const columns = crossings.get(y) ?? [];
      columns.push(Math.round(from[0] + (y + 0.5 - from[1]) * slope + NUDGE));
      crossings.set(y, columns);
    }
  }
  return [...crossings].flatMap(([y, columns]) => {
    columns.sort((a, b) => a - b);
    return range(0, columns.length, 2).map((i): Span => [y, columns[i], columns[i + 1]]);
  });
}

function ovalSpans({ left, top, right, bottom }: RoiBounds, height: number): Span[] {
  const [a, b] = [(right - left) / 2, (bottom - top) / 2];
  return range(top, Math.min(bottom, height)).map((y) => {
    const reach = a * Math.sqrt(1 - ((y + 0.5 - top - b) / b) ** 2);
    const margin = Math.ceil(a - 0.5 - reach - NUDGE);
    return [y, left + margin, right - margin];
  });
}
