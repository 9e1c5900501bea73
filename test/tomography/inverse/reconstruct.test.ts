import { cross } from "d3-array";
import { describe, expect, test } from "vitest";
import type { Progress } from "../../../src/core/run.js";
import type { Iterate } from "../../../src/tomography/image/results.js";
import type { Inclusion, Setup } from "../../../src/tomography/setup/types.js";
import { curveOf, difference, simulate, tiledMap, TISSUE } from "../../support/forward.js";
import {
  changed,
  COEFFICIENTS,
  delayed,
  distance,
  errorLeft,
  exactCurves,
  gaussianResponse,
  geometryOf,
  labelsOf,
  reconstruct,
  SQUARE,
  truthOf,
  TWO_DISCS,
  unevenness,
  withMedium,
  withNoise,
  withSpacing,
} from "../../support/inverse.js";

const photons = 1e6;
const measure = (setup: Setup, options = {}) =>
  simulate(withSpacing(setup, 0.5), { photons, ...options });
const phantom = withMedium(SQUARE, { inclusions: TWO_DISCS });
const truth = await truthOf(phantom);
const curves = await measure(phantom);
const reference = await measure(SQUARE, { seed: 2 });
const standard = await reconstruct(SQUARE, curves, { reference });
const left = (maps: typeof standard) => COEFFICIENTS.map((key) => errorLeft(maps, truth, key));

function expectDiscs(maps: typeof standard) {
  expect(left(maps)[0]).toBeLessThan(0.55);
  expect(left(maps)[1]).toBeLessThan(0.45);
  expect(maps.warnings).toEqual([]);
}

