import * as edge from "../../../src/wasm/smoothing/edge.js";
import { Tile } from "../../../src/wasm/smoothing/tile.js";
import type { Floats } from "../../../src/wasm/arena.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

const PLANES = 12;
const LINE = { floor: -0.2, slope: 0.5, least: 0.15 };
const SCALING = { darkShare: 0.9, xOfA1: 1.1, yOfA1: -0.3, yOfB1: 0.8 };

/** One pixel's value in each plane, or that of a neighbour. */
type Pixel = (dx?: number, dy?: number) => number[];

interface Definition {
  name: string;
  /** Each plane's random values lie in 0.5 to 1.5 unless its range is here. */
  ranges?: Record<number, [number, number]>;
  /** What every plane holds at an unusable pixel. Default: there is none. */
  gap?: number;
  kernel: (tile: Tile, planes: Floats[]) => void;
  /** The new values of the first planes. */
  plain: (at: Pixel) => number[];
}

function tileCase({ name, ranges, gap, kernel, plain }: Definition): KernelCase {
  return {
    name,
    tolerance: 5e-6,
    prepare(workspace, size) {
      const [width, height] = size === "test" ? [37, 11] : [600, 485];
      const tile = new Tile(workspace, { width, height }, { x: 4, y: 4 });
      const planes = tile.planes(PLANES);
      const values = planes.map((plane, index) => {
        const random = randomValues(width * height, index, ...(ranges?.[index] ?? [0.5, 1.5]));
        const image = new Float32Array(random).map((value, i) => (i % 29 ? value : (gap ?? value)));
        for (let y = 0; y < height; y++) {
          workspace.view(plane).set(image.subarray(y * width, (y + 1) * width), y * tile.stride);
        }
        return image;
      });
      const pixels = Array.from({ length: width * height }, (_, i) => [i % width, (i / width) | 0]);
      const read = (x: number, y: number) =>
        values.map((image) => (x >= 0 && x < width ? (image[y * width + x] ?? 0) : 0));
      let expected: number[][] = [];
      return {
        kernel: () => workspace.scope(() => kernel(tile, planes)),
        plain() {
          expected = pixels.map(([x, y]) => plain((dx = 0, dy = 0) => read(x + dx, y + dy)));
        },
        results() {
          const views = planes.slice(0, expected[0].length).map((plane) => workspace.view(plane));
          const actual = pixels.flatMap(([x, y]) => views.map((view) => view[y * tile.stride + x]));
          return [actual, expected.flat()];
        },
      };
    },
  };
}

const startOf = (planes: Floats[]) => ({
  field: planes,
  guide: planes.slice(4),
  raw: planes.slice(7),
});
const varianceAt = (mean: number) => Math.max(LINE.floor + LINE.slope * mean, LINE.least);
const squaredAcross = (x: number, y: number, ofX: number, ofY: number) =>
  (ofX * y - ofY * x) ** 2 / (ofX ** 2 + ofY ** 2);

const TAPS = [
  { x: 1, y: 0 },
  { x: -3, y: 2 },
  { x: 4, y: -4 },
  { x: 0, y: 1 },
];

const CONTRAST = { lag: { x: 3, y: 2 }, limit: 0.2, significant: 3, scale: 8, maxWeight: 6 };

