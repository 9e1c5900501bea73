// One plane of a map, and what is drawn over it.
import { group } from "d3-array";
import { contours } from "d3-contour";
import type { Image, Volume } from "../../core/images.js";
import type { Marker, Outline } from "../../figures/index.js";
import type { Point } from "../../tomography/setup/types.js";
import type { MapGeometry } from "./geometry.js";

/** The samples whose index along the axis `normal` is `index`. Axes count from 0 for x. */
export interface Plane {
  normal: number;
  index: number;
}

/** Below this share of the greatest sensitivity, a map shows the prior and not the data. */
export const MIN_SENSITIVITY = 0.01;

const MAX_LABELS = 32;
const IN_PLANE = "#ffffff";
const PROJECTED = "#9aa0a6";

/** The axes that run across a plane's picture, and down or up it. */
export const axesOf = ({ normal }: Plane) => [0, 1, 2].filter((axis) => axis !== normal);

export function cut(volume: Volume, plane: Plane): Image {
  const lengths = [volume.width, volume.height, volume.depth];
  const strides = [1, volume.width, volume.width * volume.height];
  const [across, along] = axesOf(plane);
  const [width, height] = [lengths[across], lengths[along]];
  const first = plane.index * strides[plane.normal];
  const data = new Float32Array(width * height).map((_, at) => {
    const offset = (at % width) * strides[across] + Math.floor(at / width) * strides[along];
    return volume.data[first + offset];
  });
  return { data, width, height };
}

/** Every fibre as seen along the plane's normal: white if it is in the plane, and else grey. */
export function fibreMarkers({ grid, fibres }: MapGeometry, plane: Plane): Marker[] {
  if (!fibres) return [];
  const [across, along] = axesOf(plane);
  const level = (grid.origin[plane.normal] ?? 0) + plane.index * grid.spacing;
  const describe = (points: readonly Point[], prefix: string, shape: Marker["shape"]) =>
    points.map((point, index) => ({
      marker: { x: point[across], y: point[along], shape },
      label: `${prefix}${index + 1}`,
      isInPlane: Math.abs((point[plane.normal] ?? 0) - level) <= grid.spacing / 2,
    }));
  const areOptodes = JSON.stringify(fibres.sources) === JSON.stringify(fibres.detectors);
  const all = areOptodes
    ? describe(fibres.sources, "", "circle")
    : [...describe(fibres.sources, "S", "triangle"), ...describe(fibres.detectors, "D", "square")];
  const places = [...group(all, ({ marker }) => `${marker.x} ${marker.y}`).values()];
  const canLabel = all.length <= MAX_LABELS && places.length === all.length;
  return places.map((here) => ({
    ...here[0].marker,
    colour: here.some(({ isInPlane }) => isInPlane) ? IN_PLANE : PROJECTED,
    label: canLabel ? here[0].label : undefined,
  }));
}

/** Whether the data say next to nothing about all of a plane, which then has no outline. */
export function isBlind(sensitivity: Volume, plane: Plane): boolean {
  return !cut(sensitivity, plane).data.some((share) => share >= MIN_SENSITIVITY);
}

/** Dashed lines around the parts of a plane about which the data say next to nothing. */
export function blindOutlines(sensitivity: Volume, { grid }: MapGeometry, plane: Plane): Outline[] {
  const { data, width, height } = cut(sensitivity, plane);
  // Sensitivity falls exponentially, so its logarithm gives the smoother line.
  const blindness = Array.from(data, (share) => -Math.log(Math.max(share, Number.EPSILON)));
  const { coordinates } = contours()
    .size([width, height])
    .contour(blindness, -Math.log(MIN_SENSITIVITY));
  const [across, along] = axesOf(plane);
  // Rings close along the picture's frame, where no line is wanted.
  const place = (at: number, count: number, axis: number) =>
    at > 0 && at < count ? grid.origin[axis] + (at - 0.5) * grid.spacing : NaN;
  return coordinates.flat().map((ring) => ({
    x: ring.map(([column]) => place(column, width, across)),
    y: ring.map(([, row]) => place(row, height, along)),
    dashed: true,
  }));
}
