import { beforeAll, describe, expect, it } from "vitest";
import {
  fitRegions,
  type Curves,
  type RegionsFit,
  type RegionsOptions,
  type Setup,
} from "../../../src/index.js";
import type { Coefficients } from "../../../src/tomography/domain/problem.js";
import type { Inclusion } from "../../../src/tomography/setup/types.js";
import { simulate, squareSetup, tiledMap, TISSUE } from "../../support/forward.js";

const DISCS = [
  { shape: "disc", center: [8.3, 15.1], radius: 3.7, mua: 0.024, musp: 1 },
  { shape: "disc", center: [17.2, 8.6], radius: 3.2, mua: 0.006, musp: 1.7 },
] as const;
const OPTODES = [
  [6, 0],
  [18, 0],
  [24, 12],
  [18, 24],
  [6, 24],
  [0, 12],
];
const ON_TOP = [
  [4, 0],
  [16, 0],
  [28, 0],
];

const setupOf = (inclusions: readonly Inclusion[] = [], changes: Partial<Setup> = {}) =>
  squareSetup({ optodes: OPTODES, medium: { ...TISSUE, inclusions }, ...changes });
const finely = (setup: Setup, seed: number, photons = 1e6) =>
  simulate({ ...setup, domain: { ...setup.domain, spacing: 0.4 } }, { photons, seed });
const labelAt = ([x, y]: number[]) =>
  DISCS.findIndex(({ center, radius }) => Math.hypot(x - center[0], y - center[1]) < radius) + 1;
const LABELS = tiledMap([24, 24], 0.5, labelAt);
const codesOf = ({ findings }: RegionsFit) =>
  findings.filter(({ severity }) => severity !== "note").map(({ code }) => code);

/** Each value is within `share` of the truth, and within 2.5 errors that are no more than that share. */
function expectTruth(
  { regions }: Pick<RegionsFit, "regions">,
  truths: readonly Coefficients[],
  share: number,
) {
  expect(regions).toHaveLength(truths.length);
  for (const [i, region] of regions.entries()) {
    for (const name of ["mua", "musp"] as const) {
      const [miss, error] = [Math.abs(region[name] - truths[i][name]), region[`${name}Error`]];
      expect(miss / truths[i][name]).toBeLessThan(share);
      expect(error / truths[i][name]).toBeLessThan(share);
      expect(miss).toBeLessThan(2.5 * error);
    }
  }
}

let curves: Curves;
let reference: Curves;
beforeAll(async () => {
  [curves, reference] = [await finely(setupOf(DISCS), 1), await finely(setupOf(), 2)];
});
const fit = (options: Partial<RegionsOptions> = {}, setup = setupOf(), given = curves) =>
  fitRegions(setup, given, { regions: LABELS, workers: 1, ...options });