describe("two discs", () => {
  test("show with a reference, and the run stops by itself", () => {
    expectDiscs(standard);
    const { history, converged, bulk, fitted, misfit } = standard;
    expect(converged).toBe(true);
    expect(history.length).toBeLessThan(80);
    expect(history.every((step, i) => i === 0 || step.objective < history[i - 1].objective)).toBe(
      true,
    );
    expect(misfit.reducedChiSquare).toBeCloseTo(0.9, 0);
    expect(bulk.mua / TISSUE.mua).toBeCloseTo(1, 1);
    expect(difference(fitted.values, curves.values)).toBeLessThan(0.02);
  });

  test("show without one, from a poor guess", async () => {
    expectDiscs(await reconstruct(withMedium(SQUARE, { mua: 0.03, musp: 0.5 }), curves));
  });

  test.each([0.03, -0.03])(
    "show without one although the clock is %f ns off, which a warning says",
    async (delayNs) => {
      const result = await reconstruct(SQUARE, delayed(curves, delayNs));
      expect(Math.max(...left(result))).toBeLessThan(0.4);
      expect(Math.abs(result.shiftNs - delayNs)).toBeLessThan(0.005);
      expect(result.warnings.join()).toMatch(/time offset of \D?\d/);
    },
  );

  test("show in curves simulated on the same grid", async () => {
    expectDiscs(await reconstruct(SQUARE, await simulate(phantom, { photons })));
  });

  test("show in curves simulated on a coarser grid", async () => {
    const finer = withSpacing(phantom, 1);
    const result = await reconstruct(finer, await simulate(phantom, { photons }));
    for (const key of COEFFICIENTS)
      expect(errorLeft(result, await truthOf(finer), key)).toBeLessThan(0.45);
  });

  test("show by conjugate gradients, and less well with no prior", async () => {
    const options = { reference, optimizer: "cg", iterations: 60 } as const;
    const withPrior = await reconstruct(SQUARE, curves, options);
    const without = await reconstruct(SQUARE, curves, { ...options, prior: "none" });
    expectDiscs(withPrior);
    expect(left(withPrior)[1]).toBeLessThan(0.9 * left(without)[1]);
  });

  test("show despite coupling, drift, a response, and a reference with other pairs and bins", async () => {
    const longer = { time: { step: 0.04, count: 60 } };
    const irf = gaussianResponse(0.3, 0.05);
    const drifted = await measure({ ...phantom, ...longer }, { irf: gaussianResponse(0.55, 0.05) });
    const other = await measure(
      { ...SQUARE, time: { step: 0.04, count: 64 } },
      { irf, seed: 2, pairs: curves.pairs.slice(2).reverse() },
    );
    const result = await reconstruct(
      SQUARE,
      changed(drifted, (value, row) => value * (0.5 + row / 17)),
      { irf, reference: other },
    );
    expect(left(result)[0]).toBeLessThan(0.6);
    expect(left(result)[1]).toBeLessThan(0.5);
    expect(result.driftNs).toBeCloseTo(0.25, 2);
    expect(result.notes.join()).toMatch(
      /no live curve in the reference were left out: s1d2, s1d3.*later than the reference/,
    );
  });

  test("show against a reference of another medium, fitted or known", async () => {
    const referenceMedium = { mua: 0.005, musp: 1.4 };
    const other = await measure(withMedium(SQUARE, referenceMedium), { seed: 2 });
    for (const options of [{}, { referenceMedium }]) {
      const result = await reconstruct(SQUARE, curves, { reference: other, ...options });
      expect(left(result)[0]).toBeLessThan(0.6);
      expect(left(result)[1]).toBeLessThan(0.5);
      expect(result.bulk.musp).toBeCloseTo(1, 1);
      expect(result.referenceBulk?.musp).toBeCloseTo(1.4, 1);
    }
  });

  test("are refused as the reference of a homogeneous medium", async () => {
    await expect(reconstruct(SQUARE, reference, { reference: curves })).rejects.toThrow(/swapped/);
  });

  test.each([
    ["another's, with a reference", 6, { reference }],
    ["another's, with none", 0, {}],
    ["that of a pair nearly as far apart", 3, { reference }],
  ])("show although the curve of a pair is %s", async (_, from, options) => {
    const mixed = changed(curves, (value, row, bin) =>
      row === 4 ? curveOf(curves, from)[bin] : value,
    );
    const result = await reconstruct(SQUARE, mixed, options);
    expect(result.warnings).toEqual([expect.stringMatching(/left out: s1d6\./)]);
    expectDiscs({ ...result, warnings: [] });
  });

  test("get a warning that names the cause, if only one coefficient may vary", async () => {
    const { warnings } = await reconstruct(SQUARE, curves, { unknowns: "mua" });
    expect(warnings.join()).toMatch(/μs′ may not be the same everywhere: set `unknowns`/);
  });

  test("are the same in cm and ps, and much the same at another spacing", async () => {
    const inCm = await reconstruct(
      {
        units: { length: "cm", time: "ps" },
        domain: { size: [3, 3], spacing: 0.15 },
        medium: { ...TISSUE, mua: 0.1, musp: 10 },
        optodes: SQUARE.optodes?.map((point) => point.map((mm) => mm / 10)),
      },
      curves,
      { reference },
    );
    expect(
      difference(
        inCm.mua.data.map((perCm) => perCm / 10),
        standard.mua.data,
      ),
    ).toBeLessThan(0.01);
    expect(inCm.grid.spacing).toBeCloseTo(0.15);
    expect(inCm.diffusion.data[0]).toBeCloseTo(
      0.0299792458 / 1.4 / (3 * (inCm.mua.data[0] + inCm.musp.data[0])),
      8,
    );

    const finer = await reconstruct(withSpacing(SQUARE, 0.75), curves, { reference });
    const sampled = standard.musp.data.map(
      (_, i) => finer.musp.data[2 * 41 * Math.floor(i / 21) + 2 * (i % 21)],
    );
    expect(difference(sampled, standard.musp.data)).toBeLessThan(0.12);
  });
});

describe("a homogeneous medium with fresh noise", () => {
  const exact = exactCurves(SQUARE);
  const noisy = (seed: number) => withNoise(exact, { photons, seed });

  test.each([
    ["with a reference", noisy(3), { reference: noisy(4) }],
    ["without one", noisy(5), {}],
    ["on a clock that is fitted", delayed(noisy(6), 0.15), { shiftNs: "fit" as const }],
  ])("is flat %s", async (_, measured, options) => {
    const { mua, musp } = await reconstruct(SQUARE, measured, options);
    expect(unevenness(mua, TISSUE.mua)).toBeLessThan(0.05);
    expect(unevenness(musp, TISSUE.musp)).toBeLessThan(0.03);
  });

  test("is flat under an instrument's own error, which a reference of another medium cannot cancel", async () => {
    const distorted = (measured: typeof curves) =>
      changed(measured, (value, _, bin) => value * (1 + 0.06 * Math.sin(bin / 3)));
    const { mua, bulk, warnings } = await reconstruct(SQUARE, distorted(noisy(3)), { force: true });
    expect(unevenness(mua, bulk.mua)).toBeLessThan(0.1);
    expect(warnings.join()).toMatch(/A `reference` would cancel/);
    const other = distorted(exactCurves(withMedium(SQUARE, { musp: 1.6 })));
    await expect(reconstruct(SQUARE, distorted(noisy(3)), { reference: other })).rejects.toThrow(
      /do not match their `reference`/,
    );
  });
});

