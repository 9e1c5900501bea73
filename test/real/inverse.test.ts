import { max, mean, range, sum } from "d3-array";
import { describe, expect, test } from "vitest";
import type { Inclusion, Reconstruction } from "../../src/index.js";
import { readCurves, readResponse, readSetup } from "../../src/io/index.js";
import {
  COEFFICIENTS,
  distance,
  errorLeft,
  geometryOf,
  labelsOf,
  reconstruct,
  truthOf,
  unevenness,
  withMedium,
  withNoise,
} from "../support/inverse.js";
import { openData } from "../support/shared-data.js";

const loadSetup = async (path: string) =>
  (await readSetup(await openData(path), () => Promise.reject(new Error("No maps here.")))).setup;
const loadCurves = async (path: string) => readCurves(await openData(path));

describe("three discs", async () => {
  const [setup, phantom] = [
    await loadSetup("three-discs/setup.yaml"),
    await loadSetup("three-discs/truth.yaml"),
  ];
  const [curves, reference] = [
    await loadCurves("three-discs/counts.csv"),
    await loadCurves("three-discs/reference.csv"),
  ];
  const truth = await truthOf(phantom);
  const left = (result: Reconstruction) => {
    const errors = COEFFICIENTS.map((key) => errorLeft(result, truth, key));
    console.info(
      `${expect.getState().currentTestName}: ${errors.map((error) => error.toFixed(2)).join(", ")} left after ${result.history.length - 1} steps`,
    );
    return errors;
  };

  test("with the reference, and better with their true regions", async () => {
    const [mua, musp] = left(await reconstruct(setup, curves, { reference }));
    expect(mua).toBeLessThan(0.45);
    expect(musp).toBeLessThan(0.35);
    const guided = left(
      await reconstruct(setup, curves, {
        reference,
        regions: labelsOf(setup, phantom.medium.inclusions!),
      }),
    );
    expect(guided[0]).toBeLessThan(0.9 * mua);
    expect(guided[1]).toBeLessThan(0.9 * musp);
  });

  test.each([0.5, 1.5])("without it, from %f times the background", async (factor) => {
    const [mua, musp] = left(
      await reconstruct(withMedium(setup, { mua: 0.01 * factor, musp: factor }), curves),
    );
    expect(mua).toBeLessThan(0.48);
    expect(musp).toBeLessThan(0.4);
  });

  test("by 100 steps of conjugate gradients, with the prior and without", async () => {
    const options = { reference, optimizer: "cg", iterations: 100 } as const;
    const [, musp] = left(await reconstruct(setup, curves, options));
    const [, bare] = left(await reconstruct(setup, curves, { ...options, prior: "none" }));
    expect(musp).toBeLessThan(0.5);
    expect(musp).toBeLessThan(0.9 * bare);
  });

  test("with regions in the wrong place", async () => {
    const wrong = [
      [8, 10],
      [32, 11],
      [20, 34],
    ].map((center): Inclusion => ({ shape: "disc", center, radius: 4 }));
    const result = await reconstruct(setup, curves, { reference, regions: labelsOf(setup, wrong) });
    expect(max(left(result))).toBeLessThan(0.45);
    const contrasts = result.regions
      .slice(1)
      .flatMap(({ mua, musp }) => [mua / 0.01 - 1, musp - 1]);
    console.info(`False contrast: ${max(contrasts, Math.abs)?.toFixed(3)}`);
    expect(max(contrasts, Math.abs)).toBeLessThan(0.06);
  });

  test("and their homogeneous square, with fresh noise, is flat", async () => {
    const fresh = withNoise(await loadCurves("square/exact.csv"), { photons: 1e6, seed: 11 });
    for (const options of [{ reference }, {}]) {
      const { mua, musp } = await reconstruct(setup, fresh, options);
      console.info(
        `Flat within ${unevenness(mua, 0.01).toFixed(3)}, ${unevenness(musp, 1).toFixed(3)}`,
      );
      expect(unevenness(mua, 0.01)).toBeLessThan(0.05);
      expect(unevenness(musp, 1)).toBeLessThan(0.04);
    }
  });

  test("are not imaged in a round setup", async () => {
    const optodes = range(16).map((i) =>
      [Math.cos, Math.sin].map((part) => 22 * part((i * Math.PI) / 8)),
    );
    const mask = { shape: "disc" as const, center: [0, 0], radius: 22 };
    const round = {
      ...setup,
      domain: { origin: [-22, -22], size: [44, 44], spacing: 1, mask },
      optodes,
    };
    await expect(reconstruct(round, reference)).rejects.toMatchObject({
      code: "refused",
      message: expect.stringMatching(/setup/),
    });
  });
});

