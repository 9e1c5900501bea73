// Generalised least squares for the changes of μa, with the instrument's drift integrated out.
import { Cholesky } from "../../fitting/cholesky.js";
import { dot, type Values } from "../../fitting/linear.js";
import { MOMENTS } from "./types.js";

/** The variances of a drift: of the log of the amplitude, and of the clock in ns². */
export interface Variances {
  amplitude: number;
  clockNs2: number;
}

/** A laser drifts for all pairs at once, and a fibre's contact or a detector for its own pair. */
export interface Drift {
  shared: Variances;
  own: Variances;
}

export const STEADY: Variances = { amplitude: 0, clockNs2: 0 };

/** What one pair brings. With no `noise`, it was left out. */
export interface Term {
  noise: Values | undefined;
  byClock: Values;
}

/** A weak prior, of 1 per mm, which keeps a change that the data cannot show finite. */
const CHANGE_PRECISION = 1;

export class Equations {
  /** Of the data's covariance and of the normal matrix, which the evidence needs. */
  readonly logDeterminant: number;
  /** For each pair, the lower triangle of its covariance's Cholesky factor, or zeros. */
  readonly #factors: Float64Array;
  readonly #columns: Float64Array[];
  readonly #normal: Cholesky | undefined;

  /** `slopes` are the moments' derivatives by each part's μa, pair after pair. */
  constructor(terms: readonly Term[], slopes: readonly Float64Array[], { shared, own }: Drift) {
    const factors = (this.#factors = new Float64Array(6 * terms.length));
    const amplitude = new Float64Array(MOMENTS * terms.length);
    const clock = new Float64Array(amplitude.length);
    let logDeterminant = 0;
    for (let pair = 0; pair < terms.length; pair++) {
      const { noise, byClock } = terms[pair];
      if (!noise) continue;
      const entry = (i: number, j: number) =>
        noise[MOMENTS * i + j] + own.clockNs2 * byClock[i] * byClock[j];
      const a = Math.sqrt(entry(0, 0) + own.amplitude);
      const [b, d] = [entry(1, 0) / a, entry(2, 0) / a];
      const c = Math.sqrt(entry(1, 1) - b * b);
      const e = (entry(2, 1) - b * d) / c;
      const f = Math.sqrt(entry(2, 2) - d * d - e * e);
      if (!(f > 0)) continue;
      factors.set([a, b, c, d, e, f], 6 * pair);
      logDeterminant += 2 * Math.log(a * c * f);
      amplitude[MOMENTS * pair] = Math.sqrt(shared.amplitude);
      for (let i = 0; i < MOMENTS; i++)
        clock[MOMENTS * pair + i] = Math.sqrt(shared.clockNs2) * byClock[i];
    }
    const drifts = shared.amplitude + shared.clockNs2 > 0 ? [amplitude, clock] : [];
    const columns = (this.#columns = [...slopes, ...drifts].map((column) => this.#whiten(column)));
    const normal = new Float64Array(columns.length ** 2);
    for (let i = 0; i < columns.length; i++) {
      for (let j = 0; j <= i; j++) normal[i * columns.length + j] = dot(columns[i], columns[j]);
      normal[i * columns.length + i] += i < slopes.length ? CHANGE_PRECISION : 1;
    }
    this.#normal = Cholesky.of(normal, columns.length);
    this.logDeterminant = logDeterminant + (this.#normal?.logDeterminant ?? Infinity);
  }

  /** The steps in each μa, and then the shared drift, that fit these residuals, with the χ² that is left. */
  solve(residuals: Values): { steps: Float64Array; chiSquare: number } {
    const whitened = this.#whiten(residuals);
    const pulls = new Float64Array(this.#columns.length);
    for (let i = 0; i < pulls.length; i++) pulls[i] = dot(this.#columns[i], whitened);
    const steps = this.#normal?.solve(pulls) ?? pulls.fill(NaN);
    return { steps, chiSquare: Math.max(dot(whitened, whitened) - dot(pulls, steps), 0) };
  }

  varianceOf(part: number): number {
    const unit = new Float64Array(this.#columns.length);
    unit[part] = 1;
    return this.#normal?.solve(unit)[part] ?? NaN;
  }

  #whiten(values: Values): Float64Array {
    const [factors, result] = [this.#factors, new Float64Array(values.length)];
    for (let at = 0, l = 0; at < values.length; at += MOMENTS, l += 6) {
      if (factors[l] === 0) continue;
      result[at] = values[at] / factors[l];
      result[at + 1] = (values[at + 1] - factors[l + 1] * result[at]) / factors[l + 2];
      result[at + 2] =
        (values[at + 2] - factors[l + 3] * result[at] - factors[l + 4] * result[at + 1]) /
        factors[l + 5];
    }
    return result;
  }
}
