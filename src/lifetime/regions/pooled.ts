// A set of pixels as one signal. Summing comes first, since the mean of noisy lifetimes is biased.
import { varianceAt } from "../../fitting/noise.js";
import type { Floats } from "../../wasm/arena.js";
import { regionCorrelation, sumProducts, sumProductsAt } from "../../wasm/lifetime/sums.js";
import type { FrameSums } from "../frames/groups.js";
import { sumRegions } from "../frames/project.js";
import type { Projection } from "../frames/projection.js";
import { pixelLine } from "../smoothing/index.js";

/** The usable pixels of a region or of the field. */
export interface PooledPixels extends FrameSums {
  /** The variance of their sum over the sum of their variances. */
  correlation: number;
  /** The sum of x · y over them, with 1 in place of a missing plane. */
  total: (x?: Floats, y?: Floats) => number;
}

export function poolField({ compute, planes, noise, survey }: Projection): PooledPixels {
  return {
    ...survey.field,
    correlation: Math.min(noise.inflation, survey.usable),
    total: (x, y) => sumProducts(compute.workspace, planes.a1, x, y),
  };
}

export async function poolRegions(
  { compute, frames, planes, noise }: Projection,
  regions: readonly Uint32Array[],
): Promise<PooledPixels[]> {
  const { workspace } = compute;
  const sums = await sumRegions(compute, frames, planes.a1, regions);
  return regions.map((indices, region) => {
    const total = (x?: Floats, y?: Floats) =>
      workspace.scope(() => sumProductsAt(workspace, workspace.copyIn(indices), planes.a1, x, y));
    const correlation = workspace.scope(() =>
      regionCorrelation(workspace, workspace.copyIn(indices), planes.width, noise),
    );
    return { pixels: total(), sums: sums[region], correlation, total };
  });
}

/** The sums of the pixels' products of a0, a1 and b1, less what their noise adds to those. */
export function secondMoments(projection: Projection, { pixels, total }: PooledPixels) {
  const { a0, a1, b1, covariance } = projection.planes;
  const noise = pixels * varianceAt(pixelLine(projection.noise), total(a0) / pixels);
  return {
    noise,
    a1a1: total(a1, a1) - noise * covariance.a1,
    b1b1: total(b1, b1) - noise * covariance.b1,
    a1b1: total(a1, b1) - noise * covariance.a1b1,
    a0a1: total(a0, a1) - noise * (covariance.a0a1 ?? 0),
  };
}
