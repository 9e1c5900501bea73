// Bounded Levenberg-Marquardt, with Gaussian priors, and Laplace's approximation at the minimum.
import { doublesFrom } from "../core/numbers.js";
import { Cholesky } from "./cholesky.js";
import { Basis, dot, type Values } from "./linear.js";
import { pooledCopy, pooledZeros } from "./pool.js";

export interface Parameter {
  start: number;
  lower?: number;
  upper?: number;
  /** A Gaussian prior. With an `sd` of 0, the parameter is held at `mean`. */
  prior?: { mean: number; sd: number };
}

/** The derivatives of the residuals: a row for each residual, and a column for each free parameter. */
export type Jacobian = Float64Array;

export interface LeastSquaresProblem {
  parameters: readonly Parameter[];
  /** Model less data, in standard deviations. */
  residuals(values: Float64Array): Float64Array;
  /** `free` lists the parameters that are not held. The default is by differences, for values near 1. */
  jacobian?(values: Float64Array, free: readonly number[]): Jacobian;
}

export interface Solution {
  values: Float64Array;
  residuals: Float64Array;
  /** The residuals' sum of squares; infinite if they are not all numbers. */
  chiSquare: number;
  /** The log of the data's probability under this model, but for a constant of the data's. */
  logEvidence: number;
  /**
   * Independent errors of the values, each of one standard deviation: their outer products sum to
   * the covariance. Undefined if the data and the priors do not determine the values.
   */
  errors: () => Float64Array[] | undefined;
}

export interface LeastSquaresOptions {
  /** The fit has settled when a step would lower χ² by less than this. Default 0.01. */
  tolerance?: number;
  /** Stops early if twice the gain that the next step promises would not reach this log evidence. */
  minLogEvidence?: number;
}

const DIFFERENCE_STEP = 1e-6;
const MAX_STEPS = 200;
/** As shares of the normal matrix's diagonal. */
const [MIN_DAMPING, MAX_DAMPING, DAMPING_GROWTH] = [1e-7, 1e10, 30];

/** The derivatives of a function by central differences. */
export function differentiate(
  evaluate: (values: Float64Array) => Values,
  values: Float64Array,
  index: number,
): Float64Array {
  const above = evaluate(values.with(index, values[index] + DIFFERENCE_STEP));
  const below = evaluate(values.with(index, values[index] - DIFFERENCE_STEP));
  const slopes = pooledZeros(above.length);
  for (let k = 0; k < slopes.length; k++) slopes[k] = (above[k] - below[k]) / (2 * DIFFERENCE_STEP);
  return slopes;
}

function jacobianByDifferences(
  residuals: LeastSquaresProblem["residuals"],
  values: Float64Array,
  free: readonly number[],
): Float64Array {
  const here = residuals(values);
  const jacobian = pooledZeros(here.length * free.length);
  for (const [column, index] of free.entries()) {
    const moved = residuals(values.with(index, values[index] + DIFFERENCE_STEP));
    for (let row = 0; row < here.length; row++)
      jacobian[row * free.length + column] = (moved[row] - here[row]) / DIFFERENCE_STEP;
  }
  return jacobian;
}

/** A Jacobian by one-sided differences, for residuals that are costly and whose values are near 1. */
export function forwardDifferences(
  residuals: LeastSquaresProblem["residuals"],
): LeastSquaresProblem["jacobian"] {
  return (values, free) => jacobianByDifferences(residuals, values, free);
}

function jacobianOf(
  problem: LeastSquaresProblem,
  values: Float64Array,
  free: readonly number[],
): Jacobian {
  if (problem.jacobian) return problem.jacobian(values, free);
  const columns = free.map((index) => differentiate((at) => problem.residuals(at), values, index));
  const length = free.length * (columns[0]?.length ?? 0);
  return doublesFrom(
    { length },
    (_, at) => columns[at % free.length][Math.floor(at / free.length)],
  );
}

interface Point {
  values: Float64Array;
  residuals: Float64Array;
  /** χ², and the priors' share. */
  cost: number;
}

function pointAt(problem: LeastSquaresProblem, values: Float64Array): Point {
  const residuals = problem.residuals(values);
  let cost = dot(residuals, residuals);
  for (let index = 0; index < values.length; index++) {
    const { prior } = problem.parameters[index];
    if (prior?.sd) cost += ((values[index] - prior.mean) / prior.sd) ** 2;
  }
  return { values, residuals, cost: Number.isNaN(cost) ? Infinity : cost };
}

/** The lower triangle of JᵀJ, with the priors. Most models' rows are mostly zeros. */
function normalMatrix(
  { parameters }: LeastSquaresProblem,
  jacobian: Jacobian,
  free: readonly number[],
) {
  const size = free.length;
  const matrix = pooledZeros(size * size);
  for (let i = 0; i < size; i++)
    matrix[i * size + i] = 1 / (parameters[free[i]].prior?.sd ?? Infinity) ** 2;
  const filled = Array<number>(size).fill(0);
  const slopes = pooledZeros(size);
  for (let at = 0; at < jacobian.length; at += size) {
    for (let i = 0, count = 0; i < size; i++) {
      const slope = jacobian[at + i];
      if (slope === 0) continue;
      filled[count] = i;
      slopes[count++] = slope;
      for (let k = 0; k < count; k++) matrix[i * size + filled[k]] += slope * slopes[k];
    }
  }
  return matrix;
}

