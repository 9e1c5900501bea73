// Decays behind a response, and several lifetimes. The simulation shares no code with the fit.
import { mean, range, sum } from "d3-array";
import { describe, expect, test } from "vitest";
import { estimateLifetime, estimateOxygen, fitDecays, inspectPixel } from "../../../src/index.js";
import { counter, NS, shareAt, type Counter } from "../../support/fluorescence.js";

type Parts = [number, number][];

function fitOne(parts: Parts, changes: Counter = {}, options = {}) {
  const { record, decay, irf } = counter(changes);
  return fitDecays([{ name: "point", values: record(parts) }], {
    decay,
    irf,
    components: parts.length,
    ...options,
  });
}

/** Within this share, and within three of its stated errors. */
function expectLifetime(found, trueNs: number, share: number) {
  const error = Math.abs(found.lifetimeSeconds - trueNs * NS);
  expect(error / NS / trueNs).toBeLessThan(share);
  expect(error).toBeLessThan(3 * found.lifetimeSeSeconds);
}

const codesOf = ({ findings }) => findings.map(({ code }) => code);
const regionOf = (name: string, side: number, isIn: (x: number, y: number) => boolean) => ({
  name,
  pixels: Uint32Array.from(range(side * side).filter((i) => isIn(i % side, Math.floor(i / side)))),
});

