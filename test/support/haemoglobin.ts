import { absorbersAt } from "../../src/tomography/absorbers/spectra.js";

/** μa per mm of tissue with these µM of HbO2 and Hb, in 70% water. */
export function tissueMua(wavelengthNm: number, hbo = 42, hbr = 18): number {
  const absorbers = absorbersAt(wavelengthNm);
  return hbo * absorbers.hbo + hbr * absorbers.hbr + 0.7 * absorbers.water;
}
