// One decay's results, whether a point's, a region's or the field's, given what all of them share.
import { mean, range, sum } from "d3-array";
import { average, meanOver } from "../../fitting/evidence.js";
import { dot } from "../../fitting/linear.js";
import type { Mixture } from "../results.js";
import { assess, Linearised, type Assessed, type Change } from "./errors.js";
import { ERROR_STEP, lifetimeLimits } from "./model.js";
import type { SharedFit, FittedDesign } from "./shared-fit.js";
import { combine, photonsIn, residualsOf, solvePools, termsAt } from "./solve.js";
import type { PooledDecay, SolvedPools, ComponentState } from "./solve.js";

/** The results are the mean lifetime by photons, that by amplitudes, and then each component's share. */
export interface PoolFit extends Assessed {
  /** The best variant's. */
  solved: SolvedPools;
  /** NaN if no decay stands clear of the noise. */
  values: number[];
  noiseVariances: number[];
  /** From its misfit, and from the choice among the variants. */
  modelVariances: number[];
  /** What each error of the instrument and of the shared lifetimes does to the values. */
  sharedErrors: number[][];
}

/** Each decay's own clock may differ from the common one by this share of the response's width. */
export const OWN_DRIFT_WIDTHS = 0.1;
/** The χ² that a decay must remove from a fit of the background and the pulse itself. */
const CLEAR_SIGNAL = 25;

function resultsOf(lifetimes: readonly number[], coefficients: Float64Array): number[] {
  const photons = sum(lifetimes, (_, component) => coefficients[component]);
  const shares = lifetimes.map((_, component) => coefficients[component] / photons);
  return [dot(shares, lifetimes), 1 / sum(shares, (share, i) => share / lifetimes[i]), ...shares];
}

function hasClearDecay({ design, pools, terms, weights, state, chiSquare }: SolvedPools): boolean {
  // A very short decay is only a later pulse.
  const { model } = design;
  const delaySeconds = Math.min(Math.min(...state.lifetimes), model.pulse.widthSeconds);
  const pulse = model.shape(0, { ...state, shiftSeconds: state.shiftSeconds + delaySeconds });
  const others = [pulse, ...terms[0].shapes.slice(design.components)];
  const left = residualsOf(pools[0], termsAt(others, pools[0], weights[0]), weights[0]);
  const [shortest, longest] = lifetimeLimits(design);
  return (
    photonsIn(design, terms[0]) > 0 &&
    dot(left, left) - chiSquare > CLEAR_SIGNAL &&
    state.lifetimes.every((each) => each > 1.01 * shortest && each < 0.99 * longest)
  );
}

function fitVariant(variant: FittedDesign, pool: PooledDecay, driftWidths: number) {
  const { design, state: common } = variant.solved;
  const isSingle = design.components === 1;
  const typical = Math.exp(sum(common.lifetimes, Math.log) / common.lifetimes.length);
  const sdSeconds = driftWidths * design.model.pulse.widthSeconds;
  const solved = solvePools(
    design,
    [pool],
    isSingle ? { ...common, lifetimes: [typical] } : common,
    {
      shift: { meanSeconds: common.shiftSeconds, sdSeconds },
      stretchSd: 0,
      lifetimes: isSingle,
      period: false,
    },
  );
  const { state, terms } = solved;
  const fit = new Linearised(solved);
  const values = resultsOf(state.lifetimes, terms[0].coefficients);
  const effectOf = (change: Change, shared: ComponentState = state) => {
    const own = solved.stateAt(
      solved.values.map((each, i) => each + ERROR_STEP * change.values[i]),
    );
    const coefficients = combine([terms[0].coefficients, change.coefficients[0]], [1, ERROR_STEP]);
    const moved = resultsOf((isSingle ? own : shared).lifetimes, coefficients);
    return moved.map((value, index) => (value - values[index]) / ERROR_STEP);
  };
  const sharedErrors = variant.errors.map((error) => {
    const shiftSeconds = state.shiftSeconds + error.shiftSeconds - common.shiftSeconds;
    const moved = { ...error, shiftSeconds, lifetimes: (isSingle ? state : error).lifetimes };
    return effectOf(fit.against(fit.changeTo(moved)), moved);
  });
  const noiseErrors = fit.noiseErrors().map((error) => effectOf(error));
  const noiseVariances = values.map((_, index) => varianceIn(noiseErrors, index));
  return { ...assess(fit), solved, values, noiseVariances, sharedErrors };
}

