// The kernels of `edge`. Those in assembly/smoothing say what each plane holds.
import type { Floats } from "../arena.js";
import type { VarianceLine } from "./pixels.js";
import type { Offset, Tile } from "./tile.js";

type Group = readonly Floats[];

/** The planes that pooling starts from: four in `field`, and three in each of the others. */
export type StartingPlanes = Record<"field" | "guide" | "raw", Group>;

/** What takes a1 and b1 to a phasor x, y whose noise is round, and how dark a pixel can count as. */
export type Scaling = Record<"xOfA1" | "yOfA1" | "yOfB1" | "darkShare", number>;

/** The brightness is a0 − `ofA1` a1 − `ofB1` b1, and the line gives its variance. */
export type Brightness = VarianceLine & Record<"ofA1" | "ofB1", number>;

/** The neighbours that one pass pools with, and on what terms. */
export interface Ring {
  taps: readonly Offset[];
  limit: number;
  loneLimit: number;
  novelty: number;
}

/** How steps in tone are tested for steps in the phasor, and what weight that gives them. */
export interface Contrast extends Record<"limit" | "significant" | "scale" | "maxWeight", number> {
  lag: Offset;
}

const stepsOf = (tile: Tile, { x, y }: Offset) =>
  [tile.bytesTo({ x, y: 0 }), tile.bytesTo({ x: 0, y })] as const;

const startOf = (tile: Tile, { field, guide, raw }: StartingPlanes) =>
  [
    tile.pointerTo(field, 4),
    tile.pointerTo(guide, 3),
    tile.pointerTo(raw, 3),
    tile.planeBytes,
    tile.count,
  ] as const;

export function startBrightness(
  tile: Tile,
  start: StartingPlanes,
  { floor, slope, least, ofA1, ofB1 }: Brightness,
): void {
  tile.arena.kernels.startBrightness(...startOf(tile, start), floor, slope, least, ofA1, ofB1);
}

export function startPhasors(
  tile: Tile,
  start: StartingPlanes,
  { floor, slope, least }: VarianceLine,
  { darkShare, xOfA1, yOfA1, yOfB1 }: Scaling,
  toneScale: number,
): void {
  const numbers = [floor, slope, least, darkShare, toneScale, xOfA1, yOfA1, yOfB1] as const;
  tile.arena.kernels.startPhasors(...startOf(tile, start), ...numbers);
}

export function toneProducts(
  tile: Tile,
  sums: Group,
  { raw, guide }: Omit<StartingPlanes, "field">,
  { lag, limit }: Contrast,
): void {
  tile.arena.kernels.toneProducts(
    tile.pointerTo(sums, 2),
    tile.pointerTo(raw, 2),
    tile.pointerTo(guide, 2),
    tile.planeBytes,
    tile.count,
    ...stepsOf(tile, lag),
    limit,
  );
}

export function weighTone(
  tile: Tile,
  guide: Group,
  sums: Group,
  { lag, significant, scale, maxWeight }: Contrast,
  pixels: number,
): void {
  tile.arena.kernels.weighTone(
    tile.pointerTo(guide, 5),
    tile.pointerTo(sums, 2),
    tile.planeBytes,
    tile.count,
    ...stepsOf(tile, lag),
    pixels,
    significant,
    scale,
    maxWeight,
  );
}

export function poolRing(tile: Tile, out: Group, field: Group, guide: Group, ring: Ring): void {
  const taps = tile.arena.copyIn(Int32Array.from(ring.taps, (tap) => tile.bytesTo(tap)));
  tile.arena.kernels.poolRing(
    tile.pointerTo(out, 4),
    tile.pointerTo(field, 4),
    tile.pointerTo(guide, 4),
    tile.planeBytes,
    tile.count,
    taps.pointer,
    taps.length,
    ring.limit,
    ring.loneLimit,
    ring.novelty,
  );
}

export function blurStep(tile: Tile, out: Floats, source: Floats, step: Offset): void {
  const { width, height } = tile.size;
  const [across, down] = stepsOf(tile, step);
  const stride = 4 * tile.stride;
  tile.arena.kernels.blurStep(out.pointer, source.pointer, width, height, stride, across, down);
}

export function weighResidual(
  { arena, count }: Tile,
  { out, raw, estimate, weight }: Record<"out" | "raw" | "estimate" | "weight", Floats>,
): void {
  arena.kernels.weighResidual(out.pointer, raw.pointer, estimate.pointer, weight.pointer, count);
}

export function turningEnergy(
  tile: Tile,
  out: Floats,
  pair: Group,
  phasor: Group,
  weights?: readonly [Floats, Floats],
): void {
  tile.arena.kernels.turningEnergy(
    out.pointer,
    tile.pointerTo(pair, 2),
    tile.pointerTo(phasor, 2),
    weights?.[0].pointer ?? 0,
    weights?.[1].pointer ?? 0,
    tile.planeBytes,
    tile.count,
  );
}

export function raiseGain(
  { arena, count }: Tile,
  { gain, energy, expected }: Record<"gain" | "energy" | "expected", Floats>,
  threshold: number,
): void {
  arena.kernels.raiseGain(gain.pointer, energy.pointer, expected.pointer, count, threshold);
}

export function addResidual(
  tile: Tile,
  smooth: Group,
  { sums, weights, gain }: { sums: Group; weights: Floats; gain?: Floats },
  pixels: number,
): void {
  tile.arena.kernels.addResidual(
    tile.pointerTo(smooth, 3),
    tile.pointerTo(sums, 2),
    weights.pointer,
    gain?.pointer ?? 0,
    tile.planeBytes,
    tile.count,
    pixels,
  );
}

export function blendPhasors(
  tile: Tile,
  field: Group,
  smooth: Group,
  planes: Record<"trust" | "veto" | "precision" | "nearby", Floats>,
  { vetoScale, noiseScale }: Record<"vetoScale" | "noiseScale", number>,
): void {
  tile.arena.kernels.blendPhasors(
    tile.pointerTo(field, 4),
    tile.pointerTo(smooth, 3),
    planes.trust.pointer,
    planes.veto.pointer,
    planes.precision.pointer,
    planes.nearby.pointer,
    tile.planeBytes,
    tile.count,
    vetoScale,
    noiseScale,
  );
}

export function finishPhasors(
  tile: Tile,
  { field, guide }: Pick<StartingPlanes, "field" | "guide">,
  variance: Floats,
  { darkShare, xOfA1, yOfA1, yOfB1 }: Scaling,
): void {
  tile.arena.kernels.finishPhasors(
    tile.pointerTo(field, 4),
    variance.pointer,
    tile.pointerTo(guide, 5),
    tile.planeBytes,
    tile.count,
    darkShare,
    xOfA1,
    yOfA1,
    yOfB1,
  );
}
