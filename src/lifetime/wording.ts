// Figures and lists as messages give them.

import { significant } from "../core/numbers.js";
import { listFirst } from "../core/wording.js";

const MAX_NAMES = 5;

/** A time in a form that the command accepts too. */
export function formatTime(seconds: number, digits = 6): string {
  const [unit, scale] = seconds !== 0 && Math.abs(seconds) < 1e-6 ? ["ns", 1e9] : ["µs", 1e6];
  return `${significant(seconds * scale, digits)} ${unit}`;
}

export function listNames(names: readonly string[]): string {
  const quoted = names.map((name) => `"${name}"`);
  return listFirst(quoted, MAX_NAMES);
}
