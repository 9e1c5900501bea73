import { describe, expect, test } from "vitest";
import { estimateLifetime, estimateOxygen, inspectPixel } from "../../../src/index.js";
import { renderFaultyStack, renderPhaseStack } from "../../../src/lifetime/phantoms/index.js";
import { recordPhases, WAVES } from "../../support/instruments.js";
import {
  edited,
  flatScene,
  LS,
  mmHgAt,
  OXYGEN,
  steps,
  waveformFor,
  worstError,
} from "../../support/phase-stacks.js";

const FIFTY = flatScene(mmHgAt(50));

describe("declared phases", () => {
  test.each([
    ["one of ten dropped", steps(10, 36).toSpliced(3, 1)],
    ["0 to 360 inclusive", steps(10, 40)],
    ["0 to 180", steps(10, 20)],
    ["shuffled", [108, 0, 252, 36, 324, 180, 72, 288, 144, 216]],
    ["three", steps(3, 120)],
  ])("%s give 50 µs", async (_, phasesDegrees) => {
    const stack = renderPhaseStack(FIFTY, { phasesDegrees });
    const { lifetime, field, warnings } = await estimateLifetime(stack, {
      ...LS,
      phasesDegrees,
      waveform: waveformFor(phasesDegrees.length),
    });
    expect(worstError(lifetime, 50)).toBeLessThan(1e-3);
    expect(field.lifetimeSeconds).toBeCloseTo(50e-6, 9);
    expect(warnings).toEqual([]);
  });

  test("frames 74 µs apart, which span more than a period, give the true lifetime", async () => {
    const stack = renderPhaseStack(FIFTY, { phasesDegrees: steps(10, 360 * 1600 * 74e-6) });
    const { lifetime } = await estimateLifetime(stack, { ...LS, delaySeconds: 74e-6 });
    expect(worstError(lifetime, 50)).toBeLessThan(1e-3);
  });

  test("a skipped frame counts for nothing, whatever it holds", async () => {
    const stack = edited(renderPhaseStack(FIFTY), (value, _, frame) => (frame === 2 ? NaN : value));
    const { lifetime, frameMeans } = await estimateLifetime(stack, { ...LS, skipFrames: [3] });
    expect(worstError(lifetime, 50)).toBeLessThan(1e-3);
    expect(frameMeans.map(Number.isNaN).indexOf(true)).toBe(2);
  });

  test.each([
    [steps(9, 40), /9 phases.*10 frames/],
    [steps(10, 180), /\(10\) have 2 distinct phases/],
    [steps(10, 0.2 * Math.PI), /in degrees/],
  ])("%j cannot be fitted", async (phasesDegrees, message) => {
    const attempt = estimateLifetime(renderPhaseStack(FIFTY), { ...LS, phasesDegrees });
    await expect(attempt).rejects.toMatchObject({
      code: "invalid-input",
      message: expect.stringMatching(message),
    });
  });
});

describe.each([undefined, 25])("undeclared phases at %s dB", (snrDb) => {
  const stackAt = (phasesDegrees: number[]) =>
    renderPhaseStack(flatScene(35, 48), { phasesDegrees, snrDb });

  test.each([
    ["the other way", steps(10, -36), /`reverse`.*calibration/],
    ["0 to 360 inclusive", steps(10, 40), /360° inclusive.*`phasesDegrees`/],
    ["74 µs apart", steps(10, 42.624), /steps of about 42\.\d°.*`delaySeconds`/],
    ["a dropped frame", steps(10, 36).toSpliced(4, 1), /missing after frame 4.*`phasesDegrees`/],
    ["two time points", steps(20, 36), /`framesPerPoint` to 10/],
  ])("%s are refused, unless forced", async (_, phases, message) => {
    const stack = stackAt(phases);
    await expect(estimateOxygen(stack, OXYGEN)).rejects.toMatchObject({
      code: "refused",
      message: expect.stringMatching(message),
    });
    expect((await estimateOxygen(stack, { ...OXYGEN, force: true })).warnings[0]).toMatch(message);
  });

  // In noise, half a period looks much like an unmodulated field that fades.
  test("0 to 180 give no number, and are named", async () => {
    const stack = stackAt(steps(10, 20));
    const { field, warnings } = await estimateOxygen(stack, { ...OXYGEN, force: true });
    expect(warnings[0]).toMatch(/steps of about (19|20)(\.\d)?°.*`phasesDegrees`/);
    if (snrDb) expect(field.po2MmHg).toBeNaN();
    else await expect(estimateOxygen(stack, OXYGEN)).rejects.toMatchObject({ code: "refused" });
  });

  test.each([74e-6, 62.5e-6])(
    "two time points of frames %d s apart are refused",
    async (delaySeconds) => {
      const phasesDegrees = steps(10, 360 * 1600 * delaySeconds);
      const [first, second] = [35, 50].map((mmHg) =>
        renderPhaseStack(flatScene(mmHg, 48), { phasesDegrees, snrDb, seed: mmHg }),
      );
      const stack = {
        ...first,
        frames: 20,
        data: Float32Array.from([...first.data, ...second.data]),
      };
      await expect(estimateOxygen(stack, { ...OXYGEN, delaySeconds })).rejects.toThrow(
        /`framesPerPoint` to 10/,
      );
    },
  );

  test("a blink is refused with its frame, and skipping that frame mends it", async () => {
    const stack = renderFaultyStack(flatScene(35, 48), {
      snrDb,
      brightness: (frame) => (frame === 6 ? 0.8 : 1),
    });
    await expect(estimateOxygen(stack, OXYGEN)).rejects.toThrow(/`skipFrames` 7/);
    expect((await estimateOxygen(stack, { ...OXYGEN, skipFrames: [7] })).field.po2MmHg).toBeCloseTo(
      35,
      0,
    );
  });
});

