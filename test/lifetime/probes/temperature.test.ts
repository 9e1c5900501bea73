import { expect, test } from "vitest";
import {
  fitProbe,
  oxygenFromLifetime,
  probeAtTemperature,
  type Probe,
} from "../../../src/index.js";
import { PROBES } from "../../support/probes.js";

const TENSIONS = [0, 5, 10, 20, 40, 70, 110, 160];

/** Two sites, whose decay and quenching follow Arrhenius' law. */
function lifetimeAt(po2: number, celsius: number): number {
  const arrhenius = (kelvin: number) => Math.exp(kelvin * (1 / 293.15 - 1 / (273.15 + celsius)));
  const site = (kq: number) => 1 / (arrhenius(500) / 70e-6 + kq * arrhenius(1800) * po2);
  return 0.8 * site(900) + 0.2 * site(70);
}

const measure = (celsius: number, wander = 0) =>
  TENSIONS.map((po2MmHg, i) => ({
    po2MmHg,
    lifetimeSeconds: lifetimeAt(po2MmHg, celsius),
    temperatureCelsius: celsius + wander * (-1) ** i,
  }));

const fit = fitProbe([40, 20, 30].flatMap((celsius) => measure(celsius, 0.2)));

test("each temperature gets its own curve, though the bath wanders", () => {
  expect(fit.temperatures?.map(({ probe }) => probe)).toMatchObject(
    [20, 30, 40].map((temperatureCelsius) => ({ model: "two-site", temperatureCelsius })),
  );
});

test.each([20, 23, 30, 37])("the curve at %d °C reads the true pO2", (celsius) => {
  const probe = probeAtTemperature(fit.probe, celsius);
  for (const po2 of [0, 0.3, 8, 55, 150]) {
    const read = oxygenFromLifetime(lifetimeAt(po2, celsius), probe);
    expect(Math.abs(read - po2)).toBeLessThan(0.01 + 0.003 * po2);
  }
});

test.each(Object.entries(PROBES))("two like %s curves give that curve between them", (_, curve) => {
  const calibrations = [20, 40].map((temperatureCelsius) => ({ ...curve, temperatureCelsius }));
  const probe = probeAtTemperature({ model: "by-temperature", calibrations } as Probe, 31);
  for (const seconds of [15e-6, 25e-6, 40e-6, 47e-6]) {
    const po2 = oxygenFromLifetime(seconds, curve);
    // Below 0 mmHg, where only noise leads, the tangent goes on.
    const tolerance = po2 < 0 ? -0.03 * po2 : 0.001 * po2;
    expect(Math.abs(oxygenFromLifetime(seconds, probe) - po2)).toBeLessThan(tolerance);
  }
});

test("no temperature is assumed or extrapolated to", () => {
  expect(() => oxygenFromLifetime(30e-6, fit.probe)).toThrow(
    /from 20 to 40 °C.*temperatureCelsius/,
  );
  expect(() => probeAtTemperature(fit.probe, 41)).toThrow(/not extrapolated/);
  expect(() => probeAtTemperature(fit.probe, 310)).toThrow(/between −100 and 150/);
  expect(() => probeAtTemperature(fitProbe(measure(37)).probe, 25)).toThrow(/only at 37 °C/);
});

test("curves a degree apart stay apart, and one titration's wandering readings do not", () => {
  expect(fitProbe([...measure(36), ...measure(37)]).temperatures).toHaveLength(2);
  const wandering = measure(37).map((point, i) => ({ ...point, temperatureCelsius: 36 + (i % 2) }));
  expect(fitProbe(wandering).probe).toMatchObject({ temperatureCelsius: 36.5 });
});

test("faults name their temperature", () => {
  expect(() => fitProbe([...measure(20), measure(30)[0]])).toThrow(/At 30 °C: Every point/);
  const ramp = measure(30).map((point, i) => ({ ...point, temperatureCelsius: 30 + i / 2 }));
  expect(() => fitProbe(ramp)).toThrow(/drifts from 30 to 33.5 °C/);
  expect(() =>
    fitProbe([...measure(20), ...measure(30), { po2MmHg: 1, lifetimeSeconds: 6e-5 }]),
  ).toThrow(/lack a temperature/);
});
