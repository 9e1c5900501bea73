import { median } from "d3-array";
import { expect, test } from "vitest";
import { estimateLifetime, fitDecays, type DecayOptions } from "../../src/index.js";
import { readDecayTable } from "../../src/io/decay-table.js";
import { openSeries } from "../../src/io/series.js";
import { openData } from "../support/shared-data.js";

async function fitTable(name: string, options: DecayOptions = {}) {
  const { timesSeconds, points } = await readDecayTable(await openData(`decays/${name}`));
  const decays = points.map(({ name, counts }) => ({ name, values: counts }));
  return fitDecays(decays, { decay: { gateTimesSeconds: [...timesSeconds], ...options } });
}

test("a gated camera's stack gives 1.35 to 1.6 ns, and its bright pixels agree", async () => {
  const [stack, dark] = await Promise.all(
    ["gated-camera.tif", "gated-camera-dark.tif"].map(async (name) =>
      (await openSeries([await openData(`decays/${name}`)], {})).readPoint(0),
    ),
  );
  const options = { decay: { binWidthSeconds: 1e-9 }, dark, maps: ["intensity"] } as const;
  const { field, lifetime, intensity } = await estimateLifetime(stack, options);
  const bright = lifetime.data.filter((_, pixel) => intensity.data[pixel] > 3 * field.intensity);
  expect(field.lifetimeSeconds).toBeGreaterThan(1.35e-9);
  expect(field.lifetimeSeconds).toBeLessThan(1.6e-9);
  expect(Math.abs(median(bright)! / (1e6 * field.lifetimeSeconds) - 1)).toBeLessThan(0.1);
  // No gate of 1 ns can show a lifetime of 0.1 ns.
  expect(lifetime.data.some((microseconds) => microseconds < 1e-4)).toBe(false);
});

test("rhodamine 800 gives 2.12 to 2.22 ns", async () => {
  const [{ lifetimeSeconds }] = (await fitTable("rhodamine-800.csv")).points;
  expect(lifetimeSeconds).toBeGreaterThan(2.12e-9);
  expect(lifetimeSeconds).toBeLessThan(2.22e-9);
});

test("Oxyphor PtG4 gives its published lifetimes by the published protocol", async () => {
  const { points, notes, warnings } = await fitTable("oxyphor-ptg4.csv", {
    fitFromSeconds: 21.5e-6,
    weighting: "equal",
  });
  for (const [index, microseconds] of [47.04, 46.79, 16.99, 16.49].entries()) {
    expect(Math.abs((1e6 * points[index].lifetimeSeconds) / microseconds - 1)).toBeLessThan(0.01);
  }
  // So many photons show a second lifetime: clearly in air, and faintly without oxygen.
  expect(warnings).toEqual([expect.stringMatching(/"air445", "air637".*not one exponential/)]);
  expect(notes).toEqual([expect.stringMatching(/"anoxic445".*not one exponential/)]);
});
