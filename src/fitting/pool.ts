// A typed array with a buffer of its own costs more to make and collect than a small fit's step does.

const POOL_LENGTH = 4096;

let [pool, used] = [new ArrayBuffer(0), POOL_LENGTH];

/** Zeros for working values. They may share a buffer with others, so no result should hold them. */
export function pooledZeros(length: number): Float64Array {
  if (length > POOL_LENGTH / 4) return new Float64Array(length);
  if (used + length >= POOL_LENGTH) [pool, used] = [new ArrayBuffer(8 * POOL_LENGTH), 0];
  used += length;
  return new Float64Array(pool, 8 * (used - length), length);
}

export function pooledCopy(values: ArrayLike<number>): Float64Array {
  const copy = pooledZeros(values.length);
  copy.set(values);
  return copy;
}
