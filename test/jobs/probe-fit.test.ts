import { expect, test } from "vitest";
import { readProbe } from "../../src/io/index.js";
import { runInMemory } from "../support/jobs.js";
import { textSource } from "../support/text.js";

const rows = [0, 10, 40, 160].map((po2) => `${po2},${1e6 / (1 / 637e-6 + 381 * po2)}`);
const inputs = { "batch.csv": ["pO2 (mmHg),Lifetime (µs)", ...rows].join("\n") };
const fit = (settings: Record<string, string>) =>
  runInMemory({ command: "probe fit", inputs: ["batch.csv"], settings }, inputs);

test("probe fit writes a probe file that reads back", async () => {
  const { files, summary } = await fit({ name: "<b>7</b>" });
  expect(summary.outputs).toEqual([
    "probe.yaml",
    "residuals.csv",
    "calibration.png",
    "report.html",
  ]);
  expect(await readProbe(textSource(files["probe.yaml"].toString(), "probe.yaml"))).toEqual({
    model: "linear",
    tau0Seconds: expect.closeTo(637e-6, 10),
    kq: expect.closeTo(381, 4),
  });
  expect(files["report.html"].toString()).not.toContain("<b>7");
});

test("its errors name the file and the flag", async () => {
  await expect(fit({ model: "two-exponential" })).rejects.toThrow(/^batch\.csv: .*--model/);
});

test("it states a reduced χ² only for lifetimes that have errors", async () => {
  const measured = [0, 10, 20, 40, 80, 160].map(
    (po2, index) => `${po2},${1e6 / (1 / 637e-6 + 381 * po2) + 0.5 * (-1) ** index},0.5`,
  );
  const { lines, files, summary } = await runInMemory(
    { command: "probe fit", inputs: ["a.csv"], settings: { model: "linear" } },
    { "a.csv": ["pO2 (mmHg),lifetime (us),lifetime sd (us)", ...measured].join("\n") },
  );
  // Six residuals of at most one SD in RMS, over four degrees of freedom.
  expect(summary.reducedChi2).toBeGreaterThan(1);
  expect(summary.reducedChi2).toBeLessThanOrEqual(1.5);
  expect(lines.join()).toMatch(/reduced χ² of 1\.\d/);
  expect(String(files["report.html"])).toContain("Reduced χ²");
  expect((await fit({})).lines.join()).not.toContain("χ²");
});
