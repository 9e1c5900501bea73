import { min, sum } from "d3-array";
import type { Doubles } from "../../wasm/arena.js";
import { largestMagnitude, multiplyValues, uniformImage } from "../../wasm/inverse.js";
import { addScaled, dotProduct, scaleVector } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import { chosenSolver, type Experiment } from "./experiment.js";
import type { CurveMap } from "../measurements/sampling/curve-map.js";
import { gateMap } from "../measurements/instrument.js";
import { rowOf } from "../measurements/gates.js";
import { gatesInUse, requireEnoughGates } from "./observations.js";
import { uniformMedium, type Medium } from "../domain/problem.js";
import type { ImageBaseline } from "./baseline.js";
import { CurveTerm, type CurveResiduals, type PairWeights } from "./curve-term.js";
import { ImageObjective } from "./objective.js";
import { DEFAULT_SHARPNESS, ggmrfPrior, noPrior, priorScaleOf, type Prior } from "./prior.js";
import { likeliestTrust, measureJitter, reverseRows } from "./trust.js";
import type { Regions } from "../domain/regions.js";

/** An image's objective, with what was found on the way to it. */
export interface Imaging {
  objective: ImageObjective;
  data: CurveTerm;
  map: CurveMap;
  prior: Prior;
  /** A plane: how much of the fitted light passes each node, as a share of the most. */
  sensitivity: Doubles;
  /** The baseline set against the curves. */
  uniform: CurveResiduals;
  likeliestTrust(comparison: CurveResiduals): PairWeights;
  /** Changes the objective: the pairs' weights, and with them an automatic σ. */
  adopt(trust: PairWeights): void;
}

/** The data constrain fine detail about this much as tightly as the image's level. */
const DETAIL_OVER_LEVEL = 3e-4;

/** It holds at the last gate of the faintest curve, and stays below the noise of the best gate. */
const SOLVER_TOLERANCE = { max: 1e-3, min: 1e-5, ofNoise: 0.2 };

/** No curve is more exact than this. A larger error of the model is no noise, and must not weaken the prior. */
const MIN_MODEL_ERROR = 0.002;

/** More would flatten true features near the fibres. */
const NODE_WEIGHT = { mua: 0.4, musp: 0.3 };

export async function prepareImaging(
  experiment: Experiment,
  baseline: ImageBaseline,
  regions: Regions,
): Promise<Imaging> {
  const { compute, problem, options } = experiment;
  const { workspace } = compute;
  const { grid } = problem;
  const { trial, slopes } = baseline;
  const { unknowns = "both", sharpness = DEFAULT_SHARPNESS } = options;
  const { data, cut } = dataTermOf(baseline);
  requireEnoughGates(sum(data.gates), experiment.pairs.length, "curves");
  const map = gateMap(workspace, experiment.recording, {
    shiftNs: trial.shiftNs,
    gateCount: data.observations.gateCount,
  });
  const solver = chosenSolver(experiment, {
    background: trial,
    horizonNs: map.horizonNs,
    tolerance: toleranceFor(data),
  });

  // The weighted sum of the curves' logarithms falls with μa by the light's path through each node.
  const solution = await solver.forward(uniformMedium(grid, trial));
  const curves = map.apply(solution);
  const byCurve = curves.map((value, i) => (data.weights[i] > 0 ? -data.weights[i] / value : 0));
  const paths = await solution.adjoint(map.transpose(solution.basis, byCurve));
  const { sensitivity, nodeWeights } = fromPaths(workspace, paths);

  const [byMua, byMusp] = [slopes.mua, slopes.musp]
    .map(cut)
    .map((column) => (DETAIL_OVER_LEVEL * data.chiSquareOf(column)) / grid.nodeCount);
  const dataCurvature = uniformImage(workspace, grid.nodeCount, {
    mua: byMua * trial.mua ** 2,
    musp: byMusp * trial.musp ** 2,
  });
  const uniform = data.compare(curves);
  const { jitterNs, ownDelaysNs } = measureJitter(
    data,
    uniform,
    reverseRows(problem, experiment.pairs),
  );
  data.trust = { ...data.trust, jitterNs: jitterNs ?? 0 };
  data.ownDelaysNs.set(ownDelaysNs);
  const scale = () => priorScaleOf(options.scale, grid, sharpness, photonsOf(data));
  const prior =
    options.prior === "none"
      ? noPrior(workspace, grid)
      : ggmrfPrior(workspace, grid, {
          sharpness,
          scale: scale(),
          labels: regions.patches,
          nodeWeights,
        });
  const parts = {
    solver,
    map,
    data,
    prior,
    baseline: trial,
    unknowns,
    dataCurvature,
    spacingMm: grid.spacingMm,
  };
  return {
    objective: new ImageObjective(workspace, parts),
    data,
    map,
    prior,
    sensitivity,
    uniform,
    likeliestTrust: (comparison) => likeliestTrust(data, comparison, jitterNs),
    adopt(trust) {
      data.trust = trust;
      prior.scale &&= scale();
    },
  };
}

