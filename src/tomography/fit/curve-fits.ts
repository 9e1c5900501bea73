import { bisect, median, range, sum } from "d3-array";
import { CurveMap } from "../measurements/sampling/curve-map.js";
import type { Curves } from "../curves/types.js";
import type { FitRange } from "../image/options.js";
import type { BulkFit, CurveFit, FitSettings } from "../image/results.js";
import type { Trial, HomogeneousModel } from "../models/homogeneous-model.js";
import type { Experiment } from "../measurements/experiment.js";
import { rowOf } from "../measurements/gates.js";

/** How a fit ended, for each gate, pair after pair. The rows may stop at the last gate in use. */
export interface Outcome {
  /** 0 in gates that were not fitted. */
  weights: Float64Array;
  /** log(fitted / measured). */
  residuals: Float64Array;
}

/**
 * The fitted curves beside the measured ones. Between and beyond the fitted gates they follow the
 * homogeneous medium `bulk`, scaled to join.
 */
export function describeCurves(
  experiment: Experiment,
  model: HomogeneousModel,
  bulk: Trial,
  outcome: Outcome,
): Pick<BulkFit, "pairs" | "fitted" | "deadPairs"> {
  const { subject, gates, pairs, bins } = experiment;
  const { centresNs } = gates;
  const plain = model.curves(bulk);
  const values = onBins(experiment, model, bulk);
  const fits = subject.curves.flatMap(({ pair, values: measured, background }, p): CurveFit[] => {
    const [weights, residuals, shape] = [outcome.weights, outcome.residuals, plain].map((all) =>
      rowOf(all, all.length / pairs.length, p),
    );
    const used = range(weights.length).filter((gate) => weights[gate] > 0);
    const timesNs = used.map((gate) => centresNs[gate]);
    const scales = used.map((gate) => (measured[gate] * Math.exp(residuals[gate])) / shape[gate]);
    const scaleAt =
      used.length > 0 ? interpolator(timesNs, scales) : () => sum(measured) / sum(shape);
    const curve = rowOf(values, bins.timesNs.length, p);
    for (const [bin, time] of bins.timesNs.entries())
      curve[bin] = curve[bin] * scaleAt(time) + background;
    return [
      {
        ...pair,
        timesNs: centresNs.slice(),
        measured,
        fitted: shape.map((value, gate) => value * scaleAt(centresNs[gate])),
        residuals: centresNs.map((_, gate) =>
          weights[gate] > 0 ? -residuals[gate] * Math.sqrt(weights[gate]) : NaN,
        ),
        range: { fromNs: timesNs[0] ?? NaN, toNs: timesNs.at(-1) ?? NaN },
        background,
      },
    ];
  });
  const fitted: Curves = { ...bins, timesNs: bins.timesNs.slice(), pairs, values };
  return { pairs: fits, fitted, deadPairs: subject.deadPairs };
}

function onBins(
  { compute, bins, pairs, response, problem }: Experiment,
  model: HomogeneousModel,
  bulk: Trial,
): Float64Array {
  const { timesNs, gateNs = problem.time.gateNs ?? 0 } = bins;
  const widthsNs = typeof gateNs === "number" ? timesNs.map(() => gateNs) : gateNs;
  const centresNs = timesNs.map((time) => time - bulk.shiftNs);
  return compute.workspace.scope(() =>
    new CurveMap(compute.workspace, { pairs, centresNs, widthsNs, response }).apply(
      model.traces(bulk),
    ),
  );
}

/** Straight lines between the points, and level beyond them. */
function interpolator(xs: readonly number[], ys: readonly number[]): (x: number) => number {
  return (x) => {
    const next = bisect(xs, x);
    if (next === 0 || next === xs.length) return ys[Math.max(next - 1, 0)];
    return (
      ys[next - 1] + ((ys[next] - ys[next - 1]) * (x - xs[next - 1])) / (xs[next] - xs[next - 1])
    );
  };
}

/** The settings that a fit used. It also tells the user which part of the curves that was. */
export function describeSettings(
  experiment: Experiment,
  fitRange: FitRange,
  fits: readonly CurveFit[],
): FitSettings {
  const { options, gates, response, findings } = experiment;
  const {
    solver = "exact",
    substeps = 1,
    background = "auto",
    shiftNs = 0,
    force = false,
  } = options;
  const [fromNs, toNs] = (["fromNs", "toNs"] as const).map(
    (end) => median(fits, (fit) => fit.range[end]) ?? NaN,
  );
  findings.note("fit-range", {
    riseShare: fitRange.rise,
    tailShare: fitRange.tail,
    fromNs,
    toNs,
    binsPerGate: gates.binsPerGate,
  });
  return {
    solver,
    ...(solver === "implicit" && { substeps }),
    irf: response !== undefined,
    fitRange,
    background,
    shiftNs,
    binsPerGate: gates.binsPerGate,
    force,
  };
}
