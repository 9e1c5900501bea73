import { rowOf } from "../measurements/gates.js";
import type { ImageBaseline } from "./baseline.js";

/** What describes each pair's curve, from the residuals that a model leaves of the observations. */
export function outcomesOf(
  { own, light }: ImageBaseline,
  weights: Float64Array,
  residuals: Float64Array,
) {
  const { length: count } = own.curves;
  return own.curves.map((curve, row) => {
    const [weight, residual, uniform] = [weights, residuals, light].map((all) =>
      rowOf(all, all.length / count, row),
    );
    const { values } = own.logarithms[row];
    const amplitude = (curve.amplitude * Math.max(...curve.light)) / Math.max(...uniform);
    return {
      fitted: { ...curve, amplitude, light: uniform },
      residuals: values.map((_, gate) =>
        weight[gate] > 0 ? -residual[gate] * Math.sqrt(weight[gate]) : NaN,
      ),
      factors: values.map(
        (value, gate) => Math.exp(value + residual[gate]) / (amplitude * uniform[gate]),
      ),
    };
  });
}
