// Series of curves from the method of images, which shares no code with the library's models.
import { cross, range } from "d3-array";
import { randomPoisson } from "d3-random";
import Papa from "papaparse";
import { seededUniform } from "../../src/core/random.js";
import { writeHdf5 } from "../../src/io/hdf5/file.js";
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
  curvesAt: (frame: number) => Float64Array[];
  /** In each curve of the first acquisition. */
  photons: number;
  gainAt?: (frame: number, row: number) => number;
  backgroundAt?: (frame: number) => number;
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

/** A gated SNIRF file with a series for each wavelength, and two acquisitions a second. */
export function recordingOf(all: GatedSeries[], wavelengthsNm: number[], distancesMm: number[]) {
  const channels = cross(range(all.length), range(distancesMm.length * TIMES_NS.length));
  const size = channels.length / all.length;
  const frames = all[0].values.length / size;
  const list = (of: (colour: number, at: number) => number) =>
    Int32Array.from(channels, ([colour, at]) => of(colour, at));
  const datasets = {
    metaDataTags: { LengthUnit: { data: "mm" }, TimeUnit: { data: "s" } },
    probe: {
      wavelengths: { data: Float64Array.from(wavelengthsNm) },
      timeDelays: { data: TIMES_NS.map((ns) => ns / 1e9) },
      sourcePos2D: { data: Float64Array.of(0, 0) },
      detectorPos2D: {
        data: Float64Array.from(distancesMm.flatMap((mm) => [mm, 0])),
        shape: [distancesMm.length, 2],
      },
    },
    data1: {
      time: { data: Float64Array.of(0, 0.5) },
      dataTimeSeries: {
        data: Float64Array.from(
          cross(
            range(frames),
            channels,
            (frame, [colour, at]) => all[colour].values[frame * size + at],
          ),
        ),
        shape: [frames, channels.length],
      },
    },
    "data1/measurementLists": {
      sourceIndex: { data: list(() => 1) },
      detectorIndex: { data: list((_, at) => Math.floor(at / TIMES_NS.length) + 1) },
      wavelengthIndex: { data: list((colour) => colour + 1) },
      dataType: { data: list(() => 201) },
      dataTypeIndex: { data: list((_, at) => (at % TIMES_NS.length) + 1) },
    },
  };
  return writeHdf5([
    (root) => {
      const nirs = root.create_group("nirs");
      for (const [path, entries] of Object.entries(datasets)) {
        const group = nirs.create_group(path);
        for (const [name, entry] of Object.entries(entries))
          group.create_dataset({ name, ...entry });
      }
    },
  ]);
}

export function rowsOf(csv: Uint8Array | string): Record<string, string>[] {
  return Papa.parse<Record<string, string>>(String(csv), { header: true, skipEmptyLines: true })
    .data;
}
