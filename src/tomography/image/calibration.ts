// The curves over their reference, times the reference's model: what an ideal instrument would record.
import { fitLeastSquares, forwardDifferences } from "../../fitting/least-squares.js";
import { parametersOf, stateAt, type Clock } from "../fit/unknowns.js";
import { rowOf } from "../measurements/gates.js";
import { CurveTerm } from "./curve-term.js";
import { logTargetsOf, withOffsets, type Logarithms, type LogTargets } from "./observations.js";
import { withinModel, type LightOf, type Trial } from "./uniform-light.js";

export interface Ratios {
  curves: readonly Logarithms[];
  references: readonly Logarithms[];
  /** The reference's medium and clock. */
  medium: Trial;
  /** The step from gate to gate, or Infinity if they are uneven. */
  gateNs: number;
  /** The shares of their weight that the pairs keep. */
  trusts: readonly number[];
}

/** What a uniform medium cannot be expected to match in a real one. */
export const UNIFORM_MODEL_ERROR = 0.01;

/** The uniform medium and the clock that fit some observations best. */
export function fitObservations(
  observations: LogTargets,
  trusts: readonly number[],
  lightOf: LightOf,
  { start, clock }: { start: Trial; clock: Clock },
): Trial {
  const data = new CurveTerm(observations);
  const roots = data.weights.slice();
  for (const [row, trust] of trusts.entries()) {
    const own = rowOf(roots, observations.gateCount, row);
    own.set(own.map((weight) => Math.sqrt(weight * trust)));
  }
  const trialAt = (values: Float64Array) => {
    const { parts, shiftNs } = stateAt(values, 1);
    return { ...parts[0], shiftNs };
  };
  const residuals = (values: Float64Array) =>
    data.compare(lightOf(trialAt(values))).residuals.map((residual, i) => residual * roots[i]);
  const parameters = parametersOf({ parts: [start], shiftNs: start.shiftNs }, { clock });
  return trialAt(
    fitLeastSquares(
      { parameters, residuals, jacobian: forwardDifferences(residuals) },
      { tolerance: 1 },
    ).values,
  );
}

/** Calibrates the curves, and fits them roughly as one medium on a clock of their own, from `start`. */
export function calibrate(
  { curves, references, medium, gateNs, trusts }: Ratios,
  lightOf: LightOf,
  plan: { start: Trial; clock: Clock },
): { observations: LogTargets; rough: Trial } {
  const gatesOf = ({ shiftNs }: Trial) => Math.round((shiftNs - medium.shiftNs) / gateNs);
  // Whole gates of drift are taken out first, so that the instrument's error still cancels.
  const from = (start: Trial) => {
    const gates = gatesOf(start);
    const light = lightOf({ ...medium, shiftNs: medium.shiftNs + (gates && gates * gateNs) });
    const ratios = logTargetsOf(curves, UNIFORM_MODEL_ERROR, references, gates);
    const observations = withinModel(withOffsets(ratios, light.map(Math.log)), light);
    return {
      observations,
      rough: fitObservations(observations, trusts, lightOf, { ...plan, start }),
    };
  };
  const first = from(plan.start);
  return gatesOf(first.rough) === gatesOf(plan.start) ? first : from(first.rough);
}
