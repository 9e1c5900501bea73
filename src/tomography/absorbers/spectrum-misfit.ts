// What the spectra leave unexplained of μa. It widens the errors, and more of it earns a warning.
import { maxIndex, mean, range, sum } from "d3-array";
import { Basis } from "../../fitting/linear.js";
import { diagnose, judge, measureMisfit, type MisfitMeasure } from "../../fitting/misfit.js";
import type { HaemoglobinFindings } from "./messages.js";
import { lessAssumed, spectralModel, tissueOf, type SpectralModel } from "./model.js";
import { ABSORBERS } from "./quantities.js";
import { isSeparable, MUA_ACCURACY } from "./separation.js";
import { completeVariances } from "./unmixing.js";

type PerMm = readonly number[];

const freedomOf = ({ wavelengthsNm, columns }: SpectralModel) =>
  wavelengthsNm.length - columns.length;

const chiSquareOf = (model: SpectralModel, mua: PerMm, variances?: PerMm) =>
  new Basis(model.columns, variances).chiSquare(lessAssumed(model, mua));

function misfitOf(model: SpectralModel, mua: PerMm, variances: PerMm): MisfitMeasure {
  const { wavelengthsNm, columns } = model;
  const residuals = new Basis(columns, variances).residual(lessAssumed(model, mua));
  const order = range(mua.length).sort((a, b) => wavelengthsNm[a] - wavelengthsNm[b]);
  return measureMisfit({
    residuals: order.map((i) => residuals[i] / Math.sqrt(variances[i])),
    signalPower: sum(mua, (value, i) => value ** 2 / variances[i]),
    freedom: freedomOf(model),
  });
}

/**
 * Each μa's variance, with the misfit added. Misfit owes nothing to a wavelength's photons, so all
 * get the same addition (DerSimonian and Laird's), and the more there is, the more alike they weigh.
 */
export function widenedVariances(model: SpectralModel, mua: PerMm, stated: PerMm): PerMm {
  const freedom = freedomOf(model);
  if (freedom === 0) return stated;
  const own = completeVariances(stated) ?? mua.map(() => chiSquareOf(model, mua) / freedom);
  if (own[0] === 0) return own;
  const { components } = new Basis(model.columns, own);
  const leverage = (i: number) => sum(components, ({ shape, filter }) => shape[i] * filter[i]);
  const chiSquarePerVariance = sum(own, (variance, i) => (1 - leverage(i)) / variance);
  const added = ((misfitOf(model, mua, own).inflation - 1) * freedom) / chiSquarePerVariance;
  return own.map((variance) => variance + added);
}

/** The absorbers that could be fitted too with a wavelength still to spare, and the χ² that each removes. */
function omittedAbsorbers(model: SpectralModel, mua: PerMm, variances: PerMm) {
  return ABSORBERS.filter((name) => !model.absorbers.includes(name)).flatMap((absorber) => {
    const water = absorber === "water" ? undefined : model.waterShare;
    const tissue = tissueOf({ absorbers: [...model.absorbers, absorber], water });
    const larger = spectralModel(tissue, model.wavelengthsNm);
    if (freedomOf(larger) < 1 || !isSeparable(larger)) return [];
    const removes = chiSquareOf(model, mua, variances) - chiSquareOf(larger, mua, variances);
    return [{ absorber, removes }];
  });
}

/** Tissue always holds something that is not fitted, so a result stays an apparent value, and is not refused. */
export function judgeSpectrum(
  model: SpectralModel,
  { mua, stated, fitted }: Record<"mua" | "stated" | "fitted", PerMm>,
  findings: HaemoglobinFindings,
): void {
  const floor = MUA_ACCURACY ** 2 * mean(mua, (value) => value ** 2)!;
  if (floor === 0) return;
  const variances = stated.map((variance) => (variance || 0) + floor);
  const misfit = misfitOf(model, mua, variances);
  if (judge(misfit) === "sound") return;
  const { cause } = diagnose(misfit, omittedAbsorbers(model, mua, variances));
  const worst = maxIndex(mua, (value, i) => (value - fitted[i]) ** 2 / variances[i]);
  findings.warn("spectrum-misfit", {
    wavelengthNm: model.wavelengthsNm[worst],
    misfitShare: Math.abs((fitted[worst] - mua[worst]) / (mua[worst] || fitted[worst])),
    isWaterAssumed: model.waterShare !== undefined,
    ...(cause && { omitted: cause.absorber }),
  });
}
