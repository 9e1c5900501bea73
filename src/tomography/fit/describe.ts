// From a fit to what its result says of the curves and the settings.
import { bisect, median, range, sum } from "d3-array";
import type { Workspace } from "../../wasm/workspace.js";
import type { Curves } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import type { TomographyFindings } from "../findings.js";
import { rowOf } from "../measurements/gates.js";
import { leakShapes } from "../measurements/leak.js";
import type { GatedCurve } from "../measurements/measurement.js";
import type { Recording } from "../measurements/prepare.js";
import { CurveMap } from "../measurements/sampling/curve-map.js";
import type { Traces } from "../solvers/solver.js";
import type { CurveOptions, FitRange } from "./options.js";
import type { Bulk, CurveFit, CurvesFit, FitSettings, Misfit } from "./results.js";
import { diffuseAt, leakAt, type ModelCurve } from "./terms.js";
import { leftoverOf, MIN_MODEL_ERROR, type RangedWeights } from "./weights.js";

/** How a fit ended for one pair. */
export interface PairOutcome {
  fitted: ModelCurve;
  /** (measured − fitted) in standard deviations; NaN in gates that were not fitted. */
  residuals: Float64Array;
  /** For a model that is not the uniform one: its light over `fitted`'s, in the fitted gates. */
  factors?: Float64Array;
}

/** Coefficients and their errors per mm, per unit of the setup's length. */
export function bulkOf(medium: Coefficients, errors: Coefficients, lengthUnitMm: number): Bulk {
  return {
    mua: medium.mua * lengthUnitMm,
    musp: medium.musp * lengthUnitMm,
    muaError: errors.mua * lengthUnitMm,
    muspError: errors.musp * lengthUnitMm,
  };
}

/** The residuals within a curve's range, against its noise. */
export function outcomeOf(
  { values }: GatedCurve,
  fitted: ModelCurve,
  weights: RangedWeights,
): PairOutcome {
  const { first, last, noise, signal } = weights;
  const residuals = values.map((value, gate) =>
    gate < first || gate > last
      ? NaN
      : (value - diffuseAt(fitted, gate) - leakAt(fitted, gate) - fitted.background) /
        Math.sqrt(noise[gate] + (MIN_MODEL_ERROR * signal[gate]) ** 2),
  );
  return { fitted, residuals };
}

export function curvesMisfit(
  curves: readonly GatedCurve[],
  fitted: readonly ModelCurve[],
  weights: readonly RangedWeights[],
): Misfit {
  const all = curves.map((curve, row) => outcomeOf(curve, fitted[row], weights[row]).residuals);
  const gates = sum(all, (residuals) => residuals.filter(Number.isFinite).length);
  return {
    reducedChiSquare: sum(all, (residuals) => sum(residuals, (residual) => residual ** 2)) / gates,
    relativeRms: leftoverOf(curves, fitted, weights).rms,
    gates,
  };
}

/** Straight lines between the points, and level beyond them. */
function interpolator(xs: readonly number[], ys: readonly number[]): (x: number) => number {
  return (x) => {
    const next = bisect(xs, x);
    if (next === 0 || next === xs.length) return ys[Math.max(next - 1, 0)];
    const share = (x - xs[next - 1]) / (xs[next] - xs[next - 1]);
    return ys[next - 1] + share * (ys[next] - ys[next - 1]);
  };
}

/** The fitted curves beside the measured ones, in their gates and on their own bins. */
export function describeFittedCurves(
  workspace: Workspace,
  recording: Recording,
  { traces, shiftNs }: { traces: Traces; shiftNs: number },
  outcomes: readonly PairOutcome[],
): Pick<CurvesFit, "pairs" | "fitted" | "deadPairs"> {
  const { bins, response, gates, pairs, subject } = recording;
  const { centresNs } = gates;
  const { timesNs, gateNs = 0 } = bins;
  const map = new CurveMap(workspace, {
    pairs,
    response,
    centresNs: timesNs.map((time) => time - shiftNs),
    widthsNs: typeof gateNs === "number" ? timesNs.map(() => gateNs) : gateNs,
  });
  const values = map.apply(traces);
  const leaksAt = leakShapes(recording, bins);
  const fits = outcomes.map(({ fitted, residuals, factors }, row): CurveFit => {
    const used = range(residuals.length).filter((gate) => !isNaN(residuals[gate]));
    const usedNs = used.map((gate) => centresNs[gate]);
    const factorAt =
      factors && used.length > 0
        ? interpolator(
            usedNs,
            used.map((gate) => factors[gate]),
          )
        : () => 1;
    const onBins = {
      ...fitted,
      light: rowOf(values, timesNs.length, row),
      leaks: leaksAt(shiftNs, row),
    };
    const above = (curve: ModelCurve, times: Float64Array) =>
      times.map((time, i) => diffuseAt(curve, i) * factorAt(time) + leakAt(curve, i));
    const { background } = fitted;
    onBins.light.set(above(onBins, timesNs).map((value) => value + background));
    return {
      ...pairs[row],
      timesNs: centresNs.slice(),
      measured: subject.curves[row].values.map((value) => value - background),
      fitted: above(fitted, centresNs),
      residuals,
      range: { fromNs: usedNs.at(0) ?? NaN, toNs: usedNs.at(-1) ?? NaN },
      background,
    };
  });
  const fitted: Curves = { ...bins, timesNs: timesNs.slice(), pairs, values };
  return { pairs: fits, fitted, deadPairs: subject.deadPairs };
}

/** The settings that a fit used. It also tells the user which part of the curves that was. */
export function describeSettings(
  options: CurveOptions & { fitRange: FitRange },
  { gates: { binsPerGate }, response }: Recording,
  fits: readonly CurveFit[],
  findings: TomographyFindings,
): FitSettings {
  const {
    solver = "exact",
    substeps = 1,
    background = "auto",
    shiftNs = 0,
    force = false,
    fitRange,
  } = options;
  const [fromNs, toNs] = (["fromNs", "toNs"] as const).map(
    (end) => median(fits, (fit) => fit.range[end]) ?? NaN,
  );
  findings.note("fit-range", {
    riseShare: fitRange.rise,
    tailShare: fitRange.tail,
    fromNs,
    toNs,
    binsPerGate,
  });
  return {
    solver,
    ...(solver === "implicit" && { substeps }),
    irf: response !== undefined,
    fitRange,
    background,
    shiftNs,
    binsPerGate,
    force,
  };
}
