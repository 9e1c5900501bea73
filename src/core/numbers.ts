/** The value rounded to this many significant digits. */
export const significant = (value: number, digits: number) => Number(value.toPrecision(digits));

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);
