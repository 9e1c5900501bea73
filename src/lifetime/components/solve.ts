// The least squares of some decays that share an instrument and, if they have several, their lifetimes.
import { max, mean, range, sum } from "d3-array";
import { fitLeastSquares, forwardDifferences } from "../../fitting/least-squares.js";
import type { Parameter } from "../../fitting/least-squares.js";
import { accumulate, fitColumns, type Values } from "../../fitting/linear.js";
import { weightingVariances, type DecayNoise } from "../decays/fitter.js";
import { COUNTS } from "../decays/tail.js";
import {
  lifetimeLimits,
  otherShapes,
  spanSeconds,
  type Design,
  type PulseTiming,
} from "./model.js";

/** The sum of some pixels, or one point's decay. */
export interface PooledDecay {
  /** For each gate; NaN where it was not measured. */
  values: Float64Array;
  noise: DecayNoise;
}

export interface ComponentState extends PulseTiming {
  /** In seconds: each component's, or with one component each pool's. */
  lifetimes: readonly number[];
}

/** What may depart from the start. */
export interface ComponentUnknowns {
  shift: { meanSeconds: number; sdSeconds: number };
  /** Of the prior of the stretch's logarithm. With 0, it stays as it starts. */
  stretchSd: number;
  lifetimes: boolean;
  period: boolean;
}

export interface DecayWeights {
  /** 0 outside the fitted range. */
  weights: Float64Array;
  /** From the decay's own noise, and from the pulse's. */
  variances: Float64Array;
  pulseVariances: Float64Array;
}

/** One pool's linear terms: each component's photons, then any prompt light's, then the backgrounds. */
export interface LinearTerms {
  shapes: Values[];
  coefficients: Float64Array;
  fitted: Float64Array;
}

export interface SolvedPools {
  design: Design;
  pools: readonly PooledDecay[];
  weights: DecayWeights[];
  terms: LinearTerms[];
  state: ComponentState;
  parameters: Parameter[];
  /** The parameters' values, and the state for any others. */
  values: Float64Array;
  stateAt: (values: Float64Array) => ComponentState;
  chiSquare: number;
}

/** It only keeps a lifetime that the data do not show from running away. */
const LOG_LIFETIME_SD = 5;
/** A pulse that differs by more is another instrument's. */
const MAX_LOG_STRETCH = 0.3;
/** For a first fit, which has only the data to go by. */
const ROUGH_ERROR = 0.05;
const REWEIGHINGS = 2;

export const lifetimesOf = ({ components }: Design, { lifetimes }: ComponentState, pool: number) =>
  components > 1 ? lifetimes : [lifetimes[pool]];

export function shapesOf(design: Design, state: ComponentState, pool: number): Values[] {
  const decays = lifetimesOf(design, state, pool).map((each) => design.model.shape(each, state));
  return [...decays, ...otherShapes(design, state)];
}

export function combine(
  shapes: readonly Values[],
  coefficients: Values,
  length = shapes[0].length,
): Float64Array {
  const total = new Float64Array(length);
  for (const [index, shape] of shapes.entries()) accumulate(total, shape, coefficients[index]);
  return total;
}

export const photonsIn = ({ components }: Design, { coefficients }: LinearTerms) =>
  sum(coefficients.subarray(0, components));

function weightsAt(
  design: Design,
  pool: PooledDecay,
  levels: Float64Array,
  extra: Float64Array,
): DecayWeights {
  const noise = Number.isNaN(pool.noise.line.floor) ? COUNTS : pool.noise;
  const { actual, assumed } = weightingVariances(noise, levels);
  const common = design.weighsEqually && (mean(assumed) ?? 1);
  const weights = assumed.map((variance, k) =>
    k >= design.first && k < design.end && !Number.isNaN(pool.values[k])
      ? 1 / (common || variance + extra[k])
      : 0,
  );
  return { weights, variances: actual, pulseVariances: extra };
}

export function roughDecayWeights(design: Design, pool: PooledDecay): DecayWeights {
  const { values } = pool;
  const levels = values.map((_, k) => mean(values.subarray(Math.max(k - 1, 0), k + 2)) ?? 0);
  const least = (ROUGH_ERROR ** 2 * (max(levels) ?? 0)) ** 2;
  const errors = levels.map((level) => (ROUGH_ERROR * level) ** 2 + least);
  return weightsAt(design, pool, levels, errors);
}

/** They follow the fitted curve and never the noisy values, so they cause no bias. */
export function weightsBy(design: Design, pool: PooledDecay, terms: LinearTerms): DecayWeights {
  const photons = photonsIn(design, terms);
  const extra = terms.fitted.map((_, k) => photons ** 2 * (design.pulseVariances?.[k] ?? 0));
  return weightsAt(design, pool, terms.fitted, extra);
}

export function termsAt(
  shapes: Values[],
  { values }: PooledDecay,
  { weights }: DecayWeights,
): LinearTerms {
  const coefficients = fitColumns(shapes, values, weights);
  return { shapes, coefficients, fitted: combine(shapes, coefficients) };
}

