// Known regions, each uniform. The grid is solved at one set of coefficients and beside it, and the
// curves' logarithms are continued linearly from there, as they nearly are in both coefficients.
import { cross, max, mean, sum } from "d3-array";
import { accumulate } from "../../fitting/linear.js";
import type { Compute } from "../../workers/compute.js";
import { cornersAround, toSpacings } from "../domain/grid.js";
import type { Partition } from "../domain/partition.js";
import type { Coefficients, Medium, Problem } from "../domain/problem.js";
import { rowOf } from "../measurements/gates.js";
import type { Traces } from "../solvers/solver.js";
import { gridCurves, type CurvesPlan } from "./grid-curves.js";
import { withoutGridError } from "./grid-error.js";
import type { Model } from "./model.js";

export type RegionsPlan = Pick<CurvesPlan, "pairs" | "basis" | "steps">;

/** How the curves follow one coefficient of one region. */
interface Slope {
  /** How far the coefficient is from the anchor's, as a share of it. */
  changeIn(parts: readonly Coefficients[]): number;
  /** The change of the curves' logarithms for a change of 1. */
  values: Float64Array;
  /** The largest change of a curve for a change of 1, as a share of its peak. */
  effect: number;
}

interface Anchor {
  values: Float64Array;
  slopes: Slope[];
}

/** Slopes are differences over this share of a coefficient, which the solver must resolve in a dim region. */
const [STEP, TOLERANCE] = [0.005, 1e-6];
/** Changes of a smaller μa are measured against this share of μs′. */
const MIN_MUA_SHARE = 2e-3;
/** The error of the linear continuation, as a share of a peak, that needs no new solution. */
const MAX_ERROR = 1e-4;
/** Light that is fainter than this share of its peak has no logarithm to speak of. */
const FAINT = 1e-8;
/** A step of a fit may raise the light by no more than e^this. */
const MAX_EXPONENT = 10;

export class RegionsModel implements Model {
  readonly #compute: Compute;
  readonly #problem: Problem;
  readonly #partition: Partition;
  readonly #plan: RegionsPlan;
  #anchor?: Anchor;

  /** The problem's grid must go past any open walls. There are no curves until the first `adapt`. */
  constructor(compute: Compute, problem: Problem, partition: Partition, plan: RegionsPlan) {
    this.#compute = compute;
    this.#problem = problem;
    this.#partition = partition;
    this.#plan = plan;
  }

  async adapt(parts: readonly Coefficients[]): Promise<boolean> {
    const errorOf = (slope: Slope) => slope.effect * slope.changeIn(parts) ** 2;
    if (this.#anchor && sum(this.#anchor.slopes, errorOf) < MAX_ERROR) return false;
    this.#anchor = await this.#solve(parts);
    return true;
  }

  traces(parts: readonly Coefficients[]): Traces {
    const { values, slopes } = this.#anchor ?? { values: new Float64Array(), slopes: [] };
    const light = new Float64Array(values.length);
    for (const slope of slopes) accumulate(light, slope.values, slope.changeIn(parts));
    for (let i = 0; i < light.length; i++)
      light[i] = values[i] * Math.exp(Math.min(light[i], MAX_EXPONENT));
    return { basis: this.#plan.basis, values: light };
  }

  only(row: number): Model {
    const { basis } = this.#plan;
    const model: Model = {
      traces: (parts) => ({ basis, values: rowOf(this.traces(parts).values, basis.length, row) }),
      only: () => model,
    };
    return model;
  }

  async #solve(parts: readonly Coefficients[]): Promise<Anchor> {
    const [compute, problem, partition] = [this.#compute, this.#problem, this.#partition];
    const medium = partition.mediumOn(problem, parts);
    const plan = { ...this.#plan, background: underSources(problem, medium), tolerance: TOLERANCE };
    const solve = gridCurves(compute, problem, plan);
    const onGrid = await solve(medium);
    const { values } = plan.steps
      ? { values: onGrid }
      : await withoutGridError(compute, problem, plan, {
          values: onGrid,
          mediumOn: (other) => partition.mediumOn(other, parts),
        });
    const { peaks, sizes } = sizesOf(onGrid, values, plan.basis.length);
    const slopes: Slope[] = [];
    for (const [index, name] of cross(parts.keys(), ["mua", "musp"] as const)) {
      const part = parts[index];
      const unit = Math.max(part[name], MIN_MUA_SHARE * part.musp);
      const beside = parts.with(index, { ...part, [name]: part[name] + STEP * unit });
      const moved = await solve(partition.mediumOn(problem, beside));
      const change = moved.map((value, i) => (value - onGrid[i]) / STEP);
      slopes.push({
        changeIn: (others) => (others[index][name] - part[name]) / unit,
        values: change.map((value, i) => value / sizes[i]),
        effect: max(change, (value, i) => Math.abs(value) / peaks[i]) ?? 0,
      });
      const progress = { done: slopes.length, total: 2 * parts.length };
      await compute.pacer.checkpoint({ stage: "solving the regions", ...progress });
    }
    return { values, slopes };
  }
}

/** For each sample, its curve's peak, and the size against which its changes are measured. */
function sizesOf(onGrid: Float64Array, values: Float64Array, length: number) {
  const peaks = new Float64Array(values.length);
  for (let row = 0; row * length < values.length; row++)
    rowOf(peaks, length, row).fill(Math.max(Number.MIN_VALUE, ...rowOf(onGrid, length, row)));
  // A grid's first light may pass through 0 where the true light does not.
  const sizes = peaks.map((peak, i) =>
    Math.max(Math.abs(onGrid[i]), values[i] / 2, FAINT * peak, Number.MIN_VALUE),
  );
  return { peaks, sizes };
}

/** The medium that the light enters, which sets the sources' depth. */
function underSources({ grid, sources }: Problem, medium: Medium): Coefficients {
  const nodes = sources.flatMap(({ positionMm }) =>
    cornersAround(grid.shape, toSpacings(grid, positionMm)),
  );
  const of = (values: Float64Array) => mean(nodes, ({ index }) => values[index]) ?? NaN;
  return { mua: of(medium.mua), musp: of(medium.musp) };
}
