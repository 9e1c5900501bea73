import type { Stack } from "../../src/core/images.js";
import { estimateOxygen, type OxygenOptions } from "../../src/lifetime/index.js";
import { PHANTOM_FREQUENCY_HZ, PHANTOM_PROBE } from "../../src/lifetime/phantoms/index.js";
import { waveformFor } from "./phase-stacks.js";

/** The sum of equally spaced frames, each weighted by `wave` of its phase. */
export function projectFrames(
  { data, width, height, frames }: Stack,
  wave: (radians: number) => number,
): Float32Array {
  const plane = new Float64Array(width * height);
  for (let frame = 0; frame < frames; frame++) {
    const weight = wave((2 * Math.PI * frame) / frames);
    for (let i = 0; i < plane.length; i++) plane[i] += weight * data[frame * plane.length + i];
  }
  return new Float32Array(plane);
}

export const PHANTOM_OPTIONS = {
  frequencyHz: PHANTOM_FREQUENCY_HZ,
  phaseOffsetDegrees: 0,
  probe: PHANTOM_PROBE,
  workers: 1,
};

/** The pO2 of a phantom's stack, and its standard deviation. */
export async function oxygenMaps(stack: Stack, options: Partial<OxygenOptions> = {}) {
  const maps = await estimateOxygen(stack, {
    ...PHANTOM_OPTIONS,
    waveform: waveformFor(stack.frames),
    ...options,
    maps: ["po2Sd"],
  });
  return { po2: maps.po2.data, sd: maps.po2Sd.data };
}

/** The mean absolute difference where both maps have a value, among the chosen pixels. */
export function meanDifference(
  first: Float32Array,
  second: Float32Array,
  chosen?: ArrayLike<number>,
): number {
  const gaps = first.map((value, i) => (chosen?.[i] === 0 ? NaN : Math.abs(value - second[i])));
  const known = gaps.filter((gap) => gap >= 0);
  return known.reduce((sum, gap) => sum + gap) / known.length;
}
