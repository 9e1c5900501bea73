import { range, sum } from "d3-array";
import { invertSymmetric, multiply } from "../../core/small-matrix.js";
import type { Pair } from "../curves/types.js";
import type { Comparison, DataTerm } from "../measurements/data-term.js";
import type { Estimate } from "./least-squares.js";

/** Inclusions leave less than this share of their misfit, once each curve has its own coefficients. */
const INCLUSIONS_SHARE = 0.2;
const WORST_PAIRS = 3;

/** The χ² that is left if each curve may have a μa and a μs′ of its own. */
export function shapeChiSquare({ data, comparison, jacobian }: Estimate): number {
  const columns = jacobian.slice(0, 2);
  const normals = columns.map((a) => columns.map((b) => data.innerByCurve(a, b)));
  const slopes = columns.map((column) => data.innerByCurve(column, comparison.residuals));
  const explained = sum(range(slopes[0].length), (p) => {
    const inverse = invertSymmetric(normals.map((row) => row.map((entry) => entry[p])));
    const slope = slopes.map((entry) => entry[p]);
    return inverse ? multiply([slope], multiply(inverse, slope))[0] : 0;
  });
  return comparison.chiSquare - explained;
}

/** Relative misfits beyond the noise. */
export interface Misfits {
  /** In the curves' shapes. */
  shape: number;
  /** The part of that which is too large for inclusions to cause. */
  unexplained: number;
}

export function misfitsOf(estimate: Estimate): Misfits {
  const { data, comparison } = estimate;
  const shape = data.excessRms(shapeChiSquare(estimate));
  return {
    shape,
    unexplained: Math.max(0, shape - INCLUSIONS_SHARE * data.excessRms(comparison.chiSquare)),
  };
}

export function worstPairs(
  pairs: readonly Pair[],
  data: DataTerm,
  { residuals }: Comparison,
): Pair[] {
  const squares = data.innerByCurve(residuals, residuals);
  const order = range(pairs.length).sort((a, b) => squares[b] - squares[a]);
  return order.slice(0, WORST_PAIRS).map((p) => pairs[p]);
}
