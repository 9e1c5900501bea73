// The model's moments, taken as those of the measured curves are.
import { range } from "d3-array";
import { dot } from "../../fitting/linear.js";
import type { Workspace } from "../../wasm/workspace.js";
import { pairName, type InstrumentResponse, type Pair } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import { rowOf } from "../measurements/gates.js";
import { CurveMap } from "../measurements/sampling/curve-map.js";
import type { Model } from "../models/model.js";
import type { TimeBasis, Traces } from "../solvers/solver.js";
import { momentsOfSums } from "./moments.js";
import { MOMENTS, type CurveSeries, type GatedSeries, type PairMoments } from "./types.js";

/** With no response, the model is followed this long, after which no tissue has light left. */
export const UNTIMED_HORIZON_NS = 12;
/** Its samples are spaced as the squares of this many even steps, so closest in the rise. */
const UNTIMED_SAMPLES = 300;

/** The baseline's medium, and what takes it to curves. */
export interface SeriesBaseline {
  model: Model;
  /** The pair of each of the model's rows. */
  pairs: readonly Pair[];
  parts: readonly Coefficients[];
  /** The standard errors of `parts`, if they were fitted. */
  errors?: readonly Coefficients[];
  /** From `checkResponse`. */
  response?: InstrumentResponse;
  shiftNs?: number;
}

/** The moments of all pairs, pair after pair, once each part's μa has changed `from` the baseline's. */
export type ModelMoments = (
  muas: readonly number[],
  from?: readonly Coefficients[],
) => Float64Array;

/** For each power of time, the weights that take all pairs' traces to their sums. */
type SumWeights = Float64Array[];

/** The map from traces to a series' own bins. */
function mapToBins(
  workspace: Workspace,
  { timesNs, gateNs = 0 }: GatedSeries,
  { pairs, response, shiftNs = 0 }: Pick<SeriesBaseline, "pairs" | "response" | "shiftNs">,
): CurveMap {
  const widthsNs = typeof gateNs === "number" ? timesNs.map(() => gateNs) : gateNs;
  return new CurveMap(workspace, {
    pairs,
    response,
    centresNs: timesNs.map((ns) => ns - shiftNs),
    widthsNs,
  });
}

function throughResponse(
  workspace: Workspace,
  series: GatedSeries,
  pairs: readonly PairMoments[],
  baseline: SeriesBaseline,
  basis: TimeBasis,
): SumWeights {
  const { timesNs } = series;
  const map = mapToBins(workspace, series, {
    ...baseline,
    pairs: pairs.map(({ row }) => series.pairs[row]),
  });
  return range(MOMENTS).map((power) => {
    const byCurve = new Float64Array(pairs.length * timesNs.length);
    for (const [index, { window }] of pairs.entries()) {
      const weights = window?.weights.map((weight, gate) => weight * timesNs[gate] ** power);
      byCurve.set(weights ?? [], index * timesNs.length);
    }
    return map.transpose(basis, byCurve);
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

/** `meansNs` are the pairs' measured mean times in the baseline. */
export function prepareModelMoments(
  workspace: Workspace,
  series: CurveSeries,
  pairs: readonly PairMoments[],
  meansNs: readonly number[],
  baseline: SeriesBaseline,
): ModelMoments {
  const { model, parts } = baseline;
  const modelRows = new Map(baseline.pairs.map((pair, row) => [pairName(pair), row]));
  const rows = pairs.map(({ row }) => modelRows.get(pairName(series.pairs[row])) ?? NaN);
  const tracesOf = (medium: readonly Coefficients[]): Traces => {
    const { basis, values } = model.traces(medium);
    const used = new Float64Array(rows.length * basis.length);
    for (const [index, row] of rows.entries())
      used.set(rowOf(values, basis.length, row), index * basis.length);
    return { basis, values: used };
  };
  const traces = tracesOf(parts);
  const weights =
    baseline.response && !("moments" in series)
      ? throughResponse(workspace, series, pairs, baseline, traces.basis)
      : withoutResponse(workspace, series, pairs, meansNs, traces);
  const { length } = traces.basis;
  return (muas, from = parts) => {
    // Absorption only weighs each path by Beer and Lambert's law, so the diffusion coefficient stays.
    const changed = from.map(({ mua, musp }, part) => ({
      mua: muas[part],
      musp: Math.max(musp + mua - muas[part], musp / 2),
    }));
    const { values } = tracesOf(changed);
    const moments = pairs.flatMap((_, index) => {
      const of = (all: Float64Array) => rowOf(all, length, index);
      return momentsOfSums(weights.map((each) => dot(of(each), of(values))));
    });
    return Float64Array.from(moments);
  };
}

/** A difference quotient's step. */
const STEP_PER_MM = 1e-5;
/** A coefficient that the baseline hardly shows is tried no further than this share from its value. */
const MAX_ERROR_SHARE = 1;

/** For each of the baseline's coefficients, how one standard error of it changes the moments' derivatives by each μa. */
export function slopeErrors(
  momentsAt: ModelMoments,
  { parts, errors = [] }: SeriesBaseline,
): Float64Array[][] {
  const slopesAt = (from: readonly Coefficients[]) => {
    const muas = from.map(({ mua }) => mua);
    const here = momentsAt(muas, from);
    return muas.map((mua, part) =>
      momentsAt(muas.with(part, mua + STEP_PER_MM), from).map(
        (value, k) => (value - here[k]) / STEP_PER_MM,
      ),
    );
  };
  const usual = errors.length > 0 ? slopesAt(parts) : [];
  return errors.flatMap((error, part) =>
    (["mua", "musp"] as const).map((key) => {
      const value = parts[part][key];
      const moved =
        value + Math.min(error[key] || 0, MAX_ERROR_SHARE * Math.max(value, STEP_PER_MM));
      const slopes = slopesAt(parts.with(part, { ...parts[part], [key]: moved }));
      return slopes.map((each, by) => each.map((slope, k) => slope - usual[by][k]));
    }),
  );
}
