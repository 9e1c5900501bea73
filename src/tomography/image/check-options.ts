import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { check, checkChoice, checkCurveOptions, isPositive } from "../fit/check-options.js";
import type { ReconstructOptions } from "./options.js";

const MAX_ITERATIONS = 100_000;

export function checkReconstructOptions(options: ReconstructOptions): void {
  checkCurveOptions(options);
  checkChoice("unknowns", options.unknowns, ["both", "mua", "musp"]);
  checkChoice("prior", options.prior, ["ggmrf", "none"]);
  checkChoice("optimizer", options.optimizer, ["lbfgs", "cg"]);
  checkChoice("start", options.start, ["bulk", "guess"]);
  check(
    "sharpness",
    options.sharpness,
    (p) => isPositive(p) && p >= 1 && p <= 2,
    "a number from 1 to 2",
  );
  check(
    "scale",
    options.scale,
    (scale) =>
      scale === "auto" ||
      (typeof scale === "object" ? [scale.mua, scale.musp] : [scale]).every(isPositive),
    '"auto", a number above 0, or one for each coefficient',
  );
  check(
    "iterations",
    options.iterations,
    (n) => Number.isInteger(n) && n >= 0 && n <= MAX_ITERATIONS,
    `a whole number from 0 to ${MAX_ITERATIONS}`,
  );
  check(
    "referenceMedium",
    options.referenceMedium,
    ({ mua, musp }) => isPositive(mua) && isPositive(musp),
    "a mua and a musp above 0",
  );
  if (options.referenceMedium && !options.reference) {
    throw new LumitauError(
      "invalid-option",
      words`${option("referenceMedium")} describes the reference, but no ${option("reference")} was given. Give both, or neither.`,
    );
  }
}
