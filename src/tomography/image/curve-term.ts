import { range, sum } from "d3-array";
import { rowOf } from "../measurements/gates.js";
import type { LogTargets } from "./observations.js";

/** How far the pairs are trusted. */
export interface PairWeights {
  /** The standard deviation of each curve's own clock about the common one. */
  jitterNs: number;
  /** The share of its weight that each pair keeps. */
  shares: Float64Array;
  /** What a share of 1/e adds to each pair's χ². It is the χ² from which a pair loses weight. */
  limits: Float64Array;
}

/** The clocks that explain most of a set of residuals. */
export interface Clocks {
  /** How much later the curves' clock reads than the model's. */
  shiftNs: number;
  /** How much later again each curve alone would have it. */
  delaysNs: Float64Array;
}

/** A model's curves set against the observations. */
export interface CurveResiduals extends Clocks {
  /** log(model / measured) at the best amplitudes and clocks; 0 in gates that are not fitted. */
  residuals: Float64Array;
  /** Each curve's weighted squares of them. */
  chiSquares: Float64Array;
  /** The robust χ², which is their sum if every pair is sound. Infinity if a fitted gate is dark. */
  loss: number;
}

function logRatios(model: Float64Array, targets: Float64Array, weights: Float64Array) {
  const ratios = new Float64Array(weights.length);
  for (let i = 0; i < weights.length; i++)
    if (weights[i] > 0) ratios[i] = Math.log(model[i]) - targets[i];
  return ratios;
}

/**
 * The weighted squares of log(model / measured). Each curve has a free amplitude, and if there is a
 * `clock`, they share a free shift from which each strays by the jitter. These are solved for at
 * every call, so an optimiser never sees them.
 */
export class CurveTerm {
  readonly observations: LogTargets;
  readonly rows: readonly number[];
  /** 0 in gates that are not fitted. */
  readonly weights: Float64Array;
  /** How many gates of each curve are fitted. */
  readonly gates: Float64Array;
  /** The change of the model's logarithm for each ns of delay, less what amplitudes imitate. */
  readonly clock: Float64Array;
  /** One over the variance of each curve's delay, per ns². */
  readonly timing: Float64Array;
  /** How far single curves are known to stray, beside the jitter of all. */
  readonly ownDelaysNs: Float64Array;
  trust: PairWeights;