describe("a decay behind a response", () => {
  test.each([0.08, 0.5, 2.5, 9])("gives an exact lifetime of %f ns and its drift", async (ns) => {
    const { points, response } = await fitOne([[ns, 1e6]], { seed: undefined, driftNs: 0.03 });
    expect(points[0].lifetimeSeconds / NS / ns).toBeCloseTo(1, 2);
    expect(response!.shiftSeconds / NS).toBeCloseTo(0.03, 2);
  });

  test.each<[string, Counter]>([
    [
      "a response in finer bins, on a background",
      { responseBinsPerBin: 16, background: 0.1, pulse: "with a tail" },
    ],
    ["a pulse at the record's end", { pulseAtNs: 11.5 }],
    ["a record that misses part of the period", { coverage: 0.8, pulse: "with an afterpulse" }],
    ["a long pulse", { pulse: "flat-topped", widthNs: 2, pulseAtNs: 3 }],
    ["a pulse that has grown wider", { stretch: 1.15 }],
    ["prompt light", { prompt: 0.05 }],
  ])("is right with %s", async (_, changes) => {
    const { points, warnings } = await fitOne([[3, 1e6]], changes);
    expectLifetime(points[0], 3, 0.015);
    expect(warnings).toEqual([]);
  });

  test("finds the light of earlier pulses where the period is not known", async () => {
    const { record, decay, irf } = counter({ coverage: 0.85, pulseAtNs: 3 });
    const timing = { binWidthSeconds: decay.binWidthSeconds };
    const { points } = await fitDecays([{ name: "a", values: record([[4, 1e7]]) }], {
      decay: timing,
      irf,
    });
    expectLifetime(points[0], 4, 0.015);
  });

  test("leaves out the empty and the spoilt bins at both ends", async () => {
    const { record, decay, irf } = counter({ background: 0.05 });
    const values = record([[2, 1e6]])
      .fill(0, 0, 6)
      .fill(0, 240);
    [values[6], values[239]] = [values[6] >> 1, 3 * values[239]];
    const [point] = (await fitDecays([{ name: "a", values }], { decay, irf })).points;
    expectLifetime(point, 2, 0.005);
    const bins = [point.fitFromSeconds, point.fitToSeconds].map((s) =>
      Math.round(s / decay.binWidthSeconds),
    );
    expect(bins).toEqual([7, 239]);
  });

  test("carries the noise of a dim response into its errors", async () => {
    const scores = [];
    for (const seed of range(1, 21)) {
      const [point] = (await fitOne([[0.15, 1e6]], { seed, responsePhotons: 2000 })).points;
      scores.push((point.lifetimeSeconds - 0.15 * NS) / point.lifetimeSeSeconds);
    }
    const rms = Math.sqrt(mean(scores, (score) => score ** 2)!);
    expect(rms).toBeGreaterThan(0.4);
    expect(rms).toBeLessThan(1.4);
  });

  test.each([0.05, 1, 3])(
    "is right behind a long pulse with %f times as much prompt light",
    async (prompt) => {
      const changes = {
        pulse: "flat-topped",
        widthNs: 1,
        bins: 128,
        prompt,
        background: 0.02,
      } as const;
      const { points, warnings } = await fitOne([[1.5, 1e6]], changes);
      expectLifetime(points[0], 1.5, 0.01);
      expect(points[0].background / ((0.02 * 1e6) / 128)).toBeCloseTo(1, 0);
      expect(warnings).toEqual([]);
    },
  );

  test("is right behind a pulse that the record's ends cut in two", async () => {
    expectLifetime(
      (await fitOne([[0.5, 1e6]], { pulseAtNs: 0.02, background: 0.02 })).points[0],
      0.5,
      0.01,
    );
  });

  test("warns of a period that is too long, and fits it", async () => {
    const decay = { ...counter().decay, periodSeconds: 25 * NS };
    const fit = await fitOne([[6, 1e6]], {}, { decay });
    expectLifetime(fit.points[0], 6, 0.03);
    expect(codesOf(fit)).toContain("period-differs");
  });

  test("that is the response itself has no lifetime", async () => {
    const { record, decay } = counter();
    const values = record([[3, 1e6]]);
    const { points } = await fitDecays([{ name: "a", values }], {
      decay,
      irf: { values },
      force: true,
    });
    expect(points[0].lifetimeSeconds).toBeNaN();
  });

  test("warns of a response that is far from its decay", async () => {
    const fit = await fitOne([[3, 1e5]], { driftNs: 2 });
    expectLifetime(fit.points[0], 3, 0.02);
    expect(fit.findings).toMatchObject([{ code: "response-far", option: "irf" }]);
  });

  test("takes a dye of known lifetime in place of the response", async () => {
    const irf = { values: counter({ seed: 2 }).record([[4, 1e7]]), lifetimeSeconds: 4 * NS };
    expectLifetime((await fitOne([[0.7, 1e6]], {}, { irf })).points[0], 0.7, 0.01);
  });

  test.each([
    ["no light", { irf: { values: Array(256).fill(0) } }, /shows no pulse/],
    [
      "a dye with no rise",
      {
        irf: {
          values: range(200).map((k) => 0.98 ** k),
          binWidthSeconds: 5e-11,
          lifetimeSeconds: NS,
        },
      },
      /shows no pulse/,
    ],
    [
      "other bins with no width",
      { irf: { values: Array(1024).fill(1) } },
      /1024 bins and no times/,
    ],
    ["a gap", { irf: { values: [1, NaN, 3] } }, /`irf` has no number in bin 2/],
    [
      "microseconds for nanoseconds",
      { irf: { ...counter().irf, binWidthSeconds: 5e-8 } },
      /unit of the times/,
    ],
    ["four components", { components: 4 }, /`components` is 4/],
  ])("refuses %s", (_, options, message) =>
    expect(fitOne([[2, 1e5]], {}, options)).rejects.toThrow(message),
  );
});

