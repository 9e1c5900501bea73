// Fits of one decay over different ranges of its gates, with one set of weights.
import { max, range, sum } from "d3-array";
import { varianceAt, type VarianceLine } from "../../fitting/noise.js";
import { fitDecay, type DecayBlocks, type DecaySolution } from "../../wasm/lifetime/decay.js";
import type { Workspace } from "../../wasm/workspace.js";
import { decayShape, parameterCount, resolvableRates, type Timing } from "./timing.js";

export interface DecayNoise {
  line: VarianceLine;
  isCounts: boolean;
  /** How well the line's scale is known, as the degrees of freedom of a χ² estimate. */
  freedom: number;
}

export interface RangeFit extends DecaySolution {
  first: number;
  end: number;
  /** What noise alone would give for χ². */
  freedom: number;
}

/** No gate weighs more than one with this share of the largest variance, lest a few empty ones decide all. */
const MIN_VARIANCE_SHARE = 0.005;
/** The variance of counts is known, so theirs needs no higher floor than this. */
const MIN_COUNTS = 0.3;
const REWEIGHINGS = 2;

/** The variances to weigh by. They follow a fitted curve and never the noisy values, so they cause no bias. */
export function weightingVariances({ line, isCounts }: DecayNoise, levels: ArrayLike<number>) {
  const actual = Float64Array.from(levels, (level) => varianceAt(line, level));
  const floor = Math.min(MIN_VARIANCE_SHARE * (max(actual) ?? 0), isCounts ? MIN_COUNTS : Infinity);
  return { actual, assumed: actual.map((variance) => variance + (floor || 1)) };
}

/** Its blocks last as long as the caller's scope. */
export class DecayFitter {
  readonly timing: Timing;
  /** For each gate; NaN where it was not measured. */
  values: Float64Array;
  variances: Float64Array;
  weights: Float64Array;
  readonly #workspace: Workspace;
  readonly #blocks: DecayBlocks;

  constructor(workspace: Workspace, timing: Timing) {
    const { gates } = timing;
    const block = (valueOf: (gate: number) => number = () => 0) =>
      workspace.copyIn(Float64Array.from(range(gates.length), valueOf));
    const hasWidths = gates[0].widthSeconds !== undefined;
    this.timing = timing;
    this.values = this.variances = this.weights = new Float64Array(gates.length);
    this.#workspace = workspace;
    this.#blocks = {
      values: block(),
      times: block((gate) => gates[gate].opensSeconds),
      ...(hasWidths && { widths: block((gate) => gates[gate].widthSeconds ?? 0) }),
      weights: block(),
      spreads: block(),
    };
  }

  /** Takes up another decay, with equal weights. */
  load(values: Float64Array): void {
    this.values = values;
    this.#workspace.write(
      this.#blocks.values,
      values.map((value) => (Number.isFinite(value) ? value : 0)),
    );
    this.weighEqually();
  }

  weighEqually(): void {
    this.#setWeights(this.values.map(() => 1));
  }

  weighBy(noise: DecayNoise, fit: RangeFit): void {
    const { actual, assumed } = weightingVariances(noise, this.predict(fit).fitted);
    this.variances = actual;
    this.#setWeights(assumed);
  }

  #setWeights(assumed: Float64Array): void {
    this.weights = assumed.map((variance, k) =>
      Number.isFinite(this.values[k]) ? 1 / variance : 0,
    );
    this.#workspace.write(this.#blocks.weights, this.weights);
    const spreads = this.weights.map((weight, k) => weight ** 2 * this.variances[k]);
    this.#workspace.write(this.#blocks.spreads, spreads);
  }

  /** The gates from `first` to `end` that were measured, beyond those that a fit needs. */
  spare(first: number, end: number): number {
    let count = -parameterCount(this.timing);
    for (let k = first; k < end; k++) if (this.weights[k] > 0) count++;
    return count;
  }

  /** The search starts from `rate`, or without one from a decay over a quarter of the range. */
  fit(first: number, end: number, rate?: number): RangeFit {
    const { slowest, fastest } = resolvableRates(this.timing, first, end);
    const start = Math.min(Math.max(rate || 200 * slowest, slowest), fastest);
    const { backgrounds } = this.timing;
    const search = { first, end, backgrounds, rate: start, slowest, fastest };
    const [spare, parameters] = [this.spare(first, end), parameterCount(this.timing)];
    let expected = 0;
    for (let k = first; k < end; k++) expected += this.weights[k] * this.variances[k];
    const freedom = (expected * spare) / (spare + parameters);
    return { ...fitDecay(this.#workspace, this.#blocks, search), first, end, freedom };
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
  predict({ rate, first, amplitude, offset, steadyLight }: RangeFit) {
    const { gates } = this.timing;
    const top = max(this.values) ?? 0;
    const signal = decayShape(this.timing, rate, 0, first).map((value) => amplitude * value || 0);
    const fitted = signal.map((value, k) => {
      const level = value + offset + steadyLight * (gates[k].widthSeconds ?? 0);
      return k < first ? Math.min(Math.max(level, -Math.abs(top)), top) : level;
    });
    return { signal, fitted };
  }

  /** Data less fit, in standard deviations of the noise, for every gate; 0 where there is no value. */
  residuals(fit: RangeFit): Float64Array {
    const { fitted } = this.predict(fit);
    return this.values.map((value, k) => (value - fitted[k]) * Math.sqrt(this.weights[k]) || 0);
  }

  /** The sum of the squares of the decay, in standard deviations of the noise. */
  signalPower(fit: RangeFit): number {
    const { signal } = this.predict(fit);
    return sum(
      signal.slice(fit.first, fit.end),
      (value, k) => value ** 2 * this.weights[fit.first + k],
    );
  }
}