  constructor(observations: LogTargets, clock?: Float64Array) {
    const { variances, gridVariances, floor, gateCount } = observations;
    const weights = variances.map(
      (variance, i) => 1 / (variance + (gridVariances?.[i] ?? 0) + floor ** 2) || 0,
    );
    const ones = new Float64Array(weights.length / gateCount).fill(1);
    this.observations = observations;
    this.rows = range(ones.length);
    this.weights = weights;
    this.gates = ones.map((_, p) => sum(rowOf(weights, gateCount, p), (own) => Number(own > 0)));
    this.clock = weights.map((weight, i) => (clock && weight > 0 ? clock[i] : 0));
    for (const p of this.rows) this.#centre(this.clock, p);
    this.timing = ones.map((_, p) => this.#inner(this.clock, this.clock, p));
    this.ownDelaysNs = new Float64Array(ones.length);
    this.trust = { jitterNs: 0, shares: ones, limits: ones.map(() => Infinity) };
  }

  compare(model: Float64Array): CurveResiduals {
    const residuals = logRatios(model, this.observations.targets, this.weights);
    const clocks = this.project(residuals);
    const chiSquares = this.timing.map((_, p) => this.#inner(residuals, residuals, p));
    const loss = this.lossUnder(this.trust, { ...clocks, chiSquares });
    return { ...clocks, residuals, chiSquares, loss: loss >= 0 ? loss : Infinity };
  }

  /** Each curve's χ² under another jitter, with what its delay costs. */
  chiSquaresUnder(jitterNs: number, found: Pick<CurveResiduals, "chiSquares" | "delaysNs">) {
    return found.chiSquares.map((chiSquare, p) => {
      const delay = this.timing[p] * found.delaysNs[p] ** 2;
      return chiSquare + delay * (this.unabsorbed(p, jitterNs) - this.unabsorbed(p) ** 2);
    });
  }

  /** Twice the negative log likelihood, to which less trust adds as more misfit does. */
  lossUnder(trust: PairWeights, found: Pick<CurveResiduals, "chiSquares" | "delaysNs">): number {
    const { jitterNs, shares, limits } = trust;
    return this.chiSquaresUnder(jitterNs, found).reduce((total, chiSquare, p) => {
      const forShare = shares[p] < 1 ? limits[p] * Math.log(shares[p]) : 0;
      return total + shares[p] * chiSquare - forShare - Math.log(this.unabsorbed(p, jitterNs));
    }, 0);
  }

  /** The share of a curve's delay that the jitter does not take up. */
  unabsorbed(row: number, jitterNs = this.trust.jitterNs): number {
    return 1 / (1 + (jitterNs ** 2 + this.ownDelaysNs[row] ** 2) * this.timing[row]);
  }

  /** The derivatives of half the loss by the model's values. */
  gradient(model: Float64Array, residuals: Float64Array): Float64Array {
    const { weights } = this;
    const { gateCount } = this.observations;
    const slopes = new Float64Array(weights.length);
    for (const [p, share] of this.trust.shares.entries()) {
      for (let i = p * gateCount; i < (p + 1) * gateCount; i++)
        if (weights[i] > 0) slopes[i] = (share * weights[i] * residuals[i]) / model[i];
    }
    return slopes;
  }

  /** The root mean square of each curve's residuals, in standard deviations. */
  rmsByCurve({ chiSquares }: CurveResiduals): number[] {
    return Array.from(chiSquares, (chiSquare, p) => Math.sqrt(chiSquare / (this.gates[p] || 1)));
  }

  /** The χ² of a change of the curves' logarithms, beyond what their amplitudes imitate. */
  chiSquareOf(change: Float64Array): number {
    const own = change.map((value, i) => (this.weights[i] > 0 ? value : 0));
    for (const p of this.rows) this.#centre(own, p);
    return sum(this.rows, (p) => this.#inner(own, own, p));
  }

  /** Takes out of some curves' residuals what amplitudes and clocks explain. */
  project(residuals: Float64Array, rows = this.rows): Clocks {
    const { clock, timing } = this;
    const { gateCount } = this.observations;
    const delaysNs = new Float64Array(timing.length);
    for (const p of rows) {
      this.#centre(residuals, p);
      if (timing[p] > 0) delaysNs[p] = -this.#inner(residuals, clock, p) / timing[p];
    }
    const weightOf = (p: number) => this.trust.shares[p] * this.unabsorbed(p) * timing[p];
    const shiftNs = sum(rows, (p) => weightOf(p) * delaysNs[p]) / (sum(rows, weightOf) || 1);
    for (const p of rows) {
      delaysNs[p] -= shiftNs;
      const movedNs = shiftNs + (1 - this.unabsorbed(p)) * delaysNs[p];
      for (let i = p * gateCount; i < (p + 1) * gateCount; i++) residuals[i] += movedNs * clock[i];
    }
    return { shiftNs, delaysNs };
  }

  #inner(a: Float64Array, b: Float64Array, row: number): number {
    const { weights } = this;
    const { gateCount } = this.observations;
    let total = 0;
    for (let i = row * gateCount; i < (row + 1) * gateCount; i++) total += weights[i] * a[i] * b[i];
    return total;
  }

  /** Takes a curve's weighted mean out of its fitted gates. */
  #centre(values: Float64Array, row: number): void {
    const { weights } = this;
    const { gateCount } = this.observations;
    const start = row * gateCount;
    const end = start + gateCount;
    let weighted = 0;
    let total = 0;
    for (let i = start; i < end; i++) {
      weighted += weights[i] * values[i];
      total += weights[i];
    }
    for (let i = start; i < end; i++) if (weights[i] > 0) values[i] -= weighted / total;
  }
}
