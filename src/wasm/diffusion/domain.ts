import { requireLength, type Arena, type Doubles } from "../arena.js";
import type { Workspace } from "../workspace.js";
import type { CellBlocks } from "./operator.js";

/** A box's sides in grid spacings; z is 0 in two dimensions. */
export type BoxSides = readonly [x: number, y: number, z: number];

/** The 13 values that assembly/diffusion/shapes.ts takes a shape as. */
const SHAPE_LENGTH = 13;

/** The points at every half spacing along a side, and at its end. */
export function latticePoints(side: number): number {
  return Math.ceil(2 * side) + 1;
}

/** The nodes along a side. The last lies within half a spacing of its end. */
export function nodesAlong(side: number): number {
  return Math.ceil(side + 0.5);
}

function countOver([x, y, z]: BoxSides, along: (side: number) => number): number {
  return along(x) * along(y) * along(z);
}

/** A new block with a shape's level, negative inside, at the lattice points. */
export function sampleShape(arena: Arena, shape: Doubles, extent: BoxSides): Doubles {
  requireLength(SHAPE_LENGTH, shape);
  const levels = arena.allocate(Float64Array, countOver(extent, latticePoints));
  arena.kernels.sampleShape(levels.pointer, shape.pointer, ...extent);
  return levels;
}

/** New blocks with the measures of the box's cells, cut where a mask's `levels` are 0. */
export function measureCells(arena: Arena, extent: BoxSides, levels?: Doubles): CellBlocks {
  if (levels) requireLength(countOver(extent, latticePoints), levels);
  const count = countOver(extent, nodesAlong);
  const [volume, apertures, surface, depth] = [1, 3, 1, 1].map((perNode) =>
    arena.zeros(Float64Array, perNode * count),
  );
  arena.kernels.measureCells(
    volume.pointer,
    apertures.pointer,
    surface.pointer,
    depth.pointer,
    levels?.pointer ?? 0,
    ...extent,
  );
  return { volume, apertures, surface, depth };
}

/** Mixes an inclusion's coefficients into the nodes', and returns the volume that it covers. */
export function paintShape(
  workspace: Workspace,
  { mua, musp, volume }: Record<"mua" | "musp" | "volume", Doubles>,
  inclusion: { shape: Doubles; mua?: number; musp?: number },
  extent: BoxSides,
): number {
  requireLength(countOver(extent, nodesAlong), mua, musp, volume);
  requireLength(SHAPE_LENGTH, inclusion.shape);
  return workspace.kernels.paintShape(
    mua.pointer,
    musp.pointer,
    volume.pointer,
    inclusion.shape.pointer,
    inclusion.mua ?? NaN,
    inclusion.musp ?? NaN,
    ...extent,
  );
}

/** A new block with 1 where a value is finite and above `floor`. Elsewhere, both become 0. */
export function markValid(arena: Arena, values: Doubles, floor: number): Doubles {
  const valid = arena.allocate(Float64Array, values.length);
  arena.kernels.markValid(valid.pointer, values.pointer, values.length, floor);
  return valid;
}

/**
 * Divides `values` by their `valid` shares, or sets them to `fallback` where that is 0. Returns
 * the first such node whose cell is full of medium, or −1.
 */
export function fillGaps(
  workspace: Workspace,
  { values, valid, volume }: Record<"values" | "valid" | "volume", Doubles>,
  fallback: number,
): number {
  requireLength(values.length, valid, volume);
  return workspace.kernels.fillGaps(
    values.pointer,
    valid.pointer,
    volume.pointer,
    values.length,
    fallback,
  );
}

/** New sample i is the sum of `taps` old ones from `starts[i]`, times row i of `weights`. */
export interface AxisFilter {
  starts: Int32Array;
  weights: Float64Array;
  taps: number;
}

/** A new block with the middle axis of an `outer × length × inner` array resampled. */
export function resampleAxis(
  arena: Arena,
  source: Doubles,
  { starts, weights, taps }: AxisFilter,
  { length, inner }: { length: number; inner: number },
): Doubles {
  const outer = source.length / (length * inner);
  const target = arena.allocate(Float64Array, outer * starts.length * inner);
  arena.scope(() => {
    const filter = [arena.copyIn(starts).pointer, arena.copyIn(weights).pointer, taps] as const;
    arena.kernels.resampleAxis(
      target.pointer,
      source.pointer,
      ...filter,
      outer,
      length,
      starts.length,
      inner,
    );
  });
  return target;
}
