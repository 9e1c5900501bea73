import { deviation, range, sum } from "d3-array";
import { randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { seededUniform } from "../../src/core/random.js";
import {
  effectiveParameters,
  fitLeastSquares,
  separable,
} from "../../src/fitting/least-squares.js";
import { Basis, dot, pseudoInverse } from "../../src/fitting/linear.js";

const TIMES = range(0, 4, 0.1);

test("a basis drops a column that adds nothing, and leaves what is orthogonal to the rest", () => {
  const columns = [TIMES.map(() => 1), TIMES, TIMES.map((time) => 2 - 3 * time)];
  const variances = TIMES.map((time) => 1 + time);
  const basis = new Basis(columns, variances);
  const weighted = basis.residual(TIMES.map(Math.sin)).map((value, k) => value / variances[k]);
  expect(basis.components).toHaveLength(2);
  for (const column of columns) expect(dot(column, weighted)).toBeCloseTo(0, 12);
  expect(pseudoInverse(columns)).toBeUndefined();
});

test("the pseudo-inverse gives back a polynomial's coefficients", () => {
  const rows = pseudoInverse([0, 1, 2].map((power) => TIMES.map((time) => time ** power)))!;
  const values = TIMES.map((time) => 2 - time + 0.5 * time ** 2);
  expect(rows.map((row) => Number(dot(row, values).toFixed(10)))).toEqual([2, -1, 0.5]);
});

test.each([
  [Infinity, [1, 1]],
  [0.5, [0.5, 0.25]],
])("Rosenbrock's valley is followed to its minimum below %d", (upper, expected) => {
  const { values } = fitLeastSquares(
    {
      parameters: [{ start: -1.2, upper }, { start: 1 }],
      residuals: ([x, y]) => Float64Array.of(10 * (y - x * x), 1 - x),
    },
    { tolerance: 1e-14 },
  );
  expect([...values]).toEqual(expected.map((value) => expect.closeTo(value, 5)));
});

test("a mean with a prior has the exact posterior and evidence", () => {
  const [data, sd] = [[1.2, 0.4, 2.1, 1.7], 0.5];
  const problem = {
    parameters: [
      { start: 9, prior: { mean: 0, sd } },
      { start: 9, prior: { mean: 1, sd: 0 } },
    ],
    residuals: ([level, scale]: Float64Array) =>
      Float64Array.from(data, (value) => scale * level - value),
  };
  const { values, errors, logEvidence } = fitLeastSquares(problem);
  const precision = data.length + sd ** -2;
  // The data's covariance is I + sd² 1 1ᵀ.
  const exact =
    -(dot(data, data) - sum(data) ** 2 / precision + Math.log(1 + data.length * sd ** 2)) / 2;
  expect([...values]).toEqual([expect.closeTo(sum(data) / precision, 8), 1]);
  expect(errors()![0][0] ** 2).toBeCloseTo(1 / precision, 8);
  expect(logEvidence).toBeCloseTo(exact, 8);
  expect(effectiveParameters(problem, errors()!)).toBeCloseTo(data.length / precision, 8);
});

test("a separable fit's error matches its scatter", () => {
  const normal = randomNormal.source(seededUniform(1))();
  const variances = TIMES.map((time) => 1e-4 * (1 + time));
  const model = {
    nonlinear: [{ start: 0.3, lower: 0 }],
    basis: ([rate]: Float64Array) => [
      TIMES.map((time) => Math.exp(-rate * time)),
      TIMES.map(() => 1),
    ],
  };
  const fits = range(200).map(() => {
    const data = TIMES.map((time, k) => Math.exp(-time) + 0.2 + Math.sqrt(variances[k]) * normal());
    return fitLeastSquares(separable(model, data, variances));
  });
  const scores = fits.map(({ values, errors }) => (values[0] - 1) / errors()![0][0]);
  expect(deviation(scores)).toBeCloseTo(1, 0.7);
  expect(Math.abs(sum(scores) / scores.length)).toBeLessThan(0.25);
});

test("parameters that the data cannot tell apart have no errors", () => {
  const residuals = ([a, b]: Float64Array) => Float64Array.of(a + b - 1, a + b - 3);
  const { values, errors } = fitLeastSquares({
    parameters: [{ start: 0 }, { start: 0 }],
    residuals,
  });
  expect(values[0] + values[1]).toBeCloseTo(2, 2);
  expect(errors()).toBeUndefined();
});
