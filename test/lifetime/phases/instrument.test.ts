// Real instruments' imperfections, simulated in time. The artery is at 60 mmHg.
import { mean, range } from "d3-array";
import { describe, expect, test } from "vitest";
import { estimateLifetime, estimateOxygen, inspectPixel } from "../../../src/index.js";
import { oxygenScene } from "../../../src/lifetime/phantoms/index.js";
import { noisyDetector, renderDecayStack } from "../../support/decays.js";
import {
  countedDecay,
  recordPhases,
  WAVES,
  type PhaseInstrument,
} from "../../support/instruments.js";
import { intensified, wideVessels } from "../../support/intensifier.js";
import {
  flatScene,
  lifetimeAt,
  OXYGEN,
  regionOf,
  steps,
  worstError,
} from "../../support/phase-stacks.js";

const SCENE = oxygenScene(64, 48, (x) =>
  x >= 8 && x < 24
    ? { mmHg: 60, counts: 3000 }
    : x >= 36 && x < 52
      ? { mmHg: 35, counts: 3000, label: 2 }
      : { mmHg: 25, counts: 300, label: 0 },
);
const REGIONS = [
  regionOf(SCENE, 1, "artery"),
  regionOf(SCENE, 2, "vein"),
  regionOf(SCENE, 0, "tissue"),
];
const SQUARES = { light: WAVES.square(), gain: WAVES.square() };
const equal = (count: number) => steps(count, 360 / count);
const slowing = (time: number) => 0.8 ** (Math.expm1(-3 * time) / Math.expm1(-3));

type Setup = PhaseInstrument & { hasReference?: boolean };

function analyse({ hasReference, ...instrument }: Setup, options: object = {}) {
  const { offsetDegrees = 0, seed, phasesDegrees } = instrument;
  const plain = { ...instrument, fading: undefined, promptCounts: 0, seed: seed && seed + 1000 };
  const calibration = hasReference
    ? {
        phaseOffsetDegrees: undefined,
        reference: {
          stack: recordPhases(flatScene(25, 40), plain),
          lifetimeSeconds: lifetimeAt(25),
        },
      }
    : { phaseOffsetDegrees: offsetDegrees };
  return estimateOxygen(recordPhases(SCENE, instrument), {
    ...OXYGEN,
    ...calibration,
    phasesDegrees,
    regions: REGIONS,
    maps: ["po2Sd", "phase", "modulation"],
    ...options,
  });
}

/** The artery's errors over several seeds, in its stated errors. */
async function scores(setup: Setup, seeds: number, options?: object) {
  const all = [];
  for (const seed of range(1, seeds + 1)) {
    const { regions, warnings } = await analyse({ ...setup, seed }, options);
    const [{ po2MmHg, po2SeMmHg }] = regions;
    all.push({ z: Math.abs(po2MmHg - 60) / po2SeMmHg, se: po2SeMmHg, warnings });
  }
  return all;
}

test("a stack with no calibration gets an error that asks for one", async () => {
  const attempt = analyse(
    { phasesDegrees: equal(10), offsetDegrees: 8 },
    { phaseOffsetDegrees: undefined },
  );
  await expect(attempt).rejects.toMatchObject({
    code: "invalid-option",
    option: "reference",
    findings: [{ code: "calibration-missing", severity: "error" }],
  });
});

