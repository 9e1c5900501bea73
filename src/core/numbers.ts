/** The value rounded to this many significant digits. */
export const significant = (value: number, digits: number) => Number(value.toPrecision(digits));

export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

/** As `Float64Array.from`, which goes through an iterator and takes ten times as long. */
export function doublesFrom<Item>(
  items: ArrayLike<Item>,
  valueOf: (item: Item, index: number) => number,
): Float64Array<ArrayBuffer> {
  const values = new Float64Array(items.length);
  for (let index = 0; index < values.length; index++) values[index] = valueOf(items[index], index);
  return values;
}
