// The one rule for whether some wavelengths tell some absorbers apart: what a small error in each μa
// would cost each result, in ordinary tissue.
import { greatest } from "d3-array";
import { dot, pseudoInverse } from "../../fitting/linear.js";
import type { HaemoglobinFindings } from "./messages.js";
import { assumedWaterMgPerCm3, DEFAULT_WATER, type SpectralModel } from "./model.js";
import { quantitiesOf, type Concentration } from "./quantities.js";
import { PURE_WATER_MG_PER_CM3 } from "./spectra.js";
import type { Chromophore } from "./types.js";
import { leastSquares, propagate } from "./unmixing.js";

/** The share of μa to which neither a fit nor the spectra can be trusted. */
export const MUA_ACCURACY = 0.01;

/** The most that such an error may cost, in points, µM and mg/cm³. Half of it earns a warning. */
export const MAX_COST = { sto2: 5, hbt: 20, water: 100, lipid: 100, collagen: 50 };

export type Judged = keyof typeof MAX_COST;

const isJudged = (name: Concentration): name is Judged => name in MAX_COST;

/** µM. */
const TYPICAL = { hbo: 42, hbr: 18 };
/** A spectrum helps to imitate another if it supplies this share of that one's size. */
const MIN_IMITATED_SHARE = 0.25;

function typicalVariances(model: SpectralModel): number[] {
  const water = model.isHaemoglobinAlone
    ? assumedWaterMgPerCm3(model)
    : DEFAULT_WATER * PURE_WATER_MG_PER_CM3;
  return model.wavelengthsNm.map((nm) => {
    const spectra = model.spectraAt(nm);
    const mua = TYPICAL.hbo * spectra.hbo + TYPICAL.hbr * spectra.hbr + water * spectra.water;
    return (MUA_ACCURACY * mua) ** 2;
  });
}

/** Each result's cost, and its share of the limit. Undefined if the spectra are not independent. */
function costsOf(model: SpectralModel) {
  if (!pseudoInverse(model.columns)) return undefined;
  const costs = propagate(leastSquares(model), TYPICAL, typicalVariances(model));
  return quantitiesOf(model.absorbers)
    .filter(isJudged)
    .map((quantity) => {
      const cost = costs[quantity]!;
      return { quantity, cost, share: cost / MAX_COST[quantity] };
    });
}

export function isSeparable(model: SpectralModel): boolean {
  return costsOf(model)?.every(({ share }) => share <= 1) ?? false;
}

/** The components behind a result, and those whose spectra imitate theirs. */
function confoundedWith({ columns, components }: SpectralModel, quantity: Judged): Chromophore[] {
  const own: Chromophore[] =
    quantity === "sto2" || quantity === "hbt" ? ["hbo", "hbr"] : [quantity];
  const size = (k: number) => Math.sqrt(dot(columns[k], columns[k]));
  const imitators = own.flatMap((name) => {
    const index = components.indexOf(name);
    const others = [...components.keys()].filter((k) => k !== index);
    const rows = pseudoInverse(others.map((k) => columns[k]))!;
    return others.filter(
      (k, row) =>
        Math.abs(dot(rows[row], columns[index])) * size(k) > MIN_IMITATED_SHARE * size(index),
    );
  });
  return [...own, ...imitators.map((k) => components[k])];
}

export function judgeSeparation(model: SpectralModel, findings: HaemoglobinFindings): void {
  const { components } = model;
  const wavelengthsNm = [...model.wavelengthsNm];
  if (wavelengthsNm.length < components.length)
    throw findings.error("invalid-input", "wavelengths-too-few", { wavelengthsNm, components });
  const costs = costsOf(model);
  if (!costs) {
    const values = { wavelengthsNm, confounded: components };
    throw findings.error("invalid-input", "wavelengths-unsuitable", values);
  }
  const { quantity, cost, share } = greatest(costs, (each) => each.share)!;
  const limit = share > 1 ? 1 : 0.5;
  const named = costs.flatMap((each) =>
    each.share > limit ? confoundedWith(model, each.quantity) : [],
  );
  const values = {
    wavelengthsNm,
    confounded: components.filter((name) => named.includes(name)),
    worst: { quantity, cost },
    ...(quantity === "sto2" && { costPoints: cost }),
  };
  if (share > 1) findings.refuse("wavelengths-unsuitable", values);
  else if (share > limit) findings.warn("wavelengths-poor", values);
}
