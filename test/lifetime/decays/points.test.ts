import { deviation, mean, range } from "d3-array";
import { expect, test } from "vitest";
import { fitDecays, type DecayFitOptions } from "../../../src/index.js";
import {
  evenBins,
  expectedDecay,
  noisyDetector,
  timingOf,
  type DecayLight,
  type GateList,
} from "../../support/decays.js";
import { PROBES } from "../../support/probes.js";

const LIGHT = { lifetimeSeconds: 40e-6, counts: 1e5, backgroundPerSecond: 1e7 };
const PROMPT = { lifetimeSeconds: 1.5e-6, counts: 1e4 };
const CAMERA = { gain: 3.3, readNoise: 8, offset: 100 };
const BINS = evenBins(70, 4e-6);
const WIDENING: GateList = [2, 6, 12, 20, 35, 60, 100, 160, 250, 400].map((us) => [
  us / 1e6,
  us / 2e6,
]);

async function fitOne(values: number[], gates: GateList, options: Partial<DecayFitOptions> = {}) {
  const decay = { ...timingOf(gates), ...options.decay };
  const { points, ...findings } = await fitDecays([{ name: "a", values }], { ...options, decay });
  return { ...points[0], ...findings };
}

test.each<[string, GateList]>([
  ["even bins", BINS],
  ["a decay that is cut off at 80 µs", evenBins(40, 2e-6)],
  ["three gates", evenBins(3, 30e-6)],
  ["overlapping gates", range(8).map((k) => [k * 10e-6, 50e-6])],
  ["widening gates", WIDENING],
  ["gates in any order", [5, 0, 3, 1, 6, 2, 4].map((k) => [k * 20e-6, 5e-6])],
])("background leaves the lifetime exact with %s", async (_, gates) => {
  const fit = await fitOne(expectedDecay(LIGHT, gates), gates, { probe: PROBES.linear });
  expect(fit.lifetimeSeconds * 1e6).toBeCloseTo(40, 3);
  expect(fit.po2MmHg).toBeCloseTo(61.496, 2);
  expect(fit.fitFromSeconds).toBe(Math.min(...gates.map(([opens]) => opens)));
});

test("two gates are enough with no background", async () => {
  const gates = evenBins(2, 30e-6);
  const values = expectedDecay({ ...LIGHT, backgroundPerSecond: 0 }, gates);
  await expect(fitOne(values, gates)).rejects.toThrow(/needs 3 frames, but 2/);
  const fit = await fitOne(values, gates, { decay: { background: "none" } });
  expect(fit.lifetimeSeconds * 1e6).toBeCloseTo(40, 3);
});

test.each<[string, DecayLight, GateList, object]>([
  ["bright counts", LIGHT, BINS, {}],
  ["500 photons", { ...LIGHT, counts: 500, backgroundPerSecond: 1e5 }, BINS, {}],
  ["an unfinished decay", { ...LIGHT, backgroundPerSecond: 1e8 }, evenBins(20, 4e-6), {}],
  ["a camera", LIGHT, BINS, CAMERA],
  ["widening gates", LIGHT, WIDENING, {}],
  ["prompt light", { ...LIGHT, prompt: PROMPT }, BINS, {}],
])(
  "with %s there is no bias, and the error bars match the scatter",
  async (_, light, gates, camera) => {
    const [expected, detector] = [expectedDecay(light, gates), noisyDetector(1, camera)];
    const fits = await Promise.all(range(150).map(() => fitOne(expected.map(detector), gates)));
    const scatter = deviation(fits, (fit) => fit.lifetimeSeconds)!;
    expect(fits.every((fit) => fit.lifetimeSeconds > 0)).toBe(true);
    expect(Math.abs(mean(fits, (fit) => fit.lifetimeSeconds)! - 40e-6)).toBeLessThan(0.3 * scatter);
    expect(Math.abs(mean(fits, (fit) => fit.lifetimeSeSeconds)! / scatter - 1)).toBeLessThan(0.2);
    const noted = fits.filter(({ findings }) => findings[0]?.code === "decay-starts-later");
    expect(Math.abs(noted.length - (light.prompt ? 150 : 0))).toBeLessThan(3);
    expect(fits.flatMap((fit) => fit.warnings)).toEqual([]);
  },
);

