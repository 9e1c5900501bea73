// Regions that are drawn on the map.
import { useState } from "preact/hooks";
import type { Size, PixelPoint } from "../../core/images.js";
import { clamp } from "../../core/numbers.js";
import { textWidth } from "../../figures/drawing/text.js";
import { placeLabels, type Label } from "../../figures/panels/labels.js";
import { boxAround, type PlainRoi } from "../../io/roi/encode.js";
import { useStudio } from "../studio.js";
import type { Viewport } from "../views/camera.js";
import type { Drag } from "../views/map-view.js";

const NAME_TEXT = { size: 13, bold: true };

export type Tool = "point" | PlainRoi["type"];

/** The stem with the first number, from `first` on, that no region has. */
export function freeName(
  drawn: readonly PlainRoi[],
  stem = "Region",
  first = drawn.length + 1,
): string {
  for (let number = first; ; number++) {
    if (!drawn.some(({ name }) => name === `${stem} ${number}`)) return `${stem} ${number}`;
  }
}

/** Twice the area, by the shoelace formula. */
function doubledArea({ type, points }: PlainRoi): number {
  const { left, top, right, bottom } = boxAround(points);
  if (type !== "polygon") return 2 * (right - left) * (bottom - top);
  const terms = points.map(
    ([x, y], at) => x * (points.at(at - 1)?.[1] ?? y) - y * (points.at(at - 1)?.[0] ?? x),
  );
  return Math.abs(terms.reduce((sum, term) => sum + term, 0));
}

function movedRoi(roi: PlainRoi, step: PixelPoint, { width, height }: Size): PlainRoi {
  const { left, top, right, bottom } = boxAround(roi.points);
  const [dx, dy] = [
    clamp(Math.round(step[0]), -left, width - right),
    clamp(Math.round(step[1]), -top, height - bottom),
  ];
  return { ...roi, points: roi.points.map(([x, y]) => [Math.max(0, x + dx), Math.max(0, y + dy)]) };
}

/** A shape counts once the drag ends, so that the stack is not analysed again at every move. */
export function useDrawing(size: Size, select: (name?: string) => void) {
  const { project, change } = useStudio();
  const { drawn } = project.oxygen;
  const [sketch, setSketch] = useState<PlainRoi>();
  const snap = ([x, y]: PixelPoint): PixelPoint => [
    clamp(Math.round(x), 0, size.width),
    clamp(Math.round(y), 0, size.height),
  ];
  const including = (all: readonly PlainRoi[], roi: PlainRoi) =>
    all.some(({ name }) => name === roi.name)
      ? all.map((old) => (old.name === roi.name ? roi : old))
      : [...all, roi];
  const keep = (roi: PlainRoi) => {
    if (doubledArea(roi) < 2) return;
    change("oxygen", (work) => ({ drawn: including(work.drawn, roi) }));
    select(roi.name);
  };
  const drag = (first: PlainRoi, next: (roi: PlainRoi, point: PixelPoint) => PlainRoi): Drag => {
    let roi = first;
    return {
      move: (point) => setSketch((roi = next(roi, point))),
      end() {
        setSketch(undefined);
        keep(roi);
      },
    };
  };
  return {
    shapes: sketch ? including(drawn, sketch) : drawn,
    draw: (type: PlainRoi["type"], from: PixelPoint) =>
      drag({ name: freeName(drawn), type, points: [snap(from)] }, (roi, point) => ({
        ...roi,
        points: [...(type === "polygon" ? roi.points : [snap(from)]), snap(point)],
      })),
    carry: (roi: PlainRoi, from: PixelPoint) =>
      drag(roi, (_, to) => movedRoi(roi, [to[0] - from[0], to[1] - from[1]], size)),
    nudge: (roi: PlainRoi, step: PixelPoint) => keep(movedRoi(roi, step, size)),
    /** For the keyboard. */
    placeAround(type: PlainRoi["type"], [x, y]: PixelPoint) {
      const reach = Math.ceil(Math.min(size.width, size.height) / 20);
      const corners = [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ].map(([dx, dy]) => snap([x + dx * reach, y + dy * reach]));
      keep({ name: freeName(drawn), type, points: corners });
    },
  };
}

function pathOf(type: PlainRoi["type"], points: readonly PixelPoint[]): string {
  const { left, top, right, bottom } = boxAround(points);
  const [rx, ry] = [(right - left) / 2, (bottom - top) / 2];
  return {
    rectangle: `M${left} ${top}H${right}V${bottom}H${left}z`,
    oval: `M${left} ${top + ry}a${rx} ${ry} 0 1 0 ${2 * rx} 0a${rx} ${ry} 0 1 0 ${-2 * rx} 0`,
    polygon: `M${points.join("L")}z`,
  }[type];
}

/** Above the region, below it, inside it or beside it. One that is out of sight has no place. */
function labelOf(text: string, points: readonly PixelPoint[], { width, height }: Size): Label {
  const { left, top, right, bottom } = boxAround(points);
  if (right < 0 || bottom < 0 || left > width || top > height) return { text, places: [] };
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const [reach, drop] = [textWidth(text, NAME_TEXT) / 2 + 6, NAME_TEXT.size - 3];
  const places: PixelPoint[] = [
    [x, top - drop],
    [x, bottom + drop],
    [x, y],
    [right + reach, y],
    [left - reach, y],
  ];
  return { text, places };
}

interface OutlinesProps {
  shapes: readonly PlainRoi[];
  selected?: string;
  projection: Viewport;
}

/** A name that would cover another is left out, but never that of the selected region. */
export function Outlines({ shapes, selected, projection: { toScreen, frame } }: OutlinesProps) {
  const ranked = shapes
    .map((roi) => ({ ...roi, points: roi.points.map(toScreen), isSelected: roi.name === selected }))
    .sort((a, b) => Number(b.isSelected) - Number(a.isSelected));
  const labels = ranked.map(({ name, points }) => labelOf(name, points, frame));
  const places = placeLabels(labels, NAME_TEXT, { ...frame, left: 0, top: 0 });
  const groups = ranked.map(({ name, type, points, isSelected }, rank) => (
    <g key={name} class={isSelected ? "shape selected" : "shape"}>
      <path class="halo" d={pathOf(type, points)} />
      <path d={pathOf(type, points)} />
      <path class="grip" d={pathOf(type, points)} data-region={name} />
      {places[rank] && (
        <text x={places[rank][0]} y={places[rank][1]} data-region={name}>
          {name}
        </text>
      )}
    </g>
  ));
  return <>{groups.reverse()}</>;
}
