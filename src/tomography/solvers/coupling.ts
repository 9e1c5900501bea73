// How fibres meet the grid: light goes in and is read between nodes, never rounded to one.
import { LumitauError } from "../../core/errors.js";
import { weightsBelow } from "../domain/interpolation.js";
import type { Corner } from "../domain/grid.js";
import type { Coefficients, Problem } from "../domain/problem.js";
import { lengthUnitOf, wordLength } from "../setup/wording.js";

/** The nodes' shares of a source, which is a point one transport length below its fibre. */
export function sourceWeights(problem: Problem, source: number, { musp }: Coefficients): Corner[] {
  const weights = weightsBelow(problem, problem.sources[source - 1], 1 / musp);
  if (weights) return weights;
  throw new LumitauError(
    "invalid-input",
    `Source ${source} emits 1/musp = ${wordLength(lengthUnitOf(problem), 1 / musp)} below the surface, which is outside the domain. Check medium.musp and the units.`,
  );
}

/** The weights that take the nodes' fluence to that at a detector. */
export function detectorWeights(problem: Problem, detector: number): Corner[] {
  const weights = weightsBelow(problem, problem.detectors[detector - 1], 0);
  if (weights) return weights;
  throw new LumitauError(
    "invalid-input",
    `Detector ${detector} touches a part of the domain that is too thin for the grid. Use a finer domain.spacing.`,
  );
}
