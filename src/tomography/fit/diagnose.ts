// What is to be said of a fit once it is made. Nothing here changes a result.
import { greatest, maxIndex, median, minIndex, range, sort, sum } from "d3-array";
import type { CatalogueEntry } from "../../core/findings.js";
import { judge } from "../../fitting/misfit.js";
import { MAX_MUA_OVER_MUSP } from "../domain/plausibility.js";
import type { TomographyFindings } from "../findings.js";
import { rowOf } from "../measurements/gates.js";
import { riseTimesOf } from "../measurements/instrument.js";
import type { GatedCurve } from "../measurements/measurement.js";
import type { Cause, FIT_MESSAGES } from "../messages/fit.js";
import { LayerModel } from "../models/layers.js";
import type { Model } from "../models/model.js";
import type { LengthUnit } from "../setup/wording.js";
import { clocksOf, DRIFT_SD_NS } from "./clocks.js";
import { probabilityOf, type MediumFit } from "./fit-medium.js";
import { predictor, solveCurves, type Predict } from "./solve.js";
import { gateStepNs, type FitSubject } from "./subject.js";
import type { ModelCurve } from "./terms.js";
import type { MediumState } from "./unknowns.js";
import { leftoverOf, type RangeMisfit } from "./weights.js";

export interface Remark {
  severity: "note" | "warn" | "refuse";
  entry: CatalogueEntry<typeof FIT_MESSAGES>;
}

/** Another model, which would be the right one if `cause` were the fault. */
export interface AlternativeModel {
  cause: Cause;
  model: Model;
  parts: number;
}

/** What a cause would leave of the misfit, and the medium that the curves would then give. */
interface Explanation {
  cause: Cause;
  left: RangeMisfit;
  state?: MediumState;
}

const USUAL_MUSP_PER_MM = { least: 0.1, most: 8 };
/** Light is diffuse once it has come this many times 1/μs′. */
const MIN_SCATTERING_LENGTHS = 15;
const MAX_LEAK_SHARE = 1;
/** A pulse that is later or wider than this is a real instrument's. */
const REAL_PULSE = { delayNs: 0.1, sdNs: 0.025 };
/** Error bars above this share are no longer those of a linear model. */
export const MAX_ERROR_SHARE = 0.3;
/** A result is wrong if mending its fault would move it by this many standard errors. */
const MAX_MOVE = 3;
/** A pair with less than this share of its weight is as good as left out. */
export const MIN_TRUST = 0.1;
const NOTABLE = { background: 2e-3, leak: 0.005, offsetNs: 0.002 };
const WORST_PAIRS = 3;
/** Down to this share of its peak, a diffuse curve falls for longer than it rises. */
const FLANK = 0.2;
const MIN_FALL_OVER_RISE = 0.7;
const CLEARLY_SOONER = 0.8;

export function report(findings: TomographyFindings, remarks: readonly Remark[]): void {
  for (const { severity, entry } of remarks) findings[severity](...entry);
}

/** How many times 1/μs′ the typical pair's light has come when it peaks. */
function scatteringLengths(
  { basis, speedMmPerNs }: FitSubject,
  { model, state }: MediumFit,
): number {
  const { values } = model.traces(state.parts);
  const peakNs = median(
    range(values.length / basis.length),
    (row) => basis.timesNs[maxIndex(rowOf(values, basis.length, row))],
  );
  return state.parts[0].musp * speedMmPerNs * (peakNs ?? NaN);
}

/** A slip that the curves' shapes show without any model. */
function slipOf({ measurement: { curves }, recording }: FitSubject) {
  const fallOverRise = ({ values, floor, peakGate }: GatedCurve) => {
    const isLow = (value: number) => value - floor < FLANK * (values[peakGate] - floor);
    const fall = values.subarray(peakGate).findIndex(isLow);
    return fall < 0 ? NaN : fall / (peakGate - values.subarray(0, peakGate).findLastIndex(isLow));
  };
  if ((median(curves, fallOverRise) ?? NaN) < MIN_FALL_OVER_RISE) return "curves-reversed";
  const { distancesMm } = recording;
  const delayAt = (row: number) => riseTimesOf(curves[row], recording).delayNs;
  const isSwapped =
    delayAt(maxIndex(distancesMm)) < CLEARLY_SOONER * delayAt(minIndex(distancesMm));
  return isSwapped ? "distances-disordered" : undefined;
}