describe.each([false, true])("four steps of square waves, with a reference: %s", (hasReference) => {
  const setup = { ...SQUARES, phasesDegrees: equal(4), offsetDegrees: 11, hasReference };

  test("get an error that asks for the waveform", async () => {
    await expect(analyse(setup)).rejects.toMatchObject({
      code: "invalid-option",
      option: "waveform",
    });
  });

  test("give every pixel its pO2, phase and modulation once it is declared", async () => {
    const { po2, phase, modulation, regions, warnings } = await analyse(setup, {
      waveform: "square",
    });
    const artery = Math.atan(2 * Math.PI * 1600 * lifetimeAt(60));
    expect(worstError(po2, SCENE.po2)).toBeLessThan(0.1);
    expect(regions[0].po2MmHg).toBeCloseTo(60, 1);
    expect(phase.data[10]).toBeCloseTo((180 * artery) / Math.PI, 1);
    expect(modulation.data[10]).toBeCloseTo(
      Math.cos(artery) * (hasReference ? 1 : 8 / Math.PI ** 2),
      2,
    );
    expect(warnings).toEqual([]);
  });

  test("are covered by the error bars if it is unknown", async () => {
    const { regions, po2Sd } = await analyse({ ...setup, seed: 1 }, { waveform: "unknown" });
    expect(Math.abs(regions[0].po2MmHg - 60)).toBeGreaterThan(3);
    expect(Math.abs(regions[0].po2MmHg - 60)).toBeLessThan(2 * regions[0].po2SeMmHg);
    expect(Math.abs(regions[0].po2MmHg - 60)).toBeLessThan(2 * po2Sd.data[10]);
  });
});

test("three steps of square waves of other duties give 60 once those are declared", async () => {
  const setup = { light: WAVES.square(0.3), gain: WAVES.square(0.4), phasesDegrees: equal(3) };
  const { po2 } = await analyse(setup, { waveform: "square", duty: [0.3, 0.4] });
  expect(worstError(po2, SCENE.po2)).toBeLessThan(0.15);
});

test.each<[string, Setup, number]>([
  [
    "twelve steps of square waves under slowing bleaching",
    { ...SQUARES, phasesDegrees: equal(12), fading: slowing },
    1,
  ],
  ["ten phases from 0° to 180° of square waves", { ...SQUARES, phasesDegrees: steps(10, 20) }, 3],
  [
    "ten steps of square waves with a reference",
    { ...SQUARES, phasesDegrees: equal(10), hasReference: true },
    0.4,
  ],
  [
    "15% fading on an offset that was not given",
    { phasesDegrees: equal(10), fading: (time) => 0.85 ** time, darkCounts: 1500 },
    0.6,
  ],
])("%s give 60 within their error, with no warning", async (_, setup, largestError) => {
  const all = await scores(setup, 10);
  expect(Math.max(...all.map(({ z }) => z))).toBeLessThan(3);
  expect(mean(all, ({ se }) => se)).toBeLessThan(largestError);
  expect(all.flatMap(({ warnings }) => warnings)).toEqual([]);
});

describe("steps that the reference bears out", () => {
  test("are not refused for slight bleaching that slows, which resembles shorter steps", async () => {
    const fading = (time: number) => slowing(time) ** 0.1;
    const setup = { phasesDegrees: equal(8), offsetDegrees: 25, fading, hasReference: true };
    const all = await scores(setup, 10);
    expect(Math.max(...all.map(({ z }) => z))).toBeLessThan(3);
  });

  test.each([33, 38, 42.624])("are refused if the subject's were changed to %d°", async (step) => {
    const stack = recordPhases(flatScene(25, 40), { phasesDegrees: equal(10), seed: 2 });
    const attempt = analyse(
      { phasesDegrees: steps(10, step), seed: 1, hasReference: true },
      { phasesDegrees: undefined, reference: { stack, lifetimeSeconds: lifetimeAt(25) } },
    );
    await expect(attempt).rejects.toThrow(/steps of about/);
  });
});

test.each([false, true])(
  "intervals hold under 1° of jitter, with a reference: %s",
  async (hasReference) => {
    const all = await scores({ phasesDegrees: equal(12), jitterDegrees: 1, hasReference }, 30);
    expect(mean(all, ({ z }) => Number(z < 1.96))).toBeGreaterThan(0.85);
    expect(Math.max(...all.map(({ z }) => z))).toBeLessThan(3.5);
    expect(all.flatMap(({ warnings }) => warnings)).toEqual([]);
  },
);

