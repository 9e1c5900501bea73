// A uniform box, slab or half space, by separation of variables. It has no grid's error.
import { max, min } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import type { Doubles } from "../../wasm/arena.js";
import { diffuseAlongAxis, multiplyByRows } from "../../wasm/diffusion/closed-forms.js";
import type { Workspace } from "../../wasm/workspace.js";
import { lengthMm, type Body, type Path } from "../domain/body.js";
import { diffusionMm, type Coefficients } from "../domain/problem.js";
import { AXES } from "../domain/vectors.js";
import type { Traces } from "../solvers/solver.js";
import type { LogTimeBasis } from "./log-time-basis.js";
import type { Model } from "./model.js";

/** A wall this many √(D c t) beyond the fibres returns e^−30 of the light, and stands in for none. */
const FAR_WALL = 5.5;
/** k √(D c t) of a mode that has died away. */
const LAST_MODE = 6;
/** Light has not arrived until √(D c t) is this share of the distance. */
const ARRIVAL = 1 / 11;
const MAX_MODES = 4096;

/** Fibres mostly share a few coordinates along an axis, so each such crossing is solved once. */
function crossingsAlong(axis: number, paths: readonly Path[]) {
  const crossings = new Map<string, { row: number; from: number; inward: number; to: number }>();
  const choices = Int32Array.from(paths, ({ source, detector }) => {
    const [from, inward] = [source.positionMm[axis], source.inward[axis]];
    const to = detector.positionMm[axis];
    const key = [from, inward, to].join();
    const crossing = crossings.get(key) ?? { row: crossings.size, from, inward, to };
    crossings.set(key, crossing);
    return crossing.row;
  });
  return { axis, choices, crossings: [...crossings.values()] };
}

export class BoxModel implements Model {
  readonly #workspace: Workspace;
  readonly #body: Body;
  readonly #paths: readonly Path[];
  readonly #basis: LogTimeBasis;
  readonly #axes: ReturnType<typeof crossingsAlong>[];
  readonly #nearestMm: number;

  constructor(workspace: Workspace, body: Body, paths: readonly Path[], basis: LogTimeBasis) {
    this.#workspace = workspace;
    this.#body = body;
    this.#paths = paths;
    this.#basis = basis;
    this.#axes = AXES.slice(0, body.dimensions).map((axis) => crossingsAlong(axis, paths));
    this.#nearestMm = min(paths, lengthMm) ?? 0;
  }

  traces([medium]: readonly Coefficients[]): Traces {
    const workspace = this.#workspace;
    const values = workspace.scope(() => workspace.copyOut(this.exitance(medium, 1 / medium.musp)));
    return { basis: this.#basis, values };
  }

  only(row: number): Model {
    return new BoxModel(this.#workspace, this.#body, [this.#paths[row]], this.#basis);
  }

  /** A new block with each pair's curve, for sources at this depth. */
  exitance(medium: Coefficients, sourceDepthMm: number): Doubles {
    const workspace = this.#workspace;
    const { speedMmPerNs: speed, boundaryA } = this.#body;
    const { timesNs } = this.#basis;
    const diffusion = diffusionMm(medium);
    const spreadsMm2 = timesNs.map((time) => diffusion * speed * time);
    const survival = timesNs.map(
      (ns) => (Math.exp(-medium.mua * speed * ns) * speed) / boundaryA / 2,
    );
    const curves = workspace.allocate(Float64Array, this.#paths.length * timesNs.length);
    workspace.view(curves).fill(1);
    workspace.scope(() => {
      const everyRow = workspace.zeros(Int32Array, this.#paths.length);
      multiplyByRows(workspace, curves, workspace.copyIn(survival), everyRow);
      const spreads = workspace.copyIn(spreadsMm2);
      for (const { axis, choices, crossings } of this.#axes) {
        const ends = crossings.flatMap(({ from, inward, to }) => [
          from + inward * sourceDepthMm,
          to,
        ]);
        const { depths, ...slab } = this.#slabAlong(axis, ends, spreadsMm2);
        const factors = diffuseAlongAxis(
          workspace,
          { depths: workspace.copyIn(depths), spreads },
          { ...slab, extrapolationMm: 2 * boundaryA * diffusion },
        );
        multiplyByRows(workspace, curves, factors, workspace.copyIn(choices));
      }
    });
    return curves;
  }

  #slabAlong(axis: number, endsMm: readonly number[], spreadsMm2: Float64Array) {
    let [low, high] = [this.#body.lowMm[axis], this.#body.highMm[axis]];
    if (low === -Infinity && high === Infinity) {
      return { depths: Float64Array.from(endsMm), thicknessMm: Infinity, modes: 0 };
    }
    const reachMm = FAR_WALL * Math.sqrt(spreadsMm2[spreadsMm2.length - 1]);
    low = Math.max(low, (min(endsMm) ?? 0) - reachMm);
    high = Math.min(high, (max(endsMm) ?? 0) + reachMm);
    const finestMm = Math.max(Math.sqrt(spreadsMm2[0]), ARRIVAL * this.#nearestMm);
    return {
      depths: doublesFrom(endsMm, (mm) => Math.min(Math.max(mm, low), high) - low),
      thicknessMm: high - low,
      modes: Math.min(2 + Math.ceil((LAST_MODE * (high - low)) / (Math.PI * finestMm)), MAX_MODES),
    };
  }
}
