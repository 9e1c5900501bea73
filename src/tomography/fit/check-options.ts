import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { checkSolverOptions } from "../solvers/create.js";
import type { CurveOptions, FitOptions } from "./options.js";

/** Light has not yet become diffuse in a thinner one. */
const MIN_LAYER_MM = 1;

/** A record of numbers is shown as they were typed. */
function show(value: unknown): string {
  const parts = value && !Array.isArray(value) ? Object.values(value) : [];
  const isRecord = parts.length > 0 && parts.every((part) => typeof part === "number");
  if (isRecord) return parts.join(", ");
  return typeof value === "number" ? String(value) : JSON.stringify(value);
}

export function check<T>(
  name: string,
  value: T | undefined,
  isValid: (value: T) => boolean,
  remedy: string,
): void {
  if (value === undefined || (value !== null && isValid(value))) return;
  const shown = show(value);
  throw new LumitauError("invalid-option", words`${option(name)} is ${shown}. Give ${remedy}.`);
}

export function checkChoice(name: string, value: string | undefined, choices: string[]): void {
  check(name, value, (given) => choices.includes(given), choices.join(" or "));
}

export const isPositive = (value: number) => Number.isFinite(value) && value > 0;
const isShare = (value: number) => Number.isFinite(value) && value >= 0 && value <= 1;

/** Checks the options that say nothing of the data. */
export function checkCurveOptions(options: CurveOptions): void {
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

export function checkFitOptions(options: FitOptions): void {
  checkCurveOptions(options);
  check(
    "layersMm",
    options.layersMm,
    (mm) => isPositive(mm) && mm >= MIN_LAYER_MM,
    `the top layer's thickness, of ${MIN_LAYER_MM} mm or more`,
  );
  checkChoice("layerScattering", options.layerScattering, ["shared", "each"]);
  if (options.layerScattering !== undefined && options.layersMm === undefined) {
    throw new LumitauError(
      "invalid-option",
      words`${option("layerScattering")} needs ${option("layersMm")}.`,
    );
  }
}
