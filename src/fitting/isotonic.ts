// Isotonic regression, by pooling adjacent violators.

/** The values nearest to these, in least squares, that never rise. NaN stays NaN, and has no weight. */
export function fitFalling(values: readonly number[]): number[] {
  const pools: { mean: number; count: number; end: number }[] = [];
  for (let index = 0; index < values.length; index++) {
    if (Number.isNaN(values[index])) continue;
    const pool = { mean: values[index], count: 1, end: index + 1 };
    for (let last = pools.at(-1); last && last.mean < pool.mean; last = pools.at(-1)) {
      pool.count += last.count;
      pool.mean += ((last.mean - pool.mean) * last.count) / pool.count;
      pools.pop();
    }
    pools.push(pool);
  }
  let at = 0;
  return values.map((value, index) => {
    if (Number.isNaN(value)) return NaN;
    if (index >= pools[at].end) at++;
    return pools[at].mean;
  });
}
