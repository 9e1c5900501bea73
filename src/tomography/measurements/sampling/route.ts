import { requireTable } from "../../domain/limits.js";
import type { TimeBasis, Traces } from "../../solvers/solver.js";

export interface GateTimes {
  centresNs: ArrayLike<number>;
  widthsNs: ArrayLike<number>;
  /** The end of the last gate, at the largest shift. */
  lastNs: number;
}

/** One way from traces to curves, with its transpose. */
export interface Route {
  readonly horizonNs: number;
  /** The traces may be those of some pairs only, from `firstRow` on. */
  apply(traces: Traces, shiftNs: number, firstRow?: number): Float64Array;
  transpose(basis: TimeBasis, byCurve: Float64Array, shiftNs: number): Float64Array;
}

/** Solvers need some time to cover, even if every gate closes before the pulse. */
export const MIN_HORIZON_NS = 1e-3;

/** Zeros, with a row of the basis's weights for each of `times`. */
export function allocateWeights(times: number, basis: TimeBasis): Float64Array {
  requireTable(
    [times, "times"],
    [basis.length, "terms in time"],
    "Use fewer times or a coarser domain.spacing.",
  );
  return new Float64Array(times * basis.length);
}

/** Remembers what was built for the two latest shifts, between which a fit of the clock goes to and fro. */
export class ShiftCache<T> {
  #entries: { shiftNs: number; value: T }[] = [];

  get(shiftNs: number, build: () => T): T {
    const entry = this.#entries.find((known) => known.shiftNs === shiftNs) ?? {
      shiftNs,
      value: build(),
    };
    this.#entries = [entry, ...this.#entries.filter((known) => known !== entry).slice(0, 1)];
    return entry.value;
  }
}
