import {
  bloodSpectraAt,
  tissueSpectraAt,
  type Spectra,
} from "../../src/tomography/absorbers/spectra.js";

/** μa per mm of tissue with these µM of HbO2 and Hb, in 70% water. */
export function tissueMua(wavelengthNm: number, hbo = 42, hbr = 18): number {
  const spectra = bloodSpectraAt(wavelengthNm);
  return hbo * spectra.hbo + hbr * spectra.hbr + 700 * spectra.water;
}

/** In µM and mg/cm³. */
export const BREAST = { hbo: 12, hbr: 4, water: 250, lipid: 600, collagen: 60 };

export const SEVEN_WAVELENGTHS_NM = [635, 685, 785, 905, 930, 975, 1060];

/** μa per mm of these µM and mg/cm³. */
export function mixtureMua(wavelengthNm: number, amounts: Partial<Spectra>): number {
  const spectra = tissueSpectraAt(wavelengthNm);
  const names = Object.keys(amounts) as (keyof Spectra)[];
  return names.reduce((sum, name) => sum + amounts[name]! * spectra[name], 0);
}
