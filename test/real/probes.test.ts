import { expect, test } from "vitest";
import { fitDecays, fitProbe, oxygenFromLifetime, probeAtTemperature } from "../../src/index.js";
import { readDecayTable } from "../../src/io/decay-table.js";
import { readCalibration } from "../../src/io/index.js";
import { openData } from "../support/shared-data.js";

test.each(
  [10.27, 20.04, 29.77].flatMap((celsius) =>
    (["auto", "two-site", "table"] as const).map((model) => [celsius, model] as const),
  ),
)(
  "the optode, fitted without %d °C by %s, reads it within 2%% or 0.5 mmHg",
  async (celsius, model) => {
    const points = await readCalibration(await openData("probes/optode.csv"));
    const others = points.filter((point) => point.temperatureCelsius !== celsius);
    const probe = probeAtTemperature(fitProbe(others, { model }).probe, celsius);
    const left = points.filter((point) => !others.includes(point));
    expect(left).toHaveLength(7);
    for (const { po2MmHg, lifetimeSeconds } of left) {
      const error = Math.abs(oxygenFromLifetime(lifetimeSeconds, probe) - po2MmHg);
      expect(error).toBeLessThan(Math.max(0.5, 0.02 * po2MmHg));
    }
  },
);

test("a traced titration of Oxyphor PtG4 gives a table", async () => {
  const points = await readCalibration(await openData("probes/oxyphor-ptg4.csv"));
  const { probe, rmsErrorMmHg, warnings } = fitProbe(points, { model: "table" });
  expect(probe.model).toBe("table");
  expect(rmsErrorMmHg).toBeLessThan(0.5);
  expect(warnings).toEqual([]);
  // Its last points turn sharply, which must not flatten the curve beyond them.
  const beyond = (curve: typeof probe) => oxygenFromLifetime(16e-6, curve);
  expect(Math.abs(beyond(probe) / beyond(fitProbe(points).probe) - 1)).toBeLessThan(0.05);
});

test("its decays' pulse ends within a bin of 21.5 µs, where the published fits start", async () => {
  const { timesSeconds, points } = await readDecayTable(await openData("decays/oxyphor-ptg4.csv"));
  const { decay } = await fitDecays(
    points.map(({ name, counts }) => ({ name, values: counts })),
    { decay: { gateTimesSeconds: [...timesSeconds], fitAfterPulseSeconds: 0 }, force: true },
  );
  expect(Math.abs(decay.fitFromSeconds! - 21.5e-6)).toBeLessThan(0.51e-6);
});
