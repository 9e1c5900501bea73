import { randomPoisson } from "d3-random";
import { describe, expect, test } from "vitest";
import { seededUniform } from "../../../src/core/random.js";
import { estimateOxygen } from "../../../src/index.js";
import {
  digitise,
  oxygenScene,
  renderFaultyStack,
  renderPhaseStack,
  retinaPhantom,
} from "../../../src/lifetime/phantoms/index.js";
import { meanError } from "../../support/oxygen-scenes.js";
import {
  edited,
  flatScene,
  missing,
  OXYGEN,
  regionOf,
  steps,
  vesselScene,
  waveformFor,
  worstError,
} from "../../support/phase-stacks.js";

const RETINA = retinaPhantom({ width: 120, height: 100 });
const tenPercent = (frame: number) => 1 - frame / 90;

/** Adds a second and a third harmonic, as shares of each pixel's brightness. */
const withHarmonics = (
  stack: ReturnType<typeof renderPhaseStack>,
  brightness: Float32Array,
  turn: number,
) =>
  edited(stack, (value, pixel, frame) => {
    const phase = (2 * Math.PI * frame) / stack.frames;
    return (
      value +
      brightness[pixel] *
        (0.04 * Math.cos(2 * phase - turn) + 0.015 * Math.cos(3 * phase + 2 * turn))
    );
  });

describe("fading", () => {
  test.each([undefined, 25])("of 10% is corrected and reported at %s dB", async (snrDb) => {
    const stack = renderFaultyStack(flatScene(60, 64), { snrDb, brightness: tenPercent });
    const { field, corrections, notes, warnings } = await estimateOxygen(stack, OXYGEN);
    expect(Math.abs(field.po2MmHg - 60)).toBeLessThan(0.3 + 3 * field.po2SeMmHg);
    expect(Math.abs(corrections.fading!.lossPercent - 10)).toBeLessThan(snrDb ? 2 : 0.5);
    expect(notes[0]).toMatch(/falls by (9|10|11)(\.\d)?%/);
    expect(warnings).toEqual([]);
    const off = await estimateOxygen(stack, { ...OXYGEN, fading: "off" });
    expect(off.field.po2MmHg).toBeLessThan(52);
    expect(off.warnings).toEqual([expect.stringContaining("`fading` is off")]);
  });

  test.each([0, 1, 2, 3, 4, 5])("is told from harmonics turned by %d radians", async (turn) => {
    const scene = flatScene(60, 64);
    const steady = withHarmonics(
      renderPhaseStack(scene, { snrDb: 35, seed: turn }),
      scene.brightness.data,
      turn,
    );
    const faded = edited(steady, (value, _, frame) => value * 0.99 ** frame);
    const [first, second] = await Promise.all(
      [steady, faded].map((stack) => estimateOxygen(stack, OXYGEN)),
    );
    expect(first.findings.map(({ code }) => code)).not.toContain("fading-corrected");
    expect(Math.abs(first.corrections.fading?.lossPercent ?? 0)).toBeLessThan(0.1);
    expect(Math.abs(first.field.po2MmHg - 60)).toBeLessThan(3 * first.field.po2SeMmHg);
    expect(first.warnings).toEqual([]);
    // Uncorrected, it reads 51.7. One lifetime leaves the error bar wide, since both bend the same curve.
    expect(Math.abs(second.field.po2MmHg - 60)).toBeLessThan(3 * second.field.po2SeMmHg);
  });

  test("that slows as it goes is followed", async () => {
    const brightness = (frame: number) => 0.85 + 0.15 * Math.exp(-frame / 3);
    const stack = renderFaultyStack(flatScene(60, 64), { snrDb: 40, brightness });
    const { field, warnings } = await estimateOxygen(stack, OXYGEN);
    expect(Math.abs(field.po2MmHg - 60)).toBeLessThan(Math.min(2 * field.po2SeMmHg, 2));
    expect(warnings).toEqual([]);
  });

  test("leaves alone a camera offset that was not given", async () => {
    const stack = renderFaultyStack(RETINA, {
      darkCounts: 1500,
      brightness: (frame) => 0.98 ** frame,
    });
    const { po2, corrections } = await estimateOxygen(stack, OXYGEN);
    expect(corrections.fading?.steadyCounts).toBeCloseTo(1500, -1);
    expect(worstError(po2, RETINA.po2)).toBeLessThan(0.1);
  });

  test("that four frames cannot tell from a harmonic is corrected once the waveform is declared", async () => {
    const stack = renderFaultyStack(flatScene(60), {
      phasesDegrees: steps(4, 90),
      brightness: (frame) => 0.97 ** frame,
    });
    const { field } = await estimateOxygen(stack, { ...OXYGEN, waveform: "sine" });
    expect(Math.abs(field.po2MmHg - 60)).toBeLessThan(Math.min(2 * field.po2SeMmHg, 2));
  });

  test("flicker widens the error bars", async () => {
    const stack = renderFaultyStack(flatScene(60), {
      phasesDegrees: steps(24, 15),
      brightness: (frame) => 1 + 0.006 * Math.sin(frame ** 2),
    });
    const { field, corrections } = await estimateOxygen(stack, OXYGEN);
    expect(corrections.flickerPercent).toBeCloseTo(0.4, 0);
    expect(field.po2SeMmHg).toBeGreaterThan(0.3);
    expect(Math.abs(field.po2MmHg - 60)).toBeLessThan(3 * field.po2SeMmHg);
  });
});

