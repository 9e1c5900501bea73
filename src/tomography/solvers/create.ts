import { LumitauError } from "../../core/errors.js";
import { option, words, type Message } from "../../core/message.js";
import type { Doubles } from "../../wasm/arena.js";
import { allocateStencil } from "../../wasm/stencil.js";
import { addScaled } from "../../wasm/vector.js";
import type { Compute } from "../../workers/compute.js";
import { nodeLayoutOf } from "../domain/grid.js";
import type { Medium, Problem } from "../domain/problem.js";
import { requireTable } from "../domain/limits.js";
import { makeBatches, type Batch } from "./batches.js";
import { exactSchemes } from "./exact.js";
import { implicitSchemes } from "./implicit.js";
import { Operator, type Assembly } from "./operator.js";
import type { Piece, Scheme, OperatorSpectrum } from "./scheme.js";
import type { ForwardSolution, Solver, SolverOptions, SolverPlan } from "./solver.js";

const DEFAULT_TOLERANCE = 1e-4;
const SECONDS_PER_NODE_SWEEP = 3e-9;
const ADJOINT_OVER_FORWARD = 2.3;

/** Checks the options of untyped callers, and fills in the defaults. */
export function checkSolverOptions({
  solver = "exact",
  substeps,
}: SolverOptions): Required<SolverOptions> {
  const fault = (message: Message) => new LumitauError("invalid-option", message);
  if (solver !== "exact" && solver !== "implicit")
    throw fault(words`${option("solver")} is ${String(solver)}. Give exact or implicit.`);
  if (substeps !== undefined && !(Number.isInteger(substeps) && substeps >= 1)) {
    throw fault(
      words`${option("substeps")} is ${String(substeps)}. Give a whole number of 1 or more.`,
    );
  }
  if (solver === "exact" && (substeps ?? 1) > 1) {
    throw fault(
      words`${option("substeps")} belongs to the implicit ${option("solver")}; the exact one takes no steps. Leave it out, or choose implicit.`,
    );
  }
  return { solver, substeps: substeps ?? 1 };
}

/** A solver for the plan's pairs. It refuses a job that cannot fit. */
export function createSolver(compute: Compute, problem: Problem, plan: SolverPlan): Solver {
  return new GridSolver(compute, problem, plan);
}

class GridSolver implements Solver {
  readonly #compute: Compute;
  readonly #problem: Problem;
  readonly #plan: SolverPlan;
  readonly #operator: Operator;
  readonly #batches: Batch[];
  readonly #schemeFor: (spectrum: OperatorSpectrum) => Scheme;

  constructor(compute: Compute, problem: Problem, plan: SolverPlan) {
    const { solver, substeps } = checkSolverOptions(plan);
    const { background = problem.background, tolerance = DEFAULT_TOLERANCE } = plan;
    this.#compute = compute;
    this.#problem = problem;
    this.#plan = plan;
    this.#operator = new Operator(compute.workspace, problem, background);
    this.#batches = makeBatches(problem, plan.pairs, background, this.#operator.inverseRoots);
    this.#schemeFor =
      solver === "exact"
        ? exactSchemes(problem, { ...plan, tolerance }, this.#batches.length)
        : implicitSchemes(problem, { ...plan, substeps });
  }

  async forward(medium: Medium): Promise<ForwardSolution> {
    const assembly = this.#operator.assemble(medium, this.#schemeFor);
    const { basis } = assembly.scheme;
    const { length } = basis;
    const pairCount = this.#plan.pairs.length;
    requireTable(
      [pairCount, "pairs"],
      [length, "terms in time"],
      "Use fewer pairs, a shorter time or a coarser domain.spacing.",
    );
    const values = new Float64Array(pairCount * length);
    await this.#runBatches(assembly, 1, (piece) => {
      const { rows } = piece.batch;
      const traces = piece.recorder.zeros(Float64Array, rows.length * length);
      const finish = assembly.scheme.forward(piece, traces);
      const read = piece.recorder.read(traces);
      return () => {
        finish();
        const own = read();
        rows.forEach((row, i) =>
          values.set(own.subarray(i * length, (i + 1) * length), row * length),
        );
      };
    });
    return {
      basis,
      values,
      groups: this.#batches.map(({ rows }) => rows),
      adjoint: (byTrace) => this.#adjoint(assembly, byTrace),
      adjointByGroup: (byTrace, take) =>
        this.#reverse(assembly, byTrace, (sums, group) =>
          take(this.#operator.differentiate(assembly, sums), group),
        ),
    };
  }

  #adjoint(assembly: Assembly, byTrace: Float64Array): Promise<Medium> {
    const { workspace } = this.#compute;
    return workspace.scopeAsync(async () => {
      const total = workspace.zeros(Float64Array, 2 * this.#problem.grid.nodeCount);
      await this.#reverse(assembly, byTrace, (sums) => addScaled(workspace, total, sums, 1));
      return this.#operator.differentiate(assembly, total);
    });
  }

  #reverse(
    assembly: Assembly,
    byTrace: Float64Array,
    take: (sums: Doubles, group: number) => void,
  ): Promise<void> {
    const { workspace } = this.#compute;
    const { length } = assembly.scheme.basis;
    return this.#runBatches(assembly, ADJOINT_OVER_FORWARD, (piece) => {
      const { recorder, batch } = piece;
      const own = new Float64Array(batch.rows.length * length);
      batch.rows.forEach((row, i) =>
        own.set(byTrace.subarray(row * length, (row + 1) * length), i * length),
      );
      const sums = recorder.zeros(Float64Array, 2 * this.#problem.grid.nodeCount);
      const finish = assembly.scheme.adjoint(piece, recorder.copyIn(own), sums);
      const read = recorder.read(sums);
      return () => {
        finish();
        workspace.scope(() => take(workspace.copyIn(read()), this.#batches.indexOf(batch)));
      };
    });
  }

  #runBatches(
    { scheme, stencil }: Assembly,
    cost: number,
    record: (piece: Piece) => () => void,
  ): Promise<void> {
    const layout = nodeLayoutOf(this.#problem.grid);
    const count = this.#batches.length;
    return this.#compute.pool.run({
      count,
      estimatedSeconds: cost * count * scheme.sweeps * layout.count * SECONDS_PER_NODE_SWEEP,
      stage: this.#plan.stage,
      record: (recorder, index) =>
        record({
          recorder,
          stencil: allocateStencil(recorder, layout, stencil),
          batch: this.#batches[index],
        }),
    });
  }
}