describe("several lifetimes", () => {
  const TWO: Parts = [
    [0.4, 4e5],
    [2.5, 6e5],
  ];

  test("give their shares and both means", async () => {
    const {
      components,
      points: [point],
    } = await fitOne(TWO, { driftNs: -0.04 });
    components!.forEach((each, i) => expectLifetime(each, TWO[i][0], 0.015));
    expect(point.shares![0]).toBeCloseTo(0.4, 2);
    expectLifetime(point, 0.4 * 0.4 + 0.6 * 2.5, 0.01);
    expect(point.amplitudeLifetimeSeconds! / NS).toBeCloseTo(1 / (0.4 / 0.4 + 0.6 / 2.5), 1);
  });

  test.each([1, 2, 3])(
    "have honest errors where the pulse is narrower than a bin (seed %i)",
    async (seed) => {
      const { components } = await fitOne(TWO, { seed, bins: 48, driftNs: 0.07 * seed });
      components!.forEach((each, i) => expectLifetime(each, TWO[i][0], 0.15));
      expect(Math.abs(components![0].share - 0.4)).toBeLessThan(3 * components![0].shareSe);
    },
  );

  test("are fitted from after the pulse if there is no response", async () => {
    const fit = await fitOne(
      [
        [0.7, 4e6],
        [3, 6e6],
      ],
      { widthNs: 0.1 },
      { irf: undefined },
    );
    fit.components!.forEach((each, i) => expectLifetime(each, [0.7, 3][i], 0.02));
    expect(codesOf(fit)).toContain("shares-from-start");
  });

  test.each<[string, Parts, number]>([
    ["one lifetime as two", [[2, 1e6]], 2],
    ["two as three", TWO, 3],
    [
      "two close ones in dim light",
      [
        [1.8, 5e3],
        [2.3, 5e3],
      ],
      2,
    ],
  ])("are refused for %s", (_, parts, components) =>
    expect(fitOne(parts, {}, { components })).rejects.toMatchObject({
      code: "refused",
      option: "components",
    }),
  );

  test.each([true, false])(
    "are named as the cause of a single fit's misfit (response: %s)",
    async (has) => {
      const { warnings, points } = await fitOne(
        TWO,
        {},
        { components: 1, ...(!has && { irf: undefined }) },
      );
      expect(warnings.join()).toMatch(/Set `components` to 2/);
      expect(points[0].lifetimeSeconds).toBeGreaterThan(0.4 * NS);
    },
  );

  test("are shared by points, each of which has its own shares", async () => {
    const { record, decay, irf } = counter();
    const shares = [0.1, 0.5, 0.9];
    const decays = shares.map((share) => ({
      name: `${share}`,
      values: record([
        [0.5, 2e5 * share],
        [2, 2e5 * (1 - share)],
      ]),
    }));
    const { points } = await fitDecays(decays, { decay, irf, components: 2 });
    for (const [i, point] of points.entries()) {
      expect(Math.abs(point.shares![0] - shares[i])).toBeLessThan(
        Math.min(0.02, 3 * point.shareSes![0]),
      );
    }
  });
});

