// Fits by distance, of curves from imperfect instruments. The medium has μa 0.01 and μs′ 1 per mm.
import { deviation, maxIndex, mean, range, sum } from "d3-array";
import { randomPoisson } from "d3-random";
import { describe, expect, test } from "vitest";
import { seededUniform } from "../../../src/core/random.js";
import { PULSES, recordFlight, type Flight } from "../../support/flight.js";
import { COEFFICIENTS, delayed, fit } from "../../support/inverse.js";
import { flightTrial, tally } from "../../support/trials.js";

const TRUTH = { mua: 0.01, musp: 1 };

function fitFlight(flight: Partial<Flight>, options = {}) {
  const { geometry, curves, irf } = recordFlight({ distancesMm: [30], ...flight });
  return fit(geometry, curves, { irf, ...options });
}

/** Each coefficient is within this share, and within 2.5 of its stated errors. */
function expectRight(bulk, share: number, truth = TRUTH) {
  for (const key of COEFFICIENTS) {
    const error = Math.abs(bulk[key] - truth[key]);
    expect(error / truth[key], key).toBeLessThan(share);
    expect(error / bulk[`${key}Error`], key).toBeLessThan(2.5);
  }
}

const codesOf = ({ findings }) => findings.map(({ code }) => code);

test.each<[string, Partial<Flight>]>([
  ["a half space", {}],
  ["three distances", { distancesMm: [12, 24, 36] }],
  ["a slab in reflection", { distancesMm: [20, 30], thicknessMm: 20 }],
  ["a slab in transmission", { distancesMm: [0, 15], thicknessMm: 30, transmission: true }],
])("%s is found exactly, by all pairs and by each", async (_, flight) => {
  const { bulk, pairFits, warnings } = await fitFlight(flight);
  for (const each of [bulk, ...pairFits]) expectRight(each, 0.004);
  expect(pairFits).toHaveLength(flight.distancesMm?.length ?? 1);
  expect(warnings).toEqual([]);
});

test("each pair gets the medium that is under it", async () => {
  const media = [TRUTH, { mua: 0.018, musp: 0.7 }, { mua: 0.006, musp: 1.3 }];
  const recorded = media.map((medium) => recordFlight({ distancesMm: [25], ...medium }));
  const [{ geometry, curves, irf }] = recorded;
  const values = Float64Array.from(recorded.flatMap((each) => [...each.curves.values]));
  const pairs = media.map((_, i) => ({ source: 1, detector: i + 1 }));
  const { pairFits, warnings } = await fit(
    geometry,
    { ...curves, pairs, values },
    { irf, force: true },
  );
  for (const [i, medium] of media.entries()) expectRight(pairFits[i], 0.03, medium);
  expect(warnings.join()).toMatch(/pairs disagree/);
});

describe("the instrument is part of the model", () => {
  test("a 2 ns record, a response at 0.2 ns and 2% of background", async () => {
    const result = await fitFlight({ recordNs: 2, pulseAtNs: 0.2, background: 0.02, seed: 1 });
    expectRight(result.bulk, 0.03);
    expect(codesOf(result)).toContain("background-fitted");
  });

  test("2,000 photons on a background of 10% have no bias, and errors that match their scatter", async () => {
    const fits = [];
    for (const seed of range(40))
      fits.push((await fitFlight({ photons: 2000, background: 0.1, seed })).bulk);
    for (const key of COEFFICIENTS) {
      const scores = fits.map((bulk) => (bulk[key] - TRUTH[key]) / bulk[`${key}Error`]);
      expect(Math.abs(mean(scores)!)).toBeLessThan(0.5);
      expect(deviation(scores)).toBeGreaterThan(0.65);
      expect(deviation(scores)).toBeLessThan(1.3);
    }
  });

  test.each([[[20]], [[15, 30]]])(
    "a clock that drifted by 20 ps, at %j mm",
    async (distancesMm) => {
      const { bulk, warnings } = await fitFlight({ distancesMm, driftNs: 0.02, seed: 2 });
      expectRight(bulk, distancesMm.length > 1 ? 0.02 : 0.1);
      expect(warnings).toEqual([]);
    },
  );

  test.each([false, true])(
    "5% of leaked light, which flies through the air: %s",
    async (leakFlies) => {
      const result = await fitFlight({
        leak: 0.05,
        leakFlies,
        pulse: PULSES["with a tail"],
        seed: 3,
      });
      expectRight(result.bulk, 0.03);
      expect(result.pairFits[0].leakShare).toBeCloseTo(0.05, 2);
      expect(codesOf(result)).toContain("leak-fitted");
      expect(result.warnings).toEqual([]);
    },
  );

  test("a background that was subtracted and cut off at 0", async () => {
    const flight = {
      photons: 3e4,
      background: 0.05,
      binNs: 0.005,
      recordNs: 4,
      subtracts: "background, then clips",
    } as const;
    const fits = [];
    for (const seed of range(8)) fits.push(await fitFlight({ ...flight, seed }));
    expect(Math.abs(mean(fits, ({ bulk }) => bulk.mua)! / TRUTH.mua - 1)).toBeLessThan(0.03);
    expect(codesOf(fits[0])).toContain("clipping-undone");
    expect(fits.flatMap(({ warnings }) => warnings)).toEqual([]);
  });

  test("random instruments with several imperfections are right within their errors", async () => {
    const trials = [];
    for (const seed of range(80)) trials.push(await flightTrial(seed));
    const { wrong, refused, warned, covered } = tally(trials, 1.5);
    expect(wrong + refused).toBeLessThanOrEqual(0.03);
    expect(warned).toBeLessThanOrEqual(0.1);
    expect(covered).toBeGreaterThan(0.89);
  });
});

