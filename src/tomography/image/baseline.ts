// The uniform medium that an image departs from, and what the solver's curves should be.
import { max, median, range as rows } from "d3-array";
import { judge } from "../../fitting/misfit.js";
import type { Compute } from "../../workers/compute.js";
import type { Curves } from "../curves/types.js";
import { extendPastOpenWalls } from "../domain/open-walls.js";
import { uniformMedium, type Coefficients, type Problem } from "../domain/problem.js";
import type { TomographyFindings } from "../findings.js";
import {
  explain,
  judgeClock,
  judgeMedium,
  judgeMisfit,
  judgePairs,
  noteTerms,
  report,
} from "../fit/diagnose.js";
import { clocksOf } from "../fit/clocks.js";
import { fitUniform, type MediumFit } from "../fit/fit-medium.js";
import { geometryOfSetup, withWalls } from "../fit/geometry.js";
import type { FitRange } from "../fit/options.js";
import { fitEachPair } from "../fit/pairs.js";
import { prepareFit } from "../fit/prepare.js";
import type { FitSubject } from "../fit/subject.js";
import type { ModelCurve } from "../fit/terms.js";
import { chooseWalls } from "../fit/walls.js";
import { leftoverOf } from "../fit/weights.js";
import { evenStepNs, rowOf } from "../measurements/gates.js";
import type { Model } from "../models/model.js";
import { lengthUnitOf } from "../setup/wording.js";
import type { Traces } from "../solvers/solver.js";
import { withDarkBackgrounds } from "./backgrounds.js";
import { calibrate, fitObservations, UNIFORM_MODEL_ERROR } from "./calibration.js";
import { chosenSolver, type Experiment } from "./experiment.js";
import {
  logarithmsOf,
  logTargetsOf,
  withOffsets,
  type Logarithms,
  type LogTargets,
} from "./observations.js";
import type { ReconstructOptions } from "./options.js";
import {
  areIdentical,
  distanceBetween,
  knownMedium,
  NOTABLE_MODEL_ERROR,
  refuseIfSwapped,
  tellOfOtherMedium,
} from "./reference-checks.js";
import { shapeMisfits } from "./shape.js";
import { positiveLight, slopesAt, withinModel, type LightOf, type Trial } from "./uniform-light.js";

/** What the curves say before any grid has a part in it. */
export interface Calibrated {
  trial: Trial;
  range: FitRange;
  observations: LogTargets;
  fitsClock: boolean;
  /** The curves' own fit as a uniform medium. */
  own: Measured;
  /** The reference's fit, and its medium as fitted or given. */
  reference?: { fit: MediumFit; trial: Trial };
}

export interface ImageBaseline extends Calibrated {
  /** The curves as an exact model should give them. In `observations`, the grid's error at `trial` is added. */
  exact: LogTargets;
  /** The uniform medium's light at `trial`: its traces, its gates, and their logarithms' derivatives. */
  traces: Traces;
  light: Float64Array;
  slopes: ReturnType<typeof slopesAt>;
  /** The change of the model's logarithm for each ns by which the clock reads later, if that is fitted. */
  clock?: Float64Array;
}

/** One measurement, with each pair's own fit. */
interface Measured {
  subject: FitSubject;
  fit: MediumFit;
  curves: ModelCurve[];
  logarithms: Logarithms[];
}

/** It changes μs′ by about 2%. */
export const NOTABLE_SHIFT_NS = 0.008;
const IMAGE_RANGE: FitRange = { rise: 0.03, tail: 0.03 };
/** The relative error that is left in the model at best, with a reference and without. */
const MIN_MODEL_ERROR = { referenced: 0.002, absolute: 0.005 };
/** An error of the model is shared by many gates, and so weighs as this many times as much noise. */
const SHARED_ERROR_FACTOR = 5;
/** The share of the grid's error that is in doubt. */
const UNKNOWN_GRID_ERROR = 0.15;
/** At this `distanceBetween` two media, a reference cancels none of the model's error. */
const UNRELATED_DISTANCE = 4;
/** An image needs something to multiply, even where the bulk absorbs nothing. */
const MIN_MUA_SHARE = 1e-4;

