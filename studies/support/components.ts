// Two lifetimes in stacks of 300 photons a pixel.
import { max, mean, range } from "d3-array";
import { estimateLifetime } from "../../src/index.js";
import { counter, NS, shareAt, type Counter } from "../../test/support/fluorescence.js";
import { inTurn, table } from "./tables.js";

const ramp = (x: number) => 0.1 + (0.8 * x) / 63;
const ROUGH: Counter = { pulse: "with a tail", responsePhotons: 1e5, background: 0.02 };
const SCENES: [string, (x: number, y: number) => number, number[], Counter][] = [
  ["A disc and a line", shareAt, [0.5, 2.5], {}],
  ["Uniform", () => 0.4, [0.5, 2.5], {}],
  ["Two halves, a noisier response", (x) => (x < 32 ? 0.2 : 0.7), [0.8, 3], ROUGH],
  ["A steep ramp, a noisier response", ramp, [1, 2.5], ROUGH],
];
const percent = (share = NaN, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export async function componentsTable(): Promise<string> {
  const rows = await inTurn(SCENES, async ([name, shareOf, lifetimesNs, changes]) => {
    const runs = await inTurn(range(1, 21), async (seed) => {
      const { stackOf, decay, irf } = counter({
        ...changes,
        seed,
        driftNs: 0.04 * Math.sin(2 * seed),
      });
      const stack = stackOf(64, (x, y) =>
        lifetimesNs.map((ns, i) => [ns, 300 * (i === 0 ? shareOf(x, y) : 1 - shareOf(x, y))]),
      );
      const maps = ["share1", "share1Sd"] as const;
      const result = await estimateLifetime(stack, { decay, irf, components: 2, maps });
      const errors = result.share1.data.map((share, i) =>
        Math.abs(share - shareOf(i % 64, i >> 6)),
      );
      return {
        lifetimes: result.components!.map(({ lifetimeSeconds, lifetimeSeSeconds }, i) => ({
          error: Math.abs(lifetimeSeconds / NS / lifetimesNs[i] - 1),
          stated: lifetimeSeSeconds / NS / lifetimesNs[i],
        })),
        shareError: mean(errors),
        covered: mean(errors, (error, i) => Number(error < 1.96 * result.share1Sd.data[i])),
      };
    });
    const lifetimes = runs.flatMap((run) => run.lifetimes);
    return [
      name,
      lifetimesNs.join(" and "),
      percent(
        max(lifetimes, ({ error }) => error),
        1,
      ),
      percent(mean(lifetimes, ({ error, stated }) => Number(error < 1.96 * stated))),
      mean(runs, (run) => run.shareError)!.toFixed(3),
      percent(mean(runs, (run) => run.covered)),
    ];
  });
  const head = [
    "Shares",
    "Lifetimes (ns)",
    "Worst error",
    "Lifetimes covered",
    "Shares' mean error",
    "Pixels covered",
  ];
  return table(head, rows);
}