/** Data less fit, in standard deviations; 0 outside the fitted range. */
export function residualsOf(
  { values }: PooledDecay,
  { fitted }: LinearTerms,
  { weights }: DecayWeights,
) {
  const residuals = new Float64Array(values.length);
  for (let k = 0; k < values.length; k++) {
    if (weights[k] > 0) residuals[k] = (values[k] - fitted[k]) * Math.sqrt(weights[k]);
  }
  return residuals;
}

export function joined(parts: readonly Float64Array[]): Float64Array {
  if (parts.length === 1) return parts[0];
  const all = new Float64Array(parts.length * parts[0].length);
  for (const [index, part] of parts.entries()) all.set(part, index * part.length);
  return all;
}

/** The shift, the stretch, the period and the lifetimes, on scales where a change of 1 is large. */
function parametrise(design: Design, start: ComponentState, unknowns: ComponentUnknowns) {
  const { pulse, stepSeconds } = design.model;
  const unitSeconds = Math.max(pulse.widthSeconds, stepSeconds);
  const [shortest, longest] = lifetimeLimits(design).map(Math.log);
  // An unknown period is fitted as the share of the light that outlasts the pause after the record.
  const span = spanSeconds(design);
  const fadeSeconds = max(start.lifetimes) ?? span;
  const lasting = Math.exp((span - start.periodSeconds) / fadeSeconds);
  const { meanSeconds, sdSeconds } = unknowns.shift;
  const parameters: Parameter[] = [
    {
      start: start.shiftSeconds / unitSeconds,
      prior: { mean: meanSeconds / unitSeconds, sd: sdSeconds / unitSeconds },
    },
    {
      start: Math.log(start.stretch),
      lower: -MAX_LOG_STRETCH,
      upper: MAX_LOG_STRETCH,
      prior: { mean: unknowns.stretchSd ? 0 : Math.log(start.stretch), sd: unknowns.stretchSd },
    },
    { start: lasting, lower: 0, upper: 1, prior: { mean: 0.5, sd: unknowns.period ? 0.5 : 0 } },
    ...start.lifetimes.map(Math.log).map((mean) => ({
      start: mean,
      lower: shortest,
      upper: longest,
      prior: { mean, sd: unknowns.lifetimes ? LOG_LIFETIME_SD : 0 },
    })),
  ];
  const stateAt = ([shift, stretch, share, ...logs]: Float64Array): ComponentState => ({
    shiftSeconds: shift * unitSeconds,
    stretch: Math.exp(stretch),
    periodSeconds: unknowns.period
      ? span - fadeSeconds * Math.log(Math.max(share, 0))
      : start.periodSeconds,
    lifetimes: logs.map(Math.exp),
  });
  return { parameters, stateAt };
}

export function solveWeighted(
  design: Design,
  pools: readonly PooledDecay[],
  weights: DecayWeights[],
  { start, unknowns }: { start: ComponentState; unknowns: ComponentUnknowns },
): SolvedPools {
  const { parameters, stateAt } = parametrise(design, start, unknowns);
  // A step of one pool's lifetime leaves the other pools as they were.
  const known = pools.map(() => new Map<string, LinearTerms>());
  const termsOf = (state: ComponentState) =>
    pools.map((pool, index) => {
      const key = [
        state.shiftSeconds,
        state.stretch,
        state.periodSeconds,
        lifetimesOf(design, state, index),
      ].join();
      const terms =
        known[index].get(key) ?? termsAt(shapesOf(design, state, index), pool, weights[index]);
      if (known[index].size > parameters.length) known[index].clear();
      known[index].set(key, terms);
      return terms;
    });
  const residuals = (values: Float64Array) =>
    joined(termsOf(stateAt(values)).map((terms, i) => residualsOf(pools[i], terms, weights[i])));
  const problem = { parameters, residuals, jacobian: forwardDifferences(residuals) };
  const { values, chiSquare } = fitLeastSquares(problem);
  const state = stateAt(values);
  return {
    design,
    pools,
    weights,
    terms: termsOf(state),
    state,
    parameters,
    values,
    stateAt,
    chiSquare,
  };
}

/** Lets the weights follow the fit, which for counts makes it that of maximum likelihood. */
export function solvePools(
  design: Design,
  pools: readonly PooledDecay[],
  start: ComponentState,
  unknowns: ComponentUnknowns,
) {
  const weightsFor = (terms: readonly LinearTerms[]) =>
    pools.map((pool, index) => weightsBy(design, pool, terms[index]));
  const rough = pools.map((pool, index) =>
    termsAt(shapesOf(design, start, index), pool, roughDecayWeights(design, pool)),
  );
  return range(REWEIGHINGS).reduce(
    ({ terms, state }) =>
      solveWeighted(design, pools, weightsFor(terms), { start: state, unknowns }),
    solveWeighted(design, pools, weightsFor(rough), { start, unknowns }),
  );
}
