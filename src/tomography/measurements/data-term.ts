import type { Misfit } from "../image/results.js";
import { rowOf } from "./gates.js";
import type { Observations } from "./observations.js";

/** A change of the model's logarithm whose amount is fitted along with the curves' amplitudes. */
export interface Nuisance {
  /** For each gate, pair after pair. */
  direction: Float64Array;
  /** The least and the most of it that may be added. Only the last nuisance may be bounded. */
  bounds?: readonly [number, number];
}

/** A model's curves set against the observations. */
export interface Comparison {
  /** log(model / measured) at the best amplitudes and amounts; 0 in gates that are not fitted. */
  residuals: Float64Array;
  chiSquare: number;
  /** How much of each nuisance was added to the model. */
  amounts: number[];
}

/**
 * The weighted squares of log(model / measured), with a free amplitude for each curve. Amplitudes
 * and nuisances are solved for at every call, so an optimiser never sees them.
 */
export class DataTerm {
  readonly observations: Observations;
  /** 0 in gates that are not fitted. */
  readonly weights: Float64Array;
  readonly gates: number;
  /** The χ² that noise alone would leave. */
  readonly noiseChiSquare: number;
  readonly #nuisances: (Nuisance & { own: Float64Array; norm: number })[] = [];

  constructor(observations: Observations, nuisances: Nuisance[] = []) {
    const { variances, floor } = observations;
    const weights = new Float64Array(variances.length);
    let [gates, noiseChiSquare] = [0, 0];
    for (let i = 0; i < weights.length; i++) {
      if (!(variances[i] < Infinity)) continue;
      weights[i] = 1 / (variances[i] + floor ** 2);
      noiseChiSquare += weights[i] * variances[i];
      gates++;
    }
    this.observations = observations;
    this.weights = weights;
    this.gates = gates;
    this.noiseChiSquare = noiseChiSquare;
    for (const { direction: given, bounds } of nuisances) {
      const direction = this.#centre(given.map((value, i) => (weights[i] > 0 ? value : 0)));
      // Its own part is what the earlier nuisances cannot imitate.
      const own = direction.slice();
      this.#project(own);
      this.#nuisances.push({ direction, bounds, own, norm: this.inner(own, own) });
    }
  }

  /** The weighted inner product of two sets of residuals. */
  inner(a: Float64Array, b: Float64Array): number {
    const { weights } = this;
    let sum = 0;
    for (let i = 0; i < weights.length; i++) sum += weights[i] * a[i] * b[i];
    return sum;
  }

  /** χ² is Infinity if the model has no light in a fitted gate. */
  compare(model: Float64Array): Comparison {
    const { weights } = this;
    const { targets } = this.observations;
    const residuals = new Float64Array(weights.length);
    for (let i = 0; i < weights.length; i++) {
      if (weights[i] > 0) residuals[i] = Math.log(model[i]) - targets[i];
    }
    const amounts = this.#project(this.#centre(residuals));
    const chiSquare = this.inner(residuals, residuals);
    return { residuals, chiSquare: chiSquare >= 0 ? chiSquare : Infinity, amounts };
  }

  /** The derivatives of χ² / 2 by the model's values. */
  gradient(model: Float64Array, { residuals }: Comparison): Float64Array {
    const { weights } = this;
    const slopes = new Float64Array(weights.length);
    for (let i = 0; i < weights.length; i++)
      if (weights[i] > 0) slopes[i] = (weights[i] * residuals[i]) / model[i];
    return slopes;
  }

  /** The part of a χ² that noise cannot account for, with a margin for the noise's own error. */
  excess(chiSquare: number): number {
    return Math.max(0, chiSquare - this.noiseChiSquare * (1.05 + 3 * Math.sqrt(2 / this.gates)));
  }

  /** The relative error in every gate that would give this χ². */
  relativeRms(chiSquare: number): number {
    return Math.sqrt(chiSquare / this.weights.reduce((sum, weight) => sum + weight, 0));
  }

  /** The same for the part of a χ² that noise cannot account for. */
  excessRms(chiSquare: number): number {
    return this.relativeRms(this.excess(chiSquare));
  }

  misfit({ chiSquare }: Comparison): Misfit {
    const { gates } = this;
    return { reducedChiSquare: chiSquare / gates, relativeRms: this.relativeRms(chiSquare), gates };
  }

  /** The root mean square of each curve's residuals, in standard deviations. */
  rmsByCurve({ residuals }: Comparison): number[] {
    const { gateCount } = this.observations;
    return Array.from(this.innerByCurve(residuals, residuals), (squares, p) =>
      Math.sqrt(
        squares / (rowOf(this.weights, gateCount, p).filter((weight) => weight > 0).length || 1),
      ),
    );
  }

  /** Each curve's own inner product of two sets of residuals. */
  innerByCurve(a: Float64Array, b: Float64Array): Float64Array {
    const { gateCount } = this.observations;
    const sums = new Float64Array(a.length / gateCount);
    for (let i = 0; i < a.length; i++)
      sums[Math.floor(i / gateCount)] += this.weights[i] * a[i] * b[i];
    return sums;
  }

  /** Takes each curve's weighted mean out of its fitted gates. */
  #centre(values: Float64Array): Float64Array {
    const { weights } = this;
    const { gateCount } = this.observations;
    for (let start = 0; start < values.length; start += gateCount) {
      let sum = 0;
      let total = 0;
      for (let i = start; i < start + gateCount; i++) {
        sum += weights[i] * values[i];
        total += weights[i];
      }
      for (let i = start; i < start + gateCount; i++) if (weights[i] > 0) values[i] -= sum / total;
    }
    return values;
  }

  /** Adds the best amount of each nuisance, by back substitution, and returns the amounts. */
  #project(residuals: Float64Array): number[] {
    const amounts = this.#nuisances.toReversed().map(({ direction, bounds, own, norm }) => {
      const best = norm > 0 ? -this.inner(residuals, own) / norm : 0;
      const amount = bounds ? Math.min(Math.max(best, bounds[0]), bounds[1]) : best;
      for (let i = 0; amount !== 0 && i < residuals.length; i++)
        residuals[i] += amount * direction[i];
      return amount;
    });
    return amounts.reverse();
  }
}
