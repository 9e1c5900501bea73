import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { checkSolverOptions } from "../solvers/create.js";
import type { FitOptions, ReconstructOptions } from "./options.js";

const MOST_ITERATIONS = 100_000;

function check<T>(
  name: string,
  value: T | undefined,
  isValid: (value: T) => boolean,
  remedy: string,
): void {
  if (value === undefined || (value !== null && isValid(value))) return;
  const shown = typeof value === "number" ? String(value) : JSON.stringify(value);
  throw new LumitauError("invalid-option", words`${option(name)} is ${shown}. Give ${remedy}.`);
}

function checkChoice(name: string, value: string | undefined, choices: string[]): void {
  check(name, value, (given) => choices.includes(given), choices.join(" or "));
}

const isPositive = (value: number) => Number.isFinite(value) && value > 0;
const isShare = (value: number) => Number.isFinite(value) && value >= 0 && value <= 1;

/** Checks the options that say nothing of the data. */
export function checkFitOptions(options: FitOptions): void {
  checkSolverOptions(options);
  check(
    "fitRange",
    options.fitRange,
    ({ rise, tail }) => isShare(rise) && isShare(tail) && tail < 1,
    "two shares of the peak, for the rise and the tail, such as 80% (0.8) and 1% (0.01)",
  );
  check(
    "background",
    options.background,
    ({ fromNs, toNs }) => Number.isFinite(fromNs) && isPositive(toNs - fromNs),
    "an earlier time and then a later one",
  );
  check(
    "shiftNs",
    options.shiftNs,
    (ns) => ns === "fit" || Number.isFinite(ns),
    'a time, or "fit"',
  );
}

export function checkReconstructOptions(options: ReconstructOptions): void {
  checkFitOptions(options);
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
    (n) => Number.isInteger(n) && n >= 0 && n <= MOST_ITERATIONS,
    `a whole number from 0 to ${MOST_ITERATIONS}`,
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
