import { badOption } from "../bad-option.js";
import type { SmoothingMethod, SmoothingOptions, SmoothingSettings } from "./types.js";

export const SMOOTHING_METHODS: readonly SmoothingMethod[] = [
  "edge",
  "rls",
  "rls-exact",
  "rls-iterative",
  "ls",
];

const DEFAULT_BETA = 5;
const DEFAULT_WINDOW = 13;
const DEFAULT_WEIGHTS = [0.25, 0.125, 0.0625];
const MAX_BETA = 10_000;
const MAX_WINDOW = 101;
const MAX_STRENGTH = 100;
/** Lets 1/9 be typed as 0.111. */
const WEIGHT_SUM_TOLERANCE = 0.005;

const METHODS_USING = {
  beta: ["rls", "rls-exact", "rls-iterative"],
  weights: ["rls", "rls-exact", "rls-iterative"],
  window: ["rls"],
  strength: ["edge"],
};

function upTo(name: string, value: number, largest: number): number {
  if (Number.isFinite(value) && value >= 0 && value <= largest) return value;
  throw badOption(name, value, `Give a number from 0 to ${largest}.`);
}

function checkedWeights(weights: readonly number[]): number[] {
  const list: readonly number[] = Array.isArray(weights) ? weights : [];
  const valid = list.length === 3 && list.every((weight) => Number.isFinite(weight) && weight >= 0);
  const sum = valid ? weights[0] + 4 * weights[1] + 4 * weights[2] : NaN;
  if (Math.abs(sum - 1) <= WEIGHT_SUM_TOLERANCE) return weights.map((weight) => weight / sum);
  const remedy = "Give three numbers l, p, q, none negative, with l + 4p + 4q = 1.";
  throw badOption("weights", Array.isArray(weights) ? weights : [weights], remedy);
}

function checkedWindow(window: number): number {
  if (Number.isInteger(window) && window % 2 === 1 && window <= MAX_WINDOW) return window;
  throw badOption("window", window, `Give an odd number of pixels from 1 to ${MAX_WINDOW}.`);
}

/** The exact filter's reach goes as the fourth root of β times the squared spread of the mean. */
export function windowFor(beta: number, [, side, corner]: readonly number[]): number {
  const spread = (side + 2 * corner) / (DEFAULT_WEIGHTS[1] + 2 * DEFAULT_WEIGHTS[2]);
  const growth = ((beta / DEFAULT_BETA) * spread ** 2) ** 0.25;
  const odd = 2 * Math.ceil((DEFAULT_WINDOW * growth - 1) / 2 - 1e-9) + 1;
  return Math.min(Math.max(DEFAULT_WINDOW, odd), MAX_WINDOW);
}

/** Checks the options, and fills in their defaults. */
export function smoothingSettings(options: SmoothingOptions): SmoothingSettings {
  const { method = "edge" } = options;
  if (!SMOOTHING_METHODS.includes(method)) {
    throw badOption("method", method, `Choose one of ${SMOOTHING_METHODS.join(", ")}.`);
  }
  if (method === "ls") return { method };
  if (method === "edge") {
    return { method, strength: upTo("strength", options.strength ?? 1, MAX_STRENGTH) };
  }
  const beta = upTo("beta", options.beta ?? DEFAULT_BETA, MAX_BETA);
  const weights = checkedWeights(options.weights ?? DEFAULT_WEIGHTS);
  if (method !== "rls") return { method, beta, weights };
  const window = options.window ?? windowFor(beta, weights);
  return { method, beta, weights, window: checkedWindow(window) };
}

/** The options that were given but that the chosen method does not use. */
export function unusedOptions(options: SmoothingOptions) {
  const { method = "edge" } = options;
  return Object.entries(METHODS_USING)
    .filter(([name]) => options[name as keyof typeof METHODS_USING] !== undefined)
    .filter(([, methods]) => !methods.includes(method))
    .map(([name, [usedBy]]) => ({ name, method, usedBy }));
}
