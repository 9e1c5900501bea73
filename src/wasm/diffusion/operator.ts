import { requireLength, type Arena, type Doubles } from "../arena.js";
import { allocateStencil, type NodeLayout, type Stencil } from "../stencil.js";
import type { Workspace } from "../workspace.js";

/** The cells' measures, in grid spacings. `apertures` has three values a node. */
export type CellBlocks = Record<"volume" | "apertures" | "surface" | "depth", Doubles>;

/** What the operator depends on, besides the coefficients. */
export interface OperatorGeometry extends Omit<CellBlocks, "volume"> {
  layout: NodeLayout;
  /** From `weighCells`. */
  inverseRoots: Doubles;
  spacingMm: number;
  boundaryA: number;
}

function cellArguments(
  { apertures, surface, depth }: Omit<CellBlocks, "volume">,
  { row, layer, count }: NodeLayout,
) {
  requireLength(3 * count, apertures);
  requireLength(count, surface, depth);
  return [apertures.pointer, surface.pointer, depth.pointer, row, layer, count] as const;
}

function geometryArguments(roots: Doubles, geometry: OperatorGeometry) {
  const { layout, inverseRoots, spacingMm, boundaryA } = geometry;
  requireLength(layout.count, roots, inverseRoots);
  return [
    roots.pointer,
    inverseRoots.pointer,
    ...cellArguments(geometry, layout),
    spacingMm,
    boundaryA,
  ] as const;
}

/** A new block with 1/sqrt(mass) of each cell, or 0 outside. `reach` is 2AD in spacings. */
export function weighCells(
  arena: Arena,
  cells: CellBlocks,
  layout: NodeLayout,
  reach: number,
): Doubles {
  requireLength(layout.count, cells.volume);
  const inverseRoots = arena.allocate(Float64Array, layout.count);
  arena.kernels.weighCells(
    inverseRoots.pointer,
    cells.volume.pointer,
    ...cellArguments(cells, layout),
    reach,
  );
  return inverseRoots;
}

/** A new block with sqrt(D) at each node. `leastMua` is NaN if a coefficient is impossible. */
export function rootDiffusion(
  workspace: Workspace,
  mua: Doubles,
  musp: Doubles,
): { roots: Doubles; leastMua: number } {
  requireLength(mua.length, musp);
  const roots = workspace.allocate(Float64Array, mua.length);
  const leastMua = workspace.kernels.rootDiffusion(
    roots.pointer,
    mua.pointer,
    musp.pointer,
    mua.length,
  );
  return { roots, leastMua };
}

/** A new stencil with the diffusion operator, per mm that light travels. */
export function assembleOperator(
  arena: Arena,
  geometry: OperatorGeometry,
  mua: Doubles,
  roots: Doubles,
): Stencil {
  requireLength(geometry.layout.count, mua);
  const stencil = allocateStencil(arena, geometry.layout);
  arena.kernels.assembleOperator(
    stencil.values.pointer,
    mua.pointer,
    ...geometryArguments(roots, geometry),
  );
  return stencil;
}

/**
 * New blocks with the derivatives by μa and μs′, from the `sums` of an adjoint run on a `stencil`
 * that is `scale` times the operator plus a constant diagonal.
 */
export function differentiateOperator(
  arena: Arena,
  geometry: OperatorGeometry,
  {
    sums,
    stencil,
    scale,
    roots,
  }: { sums: Doubles; stencil: Doubles; scale: number; roots: Doubles },
): Record<"mua" | "musp", Doubles> {
  const { count } = geometry.layout;
  requireLength(2 * count, sums);
  requireLength(4 * count, stencil);
  const [mua, musp] = [arena.allocate(Float64Array, count), arena.zeros(Float64Array, count)];
  arena.kernels.differentiateOperator(
    mua.pointer,
    musp.pointer,
    sums.pointer,
    stencil.pointer,
    scale,
    ...geometryArguments(roots, geometry),
  );
  return { mua, musp };
}
