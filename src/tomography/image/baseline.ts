import { median } from "d3-array";
import type { Fits } from "../fit/diagnosis.js";
import { BULK_RANGE, fitMedium } from "../fit/fit-medium.js";
import type { Trial } from "../models/homogeneous-model.js";
import type { BulkFitter, Estimate } from "../fit/least-squares.js";
import { misfitsOf, type Misfits } from "../fit/shape.js";
import { rowOf } from "../measurements/gates.js";
import type { GatedCurve } from "../measurements/measurement.js";
import { observe, withOffsets, type Observations } from "../measurements/observations.js";
import type { Coefficients } from "../domain/problem.js";
import { fitAgainst, withinModel } from "./calibration.js";
import type { FitRange } from "./options.js";
import {
  distanceBetween,
  knownMedium,
  NOTABLE_MODEL_ERROR,
  tellOfOtherMedium,
  refuseIfSwapped,
} from "./reference-checks.js";

/** The homogeneous medium that an image departs from, and what the solver's curves should be. */
export interface Baseline {
  trial: Trial;
  range: FitRange;
  /** The grid's error at the baseline is already allowed for. */
  observations: Observations;
  /** The change of the model's logarithm for each ns by which the clock reads later, if that is fitted. */
  clock?: Float64Array;
  /** The logarithm of the grid's error. Measured curves carry none of it, and ones simulated on it all. */
  gridError: Float64Array;
  /** The curves' own homogeneous fit. */
  own: Estimate;
  /** The reference's fit, and its medium as fitted or given. */
  reference?: { estimate: Estimate; trial: Trial };
}

const IMAGE_RANGE: FitRange = { rise: 0.03, tail: 0.03 };
/** The relative error that is left in the model at best, with a reference and without. */
const LEAST_MODEL_ERROR = { referenced: 0.002, absolute: 0.005 };
/** An error of the model is shared by many gates, and so weighs as this many times as much noise. */
const SHARED_ERROR_FACTOR = 5;
/** The share of the grid's error that is in doubt. */
const UNKNOWN_GRID_ERROR = 0.1;
/** At this `distanceBetween` two media, a reference cancels none of the model's error. */
const UNRELATED_DISTANCE = 4;
/** An image needs something to multiply, even where the bulk absorbs nothing. */
const LEAST_MUA_SHARE = 1e-4;

export function findBaseline(fitter: BulkFitter): Promise<Baseline> {
  const { reference } = fitter.experiment;
  return reference ? referenced(fitter, reference.curves) : absolute(fitter);
}

/** With no reference, the exact solution for the bulk stands in for one. */
async function absolute(fitter: BulkFitter): Promise<Baseline> {
  const { experiment, model } = fitter;
  const fits = await fitMedium(fitter, experiment.subject.curves, BULK_RANGE, "curves");
  const trial = absorbing(fits.chosen.trial);
  await adaptFully(fitter, trial);
  const gridError = await model.gridError(trial);
  const { floor, fitsClock } = await judgeShapes(fits);
  if (floor > NOTABLE_MODEL_ERROR) {
    experiment.findings.warn("model-error-high", { misfitShare: fits.misfits.shape });
  }
  const range =
    experiment.options.fitRange ?? (floor > NOTABLE_MODEL_ERROR ? BULK_RANGE : IMAGE_RANGE);
  const observations = observe(fits.curves, range, floor);
  return {
    trial,
    range,
    own: fits.chosen,
    observations: onGrid(fitter, observations, trial, gridError),
    gridError,
    clock: fitsClock ? clockOf(fitter, trial) : undefined,
  };
}

/**
 * Inclusions hide a clock's error from the bulk fit, and an image would turn it into structure. But
 * where a free clock leaves the shapes in doubt, it would only take up the instrument's error.
 */