test.each(COEFFICIENTS)("with %s alone unknown, the other is level", async (unknowns) => {
  const single = withMedium(SQUARE, { inclusions: TWO_DISCS.filter((disc) => unknowns in disc) });
  const result = await reconstruct(SQUARE, await measure(single), { unknowns });
  const other = unknowns === "mua" ? "musp" : "mua";
  expect(errorLeft(result, await truthOf(single), unknowns)).toBeLessThan(0.45);
  expect(result.warnings).toEqual([]);
  expect(unevenness(result[other], result.bulk[other])).toBeLessThan(1e-6);
  expect(result.bulk[other] / TISSUE[other]).toBeCloseTo(1, 1);
});

describe("regions", () => {
  test("that are true lower the error, and get statistics", async () => {
    const blocks = withMedium(SQUARE, {
      inclusions: [
        { shape: "box", center: [9, 19.5], size: [7.5, 7.5], mua: 0.02 },
        { shape: "box", center: [19.5, 9], size: [7.5, 7.5], musp: 1.5 },
      ],
    });
    const [measured, known] = [await measure(blocks), await truthOf(blocks)];
    const regions = tiledMap(
      [30, 30],
      0.25,
      ([x, y]) =>
        Number(Math.max(Math.abs(x - 9), Math.abs(y - 19.5)) < 3.75) +
        2 * Number(Math.max(Math.abs(x - 19.5), Math.abs(y - 9)) < 3.75),
    );
    const unguided = await reconstruct(SQUARE, measured, { reference });
    const result = await reconstruct(SQUARE, measured, {
      reference,
      regions: { ...regions, depth: 1 },
    });
    for (const key of COEFFICIENTS)
      expect(errorLeft(result, known, key)).toBeLessThan(0.6 * errorLeft(unguided, known, key));
    const [tissue, absorber, scatterer] = result.regions;
    expect(tissue.size + absorber.size + scatterer.size).toBeCloseTo(900);
    expect(absorber.mua).toBeGreaterThan(0.017);
    expect(scatterer.musp).toBeGreaterThan(1.38);
    expect(tissue.mua).toBeCloseTo(0.01, 3);
  });

  test("whose borders cut through cells lower it too", async () => {
    const discs = [
      { shape: "disc" as const, center: [11.3, 18], radius: 5.2, mua: 0.02 },
      { shape: "disc" as const, center: [21, 9.4], radius: 3.3, musp: 1.5 },
    ];
    const round = withMedium(SQUARE, { inclusions: discs });
    const [measured, known] = [await measure(round), await truthOf(round)];
    const regions = tiledMap(
      [30, 30],
      0.25,
      (point) => 1 + discs.findIndex(({ center, radius }) => distance(point, center) < radius),
    );
    const result = await reconstruct(SQUARE, measured, { reference, regions });
    expect(errorLeft(result, known, "mua")).toBeLessThan(0.16);
    expect(errorLeft(result, known, "musp")).toBeLessThan(0.28);
  });

  test("in the wrong place invent no contrast", async () => {
    const wrong: Inclusion[] = [
      { shape: "disc", center: [22, 22], radius: 4 },
      { shape: "disc", center: [7, 7], radius: 3.5 },
    ];
    const { regions } = await reconstruct(SQUARE, curves, {
      reference,
      regions: labelsOf(SQUARE, wrong),
    });
    for (const region of regions.slice(1))
      for (const key of COEFFICIENTS)
        expect(Math.abs(region[key] / TISSUE[key] - 1)).toBeLessThan(0.08);
  });
});

