import type { Workspace } from "../../../wasm/workspace.js";
import type { TimeBasis, Traces } from "../../solvers/solver.js";
import { ConvolvedRoute } from "./convolved-route.js";
import { directRoute } from "./matrix-route.js";
import type { GateTimes, Route } from "./route.js";
import type { InstrumentResponse, Pair } from "../../curves/types.js";

/** How an instrument turns light into values. */
export interface Sampling {
  pairs: readonly Pair[];
  /** The gates' centres, on the curves' clock. */
  centresNs: ArrayLike<number>;
  /** Each value is the mean over a gate of this width; 0 is an instant. */
  widthsNs: ArrayLike<number>;
  /** From `checkResponse`. Without one, the pulse is at time 0. */
  response?: InstrumentResponse;
  /** The largest size of shift that will be asked for. Default 0. */
  largestShiftNs?: number;
}

/**
 * The linear map from any solver's traces to curves, pair after pair, through the instrument's
 * response and gates. A positive shift makes the curves later.
 */
export class CurveMap {
  /** The latest time after the pulse that the curves depend on. */
  readonly horizonNs: number;
  readonly #route: Route;

  constructor(
    workspace: Workspace,
    { pairs, centresNs, widthsNs, response, largestShiftNs = 0 }: Sampling,
  ) {
    let lastNs = -Infinity;
    for (let i = 0; i < centresNs.length; i++)
      lastNs = Math.max(lastNs, centresNs[i] + widthsNs[i] / 2);
    const gates: GateTimes = { centresNs, widthsNs, lastNs: lastNs + largestShiftNs };
    this.#route = response
      ? new ConvolvedRoute(workspace, gates, pairs, response)
      : directRoute(workspace, gates);
    this.horizonNs = this.#route.horizonNs;
  }

  /** The traces may be those of some pairs only, from `firstRow` on. */
  apply(traces: Traces, shiftNs = 0, firstRow = 0): Float64Array {
    return this.#route.apply(traces, shiftNs, firstRow);
  }

  /** Takes a quantity's derivatives by the curves to its derivatives by the traces. */
  transpose(basis: TimeBasis, byCurve: Float64Array, shiftNs = 0): Float64Array {
    return this.#route.transpose(basis, byCurve, shiftNs);
  }
}
