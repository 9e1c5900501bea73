import { afterEach, expect, test, vi } from "vitest";
import type { RunOptions } from "../../src/core/run.js";
import { addScaled } from "../../src/wasm/vector.js";
import { withCompute } from "../../src/workers/compute.js";
import { Thread } from "../../src/workers/thread.js";

afterEach(() => vi.restoreAllMocks());

/** Piece i adds i to zero `repeats` times. Early pieces are the slowest. */
function sums(run: RunOptions, estimatedSeconds: number, repeats = 3, maxThreads?: number) {
  return withCompute(run, async ({ pool }) => {
    const results: number[] = [];
    await pool.run({
      count: 5,
      estimatedSeconds,
      maxThreads,
      record(recorder, index) {
        const length = 400_000 >> (3 * index);
        const ones = recorder.copyIn(new Float64Array(length).fill(1));
        const sum = recorder.zeros(Float64Array, length);
        for (let i = 0; i < repeats; i++) addScaled(recorder, sum, ones, index);
        const read = recorder.read(sum);
        return () => results.push(read()[length - 1]);
      },
    });
    return results;
  });
}

test.each([1, 2, 3])("%i workers give the same results in the same order", async (workers) => {
  const perform = vi.spyOn(Thread.prototype, "perform");
  expect(await sums({ workers }, 10)).toEqual([0, 3, 6, 9, 12]);
  const answers = perform.mock.settledResults.filter(({ value }) => value !== undefined);
  expect(answers).toHaveLength(workers === 1 ? 0 : 5);
});

test("a small job starts no thread", async () => {
  const perform = vi.spyOn(Thread.prototype, "perform");
  await sums({ workers: 2 }, 0.01);
  expect(perform).not.toHaveBeenCalled();
});

test("work may ask for fewer threads than the call allows", async () => {
  const perform = vi.spyOn(Thread.prototype, "perform");
  await sums({ workers: 4 }, 10, 3, 2);
  expect(new Set(perform.mock.contexts).size).toBe(2);
});

test("the work is still done when the threads die", async () => {
  vi.spyOn(Thread.prototype, "perform").mockResolvedValue(undefined);
  expect(await sums({ workers: 3 }, 10)).toEqual([0, 3, 6, 9, 12]);
});

test.each([1, 2])("a timer aborts a long run on %i workers", async (workers) => {
  const signal = AbortSignal.timeout(100);
  await expect(sums({ workers, signal }, 10, 200_000)).rejects.toHaveProperty(
    "name",
    "TimeoutError",
  );
});

test("a worker count that is not whole is refused", async () => {
  await expect(sums({ workers: 1.5 }, 1)).rejects.toThrow("`workers` is 1.5");
});