async function judgeShapes(fits: Fits): Promise<{ floor: number; fitsClock: boolean }> {
  const { fitter, whole, misfits } = fits;
  const { shiftNs } = fitter.experiment.options;
  const floorOf = (found: Misfits) => Math.hypot(LEAST_MODEL_ERROR.absolute, modelErrorOf(found));
  const floor = floorOf(misfits);
  if (shiftNs !== undefined) return { floor, fitsClock: shiftNs === "fit" };
  if (floor <= NOTABLE_MODEL_ERROR) return { floor, fitsClock: true };
  const freed = floorOf(misfitsOf(await fitter.descend(whole.data, whole.trial, true)));
  return freed <= NOTABLE_MODEL_ERROR
    ? { floor: freed, fitsClock: true }
    : { floor, fitsClock: false };
}

async function referenced(
  fitter: BulkFitter,
  references: readonly GatedCurve[],
): Promise<Baseline> {
  const { experiment, model } = fitter;
  const range = experiment.options.fitRange ?? IMAGE_RANGE;
  const fits = await fitMedium(fitter, references, BULK_RANGE, "reference");
  await refuseIfSwapped(fits);
  const medium = absorbing({ ...fits.chosen.trial, ...knownMedium(experiment, fits.chosen.trial) });
  await adaptFully(fitter, medium);

  const { calibration, rough } = await fitAgainst(fitter, { curves: fits.curves, medium, range });

  const distance = distanceBetween(rough.trial, medium);
  const isShared = distance < 1;
  const uncancelled =
    modelErrorOf(fits.misfits) * Math.min(Math.max(distance - 1, 0) / (UNRELATED_DISTANCE - 1), 1);
  if (!isShared) tellOfOtherMedium(experiment, rough.trial, medium, uncancelled);
  const calibrated = calibration.observe(Math.hypot(LEAST_MODEL_ERROR.referenced, uncancelled));
  const own = isShared ? rough : await fitter.settle(rough.data, rough.trial, true);
  const trial = absorbing({ ...(isShared ? medium : own.trial), shiftNs: own.trial.shiftNs });
  const error = await model.gridError(trial);
  return {
    trial,
    range,
    own,
    reference: { estimate: fits.chosen, trial: medium },
    observations: onGrid(fitter, calibrated, trial, error),
    gridError: error.map((value, i) => (isShared ? 0 : value - calibration.gridError[i])),
    clock: clockOf(fitter, trial),
  };
}

function modelErrorOf(misfits: Misfits): number {
  return SHARED_ERROR_FACTOR * misfits.unexplained;
}

async function adaptFully({ model }: BulkFitter, medium: Coefficients): Promise<void> {
  while (await model.adapt(medium));
}

function absorbing(trial: Trial): Trial {
  return { ...trial, mua: Math.max(trial.mua, LEAST_MUA_SHARE * trial.musp) };
}

/**
 * The observations as the solver should give them. Its grid's error is known only at the baseline,
 * and an inclusion changes it, so gates in which it is large count for less.
 */
function onGrid(
  fitter: BulkFitter,
  observations: Observations,
  trial: Trial,
  gridError: Float64Array,
): Observations {
  const moved = withinModel(fitter, withOffsets(observations, gridError), trial, gridError);
  const { gateCount, variances } = moved;
  for (let p = 0; p * gateCount < variances.length; p++) {
    const [own, error] = [variances, gridError].map((all) => rowOf(all, gateCount, p));
    // The curve's amplitude takes up what its gates share.
    const shared = median(error.filter((_, gate) => own[gate] < Infinity)) ?? 0;
    for (let gate = 0; gate < gateCount; gate++)
      own[gate] += (UNKNOWN_GRID_ERROR * (error[gate] - shared)) ** 2;
  }
  return moved;
}

function clockOf({ model, experiment }: BulkFitter, trial: Trial): Float64Array {
  const stepNs = 1e-3 * experiment.shiftReachNs;
  const [earlier, later] = [-stepNs, stepNs].map((step) =>
    model.curves({ ...trial, shiftNs: trial.shiftNs + step }),
  );
  return later.map((value, i) => Math.log(value / earlier[i]) / (2 * stepNs));
}
