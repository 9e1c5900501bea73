import type { Image, NumericArray, Region, Stack } from "../../src/core/images.js";
import {
  oxygenScene,
  PHANTOM_FREQUENCY_HZ,
  PHANTOM_PROBE,
  phantomLifetimes,
  type OxygenPhantom,
} from "../../src/lifetime/phantoms/index.js";
import { oxygenFromLifetime } from "../../src/lifetime/probes/index.js";

/** The phantoms' instrument, with no smoothing. */
export const UNCALIBRATED = {
  frequencyHz: PHANTOM_FREQUENCY_HZ,
  method: "ls",
  workers: 1,
} as const;
export const LS = { ...UNCALIBRATED, phaseOffsetDegrees: 0 } as const;
export const OXYGEN = { ...LS, probe: PHANTOM_PROBE } as const;

/** Four frames or fewer need their waveform declared. */
export const waveformFor = (frames = 10, kind: "sine" | "square" = "sine") =>
  frames > 4 ? "auto" : kind;

export const mmHgAt = (microseconds: number) =>
  oxygenFromLifetime(1e-6 * microseconds, PHANTOM_PROBE);

export const lifetimeAt = (mmHg: number) =>
  phantomLifetimes({ data: Float32Array.of(mmHg), width: 1, height: 1 }).data[0];

export const flatScene = (mmHg: number, side = 24) => oxygenScene(side, side, () => ({ mmHg }));

/** A 3-pixel vessel of 45 mmHg, down the middle of dim tissue. */
export const vesselScene = (side = 48) =>
  oxygenScene(side, side, (x) =>
    Math.abs(x - side / 2) <= 1 ? { mmHg: 45 } : { mmHg: 25, counts: 100, label: 0 },
  );

export const steps = (count: number, degrees: number, first = 0) =>
  Array.from({ length: count }, (_, frame) => first + frame * degrees);

export function regionOf({ labels }: OxygenPhantom, label: number, name = String(label)): Region {
  return {
    name,
    pixels: Uint32Array.from(labels.data.keys()).filter((i) => labels.data[i] === label),
  };
}

/** A copy with each value changed. */
export function edited<Data extends NumericArray>(
  stack: Stack<Data>,
  change: (value: number, pixel: number, frame: number) => number,
): Stack<Data> {
  const count = stack.width * stack.height;
  return {
    ...stack,
    data: stack.data.map((value, i) => change(value, i % count, Math.floor(i / count))) as Data,
  };
}

/** The largest difference from the truth among the pixels; NaN if any has no estimate. */
export function worstError(
  map: Image,
  truth: number | Image,
  pixels: Iterable<number> = map.data.keys(),
): number {
  let worst = 0;
  for (const i of pixels)
    worst = Math.max(
      worst,
      Math.abs(map.data[i] - (typeof truth === "number" ? truth : truth.data[i])),
    );
  return worst;
}

export const missing = ({ data }: Image) => [...data.keys()].filter((i) => Number.isNaN(data[i]));