/** Whether the medium is one that tissue could be. A refusal names a slip that is plain, if there is one. */
export function judgeMedium(subject: FitSubject, fit: MediumFit, unit: LengthUnit): Remark[] {
  const remarks = judgeCoefficients(subject, fit, unit);
  const isImpossible = ({ severity, entry }: Remark) =>
    severity === "refuse" && entry[0] !== "curves-like-response";
  const slip = remarks.some(isImpossible) && slipOf(subject);
  if (!slip) return remarks;
  const { name: measurement } = subject.measurement;
  return [{ severity: "refuse", entry: [slip, { measurement }] }, ...remarks];
}

function judgeCoefficients(subject: FitSubject, fit: MediumFit, unit: LengthUnit): Remark[] {
  const { name: measurement } = subject.measurement;
  const hasResponse = subject.recording.response !== undefined;
  const [{ mua, musp }] = fit.state.parts;
  const leakShare = median(fit.fitted, (curve) => leakShareOf(curve, gateStepNs(subject)));
  if (hasResponse && !(Math.abs(leakShare ?? NaN) < MAX_LEAK_SHARE)) {
    return [{ severity: "refuse", entry: ["curves-like-response", { measurement }] }];
  }
  const lengths = scatteringLengths(subject, fit);
  const fails = lengths < MIN_SCATTERING_LENGTHS;
  if (musp < USUAL_MUSP_PER_MM.least || musp > USUAL_MUSP_PER_MM.most) {
    const severity = fails || judge(fit.leftover) !== "sound" ? "refuse" : "warn";
    return [
      {
        severity,
        entry: [
          "fitted-scattering-implausible",
          { measurement, muspPerMm: musp, hasResponse, ...unit },
        ],
      },
    ];
  }
  if (!fails && mua > MAX_MUA_OVER_MUSP * musp) {
    return [{ severity: "warn", entry: ["fitted-absorption-high", { muaOverMusp: mua / musp }] }];
  }
  return fails
    ? [
        {
          severity: "refuse",
          entry: ["diffusion-fails", { measurement, scatteringLengths: lengths, hasResponse }],
        },
      ]
    : [];
}

export function judgeClock(subject: FitSubject, fit: MediumFit): Remark[] {
  const offsetNs = fit.state.shiftNs - subject.instrument.givenShiftNs;
  const isOff =
    (probabilityOf(fit, ({ isClockWrong }) => isClockWrong) > 0.5 &&
      Math.abs(offsetNs) > NOTABLE.offsetNs) ||
    Math.abs(offsetNs) > MAX_MOVE * DRIFT_SD_NS;
  if (!isOff) return [];
  const { name: measurement } = subject.measurement;
  const isGiven = subject.shiftNs !== undefined;
  const hasResponse = subject.recording.response !== undefined;
  const pulseSdNs = Math.sqrt(Math.max(fit.state.broadeningNs2 ?? 0, 0));
  const isReal = pulseSdNs > REAL_PULSE.sdNs || (!isGiven && offsetNs > REAL_PULSE.delayNs);
  if (!hasResponse && isReal) {
    return [
      { severity: "refuse", entry: ["response-missing", { measurement, offsetNs, pulseSdNs }] },
    ];
  }
  if (subject.shiftNs === "fit") return [];
  const values = { measurement, offsetNs, fittedNs: fit.state.shiftNs, isGiven, hasResponse };
  return [{ severity: "warn", entry: ["time-offset", values] }];
}

/** Fits each possible cause, with the weights by which the misfit was measured. */
export async function explain(
  subject: FitSubject,
  fit: MediumFit,
  alternatives: readonly AlternativeModel[],
  own: readonly ModelCurve[],
): Promise<Explanation[]> {
  const {
    recording,
    measurement: { curves },
  } = subject;
  const { drifting, free } = clocksOf(subject);
  const clock = fit.candidates[0].isClockWrong ? free : drifting;
  const [near] = fit.state.parts;
  const leftBy = (fitted: readonly ModelCurve[]) => leftoverOf(curves, fitted, fit.weights);
  const tried = (
    cause: Cause,
    predict: Predict,
    plan: Omit<Parameters<typeof solveCurves>[3], "tolerance">,
  ) => {
    const { state, fitted } = solveCurves(curves, fit.weights, predict, { ...plan, tolerance: 1 });
    return { cause, state, left: leftBy(fitted) };
  };
  const explanations: Explanation[] = [
    tried("response", predictor(subject, fit.model), {
      start: fit.state,
      unknowns: { clock: { ...free, broadening: recording.response ? "either" : "wider" } },
    }),
  ];
  for (const { cause, model, parts } of alternatives) {
    await subject.pacer.checkpoint();
    const start = { ...fit.state, parts: range(parts).map(() => near) };
    await model.adapt?.(start.parts);
    explanations.push(
      tried(cause, predictor(subject, model), {
        start,
        unknowns: { clock, ...(parts > 1 && { near }) },
      }),
    );
  }
  if (own.length > 1) explanations.push({ cause: "pairs", left: leftBy(own) });
  return explanations;
}

