// Two layers under a flat surface: the top one as a half space, plus what the second changes.
import { multiplyByRows, transformSecondLayer } from "../../wasm/diffusion/closed-forms.js";
import { multiplyValues } from "../../wasm/inverse.js";
import { multiplyMatrices } from "../../wasm/matrix.js";
import { addScaled } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import { lengthMm, type Body, type Path } from "../domain/body.js";
import { diffusionMm, type Coefficients } from "../domain/problem.js";
import type { Traces } from "../solvers/solver.js";
import { BoxModel } from "./box.js";
import type { LogTimeBasis } from "./log-time-basis.js";
import type { Model } from "./model.js";
import { hankelInverse, laplaceInverse } from "./transforms.js";

/** Past these wave numbers, over the top's thickness and the nearest distance, the change is negligible. */
const LAST_WAVE = { byThickness: 18, byDistance: 60 };
/** That of a μs′ of 0.3 per mm. */
const MAX_DIFFUSION_MM = 1.1;

/** A body that is endless along x and y, with every fibre on its low face in z. */
export interface LayeredBody extends Body {
  topThicknessMm: number;
}

export class LayerModel implements Model {
  readonly #workspace: Workspace;
  readonly #body: LayeredBody;
  readonly #paths: readonly Path[];
  readonly #basis: LogTimeBasis;
  readonly #top: BoxModel;
  readonly #laplace: ReturnType<typeof laplaceInverse>;
  readonly #hankel: ReturnType<typeof hankelInverse>;
  /** For each pair and time, 0 until half the time that a straight flight takes, and then 1. */
  readonly #arrived: Float64Array;

  constructor(
    workspace: Workspace,
    body: LayeredBody,
    paths: readonly Path[],
    basis: LogTimeBasis,
  ) {
    const { timesNs } = basis;
    const distancesMm = paths.map(lengthMm);
    this.#workspace = workspace;
    this.#body = body;
    this.#paths = paths;
    this.#basis = basis;
    const halfSpace: Body = { ...body, highMm: [Infinity, Infinity, Infinity] };
    this.#top = new BoxModel(workspace, halfSpace, paths, basis);
    this.#arrived = Float64Array.from(
      distancesMm.flatMap((mm) => Array.from(timesNs, (ns) => +(2 * body.speedMmPerNs * ns > mm))),
    );
    this.#laplace = laplaceInverse(timesNs);
    this.#hankel = hankelInverse(
      distancesMm,
      Math.sqrt(MAX_DIFFUSION_MM * body.speedMmPerNs * timesNs[timesNs.length - 1]),
      Math.min(
        LAST_WAVE.byThickness / body.topThicknessMm,
        LAST_WAVE.byDistance / Math.min(...distancesMm),
      ),
    );
  }

  traces([top, deep]: readonly Coefficients[]): Traces {
    const workspace = this.#workspace;
    const { speedMmPerNs: speed, boundaryA, topThicknessMm, lowMm, highMm } = this.#body;
    const { timesNs, length: times } = this.#basis;
    const sourceDepthMm = Math.min(1 / top.musp, topThicknessMm);
    // The absorption that both layers share is a plain factor, which keeps the tail's digits.
    const shared = Math.min(top.mua, deep.mua);
    const layerOf = (medium: Coefficients, thicknessMm: number) => ({
      muaPerMm: medium.mua - shared,
      diffusionMm: diffusionMm(medium),
      thicknessMm,
    });
    const layers = [
      layerOf(top, topThicknessMm),
      layerOf(deep, highMm[2] - lowMm[2] - topThicknessMm),
    ] as const;
    const values = workspace.scope(() => {
      const waves = workspace.copyIn(this.#hankel.wavesPerMm);
      const rates = workspace.copyIn(this.#laplace.ratesPerNs.map((rate) => rate / speed));
      const rows = this.#paths.length;
      const atDistances = multiplyMatrices(
        workspace,
        workspace.copyIn(this.#hankel.weights),
        transformSecondLayer(workspace, { waves, rates }, { layers, sourceDepthMm, boundaryA }),
        { rows, inner: waves.length, columns: rates.length },
      );
      const added = multiplyMatrices(
        workspace,
        atDistances,
        workspace.copyIn(this.#laplace.weights),
        {
          rows,
          inner: rates.length,
          columns: times,
        },
      );
      const survival = timesNs.map((time) => Math.exp(-shared * speed * time));
      multiplyByRows(
        workspace,
        added,
        workspace.copyIn(survival),
        workspace.zeros(Int32Array, rows),
      );
      // Before light arrives, there is only the quadratures' error.
      multiplyValues(workspace, added, added, workspace.copyIn(this.#arrived));
      const curves = this.#top.exitance(top, sourceDepthMm);
      addScaled(workspace, curves, added, 1 / (2 * boundaryA));
      return workspace.copyOut(curves);
    });
    return { basis: this.#basis, values };
  }

  only(row: number): Model {
    return new LayerModel(this.#workspace, this.#body, [this.#paths[row]], this.#basis);
  }
}
