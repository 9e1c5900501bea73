import type { Doubles } from "../../wasm/arena.js";
import {
  addPlanes,
  levelCoefficient,
  mediumFromContrasts,
  multiplyValues,
  type Both,
} from "../../wasm/inverse.js";
import { clear } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Coefficients, Medium } from "../domain/problem.js";
import type { CurveMap } from "../measurements/sampling/curve-map.js";
import type { ForwardSolution, Solver } from "../solvers/solver.js";
import type { CurveResiduals, CurveTerm } from "./curve-term.js";
import type { Evaluation, Objective } from "./optimisers/objective.js";
import { solveStiffness } from "./preconditioner.js";
import type { Prior } from "./prior.js";
import type { Unknowns } from "./results.js";

/** The parts of an image's objective, each of which can be replaced. */
export interface ObjectiveParts {
  solver: Solver;
  map: CurveMap;
  data: CurveTerm;
  prior: Prior;
  /** The medium whose contrasts are 0. */
  baseline: Coefficients;
  unknowns: Unknowns;
  /** An image that stands in for the data term's Hessian in the preconditioner. */
  dataCurvature: Doubles;
  spacingMm: number;
}

export interface ImageEvaluation extends Evaluation {
  solution: ForwardSolution;
  comparison: CurveResiduals;
  prior: number;
}

/**
 * Half the loss plus the prior, as a function of each node's two contrasts x. A coefficient is its baseline
 * times 1 + x above it, and times exp(x) below. A prior on logarithms would let a peak sharpen
 * without end, and one on ratios would let a coefficient fall to nothing at little cost.
 */
export class ImageObjective implements Objective<ImageEvaluation> {
  readonly isPreconditionerToScale: boolean;
  readonly #workspace: Workspace;
  readonly #parts: ObjectiveParts;
  readonly #slopes: Doubles;
  readonly #planes: Both<Doubles>;

  constructor(workspace: Workspace, parts: ObjectiveParts) {
    const { length } = parts.dataCurvature;
    this.#workspace = workspace;
    this.#parts = parts;
    this.isPreconditionerToScale = parts.prior.scale !== undefined;
    this.#slopes = workspace.allocate(Float64Array, length);
    const plane = () => workspace.allocate(Float64Array, length / 2);
    this.#planes = { mua: plane(), musp: plane() };
  }

  /** The coefficients per mm at a point. They hold until the next call. */
  planesAt(point: Doubles): Both<Doubles> {
    mediumFromContrasts(this.#workspace, this.#planes, this.#slopes, point, this.#parts.baseline);
    return this.#planes;
  }

  async evaluate(point: Doubles): Promise<ImageEvaluation> {
    const workspace = this.#workspace;
    const { solver, map, data } = this.#parts;
    const { mua, musp } = this.planesAt(point);
    const solving = solver.forward({ mua: workspace.copyOut(mua), musp: workspace.copyOut(musp) });
    // This thread weighs the prior while the others sweep.
    const prior = this.#parts.prior.evaluate(point);
    const solution = await solving;
    const model = map.apply(solution);
    const comparison = data.compare(model);
    return {
      value: comparison.loss / 2 + prior,
      solution,
      comparison,
      prior,
      gradient: async (into) => {
        const byTrace = map.transpose(solution.basis, data.gradient(model, comparison.residuals));
        this.#assembleGradient(into, point, await solution.adjoint(byTrace));
      },
    };
  }

  precondition(vector: Doubles): void {
    solveStiffness(this.#workspace, this.#parts.prior, this.#parts, vector);
    this.#constrain(vector);
  }

  #assembleGradient(gradient: Doubles, point: Doubles, byMedium: Medium): void {
    const workspace = this.#workspace;
    clear(workspace, gradient);
    workspace.scope(() => {
      const planes = { mua: workspace.copyIn(byMedium.mua), musp: workspace.copyIn(byMedium.musp) };
      addPlanes(workspace, gradient, planes, this.#parts.baseline);
    });
    multiplyValues(workspace, gradient, gradient, this.#slopes);
    this.#parts.prior.addForces(gradient, point);
    this.#constrain(gradient);
  }

  /** A coefficient that is not among the unknowns moves as one. */
  #constrain(image: Doubles): void {
    const { unknowns } = this.#parts;
    if (unknowns !== "both")
      levelCoefficient(this.#workspace, image, unknowns === "mua" ? "musp" : "mua");
  }
}