/** The one rule for misfit, with the causes that would remove most of it, and nearly as much as any. */
export function judgeMisfit(
  subject: FitSubject,
  fit: MediumFit,
  explanations: readonly Explanation[],
): Remark[] {
  const { measurement, recording } = subject;
  const { share, rms } = fit.leftover;
  const removed = ({ left }: Explanation) => Math.min((rms ** 2 - left.rms ** 2) / share ** 2, 1);
  const most = Math.max(0, ...explanations.map(removed));
  const likely = sort(explanations, (each) => -removed(each)).filter(
    (each) =>
      removed(each) > 0.5 &&
      judge(each.left) !== "gross" &&
      1 - removed(each) < 2 * (1 - most) + 0.05,
  );
  // A layered medium still has an apparent value, and a wrong setting does not.
  const layered = likely.find(({ cause }) => cause === "layers");
  const movesResult = ({ state }: Explanation) =>
    (["mua", "musp"] as const).some(
      (key) =>
        state &&
        Math.abs(state.parts[0][key] - fit.state.parts[0][key]) >
          MAX_MOVE * fit.errors.parts[0][key],
    );
  const isWrong = likely.length > 0 && !layered && likely.every(movesResult);
  const verdict = judge({ share, explained: layered && removed(layered) });
  if (verdict === "sound" && !isWrong) return [];
  const worst = sort(
    range(measurement.curves.length),
    (row) => -leftoverOf([measurement.curves[row]], [fit.fitted[row]], [fit.weights[row]]).share,
  );
  const values = {
    measurement: measurement.name,
    misfitShare: share,
    causes: [...new Set(likely.map(({ cause }) => cause))],
    worstPairs:
      worst.length > WORST_PAIRS
        ? worst.slice(0, WORST_PAIRS).map((row) => recording.pairs[row])
        : [],
    hasResponse: recording.response !== undefined,
    hasLayers: fit.model instanceof LayerModel,
    isGross: verdict === "gross" || isWrong,
  };
  return [{ severity: values.isGross ? "refuse" : "warn", entry: ["curves-misfit", values] }];
}

export function judgePairs(
  { measurement, recording }: FitSubject,
  { weights }: MediumFit,
): Remark[] {
  const pairs = recording.pairs.filter((_, row) => weights[row].trust < MIN_TRUST);
  return pairs.length > 0
    ? [
        {
          severity: "warn",
          entry: ["outlying-pairs-left-out", { measurement: measurement.name, pairs }],
        },
      ]
    : [];
}

export function judgeErrors(subject: FitSubject, { state, errors }: MediumFit): Remark[] {
  const shares = state.parts.flatMap((part, index) =>
    (["musp", "mua"] as const).map((key) => ({
      key,
      index,
      errorShare: errors.parts[index][key] / part[key],
    })),
  );
  const worst = greatest(shares, ({ errorShare }) => errorShare);
  if (!worst || worst.errorShare < MAX_ERROR_SHARE) return [];
  const values = {
    measurement: subject.measurement.name,
    coefficient: worst.key,
    ...(state.parts.length > 1 && { part: worst.index + 1 }),
    errorShare: worst.errorShare,
    fitsShift: subject.shiftNs === "fit",
  };
  // With no μs′ at all, the result would only be its prior.
  const severity = errors.parts[0].musp > state.parts[0].musp ? "refuse" : "warn";
  return [{ severity, entry: ["bulk-poorly-determined", values] }];
}

/** What was fitted beside the medium. */
export function noteTerms(subject: FitSubject, { fitted, weights }: MediumFit): Remark[] {
  const { name: measurement } = subject.measurement;
  const peakOf = (row: number) => Math.max(...weights[row].signal);
  const shareOfPeak = median(fitted, ({ background }, row) => background / peakOf(row)) ?? 0;
  const share = median(fitted, (curve) => leakShareOf(curve, gateStepNs(subject))) ?? 0;
  const remarks: Remark[] = [];
  if (shareOfPeak > NOTABLE.background)
    remarks.push({ severity: "note", entry: ["background-fitted", { measurement, shareOfPeak }] });
  if (share > NOTABLE.leak)
    remarks.push({ severity: "note", entry: ["leak-fitted", { measurement, share }] });
  return remarks;
}

export function leakShareOf({ leakAreas, amplitude, light }: ModelCurve, gateNs: number): number {
  return sum(leakAreas) / (amplitude * gateNs * sum(light));
}
