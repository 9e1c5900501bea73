import type { Floats } from "../../wasm/arena.js";

/**
 * How neighbouring pixels are pooled.
 *
 * - `edge`: keeps edges and small spots, and takes its strength from the data.
 * - `rls`: regularised least squares by a small window.
 * - `rls-exact`, `rls-iterative`: the same problem solved directly, or by gradient steps.
 * - `ls`: each pixel by itself.
 */
export type SmoothingMethod = "edge" | "rls" | "rls-exact" | "rls-iterative" | "ls";

/** The choice of method, and its settings. */
export interface SmoothingOptions {
  /** Default `edge`. */
  method?: SmoothingMethod;
  /** The `rls` methods' regularisation weight β. Default 5. */
  beta?: number;
  /** The side of the `rls` window, an odd number of pixels. Default 13 at β = 5, growing with β. */
  window?: number;
  /**
   * The `rls` methods' 3×3 mean: the weights l (centre), p (sides) and q (corners), with
   * l + 4p + 4q = 1. Default 0.25, 0.125, 0.0625.
   */
  weights?: readonly number[];
  /** Scales the automatic smoothing of `edge`. Default 1. */
  strength?: number;
}

/** The options that the method uses, checked and with their defaults filled in. */
export type SmoothingSettings =
  | { method: "ls" }
  | { method: "edge"; strength: number }
  | { method: "rls"; beta: number; weights: readonly number[]; window: number }
  | { method: "rls-exact" | "rls-iterative"; beta: number; weights: readonly number[] };

/** Variances and covariances of one pixel's fit, as multiples of a noise image's variance. */
export interface Covariance {
  a0: number;
  a1: number;
  b1: number;
  a1b1: number;
  /** Both are 0, the default, for equal steps over a period. */
  a0a1?: number;
  a0b1?: number;
}

/**
 * Each pixel's fit to a0 + a1 cos θ + b1 sin θ, row after row with no gaps. A pixel that must not
 * be used is NaN in `a1`; what the other planes hold there is ignored. All else is finite.
 */
export interface PhasorPlanes {
  width: number;
  height: number;
  /** The distance between rows over the distance between columns. */
  pixelAspect: number;
  a0: Floats;
  a1: Floats;
  b1: Floats;
  /**
   * Independent combinations of the frames that hold noise alone, all of one variance, which
   * should be near a1's. The first should be the one that harmonics reach least. Give
   * `noiseImagesWanted` of them, or as many as there are: with none, neighbours show the noise.
   */
  noiseImages: Floats[];
  covariance: Covariance;
}

/** The noise of a noise image. `Covariance` takes it to that of a0, a1 and b1. */
export interface NoiseModel {
  /** A pixel's variance is `max(floor + slope * a0, least)`, in squared counts; but see `pixel`. */
  floor: number;
  /** In counts. */
  slope: number;
  /** Above `floor` where a camera offset in a0 makes that negative. */
  least: number;
  /** The correlation between pixels 1, 2, ... columns apart. Empty for white noise. */
  correlationX: number[];
  /** The same between rows. For a diagonal offset, multiply the two. */
  correlationY: number[];
  /** The variance of a large region's sum over the sum of its variances; 1 for white noise. */
  inflation: number;
  /**
   * Only for correlated noise, of which read noise makes a dim pixel's less correlated than a bright
   * one's. The line above is then the one that gets sums right, with one correlation for all pixels,
   * and this is the variance of a pixel by itself. The two agree at the typical brightness.
   */
  pixel?: Record<"floor" | "slope" | "least", number>;
}

/** The planes that cost extra time. */
export interface Extras {
  a0: boolean;
  phaseSd: boolean;
}

/** New planes of the input's size. `a1` and `b1` are NaN where a pixel is unusable or has no signal. */
export interface Smoothed {
  a1: Floats;
  b1: Floats;
  /** Pooled as `a1` and `b1` were, so that hypot(a1, b1) / a0 is the modulation. */
  a0?: Floats;
  /** The standard deviation of atan2(b1, a1), in radians. */
  phaseSd?: Floats;
}
