import { describe, expect, test } from "vitest";
import type { Curves } from "../../../src/tomography/curves/types.js";
import type { Inclusion } from "../../../src/tomography/setup/types.js";
import { curveOf, simulate, TISSUE } from "../../support/forward.js";
import {
  changed,
  COEFFICIENTS,
  delayed,
  exactCurves,
  fit,
  gaussianResponse,
  reconstruct,
  SQUARE,
  withMedium,
  withNoise,
  withSpacing,
} from "../../support/inverse.js";

const clean = exactCurves(SQUARE);
const counts = withNoise(clean, { photons: 1e6 });
const peaks = clean.pairs.map((_, row) => Math.max(...curveOf(clean, row)));
const refusal = (message: RegExp) => ({ code: "refused", message: expect.stringMatching(message) });

async function expectTissue(curves: Curves, options = {}) {
  const result = await fit(SQUARE, curves, options);
  for (const key of COEFFICIENTS) expect(result.bulk[key] / TISSUE[key], key).toBeCloseTo(1, 2);
  expect(result.warnings).toEqual([]);
  return { ...result, said: result.notes.join(" ") };
}

describe("measured curves with no response", () => {
  const longer = { ...SQUARE, time: { step: 0.04, count: 90 } };

  test.each([
    [1.5, 0.1],
    [0.3, 0.04],
    [0, 0.1],
  ])("are refused, for a pulse at %f ns that is %f ns wide", async (centre, width) => {
    const curves = await simulate(longer, { irf: gaussianResponse(centre, width), photons: 1e6 });
    await expect(fit(SQUARE, curves)).rejects.toMatchObject(refusal(/`irf`/));
    await expect(reconstruct(SQUARE, curves, { reference: curves })).rejects.toMatchObject(
      refusal(/the reference.*`irf`/),
    );
    expect((await fit(SQUARE, curves, { force: true })).warnings.join()).toMatch(/`irf`/);
  });

  test.each<[string, Inclusion]>([
    ["a strong absorber", { shape: "disc", center: [15, 15], radius: 9, mua: 0.08 }],
    ["a strong scatterer", { shape: "disc", center: [12, 15], radius: 9, musp: 4 }],
    ["a clear half", { shape: "box", center: [7, 15], size: [16, 32], mua: 0.003, musp: 0.4 }],
    ["a clear core", { shape: "box", center: [15, 15], size: [22, 22], musp: 0.4 }],
  ])("are not confused with %s, on a fine grid or a coarse one", async (_, inclusion) => {
    const phantom = withMedium(SQUARE, { inclusions: [inclusion] });
    for (const [simulated, fitted] of [
      [0.75, 3],
      [3, 3],
      [1.5, 1.5],
    ]) {
      const curves = await simulate(withSpacing(phantom, simulated), { photons: 1e6 });
      const { findings } = await fit(withSpacing(SQUARE, fitted), curves, { force: true });
      expect(findings.map(({ code }) => code)).not.toContain("response-missing");
    }
  });
});

test("bins labelled by their start get a warning that names the cause", async () => {
  const { warnings } = await fit(SQUARE, delayed(counts, -0.02));
  expect(warnings.join()).toMatch(/(19\.\d|20(\.\d)?) ps earlier.*`binTimes`/);
  await expectTissue(delayed(counts, -0.02), { shiftNs: -0.02 });
});

test("curves that are their own reference are refused", async () => {
  const reference = changed(counts, (value, row) => value * (1 + row));
  await expect(reconstruct(SQUARE, counts, { reference })).rejects.toMatchObject(
    refusal(/their own `reference`/),
  );
});

test.each([
  ["swapped", { mua: 1, musp: 0.01 }],
  ["per cm", { mua: 0.1, musp: 10 }],
])("a reference's medium that is %s is refused", async (_, referenceMedium) => {
  const reference = withNoise(clean, { photons: 1e6, seed: 2 });
  await expect(reconstruct(SQUARE, counts, { reference, referenceMedium })).rejects.toMatchObject({
    code: "refused",
    option: "referenceMedium",
  });
});