describe("harmonics", () => {
  const scene = flatScene(60, 32);
  const seenAt = (phasesDegrees: number[], snrDb?: number) =>
    edited(renderPhaseStack(scene, { phasesDegrees, snrDb }), (value, pixel, frame) => {
      const phase = (Math.PI * phasesDegrees[frame]) / 180;
      const shares = 0.05 * Math.cos(2 * phase - 1) + 0.02 * Math.cos(3 * phase);
      return value + scene.brightness.data[pixel] * shares;
    });

  test.each([
    ["more than a period", steps(10, 42.6)],
    ["a dropped frame", steps(10, 36).toSpliced(3, 1)],
    ["three quarters of a period", steps(12, 24)],
  ])("do not bias phases with %s", async (_, phasesDegrees) => {
    const { field, po2, corrections, notes, warnings } = await estimateOxygen(
      seenAt(phasesDegrees),
      { ...OXYGEN, phasesDegrees },
    );
    expect(Math.abs(field.po2MmHg - 60)).toBeLessThan(Math.min(2 * field.po2SeMmHg, 0.3));
    expect(worstError(po2, 60)).toBeLessThan(0.3);
    expect(corrections.waveform?.kind).toBe("smooth");
    expect(notes[0]).toContain("harmonics");
    expect(warnings).toEqual([]);
  });

  test.each([
    ["twelve steps over 176°", steps(12, 16)],
    ["five equal steps", steps(5, 72)],
  ])("that %s cannot tell from the signal are in the error bars", async (_, phasesDegrees) => {
    const { field } = await estimateOxygen(seenAt(phasesDegrees, 40), { ...OXYGEN, phasesDegrees });
    expect(Math.abs(field.po2MmHg - 60)).toBeLessThan(2 * field.po2SeMmHg);
  });

  test("do not hide phases from 0° to 360° inclusive", async () => {
    await expect(estimateOxygen(seenAt(steps(16, 24), 45), OXYGEN)).rejects.toThrow(/inclusive/);
  });
});

test.each([[[0, 180, 90, 270]], [steps(5, 72)], [steps(10, 36)]])(
  "`edge` leaves out cosmic rays at the phases %j, but no bright spot",
  async (phasesDegrees) => {
    const frames = phasesDegrees.length;
    const rays = [0, 1000, 1001, 2000, 4095];
    const scene = oxygenScene(64, 64, (x, y) => ({
      mmHg: 35,
      counts: x === 9 && y === 9 ? 9000 : 1000,
    }));
    const stack = edited(
      renderPhaseStack(scene, { snrDb: 30, phasesDegrees }),
      (value, pixel, frame) =>
        value + (rays.includes(pixel) && frame === (pixel >> 1) % frames ? 3000 : 0),
    );
    const { po2, field, corrections } = await estimateOxygen(stack, {
      ...OXYGEN,
      method: "edge",
      waveform: waveformFor(frames),
      phasesDegrees,
    });
    expect(missing(po2)).toEqual(rays);
    expect(corrections.spikedPixels).toBe(rays.length);
    expect(Math.abs(field.po2MmHg - 35)).toBeLessThan(3 * field.po2SeMmHg);
  },
);

test.each([4, 10])(
  "photon counts on black in %d frames are smoothed, and nothing fires",
  async (frames) => {
    const scene = oxygenScene(96, 64, (x) =>
      Math.abs(x - 40) < 8 ? { mmHg: 35, counts: 30 } : { mmHg: 35, counts: 0, label: 0 },
    );
    const poisson = randomPoisson.source(seededUniform(frames));
    const stack = edited(
      renderPhaseStack(scene, { phasesDegrees: steps(frames, 360 / frames) }),
      (counts) => poisson(counts)(),
    );
    const { po2, field, notes, warnings } = await estimateOxygen(stack, {
      ...OXYGEN,
      method: "edge",
      waveform: waveformFor(frames),
    });
    expect([...notes, ...warnings]).toEqual([]);
    expect(Math.abs(field.po2MmHg - 35)).toBeLessThan(3 * field.po2SeMmHg);
    expect(meanError(po2.data, scene)).toBeLessThan(4);
  },
);

