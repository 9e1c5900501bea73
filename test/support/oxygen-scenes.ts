// Scenes that do not suit an edge-preserving method, a blur to compare with, and the scores.
import { randomNormal } from "d3-random";
import type { Stack } from "../../src/core/images.js";
import { seededUniform } from "../../src/core/random.js";
import {
  oxygenScene,
  PHANTOM_FREQUENCY_HZ,
  PHANTOM_PROBE,
} from "../../src/lifetime/phantoms/index.js";
import { mirrored } from "../reference/smoothing.js";
import { projectFrames } from "./smoothing.js";

const SIDE = 256;

export function gaussianBlur(plane: Float32Array, width: number, sd: number): Float32Array {
  const radius = Math.ceil(3.5 * sd);
  const bell = Float64Array.from({ length: 2 * radius + 1 }, (_, tap) =>
    Math.exp(-0.5 * ((tap - radius) / sd) ** 2),
  );
  const total = bell.reduce((sum, weight) => sum + weight);
  const blurColumnsIntoRows = (source: Float32Array, columns: number) => {
    const rows = source.length / columns;
    const out = new Float32Array(source.length);
    for (let y = 0; y < rows; y++) {
      const sums = new Float64Array(columns);
      for (let tap = 0; tap < bell.length; tap++) {
        const start = mirrored(y + tap - radius, rows) * columns;
        for (let x = 0; x < columns; x++) sums[x] += bell[tap] * source[start + x];
      }
      for (let x = 0; x < columns; x++) out[x * rows + y] = sums[x] / total;
    }
    return out;
  };
  return blurColumnsIntoRows(blurColumnsIntoRows(plane, width), plane.length / width);
}

/** A random field of unit variance, with grains a few pixels wide. */
function texture(): Float32Array {
  const normal = randomNormal.source(seededUniform(5))();
  const field = gaussianBlur(new Float32Array(SIDE * SIDE).map(normal), SIDE, 2);
  const sd = Math.sqrt(field.reduce((sum, value) => sum + value ** 2, 0) / field.length);
  return field.map((value) => value / sd);
}

const bump = (x: number, y: number, size = 1) =>
  Math.sin(x / (10 * size)) * Math.cos(y / (12 * size));

const SPOT_SIDES = [3, 5, 9];

/** The side of the spot that a pixel is in, or 0. */
function spotAt(x: number, y: number): number {
  const side = SPOT_SIDES[Math.floor(y / 80)] ?? 0;
  const within = (offset: number) => offset >= 0 && offset < side;
  return within((x % 42) - 20) && within((y % 40) - 20) ? side : 0;
}

const square = (at: Parameters<typeof oxygenScene>[2]) => oxygenScene(SIDE, SIDE, at);

/** Which pixels lie in a vessel of this width, or in a square spot of this side. */
export const SHAPES = {
  wavy: (width: number) => (x: number, y: number) =>
    Math.abs(((y + 64 - 20 * Math.sin(x / 30)) % 64) - 32) < width / 2,
  upright: (width: number) => (x: number) => (x + 20) % 40 < width,
  slanted: (width: number) => (x: number, y: number) =>
    Math.abs(((0.8 * x + 0.6 * y) % 50) - 25) < width / 2,
  rings: (width: number) => (x: number, y: number) =>
    Math.abs(Math.hypot((x % 64) - 32, (y % 64) - 32) - 14) < width / 2,
  spots: (side: number) => (x: number, y: number) => (x + 22) % 42 < side && (y + 20) % 40 < side,
};

/** Vessels with `share` of the brightness of tissue at 25 mmHg. Only they are labelled. */
export const vesselsInTissue = (
  inside: (x: number, y: number) => boolean,
  share: number,
  mmHg = 55,
) => square((x, y) => (inside(x, y) ? { mmHg, counts: 2000 * share } : { mmHg: 25, label: 0 }));

