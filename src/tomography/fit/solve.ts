// One least-squares fit of a medium and a clock to curves, with each curve's linear terms projected out.
import { sum } from "d3-array";
import { fitLeastSquares, forwardDifferences } from "../../fitting/least-squares.js";
import type { Shapes } from "../measurements/instrument.js";
import type { GatedCurve } from "../measurements/measurement.js";
import type { Model } from "../models/model.js";
import { gateStepNs, type FitSubject } from "./subject.js";
import { withTransport } from "./transport.js";
import { fitTerms, PRIOR_RESIDUALS, type ModelCurve, type CurveWeights } from "./terms.js";
import {
  errorsAt,
  parametersOf,
  stateAt,
  type MediumState,
  type MediumUnknowns,
} from "./unknowns.js";

/** Each pair's shapes in a state. */
export type Predict = (state: MediumState) => Shapes[];

export interface SolvedCurves {
  state: MediumState;
  /** The standard error of each of the state's values. */
  errors: MediumState;
  fitted: ModelCurve[];
  chiSquare: number;
  logEvidence: number;
}

const MAX_BROADENING_STEPS = 64;

/** Adds a variance, in gates squared, by steps of diffusion. */
function broaden(light: Float64Array, variance: number): void {
  const steps = Math.min(Math.max(Math.ceil(variance), 1), MAX_BROADENING_STEPS);
  const share = Math.min(variance / steps, 1) / 2;
  for (let step = 0; step < steps; step++) {
    for (let gate = 0, before = light[0]; gate < light.length - 1; gate++) {
      const here = light[gate];
      light[gate] += share * (before - 2 * here + light[gate + 1]);
      before = here;
    }
  }
}

/** A model as the subject's instrument records it. Build it again once the model has been adapted. */
export function predictor(subject: FitSubject, model: Model, firstRow = 0): Predict {
  const { instrument, basis, speedMmPerNs } = subject;
  // A step of a nuisance parameter leaves the medium as it was.
  let last: { key: string; values: Float64Array } | undefined;
  return (state) => {
    const key = JSON.stringify(state.parts);
    if (last?.key !== key) last = { key, values: model.traces(state.parts).values };
    const values = state.transport
      ? withTransport(last.values, basis, state, speedMmPerNs)
      : last.values;
    const shapes = instrument.shapes({ basis, values }, state.shiftNs, firstRow);
    const { broadeningNs2 } = state;
    if (broadeningNs2)
      for (const { light } of shapes) broaden(light, broadeningNs2 / gateStepNs(subject) ** 2);
    return shapes;
  };
}

/** The curves' terms for these shapes, and all of their residuals. */
export function compareCurves(
  curves: readonly GatedCurve[],
  shapes: readonly Shapes[],
  weights: readonly CurveWeights[],
) {
  const length = curves[0].values.length + PRIOR_RESIDUALS;
  const residuals = new Float64Array(curves.length * length);
  const fitted = curves.map((curve, row) =>
    fitTerms(curve, shapes[row], weights[row], residuals, row * length),
  );
  return { fitted, residuals };
}

export function solveCurves(
  curves: readonly GatedCurve[],
  weights: readonly CurveWeights[],
  predict: Predict,
  {
    start,
    unknowns,
    tolerance,
  }: { start: MediumState; unknowns: MediumUnknowns; tolerance?: number },
): SolvedCurves {
  const count = start.parts.length;
  let last: ({ values: Float64Array } & ReturnType<typeof compareCurves>) | undefined;
  const at = (values: Float64Array) => {
    if (last?.values !== values)
      last = { values, ...compareCurves(curves, predict(stateAt(values, count)), weights) };
    return last;
  };
  const residuals = (values: Float64Array) => at(values).residuals;
  const { values, errors, chiSquare, logEvidence } = fitLeastSquares(
    {
      parameters: parametersOf(start, unknowns),
      residuals,
      jacobian: forwardDifferences(residuals),
    },
    { tolerance },
  );
  const { fitted } = at(values);
  return {
    state: stateAt(values, count),
    errors: errorsAt(values, count, errors()),
    fitted,
    chiSquare,
    logEvidence: logEvidence - sum(fitted, ({ delayCost }) => delayCost) / 2,
  };
}
