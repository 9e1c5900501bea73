// Each pair's curve as a uniform medium of its own.
import type { Shapes } from "../measurements/instrument.js";
import { clocksOf, DRIFT_SD_NS } from "./clocks.js";
import { probabilityOf, type MediumFit } from "./fit-medium.js";
import { predictor, solveCurves, type Predict, type SolvedCurves } from "./solve.js";
import { gateStepNs, type FitSubject } from "./subject.js";
import type { MediumState } from "./unknowns.js";
import { leftoverOf, weightsOf, type RangedWeights } from "./weights.js";

export interface PairSolution extends SolvedCurves {
  weights: RangedWeights;
}

const STEP = 1e-5;
/** Light that is fainter than this share of its peak has no logarithm to speak of. */
const FAINT = 1e-4;
/** A step of a fit may raise a gate by no more than e^this. */
const MAX_EXPONENT = 20;
/** The fit has settled when a round changes the coefficients by less than this share. */
const SETTLED_SHARE = 0.03;
const MAX_ROUNDS = 8;

/** Each pair's light near one state. Its logarithm is nearly linear in μa, in μs′ and in the shift. */
function expand(predict: Predict, anchor: MediumState): Predict[] {
  const {
    parts: [{ mua, musp }],
    shiftNs,
  } = anchor;
  const steps = [STEP * 0.01 * musp, STEP * musp, STEP];
  const [here, later] = [anchor, { ...anchor, shiftNs: shiftNs + steps[2] }].map(predict);
  const darker = predict({ ...anchor, parts: [{ mua: mua + steps[0], musp }] });
  const denser = predict({ ...anchor, parts: [{ mua, musp: musp + steps[1] }] });
  return here.map(({ light, leaks }, row) => {
    const faint = FAINT * light.reduce((peak, value) => Math.max(peak, value), Number.MIN_VALUE);
    const sizes = light.map((value) => Math.abs(value) + faint);
    const [byMua, byMusp, byShift] = [darker, denser, later].map((moved, k) =>
      moved[row].light.map((value, gate) => (value - light[gate]) / steps[k] / sizes[gate] || 0),
    );
    return (state): Shapes[] => {
      const [a, s, t] = [
        state.parts[0].mua - mua,
        state.parts[0].musp - musp,
        state.shiftNs - shiftNs,
      ];
      const near = new Float64Array(light.length);
      for (let gate = 0; gate < near.length; gate++) {
        const exponent = a * byMua[gate] + s * byMusp[gate] + t * byShift[gate];
        near[gate] = light[gate] + sizes[gate] * (Math.exp(Math.min(exponent, MAX_EXPONENT)) - 1);
      }
      return [{ light: near, leaks }];
    };
  });
}

function fitAlone(
  subject: FitSubject,
  joint: MediumFit,
  row: number,
  expandAt: (state: MediumState, round: number) => Predict,
): PairSolution {
  const { shiftNs } = joint.state;
  const clock = {
    limitsNs: clocksOf(subject).free.limitsNs,
    meanNs: shiftNs,
    sdNs: Math.hypot(
      joint.errors.shiftNs,
      DRIFT_SD_NS * Math.sqrt(probabilityOf(joint, (fit) => fit.hasOwnClocks)),
    ),
  };
  const curve = subject.measurement.curves[row];
  const tailVariance = subject.recording.tailVariances[row];
  const trust = { range: subject.range, gateNs: gateStepNs(subject), tailVariance };
  let [state, fitted] = [joint.state, [joint.fitted[row]]];
  let modelError = joint.leftover.gateError;
  for (let round = 0, isLast = false; ; round++) {
    const weights = weightsOf(curve, fitted[0], { ...trust, modelError });
    const predict = expandAt({ ...state, shiftNs }, round);
    const solved = solveCurves([curve], [weights], predict, {
      start: state,
      unknowns: { clock },
      tolerance: 0.1,
    });
    if (isLast) return { ...solved, weights };
    const [[before], [after]] = [state.parts, solved.state.parts];
    const change = Math.max(
      Math.abs(after.musp / before.musp - 1),
      Math.abs(after.mua - before.mua) / (0.01 * before.musp),
    );
    isLast = change < SETTLED_SHARE || round === MAX_ROUNDS;
    ({ state, fitted } = solved);
    const leftover = leftoverOf([curve], fitted, [weights]);
    modelError = isLast ? leftover.modelError : leftover.gateError;
  }
}

/**
 * Fits each pair by itself, on the clock of their joint fit as a uniform medium. Unless `isExact`,
 * the model is only expanded about that fit, which follows each curve well enough to weigh it.
 */
export async function fitEachPair(
  subject: FitSubject,
  joint: MediumFit,
  isExact: boolean,
): Promise<PairSolution[]> {
  const { measurement, pacer } = subject;
  const expansions = expand(predictor(subject, joint.model), joint.state);
  const fits: PairSolution[] = [];
  for (const row of measurement.curves.keys()) {
    const alone = isExact && predictor(subject, joint.model.only(row), row);
    const expandAt = (state: MediumState, round: number) =>
      alone && round > 0 ? expand(alone, state)[0] : expansions[row];
    fits.push(fitAlone(subject, joint, row, expandAt));
    await pacer.checkpoint();
  }
  return fits;
}