function toleranceFor({ observations }: CurveTerm): number {
  const wanted = SOLVER_TOLERANCE.ofNoise * Math.sqrt(min(observations.variances) ?? 0);
  return Math.min(Math.max(wanted, SOLVER_TOLERANCE.min), SOLVER_TOLERANCE.max);
}

/** How many photons would give all the curves' precision, with a reference's noise and the jitter. */
function photonsOf({ observations, clock, trust }: CurveTerm): number {
  const errorAt = (i: number) => MIN_MODEL_ERROR ** 2 + (trust.jitterNs * clock[i]) ** 2;
  return sum(
    observations.variances,
    (variance, i) => 1 / (variance + (observations.gridVariances?.[i] ?? 0) + errorAt(i)),
  );
}

/**
 * Under a fibre the data are so sensitive that their noise would outweigh the prior and leave a
 * spot. So the prior's weight is the squared sensitivity, over what is typical along the paths.
 */
function fromPaths(workspace: Workspace, paths: Medium) {
  const sensitivity = workspace.copyIn(paths.mua);
  const nodeWeights = workspace.copyIn(new Float64Array(sensitivity.length).fill(1));
  scaleVector(workspace, sensitivity, 1 / largestMagnitude(workspace, sensitivity));
  const totalPath = dotProduct(workspace, nodeWeights, sensitivity);
  const meanOf = (plane: Doubles) => dotProduct(workspace, plane, sensitivity) / totalPath;
  multiplyValues(workspace, nodeWeights, sensitivity, sensitivity);
  scaleVector(workspace, nodeWeights, NODE_WEIGHT.mua / meanOf(sensitivity) ** 2);
  workspace.scope(() => {
    const squares = workspace.copyIn(paths.musp);
    multiplyValues(workspace, squares, squares, squares);
    addScaled(workspace, nodeWeights, squares, NODE_WEIGHT.musp / meanOf(squares));
  });
  return { sensitivity, nodeWeights };
}

/** The data term ends at the last gate in use, which spares the solver the time after it. */
function dataTermOf({ observations, clock }: ImageBaseline) {
  const { gateCount: length, targets, variances, gridVariances } = observations;
  const gateCount = gatesInUse(observations);
  const cut = (values: Float64Array) => {
    const kept = new Float64Array((values.length / length) * gateCount);
    for (let p = 0; p * length < values.length; p++)
      kept.set(rowOf(values, length, p).subarray(0, gateCount), p * gateCount);
    return kept;
  };
  const data = new CurveTerm(
    {
      ...observations,
      gateCount,
      targets: cut(targets),
      variances: cut(variances),
      gridVariances: gridVariances && cut(gridVariances),
    },
    clock && cut(clock),
  );
  return { data, cut };
}