test("an absorber in a 3D cylinder is found, with NaN outside and little sensitivity far from the fibres", async () => {
  const center = [5, -3, 10];
  const ring = [0, 1, 2, 3, 4, 5, 6, 7].map((i) => [
    16 * Math.cos((i * Math.PI) / 4),
    16 * Math.sin((i * Math.PI) / 4),
    i % 2 ? 7 : 13,
  ]);
  const cylinder: Setup = {
    ...SQUARE,
    domain: {
      origin: [-16, -16, 0],
      size: [32, 32, 48],
      spacing: 2.667,
      walls: "closed",
      mask: { shape: "cylinder", center: [0, 0, 24], radius: 16 },
    },
    optodes: ring,
    time: { step: 0.05, count: 30 },
  };
  const lesion = withMedium(cylinder, {
    inclusions: [{ shape: "sphere", center, radius: 5, mua: 0.03 }],
  });
  const [measured, plain] = [
    await simulate(withSpacing(lesion, 1.6), { photons }),
    await simulate(withSpacing(cylinder, 1.6), { photons, seed: 2 }),
  ];
  const { mua, sensitivity, grid } = await reconstruct(cylinder, measured, {
    reference: plain,
    unknowns: "mua",
  });
  expect(distance(geometryOf(mua, grid).peak, center)).toBeLessThan(4);
  expect(mua.data[0]).toBeNaN();
  const onAxis = (page: number) => sensitivity.data[(page * 13 + 6) * 13 + 6];
  expect(onAxis(4)).toBeGreaterThan(0.1);
  expect(onAxis(18)).toBeLessThan(0.01);
});

test("curves from a grid twice as fine do not pass for a real instrument's", async () => {
  const slab: Setup = {
    ...SQUARE,
    domain: { size: [32, 32, 20], spacing: 2, walls: "closed" },
    optodes: undefined,
    sources: cross([11, 21], [11, 21], (x, y) => [x, y, 0]),
    detectors: cross([8, 16, 24], [8, 16, 24], (x, y) => [x, y, 20]),
    time: { step: 0.04, count: 35 },
  };
  const lesion = withMedium(slab, {
    inclusions: [{ shape: "sphere", center: [19, 13, 10], radius: 5, mua: 0.03 }],
  });
  const result = await reconstruct(slab, await simulate(withSpacing(lesion, 1), { photons }));
  expect(result.warnings).toEqual([]);
  expect(errorLeft(result, await truthOf(lesion), "mua")).toBeLessThan(0.7);
});

describe("a run", () => {
  const options = { reference, iterations: 4 };

  test("reports each step", async () => {
    const [iterates, progress]: [Iterate[], Progress[]] = [[], []];
    const result = await reconstruct(SQUARE, curves, {
      ...options,
      onIteration: (step) => iterates.push(step),
      onProgress: (step) => progress.push(step),
    });
    expect(iterates.map(({ iteration }) => iteration)).toEqual([0, 1, 2, 3, 4]);
    expect(iterates[4].mua).toEqual(result.mua);
    const worst = iterates.map(({ pairs }) => Math.max(...pairs.map(({ misfit }) => misfit)));
    expect(worst[4]).toBeLessThan(worst[0] / 2);
    expect(progress).toContainEqual({ stage: "reconstructing", done: 4, total: 4 });
    expect(progress.at(-1)?.stage).toBe("finding detection limits");
    expect(result.converged).toBe(false);
  });

  test("can start from the setup's guess", async () => {
    const { musp } = await reconstruct(withMedium(SQUARE, { musp: 1.3 }), curves, {
      start: "guess",
      iterations: 0,
    });
    expect(unevenness(musp, 1.3)).toBeLessThan(1e-6);
  });

  test("is aborted from a timer", async () => {
    const controller = new AbortController();
    const onIteration = ({ iteration }: Iterate) =>
      iteration === 1 && setTimeout(() => controller.abort(new Error("enough")), 0);
    const run = reconstruct(withSpacing(SQUARE, 0.75), curves, {
      iterations: 5000,
      prior: "none",
      signal: controller.signal,
      onIteration,
    });
    await expect(run).rejects.toThrow("enough");
  });

  test("is unchanged by another beside it, and by workers", async () => {
    const fine = withSpacing(SQUARE, 0.5);
    const alone = await reconstruct(fine, curves, options);
    const [beside, threaded] = await Promise.all([
      reconstruct(fine, curves, options),
      reconstruct(fine, curves, { ...options, workers: 2 }),
      reconstruct(SQUARE, reference, { iterations: 4 }),
    ]);
    expect(beside).toEqual(alone);
    expect(threaded).toEqual(alone);
  });
});
