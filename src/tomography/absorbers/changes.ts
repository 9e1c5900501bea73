// Changes of haemoglobin from changes of μa, for time courses. Water is constant, so it drops out.
import { dot, type Values } from "../../fitting/linear.js";
import { HaemoglobinFindings } from "./messages.js";
import { spectralModel, tissueOf } from "./model.js";
import { judgeSeparation } from "./separation.js";
import { leastSquares, propagate } from "./unmixing.js";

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
  const model = spectralModel(tissueOf({}), wavelengthsNm);
  judgeSeparation(model, findings);
  const equalWeights = leastSquares(model);
  return (changesPerMm, errorsPerMm) => {
    const variances = Array.from(errorsPerMm, (error) => error ** 2);
    // What the model leaves out cancels in a change, so the noise weighs any spare wavelengths.
    const isWeighed =
      variances.length > 2 && variances.every((each) => each > 0 && each < Infinity);
    const weights = isWeighed ? leastSquares(model, variances) : equalWeights;
    const [hbo, hbr] = [dot(weights.hbo!, changesPerMm), dot(weights.hbr!, changesPerMm)];
    const errors = propagate(weights, {}, variances);
    return { hbo, hboSd: errors.hbo!, hbr, hbrSd: errors.hbr!, hbt: hbo + hbr, hbtSd: errors.hbt! };
  };
}
