import { mean } from "d3-array";
import { expect, test } from "vitest";
import { estimateLifetime, estimateOxygen, prepareReference } from "../../../src/index.js";
import {
  oxygenScene,
  renderPhaseStack,
  type RenderOptions,
} from "../../../src/lifetime/phantoms/index.js";
import {
  edited,
  flatScene,
  LS,
  missing,
  mmHgAt,
  OXYGEN,
  steps,
  UNCALIBRATED,
  worstError,
} from "../../support/phase-stacks.js";

/** An instrument that adds `degrees` to every phase. */
const seen = (microseconds: number, degrees: number, options: RenderOptions = {}, direction = 1) =>
  renderPhaseStack(flatScene(mmHgAt(microseconds), 32), {
    ...options,
    phasesDegrees: steps(10, 36 * direction, -degrees),
  });

/** One whose phase grows by `degrees` from the left edge to the right. */
function seenUnevenly(microseconds: number, degrees: number, options: RenderOptions = {}) {
  const omega = 2 * Math.PI * 1600e-6;
  const own = Math.atan(omega * microseconds);
  const scene = oxygenScene(64, 64, (x) => ({
    mmHg: mmHgAt(Math.tan(own + (degrees * Math.PI * x) / (180 * 63)) / omega),
  }));
  return renderPhaseStack(scene, options);
}

const reference = (stack: ReturnType<typeof seen>) => ({ stack, lifetimeSeconds: 100e-6 });

test("the result says what a degree is worth", async () => {
  const stack = renderPhaseStack(flatScene(60));
  const { mmHgPerDegree, notes } = await estimateOxygen(stack, OXYGEN);
  const turned = await estimateOxygen(stack, { ...OXYGEN, phaseOffsetDegrees: 0.1 });
  expect(mmHgPerDegree).toBeCloseTo(10 * (turned.field.po2MmHg - 60), 1);
  expect(notes).toEqual([]);
});

test.each([12, 170, -179, 300])("an instrument phase of %d° is taken out", async (degrees) => {
  const stack = seen(50, degrees);
  const byOffset = await estimateLifetime(stack, { ...LS, phaseOffsetDegrees: degrees });
  const byReference = await estimateLifetime(stack, {
    ...UNCALIBRATED,
    reference: reference(seen(100, degrees)),
    maps: ["modulation"],
  });
  expect(worstError(byOffset.lifetime, 50)).toBeLessThan(1e-3);
  expect(worstError(byReference.lifetime, 50)).toBeLessThan(1e-3);
  expect(
    worstError(byReference.modulation, 1 / Math.hypot(1, 2 * Math.PI * 1600 * 50e-6)),
  ).toBeLessThan(1e-4);
  expect(byReference.corrections.calibration).toMatchObject({
    kind: "field",
    modulation: expect.closeTo(0.5, 4),
  });
});

test.each([50, 75, 180])(
  "with a reference, a %d µs sample whose phases run the other way is refused",
  async (microseconds) => {
    const options = {
      ...UNCALIBRATED,
      reference: reference(seen(100, 20, { snrDb: 25, seed: 2 }, -1)),
    };
    const stack = seen(microseconds, 20, { snrDb: 25 }, -1);
    await expect(estimateLifetime(stack, options)).rejects.toThrow(/`reverse`.*calibration/);
    const { field, warnings } = await estimateLifetime(stack, { ...options, reverse: true });
    expect(field.lifetimeSeconds / microseconds).toBeCloseTo(1e-6, 7);
    expect(warnings).toEqual([]);
  },
);

test("reversed phases are refused under background too", async () => {
  const stack = seen(70, 20, { darkCounts: 400 }, -1);
  const options = { ...UNCALIBRATED, reference: reference(seen(100, 20, {}, -1)) };
  await expect(estimateLifetime(stack, options)).rejects.toThrow(/`reverse`.*calibration/);
});