export const SCENES = {
  ramp: () => square((x) => ({ mmHg: 15 + (55 * x) / (SIDE - 1) })),
  bumps: () => square((x, y) => ({ mmHg: 38 + 10 * bump(x, y) })),
  texture: (grains = texture()) =>
    square((x, y) => ({
      mmHg: 38 + 10 * bump(x, y),
      counts: 2000 * Math.exp(0.6 * grains[y * SIDE + x]),
    })),
  low: () => square((x, y) => ({ mmHg: 6 + 4 * bump(x, y) })),
  thin: () =>
    square((x, y) => (SHAPES.wavy(2)(x, y) ? { mmHg: 55, counts: 500 } : { mmHg: 30, label: 0 })),
  dark: () => vesselsInTissue(SHAPES.wavy(2), 0.5),
  spots: () => square((x, y) => ({ mmHg: spotAt(x, y) ? 20 : 45 })),
  ripples: () => square((x, y) => ({ mmHg: 38 + 8 * bump(x, y, 0.35) })),
};

/** The share of their contrast that the spots of each side keep in a map of `SCENES.spots`. */
export function spotContrasts(po2: Float32Array): number[] {
  return SPOT_SIDES.map((side) => {
    const inside = po2.filter((_, i) => spotAt(i % SIDE, Math.floor(i / SIDE)) === side);
    return (45 - inside.reduce((sum, value) => sum + value) / inside.length) / (45 - 20);
  });
}

type Truth = { po2: { data: ArrayLike<number> }; labels: { data: ArrayLike<number> } };

/** The mean absolute error of the labelled pixels. Estimates are clipped to 0 to 160, and NaN is 0. */
export function meanError(po2: Float32Array, truth: Truth): number {
  let [sum, count] = [0, 0];
  for (let i = 0; i < po2.length; i++) {
    if (truth.labels.data[i] === 0) continue;
    sum += Math.abs(Math.min(Math.max(po2[i] || 0, 0), 160) - truth.po2.data[i]);
    count++;
  }
  return sum / count;
}

/** The Gaussian blur of a1 and b1 whose width, chosen with the truth in hand, gives the least error. */
export function bestBlur(stack: Stack, truth: Truth) {
  const phasor = [Math.cos, Math.sin].map((wave) => projectFrames(stack, wave));
  const { tau0Seconds, kq } = PHANTOM_PROBE;
  const blurred = (sd: number) => {
    const [a1, b1] = phasor.map((plane) => gaussianBlur(plane, stack.width, sd));
    const rates = a1.map((x, i) => (2 * Math.PI * PHANTOM_FREQUENCY_HZ * x) / b1[i]);
    const po2 = rates.map((rate) => (rate - 1 / tau0Seconds) / kq);
    return { sd, po2, error: meanError(po2, truth) };
  };
  let best = blurred(2.5);
  for (const factor of [1.25, 0.8]) {
    for (let next = blurred(best.sd * factor); next.error < best.error && next.sd > 0.3;) {
      [best, next] = [next, blurred(next.sd * factor)];
    }
  }
  return best;
}

/**
 * The share of the labelled pixels whose 95% interval covers the truth, and the error of the fifth
 * with the largest error bars over that of the fifth with the smallest.
 */
export function errorBarScores(po2: Float32Array, sd: Float32Array, truth: Truth) {
  const error = (i: number) => Math.abs(po2[i] - truth.po2.data[i]);
  const labelled = [...po2.keys()].filter((i) => truth.labels.data[i] !== 0);
  const known = labelled.filter((i) => sd[i] >= 0).sort((i, j) => sd[i] - sd[j]);
  const fifth = Math.floor(known.length / 5);
  const total = (pixels: number[]) => pixels.reduce((sum, i) => sum + error(i), 0);
  return {
    coverage: known.filter((i) => error(i) <= 1.96 * sd[i]).length / labelled.length,
    ranking: total(known.slice(-fifth)) / total(known.slice(0, fifth)),
  };
}
