// A tile that holds a vessel and its tissue is a mixture, which looks like prompt light. Pixels of
// one smoothed lifetime are not.
import { range, sum } from "d3-array";
import type { Frames } from "../frames/frames.js";
import type { FrameSums } from "../frames/groups.js";
import { sumRegions } from "../frames/project.js";
import type { Projection } from "../frames/projection.js";
import { smooth, smoothingSettings } from "../smoothing/index.js";
import type { DecayFit } from "./fit.js";

/** Over the half turn that the phase of a decay's two sums can span. */
const CLASSES = 64;

/** The sums of `frames` over classes of the projection's pixels. Those with no signal are one more. */
export function sumByLifetime(projection: Projection, frames: Frames): Promise<FrameSums[]> {
  const { compute, planes, noise } = projection;
  const { workspace } = compute;
  return workspace.scopeAsync(async () => {
    const extras = { a0: false, phaseSd: false };
    const smoothed = await smooth(compute, planes, noise, smoothingSettings({}), extras);
    const [usable, a1, b1] = [planes.a1, smoothed.a1, smoothed.b1].map((x) => workspace.view(x));
    const members = range(CLASSES + 1).map((): number[] => []);
    for (let pixel = 0; pixel < usable.length; pixel++) {
      if (Number.isNaN(usable[pixel])) continue;
      const turn = Math.atan2(b1[pixel] - a1[pixel], b1[pixel] + a1[pixel]) / Math.PI;
      members[Math.abs(turn) < 0.5 ? Math.floor(CLASSES * (turn + 0.5)) : CLASSES].push(pixel);
    }
    const classes = members.filter(({ length }) => length > 0).map((x) => Uint32Array.from(x));
    const sums = await sumRegions(compute, frames, planes.a1, classes);
    return classes.map(({ length }, index) => ({ pixels: length, sums: sums[index] }));
  });
}

/** The misfit of pools of such classes, and the variance of ln τ from it. Precise pools count for more. */
export function typicalMisfit(fits: readonly DecayFit[]): { share: number; variance: number } {
  const meanOf = (valueOf: (fit: DecayFit) => number) =>
    sum(fits, (fit) => valueOf(fit) / fit.noiseVariance) /
      sum(fits, (fit) => 1 / fit.noiseVariance) || 0;
  return {
    share: meanOf((fit) => fit.misfit.share),
    variance: meanOf((fit) => Math.sqrt(fit.modelVariance)) ** 2,
  };
}
