import { median } from "d3-array";
import type { Compute } from "../../workers/compute.js";
import { checkCurves, checkResponse } from "../curves/check.js";
import { CurveMap } from "./sampling/curve-map.js";
import type { Curves, InstrumentResponse, Pair } from "../curves/types.js";
import type { TomographyFindings } from "../findings.js";
import type { ReconstructOptions } from "../image/options.js";
import type { Problem } from "../domain/problem.js";
import { prepareProblem } from "../domain/prepare.js";
import type { Setup } from "../setup/types.js";
import { createSolver } from "../solvers/create.js";
import type { Solver, SolverPlan } from "../solvers/solver.js";
import { chooseGates, type Gates } from "./gates.js";
import { measure, type GatedCurve, type Measurement } from "./measurement.js";
import { pulseOf, withoutBackground } from "./pulse.js";
import { onCommonBins, onCommonPairs } from "./reference.js";

/** Everything that one call fits: the checked setup, and its curves in gates. */
export interface Experiment {
  compute: Compute;
  findings: TomographyFindings;
  options: ReconstructOptions;
  problem: Problem;
  /** The curves as they were given. */
  bins: Curves;
  response?: InstrumentResponse;
  gates: Gates;
  /** The live pairs, in the order of both measurements' curves. */
  pairs: Pair[];
  subject: Measurement;
  reference?: Measurement;
  /** The clock's offset as the user gave it, or 0. */
  givenShiftNs: number;
  /** A rough offset, from where the curves rise. */
  apparentShiftNs: number;
  /** How much later the curves seem to read than their reference; 0 unless that is plain to see. */
  apparentDriftNs: number;
  /** The most by which a fit may move the clock from the given offset. */
  shiftReachNs: number;
}

/** A diffuse curve starts about this many of its rise times before its peak. */
const RISES_FROM_START_TO_PEAK = 1.35;

export function prepareExperiment(
  compute: Compute,
  findings: TomographyFindings,
  setup: Setup,
  curves: Curves,
  options: ReconstructOptions,
): Experiment {
  const problem = prepareProblem(compute.workspace, setup, findings);
  const bins = checkCurves(problem, curves);
  const sets = options.reference
    ? onCommonBins(bins, checkCurves(problem, options.reference, "the reference"))
    : [bins];
  const response =
    options.irf && cleanResponse(checkResponse(problem, options.irf, bins.pairs), findings);
  const gates = chooseGates(sets, problem.time.gateNs);
  const givenShiftNs = typeof options.shiftNs === "number" ? options.shiftNs : 0;
  const recording = { gates, response, shiftNs: givenShiftNs, background: options.background };
  const own = measure(sets[0], { ...recording, subject: "curves" }, findings);
  const other = sets[1] && measure(sets[1], { ...recording, subject: "reference" }, findings);
  const [subject, reference] = other ? onCommonPairs(own, other, findings) : [own];

  const [now, before] = [subject, reference ?? subject].map(({ curves: all }) =>
    roughClock(all, gates, response),
  );
  const apparentShiftNs = before.shiftNs;
  const driftNs = now.shiftNs - before.shiftNs;
  return {
    compute,
    findings,
    options,
    problem,
    bins,
    response,
    gates,
    subject,
    reference,
    pairs: subject.curves.map(({ pair }) => pair),
    givenShiftNs,
    apparentShiftNs,
    apparentDriftNs: Math.abs(driftNs) > before.riseNs / 2 ? driftNs : 0,
    shiftReachNs: Math.abs(apparentShiftNs - givenShiftNs) + Math.abs(driftNs) + before.riseNs,
  };
}

function roughClock(curves: readonly GatedCurve[], gates: Gates, response?: InstrumentResponse) {
  const rises = curves.map((curve) => riseOf(curve, gates, response));
  return {
    riseNs: median(rises, (rise) => rise.lengthNs) ?? 0,
    shiftNs: median(rises, (rise) => rise.delayNs - RISES_FROM_START_TO_PEAK * rise.lengthNs) ?? 0,
  };
}

function cleanResponse(
  given: InstrumentResponse,
  findings: TomographyFindings,
): InstrumentResponse {
  const { response, largestShare } = withoutBackground(given);
  if (largestShare > 1e-4) {
    findings.note("response-background-subtracted", { shareOfPeak: largestShare });
  }
  return response;
}

/** How long a curve takes from 3% to its peak, and how long after the pulse that peak comes. */
export function riseOf(
  { pair, values, peakGate }: GatedCurve,
  { centresNs }: Gates,
  response?: InstrumentResponse,
) {
  const foot = values.findLastIndex(
    (value, gate) => gate < peakGate && value < 0.03 * values[peakGate],
  );
  const footNs = centresNs[foot] ?? 2 * centresNs[0] - centresNs[1];
  return {
    lengthNs: centresNs[peakGate] - footNs,
    delayNs: centresNs[peakGate] - pulseOf(response, pair).peakNs,
  };
}

/** The map from traces to the first `gateCount` gates, for shifts within `reachNs` of `shiftNs`. */
export function gateMap(
  experiment: Experiment,
  shiftNs: number,
  reachNs: number,
  gateCount?: number,
): CurveMap {
  const { compute, pairs, gates, response } = experiment;
  return new CurveMap(compute.workspace, {
    pairs,
    centresNs: gates.centresNs.slice(0, gateCount).map((time) => time - shiftNs),
    widthsNs: gates.widthsNs.slice(0, gateCount),
    response,
    largestShiftNs: reachNs,
  });
}

/** The solver that the user chose, for the live pairs. */
export function chosenSolver(
  experiment: Experiment,
  plan: Pick<SolverPlan, "background" | "horizonNs" | "expectsAdjoint" | "tolerance">,
): Solver {
  const { compute, problem, pairs, options, gates } = experiment;
  const { centresNs } = gates;
  const stepNs =
    (centresNs[centresNs.length - 1] - centresNs[0]) / (centresNs.length - 1) / gates.binsPerGate;
  const { solver, substeps } = options;
  return createSolver(compute, problem, { ...plan, solver, substeps, pairs, stepNs });
}
