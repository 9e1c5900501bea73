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

test("it records the protocol that it is given", async () => {
  const { files } = await fit({ "fit-from": "5us", weighting: "equal" });
  expect(String(files["probe.yaml"])).toMatch(/fit-from: 5 us\nweighting: equal\n/);
  await expect(fit({ "fit-from": "5us", frequency: "5kHz" })).rejects.toThrow(/is for decays/);
  await expect(fit({ frequency: "5kHz" })).rejects.toThrow(/leave out --frequency/);
});

test("it fits phases at several temperatures", async () => {
  const lines = [
    [25, 300],
    [37, 380],
  ].flatMap(([celsius, kq]) =>
    [0, 10, 40, 160].map((po2) => {
      const radians = Math.atan((2 * Math.PI * 5000) / (1 / 60e-6 + kq * po2));
      return `${po2},${(radians * 180) / Math.PI},${celsius}`;
    }),
  );
  const run = (settings: Record<string, string>) =>
    runInMemory(
      { command: "probe fit", inputs: ["a.csv"], settings },
      { "a.csv": ["pO2 (mmHg),phase (deg),temperature (C)", ...lines].join("\n") },
    );
  const { files } = await run({ frequency: "5kHz" });
  expect(await readProbe(textSource(String(files["probe.yaml"]), "probe.yaml"))).toMatchObject({
    frequencyHz: 5000,
    calibrations: [
      { temperatureCelsius: 25, kq: expect.closeTo(300, 3) },
      { temperatureCelsius: 37, kq: expect.closeTo(380, 3) },
    ],
  });
  await expect(run({})).rejects.toThrow(/give --frequency/);
});
