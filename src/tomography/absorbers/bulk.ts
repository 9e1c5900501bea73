import { sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { dot } from "../../fitting/linear.js";
import { HaemoglobinFindings } from "./messages.js";
import {
  perMmFactor,
  spectralModel,
  tissueOf,
  varianceOf,
  listWavelengths,
  type SpectralModel,
} from "./model.js";
import { judgeComposition } from "./plausibility.js";
import type { ByQuantity, Concentration } from "./quantities.js";
import { judgeSeparation, MAX_COST, MUA_ACCURACY } from "./separation.js";
import { PURE_WATER_MG_PER_CM3 } from "./spectra.js";
import { judgeSpectrum, widenedVariances } from "./spectrum-misfit.js";
import type { Absorber, BulkAbsorption, BulkHaemoglobin, UnmixOptions } from "./types.js";
import { propagate, solveConcentrations, weightsFor, type UnmixingWeights } from "./unmixing.js";

/** As in a breast, or under a layer of fat. */
const COMMON_MG_PER_CM3 = { lipid: 500, collagen: 50 };

function muaPerMm(entry: BulkAbsorption): number {
  if (Number.isFinite(entry.mua) && entry.mua >= 0) return entry.mua * perMmFactor(entry);
  throw new LumitauError(
    "invalid-input",
    `mua at ${entry.wavelengthNm} nm must be a number of 0 or more. For maps, call unmixHaemoglobinMaps.`,
  );
}

/** Says what a tenth less water would change. */
function noteWater(
  model: SpectralModel,
  weights: UnmixingWeights,
  mua: readonly number[],
  values: ByQuantity,
  findings: HaemoglobinFindings,
): void {
  const { waterShare, wavelengthsNm, spectraAt } = model;
  if (waterShare === undefined) return;
  const tenth = wavelengthsNm.map((nm) => 0.1 * PURE_WATER_MG_PER_CM3 * spectraAt(nm).water);
  const drier = solveConcentrations(
    model,
    weights,
    mua.map((value, i) => value + tenth[i]),
  );
  const change = (key: string, name: Concentration) => {
    const difference = (drier[name] ?? NaN) - (values[name] ?? NaN);
    return Number.isFinite(difference) && { [key]: difference };
  };
  findings.note("water-assumed", {
    waterShare,
    ...change("hbtChangeMicromolar", "hbt"),
    ...change("sto2ChangePoints", "sto2"),
    ...change("lipidChangeMgPerCm3", "lipid"),
    ...change("collagenChangeMgPerCm3", "collagen"),
  });
}

/** Warns of lipid and collagen that are not fitted, if as much as tissue often holds would matter. */
function judgeUnfitted(
  model: SpectralModel,
  weights: UnmixingWeights,
  { hbo = NaN, hbr = NaN }: ByQuantity,
  findings: HaemoglobinFindings,
): void {
  if (!(weights.hbo && weights.hbr && hbo > 0 && hbr > 0)) return;
  for (const absorber of ["lipid", "collagen"] as const) {
    if (model.absorbers.includes(absorber)) continue;
    const mgPerCm3 = COMMON_MG_PER_CM3[absorber];
    const added = model.wavelengthsNm.map((nm) => mgPerCm3 * model.spectraAt(nm)[absorber]);
    const [oxy, deoxy] = [dot(weights.hbo, added), dot(weights.hbr, added)];
    const hbtMicromolar = oxy + deoxy;
    const sto2Points = 100 * ((hbo + oxy) / (hbo + hbr + hbtMicromolar) - hbo / (hbo + hbr));
    if (Math.abs(sto2Points) > MAX_COST.sto2 || Math.abs(hbtMicromolar) > MAX_COST.hbt)
      findings.warn("absorber-unfitted", { absorber, mgPerCm3, hbtMicromolar, sto2Points });
  }
}

/**
 * Haemoglobin's concentrations and saturation, from μa at two or more wavelengths, by least squares.
 * `absorbers` adds water, lipid and collagen, or fits any of them without haemoglobin.
 *
 * @example
 * const { hbt, sto2 } = unmixHaemoglobin([
 *   { wavelengthNm: 690, mua: 0.011512 },
 *   { wavelengthNm: 830, mua: 0.014455 },
 * ]); // 60 µM and 70%
 */
export function unmixHaemoglobin<Fitted extends Absorber = "haemoglobin">(
  absorptions: readonly BulkAbsorption[],
  options: UnmixOptions<Fitted> = {},
): BulkHaemoglobin<Fitted> {
  const findings = new HaemoglobinFindings(options.force);
  const model = spectralModel(tissueOf(options), listWavelengths(absorptions));
  judgeSeparation(model, findings);
  const [mua, stated] = [absorptions.map(muaPerMm), absorptions.map(varianceOf)];
  const variances = widenedVariances(model, mua, stated);
  const weights = weightsFor(model, variances);
  const values = solveConcentrations(model, weights, mua);
  const errors = propagate(weights, values, variances);
  const fitted = model.assumedPerMm.map(
    (water, i) => water + sum(model.components, (name, k) => values[name]! * model.columns[k][i]),
  );

  const withAccuracy = mua.map((value, i) => (variances[i] || 0) + (MUA_ACCURACY * value) ** 2);
  const wholeErrors = propagate(weights, values, withAccuracy);
  if (!model.isHaemoglobinAlone && values.hbt !== undefined && values.hbt <= wholeErrors.hbt!)
    values.sto2 = errors.sto2 = NaN;
  judgeComposition(model, values, wholeErrors, findings);
  judgeSpectrum(model, { mua, stated, fitted }, findings);
  judgeUnfitted(model, weights, values, findings);
  noteWater(model, weights, mua, values, findings);

  const inOwnUnit = (perMm: number, i: number) => perMm / perMmFactor(absorptions[i]);
  return {
    ...values,
    errors,
    fitted: fitted.map(inOwnUnit),
    muaErrors: variances.map(Math.sqrt).map(inOwnUnit),
    ...findings.remarks(),
  } as BulkHaemoglobin<Fitted>;
}
