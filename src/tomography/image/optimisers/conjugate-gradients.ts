import { addScaled, copy, dotProduct, scaleVector } from "../../../wasm/vector.js";
import { searchLine } from "./line-search.js";
import type { Optimiser } from "./objective.js";

/** Conjugacy needs each step to end near the minimum along its line. */
const LINE_TOLERANCE = 0.1;

/** Nonlinear conjugate gradients, with Polak and Ribière's rule, restarted where that fails. */
export const conjugateGradients: Optimiser = async function* (workspace, objective, point) {
  const vector = () => workspace.zeros(Float64Array, point.length);
  const [gradient, scaled, direction] = [vector(), vector(), vector()];
  let evaluation = await objective.evaluate(point);
  let [lastNorm, lastDecrease] = [Infinity, 0];
  for (;;) {
    yield evaluation;
    await evaluation.gradient(gradient);
    const overlap = dotProduct(workspace, gradient, scaled);
    copy(workspace, scaled, gradient);
    objective.precondition(scaled);
    const norm = dotProduct(workspace, gradient, scaled);
    const share = Math.max(0, (norm - overlap) / lastNorm);
    const isDownhill = share * dotProduct(workspace, gradient, direction) < norm;
    scaleVector(workspace, direction, isDownhill ? share : 0);
    addScaled(workspace, direction, scaled, -1);
    const slope = dotProduct(workspace, gradient, direction);
    const ray = { point, direction, value: evaluation.value, slope };
    const found = await searchLine(
      workspace,
      objective,
      ray,
      lastDecrease / slope || 1,
      LINE_TOLERANCE,
    );
    if (!found) return;
    [evaluation, lastNorm, lastDecrease] = [found.evaluation, norm, found.step * slope];
  }
};
