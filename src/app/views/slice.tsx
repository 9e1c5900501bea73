// One plane of a medium, with its fibres.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { PixelPoint } from "../../core/images.js";
import { clamp } from "../../core/numbers.js";
import type { Marker, Outline } from "../../figures/figure.js";
import type { MapGeometry } from "../../reports/dot/geometry.js";
import { axesOf, type Plane } from "../../reports/dot/planes.js";
import { planePanel, type ShownMap } from "../../reports/dot/slice-figures.js";
import type { Viewport } from "./camera.js";
import { useAwaited } from "./hooks.js";
import { MapView, type MapGestures } from "./map-view.js";
import { paint } from "./paint.js";

export type MediumLayer = "mua" | "musp";

/** One slice, as those who draw on it see it. Positions are in the setup's unit, along its two axes. */
export interface SliceFrame {
  plane: Plane;
  toPosition: (pixel: PixelPoint) => PixelPoint;
  toPixel: (position: PixelPoint) => PixelPoint;
}

export interface SliceHandling {
  /** Shows the domain and its fibres alone, since a guess is no result. */
  isOutline?: boolean;
  /** The indices of the sample that the slices share. By default, the most changed one. */
  focus?: readonly number[];
  onFocus: (focus: number[]) => void;
  /** Takes the place of moving the focus. */
  dragOn?: (slice: SliceFrame) => MapGestures["onDrag"];
  overlay?: (slice: SliceFrame, projection: Viewport) => ComponentChildren;
}

interface SliceProps extends SliceHandling, Pick<ShownMap, "volume" | "look"> {
  geometry: MapGeometry;
  focus: readonly number[];
  normal: number;
}

function sliceFrameOf({ grid: { origin, spacing } }: MapGeometry, plane: Plane): SliceFrame {
  const [left, low] = axesOf(plane).map((axis) => origin[axis] - spacing / 2);
  return {
    plane,
    toPosition: ([x, y]) => [left + x * spacing, low + y * spacing],
    toPixel: ([x, y]) => [(x - left) / spacing, (y - low) / spacing],
  };
}

function Marks({
  markers = [],
  outlines = [],
  place,
}: {
  markers?: readonly Marker[];
  outlines?: readonly Outline[];
  place: (position: PixelPoint) => PixelPoint;
}) {
  const pathOf = ({ x, y }: Outline) => {
    const isGap = (at: number) => !Number.isFinite(x[at] + y[at]);
    return Array.from(x, (_, at) =>
      isGap(at) ? "" : `${isGap(at - 1) ? "M" : "L"}${place([x[at], y[at]]).join()}`,
    ).join("");
  };
  return (
    <>
      {outlines.map((outline) => (
        <path class="blind" d={pathOf(outline)} />
      ))}
      {markers.map(({ x, y, colour, label }) => (
        <g class="fibre" transform={`translate(${place([x, y]).join()})`}>
          <circle r={label ? 7.5 : 3.5} fill={String(colour)} />
          <text y="3.5">{label}</text>
        </g>
      ))}
    </>
  );
}

export function Slice(props: SliceProps) {
  const { geometry, volume, look, focus, normal, onFocus } = props;
  const { colourMap, range } = look;
  const { shape } = geometry.grid;
  const plane = { normal, index: focus[normal] ?? 0 };
  const panel = useMemo(() => planePanel(volume, geometry, look, plane), [volume, plane.index]);
  const picture = useAwaited(
    () => paint(panel.image, { colourMap, range }),
    [panel, colourMap, ...range],
  );
  if (!picture) return <div class="map" />;

  const [slice, axes] = [sliceFrameOf(geometry, plane), axesOf(plane)];
  const { title: caption, x, y } = panel;
  const moveTo = (pixel: PixelPoint) =>
    onFocus(
      focus.map((index, axis) =>
        axis === normal ? index : clamp(Math.floor(pixel[axes.indexOf(axis)]), 0, shape[axis] - 1),
      ),
    );
  const own = props.dragOn?.(slice);
  const overlay = (projection: Viewport) => {
    const [left, top] = projection.toScreen([focus[axes[0]] + 0.5, focus[axes[1]] + 0.5]);
    const { width, height } = projection.frame;
    return (
      <>
        {!props.isOutline && (shape.length === 3 || !own) && (
          <path class="crosshair" d={`M${left} 0V${height}M0 ${top}H${width}`} />
        )}
        {props.overlay?.(slice, projection)}
        <Marks
          markers={panel.markers}
          outlines={panel.outlines}
          place={(at) => projection.toScreen(slice.toPixel(at))}
        />
      </>
    );
  };
  return (
    <MapView
      label={[look.label, caption].filter(Boolean).join(" at ")}
      {...{ caption, overlay }}
      pictures={[picture]}
      axes={{ x, y }}
      yUp={panel.yUp}
      onArrow={([across, along]) => moveTo([focus[axes[0]] + across, focus[axes[1]] + along])}
      onDrag={(from, target) => {
        // The slices must not follow what is being drawn.
        onFocus([...focus]);
        return own?.(from, target) ?? { move: moveTo };
      }}
      onClick={moveTo}
    />
  );
}
