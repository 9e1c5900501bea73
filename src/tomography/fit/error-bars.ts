import { sum } from "d3-array";
import { invertSymmetric } from "../../core/small-matrix.js";
import type { Estimate } from "./least-squares.js";

/**
 * A misfit beyond the noise is taken to be spread over this many shapes. The fit has absorbed as
 * much again along each of its own parameters, unseen.
 */
const SHAPES_OF_MISFIT = 12;

/**
 * The standard error of each fitted parameter: the largest of what the noise, the disagreement
 * between pairs and the unexplained misfit imply. Infinity if the curves do not determine them.
 */
export function standardErrors({ data, comparison, jacobian }: Estimate): number[] {
  const inverse = invertSymmetric(jacobian.map((a) => jacobian.map((b) => data.inner(a, b))));
  if (!inverse) return jacobian.map(() => Infinity);
  const { weights, observations } = data;
  const { residuals, chiSquare } = comparison;
  return inverse.map((row, k) => {
    // How far the parameter moves for a change in each gate, over that gate's weight.
    const influence = new Float64Array(weights.length);
    let noise = 0;
    for (let i = 0; i < weights.length; i++) {
      if (weights[i] === 0) continue;
      for (let j = 0; j < row.length; j++) influence[i] += row[j] * jacobian[j][i];
      noise += (weights[i] * influence[i]) ** 2 * observations.variances[i];
    }
    const pulls = data.innerByCurve(influence, residuals);
    const spare = pulls.length - jacobian.length;
    const disagreement = spare > 0 ? (sum(pulls, (pull) => pull ** 2) * pulls.length) / spare : 0;
    const unseen = (row[k] * data.excess(chiSquare)) / SHAPES_OF_MISFIT;
    return Math.sqrt(Math.max(noise + unseen, disagreement));
  });
}