describe("a stack", () => {
  test("of 300 photons a pixel gives two lifetimes and their shares, within their errors", async () => {
    const scores: number[] = [];
    for (const seed of range(1, 7)) {
      const { stackOf, decay, irf } = counter({ seed, driftNs: 0.05 * Math.sin(2 * seed) });
      const stack = stackOf(64, (x, y) => [
        [0.5, 300 * shareAt(x, y)],
        [2.5, 300 * (1 - shareAt(x, y))],
      ]);
      const maps = ["share1", "share2", "share1Sd"] as const;
      const result = await estimateLifetime(stack, { decay, irf, components: 2, maps });
      const { components, share1, share2, share1Sd, lifetime } = result;
      for (const [i, ns] of [0.5, 2.5].entries()) {
        expectLifetime(components![i], ns, 0.03);
        scores.push(
          Math.abs(components![i].lifetimeSeconds - ns * NS) / components![i].lifetimeSeSeconds,
        );
      }
      const errors = share1.data.map((share, i) => Math.abs(share - shareAt(i % 64, i >> 6)));
      expect(mean(errors)).toBeLessThan(0.02);
      expect(mean(errors, (error, i) => Number(error < 1.96 * share1Sd.data[i]))).toBeGreaterThan(
        0.9,
      );
      const byShares = sum(
        [share1, share2],
        ({ data }, i) => 1e6 * data[100] * components![i].lifetimeSeconds,
      );
      expect(lifetime.data[100] / byShares).toBeCloseTo(1, 5);
      expect(result.warnings).toEqual([]);
    }
    expect(mean(scores, (score) => Number(score < 1.96))).toBeGreaterThanOrEqual(0.9);
  });

  test("gives three lifetimes, and each region's shares", async () => {
    const mixes = [
      [0.6, 0.3, 0.1],
      [0.1, 0.7, 0.2],
      [0.2, 0.1, 0.7],
    ];
    const { stackOf, decay, irf } = counter({ bins: 128 });
    const stack = stackOf(24, (x) => [0.3, 1.2, 4].map((ns, i) => [ns, 2e4 * mixes[x >> 3][i]]));
    const regions = mixes.map((_, band) => regionOf(`${band}`, 24, (x) => x >> 3 === band));
    const maps = ["share1", "share2", "share3"] as const;
    const result = await estimateLifetime(stack, { decay, irf, components: 3, regions, maps });
    result.components!.forEach((each, i) => expectLifetime(each, [0.3, 1.2, 4][i], 0.03));
    for (const [band, mix] of mixes.entries()) {
      for (const [i, share] of mix.entries()) {
        expect(Math.abs(result.regions[band].shares![i] - share)).toBeLessThan(0.02);
        expect(Math.abs(result[maps[i]].data[12 * 24 + 8 * band + 4] - share)).toBeLessThan(0.03);
      }
    }
  });

  describe("with one lifetime in each pixel", async () => {
    const { stackOf, decay, irf } = counter({ driftNs: 0.04, background: 0.05, coverage: 0.9 });
    const isVessel = (x: number) => x % 8 < 3;
    const stack = stackOf(32, (x) => [[isVessel(x) ? 0.6 : 2.5, 2000]]);
    const regions = [
      regionOf("vessels", 32, isVessel),
      regionOf("tissue", 32, (x) => !isVessel(x)),
    ];
    const options = { decay, irf, regions, maps: ["lifetimeSd", "phase", "modulation"] as const };
    const result = await estimateLifetime(stack, options);
    const meanIn = ({ data }, region: number) => mean(regions[region].pixels, (i) => data[i])!;

    test("maps them, though every tile is a mixture", () => {
      for (const [region, ns] of [0.6, 2.5].entries()) {
        expectLifetime(result.regions[region], ns, 0.01);
        expect((1000 * meanIn(result.lifetime, region)) / ns).toBeCloseTo(1, 1.5);
      }
      expect(result.response!.shiftSeconds / NS).toBeCloseTo(0.04, 2);
      expect(codesOf(result)).toEqual(["response-shifted"]);
    });

    test("puts each on the semicircle, and their sum inside it", () => {
      for (const [region, ns] of [0.6, 2.5].entries()) {
        const angle = Math.atan((2 * Math.PI * ns) / 12.5);
        const { phaseDegrees, modulation } = result.regions[region];
        for (const degrees of [phaseDegrees, meanIn(result.phase, region)])
          expect(Math.abs(degrees - (180 * angle) / Math.PI)).toBeLessThan(0.7);
        for (const each of [modulation, meanIn(result.modulation, region)])
          expect(Math.abs(each - Math.cos(angle))).toBeLessThan(0.015);
      }
      const { phaseDegrees, modulation } = result.field;
      expect(modulation).toBeLessThan(Math.cos((phaseDegrees * Math.PI) / 180) - 0.05);
    });

    test("shows a pixel with its fit, rise and all", async () => {
      const { values, curve } = await inspectPixel(stack, result, { column: 5, row: 5 });
      expect(curve.values).toHaveLength(256);
      expect(sum(curve.values)).toBeCloseTo(sum(values), 3);
      expect(curve.values[10]).toBeLessThan(curve.values[40] / 10);
    });

    test("gives the same for a reference stack, and pO2 from a probe", async () => {
      const dye = counter({ seed: 5, coverage: 0.9 }).stackOf(8, () => [[1, 1e5]]);
      const reference = { stack: dye, lifetimeSeconds: NS };
      const probe = { tau0Seconds: 5 * NS, kq: 1e7 };
      const found = await estimateOxygen(stack, { decay, reference, regions, probe });
      expectLifetime(found.regions[1], 2.5, 0.01);
      expect(found.regions[1].po2MmHg).toBeCloseTo(20, 0);
    });
  });

  test.each([1, 2])("that is dark has no lifetime (%i components)", async (components) => {
    const { decay, irf } = counter();
    const { stackOf } = counter({ background: 1e6 });
    const result = await estimateLifetime(
      stackOf(8, () => [[1, 1e-3]]),
      { decay, irf, components, force: true },
    );
    expect(result.field.lifetimeSeconds).toBeNaN();
    expect(result.lifetime.data.filter(Number.isFinite)).toHaveLength(0);
  });
});
