// Figures and lists as messages give them.

const MAX_NAMES = 5;

export const significant = (value: number, digits: number) => Number(value.toPrecision(digits));

export const percent = (share: number) =>
  `${share < 0.0995 ? significant(100 * share, 2) : Math.round(100 * share)}%`;

/** A time in a form that the command accepts too. */
export function formatTime(seconds: number, digits = 6): string {
  const [unit, scale] = seconds !== 0 && Math.abs(seconds) < 1e-6 ? ["ns", 1e9] : ["µs", 1e6];
  return `${significant(seconds * scale, digits)} ${unit}`;
}

export function listNames(names: readonly string[]): string {
  const first = names.slice(0, MAX_NAMES).map((name) => `"${name}"`);
  const more = names.length - first.length;
  return first.join(", ") + (more > 0 ? ` and ${more} more` : "");
}