export const varianceIn = (errors: readonly (readonly number[])[], index: number) =>
  errors.reduce((total, error) => total + error[index] ** 2, 0);

export function fitOwn(
  shared: SharedFit,
  pool: PooledDecay,
  driftWidths = OWN_DRIFT_WIDTHS,
): PoolFit {
  const fits = shared.map((variant) => ({
    ...fitVariant(variant, pool, driftWidths),
    weight: variant.weight,
  }));
  const [best] = fits;
  const indices = range(best.values.length);
  const averages = indices.map((index) =>
    average(fits, ({ values, noiseVariances, misfit }) => ({
      value: values[index],
      variance: (misfit.inflation - 1) * noiseVariances[index],
    })),
  );
  const noiseVariances = indices.map((index) => meanOver(fits, (fit) => fit.noiseVariances[index]));
  const [{ value: lifetime }] = averages;
  const variance = noiseVariances[0] + varianceIn(best.sharedErrors, 0);
  const isFound = hasClearDecay(best.solved) && lifetime > 0 && !(variance > lifetime ** 2);
  return {
    ...best,
    misfit: isFound ? best.misfit : { ...best.misfit, share: 0 },
    values: averages.map(({ value }) => (isFound ? value : NaN)),
    noiseVariances,
    modelVariances: averages.map(({ variance }) => variance),
    sharedErrors: fits.flatMap(({ sharedErrors, weight }) =>
      sharedErrors.map((error) => error.map((each) => Math.sqrt(weight) * each)),
    ),
  };
}

/** What a result's variance is measured in. The errors of lifetimes are in proportion to them. */
export const varianceUnit = ({ values }: Pick<PoolFit, "values">, index: number) =>
  index < 2 ? values[index] ** 2 : 1;

/** A decay may be too dim to show a misfit that all have, so its variance from that is at least `common`. */
export function ownSdOf(
  { values, noiseVariances, modelVariances }: PoolFit,
  common: readonly number[],
  index: number,
) {
  const least = common[index] * varianceUnit({ values }, index);
  const variance = noiseVariances[index] + Math.max(modelVariances[index], least);
  return Number.isNaN(values[index]) ? NaN : Math.sqrt(variance);
}

export const sdOf = (fit: PoolFit, common: readonly number[], index: number) =>
  Math.hypot(ownSdOf(fit, common, index), Math.sqrt(varianceIn(fit.sharedErrors, index)));

export function mixtureOf(fit: PoolFit, common: readonly number[]): Mixture | undefined {
  const [, amplitudeLifetimeSeconds, ...shares] = fit.values;
  if (shares.length < 2) return undefined;
  return {
    shares,
    shareSes: shares.map((_, component) => sdOf(fit, common, 2 + component)),
    amplitudeLifetimeSeconds,
    amplitudeLifetimeSeSeconds: sdOf(fit, common, 1),
  };
}

/** For each gate, with NaN outside the fitted range. */
export function gateCurvesOf({ solved: { design, terms, weights } }: PoolFit) {
  const [{ shapes, coefficients, fitted }] = terms;
  const [{ variances, pulseVariances, weights: used }] = weights;
  const { backgrounds } = design.model;
  const inRange = (values: Float64Array) =>
    Array.from(values, (each, k) => (used[k] > 0 ? each : NaN));
  return {
    background:
      mean(
        inRange(
          combine(
            backgrounds,
            coefficients.subarray(shapes.length - backgrounds.length),
            fitted.length,
          ),
        ),
      ) ?? NaN,
    signal: inRange(combine(shapes.slice(0, design.components), coefficients)),
    fitted: inRange(fitted),
    sds: inRange(variances.map((variance, k) => Math.sqrt(variance + pulseVariances[k]))),
  };
}
