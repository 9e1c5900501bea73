// Fits each kind of calibration curve, and chooses between them.
import { least, mean, sum } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import { differentiate, fitLeastSquares, type Solution } from "../../fitting/least-squares.js";
import { FAMILIES, predictedLifetime } from "./families.js";
import type { CalibrationMeasurement } from "./probe.js";

export type CurveModel = keyof typeof FAMILIES;
export type Points = readonly CalibrationMeasurement[];

export interface FittedProbeModel extends Solution {
  model: CurveModel;
  /** Points less parameters. */
  freedom: number;
}

/** A curve must beat a simpler one by so much that chance would do it this rarely. */
const SIGNIFICANCE = 0.01;
/** Lifetimes that are matched to this share need no better curve. */
const CLOSE_ENOUGH = 3e-4;
/** A fit has settled when a step would lower the mean squared residual by less than this. */
const SETTLED = 1e-13;

export const countTensions = (points: Points) => new Set(points.map(({ po2MmHg }) => po2MmHg)).size;

/** The lifetime is what was measured, so the residuals are in lifetime and not in pO2. */
function lifetimeResiduals(
  model: CurveModel,
  points: Points,
): (parameters: Float64Array) => Float64Array {
  const shares = points.map(
    ({ lifetimeSeconds, lifetimeSdSeconds = lifetimeSeconds }) =>
      lifetimeSdSeconds / lifetimeSeconds,
  );
  const typical = Math.sqrt(mean(shares, (share) => share ** -2) ?? 1);
  return (parameters) => {
    const probe = FAMILIES[model].probeAt(parameters);
    return doublesFrom(
      points,
      (point, i) =>
        Math.log(predictedLifetime(point, probe) / point.lifetimeSeconds) / (typical * shares[i]),
    );
  };
}

export function fitCurve(model: CurveModel, points: Points): FittedProbeModel | undefined {
  const { bounds, starts } = FAMILIES[model];
  if (countTensions(points) < bounds.length) return undefined;
  const residuals = lifetimeResiduals(model, points);
  const solutions = starts(points).map((values) => {
    const parameters = bounds.map(([lower, upper], i) => ({ start: values[i], lower, upper }));
    return fitLeastSquares({ parameters, residuals }, { tolerance: SETTLED * points.length });
  });
  const best = least(solutions, ({ chiSquare }) => chiSquare);
  if (!best || best.chiSquare === Infinity) return undefined;
  return { ...best, model, freedom: points.length - bounds.length };
}

/** The F test, in its closed form for two added parameters. */
export function isClearlyBetter(
  rival: FittedProbeModel,
  fit: FittedProbeModel,
  points: Points,
): boolean {
  if (fit.chiSquare < points.length * CLOSE_ENOUGH ** 2) return false;
  return (rival.chiSquare / fit.chiSquare) ** (rival.freedom / 2) < SIGNIFICANCE;
}

/** The simplest curve that no other clearly beats. */
export function chooseCurve(points: Points): FittedProbeModel | undefined {
  const candidates = (["linear", "two-site", "two-exponential"] as const).flatMap(
    (model) => fitCurve(model, points) ?? [],
  );
  return candidates.find(
    (fit, i) => !candidates.slice(i + 1).some((rival) => isClearlyBetter(rival, fit, points)),
  );
}

/** From the scatter about the curve, by each constant's name. NaN where the points do not tell. */
export function standardErrorsOf(fit: FittedProbeModel): Record<string, number> {
  const { model, values, chiSquare, freedom } = fit;
  const constants = (at: Float64Array) =>
    Object.entries(FAMILIES[model].probeAt(at)).filter(
      (entry): entry is [string, number] => entry[0] !== "model",
    );
  const slopes = Array.from(values, (_, index) =>
    differentiate((at) => constants(at).map(([, value]) => value), values, index),
  );
  const errors = fit.errors();
  const entries = constants(values).map(([name], i): [string, number] => {
    if (!errors || freedom === 0) return [name, NaN];
    const variance = sum(errors, (error) => sum(slopes, (row, j) => row[i] * error[j]) ** 2);
    return [name, Math.sqrt((variance * chiSquare) / freedom)];
  });
  return Object.fromEntries(entries);
}
