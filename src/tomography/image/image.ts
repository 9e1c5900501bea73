import type { Volume } from "../../core/images.js";
import type { Doubles } from "../../wasm/arena.js";
import { uniformImage, type Both } from "../../wasm/inverse.js";
import type { DataTerm } from "../measurements/data-term.js";
import type { Experiment } from "../measurements/experiment.js";
import type { Coefficients } from "../domain/problem.js";
import type { Baseline } from "./baseline.js";
import { descend, type Descent } from "./descent.js";
import { prepareImaging } from "./imaging.js";
import { Mapper } from "./maps.js";
import type { Regions, RegionStatistics } from "../domain/regions.js";

/** One descent's image, in the setup's units. */
export interface FormedImage extends Descent {
  maps: Both<Volume> & { diffusion: Volume; sensitivity: Volume };
  regions: RegionStatistics[];
  data: DataTerm;
  /** The prior's σ, if there is a prior. */
  scale?: Coefficients;
}

/** Descends from the baseline to an image. It leaves nothing in the workspace. */
export function formImage(
  experiment: Experiment,
  baseline: Baseline,
  regions: Regions,
): Promise<FormedImage> {
  const { compute, problem, options, pairs } = experiment;
  const mapper = new Mapper(compute.workspace, problem, regions.labels);
  return compute.workspace.scopeAsync(async () => {
    const imaging = await prepareImaging(experiment, baseline, regions);
    const { objective, data, sensitivity, scale } = imaging;
    const point = startingPoint(experiment, baseline.trial);
    const descent = await descend(experiment, imaging, point, (step, now) =>
      options.onIteration?.({
        ...step,
        pairs: data.rmsByCurve(now).map((misfit, p) => ({ ...pairs[p], misfit })),
        ...mapper.coefficients(objective.planesAt(point)),
      }),
    );
    const planes = objective.planesAt(point);
    const maps = {
      ...mapper.coefficients(planes),
      diffusion: mapper.diffusion(planes),
      sensitivity: mapper.of(sensitivity),
    };
    return { ...descent, maps, regions: regions.statistics(planes, sensitivity), data, scale };
  });
}

/** The contrasts of the starting image. */
function startingPoint({ compute, problem, options }: Experiment, baseline: Coefficients): Doubles {
  const contrastOf = (key: "mua" | "musp") => {
    const ratio =
      options.start === "guess" ? Math.max(problem.background[key] / baseline[key], 0.01) : 1;
    return ratio > 1 ? ratio - 1 : Math.log(ratio);
  };
  return uniformImage(compute.workspace, problem.grid.nodeCount, {
    mua: contrastOf("mua"),
    musp: contrastOf("musp"),
  });
}
