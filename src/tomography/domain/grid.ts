import { cross, range } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { nodesAlong, type BoxSides } from "../../wasm/diffusion/domain.js";
import type { NodeLayout } from "../../wasm/stencil.js";
import type { Grid, Vector } from "./problem.js";
import type { Point, Setup } from "../setup/types.js";
import { brief } from "../setup/wording.js";
import { AXES, moved, vector } from "./vectors.js";

const MIN_SPACINGS = 2;

/** Takes out the rounding of a quotient that should be whole, or a half. */
function snapToHalf(spacings: number): number {
  const nearest = Math.round(2 * spacings) / 2;
  return Math.abs(spacings - nearest) < 1e-7 ? nearest : spacings;
}

/** A setup's point in mm. */
export function toVector(point: Point, unitMm: number): Vector {
  return vector((axis) => (point[axis] ?? 0) * unitMm);
}

/** The box's sides in spacings. */
export function extentOf({ sizeMm, spacingMm }: Pick<Grid, "sizeMm" | "spacingMm">): BoxSides {
  return vector((axis) => snapToHalf(sizeMm[axis] / spacingMm));
}

export function makeGrid({ size, spacing, origin = [] }: Setup["domain"], unitMm: number): Grid {
  const thinnest = Math.min(...size);
  if (snapToHalf(thinnest / spacing) < MIN_SPACINGS) {
    throw new LumitauError(
      "invalid-input",
      `The setup gives domain.spacing as ${spacing}, but the domain's shortest side is ${thinnest}. Use a spacing of ${brief(thinnest / 10)} or so.`,
    );
  }
  return gridOver({
    dimensions: size.length === 2 ? 2 : 3,
    originMm: toVector(origin, unitMm),
    sizeMm: toVector(size, unitMm),
    spacingMm: spacing * unitMm,
  });
}

export function gridOver(box: Omit<Grid, "shape" | "nodeCount">): Grid {
  const extent = extentOf(box);
  const shape = vector((axis) => nodesAlong(extent[axis]));
  return { ...box, shape, nodeCount: shape[0] * shape[1] * shape[2] };
}

/** The nodes of one layer across an axis. */
export function layerNodes({ shape }: Grid, axis: number, layer: number): number[] {
  const strides = [1, shape[0], shape[0] * shape[1]];
  const [u, v] = AXES.filter((other) => other !== axis);
  return cross(
    range(shape[u]),
    range(shape[v]),
    (i, j) => layer * strides[axis] + i * strides[u] + j * strides[v],
  );
}

export function nodeLayoutOf({ shape: [x, y], dimensions, nodeCount }: Grid): NodeLayout {
  return { row: x, layer: dimensions === 2 ? x : x * y, count: nodeCount };
}

/** A position in spacings from the first node. */
export function toSpacings({ originMm, spacingMm }: Grid, positionMm: Vector): Vector {
  return vector((axis) => snapToHalf((positionMm[axis] - originMm[axis]) / spacingMm));
}

export function toMillimetres({ originMm, spacingMm }: Grid, position: Vector): Vector {
  return moved(originMm, position, spacingMm);
}

/** Where a node is, in spacings from the first. */
export function nodePosition([x, y]: Vector, node: number): Vector {
  return [node % x, Math.floor(node / x) % y, Math.floor(node / (x * y))];
}

/** A sample's share in a linear interpolation. */
export interface Corner {
  index: number;
  weight: number;
}

/** The samples around a position, counted in samples, that an array of this `shape` has. */
export function cornersAround(shape: Vector, position: Vector): Corner[] {
  const corners: Corner[] = [];
  for (let corner = 0; corner < 8; corner++) {
    let [index, weight] = [0, 1];
    for (let axis = 2; axis >= 0; axis--) {
      const sample = Math.floor(position[axis]) + ((corner >> axis) & 1);
      weight *= sample >= 0 && sample < shape[axis] ? 1 - Math.abs(position[axis] - sample) : 0;
      index = index * shape[axis] + sample;
    }
    if (weight > 0) corners.push({ index, weight });
  }
  return corners;
}