test.each([1, 2, 3, 4])(
  "a noisy response on a high background does no harm (seed %i)",
  async (seed) => {
    const { geometry, curves, irf } = recordFlight({ distancesMm: [30], recordNs: 8, seed });
    const poisson = randomPoisson.source(seededUniform(seed));
    const scale = 1e5 / sum(irf.values);
    const values = irf.values.map((value) => poisson(scale * value + 200)());
    const { bulk, warnings } = await fit(geometry, curves, { irf: { ...irf, values } });
    expectRight(bulk, 0.03);
    expect(warnings).toEqual([]);
  },
);

describe("a faulty response", () => {
  /** The values, with a share of them again after each of some delays, in bins. */
  const echoed = (values: Float64Array, echoes: number[][]) =>
    values.map((value, bin) => value + sum(echoes, ([by, share]) => share * values[bin - by]));
  const counted = (values: Float64Array, photons: number, background: number, seed: number) => {
    const [poisson, scale] = [randomPoisson.source(seededUniform(seed)), photons / sum(values)];
    return values.map((value) => poisson(Math.max(scale * value, 0) + background)());
  };
  const clean = recordFlight({ distancesMm: [30], recordNs: 8, pulseAtNs: 2, binNs: 0.02 });
  const fitEchoed = (echoes: number[][], photons: number, background: number, seed: number) => {
    const { geometry, curves, irf } = clean;
    const values = counted(echoed(curves.values, echoes), 1e6, 2, seed);
    const response = counted(echoed(irf.values, echoes), photons, background, 100 + seed);
    return fit(geometry, { ...curves, values }, { irf: { ...irf, values: response } });
  };

  test("with a slow tail that sinks into its noise has errors that cover it", async () => {
    const tail = range(1, 300).map((by) => [by, (0.05 / 75) * Math.exp(-by / 75)]);
    const scores = [];
    for (const seed of range(12)) {
      const { bulk, warnings } = await fitEchoed(tail, 1e4, 5, seed);
      scores.push((bulk.mua - TRUTH.mua) / bulk.muaError);
      expect(warnings).toEqual([]);
    }
    expect(Math.sqrt(mean(scores, (score) => score ** 2)!)).toBeLessThan(1.7);
  });

  test.each([0.001, 0.03])("with a satellite of %f before it keeps it", async (share) => {
    const { bulk, warnings, findings } = await fitEchoed([[-50, share]], 1e7, 1, 1);
    expectRight(bulk, 0.03);
    expect(warnings).toEqual([]);
    expect(codesOf({ findings })).not.toContain("response-background-subtracted");
  });

  test("whose tail is below 0, with no bins before its pulse, does no harm", async () => {
    const { geometry, curves, irf } = recordFlight({ distancesMm: [30], recordNs: 8, seed: 1 });
    const [peak, top] = [Math.max(...irf.values), maxIndex(irf.values)];
    const start = irf.values.findIndex((value) => value > 1e-4 * peak);
    const values = irf.values.map((value, bin) =>
      bin < start ? 0 : value - 3e-4 * peak * Number(bin > top) * Math.exp((top - bin) / 150),
    );
    expectRight((await fit(geometry, curves, { irf: { ...irf, values } })).bulk, 0.03);
  });
});

test("the error bars cover two channels with their own responses, which drifted apart", async () => {
  const [near, far] = [
    recordFlight({ distancesMm: [20], driftNs: -0.01, seed: 1 }),
    recordFlight({ distancesMm: [30], driftNs: 0.015, seed: 2 }),
  ];
  const pairs = [1, 2].map((detector) => ({ source: 1, detector }));
  const both = (key: "curves" | "irf") => ({
    ...near[key],
    pairs,
    values: Float64Array.of(...near[key].values, ...far[key].values),
  });
  const geometry = { ...near.geometry, distancesMm: [20, 30] };
  expectRight((await fit(geometry, both("curves"), { irf: both("irf") })).bulk, 0.08);
});

