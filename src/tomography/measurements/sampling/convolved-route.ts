import { range } from "d3-array";
import { LumitauError } from "../../../core/errors.js";
import { subBlock, type Doubles } from "../../../wasm/arena.js";
import { convolveResponse } from "../../../wasm/diffusion/response.js";
import {
  copyTapsIn,
  injectTaps,
  packTaps,
  readTaps,
  type Tap,
  type Taps,
} from "../../../wasm/diffusion/taps.js";
import { multiplyMatrices, multiplyTransposed } from "../../../wasm/matrix.js";
import { copy } from "../../../wasm/vector.js";
import type { Workspace } from "../../../wasm/workspace.js";
import { requireTable } from "../../domain/limits.js";
import { brief } from "../../setup/wording.js";
import type { TimeBasis, Traces } from "../../solvers/solver.js";
import { responseForPair } from "../../curves/check.js";
import { MatrixRoute } from "./matrix-route.js";
import { spreadCubic, visitGate } from "./quadrature.js";
import { resampleResponse, responseStartNs } from "./response.js";
import {
  allocateWeights,
  ShiftCache,
  MIN_HORIZON_NS,
  type GateTimes,
  type Route,
} from "./route.js";
import type { InstrumentResponse, Pair } from "../../curves/types.js";

/** The step at which light is sampled, unless that gives too few samples or too many. */
const STEP_NS = 0.008;
const MIN_SAMPLES = 128;
const MAX_SAMPLES = 8192;
/** A cubic reaches this many samples to either side. */
const MARGIN = 2;

interface KnownBasis {
  /** A row of samples for each term, and the same after the shared response. */
  sampled: Float64Array;
  convolved?: Float64Array;
  curvesMade: number;
}

/** Samples the light finely, convolves it with each pair's response, and takes the gates' means. */
export class ConvolvedRoute implements Route {
  readonly horizonNs: number;
  readonly #workspace: Workspace;
  readonly #gates: GateTimes;
  readonly #pairCount: number;
  readonly #stepNs: number;
  readonly #samples: number;
  /** The first sample's time on the curves' clock. */
  readonly #startNs: number;
  /** One for each pair, or one for all. */
  readonly #responses: Float64Array[];
  readonly #bases = new WeakMap<TimeBasis, KnownBasis>();
  readonly #folded: Route;
  readonly #gateTaps = new ShiftCache<Taps<Float64Array>>();