const RINGS: Definition[] = [
  {
    name: "startBrightness",
    gap: NaN,
    kernel: (tile, planes) =>
      edge.startBrightness(tile, startOf(planes), { ...LINE, ofA1: 0.2, ofB1: -0.1 }),
    plain(at) {
      const [, y, mean, , , , spare, a1, b1, a0] = at();
      if (Number.isNaN(a1)) return [0, y, mean, 0, 0, 0, spare, 0, 0, 0];
      const own = a0 - 0.2 * a1 + 0.1 * b1;
      return [own, y, mean, 1 / varianceAt(own), 128, 1 / varianceAt(own), spare, a1, b1, a0];
    },
  },
  {
    name: "startPhasors",
    ranges: { 0: [-1, 9] },
    gap: 0,
    kernel: (tile, planes) => edge.startPhasors(tile, startOf(planes), LINE, SCALING, 0.7),
    plain(at) {
      const [mean, , , , tone, , , a1, b1, a0] = at();
      if (tone === 0) return Array.from({ length: 9 }, () => 0);
      const brightness = Math.sqrt(Math.max(mean, 0) ** 2 + SCALING.darkShare * varianceAt(mean));
      const x = (SCALING.xOfA1 * a1) / brightness;
      const y = (SCALING.yOfA1 * a1 + SCALING.yOfB1 * b1) / brightness;
      const precision = brightness ** 2 / varianceAt(mean);
      const guide = [128 + 0.7 * Math.log(brightness), precision, brightness];
      return [x, y, a0 / brightness, precision, ...guide, x, y];
    },
  },
  {
    name: "toneProducts",
    ranges: { 4: [2, 3.2] },
    gap: 0,
    kernel: (tile, planes) =>
      edge.toneProducts(tile, planes, { raw: planes.slice(2), guide: planes.slice(4) }, CONTRAST),
    plain(at) {
      const [x, y, tone, own] = at().slice(2);
      const sums = [0, 0];
      for (const other of [at(3, 0), at(0, 2)]) {
        const [otherX, otherY, otherTone, theirs] = other.slice(2);
        if (own * theirs === 0) continue;
        const angle = Math.atan2(y + otherY, x + otherX);
        const turn = (otherY - y) * Math.cos(angle) - (otherX - x) * Math.sin(angle);
        const [step, precision] = [otherTone - tone, 1 / (1 / own + 1 / theirs)];
        if (Math.abs(step) >= 1) continue;
        const weight = precision * Math.max(1 - (precision * turn ** 2) / 0.2, 0) ** 2;
        sums[0] += weight * step * turn;
        sums[1] += weight * step ** 2;
      }
      return sums;
    },
  },
  {
    name: "weighTone",
    ranges: { 0: [2, 3], 5: [-1.5, 1.5] },
    gap: 0,
    kernel: (tile, planes) => edge.weighTone(tile, planes, planes.slice(5), CONTRAST, 20),
    plain(at) {
      const [tone, own, brightness, , , products, squares] = at();
      if (own === 0) return [0, 0, 0, 0, 0];
      const beyond = (variances: number) =>
        Math.max((products / squares) ** 2 - (variances * 2) / (20 * squares), 0);
      const toneWeight = Math.min(8 * own * beyond(3), 6);
      let [weights, steps] = [own, 0];
      for (const [other, precision] of [at(3, 0), at(-3, 0), at(0, 2), at(0, -2)]) {
        const weight = precision * Math.max(1 - (1 + toneWeight) * (other - tone) ** 2, 0) ** 2;
        weights += weight;
        steps += weight * (other - tone);
      }
      return [tone, own, brightness, toneWeight, beyond(1) * (steps / weights) ** 2];
    },
  },
  {
    name: "poolRing",
    ranges: { 8: [20, 21] },
    gap: 0,
    kernel(tile, planes) {
      const ring = { taps: TAPS, limit: 0.5, loneLimit: 0.9, novelty: 0.3 };
      edge.poolRing(tile, planes, planes.slice(4), planes.slice(8), ring);
    },
    plain(at) {
      const [x, y, , precision, tone, own, , toneWeight] = at().slice(4);
      if (precision === 0) return [0, 0, 0, 0];
      const limit = Math.max(0.5, 0.9 * Math.min(1, own / precision) ** 2);
      const sums = [0, 0, 0];
      let [weights, alike] = [0, -1];
      for (const tap of [{ x: 0, y: 0 }, ...TAPS]) {
        const other = at(tap.x, tap.y).slice(4);
        const apart = (own / limit) * ((other[0] - x) ** 2 + (other[1] - y) ** 2);
        const likeness = Math.max(1 - apart - (1 + toneWeight) * (other[4] - tone) ** 2, 0) ** 2;
        alike += likeness;
        weights += likeness * other[3];
        for (const index of [0, 1, 2]) sums[index] += likeness * other[3] * other[index];
      }
      return [...sums.map((sum) => sum / weights), (weights * (1 + 0.3 * alike)) / (1 + alike)];
    },
  },
];

