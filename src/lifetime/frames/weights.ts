import { dot, type Values } from "../../fitting/linear.js";
import type { Covariance } from "../smoothing/index.js";

/** Each plane is a weighted sum of the frames. A frame that is left out has 0 in every row. */
export interface FrameWeights {
  a0: readonly number[];
  a1: readonly number[];
  b1: readonly number[];
  /** Each gives 0 without noise, and has about a1's variance. Empty if no frame is to spare. */
  noise: readonly (readonly number[])[];
}

/** A noise image's variance over a frame's, when all frames are equally noisy. */
export const noiseGain = ({ a1, b1 }: Record<"a1" | "b1", Values>) =>
  (dot(a1, a1) + dot(b1, b1)) / 2;

/** The covariance of the sums, when all frames are equally noisy. */
export function covarianceOf(weights: FrameWeights): Covariance {
  const { a0, a1, b1 } = weights;
  const unit = noiseGain(weights);
  return {
    a0: dot(a0, a0) / unit,
    a1: dot(a1, a1) / unit,
    b1: dot(b1, b1) / unit,
    a1b1: dot(a1, b1) / unit,
    a0a1: dot(a0, a1) / unit,
    a0b1: dot(a0, b1) / unit,
  };
}
