import { deviation, mean, range } from "d3-array";
import { expect, test } from "vitest";
import { estimateLifetime } from "../../../src/lifetime/index.js";
import { renderPhaseStack } from "../../../src/lifetime/phantoms/index.js";
import {
  evenBins,
  expectedDecay,
  noisyDetector,
  renderDecayStack,
  timingOf,
  type Detector,
  type GateList,
} from "../../support/decays.js";
import { flatScene } from "../../support/phase-stacks.js";

const SIDE = 24;
const PIXELS = range(SIDE * SIDE);
const HALVES = ["left", "right"].map((name, half) => ({
  name,
  pixels: Uint32Array.from(
    PIXELS.filter((pixel) => Math.floor((2 * (pixel % SIDE)) / SIDE) === half),
  ),
}));
const BINS = evenBins(40, 6e-6);
const GATES = evenBins(8, 20e-6);
const CAMERA = { gain: 3.3, readNoise: 8, offset: 100 };

interface Scene {
  microseconds?: number[];
  counts?: number;
  promptShare?: number;
  detector?: Detector;
}

/** Two halves of different lifetimes, on a steady background. */
function analyse(
  gates: GateList,
  { microseconds = [40, 70], counts = 2000, promptShare = 0, detector }: Scene = {},
) {
  const prompt = { lifetimeSeconds: 1.5e-6, counts: promptShare * counts };
  const decays = microseconds.map((us) =>
    expectedDecay(
      { lifetimeSeconds: us / 1e6, counts, backgroundPerSecond: 500 * counts, prompt },
      gates,
    ),
  );
  const stack = renderDecayStack(SIDE, SIDE, (x) => decays[x < SIDE / 2 ? 0 : 1], detector);
  return estimateLifetime(stack, {
    decay: timingOf(gates),
    method: "ls",
    regions: HALVES,
    maps: ["lifetimeSd"],
    workers: 1,
  });
}

test.each<[string, GateList, Scene]>([
  ["a decay that is cut off at 80 µs", evenBins(40, 2e-6), {}],
  ["three gates", evenBins(3, 30e-6), {}],
  ["lifetimes far apart", BINS, { microseconds: [15, 300] }],
  ["prompt light", BINS, { promptShare: 0.1 }],
  ["prompt light in the first of four gates", evenBins(4, 30e-6), { promptShare: 0.1 }],
  [
    "prompt light over lifetimes far apart",
    evenBins(70, 4e-6),
    { microseconds: [20, 200], promptShare: 0.05 },
  ],
  ["prompt light in the first of five gates", evenBins(5, 30e-6), { promptShare: 0.1 }],
])("each pixel is within 0.2%% with %s", async (_, gates, scene) => {
  const { lifetime, notes } = await analyse(gates, scene);
  const [left, right] = scene.microseconds ?? [40, 70];
  expect(Math.abs(lifetime.data[0] / left - 1)).toBeLessThan(2e-3);
  expect(Math.abs(lifetime.data[SIDE - 1] / right - 1)).toBeLessThan(2e-3);
  expect(/prompt light or mixed/.test(notes.join())).toBe("promptShare" in scene);
});

test.each<[string, GateList, number, object]>([
  ["photon counts", BINS, 2000, {}],
  ["20 photons a pixel", BINS, 20, {}],
  ["a gated camera", GATES, 2000, CAMERA],
])(
  "regions' errors match the scatter for %s, and nothing is corrected",
  async (_, gates, counts, camera) => {
    const results = [];
    for (const seed of range(60))
      results.push(await analyse(gates, { counts, detector: noisyDetector(seed, camera) }));
    for (const [half, seconds] of [40e-6, 70e-6].entries()) {
      const scores = results.map(
        ({ regions }) =>
          (regions[half].lifetimeSeconds - seconds) / regions[half].lifetimeSeSeconds,
      );
      expect(Math.abs(mean(scores)!)).toBeLessThan(0.4);
      expect(Math.abs(deviation(scores)! - 1)).toBeLessThan(0.25);
    }
    expect(results.flatMap(({ notes, warnings }) => [...notes, ...warnings]).join()).not.toMatch(
      /prompt|rises/i,
    );
  },
);

test.each<[string, GateList, object]>([
  ["photon counts", BINS, {}],
  ["a gated camera", GATES, CAMERA],
])("pixels' error bars match the scatter for %s", async (_, gates, camera) => {
  const { lifetime, lifetimeSd } = await analyse(gates, {
    counts: 2e4,
    detector: noisyDetector(1, camera),
  });
  for (const { pixels } of HALVES) {
    const ratio =
      mean(pixels, (pixel) => lifetimeSd.data[pixel])! /
      deviation(pixels, (pixel) => lifetime.data[pixel])!;
    expect(Math.abs(ratio - 1)).toBeLessThan(0.2);
  }
});

test("three frames get a note that prompt light cannot be seen", async () => {
  expect((await analyse(evenBins(3, 30e-6))).notes.join()).toMatch(/too few to show prompt light/);
});

test("a background of a tenth of the peak leaves a decay that is cut off at 80 µs exact", async () => {
  const values = range(40).map((bin) => 1000 * Math.exp(-bin / 20) + 100);
  const stack = renderDecayStack(SIDE, SIDE, () => values);
  const { lifetime } = await estimateLifetime(stack, {
    decay: { binWidthSeconds: 2e-6 },
    workers: 1,
  });
  expect(lifetime.data[100]).toBeCloseTo(40, 2);
});

test("the default smoothing takes most of a decay stack's noise, and adds no bias", async () => {
  const decay = expectedDecay(
    { lifetimeSeconds: 40e-6, counts: 100, backgroundPerSecond: 1e5 },
    BINS,
  );
  const stack = renderDecayStack(64, 64, () => decay, noisyDetector(1));
  const options = { decay: timingOf(BINS), workers: 1 };
  const plain = await estimateLifetime(stack, { ...options, method: "ls" });
  const { lifetime } = await estimateLifetime(stack, options);
  expect(deviation(lifetime.data)).toBeLessThan(deviation(plain.lifetime.data)! / 5);
  expect(Math.abs(mean(lifetime.data)! - 40)).toBeLessThan(0.4);
});

test("phase steps that are given as a decay are refused", async () => {
  const stack = renderPhaseStack(flatScene(40), { snrDb: 25 });
  await expect(estimateLifetime(stack, { decay: { binWidthSeconds: 1e-5 } })).rejects.toThrow(
    /rises again.*`frequencyHz`/,
  );
});

test("a decay far longer than its bins earns a warning", async () => {
  const { warnings } = await analyse(GATES, { microseconds: [9000, 9000] });
  expect(warnings).toContainEqual(expect.stringContaining("straight line"));
});
