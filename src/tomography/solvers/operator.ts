import { LumitauError } from "../../core/errors.js";
import type { Doubles } from "../../wasm/arena.js";
import {
  assembleOperator,
  differentiateOperator,
  rootDiffusion,
  weighCells,
  type OperatorGeometry,
} from "../../wasm/diffusion/operator.js";
import { boundSpectrum, scaleStencil } from "../../wasm/stencil.js";
import { dotProduct } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import { nodeLayoutOf } from "../domain/grid.js";
import { diffusionMm, type Coefficients, type Medium, type Problem } from "../domain/problem.js";
import type { Scheme, OperatorSpectrum } from "./scheme.js";

/** One medium's operator, scaled for the scheme that was chosen for it. */
export interface Assembly {
  scheme: Scheme;
  stencil: Float64Array;
  /** sqrt(D) at each node. */
  roots: Float64Array;
}

/** The diffusion operator on a problem's grid. It holds nothing in the workspace between calls. */
export class Operator {
  /** 1/sqrt(mass) of each cell, or 0 outside the domain. */
  readonly inverseRoots: Float64Array;
  readonly #workspace: Workspace;
  readonly #problem: Problem;
  readonly #wholeVolume: number;

  constructor(workspace: Workspace, problem: Problem, background: Coefficients) {
    this.#workspace = workspace;
    this.#problem = problem;
    const reach = (2 * problem.boundaryA * diffusionMm(background)) / problem.grid.spacingMm;
    [this.inverseRoots, this.#wholeVolume] = workspace.scope(() => {
      const volume = workspace.copyIn(problem.cells.volume);
      const ones = workspace.allocate(Float64Array, volume.length);
      workspace.view(ones).fill(1);
      const weights = weighCells(
        workspace,
        { volume, ...this.#cells() },
        nodeLayoutOf(problem.grid),
        reach,
      );
      return [workspace.copyOut(weights), dotProduct(workspace, volume, ones)] as const;
    });
  }

  assemble(medium: Medium, choose: (spectrum: OperatorSpectrum) => Scheme): Assembly {
    const workspace = this.#workspace;
    return workspace.scope(() => {
      const mua = workspace.copyIn(medium.mua);
      const { roots, leastMua } = rootDiffusion(workspace, mua, workspace.copyIn(medium.musp));
      if (Number.isNaN(leastMua)) {
        throw new LumitauError(
          "invalid-input",
          "The medium has a coefficient that is negative, infinite or not a number.",
        );
      }
      const stencil = assembleOperator(workspace, this.#geometry(), mua, roots);
      const volume = workspace.copyIn(this.#problem.cells.volume);
      const meanOf = (values: Doubles) => dotProduct(workspace, volume, values) / this.#wholeVolume;
      const scheme = choose({
        lowest: leastMua,
        highest: boundSpectrum(workspace, stencil),
        meanMua: meanOf(mua),
        meanDiffusionMm: meanOf(roots) ** 2,
      });
      scaleStencil(workspace, stencil, scheme.scale, scheme.shift);
      return {
        scheme,
        stencil: workspace.copyOut(stencil.values),
        roots: workspace.copyOut(roots),
      };
    });
  }

  /** Turns the `sums` of an adjoint run into derivatives by the coefficients. */
  differentiate({ scheme, stencil, roots }: Assembly, sums: Doubles): Medium {
    const workspace = this.#workspace;
    return workspace.scope(() => {
      const { mua, musp } = differentiateOperator(workspace, this.#geometry(), {
        sums,
        stencil: workspace.copyIn(stencil),
        scale: scheme.scale,
        roots: workspace.copyIn(roots),
      });
      return { mua: workspace.copyOut(mua), musp: workspace.copyOut(musp) };
    });
  }

  #cells() {
    const { apertures, surface, depth } = this.#problem.cells;
    const workspace = this.#workspace;
    return {
      apertures: workspace.copyIn(apertures),
      surface: workspace.copyIn(surface),
      depth: workspace.copyIn(depth),
    };
  }

  #geometry(): OperatorGeometry {
    const { grid, boundaryA } = this.#problem;
    const inverseRoots = this.#workspace.copyIn(this.inverseRoots);
    return {
      ...this.#cells(),
      inverseRoots,
      layout: nodeLayoutOf(grid),
      spacingMm: grid.spacingMm,
      boundaryA,
    };
  }
}
