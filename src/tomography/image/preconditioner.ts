import type { Doubles } from "../../wasm/arena.js";
import { divideValues, multiplyValues } from "../../wasm/inverse.js";
import { addScaled, clear, copy, dotProduct, scaleVector } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Prior } from "./prior.js";

/** Each step reaches one node further. Smoothing over more than this only makes the optimiser overshoot. */
const REACH_MM = 5.5;
const STEPS = { min: 4, max: 20 };
const RESIDUAL_SHARE = 0.02;

/**
 * Replaces `vector` by a rough solution of (prior's stiffness + diag(`dataCurvature`)) x = vector,
 * by linear conjugate gradients. It costs little beside a sweep of the light, and it leaves the
 * optimiser only the data's own structure to learn.
 */
export function solveStiffness(
  workspace: Workspace,
  prior: Prior,
  { dataCurvature, spacingMm }: { dataCurvature: Doubles; spacingMm: number },
  vector: Doubles,
): void {
  const steps = Math.min(Math.max(Math.ceil(REACH_MM / spacingMm), STEPS.min), STEPS.max);
  workspace.scope(() => {
    const [diagonal, residual, scaled, direction] = Array.from({ length: 4 }, () =>
      workspace.zeros(Float64Array, vector.length),
    );
    copy(workspace, diagonal, dataCurvature);
    addScaled(workspace, diagonal, prior.diagonal, 1);
    copy(workspace, residual, vector);
    clear(workspace, vector);
    let [firstNorm, lastNorm] = [0, Infinity];
    for (let step = 0; step < steps; step++) {
      divideValues(workspace, scaled, residual, diagonal);
      const norm = dotProduct(workspace, residual, scaled);
      firstNorm ||= norm;
      if (!(norm > RESIDUAL_SHARE ** 2 * firstNorm)) break;
      scaleVector(workspace, direction, norm / lastNorm);
      addScaled(workspace, direction, scaled, 1);
      const forces = scaled;
      multiplyValues(workspace, forces, dataCurvature, direction);
      prior.addForces(forces, direction);
      const length = norm / dotProduct(workspace, direction, forces);
      addScaled(workspace, vector, direction, length);
      addScaled(workspace, residual, forces, -length);
      lastNorm = norm;
    }
  });
}
