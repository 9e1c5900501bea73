// What a window does to the noise's variance.
import type { Quadrant } from "../../wasm/smoothing/linear.js";
import type { VarianceLine } from "../../wasm/smoothing/pixels.js";
import type { NoiseModel } from "./types.js";

/** The sum of the whole window's squared weights, allowing for correlation between pixels. */
export function varianceGain(quadrant: Quadrant, noise?: NoiseModel): number {
  const radius = quadrant.length - 1;
  const at = (x: number, y: number) => quadrant[Math.abs(y)]?.[Math.abs(x)] ?? 0;
  let gain = 0;
  for (const [down, alongY] of [1, ...(noise?.correlationY ?? [])].entries()) {
    for (const [across, alongX] of [1, ...(noise?.correlationX ?? [])].entries()) {
      const weight = alongX * alongY * (across ? 2 : 1) * (down ? 2 : 1);
      for (let y = -radius; y <= radius - down; y++) {
        for (let x = -radius; x <= radius - across; x++) {
          gain += weight * at(x, y) * at(x + across, y + down);
        }
      }
    }
  }
  return gain;
}

/**
 * The variance that each pixel brings to the window, to be summed with its squared weights. Under
 * correlated noise it lies between that of a pixel alone and that of a pixel in a large sum.
 */
export function windowLine(quadrant: Quadrant, noise: NoiseModel): VarianceLine {
  const { pixel, inflation } = noise;
  if (!pixel) return noise;
  const share = (varianceGain(quadrant, noise) / varianceGain(quadrant) - 1) / (inflation - 1);
  const mix = (key: keyof VarianceLine) =>
    (1 - share) * pixel[key] + share * inflation * noise[key];
  return { floor: mix("floor"), slope: mix("slope"), least: mix("least") };
}

/**
 * How much more variance each of `length` places has than one far from the borders, where mirroring
 * counts some pixels twice. `profile` is the window from its middle outward along that axis.
 */
export function borderGains(profile: readonly number[], length: number): number[] {
  const radius = profile.length - 1;
  const power = (weights: readonly number[]) => weights.reduce((sum, value) => sum + value ** 2, 0);
  const inside = 2 * power(profile) - profile[0] ** 2;
  const gains = Array.from({ length }, () => 1);
  for (let place = 0; place < Math.min(radius, length / 2); place++) {
    const folded = Array.from({ length: Math.min(length, 2 * radius) }, () => 0);
    for (let offset = -radius; offset <= radius; offset++) {
      const turn = (place + offset + 2 * length * radius) % (2 * length);
      folded[Math.min(turn, 2 * length - 1 - turn)] += profile[Math.abs(offset)];
    }
    gains[place] = gains[length - 1 - place] = power(folded) / inside;
  }
  return gains;
}
