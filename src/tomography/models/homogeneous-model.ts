import { min } from "d3-array";
import type { CurveMap } from "../measurements/sampling/curve-map.js";
import { chosenSolver, gateMap, type Experiment } from "../measurements/experiment.js";
import { rowOf } from "../measurements/gates.js";
import { separationMm, uniformMedium, type Coefficients } from "../domain/problem.js";
import type { Traces } from "../solvers/solver.js";
import { boxSolution } from "./box-solution.js";
import { LogTimeBasis } from "./log-time-basis.js";
import { GridSolution } from "./grid-solution.js";

/** A homogeneous medium, and how much later the curves' clock reads than the response's. */
export interface Trial extends Coefficients {
  shiftNs: number;
}

/** Light arrives no sooner than the square of the distance times this, in any turbid medium. */
const EARLIEST_NS_PER_MM2 = 3e-5;
const EARLIEST_SHARE_OF_HORIZON = 1e-4;
/** Curves are kept above this share of their peak, so that even a poor trial has a logarithm. */
const FAINTEST_SHARE = 1e-7;

/** The curves of homogeneous media, quickly enough to fit. They have no grid's error, unless `simulated`. */
export class HomogeneousModel {
  readonly #experiment: Experiment;
  readonly #map: CurveMap;
  readonly #basis: LogTimeBasis;
  readonly #grid?: GridSolution;

  constructor(experiment: Experiment, kind: "exact" | "simulated" = "exact") {
    const { problem, pairs, givenShiftNs, shiftReachNs } = experiment;
    this.#experiment = experiment;
    this.#map = gateMap(experiment, givenShiftNs, shiftReachNs);
    const { horizonNs } = this.#map;
    const nearestMm = min(pairs, (pair) => separationMm(problem, pair)) ?? 0;
    const firstNs = Math.max(
      EARLIEST_NS_PER_MM2 * nearestMm ** 2,
      EARLIEST_SHARE_OF_HORIZON * horizonNs,
    );
    this.#basis = new LogTimeBasis(Math.min(firstNs, horizonNs / 50), horizonNs);
    if (kind === "simulated" || !problem.isBox)
      this.#grid = new GridSolution(experiment, this.#basis, kind);
  }

  /** False for the closed form of a box. */
  get hasGrid(): boolean {
    return this.#grid !== undefined;
  }

  /** Makes the model exact near a medium. Returns false if it already was, as a box always is. */
  async adapt(medium: Coefficients): Promise<boolean> {
    return (await this.#grid?.adapt(medium)) ?? false;
  }

  traces(medium: Coefficients): Traces {
    const { problem, pairs } = this.#experiment;
    // Until a mask has been solved, the box around it serves to find where to start.
    const values =
      this.#grid?.at(medium) ?? boxSolution(problem, pairs, this.#basis.timesNs, medium);
    return { basis: this.#basis, values };
  }

  /** The value in each gate, pair after pair. */
  curves(trial: Trial): Float64Array {
    return this.#gated(this.traces(trial), trial.shiftNs);
  }

  /** The logarithm of the chosen solver's curves, on the setup's grid, over this model's. */
  async gridError(trial: Trial): Promise<Float64Array> {
    const { compute, problem } = this.#experiment;
    const onGrid = await compute.workspace.scopeAsync(async () => {
      const solver = chosenSolver(this.#experiment, {
        background: trial,
        horizonNs: this.#map.horizonNs,
        expectsAdjoint: false,
      });
      return this.#gated(await solver.forward(uniformMedium(problem.grid, trial)), trial.shiftNs);
    });
    return this.curves(trial).map((exact, i) => Math.log(onGrid[i] / exact));
  }

  #gated(traces: Traces, shiftNs: number): Float64Array {
    const { pairs, givenShiftNs } = this.#experiment;
    const values = this.#map.apply(traces, shiftNs - givenShiftNs);
    for (const p of pairs.keys()) {
      const curve = rowOf(values, values.length / pairs.length, p);
      let peak = 1e-200;
      for (const value of curve) if (value > peak) peak = value;
      const faintest = FAINTEST_SHARE * peak;
      for (let gate = 0; gate < curve.length; gate++)
        if (!(curve[gate] > faintest)) curve[gate] = faintest;
    }
    return values;
  }
}
