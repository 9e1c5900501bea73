import type { Compute } from "../../workers/compute.js";
import type { Pair } from "../curves/types.js";
import type { Problem } from "../domain/problem.js";
import type { TomographyFindings } from "../findings.js";
import { binStepNs } from "../measurements/gates.js";
import type { Recording } from "../measurements/prepare.js";
import { createSolver } from "../solvers/create.js";
import type { Solver, SolverPlan } from "../solvers/solver.js";
import type { ReconstructOptions } from "./options.js";

/** What an image is formed from, beside its baseline. */
export interface Experiment {
  compute: Compute;
  findings: TomographyFindings;
  options: ReconstructOptions;
  problem: Problem;
  recording: Recording;
  pairs: Pair[];
}

/** The solver that the user chose, for the live pairs. */
export function chosenSolver(
  {
    compute,
    problem,
    options,
    recording,
  }: Pick<Experiment, "compute" | "problem" | "options" | "recording">,
  plan: Pick<SolverPlan, "background" | "horizonNs" | "expectsAdjoint" | "tolerance">,
): Solver {
  const { pairs, gates } = recording;
  const { solver, substeps } = options;
  return createSolver(compute, problem, {
    ...plan,
    solver,
    substeps,
    pairs,
    stepNs: binStepNs(gates),
  });
}
