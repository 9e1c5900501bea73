// A fit near its minimum: the errors of its values, and its misfit with the cause of that.
import { greatest, range, sum } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import { Cholesky } from "../../fitting/cholesky.js";
import { accumulate, Basis, dot, type Values } from "../../fitting/linear.js";
import { diagnose, measureMisfit, type MisfitMeasure } from "../../fitting/misfit.js";
import { kurtosisOf, studentFactor } from "../decays/tail.js";
import type { LifetimeEntry } from "../messages.js";
import { ERROR_STEP } from "./model.js";
import { combine, joined, lifetimesOf, residualsOf, shapesOf } from "./solve.js";
import type { SolvedPools, ComponentState } from "./solve.js";

/** A small change of a fit. */
export interface Change {
  /** Of the nonlinear parameters. */
  values: Float64Array;
  /** Of each pool's linear terms. */
  coefficients: Float64Array[];
}

const DIFFERENCE_STEP = 1e-6;
/** Keeps the equations solvable where the data leave a term open. Its error is then huge. */
const DAMPING = 1e-13;

export class Linearised {
  readonly solved: SolvedPools;
  readonly #free: number[];
  /** The whitened derivatives of all pools' fits: by the free parameters, and then by each pool's terms. */
  readonly #columns: Float64Array[];
  readonly #roots: Float64Array;
  readonly #factor?: Cholesky;

