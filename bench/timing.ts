/** The best time of warm runs, which are repeated for `budgetSeconds`. `reset` is not timed. */
export async function bestSeconds(
  run: () => unknown,
  budgetSeconds: number,
  reset?: () => void,
): Promise<number> {
  let best = Infinity;
  const end = performance.now() + 1000 * budgetSeconds;
  do {
    reset?.();
    const start = performance.now();
    await run();
    best = Math.min(best, performance.now() - start);
  } while (performance.now() < end);
  return best / 1000;
}
