// Linear least squares.
import { Cholesky } from "./cholesky.js";

export type Values = ArrayLike<number> & Iterable<number>;

export function dot(a: Values, b: Values): number {
  let sum = 0;
  for (let k = 0; k < a.length; k++) sum += a[k] * b[k];
  return sum;
}

/** Adds `scale * x` to `y`. */
export function accumulate(y: Float64Array, x: Values, scale: number): void {
  for (let k = 0; k < y.length; k++) y[k] += scale * x[k];
}

/** The variance of a weighted sum of independent values. */
export function varianceOfSum(weights: Values, variances: Values): number {
  let sum = 0;
  for (let k = 0; k < weights.length; k++) sum += weights[k] ** 2 * variances[k];
  return sum;
}

/** Keeps the normal equations solvable where two columns are nearly parallel. */
const DAMPING = 1e-13;

/** The coefficients of a few columns, by the normal equations. Values of no weight are not read. */
export function fitColumns(columns: readonly Values[], values: Values, weights: Values) {
  const size = columns.length;
  const [matrix, sums] = [size * size, size].map((length) => new Float64Array(length));
  const weighted = new Float64Array(values.length);
  for (let i = 0; i < size; i++) {
    for (let k = 0; k < weighted.length; k++) {
      weighted[k] = weights[k] * columns[i][k];
      if (weights[k] > 0) sums[i] += weighted[k] * values[k];
    }
    for (let j = 0; j <= i; j++) matrix[i * size + j] = dot(weighted, columns[j]);
    matrix[i * size + i] += Number.MIN_VALUE;
  }
  return Cholesky.of(matrix, size, DAMPING)?.solve(sums) ?? sums.fill(0);
}

/** The part of a column that no earlier column explains. */
export interface OrthogonalColumn {
  /** Its values, at the size of one standard deviation. */
  shape: Float64Array;
  /** The weights that measure it. Their sum has unit variance, and is 0 for the earlier columns. */
  filter: Float64Array;
}

/** Below this share of its size, what is left of a column is rounding. */
const MIN_NEW_SHARE = 1e-9;

/** The Q of a QR decomposition, which Gram-Schmidt builds a column at a time. */
export class Basis {
  readonly components: OrthogonalColumn[] = [];
  readonly #variances: Values | undefined;

  /** Without `variances`, all samples count alike. Columns that add nothing are dropped. */
  constructor(columns: readonly Values[] = [], variances?: Values) {
    this.#variances = variances;
    for (const column of columns) this.add(column);
  }

  /** What the columns so far leave unexplained of `values`. */
  residual(values: Values): Float64Array {
    const rest = Float64Array.from(values);
    for (const { shape, filter } of this.components) accumulate(rest, shape, -dot(filter, rest));
    return rest;
  }

  /** The χ² of that residual. */
  chiSquare(values: Values): number {
    return this.#norm(this.residual(values)) ** 2;
  }

  /** What a column would add, if anything. `size` is the norm that it is judged by. */
  consider(column: Values, size = this.#norm(column)): OrthogonalColumn | undefined {
    // The second pass removes what rounding left, where columns are nearly parallel.
    const rest = this.residual(this.residual(column));
    const norm = this.#norm(rest);
    if (!(norm > MIN_NEW_SHARE * size)) return undefined;
    const shape = rest.map((value) => value / norm);
    const variances = this.#variances;
    return { shape, filter: variances ? shape.map((value, k) => value / variances[k]) : shape };
  }

  add(column: Values, size?: number): OrthogonalColumn | undefined {
    const component = this.consider(column, size);
    if (component) this.components.push(component);
    return component;
  }

  #norm(values: Values): number {
    let sum = 0;
    for (let k = 0; k < values.length; k++) sum += values[k] ** 2 / (this.#variances?.[k] ?? 1);
    return Math.sqrt(sum);
  }
}

/**
 * For each column, the weights that take data to its least-squares coefficient. Undefined if the
 * columns are not independent.
 */
export function pseudoInverse(columns: readonly Values[]): Float64Array[] | undefined {
  const rows = columns.flatMap((column, index) => {
    const filter = new Basis(columns.toSpliced(index, 1)).consider(column)?.filter;
    const gain = filter ? dot(filter, column) : 0;
    return filter ? [filter.map((weight) => weight / gain)] : [];
  });
  return rows.length === columns.length ? rows : undefined;
}
