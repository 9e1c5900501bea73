import type { NumericArray } from "../../core/images.js";
import { dot } from "../../fitting/linear.js";
import { varianceAt } from "../../fitting/noise.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import type { Compute } from "../../workers/compute.js";
import { estimatePixelNoise, type NoiseModel, type PhasorPlanes } from "../smoothing/index.js";
import { holdsIntegers, typicalDark, type Frames } from "./frames.js";
import { project, type PixelSurvey } from "./project.js";
import { noiseGain, type FrameWeights } from "./weights.js";

/** Noise of this variance makes rounding random. */
const DITHER = 0.2;

/** Single-precision sums of a steady pixel leave less than this share of its counts. */
export const ROUNDING_SHARE = 2e-6;

/** The sums of a0, a1 and b1 over some pixels. */
export interface PhasorSum {
  pixels: number;
  a0: number;
  a1: number;
  b1: number;
}

/** What is summed, and over which pixels. */
export interface ProjectionPlan extends Pick<PhasorPlanes, "covariance" | "pixelAspect"> {
  weights: FrameWeights;
  mask?: NumericArray;
}

/** The planes of a stack, with their noise. Each correction of the frames fills them anew. */
export class Projection {
  readonly compute: Compute;
  readonly weights: FrameWeights;
  mask?: NumericArray;
  readonly planes: PhasorPlanes;
  frames: Frames;
  survey!: PixelSurvey;
  noise!: NoiseModel;

  private constructor(compute: Compute, frames: Frames, plan: ProjectionPlan) {
    const { width, height } = frames.stack;
    const { weights, mask, covariance, pixelAspect } = plan;
    const plane = () => allocatePlane(compute.workspace, width * height);
    const sums = { a0: plane(), a1: plane(), b1: plane(), noiseImages: [] };
    this.compute = compute;
    this.weights = weights;
    this.mask = mask;
    this.planes = { width, height, pixelAspect, covariance, ...sums };
    this.frames = frames;
  }

  static async of(compute: Compute, frames: Frames, plan: ProjectionPlan): Promise<Projection> {
    const projection = new Projection(compute, frames, plan);
    await projection.correct({});
    return projection;
  }

  async correct(change: Partial<Frames>): Promise<void> {
    this.frames = { ...this.frames, ...change };
    const { workspace } = this.compute;
    // Only the noise model needs the noise images, so their memory is free again afterwards.
    await workspace.scopeAsync(async () => {
      const noiseImages = this.weights.noise.map(() =>
        allocatePlane(workspace, this.planes.a1.length),
      );
      const planes = { ...this.planes, noiseImages };
      this.survey = await project(this.compute, this.frames, this, planes);
      this.noise = estimatePixelNoise(workspace, planes);
      // Subtracting the dark level leaves rounding, which is all there is where a clean frame is dark.
      const rounding = (ROUNDING_SHARE * typicalDark(this.frames)) ** 2;
      if (this.noise.least < rounding) this.noise.least = rounding;
    });
  }

  /** The sums over all usable pixels. */
  fieldSum(): PhasorSum {
    const { pixels, sums } = this.survey.field;
    const [a0, a1, b1] = [this.weights.a0, this.weights.a1, this.weights.b1].map((row) =>
      dot(
        this.frames.used.map((frame) => row[frame]),
        sums,
      ),
    );
    return { pixels, a0, a1, b1 };
  }

  /** A noise image's variance, at a pixel this bright. */
  noiseVariance(a0: number): number {
    return varianceAt(this.noise, a0);
  }

  /** The variance from rounding to whole counts that does not average out, for want of noise. */
  roundingVariance(a0: number): number {
    return holdsIntegers(this.frames.stack.data) && this.frameVariance(a0) < DITHER ? 1 / 12 : 0;
  }

  /** One frame's variance at that brightness. */
  frameVariance(a0: number): number {
    return this.noiseVariance(a0) / noiseGain(this.weights);
  }
}
