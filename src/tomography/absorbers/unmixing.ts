// The linear map from μa at some wavelengths to concentrations, and the errors that it carries.
import { max } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import { dot, pseudoInverse, varianceOfSum, type Values } from "../../fitting/linear.js";
import { lessAssumed, type SpectralModel } from "./model.js";
import type { ByQuantity, Concentration } from "./quantities.js";

/** For each component, its concentration for a unit of each wavelength's μa per mm. */
export type UnmixingWeights = ByQuantity<Float64Array>;

function mapValues<From, To>(
  values: ByQuantity<From>,
  change: (value: From) => To,
): ByQuantity<To> {
  const names = Object.keys(values) as Concentration[];
  return Object.fromEntries(names.map((name) => [name, change(values[name]!)]));
}

/** The variances, with the largest in place of any that is missing. Undefined if all are. */
export function completeVariances(variances: readonly number[]): number[] | undefined {
  const largest = max(variances);
  return largest ? variances.map((variance) => variance || largest) : undefined;
}

/** Least squares, weighted if there are variances. The wavelengths must tell the components apart. */
export function leastSquares(
  { columns, components }: SpectralModel,
  variances?: readonly number[],
): UnmixingWeights {
  const whiten = (values: Values) =>
    doublesFrom(values, (value, i) => value / Math.sqrt(variances?.[i] ?? 1));
  const rows = pseudoInverse(columns.map(whiten))!;
  return Object.fromEntries(components.map((name, k) => [name, whiten(rows[k])]));
}

/**
 * The weights for absolute values of μa. With haemoglobin alone, what the model leaves out usually
 * outweighs the noise, so the noise does not weigh the wavelengths.
 */
export function weightsFor(model: SpectralModel, variances: readonly number[]): UnmixingWeights {
  return leastSquares(model, model.isHaemoglobinAlone ? undefined : completeVariances(variances));
}

/** Every quantity, from μa per mm. */
export function solveConcentrations(
  model: SpectralModel,
  weights: UnmixingWeights,
  muaPerMm: readonly number[],
): ByQuantity {
  const toExplain = lessAssumed(model, muaPerMm);
  const values = mapValues(weights, (row) => dot(row, toExplain));
  const { hbo, hbr } = values;
  if (hbo === undefined || hbr === undefined) return values;
  const hbt = hbo + hbr;
  return { ...values, hbt, sto2: hbt > 0 ? (100 * hbo) / hbt : NaN };
}

/** The standard error of every quantity, at these concentrations, from the variances of μa per mm. */
export function propagate(
  weights: UnmixingWeights,
  { hbo = NaN, hbr = NaN }: ByQuantity,
  variances: Values,
): ByQuantity {
  const slopes = { ...weights };
  const { hbo: oxy, hbr: deoxy } = weights;
  if (oxy && deoxy) {
    const perSquare = hbo + hbr > 0 ? 100 / (hbo + hbr) ** 2 : NaN;
    slopes.hbt = oxy.map((weight, i) => weight + deoxy[i]);
    slopes.sto2 = oxy.map((weight, i) => perSquare * (hbr * weight - hbo * deoxy[i]));
  }
  return mapValues(slopes, (row) => Math.sqrt(varianceOfSum(row, variances)));
}