describe("a list of phases", () => {
  test("over one period is no series, whatever the waveform", async () => {
    const phasesDegrees = steps(32, 11.25);
    const stack = recordPhases(flatScene(35, 48), {
      phasesDegrees,
      light: WAVES.clipped,
      gain: WAVES.cubed,
      seed: 1,
    });
    const [listed, usual] = [
      await estimateOxygen(stack, { ...OXYGEN, dark: 0, phasesDegrees }),
      await estimateOxygen(stack, { ...OXYGEN, dark: 0 }),
    ];
    expect(listed.field.po2MmHg).toBeCloseTo(usual.field.po2MmHg, 6);
  });

  test.each([
    ["repeats", [...steps(10, 36), ...steps(10, 36)]],
    ["runs on", steps(20, 36)],
    ["spreads them over one period", steps(20, 18)],
  ])("that %s does not hide two time points", async (_, phasesDegrees) => {
    const [first, second] = [25, 60].map((mmHg) =>
      renderPhaseStack(flatScene(mmHg, 48), {
        phasesDegrees: steps(10, 36),
        snrDb: 25,
        seed: mmHg,
      }),
    );
    const stack = {
      ...first,
      frames: 20,
      data: Float32Array.from([...first.data, ...second.data]),
    };
    await expect(estimateOxygen(stack, { ...OXYGEN, phasesDegrees })).rejects.toThrow(
      /`framesPerPoint` to 10/,
    );
  });
});

test("`reverse` reads phases that run the other way", async () => {
  const stack = renderPhaseStack(FIFTY, { phasesDegrees: steps(10, -36) });
  expect(
    worstError((await estimateLifetime(stack, { ...LS, reverse: true })).lifetime, 50),
  ).toBeLessThan(1e-3);
});

test("the extra maps hold the phase, the modulation and the mean", async () => {
  const maps = ["phase", "modulation", "intensity"] as const;
  const result = await estimateLifetime(renderPhaseStack(FIFTY, { darkCounts: 100 }), {
    ...LS,
    dark: 100,
    maps,
  });
  const phase = Math.atan(2 * Math.PI * 1600 * 50e-6);
  expect(worstError(result.phase, (phase * 180) / Math.PI)).toBeLessThan(1e-3);
  expect(worstError(result.modulation, 0.5 * Math.cos(phase))).toBeLessThan(1e-5);
  expect(worstError(result.intensity, 2000)).toBeLessThan(0.01);
});

test("a pixel's view has its corrected frames, their fit and their scatter", async () => {
  const clean = renderPhaseStack(FIFTY);
  const faded = renderFaultyStack(FIFTY, { darkCounts: 100, brightness: (frame) => 0.98 ** frame });
  const result = await estimateLifetime(faded, { ...LS, dark: 100, skipFrames: [10] });
  const view = await inspectPixel(faded, result, { column: 3, row: 5 });
  expect(view.positions).toEqual(steps(10, 36));
  expect(view.values[9]).toBeNaN();
  for (let frame = 0; frame < 9; frame++)
    expect(view.values[frame]).toBeCloseTo(clean.data[frame * 24 * 24], 0.5);
  expect(view.curve.values[0]).toBeCloseTo(clean.data[0], 0.5);
  expect(view.noiseSd).toBeLessThan(0.1);
  await expect(inspectPixel(faded, result, { column: 24, row: 0 })).rejects.toThrow(/outside/);
});
