// Layers and open walls. The curves come from the grid's solver, which shares nothing with the closed forms.
import { describe, expect, test } from "vitest";
import type { Setup } from "../../../src/index.js";
import { recordFlight } from "../../support/flight.js";
import { simulate, TISSUE } from "../../support/forward.js";
import { COEFFICIENTS, exactCurves, fit, withNoise } from "../../support/inverse.js";

const FLAT = { distancesMm: [14, 26], index: TISSUE.n };
const WINDOW: Setup = {
  units: { length: "mm", time: "ns" },
  domain: { origin: [-6, -6, 0], size: [38, 12, 20], spacing: 2, walls: "open" },
  medium: TISSUE,
  sources: [[0, 0, 0]],
  detectors: FLAT.distancesMm.map((mm) => [mm, 0, 0]),
  time: { step: 0.04, count: 60 },
};

const layered = (top: object, deep: object) =>
  simulate({
    ...WINDOW,
    domain: { ...WINDOW.domain, spacing: 1.6 },
    medium: {
      ...TISSUE,
      ...top,
      inclusions: [{ shape: "box", center: [0, 0, 208], size: [900, 900, 400], ...deep }],
    },
  });

describe("two layers", async () => {
  const curves = await layered({ mua: 0.008 }, { mua: 0.02 });

  test("are found, by distances and by a setup alike", async () => {
    const [{ layers, warnings }, bySetup] = [
      await fit(FLAT, curves, { layersMm: 8 }),
      await fit(WINDOW, curves, { layersMm: 8 }),
    ];
    for (const [index, mua] of [0.008, 0.02].entries()) {
      expect(Math.abs(layers![index].mua / mua - 1)).toBeLessThan(0.03);
      expect(Math.abs(layers![index].musp - 1)).toBeLessThan(0.01);
      expect(bySetup.layers![index].mua).toBeCloseTo(layers![index].mua, 6);
    }
    expect(warnings).toEqual([expect.stringMatching(/taken to be an instant at time 0/)]);
    expect(bySetup.warnings).toEqual([]);
  });

  test("fitted as one medium state their misfit, and name the option", async () => {
    const { findings, misfit } = await fit(FLAT, withNoise(curves, { photons: 1e6 }));
    expect(findings).toContainEqual(
      expect.objectContaining({ code: "curves-misfit", severity: "warning", option: "layersMm" }),
    );
    expect(misfit.reducedChiSquare).toBeGreaterThan(10);
  });

  test("whose thickness is in the wrong unit have it named for their misfit", async () => {
    const { warnings } = await fit(FLAT, withNoise(curves, { photons: 1e6 }), { layersMm: 80 });
    expect(warnings.join()).toMatch(/misses the curves.*thickness, `layersMm`/);
  });

  test("may each have their own scattering", async () => {
    const truth = [
      { mua: 0.012, musp: 1.2 },
      { mua: 0.012, musp: 0.6 },
    ];
    const { layers } = await fit(FLAT, await layered(truth[0], truth[1]), {
      layersMm: 8,
      layerScattering: "each",
    });
    for (const [index, medium] of truth.entries())
      for (const key of COEFFICIENTS)
        expect(Math.abs(layers![index][key] / medium[key] - 1), key).toBeLessThan(0.1);
  });

  test("are alike in a uniform slab", async () => {
    const {
      geometry,
      curves: uniform,
      irf,
    } = recordFlight({ distancesMm: [15, 30], thicknessMm: 25 });
    for (const { mua } of (await fit(geometry, uniform, { irf, layersMm: 10 })).layers!)
      expect(mua / 0.01).toBeCloseTo(1, 2);
  });

  test("give a deep layer that the light hardly reaches a wide error bar", async () => {
    const {
      geometry,
      curves: near,
      irf,
    } = recordFlight({ distancesMm: [15], photons: 1e5, seed: 1 });
    const { layers, warnings } = await fit(geometry, near, { irf, layersMm: 30 });
    expect(layers![1].muaError / layers![1].mua).toBeGreaterThan(0.5);
    expect(warnings.join()).toMatch(/μa of layer 2 is hardly determined/);
  });
});

describe("a setup that does not say what its walls are", () => {
  const box: Setup = {
    ...WINDOW,
    domain: { size: [50, 30, 20], spacing: 2 },
    sources: undefined,
    detectors: undefined,
    optodes: [
      [10, 15, 0],
      [24, 15, 0],
      [36, 15, 0],
    ],
  };
  const closed = exactCurves(box);
  const one = (curves) => ({
    ...curves,
    pairs: curves.pairs.slice(0, 1),
    values: curves.values.slice(0, 60),
  });
  const withWalls = (walls) => ({ ...box, domain: { ...box.domain, walls } });

  test.each(["closed", "open"] as const)(
    "gets %s ones if the curves are clear, with a note",
    async (walls) => {
      const curves = walls === "closed" ? closed : await simulate(withWalls(walls));
      const { bulk, settings, findings } = await fit(box, withNoise(curves, { photons: 1e6 }));
      expect(settings.walls).toBe(walls);
      expect(bulk.mua / TISSUE.mua).toBeCloseTo(1, 1);
      expect(findings).toContainEqual(
        expect.objectContaining({ code: "walls-chosen", values: { walls } }),
      );
    },
  );

  test("is asked if they are not", async () => {
    const attempt = fit(box, withNoise(one(closed), { photons: 2e4 }), { force: true });
    await expect(attempt).rejects.toThrow(/cannot tell.*domain\.walls/);
  });

  test("is not asked where they make no difference", async () => {
    const large = {
      ...WINDOW,
      domain: { origin: [-100, -100, 0], size: [220, 200, 100], spacing: 4 },
    };
    const { findings } = await fit(large, withNoise(await simulate(WINDOW), { photons: 1e4 }));
    expect(findings.map(({ code }) => code).join()).not.toMatch(/walls/);
  });

  test("and one that says it wrongly is told so", async () => {
    const { warnings } = await fit(withWalls("open"), withNoise(closed, { photons: 1e6 }), {
      force: true,
    });
    expect(warnings.join()).toMatch(/domain\.walls would explain it/);
  });
});
