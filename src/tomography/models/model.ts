import { min } from "d3-array";
import { lengthMm, type Path } from "../domain/body.js";
import type { Coefficients } from "../domain/problem.js";
import type { Traces } from "../solvers/solver.js";
import { LogTimeBasis } from "./log-time-basis.js";

/** The light at each pair's detector, for a medium of a few uniform parts such as layers or regions. */
export interface Model {
  /** For the coefficients of each part. It is quick enough to call at every step of a fit. */
  traces(parts: readonly Coefficients[]): Traces;
  /**
   * For a model that is exact only near the last medium that it solved: solves this one. Resolves to
   * false if that was near enough.
   */
  adapt?(parts: readonly Coefficients[]): Promise<boolean>;
  /** The model of one pair alone. */
  only(row: number): Model;
}

/** Light arrives no sooner than the square of the distance times this, in any turbid medium. */
const EARLIEST_NS_PER_MM2 = 3e-5;
const EARLIEST_SHARE_OF_HORIZON = 1e-4;

/** The times at which models give their light, from before it arrives until `horizonNs`. */
export function basisFor(paths: readonly Path[], horizonNs: number): LogTimeBasis {
  const firstNs = Math.max(
    EARLIEST_NS_PER_MM2 * (min(paths, lengthMm) ?? 0) ** 2,
    EARLIEST_SHARE_OF_HORIZON * horizonNs,
  );
  return new LogTimeBasis(Math.min(firstNs, horizonNs / 50), horizonNs);
}
