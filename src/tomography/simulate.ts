import { LumitauError } from "../core/errors.js";
import type { Remarks } from "../core/finding.js";
import { option } from "../core/message.js";
import { significant } from "../core/numbers.js";
import type { RunOptions } from "../core/run.js";
import { withCompute, type Compute } from "../workers/compute.js";
import { checkPairs, checkResponse } from "./curves/check.js";
import { CurveMap } from "./measurements/sampling/curve-map.js";
import { addNoise, checkNoiseOptions, type NoiseOptions } from "./curves/noise.js";
import type { Curves, InstrumentResponse, Pair } from "./curves/types.js";
import { TomographyFindings } from "./findings.js";
import type { Problem } from "./domain/problem.js";
import { requireTable } from "./domain/limits.js";
import { warnOfCoarseGrid, warnOfOddTimes } from "./domain/plausibility.js";
import { prepareProblem } from "./domain/prepare.js";
import { extendPastOpenWalls } from "./domain/open-walls.js";
import { phantomTraces } from "./models/phantom.js";
import type { Setup } from "./setup/types.js";
import { checkSolverOptions, createSolver } from "./solvers/create.js";
import type { SolverOptions, SolverPlan, Traces } from "./solvers/solver.js";

/** The settings of `simulateCurves`. */
export interface SimulateOptions extends RunOptions, SolverOptions, NoiseOptions {
  /** The curves are convolved with it, and take its clock. By default the pulse is at time 0. */
  irf?: InstrumentResponse;
  /** Default: every pair but a fibre with itself. */
  pairs?: readonly Pair[];
}

/** Exitance for a unit pulse, per ns and the setup's length squared (in 2D, per length), or counts. */
export interface SimulatedCurves extends Curves, Remarks {}

/**
 * The time-of-flight curves that a setup's detectors would record. The grid's error is taken out,
 * unless `solver` is `implicit`. The walls are closed unless the setup says `walls: open`.
 *
 * @example
 * const curves = await simulateCurves({
 *   units: { length: "mm", time: "ns" },
 *   domain: { size: [40, 40], spacing: 1 },
 *   medium: { mua: 0.01, musp: 1, n: 1.4 },
 *   optodes: [[10, 0], [30, 0], [20, 40]],
 *   time: { step: 0.04, count: 50 },
 * });
 */
export async function simulateCurves(
  setup: Setup,
  options: SimulateOptions = {},
): Promise<SimulatedCurves> {
  checkNoiseOptions(options);
  const { solver, substeps } = checkSolverOptions(options);
  return withCompute(options, async (compute) => {
    const findings = new TomographyFindings();
    const problem = prepareProblem(compute.workspace, setup, findings);
    const { stepNs, count, gateNs } = requireTimes(problem);
    const pairs =
      options.pairs === undefined
        ? allPairs(problem, count)
        : checkPairs(problem, options.pairs, [option("pairs")]);
    requireCurves(pairs.length, count);

    // Rounding keeps 3 × 0.04 at 0.12.
    const timesNs = new Float64Array(count).map((_, i) => significant((i + 1) * stepNs, 14));
    const map = new CurveMap(compute.workspace, {
      pairs,
      centresNs: timesNs,
      widthsNs: new Float64Array(count).fill(gateNs ?? 0),
      response: options.irf && checkResponse(problem, options.irf, pairs),
    });
    const { horizonNs } = map;
    warnOfOddTimes(problem, pairs, horizonNs, findings);
    const earliestNs = options.irf ? 0 : stepNs - (gateNs ?? 0) / 2;
    const plan = { pairs, horizonNs, stage: "simulating" };
    const traces: Traces & { errorShare?: number } =
      solver === "exact"
        ? await phantomTraces(compute, problem, { ...plan, earliestNs })
        : await steppedTraces(compute, problem, { ...plan, solver, substeps, stepNs });
    warnOfCoarseGrid(problem, pairs, problem.background, findings, traces.errorShare);
    const values = map.apply(traces);

    const perUnitArea = problem.lengthUnitMm ** (problem.grid.dimensions - 1);
    // Before any light has arrived, rounding leaves values of either sign.
    for (let i = 0; i < values.length; i++) values[i] = Math.max(values[i] * perUnitArea, 0);
    addNoise(values, count, options);

    return { timesNs, ...(gateNs && { gateNs }), pairs, values, ...findings.remarks() };
  });
}

/** The paper's scheme, with the errors of its steps and its grid. */
function steppedTraces(compute: Compute, problem: Problem, plan: SolverPlan): Promise<Traces> {
  const extended = extendPastOpenWalls(compute.workspace, problem, plan.horizonNs);
  const solver = createSolver(compute, extended, { ...plan, expectsAdjoint: false });
  return solver.forward(extended.medium);
}

function requireTimes({ time: { stepNs, count, gateNs } }: Problem) {
  if (stepNs !== undefined && count !== undefined) return { stepNs, count, gateNs };
  throw new LumitauError(
    "invalid-input",
    `The setup lacks time.${stepNs === undefined ? "step" : "count"}, which a simulation needs. Add, for example, time: { step: 0.04, count: 50 } in ns.`,
  );
}

function requireCurves(pairs: number, times: number): void {
  requireTable([pairs, "pairs"], [times, "times"], "Use fewer fibres or a smaller time.count.");
}

function allPairs({ sources, detectors }: Problem, times: number): Pair[] {
  // A pair takes about as much memory as this many values.
  requireCurves(sources.length * detectors.length, Math.max(times, 64));
  const pairs: Pair[] = [];
  for (let source = 1; source <= sources.length; source++) {
    for (let detector = 1; detector <= detectors.length; detector++) {
      if (sources !== detectors || source !== detector) pairs.push({ source, detector });
    }
  }
  if (pairs.length > 0) return pairs;
  throw new LumitauError(
    "invalid-input",
    "The setup has one optode, which makes no pair. Give two or more.",
  );
}
