// One plane of a medium, with its fibres.
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Volume } from "../../core/images.js";
import type { Marker, Outline } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import type { Point } from "../../io/roi/outlines.js";
import { printed, type MapGeometry } from "../../jobs/dot/geometry.js";
import {
  axesOf,
  blindOutlines,
  cut,
  fibreMarkers,
  isBlind,
  type Plane,
} from "../../jobs/dot/planes.js";
import { AXIS_NAMES, positionOf } from "../../jobs/dot/slices.js";
import type { MediumView } from "../worker/medium.js";
import { clamp, type Projection } from "./camera.js";
import { useAwaited } from "./hooks.js";
import { MapView, type Gestures } from "./map-view.js";
import { paint, type Colouring } from "./paint.js";

export type MediumLayer = "mua" | "musp" | "sensitivity" | "muaLimit" | "muspLimit";

/** One slice, as those who draw on it see it. Positions are in the setup's unit, along its two axes. */
export interface SliceFrame {
  plane: Plane;
  toPosition: (pixel: Point) => Point;
  toPixel: (position: Point) => Point;
}

export interface VolumeViewProps {
  medium: MediumView;
  layer: MediumLayer;
  /** Shows the domain and its fibres alone, since a guess is no result. */
  isOutline?: boolean;
  /** The indices of the sample that the slices share. By default, the most changed one. */
  focus?: readonly number[];
  onFocus: (focus: number[]) => void;
  /** Takes the place of moving the focus. */
  dragOn?: (slice: SliceFrame) => Gestures["onDrag"];
  overlay?: (slice: SliceFrame, projection: Projection) => ComponentChildren;
}

interface SliceProps extends VolumeViewProps, Colouring {
  volume: Volume;
  focus: readonly number[];
  normal: number;
  label: string;
}

function frameOf({ grid: { origin, spacing } }: MapGeometry, plane: Plane): SliceFrame {
  const [left, low] = axesOf(plane).map((axis) => origin[axis] - spacing / 2);
  return {
    plane,
    toPosition: ([x, y]) => [left + x * spacing, low + y * spacing],
    toPixel: ([x, y]) => [(x - left) / spacing, (y - low) / spacing],
  };
}

function Marks({
  markers,
  outlines,
  place,
}: {
  markers: Marker[];
  outlines: Outline[];
  place: (position: Point) => Point;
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
  const {
    medium: { geometry, sensitivity },
    volume,
    focus,
    normal,
    colourMap,
    range,
    onFocus,
  } = props;
  const { origin, spacing, shape } = geometry.grid;
  const plane = { normal, index: focus[normal] ?? 0 };
  const picture = useAwaited(
    () => paint(cut(volume, plane), { colourMap, range }),
    [volume, plane.index, colourMap, ...range],
  );
  const outlines = useMemo(
    () => (sensitivity ? blindOutlines(sensitivity, geometry, plane) : []),
    [sensitivity, plane.index],
  );
  if (!picture) return <div class="map" />;

  const [slice, axes, unit] = [
    frameOf(geometry, plane),
    axesOf(plane),
    printed(geometry.units.length),
  ];
  const [x, y] = axes.map((axis) => ({
    label: `${AXIS_NAMES[axis]} (${unit})`,
    origin: origin[axis],
    spacing,
  }));
  const level = positionOf(geometry, focus).at(normal);
  const remark = sensitivity && isBlind(sensitivity, plane) ? ", out of reach" : "";
  const caption =
    level === undefined
      ? undefined
      : `${AXIS_NAMES[normal]} = ${formatNumber(level)} ${unit}${remark}`;
  const moveTo = (pixel: Point) =>
    onFocus(
      focus.map((index, axis) =>
        axis === normal ? index : clamp(Math.floor(pixel[axes.indexOf(axis)]), 0, shape[axis] - 1),
      ),
    );
  const own = props.dragOn?.(slice);
  const overlay = (projection: Projection) => {
    const [left, top] = projection.toScreen([focus[axes[0]] + 0.5, focus[axes[1]] + 0.5]);
    const { width, height } = projection.frame;
    return (
      <>
        {!props.isOutline && (shape.length === 3 || !own) && (
          <path class="crosshair" d={`M${left} 0V${height}M0 ${top}H${width}`} />
        )}
        {props.overlay?.(slice, projection)}
        <Marks
          markers={fibreMarkers(geometry, plane)}
          outlines={outlines}
          place={(at) => projection.toScreen(slice.toPixel(at))}
        />
      </>
    );
  };
  return (
    <MapView
      label={[props.label, caption].filter(Boolean).join(" at ")}
      {...{ caption, overlay }}
      pictures={[picture]}
      axes={{ x, y }}
      yUp={normal === 2}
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
