// Where a fit starts. It comes from the curves alone, so that a setup's guess cannot mislead it.
import { cross, least, median, range } from "d3-array";
import { dot } from "../../fitting/linear.js";
import { riseTimesOf, roughClock } from "../measurements/instrument.js";
import type { Model } from "../models/model.js";
import { clocksOf, type Belief } from "./clocks.js";
import { compareCurves, predictor, solveCurves, type Predict, type SolvedCurves } from "./solve.js";
import { gateStepNs, type FitSubject } from "./subject.js";
import type { CurveWeights } from "./terms.js";
import type { MediumState } from "./unknowns.js";
import { roughCurveWeights } from "./weights.js";

/** Factors on the μs′ that the curves' delay suggests. */
const SCATTERINGS = range(-2, 3).map((step) => 2.5 ** step);
/** μa times the path of the light at a curve's peak. */
const ATTENUATIONS = [0.3, 2];

/** The uniform medium that fits best among a few, on a clock with this offset. */
function scan(
  { recording, measurement: { curves }, speedMmPerNs }: FitSubject,
  predict: Predict,
  weights: readonly CurveWeights[],
  shiftNs: number,
): MediumState {
  const pathsMm = curves.map((curve) => {
    const { delayNs, lengthNs } = riseTimesOf(curve, recording);
    return speedMmPerNs * Math.max(delayNs - shiftNs, lengthNs / 2);
  });
  // Far from any boundary, a curve peaks after a path of about ρ² μs′ / 4.
  const musp =
    median(pathsMm, (mm, row) => (4 * mm) / Math.max(recording.distancesMm[row], 1) ** 2) ?? 1;
  const states = cross(SCATTERINGS, ATTENUATIONS, (factor, attenuation) => ({
    parts: [{ mua: attenuation / (median(pathsMm) ?? 1), musp: factor * musp }],
    shiftNs,
  }));
  const chiSquareOf = (state: MediumState) => {
    const { residuals } = compareCurves(curves, predict(state), weights);
    return dot(residuals, residuals);
  };
  return least(states, chiSquareOf) ?? states[0];
}

/** A uniform medium that is near the curves, whether or not their clock is as given. */
export function startUniform(subject: FitSubject, model: Model): SolvedCurves {
  const {
    recording,
    measurement: { curves },
  } = subject;
  const predict = predictor(subject, model);
  const weights = curves.map((curve) => roughCurveWeights(curve, gateStepNs(subject)));
  const { drifting, free } = clocksOf(subject);
  const from = (shiftNs: number, clock: Belief) => {
    const start = scan(subject, predict, weights, shiftNs);
    const solved = solveCurves(curves, weights, predict, {
      start,
      unknowns: { clock },
      tolerance: 0.3 * curves.length,
    });
    return { ...solved, logEvidence: solved.logEvidence + Math.log(clock.probability) };
  };
  const first = from(drifting.meanNs, subject.shiftNs === "fit" ? free : drifting);
  const { shiftNs, riseNs } = roughClock(curves, recording);
  const second = Math.abs(shiftNs - free.meanNs) > riseNs / 2 && from(shiftNs, free);
  return second && second.logEvidence > first.logEvidence ? second : first;
}
