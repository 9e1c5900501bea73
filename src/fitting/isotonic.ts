// Isotonic regression, by pooling adjacent violators (Ayer's algorithm).

/** Merges neighbours until `merge` declines every pair, which it does by giving nothing. */
export function poolAdjacent<Pool>(
  singles: readonly Pool[],
  merge: (last: Pool, next: Pool) => Pool | undefined,
): Pool[] {
  const pools: Pool[] = [];
  for (let pool of singles) {
    for (let last = pools.at(-1); last; last = pools.at(-1)) {
      const merged = merge(last, pool);
      if (!merged) break;
      pool = merged;
      pools.pop();
    }
    pools.push(pool);
  }
  return pools;
}

/** The values nearest to these, in least squares, that never rise. NaN stays NaN, and has no weight. */
export function fitFalling(values: readonly number[]): number[] {
  const singles = values
    .map((mean, index) => ({ mean, count: 1, end: index + 1 }))
    .filter(({ mean }) => !Number.isNaN(mean));
  const pools = poolAdjacent(singles, (last, { mean, count, end }) => {
    if (last.mean >= mean) return undefined;
    const both = last.count + count;
    return { mean: mean + ((last.mean - mean) * last.count) / both, count: both, end };
  });
  let at = 0;
  return values.map((value, index) => {
    if (Number.isNaN(value)) return NaN;
    if (index >= pools[at].end) at++;
    return pools[at].mean;
  });
}
