import type { Size } from "../../core/images.js";
import { requireLength, type Arena, type Doubles, type Floats } from "../arena.js";
import type { Workspace } from "../workspace.js";

export type Phasor = Record<"a1" | "b1", Floats>;
export type Fit = Phasor & { a0: Floats };

/** A variance of `max(floor + slope * a0, least)`. */
export type VarianceLine = Record<"floor" | "slope" | "least", number>;

/** What takes that variance to the covariance of a0, a1 and b1. */
export type Shares = Record<"a0" | "a1" | "b1" | "a1b1", number>;

/** What pooling multiplies a pixel's variance by: its row's gain times its column's. */
export interface Gains {
  rows: readonly number[];
  columns: Floats;
}

export function hasGaps(workspace: Workspace, a1: Floats): boolean {
  return Boolean(workspace.kernels.hasGaps(a1.pointer, a1.length));
}

/** Copies `source`, through `line` if given, with zeros where `a1` is NaN. */
export function zeroGaps(
  arena: Arena,
  { out, source, a1 }: Record<"out" | "source" | "a1", Floats>,
  { floor, slope, least }: VarianceLine = { floor: 0, slope: 1, least: -Infinity },
): void {
  requireLength(a1.length, out, source);
  arena.kernels.zeroGaps(out.pointer, source.pointer, a1.pointer, a1.length, floor, slope, least);
}

/**
 * Puts NaN in `pooled` where there is no signal. With `unpooled`, the other pixels get their own
 * phasor back. `pooled` must come from `allocatePlane`.
 */
export function keepSignal(
  arena: Arena,
  pooled: Phasor,
  own: Fit & Size,
  noise: VarianceLine & { a0Share: number; gains: Gains },
  unpooled: boolean,
): void {
  const { width, height } = own;
  const { floor, slope, least, a0Share, gains } = noise;
  const planes = [pooled.a1, pooled.b1, own.a0, own.a1, own.b1];
  requireLength(width * height, ...planes);
  requireLength(width, gains.columns);
  const [x, y, a0, a1, b1] = planes.map((plane) => plane.pointer);
  for (let row = 0, at = 0; row < height; row++, at += 4 * width) {
    arena.kernels.keepSignal(
      x + at,
      y + at,
      a0 + at,
      a1 + at,
      b1 + at,
      gains.columns.pointer,
      width,
      gains.rows[row],
      floor,
      slope,
      least,
      a0Share,
      unpooled,
    );
  }
}

/** Replaces pooled variances by the phase's standard deviation, in radians. */
export function phaseDeviation(
  arena: Arena,
  variance: Floats,
  { a1, b1, width, height }: Phasor & Size,
  shares: Shares,
  gains: Gains,
): void {
  requireLength(width * height, variance, a1, b1);
  requireLength(width, gains.columns);
  for (let row = 0, at = 0; row < height; row++, at += 4 * width) {
    arena.kernels.phaseDeviation(
      variance.pointer + at,
      a1.pointer + at,
      b1.pointer + at,
      gains.columns.pointer,
      width,
      gains.rows[row],
      shares.a1,
      shares.b1,
      shares.a1b1,
    );
  }
}

export const PATCH_SIDE = 8;
/** A count, a sum of squares and a sum of a0, for the pixels and for their differences on each axis. */
export const PATCH_VALUES = 9;

/** A noise image, and the multiples of a0, a1 and b1 that have leaked into it. */
export interface NoiseImage {
  plane: Floats;
  leak: readonly number[];
}

/** The noise in the given patches, which are numbered row after row: `PATCH_VALUES` for each. */
export function measurePatches(
  arena: Arena,
  { a0, a1, b1, width, height }: Fit & Size,
  noise: NoiseImage | undefined,
  shares: Shares,
  patches: readonly number[],
): Doubles {
  requireLength(width * height, a0, a1, b1, noise?.plane ?? a1);
  const [ofA0, ofA1, ofB1] = noise?.leak ?? [0, 0, 0];
  const out = arena.allocate(Float64Array, PATCH_VALUES * patches.length);
  const scratch = arena.allocate(Float32Array, 256);
  const across = Math.ceil(width / PATCH_SIDE);
  for (let index = 0; index < patches.length; index++) {
    const left = PATCH_SIDE * (patches[index] % across);
    const top = PATCH_SIDE * Math.floor(patches[index] / across);
    arena.kernels.measurePatch(
      out.pointer + 8 * PATCH_VALUES * index,
      a0.pointer,
      a1.pointer,
      b1.pointer,
      noise?.plane.pointer ?? 0,
      width,
      height,
      left,
      top,
      shares.a1,
      shares.b1,
      shares.a1b1,
      ofA0,
      ofA1,
      ofB1,
      scratch.pointer,
    );
  }
  return out;
}

/** The differences of a0, a1, b1 and the noise image, and then their means. */
export const DIFFERENCE_VALUES = 8;

/** Second differences of square bins, `step` pixels apart. `corners` has each one's first pixel. */
export function binDifferences(
  arena: Arena,
  { a0, a1, b1, width, height }: Fit & Size,
  noise: Floats,
  { corners, bin, step }: { corners: Uint32Array; bin: number; step: number },
): Floats {
  requireLength(width * height, a0, a1, b1, noise);
  const out = arena.allocate(Float32Array, DIFFERENCE_VALUES * corners.length);
  arena.kernels.binDifferences(
    out.pointer,
    a0.pointer,
    a1.pointer,
    b1.pointer,
    noise.pointer,
    width,
    arena.copyIn(corners).pointer,
    corners.length,
    bin,
    step,
  );
  return out;
}

/** Adds to the 3×4 normal equations of a noise image's leak, and returns the residuals' mean size. */
export function leakSums(
  workspace: Workspace,
  sums: Doubles,
  differences: Floats,
  [ofA0, ofA1, ofB1]: readonly number[],
  width: number,
): number {
  requireLength(12, sums);
  const count = differences.length / DIFFERENCE_VALUES;
  return workspace.kernels.leakSums(
    sums.pointer,
    differences.pointer,
    count,
    ofA0,
    ofA1,
    ofB1,
    width,
  );
}
