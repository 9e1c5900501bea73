import { requireLength, type Arena, type Block, type Doubles } from "../arena.js";

export interface Slab {
  /** Infinity for an endless line. */
  thicknessMm: number;
  extrapolationMm: number;
  /** How many modes to sum. Times that need more get 0. */
  modes: number;
}

/** A new block with diffusion along one axis: a row for each two `depths`, and a column for each D c t. */
export function diffuseAlongAxis(
  arena: Arena,
  { depths, spreads }: Record<"depths" | "spreads", Doubles>,
  { thicknessMm, extrapolationMm, modes }: Slab,
): Doubles {
  const count = depths.length / 2;
  const target = arena.allocate(Float64Array, count * spreads.length);
  const common = [target.pointer, depths.pointer, count, spreads.pointer, spreads.length] as const;
  arena.scope(() => {
    if (thicknessMm === Infinity) return arena.kernels.diffuseAlongLine(...common);
    const { pointer } = arena.allocate(Float64Array, (count + 2) * modes);
    arena.kernels.diffuseAcrossSlab(...common, thicknessMm, extrapolationMm, modes, pointer);
  });
  return target;
}

/** Multiplies each row of `target` by the row of `factors` that `choices` names for it. */
export function multiplyByRows(
  arena: Arena,
  target: Doubles,
  factors: Doubles,
  choices: Block<Int32Array>,
): void {
  const length = target.length / choices.length;
  requireLength(length, factors);
  arena.kernels.multiplyByRows(
    target.pointer,
    choices.length,
    length,
    factors.pointer,
    choices.pointer,
  );
}

export interface Layer {
  muaPerMm: number;
  diffusionMm: number;
  thicknessMm: number;
}

/**
 * A new block with what a second layer adds to a half space's surface fluence: a row for each wave
 * number, with a complex value for each complex rate. The rates are over c, and so per mm.
 */
export function transformSecondLayer(
  arena: Arena,
  { waves, rates }: Record<"waves" | "rates", Doubles>,
  medium: { layers: readonly [Layer, Layer]; sourceDepthMm: number; boundaryA: number },
): Doubles {
  const target = arena.allocate(Float64Array, waves.length * rates.length);
  const packed = medium.layers.flatMap((it) => [it.muaPerMm, it.diffusionMm, it.thicknessMm]);
  arena.scope(() =>
    arena.kernels.transformSecondLayer(
      target.pointer,
      waves.pointer,
      waves.length,
      rates.pointer,
      rates.length / 2,
      arena.copyIn(Float64Array.from(packed)).pointer,
      medium.sourceDepthMm,
      medium.boundaryA,
    ),
  );
  return target;
}
