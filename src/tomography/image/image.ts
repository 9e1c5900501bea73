import type { Volume } from "../../core/images.js";
import type { Doubles } from "../../wasm/arena.js";
import { uniformImage, type Both } from "../../wasm/inverse.js";
import type { Experiment } from "./experiment.js";
import { cropToDeclared } from "../domain/open-walls.js";
import type { Coefficients } from "../domain/problem.js";
import type { ImageBaseline } from "./baseline.js";
import type { CurveResiduals, CurveTerm } from "./curve-term.js";
import { descend, type Descent } from "./descent.js";
import { detectionLimits } from "./detection.js";
import { prepareImaging } from "./imaging.js";
import { Mapper } from "./maps.js";
import type { Regions, RegionStatistics } from "../domain/regions.js";

/** An image, in the setup's units. */
export interface FormedImage extends Descent {
  maps: Both<Volume> & { diffusion: Volume; sensitivity: Volume; detectable: Both<Volume> };
  regions: RegionStatistics[];
  /** The medium at each fibre that is in use. */
  underFibres: Coefficients[];
  data: CurveTerm;
  comparison: CurveResiduals;
  /** The same for the baseline. */
  uniform: CurveResiduals;
  /** The prior's σ, if there is a prior. */
  scale?: Coefficients;
}

/** Descends from the baseline to an image. It leaves nothing in the workspace.
 * `regions` are on the grid that is imaged, and `counted` on the declared one. */
export function formImage(
  experiment: Experiment,
  baseline: ImageBaseline,
  { regions, counted }: Record<"regions" | "counted", Regions>,
): Promise<FormedImage> {
  const { compute, problem, options, pairs } = experiment;
  const { workspace } = compute;
  const mapper = new Mapper(workspace, problem, regions.labels);
  return workspace.scopeAsync(async () => {
    const imaging = await prepareImaging(experiment, baseline, regions);
    const { objective, data, map, prior, sensitivity, uniform } = imaging;
    const point = startingPoint(experiment, baseline.trial);
    const descent = await descend(experiment, imaging, point, (step, now) =>
      options.onIteration?.({
        ...step,
        pairs: data.rmsByCurve(now).map((misfit, p) => ({ ...pairs[p], misfit })),
        ...mapper.coefficients(objective.planesAt(point)),
      }),
    );
    const { solution, comparison } = await objective.evaluate(point);
    const limits = await detectionLimits(compute, { grid: problem.grid, solution, map, data });
    const planes = objective.planesAt(point);
    const crop = (plane: Doubles) =>
      workspace.copyIn(cropToDeclared(problem, workspace.copyOut(plane)));
    const maps = {
      ...mapper.coefficients(planes),
      diffusion: mapper.diffusion(planes),
      sensitivity: mapper.of(sensitivity),
      detectable: mapper.coefficients(limits),
    };
    return {
      ...descent,
      maps,
      regions: counted.statistics(
        { mua: crop(planes.mua), musp: crop(planes.musp) },
        crop(sensitivity),
      ),
      data,
      comparison,
      uniform,
      underFibres: mapper.underFibres(planes, pairs),
      scale: prior.scale,
    };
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
