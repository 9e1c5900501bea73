import { UNIFORM_MODEL_ERROR } from "../fit/fit-medium.js";
import type { Trial } from "../models/homogeneous-model.js";
import type { BulkFitter, Estimate } from "../fit/least-squares.js";
import { emptied, findStrays } from "../fit/strays.js";
import { DataTerm } from "../measurements/data-term.js";
import type { Experiment } from "../measurements/experiment.js";
import { evenStepNs, rowOf } from "../measurements/gates.js";
import type { GatedCurve } from "../measurements/measurement.js";
import { observe, withOffsets, type Observations } from "../measurements/observations.js";
import { delayedBy } from "../measurements/reference.js";
import type { FitRange } from "./options.js";

/** A reference's curves, their medium, and the part of them to use. */
interface Standard {
  curves: readonly GatedCurve[];
  medium: Trial;
  range: FitRange;
}

/** The curves over their reference, times its exact model. */
interface Calibration {
  /** The whole gates of drift that were taken out first. */
  gates: number;
  /** The grid's error at the reference's medium. */
  gridError: Float64Array;
  observe(floor: number): Observations;
}

/** Early gates in which the model has less than this share of its peak are beyond it. */
const FAINTEST_MODEL = 0.01;

/** Calibrates the experiment's curves, and fits them roughly as one medium on a clock of their own. */
export async function fitAgainst(
  fitter: BulkFitter,
  standard: Standard,
): Promise<{ calibration: Calibration; rough: Estimate }> {
  const { experiment } = fitter;
  const { medium } = standard;
  const fit = async (curves: readonly GatedCurve[], driftNs: number) => {
    const calibration = await calibrate(fitter, curves, standard, wholeGates(experiment, driftNs));
    const data = new DataTerm(calibration.observe(UNIFORM_MODEL_ERROR));
    const start = { ...medium, shiftNs: medium.shiftNs + driftNs };
    return { calibration, rough: await fitter.descend(data, start, true) };
  };
  let { curves } = experiment.subject;
  let found = await fit(curves, experiment.apparentDriftNs);
  const strays = await findStrays(fitter, found.rough, "curves");
  if (strays.length > 0) {
    curves = emptied(curves, strays);
    found = await fit(curves, experiment.apparentDriftNs);
  }
  const driftNs = found.rough.trial.shiftNs - medium.shiftNs;
  return wholeGates(experiment, driftNs) === found.calibration.gates ? found : fit(curves, driftNs);
}

function wholeGates({ gates }: Experiment, driftNs: number): number {
  return Math.round(driftNs / (evenStepNs(gates.centresNs) ?? Infinity));
}

async function calibrate(
  fitter: BulkFitter,
  curves: readonly GatedCurve[],
  { curves: references, medium, range }: Standard,
  gates: number,
): Promise<Calibration> {
  const { experiment, model } = fitter;
  const moved = {
    ...medium,
    shiftNs: medium.shiftNs + gates * (evenStepNs(experiment.gates.centresNs) ?? 0),
  };
  const gridError = await model.gridError(moved);
  const exact = model.curves(moved).map(Math.log);
  const delayed = delayedBy(references, gates);
  return {
    gates,
    gridError,
    observe: (floor) =>
      withinModel(
        fitter,
        withOffsets(observe(curves, range, floor, delayed), exact),
        moved,
        gridError,
      ),
  };
}

/** Drops the early gates that the model, or the solver on its grid, has hardly lit. */
export function withinModel(
  { model }: BulkFitter,
  observations: Observations,
  trial: Trial,
  gridError: Float64Array,
): Observations {
  const { gateCount } = observations;
  const exact = model.curves(trial);
  const variances = observations.variances.slice();
  for (let p = 0; p * gateCount < exact.length; p++) {
    const [curve, error] = [exact, gridError].map((all) => rowOf(all, gateCount, p));
    const faintest = FAINTEST_MODEL * Math.max(...curve);
    const first = curve.findIndex(
      (value, gate) => value * Math.exp(Math.min(error[gate], 0)) >= faintest,
    );
    rowOf(variances, gateCount, p).fill(Infinity, 0, first < 0 ? gateCount : first);
  }
  return { ...observations, variances };
}
