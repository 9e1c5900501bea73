// Figures and lists as messages give them.

import { significant } from "./numbers.js";

/** A share with two digits, such as `0.35%`, or in whole percent from 10% on. */
export const percent = (share: number) =>
  `${share < 0.0995 ? significant(100 * share, 2) : Math.round(100 * share)}%`;

/** The first items and the number of the others, such as `a, b and 3 more`. */
export function listFirst(items: readonly (string | number)[], count: number): string {
  const others = items.length - count;
  return items.slice(0, count).join(", ") + (others > 0 ? ` and ${others} more` : "");
}
