import { deviation, mean, range } from "d3-array";
import { randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { seededUniform } from "../../../src/core/random.js";
import { fitProbe, oxygenFromLifetime, type Probe } from "../../../src/index.js";
import { oxygenSlope } from "../../../src/lifetime/probes/index.js";
import { PROBES } from "../../support/probes.js";

const TENSIONS = [0, 2, 5, 10, 20, 30, 45, 60, 80, 100, 130, 160];

/** By bisection, which shares nothing with the fit. */
function lifetimeAt(po2MmHg: number, probe: Probe): number {
  let [low, high] = [10e-6, 1e-3];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (oxygenFromLifetime(middle, probe) > po2MmHg) low = middle;
    else high = middle;
  }
  return low;
}

function measure(probe: Probe, noise = 0, seed = 1, tensions = TENSIONS) {
  const normal = randomNormal.source(seededUniform(seed))(1, noise);
  return tensions.map((po2MmHg) => ({
    po2MmHg,
    lifetimeSeconds: lifetimeAt(po2MmHg, probe) * normal(),
  }));
}

test.each(["linear", "two-site", "two-exponential"] as const)(
  "exact points give back a %s probe",
  (model) => {
    const { probe, rmsErrorMmHg, warnings } = fitProbe(measure(PROBES[model]));
    expect(probe.model).toBe(model);
    for (const [name, value] of Object.entries(PROBES[model])) {
      if (name !== "model") expect(Reflect.get(probe, name) / Number(value)).toBeCloseTo(1, 3);
    }
    expect(rmsErrorMmHg).toBeLessThan(1e-3);
    expect(warnings).toEqual([]);
  },
);

test.each([
  ["linear", "kq"],
  ["two-site", "kq1"],
] as const)("the %s model's error in %s matches the scatter", (model, name) => {
  const fits = range(60).map((seed) => fitProbe(measure(PROBES[model], 0.005, seed)));
  const right = fits.filter(({ probe }) => probe.model === model);
  expect(right.length).toBeGreaterThan(55);
  const values = right.map(({ probe }): number => Reflect.get(probe, name));
  const error = mean(right, ({ standardErrors }) => standardErrors[name])!;
  expect(Math.abs(deviation(values)! / error - 1)).toBeLessThan(0.25);
  expect(Math.abs(mean(values)! - Reflect.get(PROBES[model], name))).toBeLessThan(error / 2);
});

test("a point with a large error counts for little", () => {
  const points = measure(PROBES.linear).map((point) => ({
    ...point,
    lifetimeSdSeconds: point.lifetimeSeconds / 1000,
  }));
  points[8] = { po2MmHg: 80, lifetimeSeconds: 60e-6, lifetimeSdSeconds: 30e-6 };
  const { probe, warnings } = fitProbe(points, { model: "linear" });
  expect(probe).toMatchObject({ kq: expect.closeTo(381, 2) });
  expect(warnings).toEqual([]);
});

test("a table averages repeats", () => {
  const { probe } = fitProbe(
    [
      { po2MmHg: 0, lifetimeSeconds: 100e-6 },
      { po2MmHg: 50, lifetimeSeconds: 41e-6 },
      { po2MmHg: 50, lifetimeSeconds: 39e-6 },
    ],
    { model: "table" },
  );
  expect(oxygenFromLifetime(40e-6, probe)).toBeCloseTo(50, 9);
});

test("a power law is fitted with τ0 as the lifetime with no oxygen", () => {
  const { probe, warnings } = fitProbe(measure(PROBES.power), { model: "power" });
  expect(probe).toMatchObject({
    p: expect.closeTo(PROBES.power.p, 5),
    tau0Seconds: expect.closeTo(lifetimeAt(0, PROBES.power), 10),
  });
  expect(oxygenFromLifetime(lifetimeAt(70, PROBES.power), probe)).toBeCloseTo(70, 3);
  expect(warnings).toEqual([]);
});

test("the error of a power law's exponent matches the scatter", () => {
  const fits = range(40).map((seed) =>
    fitProbe(measure(PROBES.power, 0.003, seed), { model: "power" }),
  );
  const scatter = deviation(fits, ({ probe }) => Reflect.get(probe, "p"))!;
  expect(
    Math.abs(scatter / mean(fits, ({ standardErrors }) => standardErrors.p)! - 1),
  ).toBeLessThan(0.3);
});

test.each([1, 2, 3])(
  "a dense, noisy titration gives a table with a smooth slope (seed %d)",
  (seed) => {
    const truth = PROBES["two-site"];
    const { probe, findings } = fitProbe(measure(truth, 0.005, seed, range(0, 160, 0.25)), {
      model: "table",
    });
    expect(findings.map(({ code }) => code)).toEqual(["neighbours-averaged"]);
    for (const po2 of range(2, 150, 7)) {
      const seconds = lifetimeAt(po2, truth);
      expect(Math.abs(oxygenFromLifetime(seconds, probe) - po2)).toBeLessThan(0.3 + 0.01 * po2);
      expect(Math.abs(oxygenSlope(seconds, probe) / oxygenSlope(seconds, truth) - 1)).toBeLessThan(
        0.2,
      );
    }
  },
);

test("a table does not average a wrong point away", () => {
  const points = measure(PROBES.linear).with(6, { po2MmHg: 45, lifetimeSeconds: 5.34e-6 });
  expect(() => fitProbe(points, { model: "table" })).toThrow(/wrong point/);
});

test("a line through a curved probe gets a warning", () => {
  const { warnings } = fitProbe(measure(PROBES["two-site"], 0.005), {
    model: "linear",
    force: true,
  });
  expect(warnings.join()).toMatch(/two-site model fits these points clearly better/);
});

const clean = measure(PROBES.linear);

test("two sites for a linear probe get a warning", () => {
  const { warnings } = fitProbe(clean, { model: "two-site", force: true });
  expect(warnings.join()).toMatch(/linear `model` fits about as well/);
});

test.each([
  ["one tension", measure(PROBES.linear, 0.01, 1, [40, 40, 40]), "auto", /two or more tensions/],
  ["too few tensions", clean.slice(0, 3), "two-site", /4 constants.*3 tensions/],
  [
    "a rising lifetime",
    clean.map((point) => ({ ...point, po2MmHg: 160 - point.po2MmHg })),
    "auto",
    /does not fall/,
  ],
  ["a narrow range", measure(PROBES.linear, 0.01, 2, [100, 101, 102, 103]), "auto", /determine/],
  [
    "no low tension",
    measure(PROBES.linear, 0.02, 2, [120, 130, 140, 150, 160]),
    "auto",
    /near 0 mmHg/,
  ],
  [
    "a slipped decimal point",
    clean.with(6, { po2MmHg: 45, lifetimeSeconds: 5.34e-6 }),
    "auto",
    /furthest at 45 mmHg/,
  ],
] as const)("%s is refused", (_, points, model, message) => {
  expect(() => fitProbe(points, { model })).toThrow(message);
});
