// Stencils and fields as assembly/linalg/stencil.ts lays them out.
import { requireLength, subBlock, type Arena, type Doubles } from "./arena.js";
import type { Workspace } from "./workspace.js";

/** The right-hand sides that a field holds at each node. */
export const LANES = 4;

/** The nodes in a row, in a plane (a row in two dimensions) and in all. */
export interface NodeLayout {
  row: number;
  layer: number;
  count: number;
}

/** A symmetric matrix over a grid's nodes. */
export interface Stencil extends NodeLayout {
  values: Doubles;
}

/** `length` zeros, with `margin` more on either side for the neighbours that edge nodes lack. */
function withMargins(arena: Arena, length: number, margin: number): Doubles {
  return subBlock(arena.zeros(Float64Array, length + 2 * margin), margin, length);
}

/** A field of zeros. */
export function allocateField(arena: Arena, { layer, count }: NodeLayout): Doubles {
  return withMargins(arena, LANES * count, LANES * layer);
}

/** A stencil with a copy of `values`, or of zeros. */
export function allocateStencil(arena: Arena, layout: NodeLayout, values?: Float64Array): Stencil {
  const stencil = { ...layout, values: allocateField(arena, layout) };
  if (values) arena.write(stencil.values, values);
  return stencil;
}

/** The arguments by which kernels take a stencil. */
export function stencilArguments({ values, row, layer, count }: Stencil) {
  return [values.pointer, row, layer, count] as const;
}

/** Replaces a stencil A by `scale · A + shift · I`. */
export function scaleStencil(arena: Arena, stencil: Stencil, scale: number, shift: number): void {
  arena.kernels.scaleStencil(stencil.values.pointer, stencil.count, scale, shift);
}

/** Each step tightens the bound, and costs about one sweep. */
const POWER_STEPS = 6;

/** A bound above the eigenvalues of a stencil whose links are not positive. */
export function boundSpectrum(workspace: Workspace, stencil: Stencil): number {
  return workspace.scope(() => {
    const vectors = [0, 1].map(() => withMargins(workspace, stencil.count, stencil.layer));
    workspace.view(vectors[0]).fill(1);
    let bound = Infinity;
    for (let step = 0; step < POWER_STEPS; step++, vectors.reverse()) {
      const [vector, next] = vectors;
      bound = workspace.kernels.boundSpectrum(
        next.pointer,
        vector.pointer,
        ...stencilArguments(stencil),
      );
    }
    return bound;
  });
}

/**
 * Replaces `next` by `stencil · field − next`, and adds `partner · field` and
 * `partner · (stencil · field)` to each node's two `sums`.
 */
export function sweepAndCorrelate(
  arena: Arena,
  { values, row, layer, count }: Stencil,
  { next, field, partner, sums }: Record<"next" | "field" | "partner" | "sums", Doubles>,
): void {
  requireLength(LANES * count, next, field, partner);
  requireLength(2 * count, sums);
  arena.kernels.sweepAndCorrelate(
    next.pointer,
    field.pointer,
    partner.pointer,
    sums.pointer,
    values.pointer,
    row,
    layer,
    0,
    count,
  );
}

const WORK_FIELDS = 5;
/** Iterations times nodes that one kernel call may take and still return within some milliseconds. */
const MAX_UPDATES = 2 ** 19;

/** Solves systems with one stencil by Bi-CGSTAB. */
export class BiCgStab {
  /** A field that is free for other use between solves. */
  readonly spare: Doubles;
  /** Of the last solve: ρ, the squared residual, and the squared residual that was wanted. */
  readonly state: Doubles;
  readonly #arena: Arena;
  readonly #stencil: Stencil;

  constructor(arena: Arena, stencil: Stencil) {
    this.#arena = arena;
    this.#stencil = stencil;
    // The arena lays them end to end, as the kernels expect.
    [this.spare] = Array.from({ length: WORK_FIELDS }, () => allocateField(arena, stencil));
    this.state = arena.allocate(Float64Array, 3);
  }

  /** Replaces the field `x` by `stencil⁻¹ · x`, to a residual of `tolerance` times its norm. */
  solve(x: Doubles, tolerance: number, maxIterations: number): void {
    requireLength(LANES * this.#stencil.count, x);
    const { kernels } = this.#arena;
    const system = [
      x.pointer,
      this.spare.pointer,
      this.state.pointer,
      ...stencilArguments(this.#stencil),
    ] as const;
    const perCall = Math.ceil(MAX_UPDATES / this.#stencil.count);
    kernels.startBiCgStab(...system, tolerance);
    for (let left = maxIterations; left > 0; left -= perCall) {
      kernels.iterateBiCgStab(...system, Math.min(left, perCall));
    }
  }
}

/** Whether a copy of `BiCgStab.state` is that of a solve that met its tolerance. */
export function hasConverged([, squaredResidual, wanted]: Float64Array): boolean {
  return squaredResidual <= wanted;
}
