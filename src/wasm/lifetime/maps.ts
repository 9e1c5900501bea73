import { requireLength, type Arena, type Floats } from "../arena.js";
import { phasorPointers, type Phasors } from "./calibration.js";

/** lifetime = scale · b1 / a1. `sd` goes in as radians and comes out as a lifetime. */
export function lifetimeFromPhase(
  arena: Arena,
  [a1, b1, lifetime, sd]: [Floats, Floats, Floats, Floats?],
  scale: number,
): void {
  requireLength(a1.length, b1, lifetime, sd ?? a1);
  const planes = [a1.pointer, b1.pointer, lifetime.pointer, sd?.pointer ?? 0] as const;
  arena.kernels.lifetimeFromPhase(...planes, a1.length, scale);
}

/** Fills `phase`, in degrees. `modulation` goes in as the instrument's, and comes out as the sample's. */
export function phasorMaps(arena: Arena, planes: Phasors, phase: Floats, modulation: Floats): void {
  const count = planes.a1.length;
  requireLength(count, phase, modulation);
  arena.kernels.phasorMaps(...phasorPointers(planes), phase.pointer, modulation.pointer, count);
}

/** sd = sqrt(sd² + variance). */
export function addVariance(arena: Arena, sd: Floats, variance: Floats): void {
  requireLength(sd.length, variance);
  arena.kernels.addVariance(sd.pointer, variance.pointer, sd.length);
}

/** Smoothed phasors, with the planes that only some maps need. */
export type SmoothedPhasors = Omit<Phasors, "a0"> & { a0?: Floats; phaseSd?: Floats };

/** Takes harmonics out of the phasors, by a table that the kernel of this name describes. */
export function correctPhasors(arena: Arena, planes: SmoothedPhasors, table: Float32Array): void {
  const { a0, a1, b1, phaseSd } = planes;
  requireLength(a1.length, b1, a0 ?? a1, phaseSd ?? a1);
  arena.scope(() => {
    const pointers = [a0?.pointer ?? 0, a1.pointer, b1.pointer, phaseSd?.pointer ?? 0] as const;
    const steps = table.length / 4 - 1;
    arena.kernels.correctPhasors(...pointers, a1.length, arena.copyIn(table).pointer, steps);
  });
}

/** Adds to `variance` what prompt light may have done to each phase, by its modulation's shortfall. */
export function addPromptVariance(
  arena: Arena,
  planes: Phasors & Record<"depth" | "phaseSd" | "variance", Floats>,
  { tolerance, sigmas }: Record<"tolerance" | "sigmas", number>,
): void {
  const { a1, depth, phaseSd, variance } = planes;
  requireLength(a1.length, depth, phaseSd, variance);
  const pointers = [...phasorPointers(planes), depth.pointer, phaseSd.pointer] as const;
  arena.kernels.addPromptVariance(...pointers, variance.pointer, a1.length, tolerance, sigmas);
}

/** Makes both planes NaN where `values` is below `least`. */
export function blankBelow(arena: Arena, least: number, values: Floats, sd?: Floats): void {
  requireLength(values.length, sd ?? values);
  arena.kernels.blankBelow(values.pointer, sd?.pointer ?? 0, values.length, least);
}
