// Changes of haemoglobin from changes of μa, for time courses. Water is constant, so it drops out.
import { dot, pseudoInverse, varianceOfSum, type Values } from "../../fitting/linear.js";
import { HaemoglobinFindings } from "./messages.js";
import { designUnmixing } from "./unmixing.js";

/** Changes and their standard errors, in µM. */
export type HaemoglobinChanges = Record<
  "hbo" | "hboSd" | "hbr" | "hbrSd" | "hbt" | "hbtSd",
  number
>;

/**
 * Returns the function that turns one frame's changes of μa and their standard errors, per mm and in
 * the order of `wavelengthsNm`, into changes of haemoglobin. A NaN among the changes gives NaN.
 * Wavelengths that cannot tell the two haemoglobins apart are refused, unless `findings` forces them.
 */
export function prepareHaemoglobinChanges(
  wavelengthsNm: readonly number[],
  findings = new HaemoglobinFindings(),
): (changesPerMm: Values, errorsPerMm: Values) => HaemoglobinChanges {
  const entries = wavelengthsNm.map((wavelengthNm) => ({ wavelengthNm, mua: 0 }));
  const { absorbers } = designUnmixing(entries, {}, findings);
  const [hbo, hbr] = pseudoInverse([absorbers.map((a) => a.hbo), absorbers.map((a) => a.hbr)])!;
  const hbt = hbo.map((weight, i) => weight + hbr[i]);
  return (changesPerMm, errorsPerMm) => {
    const variances = Array.from(errorsPerMm, (error) => error ** 2);
    const errorOf = (weights: Values) => Math.sqrt(varianceOfSum(weights, variances));
    return {
      hbo: dot(hbo, changesPerMm),
      hboSd: errorOf(hbo),
      hbr: dot(hbr, changesPerMm),
      hbrSd: errorOf(hbr),
      hbt: dot(hbt, changesPerMm),
      hbtSd: errorOf(hbt),
    };
  };
}
