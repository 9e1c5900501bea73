// The model's moments, taken as those of the measured curves are.
import { range } from "d3-array";
import { dot } from "../../fitting/linear.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { InstrumentResponse } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import { CurveMap } from "../measurements/sampling/curve-map.js";
import type { Model } from "../models/model.js";
import type { TimeBasis, Traces } from "../solvers/solver.js";
import { widthsOf } from "./gates.js";
import { momentsOfSums } from "./moments.js";
import { MOMENTS, type CurveSeries, type GatedSeries, type PairMoments } from "./types.js";

/** With no response, the model is followed this long, after which no tissue has light left. */
export const UNTIMED_HORIZON_NS = 12;
/** Its samples are spaced as the squares of this many even steps, so closest in the rise. */
const UNTIMED_SAMPLES = 300;

/** The baseline's medium, and what takes it to curves. The model has a row for each pair. */
export interface Baseline {
  model: Model;
  parts: Coefficients[];
  /** For each part, the relative error of a change that follows from its own errors. */
  scaleErrors?: number[];
  /** From `checkResponse`. */
  response?: InstrumentResponse;
  shiftNs?: number;
}

/** For each power of time, the weights that take all pairs' traces to their sums. */
type SumWeights = Float64Array[];

function throughResponse(
  workspace: Workspace,
  series: GatedSeries,
  pairs: readonly PairMoments[],
  { response, shiftNs = 0 }: Baseline,
  basis: TimeBasis,
): SumWeights {
  const { timesNs } = series;
  const map = new CurveMap(workspace, {
    pairs: pairs.map(({ row }) => series.pairs[row]),
    centresNs: timesNs,
    widthsNs: widthsOf(series),
    response,
    largestShiftNs: Math.abs(shiftNs),
  });
  return range(MOMENTS).map((power) => {
    const byCurve = new Float64Array(pairs.length * timesNs.length);
    for (const [index, { window }] of pairs.entries()) {
      const weights = window?.weights.map((weight, gate) => weight * timesNs[gate] ** power);
      byCurve.set(weights ?? [], index * timesNs.length);
    }
    return map.transpose(basis, byCurve, shiftNs);
  });
}

/** With no response the clock's zero is unknown, so each pair's window is placed by its mean time. */
function withoutResponse(
  workspace: Workspace,
  series: CurveSeries,
  pairs: readonly PairMoments[],
  meansNs: readonly number[],
  traces: Traces,
): SumWeights {
  const edgesNs = range(UNTIMED_SAMPLES + 1).map(
    (k) => UNTIMED_HORIZON_NS * (k / UNTIMED_SAMPLES) ** 2,
  );
  const widthsNs = edgesNs.slice(1).map((ns, k) => ns - edgesNs[k]);
  const centresNs = widthsNs.map((ns, k) => edgesNs[k] + ns / 2);
  const map = new CurveMap(workspace, {
    pairs: pairs.map(({ row }) => series.pairs[row]),
    centresNs,
    widthsNs,
  });
  const curves = map.apply(traces);
  const windows = pairs.map(({ window }, index) => {
    if (!window || "moments" in series) return widthsNs;
    const curve = curves.subarray(index * UNTIMED_SAMPLES, (index + 1) * UNTIMED_SAMPLES);
    const reachNs =
      series.timesNs[window.end - 1] + window.weights[window.end - 1] / 2 - meansNs[index];
    // The window's end moves the mean, which moves the end: a few rounds settle both.
    return range(4).reduce((weights) => {
      const light = weights.map((weight, k) => weight * curve[k]);
      const endNs = dot(light, centresNs) / dot(weights, curve) + reachNs;
      return widthsNs.map((ns, k) => Math.min(Math.max(endNs - edgesNs[k], 0), ns));
    }, widthsNs);
  });
  return range(MOMENTS).map((power) => {
    const byCurve = windows.flatMap((weights) =>
      weights.map((weight, k) => weight * centresNs[k] ** power),
    );
    return map.transpose(traces.basis, Float64Array.from(byCurve));
  });
}

/**
 * Returns the function from each part's μa to the moments of all pairs, pair after pair. `meansNs`
 * are the measured mean times in the baseline.
 */
export function prepareModelMoments(
  workspace: Workspace,
  series: CurveSeries,
  pairs: readonly PairMoments[],
  meansNs: readonly number[],
  baseline: Baseline,
): (muas: readonly number[]) => Float64Array {
  const { model, parts } = baseline;
  const traces = model.traces(parts);
  const weights =
    baseline.response && !("moments" in series)
      ? throughResponse(workspace, series, pairs, baseline, traces.basis)
      : withoutResponse(workspace, series, pairs, meansNs, traces);
  const { length } = traces.basis;
  return (muas) => {
    // Absorption only weighs each path by Beer and Lambert's law, so the diffusion coefficient stays.
    const changed = parts.map(({ mua, musp }, part) => ({
      mua: muas[part],
      musp: Math.max(musp + mua - muas[part], musp / 2),
    }));
    const { values } = model.traces(changed);
    const moments = pairs.flatMap((_, index) => {
      const of = (all: Float64Array) => all.subarray(index * length, (index + 1) * length);
      return momentsOfSums(weights.map((each) => dot(of(each), of(values))));
    });
    return Float64Array.from(moments);
  };
}
