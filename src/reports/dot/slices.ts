import type { Volume } from "../../core/images.js";
import type { Range } from "../../figures/figure.js";
import { spreadOf } from "../../figures/statistics.js";
import type { MapGeometry } from "./geometry.js";

/** What stands out in a map. */
export interface MapExtremes {
  minimum: number;
  maximum: number;
  /** A colour range that shows all of it. */
  range: Range;
  /** The indices along x, y and z of the sample that is farthest from the baseline. */
  focus: number[];
}

export const AXIS_NAMES = ["x", "y", "z"];

/** Colours span at least this share to each side of the baseline, so that a flat map looks flat. */
const MIN_REACH = 0.05;

export async function surveyMap(volume: Volume, baseline: number): Promise<MapExtremes> {
  const { data, width, height } = volume;
  const { minimum, maximum } = await spreadOf(data);
  const extreme = maximum - baseline >= baseline - minimum ? maximum : minimum;
  const at = Math.max(0, data.indexOf(extreme));
  const reach = MIN_REACH * Math.abs(baseline);
  return {
    minimum,
    maximum,
    range: [Math.min(minimum, baseline - reach), Math.max(maximum, baseline + reach)],
    focus: [at % width, Math.floor(at / width) % height, Math.floor(at / (width * height))],
  };
}

export function sampleAt(
  { data, width, height }: Volume,
  [x, y, z = 0]: readonly number[],
): number {
  return data[x + width * (y + height * z)];
}

/** Colours for detection limits. Those above the coefficient's own level all mean out of reach. */
export async function limitsRange({ data }: Volume, level: number): Promise<Range> {
  return [0, Math.min((await spreadOf(data)).maximum, level)];
}

/** A sample's position, from its indices. */
export function samplePosition({ grid }: MapGeometry, indices: readonly number[]): number[] {
  return grid.origin.map((start, axis) =>
    Number((start + indices[axis] * grid.spacing).toFixed(9)),
  );
}
