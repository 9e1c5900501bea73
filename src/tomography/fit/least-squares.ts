import { median, range } from "d3-array";
import { invertSymmetric, multiply } from "../../core/small-matrix.js";
import { DataTerm, type Comparison } from "../measurements/data-term.js";
import { riseOf, type Experiment } from "../measurements/experiment.js";
import type { GatedCurve } from "../measurements/measurement.js";
import { separationMm } from "../domain/problem.js";
import { HomogeneousModel, type Trial } from "../models/homogeneous-model.js";

/** The homogeneous medium that fits some observations best. */
export interface Estimate {
  trial: Trial;
  data: DataTerm;
  comparison: Comparison;
  /** The residuals' derivatives by μa, by μs′ and, if it was free, by the shift. */
  jacobian: Float64Array[];
}

/** Coefficients per mm beyond which a fit does not look. */
const LIMITS = { mua: [1e-6, 10], musp: [0.005, 500] } as const;
const MOST_STEPS = 40;
const MOST_DAMPINGS = 8;
/** A step that gains less than this, in units of the reduced χ², is a tenth of an error bar. */
const SETTLED_CHI_SQUARE = 0.01;
const MOST_ADAPTATIONS = 8;
const SCAN_DOUBLINGS = 3;

/** Fits homogeneous media to one experiment's curves, by Levenberg and Marquardt's method. */
export class BulkFitter {
  readonly experiment: Experiment;
  readonly model: HomogeneousModel;

  constructor(experiment: Experiment, kind?: "exact" | "simulated") {
    this.experiment = experiment;
    this.model = new HomogeneousModel(experiment, kind);
  }

  /** Finds where to start from the curves alone, so that the setup's guess cannot mislead a fit. */
  async scan(curves: readonly GatedCurve[], data: DataTerm, shiftNs: number): Promise<Trial> {
    const { problem, pairs, gates, response, compute } = this.experiment;
    const speed = problem.speedMmPerNs;
    // Far from any boundary a curve peaks at about ρ² μs′ / (4 c).
    const typical = median(curves, (curve) => {
      const { delayNs, lengthNs } = riseOf(curve, gates, response);
      return (
        (4 * speed * Math.max(delayNs - shiftNs, lengthNs)) / separationMm(problem, curve.pair) ** 2
      );
    });
    // Absorption only tilts a curve's logarithm, so it is solved for.
    const tilt = Float64Array.from(
      pairs.flatMap(() => Array.from(gates.centresNs, (time) => -speed * time)),
    );
    const tilted = new DataTerm(data.observations, [
      { direction: tilt, bounds: [0, LIMITS.mua[1]] },
    ]);
    let best = { chiSquare: Infinity, trial: { ...problem.background, shiftNs } };
    for (const doublings of range(-SCAN_DOUBLINGS, SCAN_DOUBLINGS + 1)) {
      const trial = this.#confined({ mua: 0, musp: (typical ?? 1) * 2 ** doublings, shiftNs });
      const { chiSquare, amounts } = tilted.compare(this.model.curves(trial));
      const mua = Math.min(amounts[0], trial.musp / 2);
      if (chiSquare < best.chiSquare) best = { chiSquare, trial: { ...trial, mua } };
      await compute.pacer.checkpoint();
    }
    return this.#confined(best.trial);
  }

  /** Descends, and lets the model follow, until the model is exact at the minimum. */
  async settle(data: DataTerm, start: Trial, freeShift: boolean): Promise<Estimate> {
    let estimate = await this.descend(data, start, freeShift);
    for (
      let round = 0;
      round < MOST_ADAPTATIONS && (await this.model.adapt(estimate.trial));
      round++
    ) {
      estimate = await this.descend(data, estimate.trial, freeShift);
    }
    return estimate;
  }

  /** The nearest minimum of the model as it stands. */
  async descend(data: DataTerm, start: Trial, freeShift: boolean): Promise<Estimate> {
    let estimate = this.#linearise(data, start, freeShift);
    let damping = 1e-5;
    for (let step = 0, failures = 0; step < MOST_STEPS && failures < MOST_DAMPINGS; step++) {
      await this.experiment.compute.pacer.checkpoint({
        stage: "fitting the bulk",
        done: step,
        total: MOST_STEPS,
      });
      const { chiSquare } = estimate.comparison;
      const { trial, gain } = this.#propose(estimate, damping);
      if (!(gain > SETTLED_CHI_SQUARE * Math.max(chiSquare / data.gates, 0.01))) break;
      const comparison = data.compare(this.model.curves(trial));
      if (comparison.chiSquare < chiSquare) {
        estimate = this.#linearise(data, trial, freeShift, comparison);
        [damping, failures] = [damping / 10, 0];
      } else {
        [damping, failures] = [Math.max(damping, 1e-4) * 10, failures + 1];
      }
    }
    return estimate;
  }

  /** The residuals at a trial, with their derivatives. */
  #linearise(
    data: DataTerm,
    trial: Trial,
    freeShift: boolean,
    comparison = data.compare(this.model.curves(trial)),
  ): Estimate {
    const steps = {
      mua: 1e-7 * trial.musp,
      musp: 1e-5 * trial.musp,
      shiftNs: -1e-5 * this.experiment.shiftReachNs,
    };
    const keys = (["mua", "musp", "shiftNs"] as const).slice(0, freeShift ? 3 : 2);
    const jacobian = keys.map((key) => {
      const step = steps[key];
      const { residuals } = data.compare(this.model.curves({ ...trial, [key]: trial[key] + step }));
      for (let i = 0; i < residuals.length; i++)
        residuals[i] = (residuals[i] - comparison.residuals[i]) / step;
      return residuals;
    });
    return { trial, data, comparison, jacobian };
  }

  /** A damped Gauss-Newton step, and the fall in χ² that it promises. */
  #propose({ trial, data, comparison, jacobian }: Estimate, damping: number) {
    const slopes = jacobian.map((column) => data.inner(column, comparison.residuals));
    const solve = (first: number) => {
      const normal = jacobian
        .slice(first)
        .map((a, i, all) => all.map((b, j) => data.inner(a, b) * (i === j ? 1 + damping : 1)));
      return [
        ...range(first).fill(0),
        ...multiply(invertSymmetric(normal) ?? [], slopes.slice(first)),
      ];
    };
    const free = solve(0);
    const isPinned = trial.mua <= LIMITS.mua[0] && free[0] > 0;
    const back = isPinned ? solve(1) : free;
    const [mua = 0, musp = 0, shiftNs = 0] = back;
    const share = Math.min(1, (0.5 * trial.musp) / Math.abs(musp), mua > 0 ? trial.mua / mua : 1);
    return {
      trial: this.#confined({
        mua: trial.mua - share * mua,
        musp: trial.musp - share * musp,
        shiftNs: trial.shiftNs - share * shiftNs,
      }),
      gain: multiply([slopes], back)[0],
    };
  }

  #confined({ mua, musp, shiftNs }: Trial): Trial {
    const { givenShiftNs, shiftReachNs } = this.experiment;
    const clamp = (value: number, [low, high]: readonly number[]) =>
      Math.min(Math.max(value, low), high);
    const reach = 0.99 * shiftReachNs;
    return {
      mua: clamp(mua, LIMITS.mua),
      musp: clamp(musp, LIMITS.musp),
      shiftNs: clamp(shiftNs, [givenShiftNs - reach, givenShiftNs + reach]),
    };
  }
}
