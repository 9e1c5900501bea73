// Series of curves from the method of images, which shares no code with the library's models.
import { range } from "d3-array";
import { randomPoisson } from "d3-random";
import { seededUniform } from "../../src/core/random.js";
import type { InstrumentResponse } from "../../src/tomography/curves/types.js";
import type { GatedSeries } from "../../src/tomography/series/types.js";

export const INDEX = 1.4;
export const GATE_NS = 0.05;
export const TIMES_NS = Float64Array.from(range(120), (gate) => (gate + 0.5) * GATE_NS);
const SPEED = 299.792458 / INDEX;
const PULSE = { centreNs: 1, sdNs: 0.08 };

const pulseAt = (ns: number) => Math.exp(-0.5 * ((ns - PULSE.centreNs) / PULSE.sdNs) ** 2);

export const RESPONSE: InstrumentResponse = (() => {
  const timesNs = Float64Array.from(range(200), (bin) => (bin + 0.5) * 0.01);
  return { timesNs, values: timesNs.map((ns) => 1e6 * pulseAt(ns)) };
})();

/** The fluence at the surface of a half space with μs′ 1 per mm and an extrapolated boundary. */
function fluence(distanceMm: number, mua: number, ns: number): number {
  const spread = (4 * SPEED * ns) / 3;
  const image = (depthMm: number) => Math.exp(-(distanceMm ** 2 + depthMm ** 2) / spread);
  return ns > 0
    ? (Math.exp(-mua * SPEED * ns) * (image(1) - image(1 + (4 * 2.95) / 3))) / spread ** 1.5
    : 0;
}

const curves = new Map<string, Float64Array>();

export function halfSpaceCurve(distanceMm: number, mua: number, shiftNs = 0): Float64Array {
  const key = [distanceMm, mua, shiftNs].join();
  const delays = range(0.6, 1.4, 0.02);
  const curve =
    curves.get(key) ??
    TIMES_NS.map((ns) =>
      delays.reduce(
        (sum, delay) => sum + pulseAt(delay) * fluence(distanceMm, mua, ns - delay - shiftNs),
        0,
      ),
    );
  curves.set(key, curve);
  return curve;
}

export interface Plan {
  frames: number;
  /** One acquisition's curves, before they are scaled to photons. */
  curvesAt(frame: number): Float64Array[];
  /** In each curve of the first acquisition. */
  photons: number;
  gainAt?(frame: number, row: number): number;
  backgroundAt?(frame: number): number;
  seed?: number;
}

export function countedSeries({
  frames,
  curvesAt,
  photons,
  gainAt,
  backgroundAt,
  seed = 1,
}: Plan): GatedSeries {
  const poisson = randomPoisson.source(seededUniform(seed));
  const scales = curvesAt(0).map((curve) => photons / curve.reduce((sum, value) => sum + value));
  const values = range(frames).flatMap((frame) =>
    curvesAt(frame).flatMap((curve, row) => {
      const [scale, background] = [
        scales[row] * (gainAt?.(frame, row) ?? 1),
        backgroundAt?.(frame) ?? 0,
      ];
      return Array.from(curve, (value) => poisson(Math.max(scale * value, 0) + background)());
    }),
  );
  const pairs = scales.map((_, row) => ({ source: 1, detector: row + 1 }));
  return { timesNs: TIMES_NS, pairs, values: Float64Array.from(values) };
}