test("with `fading` off, jitter is left in the phase and its error bar", async () => {
  const setup = { phasesDegrees: equal(24), jitterDegrees: 1, seed: 1 };
  const { field } = await analyse(setup, { fading: "off", waveform: "sine" });
  const { data, width, height } = recordPhases(SCENE, setup);
  const [a1, b1] = [Math.cos, Math.sin].map((part) =>
    mean(data, (value, at) => value * part((Math.floor(at / (width * height)) * Math.PI) / 12)),
  );
  expect(field.phaseDegrees).toBeCloseTo((Math.atan2(b1!, a1!) * 180) / Math.PI, 3);
  const corrected = (await analyse(setup, { waveform: "sine" })).field;
  expect(field.phaseSeDegrees).toBeGreaterThan(
    Math.abs(field.phaseDegrees - corrected.phaseDegrees),
  );
});

test("jitter is stated, and is not taken for flicker or harmonics", async () => {
  const result = await analyse({ phasesDegrees: equal(24), jitterDegrees: 1, seed: 1 });
  expect(result.findings.map(({ code }) => code)).toEqual(["jitter"]);
  expect(Math.abs(result.corrections.jitterDegrees! - 1)).toBeLessThan(0.3);
  for (const { reducedChi2 } of result.regions) expect(reducedChi2).toBeLessThan(2);
});

test("intervals hold for eight steps under 1% flicker", async () => {
  const all = await scores({ phasesDegrees: equal(8), flicker: 0.01 }, 60);
  expect(mean(all, ({ z }) => Number(z < 1.96))).toBeGreaterThan(0.88);
  expect(mean(all, ({ z }) => z ** 2)).toBeGreaterThan(0.5);
});

test("regions' intervals hold behind an intensifier, and no still stack is aligned", async () => {
  const scene = wideVessels(96, 3000);
  const pixels = Uint32Array.from(scene.po2.data.keys()).filter((i) =>
    // The spot mixes tissue into the vessel's rim.
    [-6, 0, 6].every((x) => scene.po2.data[i + x] === 60),
  );
  const covered = [];
  for (const seed of range(60)) {
    const stack = intensified(() => scene, { spot: 1.5, frames: 10, seed });
    const { regions, corrections } = await estimateOxygen(stack, {
      ...OXYGEN,
      regions: [{ name: "artery", pixels }],
    });
    covered.push(Number(Math.abs(regions[0].po2MmHg - 60) < 1.96 * regions[0].po2SeMmHg));
    expect(corrections.shifts).toBeUndefined();
  }
  expect(mean(covered)).toBeGreaterThan(0.88);
});

describe("prompt light of 2% of the vessels' brightness", () => {
  const setup = {
    phasesDegrees: equal(10),
    promptCounts: 60,
    darkCounts: 200,
    hasReference: true,
    seed: 1,
  };
  const options = { dark: 200, method: "edge" };

  test("is in the tissue's error bars and in a warning, as the range that the modulation allows", async () => {
    const { regions, findings, po2, po2Sd } = await analyse(setup, options);
    const { po2MmHg, po2SeMmHg, modulationLifetimeSeconds, lifetimeSeconds } = regions[2];
    expect(po2MmHg).toBeGreaterThan(33);
    expect(po2MmHg - 25).toBeLessThan(2 * po2SeMmHg);
    expect(modulationLifetimeSeconds).toBeGreaterThan(1.2 * lifetimeSeconds);
    expect(po2.data[30] - 25).toBeLessThan(2 * po2Sd.data[30]);
    const { values } = findings.find(({ code }) => code === "modulation-short")!;
    expect(values.names).toContain("tissue");
    expect((values.longestLifetimeSeconds as number) / lifetimeAt(25)).toBeCloseTo(1, 1);
    expect(regions[0].po2MmHg - 60).toBeLessThan(2.5 * regions[0].po2SeMmHg);
  });

  test("is subtracted with a blank", async () => {
    const empty = oxygenScene(64, 48, () => ({ mmHg: 25, counts: 0 }));
    const blank = recordPhases(empty, { ...setup, seed: 2 });
    const result = await analyse(setup, { ...options, blank });
    for (const [row, mmHg] of [60, 35, 25].entries()) {
      const { po2MmHg, po2SeMmHg, modulationLifetimeSeconds } = result.regions[row];
      expect(Math.abs(po2MmHg - mmHg)).toBeLessThan(3 * po2SeMmHg);
      expect(modulationLifetimeSeconds / lifetimeAt(mmHg)).toBeCloseTo(1, 1);
    }
    expect(result.warnings).toEqual([]);
    const stack = recordPhases(SCENE, setup);
    const { values } = await inspectPixel(stack, result, { column: 30, row: 0, blank });
    expect(mean(values)! / 300).toBeCloseTo(1, 1);
  });
});

