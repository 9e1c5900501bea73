import { multiplyMatrices, multiplyTransposed } from "../../../wasm/matrix.js";
import type { Workspace } from "../../../wasm/workspace.js";
import type { TimeBasis, Traces } from "../../solvers/solver.js";
import { visitGate } from "./quadrature.js";
import {
  allocateWeights,
  ShiftCache,
  MIN_HORIZON_NS,
  type GateTimes,
  type Route,
} from "./route.js";

/** Builds a matrix with a row of the basis's weights for each gate. */
type Build = (basis: TimeBasis, shiftNs: number) => Float64Array;

/** Where all the pairs share one matrix from traces to gates. */
export class MatrixRoute implements Route {
  readonly horizonNs: number;
  readonly #workspace: Workspace;
  readonly #build: Build;
  readonly #matrices = new WeakMap<TimeBasis, ShiftCache<Float64Array>>();

  constructor(workspace: Workspace, horizonNs: number, build: Build) {
    this.#workspace = workspace;
    this.horizonNs = horizonNs;
    this.#build = build;
  }

  apply({ basis, values }: Traces, shiftNs: number): Float64Array {
    const matrix = this.#matrix(basis, shiftNs);
    const inner = basis.length;
    return this.#multiply(multiplyTransposed, values, matrix, {
      inner,
      columns: matrix.length / inner,
    });
  }

  transpose(basis: TimeBasis, byCurve: Float64Array, shiftNs: number): Float64Array {
    const matrix = this.#matrix(basis, shiftNs);
    const columns = basis.length;
    return this.#multiply(multiplyMatrices, byCurve, matrix, {
      inner: matrix.length / columns,
      columns,
    });
  }

  #multiply(
    product: typeof multiplyMatrices,
    a: Float64Array,
    b: Float64Array,
    { inner, columns }: { inner: number; columns: number },
  ): Float64Array {
    const workspace = this.#workspace;
    const sizes = { rows: a.length / inner, inner, columns };
    return workspace.scope(() =>
      workspace.copyOut(product(workspace, workspace.copyIn(a), workspace.copyIn(b), sizes)),
    );
  }

  #matrix(basis: TimeBasis, shiftNs: number): Float64Array {
    const cache = this.#matrices.get(basis) ?? new ShiftCache();
    this.#matrices.set(basis, cache);
    return cache.get(shiftNs, () => this.#build(basis, shiftNs));
  }
}

/** With no instrument response, the matrix holds each gate's mean of the basis. */
export function directRoute(
  workspace: Workspace,
  { centresNs, widthsNs, lastNs }: GateTimes,
): Route {
  return new MatrixRoute(workspace, Math.max(lastNs, MIN_HORIZON_NS), (basis, shiftNs) => {
    const matrix = allocateWeights(centresNs.length, basis);
    for (let gate = 0; gate < centresNs.length; gate++) {
      const start = gate * basis.length;
      const span = { centre: centresNs[gate] - shiftNs, width: widthsNs[gate] };
      visitGate(span, panelEnd, (timeNs, share) => {
        const weights = basis.weightsAt(timeNs);
        for (let k = 0; k < weights.length; k++) matrix[start + k] += share * weights[k];
      });
    }
    return matrix;
  });
}

/** A curve changes on the scale of the time since the pulse, and later on that of its decay. */
function panelEnd(fromNs: number): number {
  return fromNs + Math.min(Math.max(fromNs / 2, 0.005), Math.max(0.1, fromNs / 100));
}