/** Fits the reference, or else the curves, as a uniform medium. The experiment's grid goes past any open walls. */
export async function findBaseline(
  compute: Compute,
  declared: Problem,
  curves: Curves,
  options: ReconstructOptions,
  findings: TomographyFindings,
): Promise<{ experiment: Experiment; baseline: ImageBaseline; subject: FitSubject }> {
  const geometry = geometryOfSetup(compute, declared);
  const { subject, variants } = prepareFit(
    compute,
    geometry,
    curves,
    { ...options, fitRange: undefined },
    findings,
  );
  const { recording } = subject;
  const uniform = { ...subject, measurement: recording.reference ?? recording.subject };
  const fit = await fitUniform(
    uniform,
    variants.map(({ model }) => model),
  );
  const standard = await measured(uniform, fit, options.fitRange ?? IMAGE_RANGE);
  const context = { declared, options, findings };
  const own =
    recording.reference &&
    (await measured(
      subject,
      await fitUniform(subject, [frozen(fit.model)]),
      options.fitRange ?? IMAGE_RANGE,
    ));
  if (own) refuseIfSwapped(own.fit, fit, findings);
  await diagnoseSettings(standard, context);
  const walls = chooseWalls(variants, fit, findings) ?? "closed";
  const calibrated = own
    ? await referenced(own, standard, context)
    : await absolute(standard, context);
  report(findings, noteTerms(subject, calibrated.own.fit));

  const { trial } = calibrated;
  const traces = fit.model.traces([trial]);
  const problem = extendPastOpenWalls(
    compute.workspace,
    withWalls(declared, walls),
    lastLightNs(subject, traces, calibrated.range),
    trial,
  );
  const experiment = { compute, findings, options, problem, recording, pairs: recording.pairs };
  const lightOf = lightBy(subject, fit.model);
  const [light, slopes] = [lightOf(trial), slopesAt(lightOf, trial)];
  const exact = withinModel(calibrated.observations, light);
  const observations = withGridError(exact, light, await lightOnGrid(experiment, subject, trial));
  const clock = calibrated.fitsClock ? slopes.shiftNs : undefined;
  return {
    experiment,
    subject,
    baseline: { ...calibrated, exact, observations, traces, light, slopes, clock },
  };
}

interface Context {
  declared: Problem;
  options: ReconstructOptions;
  findings: TomographyFindings;
}

/** A model that stays at the medium that it last solved. */
const frozen = (model: Model): Model => ({
  traces: (parts) => model.traces(parts),
  only: (row) => model.only(row),
});

const lightBy =
  ({ instrument }: FitSubject, model: Model): LightOf =>
  (trial) =>
    positiveLight(instrument, model.traces([trial]), trial.shiftNs);

const trialOf = ({ state }: MediumFit): Trial =>
  absorbing({ ...state.parts[0], shiftNs: state.shiftNs });
const trustsOf = ({ weights }: MediumFit) => weights.map(({ trust }) => trust);

function absorbing(trial: Trial): Trial {
  return { ...trial, mua: Math.max(trial.mua, MIN_MUA_SHARE * trial.musp) };
}

async function adaptFully(model: Model, medium: Coefficients): Promise<void> {
  while (await model.adapt?.([medium]));
}

async function measured(subject: FitSubject, fit: MediumFit, range: FitRange): Promise<Measured> {
  // Where one medium explains every curve to its noise, the pairs' own fits would add nothing.
  const fitted =
    fit.leftover.excess === 0
      ? fit.fitted
      : (await fitEachPair(subject, fit, false)).map((each) => each.fitted[0]);
  const curves = withDarkBackgrounds(subject.measurement.curves, fitted);
  const logarithms = subject.measurement.curves.map((curve, row) =>
    logarithmsOf(curve, curves[row], range),
  );
  return { subject, fit, curves, logarithms };
}

