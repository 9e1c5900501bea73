import type { Compute } from "../../workers/compute.js";
import { smoothKeepingEdges } from "./edge/index.js";
import { smoothLinearly } from "./linear.js";
import type { Extras, NoiseModel, PhasorPlanes, Smoothed, SmoothingSettings } from "./types.js";

export { estimatePixelNoise, noiseImagesWanted } from "./noise.js";
export { pixelLine } from "./noise-spot.js";
export { smoothingSettings, unusedOptions } from "./settings.js";
export type * from "./types.js";

const MIN_STRENGTH = 1e-3;

/** Pools neighbouring pixels. The planes are left as they are, and the result is newly allocated. */
export function smooth(
  compute: Compute,
  planes: PhasorPlanes,
  noise: NoiseModel,
  settings: SmoothingSettings,
  extras: Extras,
): Promise<Smoothed> {
  if (settings.method !== "edge") return smoothLinearly(compute, planes, noise, settings, extras);
  // With no noise or no strength, no two pixels are alike enough to pool.
  return noise.least > 0 && settings.strength > MIN_STRENGTH
    ? smoothKeepingEdges(compute, planes, noise, settings.strength, extras)
    : smoothLinearly(compute, planes, noise, { method: "ls" }, extras);
}
