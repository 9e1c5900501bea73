// The least squares of regions against the logarithms of the curves' ratios to a reference.
import { sum } from "d3-array";
import { fitLeastSquares, forwardDifferences } from "../../fitting/least-squares.js";
import { measureMisfit, type MisfitMeasure } from "../../fitting/misfit.js";
import type { Coefficients } from "../domain/problem.js";
import { clocksOf } from "../fit/clocks.js";
import { fitEachPair } from "../fit/pairs.js";
import { errorsAt, parametersOf, stateAt } from "../fit/unknowns.js";
import type { ImageBaseline } from "../image/baseline.js";
import { CurveTerm, type CurveResiduals } from "../image/curve-term.js";
import { logarithmsOf, logTargetsOf, withOffsets } from "../image/observations.js";
import { likeliestTrust, measureJitter } from "../image/trust.js";
import { positiveLight } from "../image/uniform-light.js";
import type { Model } from "../models/model.js";

export interface RatioFit {
  parts: readonly Coefficients[];
  errors: readonly Coefficients[];
  /** How much later the curves' clock reads than the response's. */
  shiftNs: number;
  /** With the backgrounds that suit the regions. */
  baseline: ImageBaseline;
  data: CurveTerm;
  comparison: CurveResiduals;
  misfit: MisfitMeasure;
  isSettled: boolean;
}

const [ROUGH_ROUNDS, MAX_ROUNDS] = [2, 20];
/** The weights have settled when the factor for misfit changes by less than this. */
const SETTLED_FACTOR = 1.2;
/** A comparison solves for the clock, so the least squares hold it. */
const HELD_CLOCK = { meanNs: 0, sdNs: 0, limitsNs: [0, 0] } as const;

/** Fits in turn the medium, and the weights to what it leaves. `reverses` are from `reverseRows`. */
export async function fitRatios(
  first: ImageBaseline,
  model: Model,
  { count, reverses }: { count: number; reverses: readonly number[] },
): Promise<RatioFit> {
  const {
    trial,
    light,
    own: { subject },
  } = first;
  const [earliestNs, latestNs] = clocksOf(subject).free.limitsNs;
  let [baseline, { shiftNs }] = [first, trial];
  let parts: readonly Coefficients[] = Array.from({ length: count }, () => trial);
  let data = new CurveTerm(baseline.exact, baseline.clock);
  const lightOf = (tried: typeof parts) =>
    positiveLight(subject.instrument, model.traces(tried), shiftNs);

  // Only the change from the uniform medium comes from the grid, so what error is left in both cancels.
  await model.adapt?.(parts);
  const scales = lightOf(parts).map((value, i) => light[i] / value);
  const compare = (tried: typeof parts) =>
    data.compare(lightOf(tried).map((value, i) => value * scales[i]));

  let misfit = misfitOf(data, compare(parts), 0);
  for (let round = 1; ; round++) {
    // Until the regions have been found, their own signal would pass for smooth misfit.
    const inflation =
      round > ROUGH_ROUNDS ? misfit.inflation : Math.max(misfit.reducedChi2 || 1, 1);
    const solved = solve(parts, trial, (tried) => whitened(data, compare(tried), inflation));
    ({ parts } = solved);
    const hasMoved = await model.adapt?.(parts);
    // A comparison is linear in the clock, which one medium may have misjudged by much.
    shiftNs = Math.min(Math.max(shiftNs + compare(parts).shiftNs, earliestNs), latestNs);
    if (round === ROUGH_ROUNDS) {
      baseline = await withOwnBackgrounds(first, model, { parts, shiftNs });
      data = new CurveTerm(baseline.exact, baseline.clock);
    }
    const left = compare(parts);
    data.trust = likeliestTrust(data, left, measureJitter(data, left, reverses).jitterNs);
    const comparison = compare(parts);
    misfit = misfitOf(data, comparison, 2 * count);
    const change = Math.abs(Math.log(misfit.inflation / inflation));
    const isSettled = round > ROUGH_ROUNDS && !hasMoved && change < Math.log(SETTLED_FACTOR);
    if (isSettled || round === MAX_ROUNDS)
      return {
        ...solved,
        shiftNs: shiftNs + comparison.shiftNs,
        baseline,
        data,
        comparison,
        misfit,
        isSettled,
      };
  }
}

/**
 * A uniform medium takes what the regions do to a curve's tail for background. So each curve's
 * background and leak are fitted again, with the regions' light in place of that medium's.
 */
async function withOwnBackgrounds(
  baseline: ImageBaseline,
  model: Model,
  { parts, shiftNs }: Pick<RatioFit, "parts" | "shiftNs">,
): Promise<ImageBaseline> {
  const { trial, own, range, exact } = baseline;
  const together: Model = {
    traces: ([{ mua, musp }]) =>
      model.traces(
        parts.map((part) => ({
          mua: part.mua + mua - trial.mua,
          musp: (part.musp * musp) / trial.musp,
        })),
      ),
    only: () => together,
  };
  const state = { ...own.fit.state, parts: [trial], shiftNs };
  const fits = await fitEachPair(own.subject, { ...own.fit, model: together, state }, false);
  const curves = fits.map(({ fitted }) => fitted[0]);
  const logarithms = own.subject.measurement.curves.map((curve, row) =>
    logarithmsOf(curve, curves[row], range),
  );
  const { targets, variances } = logTargetsOf(logarithms, 0, own.logarithms);
  const changes = targets.map((change, i) => (variances[i] < Infinity ? change : NaN));
  return { ...baseline, own: { ...own, curves, logarithms }, exact: withOffsets(exact, changes) };
}

/** The most probable coefficients, which are drawn towards `near` where the light says little. */
function solve(
  start: readonly Coefficients[],
  near: Coefficients,
  residualsOf: (parts: readonly Coefficients[]) => Float64Array,
): Pick<RatioFit, "parts" | "errors"> {
  const count = start.length;
  const residuals = (values: Float64Array) => residualsOf(stateAt(values, count).parts);
  const { values, errors } = fitLeastSquares({
    parameters: parametersOf({ parts: start, shiftNs: 0 }, { clock: HELD_CLOCK, near }),
    residuals,
    jacobian: forwardDifferences(residuals),
  });
  return { parts: stateAt(values, count).parts, errors: errorsAt(values, count, errors()).parts };
}

/** Each fitted gate's residual in standard deviations, and each curve's own delay in those of the jitter. */
function whitened(
  data: CurveTerm,
  { residuals, delaysNs }: CurveResiduals,
  inflation = 1,
): Float64Array {
  const { gateCount } = data.observations;
  const all = new Float64Array(sum(data.gates) + data.rows.length);
  let count = 0;
  for (const row of data.rows) {
    const share = data.trust.shares[row] / inflation;
    for (let i = row * gateCount; i < (row + 1) * gateCount; i++)
      if (data.weights[i] > 0) all[count++] = residuals[i] * Math.sqrt(share * data.weights[i]);
    const left = data.unabsorbed(row);
    all[count++] = delaysNs[row] * Math.sqrt(share * data.timing[row] * left * (1 - left));
  }
  return all;
}

function misfitOf(data: CurveTerm, comparison: CurveResiduals, fitted: number): MisfitMeasure {
  const { gateCount } = data.observations;
  return measureMisfit({
    residuals: whitened(data, comparison),
    signalPower: sum(
      data.weights,
      (weight, i) => weight * data.trust.shares[Math.floor(i / gateCount)],
    ),
    freedom: sum(data.gates, (gates) => Math.max(gates - 1, 0)) - fitted - 1,
  });
}