test("in decays of 75 photons, no cluster is taken for the pulse or for the decay", async () => {
  const gates = evenBins(256, 1e-6);
  const expected = expectedDecay({ ...LIGHT, counts: 60, backgroundPerSecond: 5e4 }, gates);
  const detector = noisyDetector(1);
  const decays = range(2000).map((i) => ({ name: `p${i}`, values: expected.map(detector) }));
  const { points } = await fitDecays(decays, { decay: { binWidthSeconds: 1e-6 } });
  const found = points.filter((point) => point.lifetimeSeconds > 0);
  expect(found.length).toBeGreaterThan(0.98 * points.length);
  expect(found.filter((point) => point.lifetimeSeconds < 8e-6)).toEqual([]);
  // The photons alone allow no less than one over their root, which is 13%.
  expect(found.filter((point) => point.lifetimeSeSeconds < 0.09 * point.lifetimeSeconds)).toEqual(
    [],
  );
  const isCovered = (point) =>
    Math.abs(point.lifetimeSeconds - 40e-6) < 1.96 * point.lifetimeSeSeconds;
  expect(found.filter(isCovered).length / found.length).toBeGreaterThan(0.9);
});

const clean = expectedDecay(LIGHT, BINS);

test.each([
  ["prompt light", expectedDecay({ ...LIGHT, prompt: PROMPT }, BINS)],
  ["a flash in the first bins", clean.map((value, k) => value + (k < 3 ? 4000 : 0))],
  ["the excitation", [...Array<number>(10).fill(clean[0]), ...clean.slice(0, 60)]],
  ["a baseline and a rise", [40, 40, 40, 40, 2000, 5000, 8000, ...clean.slice(0, 63)]],
])("%s is left out, and said to be", async (_, values) => {
  const fit = await fitOne(values, BINS);
  expect(fit.lifetimeSeconds * 1e6).toBeCloseTo(40, 1);
  expect(fit.notes.join()).toMatch(/prompt light/i);
});

test("a start inside the prompt light stands, with a warning", async () => {
  const fit = await fitOne(expectedDecay({ ...LIGHT, prompt: PROMPT }, BINS), BINS, {
    decay: { fitFromSeconds: 0 },
  });
  expect(fit.fitFromSeconds).toBe(0);
  expect(fit.warnings.join()).toMatch(/biases the lifetime/);
});

test("background alone gives no lifetime", async () => {
  const detector = noisyDetector(2);
  const decays = range(100).map((i) => ({
    name: `p${i}`,
    values: BINS.map(() => detector(i % 2 ? 5 : 0.1)),
  }));
  const { points, warnings } = await fitDecays(decays, { decay: { binWidthSeconds: 4e-6 } });
  expect(points.filter((point) => !Number.isNaN(point.lifetimeSeconds))).toEqual([]);
  expect(warnings.join()).toMatch(/no lifetime/);
});

test("empty bins are skipped", async () => {
  const fit = await fitOne(clean.with(4, NaN), BINS);
  expect(fit.lifetimeSeconds * 1e6).toBeCloseTo(40, 3);
  expect(fit.fitted[4]).toBeNaN();
});

test("two pulses in one record are refused", async () => {
  await expect(fitOne([...clean.slice(0, 35), ...clean.slice(0, 35)], BINS)).rejects.toThrow(
    /rises again/,
  );
});

test("a mixture of lifetimes gets a warning", async () => {
  const fast = expectedDecay({ lifetimeSeconds: 13e-6, counts: 5e4 }, BINS);
  const fit = await fitOne(clean.map((value, k) => value + fast[k]).map(noisyDetector(1)), BINS);
  expect(fit.warnings.join()).toMatch(/not one exponential/);
});
