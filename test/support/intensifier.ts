// A camera behind an image intensifier, with the faults that leak the scene into the noise images.
import { randomNormal } from "d3-random";
import type { Stack } from "../../src/core/images.js";
import { seededUniform } from "../../src/core/random.js";
import {
  oxygenScene,
  PHANTOM_FREQUENCY_HZ,
  type Scene,
} from "../../src/lifetime/phantoms/index.js";
import { gaussianBlur } from "./oxygen-scenes.js";

/** The shot noise's variance over the counts, and the read noise's standard deviation. */
export const [SHOT_GAIN, READ_NOISE] = [10, 8];

export interface Intensifier {
  /** The standard deviation of the spot, in pixels. */
  spot: number;
  frames: number;
  seed: number;
  /** Square-wave harmonics, 20% bleaching, 1% flicker and hot pixels. */
  faulty?: boolean;
}

/** An artery and a vein, 18 and 20 pixels wide, in tissue a tenth as bright, every 96 columns. */
export function wideVessels(side: number, counts: number, shift = 0) {
  return oxygenScene(side, side, (column, y) => {
    const x = (column + shift) % 96;
    const shading = counts * (1 - 0.5 * ((column / side - 0.5) ** 2 + (y / side - 0.5) ** 2));
    if (Math.abs(x - 28 - 6 * Math.sin(y / 14)) < 9) return { mmHg: 60, counts: shading };
    if (Math.abs(x - 68 - 6 * Math.cos(y / 19)) < 10) return { mmHg: 30, counts: shading };
    return { mmHg: 20, counts: 0.1 * shading, label: 0 };
  });
}

/** Equal steps over one period. `sceneAt` gives each frame's scene. */
export function intensified(
  sceneAt: (frame: number) => Scene,
  { spot, frames, seed, faulty }: Intensifier,
): Stack<Float32Array> {
  const { width, height } = sceneAt(0).brightness;
  const normal = randomNormal.source(seededUniform(seed))();
  const data = new Float32Array(width * height * frames);
  for (let frame = 0; frame < frames; frame++) {
    const { brightness, lifetimeSeconds } = sceneAt(frame);
    const lamp = faulty ? 0.8 ** (frame / (frames - 1)) * (1 + 0.01 * normal()) : 1;
    // Two square waves correlate to a triangle.
    const waves = (faulty ? [1, 3, 5, 7] : [1]).map((order) => {
      const [phase, depth] = [(2 * Math.PI * order * frame) / frames, 8 / (Math.PI * order) ** 2];
      return { order, cos: depth * Math.cos(phase), sin: depth * Math.sin(phase) };
    });
    const light = Float32Array.from(brightness.data, (counts, i) => {
      let level = 1;
      for (const { order, cos, sin } of waves) {
        const tangent = 2 * Math.PI * PHANTOM_FREQUENCY_HZ * order * lifetimeSeconds.data[i];
        level += (cos + tangent * sin) / (1 + tangent ** 2);
      }
      const mean = lamp * counts * level;
      return mean + Math.sqrt(SHOT_GAIN * mean) * normal();
    });
    const seen = spot > 0 ? gaussianBlur(light, width, spot) : light;
    for (let i = 0; i < seen.length; i++) {
      const hot = faulty && i % 499 === 7 ? 3000 + 55 * normal() : 0;
      data[frame * seen.length + i] = seen[i] + hot + READ_NOISE * normal();
    }
  }
  return { data, width, height, frames };
}
