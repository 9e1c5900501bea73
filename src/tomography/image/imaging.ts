import type { Doubles } from "../../wasm/arena.js";
import { largestMagnitude, multiplyValues, uniformImage } from "../../wasm/inverse.js";
import { addScaled, dotProduct, scaleVector } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import { MOST_GRID_SHARE } from "../fit/simulated-curves.js";
import { DataTerm } from "../measurements/data-term.js";
import { chosenSolver, gateMap, type Experiment } from "../measurements/experiment.js";
import { rowOf } from "../measurements/gates.js";
import { gatesInUse, requireEnoughGates } from "../measurements/observations.js";
import { uniformMedium, type Coefficients, type Medium } from "../domain/problem.js";
import type { Baseline } from "./baseline.js";
import { ImageObjective } from "./objective.js";
import { DEFAULT_SHARPNESS, ggmrfPrior, noPrior, scaleOf } from "./prior.js";
import type { Regions } from "../domain/regions.js";

/** An image's objective, with what was found on the way to it. */
export interface Imaging {
  objective: ImageObjective;
  data: DataTerm;
  /** A plane: how much of the fitted light passes each node, as a share of the most. */
  sensitivity: Doubles;
  /** The prior's σ, if there is a prior. */
  scale?: Coefficients;
}

/** The data bind fine detail about this much as firmly as they bind the image's level. */
const DETAIL_OVER_LEVEL = 3e-4;

/** It holds at the last gate of the faintest curve, and is below the least error of the model. */
const SOLVER_TOLERANCE = 1e-3;

/** More would flatten true features near the fibres. */
const FIRMNESS = { mua: 0.4, musp: 0.3 };

export async function prepareImaging(
  experiment: Experiment,
  baseline: Baseline,
  regions: Regions,
): Promise<Imaging> {
  const { compute, problem, options } = experiment;
  const { workspace } = compute;
  const { grid } = problem;
  const { trial, own } = baseline;
  const { unknowns = "both", sharpness = DEFAULT_SHARPNESS } = options;
  const { data, cut } = dataTermOf(baseline);
  requireEnoughGates(data.gates, experiment.pairs.length, "curves");
  const map = gateMap(experiment, trial.shiftNs, 0, data.observations.gateCount);
  const solver = chosenSolver(experiment, {
    background: trial,
    horizonNs: map.horizonNs,
    tolerance: SOLVER_TOLERANCE,
  });

  // The weighted sum of the curves' logarithms falls with μa by the light's path through each node.
  const solution = await solver.forward(uniformMedium(grid, trial));
  const byCurve = map
    .apply(solution)
    .map((value, i) => (data.weights[i] > 0 ? -data.weights[i] / value : 0));
  const paths = await solution.adjoint(map.transpose(solution.basis, byCurve));
  const { sensitivity, firmness } = fromPaths(workspace, paths);

  const [byMua, byMusp] = own.jacobian
    .map(cut)
    .map((column) => (DETAIL_OVER_LEVEL * data.inner(column, column)) / grid.nodeCount);
  const dataCurvature = uniformImage(workspace, grid.nodeCount, {
    mua: byMua * trial.mua ** 2,
    musp: byMusp * trial.musp ** 2,
  });
  const scale = options.prior === "none" ? undefined : scaleOf(options.scale, grid, sharpness);
  const prior = scale
    ? ggmrfPrior(workspace, grid, { sharpness, scale, labels: regions.patches, firmness })
    : noPrior(workspace, grid);
  const parts = { solver, map, data, prior, baseline: trial, unknowns, dataCurvature };
  return { objective: new ImageObjective(workspace, parts), data, sensitivity, scale };
}

/**
 * Under a fibre the data are so sensitive that their noise would outweigh the prior and leave a
 * spot. So the prior's firmness is the squared sensitivity, over what is typical along the paths.
 */
function fromPaths(workspace: Workspace, paths: Medium) {
  const sensitivity = workspace.copyIn(paths.mua);
  const firmness = workspace.copyIn(new Float64Array(sensitivity.length).fill(1));
  scaleVector(workspace, sensitivity, 1 / largestMagnitude(workspace, sensitivity));
  const totalPath = dotProduct(workspace, firmness, sensitivity);
  const meanOf = (plane: Doubles) => dotProduct(workspace, plane, sensitivity) / totalPath;
  multiplyValues(workspace, firmness, sensitivity, sensitivity);
  scaleVector(workspace, firmness, FIRMNESS.mua / meanOf(sensitivity) ** 2);
  workspace.scope(() => {
    const squares = workspace.copyIn(paths.musp);
    multiplyValues(workspace, squares, squares, squares);
    addScaled(workspace, firmness, squares, FIRMNESS.musp / meanOf(squares));
  });
  return { sensitivity, firmness };
}

/** The data term ends at the last gate in use, which spares the solver the time after it. */
function dataTermOf({ observations, clock, gridError }: Baseline) {
  const { gateCount: length, targets, variances } = observations;
  const gateCount = gatesInUse(observations);
  const cut = (values: Float64Array) => {
    const kept = new Float64Array((values.length / length) * gateCount);
    for (let p = 0; p * length < values.length; p++)
      kept.set(rowOf(values, length, p).subarray(0, gateCount), p * gateCount);
    return kept;
  };
  const data = new DataTerm(
    { ...observations, gateCount, targets: cut(targets), variances: cut(variances) },
    [
      ...(clock ? [{ direction: cut(clock) }] : []),
      { direction: cut(gridError), bounds: [0, MOST_GRID_SHARE] },
    ],
  );
  return { data, cut };
}