  constructor(solved: SolvedPools) {
    const { parameters, values, stateAt, terms, weights } = solved;
    this.solved = solved;
    this.#free = range(parameters.length).filter((index) => parameters[index].prior?.sd !== 0);
    this.#roots = joined(weights.map((each) => each.weights.map(Math.sqrt)));
    const moved = (index: number) => stateAt(values.with(index, values[index] + DIFFERENCE_STEP));
    this.#columns = [
      ...this.#free.map((index) => this.changeTo(moved(index), DIFFERENCE_STEP)),
      ...terms.flatMap(({ shapes }, pool) => shapes.map((shape) => this.inPool(shape, pool))),
    ];
    this.#factor = Cholesky.of(this.#normalMatrix(), this.#columns.length, DAMPING);
  }

  /** The whitened change of all pools' fits on the way to another state, over the step to that. */
  changeTo(state: ComponentState, step = ERROR_STEP): Float64Array {
    const { design, terms } = this.solved;
    const changes = terms.map(({ coefficients, fitted }, pool) =>
      combine(shapesOf(design, state, pool), coefficients).map((each, k) => each - fitted[k]),
    );
    return joined(changes).map((change, k) => (change * this.#roots[k]) / step);
  }

  /** A shape of one pool, whitened, among all pools' gates. */
  inPool(shape: Values, pool: number): Float64Array {
    const column = new Float64Array(this.#roots.length);
    for (let k = 0, at = pool * shape.length; k < shape.length; k++, at++) {
      column[at] = shape[k] * this.#roots[at];
    }
    return column;
  }

  /** How the fit makes up for a whitened change of its model. */
  against(change: Float64Array): Change {
    return this.#split(this.#fit(change).map((value) => -value));
  }

  /** The part of a whitened change that the fit cannot make up for. */
  leftOf(change: Float64Array): Float64Array {
    const left = change.slice();
    this.#fit(change).forEach((value, index) => accumulate(left, this.#columns[index], -value));
    return left;
  }

  /** Independent errors from the decays' noise, which hold for any weights. */
  noiseErrors(): Change[] {
    const { weights, pools } = this.solved;
    const size = this.#columns.length;
    const spreads = joined(
      weights.map((each) => each.weights.map((w, k) => w * each.variances[k])),
    );
    const matrix = this.#normalMatrix(spreads);
    const roots = Cholesky.of(matrix, size, DAMPING)?.columns() ?? [new Float64Array(size)];
    const scale = studentFactor(sum(pools, ({ noise }) => noise.freedom));
    return roots.map((root) => this.#split(this.#solve(root).map((value) => scale * value)));
  }

  /** The lower triangle, with the priors. */
  #normalMatrix(spreads?: Float64Array): Float64Array {
    const size = this.#columns.length;
    const matrix = new Float64Array(size * size);
    for (const [i, column] of this.#columns.entries()) {
      const scaled = spreads ? column.map((value, k) => value * spreads[k]) : column;
      for (let j = 0; j <= i; j++) matrix[i * size + j] = dot(scaled, this.#columns[j]);
      const { sd = Infinity } = this.solved.parameters[this.#free[i]]?.prior ?? {};
      matrix[i * size + i] += sd ** -2 + Number.MIN_VALUE;
    }
    return matrix;
  }

  #solve(sums: Float64Array): Float64Array {
    return this.#factor?.solve(sums) ?? sums.map(() => Infinity);
  }

  #fit(change: Float64Array): Float64Array {
    return this.#solve(doublesFrom(this.#columns, (column) => dot(column, change)));
  }

  #split(all: Float64Array): Change {
    const { terms, parameters } = this.solved;
    const values = new Float64Array(parameters.length);
    this.#free.forEach((index, column) => (values[index] = all[column]));
    const { length } = terms[0].coefficients;
    const linear = all.subarray(this.#free.length);
    return {
      values,
      coefficients: terms.map((_, pool) => linear.subarray(pool * length, (pool + 1) * length)),
    };
  }

  /** How many values were fitted, but for those that mostly follow their priors. */
  get fittedCount(): number {
    return this.#columns.length - this.#free.filter((index) => index < 3).length / 2;
  }
}

/** Further lifetimes, as factors on the shortest and on the longest. */
const TRIED_FACTORS = [1 / 8, 1 / 3, 3];

/**
 * The χ² that the best of a few further lifetimes would remove, and whether it adds light. All of
 * them together stand for that lifetime once it has been fitted.
 */
function byAnotherLifetime(fit: Linearised, residuals: Float64Array) {
  const { design, state, pools } = fit.solved;
  const byPool = pools.map((_, pool) => {
    const lifetimes = lifetimesOf(design, state, pool);
    return TRIED_FACTORS.map((factor) => {
      const lifetime = factor * (factor < 1 ? Math.min : Math.max)(...lifetimes);
      return fit.leftOf(fit.inPool(design.model.shape(lifetime, state), pool));
    });
  });
  const gains = TRIED_FACTORS.map((_, index) => {
    const sigmas = byPool.map(
      ({ [index]: left }) => dot(left, residuals) / Math.sqrt(dot(left, left)) || 0,
    );
    return { alone: dot(sigmas, sigmas) - pools.length + 1, isAdded: sum(sigmas) > 0 };
  });
  const { components } = new Basis(byPool.flat());
  const together = sum(components, ({ filter }) => dot(filter, residuals) ** 2 - 1);
  const best = greatest(gains, ({ alone }) => alone) ?? gains[0];
  return { ...best, removes: Math.min(Math.max(together, best.alone), 2 * best.alone) };
}

export interface Assessed {
  misfit: MisfitMeasure;
  cause?: LifetimeEntry;
  /** χ² less what noise would give. */
  beyondNoise: number;
  /** The root of the χ² that another lifetime would remove. */
  furtherSigmas: number;
}

export function assess(fit: Linearised): Assessed {
  const { design, pools, terms, weights, chiSquare } = fit.solved;
  const all = joined(pools.map((pool, i) => residualsOf(pool, terms[i], weights[i])));
  const precisions = joined(weights.map((each) => each.weights));
  const inUse = (values: Float64Array) => values.filter((_, k) => precisions[k] > 0);
  const variances = joined(
    weights.map((each) => each.variances.map((own, k) => own + each.pulseVariances[k])),
  );
  const signal = joined(
    terms.map(({ shapes, coefficients }) =>
      combine(shapes.slice(0, design.components), coefficients),
    ),
  );
  const residuals = inUse(all);
  const freedom = dot(precisions, variances) * (1 - fit.fittedCount / residuals.length);
  const noise = { ...pools[0].noise, freedom: sum(pools, (pool) => pool.noise.freedom) };
  const { kurtosis, noiseError } = kurtosisOf(inUse(precisions), inUse(variances), noise);
  const { alone, removes, isAdded } = byAnotherLifetime(fit, all);
  const measured = measureMisfit({
    residuals,
    signalPower: sum(signal, (value, k) => value ** 2 * precisions[k]),
    freedom,
    kurtosis,
    alongShape: alone / noiseError,
  });
  const finding: LifetimeEntry = isAdded
    ? ["mixture", { components: design.components }]
    : ["peak-flattened"];
  const { misfit, cause } = diagnose(measured, [{ finding, removes }]);
  const unexplained: LifetimeEntry[] =
    design.model.pulse.widthSeconds > 0 ? [["response-differs"]] : [];
  return {
    misfit,
    cause: cause?.finding ?? unexplained.at(0),
    beyondNoise: chiSquare - freedom,
    furtherSigmas: Math.sqrt(Math.max(alone, 0)),
  };
}
