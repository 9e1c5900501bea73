import { fitNoise, type NoiseSample } from "../../fitting/noise.js";
import {
  measurePatches,
  PATCH_SIDE,
  PATCH_VALUES,
  type NoiseImage,
  type VarianceLine,
} from "../../wasm/smoothing/pixels.js";
import type { Workspace } from "../../wasm/workspace.js";
import { GOLDEN_RATIO, measureScales } from "./noise-scales.js";
import { fitSpot, mayBeCorrelated } from "./noise-spot.js";
import type { NoiseModel, PhasorPlanes } from "./types.js";

/** The pixels from which the variance of white noise is measured. */
const PIXELS = 16_384;
/** Fewer differences than this say less about the noise than the pixels themselves. */
const MIN_DIFFERENCES = 200;
/** Subtracting the dark level leaves less than this of a pixel that had no light. */
const BLACK_COUNTS = 0.01;
/** An evenly bright scene cannot show how the noise follows the brightness. */
const EVEN_NOISE = { shape: { floor: 1, slope: 0, least: 1 }, sigmas: 4 };

/** How many noise images are worth making for an image of this many pixels. */
export function noiseImagesWanted(pixels: number): number {
  return Math.min(32, Math.ceil(PIXELS / pixels));
}

const countOf = (samples: NoiseSample[]) => samples.reduce((sum, { freedom }) => sum + freedom, 0);

/** Samples of the pixels themselves, and of their second differences. */
function sampleNoise(workspace: Workspace, planes: PhasorPlanes, noiseImages: NoiseImage[]) {
  const total = Math.ceil(planes.width / PATCH_SIDE) * Math.ceil(planes.height / PATCH_SIDE);
  const images = noiseImages.length > 0 ? noiseImages : [undefined];
  for (let count = Math.min(PIXELS / PATCH_SIDE ** 2, total); ;) {
    // One patch from each stretch, at a place in it that falls into no pattern.
    const patches = Array.from({ length: count }, (_, index) =>
      Math.floor(((index + ((index * GOLDEN_RATIO) % 1)) * total) / count),
    );
    const [pixels, differences]: NoiseSample[][] = [[], []];
    for (const image of images) {
      workspace.scope(() => {
        const sums = workspace.view(
          measurePatches(workspace, planes, image, planes.covariance, patches),
        );
        for (let at = 0; at < sums.length; at += 3) {
          // Where no photon came, or the image was padded, there is no noise to see.
          const isBlack = sums[at + 1] === 0 && Math.abs(sums[at + 2]) < BLACK_COUNTS * sums[at];
          if (sums[at] === 0 || isBlack) continue;
          (at % PATCH_VALUES === 0 ? pixels : differences).push({
            freedom: sums[at],
            variance: sums[at + 1] / sums[at],
            level: sums[at + 2] / sums[at],
          });
        }
      });
    }
    const share = countOf(pixels) / PIXELS;
    if (share > 0.5 || count === total) return { pixels, differences };
    count = Math.min(Math.ceil(count / Math.max(share, 1 / 16)), total);
  }
}

/**
 * Fits the noise model to second differences, which leave out most of the scene where there is no
 * noise image. Those of neighbours give white noise's variance. Those of bins show whether it is white.
 */
export function estimatePixelNoise(workspace: Workspace, planes: PhasorPlanes): NoiseModel {
  const white = (line: VarianceLine) => ({
    ...line,
    correlationX: [],
    correlationY: [],
    inflation: 1,
  });
  const { images, scales } = measureScales(workspace, planes, "first");
  const { pixels, differences } = sampleNoise(workspace, planes, images);
  if (countOf(differences) < MIN_DIFFERENCES) {
    return white(fitNoise(images.length > 0 ? pixels : differences, EVEN_NOISE));
  }
  const line = fitNoise(differences, EVEN_NOISE);
  if (line.least === 0 || !mayBeCorrelated(scales, line)) return white(line);
  return fitSpot(measureScales(workspace, planes, "full").scales) ?? white(line);
}