/** Half the cost's gradient at a point, by a Jacobian from there or from near it. */
function gradientAt(
  problem: LeastSquaresProblem,
  jacobian: Jacobian,
  free: readonly number[],
  point: Point,
) {
  const gradient = pooledZeros(free.length);
  for (let i = 0; i < free.length; i++) {
    const { prior } = problem.parameters[free[i]];
    let sum = prior ? (point.values[free[i]] - prior.mean) / prior.sd ** 2 : 0;
    for (let row = 0, at = i; at < jacobian.length; row++, at += free.length) {
      sum += jacobian[at] * point.residuals[row];
    }
    gradient[i] = sum;
  }
  return gradient;
}

/** The matrix without the parameters that are pressed against a bound, which sit this step out. */
function without(matrix: Float64Array, size: number, pressed: readonly number[]): Float64Array {
  const inner = pooledCopy(matrix);
  for (const i of pressed) {
    for (let k = 0; k < size; k++) inner[i * size + k] = inner[k * size + i] = 0;
    inner[i * size + i] = Number.MAX_SAFE_INTEGER ** 4;
  }
  return inner;
}

const confine = (value: number, { lower = -Infinity, upper = Infinity }: Parameter) =>
  Math.min(Math.max(value, lower), upper);

/** Finds the most probable values nearest to the start. */
export function fitLeastSquares(
  problem: LeastSquaresProblem,
  options: LeastSquaresOptions = {},
): Solution {
  const { parameters } = problem;
  const { tolerance = 0.01, minLogEvidence = -Infinity } = options;
  const free = [...parameters.keys()].filter((index) => parameters[index].prior?.sd !== 0);
  const logPriorVolume = free.reduce((sum, i) => sum + Math.log(parameters[i].prior?.sd ?? 1), 0);
  const evidenceOf = (cost: number, factor?: Cholesky) =>
    -(cost + (factor?.logDeterminant ?? Infinity)) / 2 - logPriorVolume;
  let point = pointAt(
    problem,
    pooledCopy(
      parameters.map((each) =>
        each.prior?.sd === 0 ? each.prior.mean : confine(each.start, each),
      ),
    ),
  );
  let factor: Cholesky | undefined;
  for (let steps = 0, damping = 0; steps < MAX_STEPS && point.cost < Infinity; steps++) {
    const from = point;
    const jacobian = jacobianOf(problem, from.values, free);
    const gradient = gradientAt(problem, jacobian, free, from);
    const matrix = normalMatrix(problem, jacobian, free);
    factor = Cholesky.of(matrix, free.length);
    const pressed = [...free.keys()].filter((i) => {
      const { lower, upper } = parameters[free[i]];
      return from.values[free[i]] === (gradient[i] > 0 ? lower : upper);
    });
    const inner = pressed.length > 0 ? without(matrix, free.length, pressed) : matrix;
    const undamped = inner === matrix ? factor : Cholesky.of(inner, free.length);
    const promised = undamped ? dot(undamped.solve(gradient), gradient) : Infinity;
    if (factor && evidenceOf(from.cost - 2 * promised, factor) < minLogEvidence) break;
    const moved = ({ values }: Point, step: Float64Array) => {
      const next = pooledCopy(values);
      free.forEach((index, i) => (next[index] = confine(next[index] - step[i], parameters[index])));
      return pointAt(problem, next);
    };
    for (; damping < MAX_DAMPING; damping = Math.max(DAMPING_GROWTH * damping, MIN_DAMPING)) {
      const damped = damping ? Cholesky.of(inner, free.length, damping) : undamped;
      if (!damped) continue;
      const step = damped.solve(gradient);
      let tried = moved(from, step);
      // In a curved valley the step overshoots sideways, which the same derivatives can mend.
      const isShort = tried.cost > from.cost - dot(step, gradient) / 2;
      if (isShort && tried.cost < Infinity && promised > tolerance) {
        const mended = moved(tried, damped.solve(gradientAt(problem, jacobian, free, tried)));
        if (mended.cost < tried.cost) tried = mended;
      }
      if (tried.cost < from.cost) point = tried;
      if (point !== from || dot(step, gradient) < tolerance) break;
    }
    if (promised < tolerance || from.cost - point.cost < (steps > 0 ? tolerance : Number.MIN_VALUE))
      break;
    damping = damping > MIN_DAMPING ? damping / DAMPING_GROWTH : 0;
  }
  const { values, residuals, cost } = point;
  const spread = (root: Float64Array) => {
    const error = pooledZeros(values.length);
    free.forEach((index, i) => (error[index] = root[i]));
    return error;
  };
  return {
    values,
    residuals,
    chiSquare: cost < Infinity ? dot(residuals, residuals) : Infinity,
    logEvidence: evidenceOf(cost, factor),
    errors: () => factor?.inverseRoots().map(spread),
  };
}

/** How many parameters the data determine. One that its prior determines counts for nothing. */
export function effectiveParameters(
  { parameters }: LeastSquaresProblem,
  errors: readonly Values[],
): number {
  return parameters.reduce((count, { prior }, index) => {
    if (prior?.sd === 0) return count;
    const variance = errors.reduce((sum, error) => sum + error[index] ** 2, 0);
    return count + 1 - (prior ? variance / prior.sd ** 2 : 0);
  }, 0);
}

/** A model that is a weighted sum of columns, which depend on the nonlinear parameters alone. */
export interface SeparableModel {
  nonlinear: readonly Parameter[];
  basis(values: Float64Array): Values[];
}

/** The problem of fitting it to data of these variances, with the linear parameters projected out. */
export function separable(
  model: SeparableModel,
  data: Values,
  variances: Values,
): LeastSquaresProblem {
  return {
    parameters: model.nonlinear,
    residuals: (values) =>
      new Basis(model.basis(values), variances)
        .residual(data)
        .map((value, k) => -value / Math.sqrt(variances[k])),
  };
}
