// The paper's scheme: (I + c Δt A) u(n) = u(n−1), solved by Bi-CGSTAB at each step.
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { subBlock, type Doubles } from "../../wasm/arena.js";
import { copyTapsIn, correlateTaps, injectTaps, readTaps } from "../../wasm/diffusion/taps.js";
import {
  allocateField,
  BiCgStab,
  hasConverged,
  LANES,
  sweepAndCorrelate,
} from "../../wasm/stencil.js";
import { copy } from "../../wasm/vector.js";
import type { Problem } from "../domain/problem.js";
import { requireRoom } from "../domain/limits.js";
import { correlatePulse, injectPulse } from "./batches.js";
import type { Piece, Scheme, OperatorSpectrum } from "./scheme.js";
import type { SolverPlan, TimeBasis } from "./solver.js";

/** A residual is a share of all the light, and a far detector sees very little of that. */
const RESIDUAL = 1e-12;
const MAX_STEPS = 100_000;
/** The adjoint holds as many steps as fit in this, and at least the square root of their number. */
const HISTORY_BYTES = 64 * 2 ** 20;
const NODE_BYTES = 8 * LANES;

/** Straight lines between the time steps. */
function stepBasis(stepNs: number, steps: number): TimeBasis {
  return {
    length: steps + 1,
    weightsAt(timeNs) {
      const weights = new Float64Array(steps + 1);
      if (timeNs <= 0) return weights;
      const position = Math.min(timeNs / stepNs, steps);
      const before = Math.min(Math.floor(position), steps - 1);
      weights.set([before + 1 - position, position - before], before);
      return weights;
    },
  };
}

/** Backward Euler steps for one medium after another. */
export function implicitSchemes(
  problem: Problem,
  plan: SolverPlan & { substeps: number },
): (spectrum: OperatorSpectrum) => Scheme {
  const stepNs = plan.stepNs / plan.substeps;
  const steps = Math.max(Math.ceil(plan.horizonNs / stepNs - 1e-9), 1);
  if (steps > MAX_STEPS) {
    throw new LumitauError(
      "too-large",
      words`The implicit solver would take ${steps} steps, and the limit is ${MAX_STEPS}. Use fewer ${option("substeps")}, or the exact ${option("solver")}.`,
    );
  }
  const fitting = Math.floor(HISTORY_BYTES / (NODE_BYTES * problem.grid.nodeCount));
  const segment = Math.min(Math.max(Math.ceil(Math.sqrt(steps)), fitting), steps);
  // Two threads may each hold a segment and the starts of all the segments.
  if (plan.expectsAdjoint ?? true)
    requireRoom(problem, 2 * NODE_BYTES * (segment + steps / segment));
  const basis = stepBasis(stepNs, steps);
  const scale = problem.speedMmPerNs * stepNs;
  return ({ highest }) => {
    const rootCondition = Math.sqrt(1 + scale * highest);
    // Twice what conjugate gradients could need, with half as many products in each iteration.
    const maxIterations = 20 + Math.ceil(rootCondition * Math.log((2 * rootCondition) / RESIDUAL));
    const course = { steps, segment, maxIterations };
    return {
      basis,
      scale,
      shift: 1,
      sweeps: steps * maxIterations,
      forward: (piece, traces) => stepForward(new Stepper(piece, course), traces),
      adjoint: (piece, byTrace, sums) => stepBack(new Stepper(piece, course), byTrace, sums),
    };
  };
}

interface Course {
  steps: number;
  /** The steps that the adjoint holds at once. */
  segment: number;
  maxIterations: number;
}

class Stepper {
  readonly piece: Piece;
  readonly course: Course;
  readonly solver: BiCgStab;
  readonly #states: (() => Float64Array)[] = [];

  constructor(piece: Piece, course: Course) {
    this.piece = piece;
    this.course = course;
    this.solver = new BiCgStab(piece.recorder, piece.stencil);
  }

  field(): Doubles {
    return allocateField(this.piece.recorder, this.piece.stencil);
  }

  /** Takes `field` one step on, from `from` if that is given. */
  step(field: Doubles, from?: Doubles): void {
    const { recorder } = this.piece;
    if (from) copy(recorder, field, from);
    this.solver.solve(field, RESIDUAL, this.course.maxIterations);
    this.#states.push(recorder.read(this.solver.state));
  }

  /** Call it once the piece has run. */
  requireConvergence(): void {
    if (this.#states.every((state) => hasConverged(state()))) return;
    throw new LumitauError(
      "no-convergence",
      words`Bi-CGSTAB did not converge in ${this.course.maxIterations} iterations. Use more ${option("substeps")}, or the exact ${option("solver")}.`,
    );
  }
}

function stepForward(stepper: Stepper, traces: Doubles): () => void {
  const { recorder, batch } = stepper.piece;
  const { steps } = stepper.course;
  const detectors = copyTapsIn(recorder, batch.detectors);
  const light = stepper.field();
  injectPulse(recorder, batch, light);
  for (let n = 0; n <= steps; n++) {
    if (n > 0) stepper.step(light);
    readTaps(recorder, detectors, light, { values: subBlock(traces, n), stride: steps + 1 });
  }
  return () => stepper.requireConvergence();
}

/** The light at the start of each segment. */
function segmentStarts(stepper: Stepper): Doubles[] {
  const { steps, segment } = stepper.course;
  const starts = Array.from({ length: Math.ceil(steps / segment) }, () => stepper.field());
  injectPulse(stepper.piece.recorder, stepper.piece.batch, starts[0]);
  for (let i = 1; i < starts.length; i++) {
    for (let n = 0; n < segment; n++) stepper.step(starts[i], n === 0 ? starts[i - 1] : undefined);
  }
  return starts;
}

/** These steps cannot be undone, so each segment is run again before the adjoint goes back over it. */
function stepBack(stepper: Stepper, byTrace: Doubles, sums: Doubles): () => void {
  const { recorder, stencil, batch } = stepper.piece;
  const { steps, segment } = stepper.course;
  const detectors = copyTapsIn(recorder, batch.detectors);
  const starts = segmentStarts(stepper);
  const history = Array.from({ length: segment }, () => stepper.field());
  const adjoint = stepper.field();
  for (let i = starts.length - 1; i >= 0; i--) {
    const length = Math.min(segment, steps - i * segment);
    for (let n = 0; n < length; n++) stepper.step(history[n], n === 0 ? starts[i] : history[n - 1]);
    for (let n = length - 1; n >= 0; n--) {
      const column = { values: subBlock(byTrace, i * segment + n + 1), stride: steps + 1 };
      const partner = history[n];
      injectTaps(recorder, detectors, adjoint, column, -1);
      stepper.step(adjoint);
      sweepAndCorrelate(recorder, stencil, {
        next: stepper.solver.spare,
        field: adjoint,
        partner,
        sums,
      });
      correlateTaps(recorder, detectors, { partner, sums }, column, 0.5);
    }
  }
  correlatePulse(recorder, batch, { partner: adjoint, sums }, 0.5);
  return () => stepper.requireConvergence();
}