describe("movement", () => {
  const jump = (x: number, y: number) => (frame: number) => (frame < 5 ? { x: 0, y: 0 } : { x, y });

  test("of a pixel midway is undone and reported", async () => {
    const scene = vesselScene();
    const stack = renderFaultyStack(scene, { shift: jump(1, 0) });
    const { pixels } = regionOf(scene, 1);
    const { po2, corrections, notes } = await estimateOxygen(stack, OXYGEN);
    expect(corrections.shifts).toEqual(steps(10, 1).map(jump(1, 0)));
    expect(worstError(po2, 45, pixels)).toBeLessThan(0.01);
    expect(missing(po2)).toEqual(steps(48, 48, 47));
    expect(notes[0]).toContain("move by up to 1 pixel,");
    const off = await estimateOxygen(stack, { ...OXYGEN, align: "off", force: true });
    expect(worstError(off.po2, 45, pixels)).toBeGreaterThan(20);
    expect(off.warnings[0]).toContain("`align` is off");
  });

  test.each([
    ["a long jump", jump(9, -6), 0],
    ["a slow drift", (frame: number) => ({ x: 0.15 * frame, y: -0.1 * frame }), 0.11],
    ["jitter", (frame: number) => ({ x: Math.round(2 * Math.sin(frame ** 2)), y: frame % 2 }), 0],
  ])("%s is followed at 20 dB, under fading", async (_, shift, tolerance) => {
    const stack = digitise(
      renderFaultyStack(RETINA, {
        snrDb: 20,
        darkCounts: 1500,
        shift,
        brightness: (frame) => 0.98 ** frame,
      }),
    );
    const { corrections, regions } = await estimateOxygen(stack, {
      ...OXYGEN,
      dark: 1500,
      regions: [regionOf(RETINA, 2)],
    });
    for (const [frame, { x, y }] of corrections.shifts!.entries()) {
      expect(
        Math.max(Math.abs(x - shift(frame).x), Math.abs(y - shift(frame).y)),
      ).toBeLessThanOrEqual(tolerance);
    }
    expect(Math.abs(regions[0].po2MmHg - 35)).toBeLessThan(3 * regions[0].po2SeMmHg + 0.3);
  });

  test("is followed inside a mask that hugs the vessels", async () => {
    const stack = renderFaultyStack(RETINA, { snrDb: 20, shift: jump(-1, 1) });
    const { corrections } = await estimateOxygen(stack, { ...OXYGEN, mask: RETINA.labels });
    expect(corrections.shifts).toEqual(steps(10, 1).map(jump(-1, 1)));
  });

  test("that is too long to find is refused", async () => {
    const stack = renderFaultyStack(RETINA, { snrDb: 15, shift: jump(55, 0) });
    await expect(estimateOxygen(stack, OXYGEN)).rejects.toMatchObject({ code: "refused" });
  });

  test("is not inferred from cosmic rays", async () => {
    const struck = edited(renderPhaseStack(RETINA, { snrDb: 25 }), (value, pixel, frame) =>
      pixel % 1499 === 700 && frame === 3 ? 9000 : value,
    );
    const { corrections, warnings } = await estimateOxygen(struck, OXYGEN);
    expect(corrections.shifts).toBeUndefined();
    expect(warnings).toEqual([]);
  });

  test("that no shift undoes is refused", async () => {
    const spokes = (turn: number) =>
      renderPhaseStack(
        oxygenScene(96, 96, (x, y) => ({
          mmHg: 40,
          counts: Math.sin(8 * Math.atan2(y - 47.5, x - 47.5) + turn) > 0.7 ? 2000 : 100,
        })),
        { snrDb: 30 },
      );
    const turned = spokes(0.5).data;
    const stack = edited(spokes(0), (value, pixel, frame) =>
      frame < 5 ? value : turned[frame * 96 * 96 + pixel],
    );
    await expect(estimateOxygen(stack, OXYGEN)).rejects.toThrow(/alignment cannot undo/);
  });
});

test("no correction, warning or refusal fires on clean data", async () => {
  const scenes = [
    (side: number, seed: number) => retinaPhantom({ width: side + 5, height: side, seed }),
    // Its contrast is all in the lifetime, and changes sign over the period.
    (side: number) => oxygenScene(side, side, (x) => ({ mmHg: 70 - 8 * (x >> 3) })),
    (side: number) =>
      oxygenScene(side, side, (x) => (x < side / 2 ? { mmHg: 20 } : { mmHg: 70, counts: 300 })),
    (side: number) =>
      oxygenScene(side, side, (x, y) => ({ mmHg: 5 + x, counts: 1500 + 900 * Math.sin(x * y) })),
  ];
  const fired = [];
  // The lists' lengths share no factor, so the seeds run through their combinations.
  for (let seed = 0; seed < 250; seed++) {
    const pick = <T>(choices: T[]) => choices[seed % choices.length];
    const frames = pick([4, 5, 6, 8, 10, 12, 24]);
    const stack = renderPhaseStack(
      pick(scenes)(pick([24, 31, 48, 27, 36, 25, 40, 33, 56, 29, 26]), seed),
      {
        phasesDegrees: steps(frames, 360 / frames),
        snrDb: pick([undefined, 10, 15, 25, 55]),
        noise: pick(["white", "shot", "correlated"] as const),
        darkCounts: 5000,
        seed,
      },
    );
    const { notes, warnings } = await estimateOxygen(seed % 13 < 7 ? digitise(stack) : stack, {
      ...OXYGEN,
      dark: 5000,
      waveform: waveformFor(frames),
    });
    fired.push(...[...notes, ...warnings].map((message) => `${seed}: ${message}`));
  }
  expect(fired).toEqual([]);
});
