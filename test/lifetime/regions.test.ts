import { deviation, mean } from "d3-array";
import { expect, test } from "vitest";
import { estimateOxygen } from "../../src/index.js";
import {
  oxygenScene,
  renderFaultyStack,
  renderPhaseStack,
  type Faults,
  type RenderOptions,
} from "../../src/lifetime/phantoms/index.js";
import {
  flatScene,
  lifetimeAt,
  OXYGEN,
  regionOf,
  steps,
  waveformFor,
} from "../support/phase-stacks.js";

/** A thin bright artery, a block of vein, and dim tissue. */
const SCENE = oxygenScene(40, 32, (x) =>
  x >= 4 && x < 6
    ? { mmHg: 60, counts: 3000 }
    : x >= 24
      ? { mmHg: 35, label: 2 }
      : { mmHg: 25, counts: 400, label: 0 },
);
const REGIONS = [
  regionOf(SCENE, 1, "Artery 1"),
  regionOf(SCENE, 2, "vein"),
  regionOf(SCENE, 0, "tissue"),
];

test("a region's phase comes from its summed phasors, so bright pixels count for more", async () => {
  const scene = oxygenScene(2, 1, (x) =>
    x === 0 ? { mmHg: 10, counts: 1 } : { mmHg: 60, counts: 100 },
  );
  const { regions } = await estimateOxygen(renderPhaseStack(scene), {
    ...OXYGEN,
    regions: [regionOf(scene, 1)],
  });
  const [dim, bright] = [10, 60].map((mmHg) => 2 * Math.PI * 1600 * lifetimeAt(mmHg));
  const [dimWeight, brightWeight] = [1 / (1 + dim ** 2), 100 / (1 + bright ** 2)];
  const tangent = (dimWeight * dim + brightWeight * bright) / (dimWeight + brightWeight);
  expect(regions[0].phaseDegrees).toBeCloseTo((Math.atan(tangent) * 180) / Math.PI, 3);
});

test.each<[string, RenderOptions & Faults, boolean?]>([
  ["white noise", {}],
  ["shot noise", { noise: "shot" }],
  ["correlated noise", { noise: "correlated" }],
  ["phases over half a period", { phasesDegrees: steps(8, 25) }],
  ["four frames", { phasesDegrees: steps(4, 90) }],
  ["corrected fading", { brightness: (frame) => 0.97 ** frame }],
  ["a noisy reference", {}, true],
])("standard errors match the scatter under %s", async (_, render, calibrated) => {
  const results = [];
  for (let seed = 1; seed <= 70; seed++) {
    const reference = calibrated
      ? {
          stack: renderPhaseStack(flatScene(30, 16), { snrDb: 25, seed: 1000 + seed }),
          lifetimeSeconds: lifetimeAt(30),
        }
      : undefined;
    const stack = renderFaultyStack(SCENE, { ...render, snrDb: 28, seed });
    const { regions, arteriovenous } = await estimateOxygen(stack, {
      ...OXYGEN,
      phasesDegrees: render.phasesDegrees,
      regions: REGIONS,
      reference,
      phaseOffsetDegrees: reference ? undefined : 0,
      waveform: waveformFor(render.phasesDegrees?.length),
    });
    results.push([
      ...regions.map((region) => [region.po2MmHg, region.po2SeMmHg]),
      [arteriovenous!.differenceMmHg, arteriovenous!.seMmHg],
    ]);
  }
  for (const [row, truth] of [60, 35, 25, 25].entries()) {
    const scatter = deviation(results, (result) => result[row][0])!;
    const ratio = mean(results, (result) => result[row][1])! / scatter;
    expect(ratio, `row ${row}`).toBeGreaterThan(0.75);
    // Imperfections that few or uneven frames cannot rule out are in the error bars too.
    expect(ratio, `row ${row}`).toBeLessThan(render.phasesDegrees || render.brightness ? 2 : 1.3);
    expect(Math.abs(mean(results, (result) => result[row][0])! - truth)).toBeLessThan(
      0.45 * scatter,
    );
  }
});

test("a group counts each pixel once, and can be one side of the arteriovenous difference", async () => {
  const { pixels } = REGIONS[1];
  const halves = [
    { name: "upper", pixels: pixels.slice(0, 300) },
    { name: "lower", pixels: pixels.slice(200) },
  ];
  const { regions, arteriovenous } = await estimateOxygen(renderPhaseStack(SCENE, { snrDb: 25 }), {
    ...OXYGEN,
    regions: [...REGIONS, ...halves],
    groups: [{ name: "both", regions: ["upper", "lower"] }],
    arteriovenous: { arteries: "Artery 1", veins: "both" },
  });
  expect(regions[5]).toEqual({ ...regions[1], name: "both", kind: "group" });
  expect(arteriovenous).toMatchObject({
    veins: ["both"],
    differenceMmHg: regions[0].po2MmHg - regions[1].po2MmHg,
  });
});

test("an empty region is NaN, and an unknown or impossible one is an error", async () => {
  const run = (options: object) =>
    estimateOxygen(renderPhaseStack(SCENE), { ...OXYGEN, ...options });
  expect(
    (await run({ regions: [{ name: "none", pixels: new Uint32Array() }] })).regions[0].po2MmHg,
  ).toBeNaN();
  await expect(
    run({ regions: REGIONS, groups: [{ name: "all", regions: ["veins"] }] }),
  ).rejects.toThrow(/"veins".*"vein"/);
  await expect(
    run({ regions: [{ name: "far", pixels: Uint32Array.of(40 * 32) }] }),
  ).rejects.toThrow(/"far".*0 to 1279/);
});