test("pixels of different lifetimes are no shortfall of the field's modulation", async () => {
  const { findings } = await analyse(
    { phasesDegrees: equal(10), hasReference: true, seed: 1 },
    { regions: [] },
  );
  expect(findings.map(({ code }) => code)).toEqual(["calibrated"]);
});

test.each([0, 60, 400])(
  "a photon counter's 256 bins, with the pulse at %d µs, give the phasor",
  async (at) => {
    const pulse = (time: number) => Math.exp(-(((time - at - 8) / 3) ** 2));
    const counted = (microseconds: number, seed: number) => {
      // Four periods, folded onto one.
      const long = countedDecay({ bins: 1024, binMicroseconds: 625 / 256, pulse }, [
        [microseconds, 1],
      ]);
      const decay = range(256).map(
        (bin) => 2000 * mean(range(4), (turn) => long[256 * turn + bin])!,
      );
      return renderDecayStack(24, 24, () => decay, noisyDetector(seed));
    };
    const reference = { stack: counted(100, 1), lifetimeSeconds: 100e-6 };
    const { field, warnings } = await estimateLifetime(counted(40, 2), {
      frequencyHz: 1600,
      reference,
      method: "ls",
    });
    expect(Math.abs(field.lifetimeSeconds - 40e-6)).toBeLessThan(3 * field.lifetimeSeSeconds);
    expect(field.lifetimeSeSeconds).toBeLessThan(1e-6);
    expect(field.modulationLifetimeSeconds * 1e6).toBeCloseTo(40, -0.5);
    expect(warnings).toEqual([]);
  },
);

test("a region that fades by itself states its misfit, and has it in its error bar", async () => {
  const stack = recordPhases(SCENE, { phasesDegrees: equal(10), seed: 1 });
  const pixels = REGIONS[0].pixels.slice(0, 64);
  for (const frame of range(10))
    for (const pixel of pixels) stack.data[frame * 64 * 48 + pixel] *= 1 - 0.01 * frame;
  const { regions, findings } = await estimateOxygen(stack, {
    ...OXYGEN,
    regions: [{ name: "spot", pixels }, REGIONS[1]],
  });
  expect(regions[0].reducedChi2).toBeGreaterThan(10);
  expect(Math.abs(regions[0].po2MmHg - 60)).toBeLessThan(3.5 * regions[0].po2SeMmHg);
  expect(findings.find(({ code }) => code === "misfit")?.values.names).toEqual(["spot"]);
});

test("tissue that fades while its vessels do not earns a warning, and the map's error bars cover it", async () => {
  const stack = recordPhases(SCENE, { phasesDegrees: equal(10), seed: 1 });
  for (const frame of range(10))
    for (const pixel of REGIONS[2].pixels) stack.data[frame * 64 * 48 + pixel] *= 0.975 ** frame;
  const options = { ...OXYGEN, dark: 0, method: "edge", maps: ["po2Sd"] } as const;
  const { po2, po2Sd, findings } = await estimateOxygen(stack, options);
  expect(findings).toContainEqual(expect.objectContaining({ code: "fading-uneven" }));
  const covered = po2.data.map((x, i) =>
    Number(Math.abs(x - SCENE.po2.data[i]) < 2 * po2Sd.data[i]),
  );
  expect(mean(covered)).toBeGreaterThan(0.9);
});

test("a lifetime map holds no negative value", async () => {
  const scene = oxygenScene(48, 48, () => ({ mmHg: 600, counts: 200 }));
  const { lifetime, phase } = await estimateLifetime(
    recordPhases(scene, { phasesDegrees: equal(10), seed: 1 }),
    {
      ...OXYGEN,
      maps: ["phase"],
    },
  );
  expect(phase.data.some((degrees) => degrees < 0)).toBe(true);
  expect(lifetime.data.some((microseconds) => microseconds < 0)).toBe(false);
});