/** Only what is wrong with the settings stops an image. It is for the image to explain pairs that disagree. */
async function diagnoseSettings(
  { subject, fit, curves }: Measured,
  { declared, findings }: Context,
): Promise<void> {
  const isReference = subject.measurement.name === "reference";
  const clock = judgeClock(subject, fit).filter(
    ({ severity }) => isReference || severity === "refuse",
  );
  report(findings, [...judgeMedium(subject, fit, lengthUnitOf(declared)), ...clock]);
  if (judge(fit.leftover) !== "sound") {
    const remarks = judgeMisfit(subject, fit, await explain(subject, fit, [], curves));
    const isImaged =
      !isReference &&
      judge(leftoverOf(subject.measurement.curves, curves, fit.weights)) !== "gross";
    const isOfPairs = ({ entry: [, values] }: (typeof remarks)[0]) =>
      "causes" in values! && !values.causes.includes("response");
    report(
      findings,
      remarks.filter((remark) => remark.severity === "refuse" && !(isImaged && isOfPairs(remark))),
    );
  }
  if (isReference) report(findings, judgePairs(subject, fit));
}

const misfitsOf = ({ subject, fit, logarithms }: Measured, trial: Trial) =>
  shapeMisfits(
    logTargetsOf(logarithms, UNIFORM_MODEL_ERROR),
    trustsOf(fit),
    lightBy(subject, fit.model),
    trial,
  );

/** With no reference, the exact solution for the bulk stands in for one. */
async function absolute(own: Measured, { options, findings }: Context): Promise<Calibrated> {
  const { subject, fit, curves } = own;
  const bulk = trialOf(fit);
  await adaptFully(fit.model, bulk);
  const misfits = misfitsOf(own, bulk);
  const { shape, unexplained, delayNs } = misfits;
  // A real instrument's error looks much like a clock's, so what a clock leaves of it is not put down to inclusions.
  const unexplainedByClock = subject.recording.response
    ? Math.min(unexplained, misfits.shapeByClock)
    : misfits.unexplainedByClock;
  const floorOf = (misfit: number) =>
    Math.hypot(MIN_MODEL_ERROR.absolute, SHARED_ERROR_FACTOR * misfit);
  // Inclusions hide a clock's error from the bulk fit, and an image would turn it into structure. But
  // where a free clock leaves the shapes in doubt, it would only take up the instrument's error.
  const fitsClock =
    options.shiftNs === undefined
      ? floorOf(unexplainedByClock) <= NOTABLE_MODEL_ERROR
      : options.shiftNs === "fit";
  const least = floorOf(fitsClock ? unexplainedByClock : unexplained);
  const isRough = least > NOTABLE_MODEL_ERROR;
  const floor = isRough ? floorOf(shape) : least;
  if (isRough) findings.warn("model-error-high", { misfitShare: shape });
  const range = options.fitRange ?? (isRough ? subject.range : IMAGE_RANGE);
  const logarithms = subject.measurement.curves.map((curve, row) =>
    logarithmsOf(curve, curves[row], range),
  );
  const observations = logTargetsOf(logarithms, floor);
  const trial =
    fitsClock && Math.abs(delayNs) > NOTABLE_SHIFT_NS
      ? await onClock(own, { ...bulk, shiftNs: bulk.shiftNs + delayNs })
      : bulk;
  return { trial, range, fitsClock, own: { ...own, logarithms }, observations };
}

/** The bulk on another clock. An image refines its clock as a linear term, which reaches only so far. */
async function onClock({ subject, fit, logarithms }: Measured, start: Trial): Promise<Trial> {
  const { limitsNs } = clocksOf(subject).free;
  const meanNs = Math.min(Math.max(start.shiftNs, limitsNs[0]), limitsNs[1]);
  const lightOf = lightBy(subject, fit.model);
  const observations = withinModel(logTargetsOf(logarithms, UNIFORM_MODEL_ERROR), lightOf(start));
  const clock = { meanNs, limitsNs, sdNs: 0 };
  const trial = absorbing(fitObservations(observations, trustsOf(fit), lightOf, { start, clock }));
  await adaptFully(fit.model, trial);
  return trial;
}