  constructor(
    workspace: Workspace,
    gates: GateTimes,
    pairs: readonly Pair[],
    response: InstrumentResponse,
  ) {
    const responses = (response.pairs ? pairs : pairs.slice(0, 1)).map((pair) => ({
      timesNs: response.timesNs,
      values: responseForPair(response, pair),
    }));
    const firstNs = responses.reduce(
      (first, one) => Math.min(first, responseStartNs(one)),
      Infinity,
    );
    const spanNs = gates.lastNs - firstNs;
    if (spanNs < MIN_HORIZON_NS) {
      throw new LumitauError(
        "invalid-input",
        `The curves end at ${brief(gates.lastNs)} ns, before the instrument response starts at ${brief(firstNs)} ns. They must be on the same clock, so check the unit of each file's times.`,
      );
    }
    const stepNs = Math.min(Math.max(STEP_NS, spanNs / MAX_SAMPLES), spanNs / MIN_SAMPLES);
    const startNs = firstNs - MARGIN * stepNs;
    const samples = Math.ceil(spanNs / stepNs) + 2 * MARGIN + 1;
    requireTable(
      [pairs.length, "pairs"],
      [2 * samples, "samples of the response"],
      "Use fewer pairs or a shorter time.",
    );
    this.#workspace = workspace;
    this.#gates = gates;
    this.#pairCount = pairs.length;
    this.#stepNs = stepNs;
    this.#startNs = startNs;
    this.#samples = samples;
    this.#responses = responses.map((one) =>
      resampleResponse(one, { startNs, stepNs, maxSamples: samples }),
    );
    this.horizonNs = (samples - 1) * stepNs;
    this.#folded = new MatrixRoute(workspace, this.horizonNs, (basis, shiftNs) =>
      this.#foldedMatrix(basis, shiftNs),
    );
  }

  apply(traces: Traces, shiftNs: number, firstRow = 0): Float64Array {
    const { basis, values } = traces;
    if (this.#shouldFold(basis)) return this.#folded.apply(traces, shiftNs);
    const workspace = this.#workspace;
    const gates = this.#gates.centresNs.length;
    const rows = values.length / basis.length;
    const sizes = { rows, inner: basis.length, columns: this.#samples };
    return workspace.scope(() => {
      const sampled = workspace.copyIn(this.#about(basis).sampled);
      const light = this.#convolve(
        multiplyMatrices(workspace, workspace.copyIn(values), sampled, sizes),
        false,
        firstRow,
      );
      const curves = workspace.zeros(Float64Array, rows * gates);
      const taps = this.#taps(shiftNs);
      for (const [pair, row] of this.#rowsOf(light).entries()) {
        readTaps(workspace, taps, row, { values: subBlock(curves, pair * gates), stride: 1 });
      }
      return workspace.copyOut(curves);
    });
  }

  transpose(basis: TimeBasis, byCurve: Float64Array, shiftNs: number): Float64Array {
    if (this.#shouldFold(basis)) return this.#folded.transpose(basis, byCurve, shiftNs);
    const workspace = this.#workspace;
    const gates = this.#gates.centresNs.length;
    const sizes = { rows: this.#pairCount, inner: this.#samples, columns: basis.length };
    return workspace.scope(() => {
      const curves = workspace.copyIn(byCurve);
      const byLight = workspace.zeros(Float64Array, this.#pairCount * this.#samples);
      const taps = this.#taps(shiftNs);
      for (const [pair, row] of this.#rowsOf(byLight).entries()) {
        injectTaps(workspace, taps, row, { values: subBlock(curves, pair * gates), stride: 1 });
      }
      const sampled = workspace.copyIn(this.#about(basis).sampled);
      return workspace.copyOut(
        multiplyTransposed(workspace, this.#convolve(byLight, true), sampled, sizes),
      );
    });
  }

  /** A shared response can be convolved with the basis instead. That pays once as many curves have been. */
  #shouldFold(basis: TimeBasis): boolean {
    if (this.#responses.length > 1 || this.#gates.centresNs.length > this.#samples) return false;
    return (this.#about(basis).curvesMade += this.#pairCount) >= basis.length;
  }

  #foldedMatrix(basis: TimeBasis, shiftNs: number): Float64Array {
    const workspace = this.#workspace;
    const about = this.#about(basis);
    return workspace.scope(() => {
      about.convolved ??= workspace.copyOut(this.#convolve(workspace.copyIn(about.sampled), false));
      const matrix = workspace.zeros(Float64Array, this.#gates.centresNs.length * basis.length);
      const taps = this.#taps(shiftNs);
      for (const [term, row] of this.#rowsOf(workspace.copyIn(about.convolved)).entries()) {
        readTaps(workspace, taps, row, { values: subBlock(matrix, term), stride: basis.length });
      }
      return workspace.copyOut(matrix);
    });
  }

  #rowsOf(matrix: Doubles): Doubles[] {
    return range(0, matrix.length, this.#samples).map((start) =>
      subBlock(matrix, start, this.#samples),
    );
  }

  /** Convolves each row in place with its own response, or with the only one. */
  #convolve(matrix: Doubles, transposed: boolean, firstRow = 0): Doubles {
    const workspace = this.#workspace;
    for (const [pair, row] of this.#rowsOf(matrix).entries()) {
      workspace.scope(() => {
        const weights = workspace.copyIn(this.#responses[firstRow + pair] ?? this.#responses[0]);
        const target = workspace.allocate(Float64Array, row.length);
        convolveResponse(workspace, { target, source: row, weights }, transposed);
        copy(workspace, row, target);
      });
    }
    return matrix;
  }

  #about(basis: TimeBasis): KnownBasis {
    const known = this.#bases.get(basis);
    if (known) return known;
    const sampled = allocateWeights(this.#samples, basis);
    for (let i = 0; i < this.#samples; i++) {
      const weights = basis.weightsAt(i * this.#stepNs);
      for (let term = 0; term < weights.length; term++)
        sampled[term * this.#samples + i] = weights[term];
    }
    const fresh = { sampled, curvesMade: 0 };
    this.#bases.set(basis, fresh);
    return fresh;
  }

  #taps(shiftNs: number): Taps {
    return copyTapsIn(
      this.#workspace,
      this.#gateTaps.get(shiftNs, () => packTaps(this.#weighGates(shiftNs))),
    );
  }

  #weighGates(shiftNs: number): Tap[] {
    const { centresNs, widthsNs } = this.#gates;
    const row = new Float64Array(this.#samples);
    const taps: Tap[] = [];
    for (let curve = 0; curve < centresNs.length; curve++) {
      let [first, last] = [Infinity, -Infinity];
      const centre = (centresNs[curve] - shiftNs - this.#startNs) / this.#stepNs;
      const gate = { centre, width: widthsNs[curve] / this.#stepNs };
      visitGate(
        gate,
        (from) => Math.floor(from) + 1,
        (place, share) => {
          spreadCubic(row, place, share);
          first = Math.min(first, Math.ceil(place) - MARGIN);
          last = Math.max(last, Math.floor(place) + MARGIN);
        },
      );
      for (let index = Math.max(first, 0); index <= Math.min(last, row.length - 1); index++) {
        taps.push({ index, curve, weight: row[index] });
        row[index] = 0;
      }
    }
    return taps;
  }
}
