import type { Grid } from "./problem.js";
import type { Shape } from "../setup/types.js";
import { toSpacings, toVector } from "./grid.js";
import { moved, vector } from "./vectors.js";

/** A shape as the kernels take it: a ball or an endless cylinder, cut by a box. */
export function packShape(shape: Shape, grid: Grid, unitMm: number): Float64Array {
  const perUnit = unitMm / grid.spacingMm;
  const centre = toSpacings(grid, toVector(shape.center, unitMm));
  const along = shape.shape === "cylinder" ? "xyz".indexOf(shape.axis ?? "z") : -1;
  const round = vector((axis) => Number(axis !== along));
  const sides = vector((axis) => {
    if (axis >= grid.dimensions) return Infinity;
    if (shape.shape === "box") return shape.size[axis];
    return shape.shape === "cylinder" && axis === along ? (shape.height ?? Infinity) : Infinity;
  });
  return Float64Array.of(
    ...centre,
    ...round,
    shape.shape === "box" ? Infinity : shape.radius * perUnit,
    ...moved(centre, sides, -perUnit / 2),
    ...moved(centre, sides, perUnit / 2),
  );
}
