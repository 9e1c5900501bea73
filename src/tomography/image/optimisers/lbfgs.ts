import { byteLengthOf, type Doubles } from "../../../wasm/arena.js";
import { addScaled, copy, dotProduct, scaleVector } from "../../../wasm/vector.js";
import type { Workspace } from "../../../wasm/workspace.js";
import { searchLine } from "./line-search.js";
import type { Optimiser } from "./objective.js";

/** One step, the change of the gradient over it, and their inner product. */
interface Secant {
  move: Doubles;
  change: Doubles;
  curvature: number;
}

const MAX_SECANTS = 60;
const MIN_SECANTS = 4;
/** Fitting the scale costs a solve with the preconditioner, and after the first steps it changes slowly. */
const STEPS_PER_SCALE = 5;
/** The latest step overstates the curvature in new directions, and the preconditioner understates it. */
const SCALE_EXPONENT = 0.65;
const HISTORY_BYTES = 256 * 2 ** 20;

/** Limited-memory BFGS, starting at each step from the objective's preconditioner. */
export const lbfgs: Optimiser = async function* (workspace, objective, point) {
  const vector = () => workspace.allocate(Float64Array, point.length);
  const affordable = Math.floor(HISTORY_BYTES / (2 * byteLengthOf(point)));
  const capacity = Math.max(MIN_SECANTS, Math.min(MAX_SECANTS, affordable));
  const [gradient, direction] = [vector(), vector()];
  const history: Secant[] = [];
  const spare: Secant[] = [];
  let evaluation = await objective.evaluate(point);
  yield evaluation;
  await evaluation.gradient(gradient);
  let scale = 1;
  for (let step = 0; ; step++) {
    copy(workspace, direction, gradient);
    applyInverseHessian(workspace, history, direction, () => {
      objective.precondition(direction);
      scaleVector(workspace, direction, scale);
    });
    scaleVector(workspace, direction, -1);
    const slope = dotProduct(workspace, gradient, direction);
    const ray = { point, direction, value: evaluation.value, slope };
    const found = await searchLine(workspace, objective, ray, 1);
    if (!found) return;
    evaluation = found.evaluation;
    yield evaluation;

    if (history.length === capacity) spare.push(...history.splice(0, 1));
    const secant = spare.pop() ?? { move: vector(), change: vector(), curvature: 0 };
    copy(workspace, secant.move, direction);
    scaleVector(workspace, secant.move, found.step);
    copy(workspace, secant.change, gradient);
    await evaluation.gradient(gradient);
    scaleVector(workspace, secant.change, -1);
    addScaled(workspace, secant.change, gradient, 1);
    secant.curvature = dotProduct(workspace, secant.move, secant.change);
    (secant.curvature > 0 ? history : spare).push(secant);
    if (secant.curvature > 0 && (step < STEPS_PER_SCALE || step % STEPS_PER_SCALE === 0)) {
      copy(workspace, direction, secant.change);
      objective.precondition(direction);
      const fitted = secant.curvature / dotProduct(workspace, direction, secant.change);
      scale = objective.isPreconditionerToScale ? fitted ** SCALE_EXPONENT : fitted;
    }
  }
};

/** The two-loop recursion. `applyInitial` applies the first guess of the inverse to `vector`. */
function applyInverseHessian(
  workspace: Workspace,
  history: readonly Secant[],
  vector: Doubles,
  applyInitial: () => void,
): void {
  const shares = history.toReversed().map(({ move, change, curvature }) => {
    const share = dotProduct(workspace, move, vector) / curvature;
    addScaled(workspace, vector, change, -share);
    return share;
  });
  applyInitial();
  for (const [k, { move, change, curvature }] of history.entries()) {
    const share = shares[history.length - 1 - k];
    addScaled(workspace, vector, move, share - dotProduct(workspace, change, vector) / curvature);
  }
}