const BLURS: Definition[] = [
  {
    name: "blurStep",
    kernel: (tile, [out, source]) => edge.blurStep(tile, out, source, { x: 3, y: 2 }),
    plain(at) {
      const row = (dy: number) => at(-3, dy)[1] + 2 * at(0, dy)[1] + at(3, dy)[1];
      return [(row(-2) + 2 * row(0) + row(2)) / 16];
    },
  },
  {
    name: "weighResidual",
    kernel: (tile, [out, raw, estimate, weight]) =>
      edge.weighResidual(tile, { out, raw, estimate, weight }),
    plain(at) {
      const [, raw, estimate, weight] = at();
      return [weight * (raw - estimate)];
    },
  },
  {
    name: "turningEnergy",
    kernel(tile, planes) {
      const [pair, phasor] = [planes.slice(2), planes.slice(4)];
      edge.turningEnergy(tile, planes[0], pair, phasor);
      edge.turningEnergy(tile, planes[1], pair, phasor, [planes[6], planes[7]]);
    },
    plain(at) {
      const [, , x, y, ofX, ofY, weight, other] = at();
      return [1, Math.max(weight, other)].map((scale) => scale * squaredAcross(x, y, ofX, ofY));
    },
  },
  {
    name: "raiseGain",
    ranges: { 0: [0, 0.5] },
    gap: 0,
    kernel: (tile, [gain, energy, expected]) =>
      edge.raiseGain(tile, { gain, energy, expected }, 0.8),
    plain(at) {
      const [gain, energy, expected] = at();
      return [energy && Math.max(gain, 1 - ((0.8 * expected) / energy) ** 2)];
    },
  },
  {
    name: "addResidual",
    gap: 0,
    kernel(tile, planes) {
      const residual = { sums: planes.slice(3), weights: planes[5] };
      edge.addResidual(tile, planes, residual, 4);
      edge.addResidual(tile, planes, { ...residual, gain: planes[6] }, 4);
    },
    plain(at) {
      const [x, y, variance, sumX, sumY, weight, gain] = at();
      if (weight === 0) return [0, 0, 0];
      const share = (1 + gain) / weight;
      return [x + share * sumX, y + share * sumY, variance + (1 + gain ** 2) / (4 * weight)];
    },
  },
];

const FINISH: Definition[] = [
  {
    name: "blendPhasors",
    ranges: { 3: [1, 150], 6: [0, 0.05], 7: [0, 1], 9: [0.5, 2], 10: [0.5, 9] },
    kernel(tile, planes) {
      const [trust, veto, precision, nearby] = planes.slice(7);
      edge.blendPhasors(
        tile,
        planes,
        planes.slice(4),
        { trust, veto, precision, nearby },
        { vetoScale: 0.6, noiseScale: 0.55 },
      );
    },
    plain(at) {
      const [x, y, mean, pooled, toX, toY, noise, trust, veto, own, nearby] = at();
      const evenness = Math.min(nearby / own, own / nearby) ** 4;
      const [cramped, noSpot] = [0.3 * noise * pooled, (40 * own) / pooled].map((ratio) =>
        Math.max(0, 1 - ratio ** 2),
      );
      const slope = evenness * cramped * noSpot;
      const share =
        Math.max(trust, slope) / (1 + (0.6 * veto) ** 2 + ((50 * noise) / (x * x + y * y)) ** 2);
      const angle = Math.atan2(y + share * (toY - y), x + share * (toX - x));
      const gap = own * squaredAcross(toX, toY, x, y);
      const doubt = Math.min(1, (4 * own) / nearby) ** 2 * gap * (0.12 * (1 - share) + 3 * trust);
      const sharp = (0.55 + 0.45 * Math.min(1, own / pooled)) / pooled;
      const unresolved = doubt / (own * (1 + doubt + gap ** 2));
      const turned = [Math.cos, Math.sin].map((wave) => Math.hypot(x, y) * wave(angle));
      return [...turned, mean, pooled, toX, toY, (1 - share) * sharp + share * noise + unresolved];
    },
  },
  {
    name: "finishPhasors",
    ranges: { 2: [0, 1], 3: [5, 50], 5: [0.9, 1.5] },
    kernel: (tile, planes) => edge.finishPhasors(tile, startOf(planes), planes[9], SCALING),
    plain(at) {
      const [x, y, mean, pooled, , own, brightness, , bias, variance] = at();
      const unwhiten = (u: number, v: number) => {
        const a1 = u / SCALING.xOfA1;
        return [a1, (v - SCALING.yOfA1 * a1) / SCALING.yOfB1];
      };
      const phaseAfter = (step: number) => {
        const [a1, b1] = unwhiten(x - step * y, y + step * x);
        return Math.atan2(b1, a1);
      };
      const slope = (phaseAfter(1e-5) - phaseAfter(-1e-5)) / (2e-5 * Math.hypot(x, y));
      const borrowed = mean > 0.2 && Math.sqrt(1 - SCALING.darkShare / own) < 0.4 * mean;
      const scale = (x * x + y * y) * pooled > 25 && !borrowed ? brightness : NaN;
      const phasor = unwhiten(x, y).map((value) => scale * value);
      return [...phasor, brightness * mean, slope * Math.sqrt(variance + 4 * bias)];
    },
  },
];

export const cases = [...RINGS, ...BLURS, ...FINISH].map(tileCase);