async function referenced(
  own: Measured,
  standard: Measured,
  { declared, options, findings }: Context,
): Promise<Calibrated> {
  const { subject } = own;
  const { model } = standard.fit;
  const unit = lengthUnitOf(declared);
  if (areIdentical(subject.measurement, standard.subject.measurement))
    findings.refuse("reference-identical");
  const fitted = trialOf(standard.fit);
  const given = options.referenceMedium;
  const medium = absorbing({ ...fitted, ...(given && knownMedium(given, fitted, unit, findings)) });
  await adaptFully(model, medium);
  const { shape } = misfitsOf(standard, fitted);

  const lightOf = lightBy(subject, model);
  const clock = clocksOf(subject).free;
  const trusts = trustsOf(own.fit).map((trust, row) =>
    Math.min(trust, standard.fit.weights[row].trust),
  );
  const gateNs = evenStepNs(subject.recording.gates.centresNs) ?? Infinity;
  const ratios = {
    curves: own.logarithms,
    references: standard.logarithms,
    medium,
    gateNs,
    trusts,
  };
  const start = { ...medium, shiftNs: own.fit.state.shiftNs };
  let { observations, rough } = calibrate(ratios, lightOf, { start, clock });

  const distance = distanceBetween(rough, medium);
  const uncancelled =
    SHARED_ERROR_FACTOR * shape * Math.min(Math.max(distance - 1, 0) / (UNRELATED_DISTANCE - 1), 1);
  if (distance < 1) rough = { ...medium, shiftNs: rough.shiftNs };
  else tellOfOtherMedium({ own: rough, reference: medium, uncancelled }, unit, findings);
  while (await model.adapt?.([rough]))
    rough = fitObservations(observations, trusts, lightOf, { start: rough, clock });
  observations = { ...observations, floor: Math.hypot(MIN_MODEL_ERROR.referenced, uncancelled) };
  const range = options.fitRange ?? IMAGE_RANGE;
  return {
    trial: absorbing(rough),
    range,
    observations,
    fitsClock: true,
    own,
    reference: { fit: standard.fit, trial: medium },
  };
}

/** When the last pair's light leaves the range, without the response's tail. */
function lastLightNs({ basis }: FitSubject, { values }: Traces, { tail }: FitRange): number {
  const lastOf = (row: number) => {
    const trace = rowOf(values, basis.length, row);
    const faintest = tail * Math.max(...trace);
    return basis.timesNs[trace.findLastIndex((value) => value >= faintest)];
  };
  return max(rows(values.length / basis.length), lastOf) ?? 0;
}

function lightOnGrid(
  experiment: Experiment,
  { instrument }: FitSubject,
  trial: Trial,
): Promise<Float64Array> {
  return experiment.compute.workspace.scopeAsync(async () => {
    const solver = chosenSolver(experiment, {
      background: trial,
      horizonNs: instrument.horizonNs,
      expectsAdjoint: false,
    });
    const traces = await solver.forward(uniformMedium(experiment.problem.grid, trial));
    return positiveLight(instrument, traces, trial.shiftNs);
  });
}

/**
 * The observations as the solver should give them. Its grid's error is known only at the baseline,
 * and an inclusion changes it, so gates in which it is large count for less.
 */
function withGridError(
  observations: LogTargets,
  exact: Float64Array,
  solved: Float64Array,
): LogTargets {
  const gridError = solved.map((value, i) => Math.log(value / exact[i]));
  const moved = withinModel(withOffsets(observations, gridError), solved);
  const { gateCount, variances } = moved;
  const gridVariances = new Float64Array(variances.length);
  for (let row = 0; row * gateCount < variances.length; row++) {
    const [own, error] = [variances, gridError].map((all) => rowOf(all, gateCount, row));
    // The curve's amplitude takes up what its gates share.
    const shared = median(error.filter((_, gate) => own[gate] < Infinity)) ?? 0;
    for (let gate = 0; gate < gateCount; gate++)
      gridVariances[row * gateCount + gate] =
        (UNKNOWN_GRID_ERROR * (error[gate] - shared)) ** 2 || 0;
  }
  return { ...moved, gridVariances };
}
