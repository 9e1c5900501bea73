import type { Doubles } from "../../../wasm/arena.js";
import { largestMagnitude } from "../../../wasm/inverse.js";
import { addScaled } from "../../../wasm/vector.js";
import type { Workspace } from "../../../wasm/workspace.js";
import type { Evaluation, Objective } from "./objective.js";

/** A downhill direction from a point. */
export interface Ray {
  /** It is moved along the ray. */
  point: Doubles;
  direction: Doubles;
  /** The objective at the point, and its derivative along the direction. */
  value: number;
  slope: number;
}

/** No contrast changes by more than this in one step. */
const LONGEST_MOVE = 0.5;
const SUFFICIENT_DECREASE = 1e-4;
const MAX_TRIALS = 12;

/**
 * Moves the point to where the objective is clearly lower, trying `firstStep` first. With a
 * `tolerance`, it goes on until the step is that close to the minimum of a fitted parabola. If it
 * finds no lower point, it leaves the point where it was and returns undefined.
 */
export async function searchLine<E extends Evaluation>(
  workspace: Workspace,
  objective: Objective<E>,
  { point, direction, value, slope }: Ray,
  firstStep: number,
  tolerance = Infinity,
): Promise<{ evaluation: E; step: number } | undefined> {
  if (!(slope < 0)) return undefined;
  const longest = LONGEST_MOVE / largestMagnitude(workspace, direction);
  let [step, moved, refinements] = [Math.min(firstStep, longest), 0, 0];
  for (let trial = 0; trial < MAX_TRIALS; trial++) {
    addScaled(workspace, point, direction, step - moved);
    moved = step;
    const evaluation = await objective.evaluate(point);
    const bend = evaluation.value - value - slope * step;
    const vertex = bend > 0 ? (-slope * step ** 2) / (2 * bend) : Infinity;
    const next = Math.min(Math.max(vertex, step / 10), 4 * step, longest);
    const isLower = evaluation.value <= value + SUFFICIENT_DECREASE * slope * step;
    if (isLower && (Math.abs(next / step - 1) <= tolerance || refinements++ === 2)) {
      return { evaluation, step };
    }
    step = next;
  }
  addScaled(workspace, point, direction, -moved);
  return undefined;
}
