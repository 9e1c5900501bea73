import type { Doubles } from "../../../wasm/arena.js";
import type { Workspace } from "../../../wasm/workspace.js";

/** The objective at one point. It holds until the next evaluation. */
export interface Evaluation {
  /** Infinity where the objective is not defined. */
  value: number;
  /** Computes the gradient, which costs several times what the value does. */
  gradient(into: Doubles): Promise<void>;
}

/** A function to minimise. */
export interface Objective<E extends Evaluation> {
  evaluate(point: Doubles): Promise<E>;
  /** Applies a rough inverse of the Hessian at the latest gradient's point, in place. */
  precondition(vector: Doubles): void;
  /** False if that inverse has the right shape only, and any size. */
  readonly isPreconditionerToScale: boolean;
}

/**
 * Moves `point` downhill in place. It yields the evaluation at the start and after each step, and
 * ends when it finds no lower point.
 */
export type Optimiser = <E extends Evaluation>(
  workspace: Workspace,
  objective: Objective<E>,
  point: Doubles,
) => AsyncGenerator<E, void>;
