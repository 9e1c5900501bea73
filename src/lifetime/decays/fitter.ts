// Fits of one decay over different ranges of its gates, with one set of weights.
import { doublesFrom } from "../../core/numbers.js";
import { varianceAt, type VarianceLine } from "../../fitting/noise.js";
import { pooledZeros } from "../../fitting/pool.js";
import {
  fitDecay,
  predictDecay,
  type DecayBlocks,
  type DecaySolution,
} from "../../wasm/lifetime/decay.js";
import type { Workspace } from "../../wasm/workspace.js";
import { parameterCount, resolvableRates, type Gate, type Timing } from "./timing.js";

export interface DecayNoise {
  line: VarianceLine;
  isCounts: boolean;
  /** How well the line's scale is known, as the degrees of freedom of a χ² estimate. */
  freedom: number;
}

export interface RangeFit extends DecaySolution {
  /** What noise alone would give for χ². */
  freedom: number;
}

/** No gate weighs more than one with this share of the largest variance, lest a few empty ones decide all. */
const MIN_VARIANCE_SHARE = 0.005;
/** The variance of counts is known, so theirs needs no higher floor than this. */
const MIN_COUNTS = 0.3;
const REWEIGHINGS = 2;

/** Fills in the variances at these levels, and gives what is added to each before it is weighed by. */
function fillVariances(
  actual: Float64Array,
  { line, isCounts }: DecayNoise,
  levels: ArrayLike<number>,
) {
  let largest = 0;
  for (let k = 0; k < actual.length; k++) {
    actual[k] = varianceAt(line, levels[k]);
    if (actual[k] > largest) largest = actual[k];
  }
  return Math.min(MIN_VARIANCE_SHARE * largest, isCounts ? MIN_COUNTS : Infinity) || 1;
}

/** The variances to weigh by. They follow a fitted curve and never the noisy values, so they cause no bias. */
export function weightingVariances(noise: DecayNoise, levels: ArrayLike<number>) {
  const actual = new Float64Array(levels.length);
  const floor = fillVariances(actual, noise, levels);
  return { actual, assumed: actual.map((variance) => variance + floor) };
}

/**
 * Its blocks last as long as the caller's scope. It serves thousands of decays in turn, so its
 * arrays, those of `predict` too, are overwritten by the next call.
 */
export class DecayFitter {
  readonly timing: Timing;
  /** For each gate; NaN where it was not measured. */
  values: Float64Array;
  readonly variances: Float64Array;
  readonly weights: Float64Array;
  readonly #workspace: Workspace;
  readonly #blocks: DecayBlocks;
  readonly #prediction: Record<"signal" | "fitted", Float64Array>;
  /** Running sums over the gates: of the χ² that noise gives, and of those that have a weight. */
  readonly #expectedBefore: Float64Array;
  readonly #measuredBefore: Float64Array;
  #top = 0;

  constructor(workspace: Workspace, timing: Timing) {
    const { gates } = timing;
    const zeros = () => new Float64Array(gates.length);
    const block = (valueOf: (gate: Gate) => number = () => 0) =>
      workspace.copyIn(doublesFrom(gates, valueOf));
    const hasWidths = gates[0].widthSeconds !== undefined;
    this.timing = timing;
    [this.values, this.variances, this.weights] = [zeros(), zeros(), zeros()];
    this.#prediction = { signal: zeros(), fitted: zeros() };
    this.#expectedBefore = new Float64Array(gates.length + 1);
    this.#measuredBefore = new Float64Array(gates.length + 1);
    this.#workspace = workspace;
    this.#blocks = {
      values: block(),
      times: block((gate) => gate.opensSeconds),
      ...(hasWidths && { widths: block((gate) => gate.widthSeconds ?? 0) }),
      weights: block(),
      spreads: block(),
    };
  }

  /** Takes up another decay, with equal weights. */
  load(values: Float64Array): void {
    const finite = this.#workspace.view(this.#blocks.values);
    let top = -Infinity;
    for (let k = 0; k < values.length; k++) {
      finite[k] = Number.isFinite(values[k]) ? values[k] : 0;
      if (values[k] > top) top = values[k];
    }
    this.values = values;
    this.#top = top > -Infinity ? top : 0;
    this.weighEqually();
  }

  weighEqually(): void {
    this.#setWeights(undefined);
  }

  weighBy(noise: DecayNoise, fit: RangeFit): void {
    this.#setWeights(fillVariances(this.variances, noise, this.predict(fit).fitted));
  }

  /** By the variances with `floor` added, or else equally. */
  #setWeights(floor: number | undefined): void {
    const { values, variances, weights } = this;
    const spreads = this.#workspace.view(this.#blocks.spreads);
    const [expected, measured] = [this.#expectedBefore, this.#measuredBefore];
    for (let k = 0; k < weights.length; k++) {
      const weight = floor === undefined ? 1 : 1 / (variances[k] + floor);
      weights[k] = Number.isFinite(values[k]) ? weight : 0;
      spreads[k] = weights[k] * weights[k] * variances[k];
      expected[k + 1] = expected[k] + weights[k] * variances[k];
      measured[k + 1] = measured[k] + (weights[k] > 0 ? 1 : 0);
    }
    this.#workspace.write(this.#blocks.weights, weights);
  }

  /** The gates from `first` to `end` that were measured, beyond those that a fit needs. */
  spare(first: number, end: number): number {
    return this.#measuredBefore[end] - this.#measuredBefore[first] - parameterCount(this.timing);
  }

  /** The search starts from `rate`, or without one from a decay over a quarter of the range. */
  fit(first: number, end: number, rate?: number): RangeFit {
    const { slowest, fastest } = resolvableRates(this.timing, first, end);
    const start = Math.min(Math.max(rate || 200 * slowest, slowest), fastest);
    const { backgrounds } = this.timing;
    const search = { first, end, backgrounds, rate: start, slowest, fastest };
    const spare = this.spare(first, end);
    const expected = this.#expectedBefore[end] - this.#expectedBefore[first];
    const freedom = (expected * spare) / (spare + parameterCount(this.timing));
    return Object.assign(fitDecay(this.#workspace, this.#blocks, search), { freedom });
  }

  /** Lets the weights follow the fit, which for counts makes it that of maximum likelihood. */
  fitReweighing(noise: DecayNoise, first: number, end: number, rate?: number): RangeFit {
    let fit = this.fit(first, end, rate);
    for (let round = 0; round < REWEIGHINGS; round++) {
      this.weighBy(noise, fit);
      fit = this.fit(first, end, fit.rate);
    }
    return fit;
  }

  /** The decay, and that with the background, in every gate. Earlier gates get no more than the data have. */
  predict(fit: RangeFit): Record<"signal" | "fitted", Float64Array> {
    predictDecay(this.#workspace, this.#blocks, fit, this.#top, this.#prediction);
    return this.#prediction;
  }

  /**
   * Data less fit for every gate, with 0 where there is no value, and the sum of the squares of the
   * decay over its range. Both are in standard deviations of the noise.
   */
  compare(fit: RangeFit): { residuals: Float64Array; signalPower: number } {
    const { values, weights } = this;
    const { signal, fitted } = this.predict(fit);
    const residuals = pooledZeros(values.length);
    for (let k = 0; k < values.length; k++) {
      residuals[k] = (values[k] - fitted[k]) * Math.sqrt(weights[k]) || 0;
    }
    let signalPower = 0;
    for (let k = fit.first; k < fit.end; k++)
      signalPower += signal[k] * signal[k] * weights[k] || 0;
    return { residuals, signalPower };
  }
}
