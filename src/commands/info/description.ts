import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { formatNumber } from "../../figures/format.js";

/** What `info` says about one file. */
export interface Description {
  /** The first says what kind of file it is. */
  lines: string[];
  /** The same for programs. */
  summary: { kind: string } & Record<string, unknown>;
  findings?: Finding[];
}

const MAX_LISTED = 12;

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few items, and the number of the others. */
export function firstFew(items: readonly string[]): string[] {
  const others = items.length - MAX_LISTED;
  return others > 1 ? [...items.slice(0, MAX_LISTED), `and ${others} more`] : [...items];
}

/** Such as `50 times from 0.04 to 2 ns, in steps of 0.04 ns`. */
export function timesText(times: Float64Array, unit: string): string {
  const [first, last] = [times[0], times[times.length - 1]];
  if (times.length === 1) return `one time, ${formatNumber(first)} ${unit}`;
  const step = (last - first) / (times.length - 1);
  const even = times.every((time, i) => Math.abs(time - first - i * step) < step / 4);
  const steps = even ? `in steps of ${formatNumber(step)} ${unit}` : "in uneven steps";
  return `${times.length} times from ${formatNumber(first)} to ${formatNumber(last)} ${unit}, ${steps}`;
}

/** The result of `action`, or the lumitau error that it ends with. */
export async function attempt<T>(action: () => T | Promise<T>): Promise<T | LumitauError> {
  try {
    return await action();
  } catch (error) {
    if (error instanceof LumitauError) return error;
    throw error;
  }
}