describe("fitRegions", () => {
  it("finds each label's coefficients and size, whatever the setup's guess", async () => {
    const found = await fit({}, setupOf([], { medium: { ...TISSUE, mua: 0.03, musp: 0.5 } }));
    expectTruth(found, [TISSUE, ...DISCS], 0.08);
    expect(found.regions.map(({ label }) => label)).toEqual([0, 1, 2]);
    expect(found.regions[1].size / (Math.PI * 3.7 ** 2)).toBeCloseTo(1, 1);
    expect(codesOf(found)).toEqual([]);
  });

  it("takes an unknown response and a drift out with a reference", async () => {
    const pulse = (atNs: number) => {
      const timesNs = Float64Array.from({ length: 60 }, (_, i) => 0.005 * i);
      return { timesNs, values: timesNs.map((ns) => Math.exp(-(((ns - atNs) / 0.04) ** 2))) };
    };
    const blurred = pulse(0.15);
    const sharp = { ...blurred, values: blurred.values.map((value) => value ** 1.2) };
    const time = { step: 0.04, count: 36 };
    const [own, other] = [
      await simulate(setupOf(DISCS, { time }), { irf: pulse(0.162), photons: 1e7, seed: 3 }),
      await simulate(setupOf([], { time }), { irf: blurred, photons: 1e7, seed: 4 }),
    ];
    const found = await fit(
      { irf: sharp, reference: other, referenceMedium: TISSUE },
      setupOf(),
      own,
    );
    expectTruth(found, [TISSUE, ...DISCS], 0.08);
    expect(found.driftNs).toBeCloseTo(0.012, 2.7);
    expect(codesOf(found)).toEqual([]);
  });

  it("leaves out a pair whose curve is another's", async () => {
    const values = curves.values.slice().copyWithin(0, 60, 90);
    const found = await fit({ reference }, setupOf(), { ...curves, values });
    expect(found.warnings.join()).toMatch(/left out: s1d2\./);
    expectTruth(found, [TISSUE, ...DISCS], 0.08);
  });

  it("gives errors that follow the noise of few photons", async () => {
    const found = await fit({}, setupOf(), await finely(setupOf(DISCS), 5, 3e3));
    expectTruth(found, [TISSUE, ...DISCS], 0.5);
    expect(found.regions[2].muaError / found.regions[2].mua).toBeGreaterThan(0.1);
  });

  it("works per cm, and takes 0 around a mask for the air", async () => {
    const center = [1.2, 1.2];
    const optodes = [0, 1, 2, 3, 4, 5].map((i) =>
      [Math.cos(i), Math.sin(i)].map((part) => 1.2 + 1.2 * part),
    );
    const [bulk, core] = [
      { mua: 0.1, musp: 10 },
      { mua: 0.2, musp: 13 },
    ];
    const round = squareSetup({
      units: { length: "cm", time: "ns" },
      domain: { size: [2.4, 2.4], spacing: 0.1, mask: { shape: "disc", center, radius: 1.2 } },
      medium: { n: 1.4, ...bulk, inclusions: [{ shape: "disc", center, radius: 0.5, ...core }] },
      optodes,
    });
    const regions = tiledMap([2.4, 2.4], 0.05, ([x, y]) => {
      const radius = Math.hypot(x - 1.2, y - 1.2);
      return radius < 0.5 ? 7 : radius < 1.2 ? 3 : 0;
    });
    const found = await fit({ regions }, round, await simulate(round, { photons: 1e6 }));
    expect(found.regions.map(({ label }) => label)).toEqual([3, 7]);
    expectTruth(found, [bulk, core], 0.06);
  });

  describe("under fibres on one face", () => {
    const deep = { mua: 0.02, musp: 1 };
    const window = (walls?: "open") =>
      setupOf([{ shape: "box", center: [16, 105], size: [400, 200], ...deep }], {
        domain: { size: [32, 14], spacing: 1, walls },
        optodes: ON_TOP,
      });

    it("continues labels past open walls, which the curves choose", async () => {
      const regions = tiledMap([32, 14], 1, ([, y]) => Number(y > 5));
      const found = await fit(
        { regions },
        window(),
        await simulate(window("open"), { photons: 1e7 }),
      );
      expect(found.settings.walls).toBe("open");
      expectTruth(found, [TISSUE, deep], 0.06);
    });

    it.each([false, true])(
      "says what the light does not reach (reference: %s)",
      async (hasReference) => {
        const block = setupOf([], {
          domain: { size: [32, 60], spacing: 1, walls: "closed" },
          optodes: ON_TOP,
        });
        const regions = tiledMap([32, 60], 1, ([, y]) => Number(y > 50));
        const measure = (seed: number) => simulate(block, { photons: 1e6, seed });
        const options = { regions, ...(hasReference && { reference: await measure(7) }) };
        const found = await fit(options, block, await measure(6));
        const [near, far] = found.regions;
        expectTruth({ regions: [near] }, [TISSUE], 0.02);
        expect(Math.abs(Math.log(far.mua / TISSUE.mua))).toBeLessThan(0.3);
        expect(Math.abs(Math.log(far.musp / TISSUE.musp))).toBeLessThan(0.3);
        expect(far.muaError).toBeGreaterThan(far.mua);
        expect(found.warnings.join()).toMatch(/hardly determine the μa of label 1/);
      },
    );
  });

  it.each([false, true])(
    "warns of labels that are turned over (reference: %s)",
    async (hasReference) => {
      const regions = tiledMap([24, 24], 0.5, ([x, y]) => labelAt([x, 24 - y]));
      const found = await fit({ regions, force: true, ...(hasReference && { reference }) });
      expect(codesOf(found)).toContain("regions-misfit");
    },
  );

  it("fits the implicit solver's curves by its own steps", async () => {
    const options = { solver: "implicit", substeps: 2 } as const;
    const found = await fit(
      options,
      setupOf(),
      await simulate(setupOf(DISCS), { ...options, photons: 1e6 }),
    );
    expectTruth(found, [TISSUE, ...DISCS], 0.08);
  });

  it.each([
    [{ regions: undefined }, /needs their labels/],
    [
      { regions: tiledMap([24, 24], 4, ([x, y]) => x + 24 * y) },
      /36 labels, and a fit takes at most 32/,
    ],
    [{ regions: tiledMap([24, 24], 4, () => 0.5) }, /holds 0.5/],
    [{ referenceMedium: TISSUE }, /no `reference` was given/],
  ])("refuses bad options: %#", async (options, message) => {
    await expect(fit(options)).rejects.toThrow(message);
  });
});
