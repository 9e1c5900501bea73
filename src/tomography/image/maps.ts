import { greatest, median } from "d3-array";
import type { Volume } from "../../core/images.js";

import type { Doubles } from "../../wasm/arena.js";
import { divideValues, mapOfPlane, type Both, type Labels } from "../../wasm/inverse.js";
import { addScaled, copy } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Pair } from "../curves/types.js";
import { weightsBelow } from "../domain/interpolation.js";
import { cropToDeclared } from "../domain/open-walls.js";
import type { Coefficients, Problem } from "../domain/problem.js";
import { timeUnitNs } from "../setup/units.js";

const DEVIATIONS_PER_MAD = 1.4826;

/** Turns planes in mm and ns into maps in the setup's units, on its declared grid. */
export class Mapper {
  readonly #workspace: Workspace;
  readonly #problem: Problem;
  readonly #labels: Labels;

  constructor(workspace: Workspace, problem: Problem, labels: Labels) {
    this.#workspace = workspace;
    this.#problem = problem;
    this.#labels = labels;
  }

  of(plane: Doubles, factor = 1): Volume {
    const [width, height, depth] = this.#problem.declared.shape;
    const map = mapOfPlane(this.#workspace, plane, this.#labels, factor);
    return { data: cropToDeclared(this.#problem, map), width, height, depth };
  }

  coefficients({ mua, musp }: Both<Doubles>): Both<Volume> {
    const { lengthUnitMm } = this.#problem;
    return { mua: this.of(mua, lengthUnitMm), musp: this.of(musp, lengthUnitMm) };
  }

  /** The coefficients at the node of each of the pairs' fibres. */
  underFibres(planes: Both<Doubles>, pairs: readonly Pair[]): Coefficients[] {
    const { sources, detectors, lengthUnitMm } = this.#problem;
    const fibres = new Set(
      pairs.flatMap((pair) => [sources[pair.source - 1], detectors[pair.detector - 1]]),
    );
    return [...fibres].flatMap((fibre) => {
      const nearest = greatest(weightsBelow(this.#problem, fibre, 0) ?? [], ({ weight }) => weight);
      if (!nearest) return [];
      const at = (plane: Doubles) => this.#workspace.view(plane)[nearest.index] * lengthUnitMm;
      return { mua: at(planes.mua), musp: at(planes.musp) };
    });
  }

  /** D c0 / n. */
  diffusion({ mua, musp }: Both<Doubles>): Volume {
    const workspace = this.#workspace;
    const { setup, speedMmPerNs, lengthUnitMm } = this.#problem;

    return workspace.scope(() => {
      const [transport, result] = [0, 1].map(() => workspace.allocate(Float64Array, mua.length));
      copy(workspace, transport, mua);
      addScaled(workspace, transport, musp, 1);
      workspace.view(result).fill(speedMmPerNs / 3);
      divideValues(workspace, result, result, transport);
      return this.of(result, timeUnitNs(setup) / lengthUnitMm ** 2);
    });
  }
}

/** The level about which a map varies, and how widely, both unmoved by inclusions. */
export function levelOf({ data }: Volume): { level: number; spread: number } {
  const level = median(data) ?? NaN;
  return {
    level,
    spread: DEVIATIONS_PER_MAD * (median(data, (value) => Math.abs(value - level)) ?? NaN),
  };
}
