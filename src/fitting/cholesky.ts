import { doublesFrom } from "../core/numbers.js";
import { pooledZeros } from "./pool.js";

/** A pivot this far below its diagonal entry means that the parameters are not independent. */
const MIN_PIVOT_SHARE = 1e-14;

/** The factor L of a symmetric positive-definite matrix L Lᵀ, such as that of the normal equations. */
export class Cholesky {
  readonly #lower: Float64Array;
  readonly #size: number;

  private constructor(lower: Float64Array, size: number) {
    this.#lower = lower;
    this.#size = size;
  }

  /** Reads the lower triangle, row after row, with `damping` times its diagonal added. Undefined if singular. */
  static of(matrix: Float64Array, size: number, damping = 0): Cholesky | undefined {
    const lower = pooledZeros(size * size);
    for (let i = 0, row = 0; i < size; i++, row += size) {
      for (let j = 0, other = 0; j <= i; j++, other += size) {
        let sum = matrix[row + j] * (i === j ? 1 + damping : 1);
        for (let k = 0; k < j; k++) sum -= lower[row + k] * lower[other + k];
        if (i === j && !(sum > MIN_PIVOT_SHARE * matrix[row + j])) return undefined;
        lower[row + j] = i === j ? Math.sqrt(sum) : sum / lower[other + j];
      }
    }
    return new Cholesky(lower, size);
  }

  get logDeterminant(): number {
    let sum = 0;
    for (let i = 0; i < this.#size; i++) sum += 2 * Math.log(this.#lower[i * this.#size + i]);
    return sum;
  }

  /** One over the standard deviation of the last unknown. */
  get lastPivot(): number {
    return this.#lower[this.#size ** 2 - 1];
  }

  /** The x with L Lᵀ x = b. */
  solve(b: Float64Array): Float64Array {
    const [lower, size] = [this.#lower, this.#size];
    const y = pooledZeros(size);
    for (let i = 0; i < size; i++) {
      let rest = b[i];
      for (let k = 0; k < i; k++) rest -= lower[i * size + k] * y[k];
      y[i] = rest / lower[i * size + i];
    }
    return this.#substituteBack(y);
  }

  /** Vectors whose outer products sum to the matrix: the columns of L. */
  columns(): Float64Array[] {
    const length = this.#size;
    return Array.from({ length }, (_, column) =>
      doublesFrom({ length }, (_, row) => this.#lower[row * length + column]),
    );
  }

  /** Vectors whose outer products sum to the matrix's inverse: the columns of L⁻ᵀ. */
  inverseRoots(): Float64Array[] {
    return Array.from({ length: this.#size }, (_, column) => {
      const unit = pooledZeros(this.#size);
      unit[column] = 1;
      return this.#substituteBack(unit);
    });
  }

  #substituteBack(x: Float64Array): Float64Array {
    const [lower, size] = [this.#lower, this.#size];
    for (let i = size - 1; i >= 0; i--) {
      x[i] /= lower[i * size + i];
      if (x[i] !== 0) for (let k = 0; k < i; k++) x[k] -= lower[i * size + k] * x[i];
    }
    return x;
  }
}
