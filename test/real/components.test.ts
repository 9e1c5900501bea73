import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runLine } from "../support/oxygen-jobs.js";
import { dataPath } from "../support/shared-data.js";

async function withResponse(decay: string, irf: string, flags = "") {
  const files = Object.fromEntries(
    [decay, irf].map((path) => [path, readFileSync(dataPath(path))]),
  );
  const result = await runLine(`lifetime ${decay} --irf ${irf} ${flags}`, files);
  console.info(result.lines.join("\n"), result.rows[0].amplitude_lifetime_us ?? "");
  return result;
}

function expectNs(microseconds: number, low: number, high: number) {
  expect(1000 * microseconds).toBeGreaterThan(low);
  expect(1000 * microseconds).toBeLessThan(high);
}

test("the yeast has its two lifetimes", async () => {
  const { summary } = await withResponse(
    "counters/yeast.sdt",
    "counters/yeast-irf.sdt",
    "--components 2",
  );
  expectNs(summary.components[0].lifetimeUs, 0.3, 0.36);
  expectNs(summary.components[1].lifetimeUs, 2.1, 2.7);
  expect(summary.components[0].share).toBeCloseTo(0.42, 1);
});

test("the voltage dye has its mean by amplitude, and one lifetime is too few", async () => {
  const files = ["counters/spc150-vf-image.sdt", "counters/spc150-vf-irf.sdt"] as const;
  const { rows, summary } = await withResponse(...files, "--components 2");
  expectNs(rows[0].amplitude_lifetime_us, 1.75, 1.95);
  expect(summary.warnings).toEqual([]);
  expect((await withResponse(...files)).summary.warnings.join()).toMatch(/--components to 2/);
});

test("rhodamine 800 has its lifetime", async () => {
  const { rows } = await withResponse("decays/rhodamine-800.csv", "decays/rhodamine-800-irf.csv");
  expectNs(rows[0].lifetime_us, 2.12, 2.22);
});