test("the error bars cover one of two detectors whose clock is 40 ps off", async () => {
  const { geometry, curves, irf } = recordFlight({ distancesMm: [20, 30], seed: 1 });
  const late = recordFlight({ distancesMm: [30], driftNs: 0.04, seed: 2 }).curves.values;
  const values = curves.values.slice();
  values.set(late, late.length);
  const { bulk, pairFits } = await fit(geometry, { ...curves, values }, { irf });
  for (const each of [bulk, pairFits[0]]) expectRight(each, 0.15);
});

describe("the setting at fault is named", () => {
  const { geometry, curves, irf } = recordFlight({ distancesMm: [15, 30], seed: 4 });
  const refusal = (message: RegExp) => ({
    code: "refused",
    message: expect.stringMatching(message),
  });
  const inPicoseconds = (data) => ({ ...data, timesNs: data.timesNs.map((ns) => 1000 * ns) });

  test.each([0.12, -0.3])(
    "a shift of %f ns that is wrong, which the fit mends",
    async (shiftNs) => {
      const { bulk, findings } = await fit(geometry, curves, { irf, shiftNs });
      expectRight(bulk, 0.02);
      expect(findings).toContainEqual(
        expect.objectContaining({ code: "time-offset", option: "shiftNs" }),
      );
    },
  );

  test("a response from another day's clock", async () => {
    const { bulk, warnings } = await fit(geometry, delayed(curves, 0.2), { irf });
    expectRight(bulk, 0.02);
    expect(warnings.join()).toMatch(/(19\d|20\d) ps later.*`irf`/);
  });

  test("a background window over the pulse", async () => {
    const attempt = fit(geometry, curves, { irf, background: { fromNs: 0.5, toNs: 1.5 } });
    await expect(attempt).rejects.toMatchObject({ code: "refused", option: "background" });
  });

  test("curves given as the response", async () => {
    await expect(fit(geometry, curves, { irf: curves })).rejects.toMatchObject(
      refusal(/`irf`.*not a curve/),
    );
  });

  test.each([0, 0.7])("no response, for a pulse at %f ns", async (pulseNs) => {
    const wide = recordFlight({ distancesMm: [25], pulse: PULSES.wide, seed: 5 });
    const attempt = fit(wide.geometry, delayed(wide.curves, pulseNs - 0.7));
    await expect(attempt).rejects.toMatchObject(refusal(/give `irf`/));
  });

  test("another instrument's response", async () => {
    const other = recordFlight({ distancesMm: [30], pulse: PULSES.wide }).irf;
    const { warnings } = await fit(geometry, curves, { irf: other, force: true });
    expect(warnings.join()).toMatch(/`irf` is this instrument's/);
  });

  test("picoseconds taken for nanoseconds, in the curves or in both files", async () => {
    for (const response of [irf, inPicoseconds(irf)]) {
      const attempt = fit(geometry, inPicoseconds(curves), { irf: response });
      await expect(attempt).rejects.toMatchObject(refusal(/ps or ns/));
    }
  });

  test("centimetres taken for millimetres", async () => {
    const attempt = fit({ ...geometry, distancesMm: [150, 300] }, curves, { irf });
    await expect(attempt).rejects.toMatchObject(refusal(/mm or cm/));
  });

  test("distances in the wrong order", async () => {
    const attempt = fit({ ...geometry, distancesMm: [30, 15] }, curves, { irf });
    await expect(attempt).rejects.toMatchObject(refusal(/in the order of the columns/));
  });

  test("a record that runs backwards", async () => {
    const one = recordFlight({ distancesMm: [30], recordNs: 8, pulseAtNs: 3, seed: 4 });
    const reversed = (data) => ({ ...data, values: data.values.toReversed() });
    const attempt = fit(one.geometry, reversed(one.curves), { irf: reversed(one.irf) });
    await expect(attempt).rejects.toMatchObject(refusal(/as if time ran backwards/));
  });

  test("a distance that is too short for diffusion", async () => {
    const attempt = fitFlight({ distancesMm: [8], musp: 0.5, binNs: 0.01, recordNs: 3 });
    await expect(attempt).rejects.toMatchObject(refusal(/Diffusion theory fails/));
  });

  test.each<[RegExp, object, object?]>([
    [/3 lengths, but there are 2 curves/, { distancesMm: [10, 20, 30] }],
    [/`distancesMm` is \[0\]/, { distancesMm: [0] }],
    [/`index` is 14/, { index: 14 }],
    [/`index` is null/, { index: undefined }],
    [/`transmission` needs the slab's `thicknessMm`/, { transmission: true }],
    [/`layersMm` needs every fibre on the top/, { thicknessMm: 8 }, { layersMm: 10 }],
    [/`layersMm` is 0.1/, {}, { layersMm: 0.1 }],
    [/`layerScattering` needs `layersMm`/, {}, { layerScattering: "each" }],
  ])("%s", async (message, change, options = {}) => {
    await expect(fit({ ...geometry, ...change }, curves, { irf, ...options })).rejects.toThrow(
      message,
    );
  });
});