test.each([
  [1.6, "far longer"],
  [1.6e6, "shorter"],
])("a frequency of %d Hz for 1600 gives a lifetime that is doubted", async (frequencyHz, fault) => {
  const { warnings } = await estimateOxygen(seen(50, 0), { ...OXYGEN, frequencyHz });
  expect(warnings).toEqual([expect.stringContaining(fault)]);
});

test("background, which lowers the modulation, is not taken for reversed phases", async () => {
  const stack = seen(50, 20, { darkCounts: 700 });
  const { lifetime } = await estimateLifetime(stack, {
    ...UNCALIBRATED,
    reference: reference(seen(100, 20)),
  });
  expect(worstError(lifetime, 50)).toBeLessThan(1e-3);
});

test("a noisy reference on an even instrument gives one figure, and adds no noise to the map", async () => {
  for (const noise of ["white", "shot", "correlated"] as const) {
    for (let seed = 1; seed <= 6; seed++) {
      const calibration = await prepareReference(
        reference(seenUnevenly(100, 0, { snrDb: 15, noise, seed })),
        UNCALIBRATED,
      );
      expect(calibration.summary.kind).toBe("field");
    }
  }
});

test("an instrument that varies across the field is calibrated pixel by pixel", async () => {
  const stack = seenUnevenly(50, 10);
  const exact = await estimateLifetime(stack, {
    ...UNCALIBRATED,
    reference: reference(seenUnevenly(100, 10)),
  });
  expect(exact.corrections.calibration.kind).toBe("pixels");
  expect(worstError(exact.lifetime, 50)).toBeLessThan(0.01);

  // Each reference pixel's own noise would be worth 15 µs, and one figure would be 11 µs off at the edges.
  const prepared = await prepareReference(
    reference(seenUnevenly(100, 10, { snrDb: 20 })),
    UNCALIBRATED,
  );
  const { lifetime, lifetimeSd } = await estimateLifetime(stack, {
    ...UNCALIBRATED,
    reference: structuredClone(prepared),
    maps: ["lifetimeSd"],
  });
  const error = Math.sqrt(mean(lifetime.data, (value) => (value - 50) ** 2)!);
  expect(error).toBeLessThan(1.5);
  expect(mean(lifetimeSd.data)! / error).toBeGreaterThan(0.4);
  expect(mean(lifetimeSd.data)! / error).toBeLessThan(1.5);
});

test.each([0, 10])(
  "an all-zero pixel in a reference that varies by %d° leaves its neighbours unchanged",
  async (degrees) => {
    const dead = edited(seenUnevenly(100, degrees), (value, pixel) => (pixel === 1000 ? 0 : value));
    const { lifetime } = await estimateLifetime(seenUnevenly(50, degrees), {
      ...UNCALIBRATED,
      method: "rls",
      reference: reference(dead),
    });
    expect(missing(lifetime).filter((pixel) => pixel !== 1000)).toEqual([]);
    expect(worstError(lifetime, 50, [...lifetime.data.keys()].toSpliced(1000, 1))).toBeLessThan(
      0.01,
    );
  },
);

test("a reference that cannot serve is an error that names it", async () => {
  const stack = seen(50, 0);
  const blank = reference(edited(stack, () => 100));
  await expect(estimateLifetime(stack, { ...UNCALIBRATED, reference: blank })).rejects.toThrow(
    /The reference: It has no modulated signal/,
  );
  await expect(
    estimateLifetime(stack, { ...UNCALIBRATED, reference: reference(seenUnevenly(100, 10)) }),
  ).rejects.toThrow(/64×64.*32×32/);
  const prepared = await prepareReference(reference(seen(100, 0)), UNCALIBRATED);
  await expect(
    estimateLifetime(stack, { ...UNCALIBRATED, frequencyHz: 2000, reference: prepared }),
  ).rejects.toThrow(/1600 Hz.*2000 Hz/);
});
