import { range } from "d3-array";
import { expect, test } from "vitest";
import { checkProbe, oxygenFromLifetime, oxygenSlope } from "../../../src/lifetime/probes/index.js";
import { PROBES } from "../../support/probes.js";

test.each([-1, 0, 3, 40, 700])("the two-site model is inverted at %d mmHg", (po2) => {
  const { tau0Seconds, fraction, kq1, kq2 } = PROBES["two-site"];
  const site = (kq: number) => tau0Seconds / (1 + kq * tau0Seconds * po2);
  expect(
    oxygenFromLifetime(fraction * site(kq1) + (1 - fraction) * site(kq2), PROBES["two-site"]),
  ).toBeCloseTo(po2, 8);
});

test("a lifetime that no oxygen can bring about is NaN", () => {
  expect(oxygenFromLifetime(10e-6, { ...PROBES["two-site"], kq2: 0 })).toBeNaN();
});

test("a table passes through its points, and never turns back", () => {
  for (const { lifetimeSeconds, po2MmHg } of PROBES.table.points) {
    expect(oxygenFromLifetime(lifetimeSeconds, PROBES.table)).toBeCloseTo(po2MmHg, 9);
  }
  expect(range(5, 200).every((us) => oxygenSlope(us / 1e6, PROBES.table) < 0)).toBe(true);
});

test("a table of a linear probe is that probe, beyond its ends too", () => {
  const at = (lifetimeSeconds: number) => ({
    lifetimeSeconds,
    po2MmHg: oxygenFromLifetime(lifetimeSeconds, PROBES.linear),
  });
  const table = checkProbe({ model: "table", points: [300e-6, 30e-6, 90e-6].map(at) });
  for (const seconds of [10e-6, 50e-6, 200e-6, 700e-6]) {
    expect(oxygenFromLifetime(seconds, table)).toBeCloseTo(at(seconds).po2MmHg, 8);
  }
});

test.each(Object.entries(PROBES))("the %s slope matches finite differences", (_, probe) => {
  const difference =
    (oxygenFromLifetime(35.001e-6, probe) - oxygenFromLifetime(34.999e-6, probe)) / 2e-9;
  expect(oxygenSlope(35e-6, probe) / difference).toBeCloseTo(1, 6);
});

test("a lifetime in microseconds is refused", () => {
  expect(() => checkProbe({ tau0Seconds: 637, kq: 381 })).toThrow(/tau0Seconds` is 637.*below 1 s/);
});

test("a power law follows its formula, and one for microseconds is refused", () => {
  const probe = { model: "power", a: 200, p: 1.5, tau0Seconds: 2e-4, kq: 350 } as const;
  // (25 µs)^1.5 is 1.25e-7, so the rate is 40,000 /s.
  expect(oxygenFromLifetime(25e-6, probe)).toBeCloseTo(100, 9);
  expect(() => checkProbe({ ...probe, a: 1e-7 })).toThrow(/lifetimes in seconds/);
});
