// Where maps lie in space and time.
import type { PixelSize } from "../../core/images.js";

/** The size of a job's maps, and how they lie in space and time. */
export interface SeriesGeometry {
  width: number;
  height: number;
  /** One for each map of a series. */
  points: number;
  pixelSize?: PixelSize;
  pointStepSeconds?: number;
  /** Where the file times each point. */
  pointTimesSeconds?: number[];
  pointSpacingMicrometres?: number;
}

export function pixelAspectOf({ pixelSize }: Pick<SeriesGeometry, "pixelSize">): number {
  return pixelSize ? pixelSize.yMicrometres / pixelSize.xMicrometres : 1;
}

export interface PointAxis {
  column: string;
  label: string;
  unit: string;
  /** An even step, or each point's own position. The first is at 0. */
  spacing: number | number[];
}

/** Where the points of a series lie, if that is known. */
export function pointAxisOf(geometry: SeriesGeometry): PointAxis | undefined {
  const { points, pointSpacingMicrometres: micrometres } = geometry;
  const seconds = geometry.pointTimesSeconds ?? geometry.pointStepSeconds;
  if (points === 1) return undefined;
  if (seconds) return { column: "time_s", label: "Time", unit: "s", spacing: seconds };
  if (micrometres) return { column: "depth_um", label: "Depth", unit: "µm", spacing: micrometres };
  return undefined;
}

export const pointPosition = ({ spacing }: PointAxis, point: number) =>
  typeof spacing === "number" ? point * spacing : spacing[point];
