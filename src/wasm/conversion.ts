import { requireLength, type Arena, type Floats } from "./arena.js";

/** Lifetimes in µs, a place for pO2 (which may be the same block), and their error bars, if any. */
export type OxygenPlanes = [lifetimeMicroseconds: Floats, po2: Floats, sd?: Floats | undefined];

/** Where a cubic piece starts, then its coefficients in rising powers of the distance from there. */
export type CubicPiece = readonly [number, number, number, number, number];

/** Cubic pieces in WebAssembly memory. */
export interface CurveBlock {
  pointer: number;
  pieces: number;
}

export function copyCurveIn(arena: Arena, curve: readonly CubicPiece[]): CurveBlock {
  return { pointer: arena.copyIn(Float32Array.from(curve.flat())).pointer, pieces: curve.length };
}

function pointers([input, output, sd]: OxygenPlanes): [number, number, number, number] {
  requireLength(input.length, output, sd ?? output);
  return [input.pointer, output.pointer, sd?.pointer ?? 0, input.length];
}

/** pO2 = scale / lifetime − offset. */
export function oxygenLinear(
  arena: Arena,
  planes: OxygenPlanes,
  scale: number,
  offset: number,
): void {
  arena.kernels.oxygenLinear(...pointers(planes), scale, offset);
}

/** `tau0` is in µs, and the two Stern-Volmer constants in 1/mmHg. */
export function oxygenTwoSite(
  arena: Arena,
  planes: OxygenPlanes,
  { tau0, fraction, k1, k2 }: Record<"tau0" | "fraction" | "k1" | "k2", number>,
): void {
  arena.kernels.oxygenTwoSite(...pointers(planes), tau0, fraction, k1, k2);
}

/** `t1` and `t2` are in µs, the rest in mmHg. */
export function oxygenTwoExponential(
  arena: Arena,
  planes: OxygenPlanes,
  { a1, t1, a2, t2, y0 }: Record<"a1" | "t1" | "a2" | "t2" | "y0", number>,
): void {
  arena.kernels.oxygenTwoExponential(...pointers(planes), a1, t1, a2, t2, y0);
}

/** pO2 = scale ((unquenched / lifetime)^p − 1), with `unquenched` in µs. */
export function oxygenPower(
  arena: Arena,
  planes: OxygenPlanes,
  { unquenched, p, scale }: Record<"unquenched" | "p" | "scale", number>,
): void {
  arena.kernels.oxygenPower(...pointers(planes), unquenched, p, scale);
}

/** `curve` gives pO2 over the decay rate in 1/µs. */
export function oxygenFromCurve(arena: Arena, planes: OxygenPlanes, curve: CurveBlock): void {
  arena.kernels.oxygenFromCurve(...pointers(planes), curve.pointer, curve.pieces);
}

/** `curve` gives the decay rate over the tangent of the phase past 45°. `sd` goes in as radians. */
export function lifetimeFromCurve(
  arena: Arena,
  [a1, b1, lifetime, sd]: [a1: Floats, b1: Floats, lifetime: Floats, sd?: Floats | undefined],
  curve: CurveBlock,
): void {
  requireLength(a1.length, b1, lifetime, sd ?? lifetime);
  const planes = [a1.pointer, b1.pointer, lifetime.pointer, sd?.pointer ?? 0] as const;
  arena.kernels.lifetimeFromCurve(...planes, a1.length, curve.pointer, curve.pieces);
}

/** Adds each plane, by its weight, to `offset`. Returns how many samples are below `floor`. */
export function unmixPlanes(
  arena: Arena,
  terms: readonly { mua: Floats; weight: number }[],
  { offset, floor }: Record<"offset" | "floor", number>,
  out: Floats,
): number {
  requireLength(out.length, ...terms.map(({ mua }) => mua));
  return arena.scope(() => {
    const planes = arena.copyIn(Uint32Array.from(terms, ({ mua }) => mua.pointer));
    const weights = arena.copyIn(Float32Array.from(terms, ({ weight }) => weight));
    const inputs = [planes.pointer, weights.pointer, terms.length, offset, floor] as const;
    return arena.kernels.unmixPlanes(...inputs, out.pointer, out.length);
  });
}

/** Fills `hbt` and `sto2`. Returns how many samples have a negative concentration. */
export function saturationPlanes(
  arena: Arena,
  { hbo, hbr, hbt, sto2 }: Record<"hbo" | "hbr" | "hbt" | "sto2", Floats>,
): number {
  requireLength(hbo.length, hbr, hbt, sto2);
  const planes = [hbo.pointer, hbr.pointer, hbt.pointer, sto2.pointer] as const;
  return arena.kernels.saturationPlanes(...planes, hbo.length);
}
