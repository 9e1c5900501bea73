import { range } from "d3-array";
import { expect, test } from "vitest";
import { decayTrial, phaseTrial, responseTrial, tally } from "../support/trials.js";

test.each([
  ["phase stacks", phaseTrial, 40, 0.3],
  ["decays", decayTrial, 100, 0.5],
  ["decays behind a response", responseTrial, 40, 0.5],
])(
  "random %s with several imperfections are right within their errors",
  async (_, run, count, allowance) => {
    const trials = [];
    for (const seed of range(count)) trials.push(await run(seed));
    const { wrong, refused, warned, covered } = tally(trials, allowance);
    expect(wrong).toBeLessThanOrEqual(0.03);
    expect(refused).toBeLessThanOrEqual(0.03);
    expect(warned).toBeLessThanOrEqual(0.1);
    expect(covered).toBeGreaterThan(0.89);
  },
);
