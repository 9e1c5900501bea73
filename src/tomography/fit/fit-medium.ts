// A medium's coefficients from its curves. The weights follow the fit, misfit counts as the model's
// error, and the clocks and models that remain possible are averaged by their evidence.
import { least, sum } from "d3-array";
import { average, weigh, type Weighted } from "../../fitting/evidence.js";
import type { Coefficients } from "../domain/problem.js";
import type { Model } from "../models/model.js";
import { clocksOf, DRIFT_SD_NS, ownClocksProbability, type Belief } from "./clocks.js";
import { compareCurves, predictor, solveCurves, type SolvedCurves } from "./solve.js";
import { startUniform } from "./start.js";
import { gateStepNs, type FitSubject } from "./subject.js";
import type { ModelCurve, CurveWeights } from "./terms.js";
import type { MediumState, MediumUnknowns } from "./unknowns.js";
import { leftoverOf, trustIn, weightsOf, type RangeMisfit, type RangedWeights } from "./weights.js";

/** The telegraph equation has −1, and the diffusion equation 0. */
const TRANSPORT_SD = 1;
/** The model's error is taken to be this until a fit has measured it. */
const FIRST_MODEL_ERROR = 0.02;
/** The weights have settled when the model's error changes by less than this factor. */
const SETTLED_FACTOR = 1.5;
const MAX_ROUNDS = 10;
/** In χ², for fits that only lead to the next. */
const ROUGH_TOLERANCE = 1;

/** What a medium of several parts adds to the unknowns. */
export type Parts = Pick<MediumUnknowns, "near" | "sharesScattering">;

/** A model whose weights have settled, with the clock free. */
export interface Settled extends SolvedCurves {
  model: Model;
  weights: RangedWeights[];
  leftover: RangeMisfit;
  byPair: RangeMisfit[];
}

/** One model with one belief about the clock. */
export interface MediumCandidate extends SolvedCurves {
  model: Model;
  isClockWrong: boolean;
  /** Whether each pair has a delay of its own. */
  hasOwnClocks: boolean;
}

export interface MediumFit extends Pick<SolvedCurves, "state" | "errors" | "fitted"> {
  /** Best first. `model` and `fitted` are the best one's. */
  candidates: Weighted<MediumCandidate>[];
  /** Each model's best candidate, however poor. */
  byModel: MediumCandidate[];
  model: Model;
  /** Those by which misfit is measured. */
  weights: RangedWeights[];
  leftover: RangeMisfit;
}

/** Curves with no response are ideal ones. */
const nuisancesOf = ({ recording }: FitSubject) =>
  recording.response ? { transportSd: TRANSPORT_SD } : {};

function curveWeightsFor(
  subject: FitSubject,
  fitted: readonly ModelCurve[],
  modelErrorOf: (row: number) => number,
  trusts: number[],
) {
  const common = { range: subject.range, gateNs: gateStepNs(subject) };
  const { response, tailVariances } = subject.recording;
  // The noise of a response that the pairs share does not average out over them.
  const sharers = response?.pairs ? 1 : tailVariances.length;
  return subject.measurement.curves.map((curve, row) => {
    const own = { modelError: modelErrorOf(row), tailVariance: sharers * tailVariances[row] };
    return weightsOf(curve, fitted[row], { ...common, ...own }, trusts[row]);
  });
}

/** Fits in turn the medium, and the weights to what it leaves, until neither changes. */
export async function fitAndReweigh(
  subject: FitSubject,
  model: Model,
  start: Pick<SolvedCurves, "state" | "fitted">,
  parts: Parts = {},
): Promise<Settled> {
  const { curves } = subject.measurement;
  const unknowns = { ...parts, clock: clocksOf(subject).free, ...nuisancesOf(subject) };
  let { state, fitted } = start;
  let [modelError, trusts] = [FIRST_MODEL_ERROR, curves.map(() => 1)];
  await model.adapt?.(state.parts);
  for (let round = 1; ; round++) {
    await subject.pacer.checkpoint({ stage: "fitting the curves", done: round, total: MAX_ROUNDS });
    const weights = curveWeightsFor(subject, fitted, () => modelError, trusts);
    const predict = predictor(subject, model);
    const solved = solveCurves(curves, weights, predict, {
      start: state,
      unknowns,
      tolerance: ROUGH_TOLERANCE,
    });
    ({ state, fitted } = solved);
    const leftover = leftoverOf(curves, fitted, weights);
    const before = { modelError, trusts };
    const byPair = curves.map((curve, row) => leftoverOf([curve], [fitted[row]], [weights[row]]));
    trusts = trustIn(byPair);
    modelError = leftover.gateError;
    const changes = [
      modelError / before.modelError,
      ...trusts.map((each, row) => (each + 0.1) / (before.trusts[row] + 0.1)),
    ];
    const isSettled = changes.every((factor) => Math.max(factor, 1 / factor) < SETTLED_FACTOR);
    if (round === MAX_ROUNDS || (!(await model.adapt?.(state.parts)) && isSettled && round > 1)) {
      return { ...solved, model, weights, leftover, byPair };
    }
  }
}

const withOwnClocks = (
  subject: FitSubject,
  weights: readonly CurveWeights[],
  fitted: readonly ModelCurve[],
) =>
  weights.map((each, row) => ({
    ...each,
    delaySd: (fitted[row].amplitude * DRIFT_SD_NS) / gateStepNs(subject),
  }));