test("fibres in the wrong order are refused", async () => {
  const optodes = SQUARE.optodes?.map((_, i, all) => all[(3 * i) % all.length]);
  await expect(fit({ ...SQUARE, optodes }, counts)).rejects.toMatchObject(
    refusal(/fibres' numbers/),
  );
});

test("the pairs of two swapped cables are named and left out", async () => {
  const other = (detector: number) => ({ 1: 5, 5: 1 })[detector] ?? detector;
  const pairs = counts.pairs.map(({ source, detector }) => ({
    source,
    detector: other(source) === source ? other(detector) : detector,
  }));
  const { bulk, warnings } = await fit(SQUARE, { ...counts, pairs });
  expect(warnings.join()).toMatch(/left out: s2d5, s2d1.*cables/);
  for (const key of COEFFICIENTS) expect(bulk[key] / TISSUE[key], key).toBeCloseTo(1, 1);
});

test("a fit that the curves hardly determine gets a warning", async () => {
  const one = { ...clean, pairs: [clean.pairs[3]], values: curveOf(clean, 3) };
  const { warnings } = await fit(SQUARE, withNoise(one, { photons: 3000 }), { shiftNs: "fit" });
  expect(warnings.join()).toMatch(/hardly determined.*`shiftNs`/);
});

describe("an unlikely medium gets a warning", () => {
  test("for a guess per cm, which does no harm", async () => {
    const { bulk, warnings } = await fit(withMedium(SQUARE, { mua: 0.1, musp: 10 }), counts);
    expect(warnings.join()).toMatch(/per cm/);
    expect(bulk.musp).toBeCloseTo(1, 2);
  });

  test("for a fitted μa near μs′", async () => {
    const dark = {
      ...withMedium(SQUARE, { mua: 0.15, musp: 0.5 }),
      time: { step: 0.02, count: 30 },
    };
    const { warnings } = await fit(
      SQUARE,
      await simulate(withSpacing(dark, 0.4), { pairs: clean.pairs.slice(0, 7) }),
    );
    expect(warnings.join()).toMatch(/fitted μa is 0\.\d+ times μs′/);
  });

  test("for a grid too coarse for the fibres", async () => {
    const { warnings } = await reconstruct(withSpacing(SQUARE, 3), counts, { iterations: 0 });
    expect(warnings.join()).toMatch(/too coarse/);
  });
});

describe("faulty channels are handled, and said", () => {
  test("dead ones, whether silent, missing or all noise", async () => {
    const faults = new Map<number, (bin: number) => number>([
      [3, () => 0],
      [9, (bin) => 40 + ((7 * bin) % 11)],
      [11, () => NaN],
    ]);
    const { deadPairs, pairs, said } = await expectTissue(
      changed(counts, (value, row, bin) => faults.get(row)?.(bin) ?? value),
    );
    expect(deadPairs).toEqual([...faults.keys()].map((row) => counts.pairs[row]));
    expect(pairs).toHaveLength(counts.pairs.length - 3);
    expect(said).toMatch(/Dead channels.*s1d5, s2d4, s2d6/);
  });

  test("negative and empty bins", async () => {
    const { said } = await expectTissue(
      changed(counts, (value, row, bin) =>
        bin === 20 + (row % 9) ? ([0, NaN, -7][row % 7] ?? value) : value,
      ),
    );
    expect(said).toMatch(/Empty bins/);
    expect(said).toMatch(/negative bins/);
  });

  test("lone spikes", async () => {
    const { said } = await expectTissue(
      changed(counts, (value, row, bin) => (row % 9 === 0 && bin === 22 ? 3 * value : value)),
    );
    expect(said).toMatch(/lone spike were left out: 7/);
  });

  test.each([
    ["the same in every curve", changed(counts, (value) => value + 900)],
    [
      "a share of each peak",
      withNoise(
        changed(clean, (value, row) => value + 0.02 * peaks[row]),
        { photons: 1e6 },
      ),
    ],
    [
      "each curve's own",
      withNoise(
        changed(clean, (value, row) => value + 0.003 * (row % 9) * peaks[row]),
        { photons: 1e6 },
      ),
    ],
  ])("a constant background that is %s", async (_, curves) => {
    expect((await expectTissue(curves)).said).toMatch(/constant background/);
  });

  test("a background in a window that the user gives, under the response too", async () => {
    const irf = gaussianResponse(1, 0.05);
    const late = await simulate(withSpacing({ ...SQUARE, time: { step: 0.04, count: 80 } }, 0.4), {
      irf,
      photons: 1e6,
      pairs: clean.pairs.slice(0, 7),
    });
    const timesNs = new Float64Array(400).map((_, bin) => 0.005 * bin);
    const lifted = {
      timesNs,
      values: timesNs.map((ns) => 0.01 + Math.exp(-0.5 * ((ns - 1) / 0.05) ** 2)),
    };
    const { pairs, said } = await expectTissue(
      changed(late, (value) => value + 500),
      { irf: lifted, background: { fromNs: 0, toNs: 0.6 } },
    );
    expect(pairs[0].background).toBeCloseTo(500, -1);
    expect(said).toMatch(/subtracted from the instrument response/);
  });
});

describe("bad input gets a clear error", () => {
  const fewer = { ...counts, pairs: [{ source: 1, detector: 2 }], values: curveOf(counts, 0) };
  const regions = (label: number) => ({
    data: Float32Array.of(0, label),
    width: 2,
    height: 1,
    depth: 1,
  });

  test.each<[RegExp, object, object?]>([
    [/s1d9 in the curves names detector 9/, { ...fewer, pairs: [{ source: 1, detector: 9 }] }],
    [/Only 3 time bins/, { ...fewer, timesNs: [1, 2, 3], values: [5, 9, 4] }],
    [/None of the curves rises/, changed(counts, () => 0)],
    [/None of the curves rises/, changed(counts, () => 5)],
    [
      /no live pair in common/,
      fewer,
      { reference: { ...fewer, pairs: [{ source: 2, detector: 1 }] } },
    ],
    [/same time bins/, counts, { reference: delayed(counts, 0.01) }],
    [/`background` is 5 to 6 ns/, counts, { background: { fromNs: 5, toNs: 6 } }],
    [/`regions` holds 0.5/, counts, { regions: regions(0.5) }],
    [/`fitRange`/, counts, { fitRange: { rise: 80, tail: 1 } }],
    [/`sharpness` is 3/, counts, { sharpness: 3 }],
    [/`scale` is 0/, counts, { scale: 0 }],
    [/`iterations` is 1.5/, counts, { iterations: 1.5 }],
    [/`unknowns` is "all"/, counts, { unknowns: "all" }],
    [/no `reference` was given/, counts, { referenceMedium: TISSUE }],
  ])("%s", async (message, curves, options = {}) => {
    await expect(reconstruct(SQUARE, curves as Curves, options)).rejects.toMatchObject({
      name: "LumitauError",
      message: expect.stringMatching(message),
    });
  });
});
