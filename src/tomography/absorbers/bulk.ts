import { maxIndex, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { multiply } from "../../core/small-matrix.js";
import { HaemoglobinFindings } from "./messages.js";
import type { BulkAbsorption, BulkHaemoglobin, Haemoglobin, UnmixOptions } from "./types.js";
import { absorptionOf, designUnmixing, saturationWeights, type Unmixing } from "./unmixing.js";

/** Errors in μa can carry a saturation this many points past 0 or 100. */
const SATURATION_SLACK = 10;
/** µM. Whole blood has about 2300, and tissue a few percent of that. */
const MOST_IN_TISSUE = 400;
/** The share of a μa that the spectra may leave unexplained. */
const LARGEST_MISMATCH = 0.1;

/** The haemoglobin that these values of μa, each in its own unit, stand for. */
export function solve(
  { weights, absorbers, toPerMm, water }: Unmixing,
  mua: readonly number[],
): Haemoglobin {
  const ofBlood = mua.map((value, i) => value * toPerMm[i] - water * absorbers[i].water);
  const [hbo, hbr] = multiply([weights.hbo, weights.hbr], ofBlood);
  const hbt = hbo + hbr;
  return { hbo, hbr, hbt, sto2: hbt > 0 ? (100 * hbo) / hbt : NaN };
}

/** Each μa's variance per mm: its own, plus an equal share of what the residuals hold beyond those. */
function variancesOf(
  { absorbers, weights, toPerMm }: Unmixing,
  absorptions: readonly BulkAbsorption[],
  fitted: readonly number[],
): number[] {
  const own = absorptions.map(({ muaError = NaN }, i) => (muaError * toPerMm[i]) ** 2);
  if (absorptions.length === 2) return own;
  const squares = sum(absorptions, ({ mua }, i) => ((mua - fitted[i]) * toPerMm[i]) ** 2);
  const expected = sum(
    absorbers,
    ({ hbo, hbr }, i) => own[i] * (1 - hbo * weights.hbo[i] - hbr * weights.hbr[i]),
  );
  const excess = Math.max(squares - expected, 0) / (absorptions.length - 2);
  return own.map((variance) => (variance || 0) + excess);
}

function errorsOf(
  unmixing: Unmixing,
  result: Haemoglobin,
  variances: readonly number[],
): Haemoglobin {
  const errorOf = (weights: readonly number[]) =>
    Math.hypot(...weights.map((weight, i) => weight * Math.sqrt(variances[i])));
  const { hbo, hbr } = unmixing.weights;
  return {
    hbo: errorOf(hbo),
    hbr: errorOf(hbr),
    hbt: errorOf(hbo.map((weight, i) => weight + hbr[i])),
    sto2: result.hbt > 0 ? errorOf(saturationWeights(unmixing, result)) : NaN,
  };
}

function judgeResult({ hbo, hbr, hbt, sto2 }: Haemoglobin, findings: HaemoglobinFindings): void {
  if (!(Math.abs(sto2 - 50) <= 50 + SATURATION_SLACK)) {
    findings.refuse("haemoglobin-impossible", { hboMicromolar: hbo, hbrMicromolar: hbr });
  } else if (Math.abs(sto2 - 50) > 50) {
    findings.warn("saturation-out-of-range", { sto2Percent: sto2 });
  }
  if (hbt > MOST_IN_TISSUE) findings.warn("haemoglobin-high", { hbtMicromolar: hbt });
}

function judgeFit(
  absorptions: readonly BulkAbsorption[],
  fitted: readonly number[],
  findings: HaemoglobinFindings,
): void {
  const mismatches = absorptions.map(({ mua }, i) => Math.abs(fitted[i] / mua - 1));
  const worst = maxIndex(mismatches);
  if (!(mismatches[worst] > LARGEST_MISMATCH)) return;
  findings.warn("spectrum-misfit", {
    wavelengthNm: absorptions[worst].wavelengthNm,
    misfitShare: mismatches[worst],
  });
}

function noteWater(
  unmixing: Unmixing,
  mua: readonly number[],
  result: Haemoglobin,
  findings: HaemoglobinFindings,
): void {
  const drier = solve({ ...unmixing, water: unmixing.water - 0.1 }, mua);
  findings.note("water-assumed", {
    waterShare: unmixing.water,
    hbtChangeMicromolar: drier.hbt - result.hbt,
    sto2ChangePoints: drier.sto2 - result.sto2,
  });
}

/**
 * Haemoglobin's concentrations and saturation, from μa at two or more wavelengths, by least squares.
 *
 * @example
 * const { hbt, sto2 } = unmixHaemoglobin([
 *   { wavelengthNm: 690, mua: 0.011512 },
 *   { wavelengthNm: 830, mua: 0.014455 },
 * ]); // 60 µM and 70%
 */
export function unmixHaemoglobin(
  absorptions: readonly BulkAbsorption[],
  options: UnmixOptions = {},
): BulkHaemoglobin {
  const findings = new HaemoglobinFindings(options.force);
  const unmixing = designUnmixing(absorptions, options, findings);
  const mua = absorptions.map((entry) => {
    if (Number.isFinite(entry.mua) && entry.mua >= 0) return entry.mua;
    throw new LumitauError(
      "invalid-input",
      `mua at ${entry.wavelengthNm} nm must be a number of 0 or more. For maps, call unmixHaemoglobinMaps.`,
    );
  });
  const result = solve(unmixing, mua);
  const fitted = unmixing.absorbers.map(
    (absorbers, i) => absorptionOf(result, unmixing.water, absorbers) / unmixing.toPerMm[i],
  );
  judgeResult(result, findings);
  judgeFit(absorptions, fitted, findings);
  if (result.hbt > 0) noteWater(unmixing, mua, result, findings);
  const errors = errorsOf(unmixing, result, variancesOf(unmixing, absorptions, fitted));
  return { ...result, errors, fitted, ...findings.remarks() };
}
