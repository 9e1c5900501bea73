// Bounded Levenberg-Marquardt, with Gaussian priors, and Laplace's approximation at the minimum.
import { Cholesky } from "./cholesky.js";
import { Basis, dot, type Values } from "./linear.js";

export interface Parameter {
  start: number;
  lower?: number;
  upper?: number;
  /** A Gaussian prior. With an `sd` of 0, the parameter is held at `mean`. */
  prior?: { mean: number; sd: number };
}

/** The derivatives of the residuals: a row for each residual, and a column for each free parameter. */
export type Jacobian = Float64Array;

export interface Problem {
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
  errors(): Float64Array[] | undefined;
}

export interface FitOptions {
  /** The fit has settled when a step would lower χ² by less than this. Default 0.01. */
  tolerance?: number;
  /** Stops early if twice the gain that the next step promises would not reach this log evidence. */
  minLogEvidence?: number;
}

const DIFFERENCE_STEP = 1e-6;
const MAX_STEPS = 200;
const MAX_DAMPING = 1e10;

/** The derivatives of a function by central differences. */
export function differentiate(
  evaluate: (values: Float64Array) => Values,
  values: Float64Array,
  index: number,
): Float64Array {
  const [above, below] = [DIFFERENCE_STEP, -DIFFERENCE_STEP].map((step) =>
    evaluate(values.with(index, values[index] + step)),
  );
  return Float64Array.from(above, (value, k) => (value - below[k]) / (2 * DIFFERENCE_STEP));
}

function jacobianOf(problem: Problem, values: Float64Array, free: readonly number[]): Jacobian {
  if (problem.jacobian) return problem.jacobian(values, free);
  const columns = free.map((index) => differentiate((at) => problem.residuals(at), values, index));
  const length = free.length * (columns[0]?.length ?? 0);
  return Float64Array.from(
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

function pointAt(problem: Problem, values: Float64Array): Point {
  const residuals = problem.residuals(values);
  let cost = dot(residuals, residuals);
  for (const [index, { prior }] of problem.parameters.entries()) {
    if (prior?.sd) cost += ((values[index] - prior.mean) / prior.sd) ** 2;
  }
  return { values, residuals, cost: Number.isNaN(cost) ? Infinity : cost };
}

/** The lower triangle of JᵀJ and the gradient, priors included. Most models' rows are mostly zeros. */
function normalEquations(problem: Problem, { values, residuals }: Point, free: readonly number[]) {
  const size = free.length;
  const jacobian = jacobianOf(problem, values, free);
  const [matrix, gradient] = [new Float64Array(size * size), new Float64Array(size)];
  const filled = new Int32Array(size);
  for (let row = 0, at = 0; row < residuals.length; row++, at += size) {
    for (let i = 0, count = 0; i < size; i++) {
      const slope = jacobian[at + i];
      if (slope === 0) continue;
      filled[count++] = i;
      gradient[i] += slope * residuals[row];
      for (let k = 0; k < count; k++) {
        matrix[i * size + filled[k]] += slope * jacobian[at + filled[k]];
      }
    }
  }
  for (const [i, index] of free.entries()) {
    const { prior } = problem.parameters[index];
    if (!prior) continue;
    matrix[i * size + i] += prior.sd ** -2;
    gradient[i] += (values[index] - prior.mean) / prior.sd ** 2;
  }
  return { matrix, gradient };
}

/** The equations without the parameters that are pressed against a bound, which sit this step out. */
function withinBounds(
  { matrix, gradient }: ReturnType<typeof normalEquations>,
  isPressed: (column: number) => boolean,
) {
  const size = gradient.length;
  const pressed = [...gradient.keys()].filter(isPressed);
  if (pressed.length === 0) return { matrix, gradient };
  const inner = { matrix: matrix.slice(), gradient: gradient.slice() };
  for (const i of pressed) {
    for (let k = 0; k < size; k++) inner.matrix[i * size + k] = inner.matrix[k * size + i] = 0;
    [inner.matrix[i * size + i], inner.gradient[i]] = [1, 0];
  }
  return inner;
}

const confine = (value: number, { lower = -Infinity, upper = Infinity }: Parameter) =>
  Math.min(Math.max(value, lower), upper);

/** Finds the most probable values nearest to the start. */
export function fitLeastSquares(problem: Problem, options: FitOptions = {}): Solution {
  const { parameters } = problem;
  const { tolerance = 0.01, minLogEvidence = -Infinity } = options;
  const free = [...parameters.keys()].filter((index) => parameters[index].prior?.sd !== 0);
  const logPriorVolume = free.reduce((sum, i) => sum + Math.log(parameters[i].prior?.sd ?? 1), 0);
  const evidenceOf = (cost: number, factor?: Cholesky) =>
    -(cost + (factor?.logDeterminant ?? Infinity)) / 2 - logPriorVolume;
  let point = pointAt(
    problem,
    Float64Array.from(parameters, (each) =>
      each.prior?.sd === 0 ? each.prior.mean : confine(each.start, each),
    ),
  );
  let factor: Cholesky | undefined;
  for (let steps = 0, damping = 0; steps < MAX_STEPS && point.cost < Infinity; steps++) {
    const { values, cost } = point;
    const equations = normalEquations(problem, point, free);
    factor = Cholesky.of(equations.matrix, free.length);
    const { matrix, gradient } = withinBounds(equations, (i) => {
      const { lower, upper } = parameters[free[i]];
      return values[free[i]] === (equations.gradient[i] > 0 ? lower : upper);
    });
    const undamped = matrix === equations.matrix ? factor : Cholesky.of(matrix, free.length);
    const newton = undamped?.solve(gradient);
    const promised = newton ? dot(newton, gradient) : Infinity;
    if (factor && evidenceOf(cost - 2 * promised, factor) < minLogEvidence) break;
    for (; damping < MAX_DAMPING; damping = Math.max(10 * damping, 1e-9)) {
      const step = damping ? Cholesky.of(matrix, free.length, damping)?.solve(gradient) : newton;
      if (!step) continue;
      const next = values.slice();
      free.forEach((index, i) => (next[index] = confine(next[index] - step[i], parameters[index])));
      const tried = pointAt(problem, next);
      if (tried.cost < cost) point = tried;
      if (tried.cost < cost || dot(step, gradient) < tolerance) break;
    }
    const gained = cost - point.cost;
    if (promised < tolerance || gained === 0 || (gained < tolerance && steps > 0)) break;
    damping /= 10;
  }
  const { values, residuals, cost } = point;
  const spread = (root: Float64Array) => {
    const error = new Float64Array(values.length);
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
export function effectiveParameters({ parameters }: Problem, errors: readonly Values[]): number {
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
export function separable(model: SeparableModel, data: Values, variances: Values): Problem {
  return {
    parameters: model.nonlinear,
    residuals: (values) =>
      new Basis(model.basis(values), variances)
        .residual(data)
        .map((value, k) => -value / Math.sqrt(variances[k])),
  };
}