/** A model's fits with a clock that drifted, a wrong one, and one for each pair. Their evidence includes the clocks'. */
async function candidatesOf(
  subject: FitSubject,
  { model, state, fitted }: Settled,
  weights: readonly CurveWeights[],
  parts: Parts,
): Promise<MediumCandidate[]> {
  const { drifting, free } = clocksOf(subject);
  const ofOwn = ownClocksProbability(subject);
  const fit = (clock: Belief, start: MediumState, hasOwnClocks = false) => {
    const predict = predictor(subject, model);
    const solved = solveCurves(
      subject.measurement.curves,
      hasOwnClocks ? withOwnClocks(subject, weights, fitted) : weights,
      predict,
      {
        start,
        unknowns: { ...parts, clock, ...nuisancesOf(subject) },
      },
    );
    const logEvidence =
      solved.logEvidence + Math.log(clock.probability * (hasOwnClocks ? ofOwn : 1 - ofOwn));
    return { ...solved, model, logEvidence, isClockWrong: clock === free, hasOwnClocks };
  };
  const all = (start?: MediumState) => {
    const wrong = fit(free, state);
    if (subject.shiftNs === "fit") return [wrong];
    const drifted = fit(drifting, start ?? { ...state, shiftNs: drifting.meanNs });
    return [drifted, wrong, ...(ofOwn > 0 ? [fit(drifting, drifted.state, true)] : [])];
  };
  const fits = all();
  const hasMoved = await model.adapt?.(weigh(fits).at(0)?.state.parts ?? state.parts);
  return hasMoved ? all(fits[0].state) : fits;
}

/** Weighs settled models against each other, and averages those that count. */
export async function conclude(
  subject: FitSubject,
  models: readonly Settled[],
  parts: Parts = {},
): Promise<MediumFit> {
  const { curves } = subject.measurement;
  const closest = least(models, ({ leftover }) => leftover.rms) ?? models[0];
  const { modelError, gateError } = closest.leftover;
  const errorOf = (row: number) =>
    modelError * Math.max(closest.byPair[row].gateError / gateError, 1);
  const trusts = closest.weights.map(({ trust }) => trust);
  const shared = curveWeightsFor(subject, closest.fitted, errorOf, trusts);
  const all: MediumCandidate[][] = [];
  for (const each of models) all.push(await candidatesOf(subject, each, shared, parts));
  const weighed = weigh(all.flat());
  const candidates = weighed.length > 0 ? weighed : [{ ...all[0][0], weight: 1 }];
  const [{ model, state: best, hasOwnClocks }] = candidates;
  const averaged = (valueOf: (state: MediumState) => number) =>
    average(candidates, ({ state, errors }) => ({
      value: valueOf(state),
      variance: valueOf(errors) ** 2,
    }));
  const stateBy = (pick: (found: ReturnType<typeof averaged>) => number): MediumState => {
    const of = (part: number, key: keyof Coefficients) =>
      pick(averaged((each) => each.parts[part][key]));
    return {
      parts: closest.state.parts.map((_, part) => ({
        mua: of(part, "mua"),
        musp: of(part, "musp"),
      })),
      shiftNs: pick(averaged(({ shiftNs }) => shiftNs)),
      broadeningNs2: pick(averaged(({ broadeningNs2 = 0 }) => broadeningNs2)),
      transport: pick(averaged(({ transport = 0 }) => transport)),
    };
  };
  const { weights } = closest;
  // The weights that guard the medium from misfit leave each curve's own terms too loose to show.
  const { fitted } = compareCurves(
    curves,
    predictor(subject, model)(best),
    hasOwnClocks ? withOwnClocks(subject, weights, closest.fitted) : weights,
  );
  const [state, errors] = [
    stateBy(({ value }) => value),
    stateBy(({ variance }) => Math.sqrt(variance)),
  ];
  // Transport theory has no μa in D, so of a real medium the fit gives μs′ less about μa.
  const definitionError = (part: number) =>
    subject.recording.response ? state.parts[part].mua / 2 : 0;
  return {
    state,
    errors: {
      ...errors,
      parts: errors.parts.map(({ mua, musp }, part) => ({
        mua,
        musp: Math.hypot(musp, definitionError(part)),
      })),
    },
    candidates,
    byModel: all.map((fits) => weigh(fits).at(0) ?? fits[0]),
    model,
    fitted,
    weights,
    leftover: leftoverOf(curves, fitted, weights),
  };
}

/** One uniform medium, by each of the models that may be the right one. */
export async function fitUniform(
  subject: FitSubject,
  models: readonly Model[],
): Promise<MediumFit> {
  const settled: Settled[] = [];
  for (const model of models) {
    settled.push(
      await fitAndReweigh(subject, model, settled.at(0) ?? startUniform(subject, model)),
    );
  }
  return conclude(subject, settled);
}

/** A medium of `count` parts, such as layers or regions, from the fit of a uniform one. */
export async function fitParts(
  subject: FitSubject,
  model: Model,
  uniform: MediumFit,
  { count, sharesScattering }: { count: number; sharesScattering?: boolean },
): Promise<MediumFit> {
  const [near] = uniform.state.parts;
  const state = { ...uniform.state, parts: Array.from({ length: count }, () => near) };
  const parts = { near, sharesScattering };
  return conclude(
    subject,
    [await fitAndReweigh(subject, model, { ...uniform, state }, parts)],
    parts,
  );
}

/** The probability of the candidates that pass a test. */
export const probabilityOf = ({ candidates }: MediumFit, test: (fit: MediumCandidate) => boolean) =>
  sum(candidates, (fit) => fit.weight * Number(test(fit)));
