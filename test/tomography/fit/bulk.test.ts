import { deviation, mean, range } from "d3-array";
import { describe, expect, test } from "vitest";
import type { Setup } from "../../../src/tomography/setup/types.js";
import { ballExitance } from "../../support/exact-curves.js";
import { difference, simulate, TISSUE } from "../../support/forward.js";
import {
  changed,
  COEFFICIENTS,
  exactCurves,
  fit,
  gaussianResponse,
  SQUARE,
  TWO_DISCS,
  withMedium,
  withNoise,
  withSpacing,
} from "../../support/inverse.js";

const clean = exactCurves(SQUARE);

function expectTissue(
  bulk: { mua: number; musp: number },
  share: number,
  truth: { mua: number; musp: number } = TISSUE,
) {
  for (const key of COEFFICIENTS)
    expect(Math.abs(bulk[key] / truth[key] - 1), key).toBeLessThan(share);
}

describe("the bulk fit", () => {
  test.each([
    { mua: 0.01, musp: 1 },
    { mua: 0.3, musp: 0.3 },
    { mua: 0, musp: 4 },
  ])("is exact on a square from the guess %o", async (guess) => {
    const { bulk, fitted } = await fit(withMedium(SQUARE, guess), clean);
    expectTissue(bulk, 1e-3);
    expect(difference(fitted.values, clean.values)).toBeLessThan(1e-3);
  });

  test.each([
    { mua: 0.001, musp: 0.4 },
    { mua: 0.04, musp: 2.5 },
  ])("finds %o in a slab, in reflection and transmission", async (medium) => {
    const slab: Setup = {
      ...SQUARE,
      domain: { size: [60, 50, 20], spacing: 2 },
      optodes: [
        [20, 25, 0],
        [40, 25, 0],
        [30, 20, 20],
      ],
    };
    const { bulk, warnings } = await fit(slab, exactCurves(withMedium(slab, medium)));
    expectTissue(bulk, 0.005, medium);
    expect(warnings).toEqual([]);
  });

  test.each([2, 3] as const)(
    "matches the Bessel series on a ball in %i dimensions",
    async (dimensions) => {
      const [radius, fibres] = [16, 8];
      const angle = (fibre: number) => 0.2 + (2 * Math.PI * fibre) / fibres;
      const triple = (value: number) => [value, value, value].slice(0, dimensions);
      const ball: Setup = {
        ...SQUARE,
        domain: {
          origin: triple(-radius),
          size: triple(2 * radius),
          spacing: 2,
          mask: { shape: "sphere", center: triple(0), radius },
        },
        optodes: range(1, fibres + 1).map((i) =>
          [radius * Math.cos(angle(i)), radius * Math.sin(angle(i)), 0].slice(0, dimensions),
        ),
      };
      const exitance = ballExitance(dimensions, radius, TISSUE, clean.timesNs[0]);
      const pairs = clean.pairs.slice(0, 7);
      const values = pairs.flatMap(({ source, detector }) =>
        Array.from(clean.timesNs, (ns) => exitance(angle(source) - angle(detector), ns)),
      );
      const curves = { ...clean, pairs, values: Float64Array.from(values) };
      expectTissue((await fit(withMedium(ball, { musp: 2 }), curves)).bulk, 0.005);
    },
  );

  test("gives the same medium in cm and ps", async () => {
    const inCm: Setup = {
      units: { length: "cm", time: "ps" },
      domain: { size: [3, 3], spacing: 0.15 },
      medium: { ...TISSUE, mua: 0.2, musp: 8 },
      optodes: SQUARE.optodes?.map((point) => point.map((mm) => mm / 10)),
    };
    expectTissue((await fit(inCm, clean)).bulk, 1e-3, { mua: 0.1, musp: 10 });
  });

  test.each(["exact", "implicit"] as const)(
    "is right for curves that the %s solver simulated",
    async (solver) => {
      const { bulk, warnings } = await fit(
        SQUARE,
        await simulate(SQUARE, { solver, photons: 1e6 }),
        {
          solver,
        },
      );
      expectTissue(bulk, 0.01);
      expect(warnings).toEqual([]);
    },
  );

  test("takes gates, a response on another time step, and a fitted clock", async () => {
    const gated = { ...SQUARE, time: { step: 0.1, count: 30, gate: 0.1 } };
    const curves = await simulate(withSpacing(gated, 0.5), {
      irf: gaussianResponse(0.6, 0.08),
      pairs: clean.pairs.slice(0, 7),
    });
    expectTissue(
      (await fit(gated, curves, { irf: gaussianResponse(0.6, 0.08, 0.023) })).bulk,
      0.01,
    );
    const early = gaussianResponse(0.2, 0.08);
    expectTissue((await fit(gated, curves, { irf: early, shiftNs: 0.4 })).bulk, 0.01);
    const free = await fit(gated, curves, { irf: early, shiftNs: "fit" });
    expectTissue(free.bulk, 0.01);
    expect(free.shiftNs).toBeCloseTo(0.4, 2);
  });

  test("says which part of each curve it used", async () => {
    const { pairs, notes, settings } = await fit(SQUARE, clean, {
      fitRange: { rise: 0.5, tail: 0.1 },
    });
    expect(notes.join()).toMatch(/from 50% of its peak on the rise to 10% on the tail/);
    expect(settings.fitRange).toEqual({ rise: 0.5, tail: 0.1 });
    for (const { measured, residuals } of pairs) {
      const used = measured
        .filter((_, gate) => !Number.isNaN(residuals[gate]))
        .map((value) => value / Math.max(...measured));
      expect(used[0]).toBeGreaterThanOrEqual(0.5);
      expect(used.at(-1)).toBeGreaterThanOrEqual(0.1);
    }
  });
});

describe("its error bars", () => {
  const few = { ...clean, pairs: clean.pairs.slice(0, 14), values: clean.values.slice(0, 14 * 50) };

  test.each([
    ["dim counts", { photons: 2000 }, 1],
    ["bright counts", { photons: 1e6 }, 1],
    ["counts in arbitrary units", { photons: 1e5 }, 0.0137],
    ["an error in proportion", { noisePercent: 10 }, 1],
  ])("match the scatter over seeds, with no bias or finding, for %s", async (_, noise, gain) => {
    const fits = [];
    for (const seed of range(20)) {
      const curves = changed(
        withNoise(few, { ...noise, seed }),
        (value, row) => value * gain ** (1 + row / 10),
      );
      fits.push(await fit(SQUARE, curves));
    }
    for (const key of COEFFICIENTS) {
      const scores = fits.map(({ bulk }) => (bulk[key] - TISSUE[key]) / bulk[`${key}Error`]);
      expect(Math.abs(mean(scores)!)).toBeLessThan(0.8);
      expect(deviation(scores)).toBeGreaterThan(0.55);
      expect(deviation(scores)).toBeLessThan(1.4);
    }
    expect(fits.flatMap(({ warnings, deadPairs }) => [...warnings, ...deadPairs])).toEqual([]);
    expect(fits.flatMap(({ notes }) => notes).join()).not.toMatch(/background|Empty/);
  });

  test("grow where the medium is not homogeneous", async () => {
    const curves = await simulate(withSpacing(withMedium(SQUARE, { inclusions: TWO_DISCS }), 0.5), {
      photons: 1e6,
    });
    const { bulk } = await fit(SQUARE, curves);
    for (const key of COEFFICIENTS)
      expect(Math.abs(bulk[key] - TISSUE[key])).toBeLessThan(2.5 * bulk[`${key}Error`]);
  });
});