test("the cylinder keeps half its rise in μa, with no spots of μs′ beside the fibres", async () => {
  const { mua, musp, bulk, grid, detectable } = await reconstruct(
    await loadSetup("cylinder/setup.yaml"),
    await loadCurves("cylinder/inclusion.csv"),
    {
      irf: await readResponse(await openData("cylinder/irf.csv")),
      reference: await loadCurves("cylinder/homogeneous.csv"),
    },
  );
  const { peak, positionOf } = geometryOf(mua, grid);
  const where = (test: (point: number[]) => boolean) =>
    range(mua.data.length).filter((i) => test(positionOf(i)));
  const isInside = ([x, y, z]: number[]) => Math.hypot(x, y) <= 5 && z >= 5 && z <= 15;
  const inside = where(isInside);
  const rise = mean(inside, (i) => mua.data[i] - bulk.mua)!;
  const spots = max(
    where(([, , z]) => z <= 2),
    (i) => Math.abs(musp.data[i] / bulk.musp - 1),
  );
  const limit = mean(inside, (i) => detectable.mua.data[i]);
  console.info({ kept: rise / (0.0285 - 0.0152), spots, peak, limit });
  expect(rise).toBeGreaterThan((0.0285 - 0.0152) / 2);
  expect(spots).toBeLessThan(0.15);
  expect(isInside(peak)).toBe(true);
  expect(limit).toBeLessThan(rise);
});

describe("silicone", async () => {
  const given = await loadSetup("silicone/setup.yaml");
  const setup = { ...given, domain: { ...given.domain, walls: "open" as const } };
  const irf = await readResponse(await openData("silicone/irf.csv"));
  const reference = await loadCurves("silicone/homogeneous.csv");

  test("shows one small absorber under the probe's centre", async () => {
    const result = await reconstruct(setup, await loadCurves("silicone/small-inclusion.csv"), {
      irf,
      reference,
    });
    const { mua, musp, bulk, grid } = result;
    const { peak, positionOf } = geometryOf(mua, grid);
    const rises = mua.data.map((value) => value - bulk.mua);
    const total = sum(rises, (rise, i) =>
      distance(positionOf(i), peak) <= 10 ? rise * grid.spacing ** 3 : 0,
    );
    const rise = max(rises)!;
    const core = range(rises.length)
      .filter((i) => rises[i] > rise / 2)
      .map(positionOf);
    const centre = [0, 1, 2].map((axis) => mean(core, (point) => point[axis])!);
    const reach = max(core, (point) => distance(point, centre));
    console.info({
      peak,
      centre,
      reach,
      rise,
      total,
      musp: unevenness(musp, bulk.musp),
      steps: result.history.length - 1,
    });
    expect(Math.hypot(peak[0], peak[1])).toBeLessThan(5);
    expect(peak[2]).toBeGreaterThanOrEqual(4);
    expect(peak[2]).toBeLessThanOrEqual(16);
    expect(total).toBeGreaterThan(5);
    expect(total).toBeLessThan(15);
    expect(reach).toBeLessThan(15);
    expect(result.warnings).toEqual([]);
  });

  test("with the large inclusion does not match its reference", async () => {
    const run = reconstruct(setup, await loadCurves("silicone/large-inclusion.csv"), {
      irf,
      reference,
    });
    await expect(run).rejects.toMatchObject({
      code: "refused",
      message: expect.stringMatching(/do not match their `reference`/),
    });
  });

  test("without a reference invents no structure", async () => {
    const { mua, musp, bulk, warnings } = await reconstruct(setup, reference, { irf });
    console.info(
      `Flat within ${unevenness(mua, bulk.mua).toFixed(3)}, ${unevenness(musp, bulk.musp).toFixed(3)}`,
    );
    expect(unevenness(mua, bulk.mua)).toBeLessThan(0.1);
    expect(unevenness(musp, bulk.musp)).toBeLessThan(0.06);
    expect(warnings.join()).toMatch(/`reference` would cancel/);
  });
});
