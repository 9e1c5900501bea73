// Two sets of spectra. Their waters differ by up to 30%, most at lipid's peak, so a fit never mixes them.
import { LumitauError } from "../../core/errors.js";
import * as blood from "./haemoglobin-tables.js";
import * as tissue from "./tissue-tables.js";
import type { Chromophore } from "./types.js";

export const FIRST_NM = 600;
export const LAST_NM = 1100;
export const PURE_WATER_MG_PER_CM3 = 1000;

const STEP_NM = 2;
/** Past the end of Prahl's and Segelstein's tables, their ratio to Milan's goes to 1 over this range. */
const JOIN_NM = 20;

/** What a µM of each haemoglobin, and a mg/cm³ of each other component, absorb per mm. */
export type Spectra = Record<Chromophore, number>;

function interpolate(table: readonly number[], wavelengthNm: number, firstNm = FIRST_NM): number {
  const position = (wavelengthNm - firstNm) / STEP_NM;
  const [below, above] = [Math.floor(position), Math.ceil(position)];
  return table[below] + (position - below) * (table[above] - table[below]);
}

function fromBloodTables(wavelengthNm: number) {
  const perMm = (perCm: number[]) => interpolate(perCm, wavelengthNm) / 10;
  const micromolar = Math.LN10 * 1e-6;
  return {
    hbo: micromolar * perMm(blood.HBO2_EXTINCTION),
    hbr: micromolar * perMm(blood.HB_EXTINCTION),
    water: perMm(blood.WATER_PER_CM) / PURE_WATER_MG_PER_CM3,
  };
}

/** Milan's set, for any absorbers but haemoglobin alone. */
export function tissueSpectraAt(wavelengthNm: number): Spectra {
  if (!(typeof wavelengthNm === "number" && wavelengthNm >= FIRST_NM && wavelengthNm <= LAST_NM)) {
    const fault = `A wavelength is ${wavelengthNm} nm, but the spectra run from ${FIRST_NM} to ${LAST_NM} nm.`;
    throw new LumitauError("invalid-input", `${fault} Correct it, or leave it out.`);
  }
  const at = (table: number[], firstNm?: number) =>
    1e-6 * interpolate(table, wavelengthNm, firstNm);
  const fromNm = tissue.OWN_HAEMOGLOBIN_FROM_NM;
  const { hbo, hbr } =
    wavelengthNm <= fromNm
      ? fromBloodTables(wavelengthNm)
      : { hbo: at(tissue.HBO2_INFRARED, fromNm), hbr: at(tissue.HB_INFRARED, fromNm) };
  return {
    hbo,
    hbr,
    water: at(tissue.WATER_PER_M),
    lipid: at(tissue.LIPID),
    collagen: at(tissue.COLLAGEN),
  };
}

/** Prahl's and Segelstein's set, for haemoglobin alone. Milan's continues it with no step. */
export function bloodSpectraAt(wavelengthNm: number): Spectra {
  const spectra = tissueSpectraAt(wavelengthNm);
  if (wavelengthNm <= blood.LAST_EXTINCTION_NM)
    return { ...spectra, ...fromBloodTables(wavelengthNm) };
  const [end, start] = [
    fromBloodTables(blood.LAST_EXTINCTION_NM),
    tissueSpectraAt(blood.LAST_EXTINCTION_NM),
  ];
  const share = Math.max(1 - (wavelengthNm - blood.LAST_EXTINCTION_NM) / JOIN_NM, 0);
  for (const name of ["hbo", "hbr", "water"] as const)
    spectra[name] *= 1 + share * (end[name] / start[name] - 1);
  return spectra;
}
