// Real counters' and cameras' imperfections.
import { max, mean, range, sum } from "d3-array";
import { describe, expect, test } from "vitest";
import {
  estimateLifetime,
  estimateOxygen,
  fitDecays,
  type DecayOptions,
  type Stack,
} from "../../../src/index.js";
import { noisyDetector, renderDecayStack, type Detector } from "../../support/decays.js";
import { countedDecay, type Counter } from "../../support/instruments.js";
import { lifetimeAt, OXYGEN } from "../../support/phase-stacks.js";

const SIDE = 24;
const during = (from: number, to: number) => (time: number) => Number(time >= from && time < to);
const timingOf = ({ binMicroseconds }: Counter) => ({ binWidthSeconds: binMicroseconds / 1e6 });

const stackOf = (shares: number[], photons: number, detector: Detector) =>
  renderDecayStack(SIDE, SIDE, () => shares.map((share) => photons * share), detector);

const analyse = (stack: Stack, decay: DecayOptions, more = {}) =>
  estimateLifetime(stack, { decay, workers: 1, maps: ["lifetimeSd"], ...more });

const summed = ({ data, frames }: Stack) =>
  range(frames).map((frame) => sum(data.subarray(frame * SIDE ** 2, (frame + 1) * SIDE ** 2)));

const asTable = (stack: Stack, decay: DecayOptions) =>
  fitDecays([{ name: "sum", values: summed(stack) }], { decay });

const scoreOf = (
  row: { lifetimeSeconds: number; lifetimeSeSeconds: number },
  microseconds: number,
) => Math.abs(row.lifetimeSeconds - microseconds / 1e6) / row.lifetimeSeSeconds;

test.each<[string, Counter, number, (counts: number, bin: number) => number]>([
  [
    "last three bins are empty",
    { bins: 100, binMicroseconds: 2, background: 0.02 },
    35.7,
    (counts, bin) => (bin < 97 ? counts : 0),
  ],
  [
    "pulse comes after a baseline",
    { bins: 150, binMicroseconds: 2, pulse: during(20, 30) },
    183.4,
    (counts) => counts,
  ],
  [
    "window closes over two bins",
    { bins: 100, binMicroseconds: 2, background: 0.1 },
    35.7,
    (counts, bin) => counts * Math.min(1, (100 - bin) / 3),
  ],
])(
  "a stack whose %s gives its pO2 in the field and in the map",
  async (_, counter, mmHg, spoil) => {
    const shares = countedDecay(counter, [[1e6 * lifetimeAt(mmHg), 1]]).map(spoil);
    const { field, po2, warnings } = await estimateOxygen(stackOf(shares, 2000, noisyDetector(1)), {
      decay: timingOf(counter),
      probe: OXYGEN.probe,
    });
    expect(Math.abs(field.po2MmHg - mmHg)).toBeLessThan(3 * field.po2SeMmHg);
    expect(field.po2SeMmHg).toBeLessThan(0.006 * mmHg);
    expect(mean(po2.data)! / mmHg).toBeCloseTo(1, 1.7);
    expect(warnings).toEqual([]);
  },
);

const CAMERA = { gain: 3.3, readNoise: 8, offset: 100 };

test.each<[string, Counter, number, object]>([
  [
    "a 100 µs pulse in a 280 µs record",
    { bins: 140, binMicroseconds: 2, pulse: during(0, 100) },
    50,
    {},
  ],
  ["3% prompt light at 3 photons a pixel", { bins: 70, binMicroseconds: 4, prompt: 0.03 }, 3, {}],
  [
    "five gates with prompt light",
    { bins: 5, binMicroseconds: 30, prompt: 0.1, background: 0.02 },
    2000,
    CAMERA,
  ],
])(
  "%s gives 40 µs within its error, as a stack and as a table",
  async (_, counter, photons, camera) => {
    const [shares, scores] = [countedDecay(counter, [[40, 1]]), [] as number[][]];
    for (const seed of range(20)) {
      const stack = stackOf(shares, photons, noisyDetector(seed, camera));
      const { field, lifetime } = await analyse(stack, timingOf(counter));
      const { points } = await asTable(stack, timingOf(counter));
      scores.push([scoreOf(field, 40), scoreOf(points[0], 40)]);
      expect(lifetime.data.some((value) => value < 0)).toBe(false);
    }
    expect(max(scores, ([inStack]) => inStack)).toBeLessThan(3.5);
    // A table of five gates has one to spare for its noise, whose error is then that of Student's t.
    expect(mean(scores, ([, inTable]) => Number(inTable < 2))).toBeGreaterThan(0.7);
  },
);

describe("misfit is stated, and is in the error bars, for", () => {
  const counter = { bins: 128, binMicroseconds: 2, background: 0.01 };
  const clean = countedDecay(counter, [[40, 1]]);

  test.each<[string, number[], Detector]>([
    [
      "a reflection in mid-decay",
      clean.map((share, bin) => share + 0.03 * (clean[bin - 30] ?? 0)),
      noisyDetector(1),
    ],
    [
      "20% lost to dead time at the peak",
      clean.map((share) => share * (1 - (0.2 * share) / clean[0])),
      noisyDetector(1),
    ],
  ])("%s", async (_, shares, detector) => {
    const { field, lifetime, lifetimeSd } = await analyse(
      stackOf(shares, 2000, detector),
      timingOf(counter),
    );
    expect(Math.abs(field.lifetimeSeconds / 40e-6 - 1)).toBeGreaterThan(0.005);
    expect(field.reducedChi2).toBeGreaterThan(1.2);
    expect(scoreOf(field, 40)).toBeLessThan(3);
    expect(Math.abs(mean(lifetime.data)! - 40)).toBeLessThan(3 * mean(lifetimeSd.data)!);
  });
});

describe("two exponentials", () => {
  const counter = { bins: 200, binMicroseconds: 4 };
  const mixed = (ratio: number) =>
    countedDecay(counter, [
      [150, 0.5],
      [150 / ratio, 0.5],
    ]);

  test.each([2.5, 4])(
    "whose rates differ by %d give a stack the answer and the warning of its table",
    async (ratio) => {
      const stack = stackOf(mixed(ratio), 2000, noisyDetector(1));
      const [{ field, findings, lifetime }, table] = [
        await analyse(stack, timingOf(counter)),
        await asTable(stack, timingOf(counter)),
      ];
      expect(field.lifetimeSeconds).toBeCloseTo(table.points[0].lifetimeSeconds, 5.5);
      expect(field.lifetimeSeSeconds).toBeCloseTo(table.points[0].lifetimeSeSeconds, 5);
      expect(mean(lifetime.data)! / (1e6 * field.lifetimeSeconds)).toBeCloseTo(1, 1);
      for (const said of [findings, table.findings]) {
        expect(said.filter(({ severity }) => severity === "warning")).toMatchObject([
          { code: "misfit", values: { cause: { code: "mixture" } } },
        ]);
      }
    },
  );

  test("give a lifetime that does not jump as their rates part", async () => {
    const lifetimes = [];
    for (const ratio of range(4, 10, 0.25)) {
      const values = mixed(ratio)
        .map((share) => 1e6 * share)
        .map(noisyDetector(1));
      const { points } = await fitDecays([{ name: "a", values }], { decay: timingOf(counter) });
      lifetimes.push(1e6 * points[0].lifetimeSeconds);
    }
    expect(max(lifetimes.slice(1), (value, i) => Math.abs(value - lifetimes[i]))).toBeLessThan(7);
  });
});

test("thin vessels of another lifetime are no mixture, and cost the map no early bins", async () => {
  const counter = { bins: 100, binMicroseconds: 4, background: 0.01 };
  const [vessel, tissue] = [
    [40, 4000],
    [95, 1000],
  ].map(([microseconds, photons]) =>
    countedDecay(counter, [[microseconds, 1]]).map((share) => photons * share),
  );
  const stack = renderDecayStack(64, 64, (x) => (x % 16 < 3 ? vessel : tissue), noisyDetector(1));
  const { warnings, lifetimeSd, settings } = await analyse(stack, timingOf(counter), {
    method: "ls",
  });
  expect(warnings).toEqual([]);
  expect(lifetimeSd.data[1]).toBeLessThan(1.5);
  expect(settings.decay!.fitFromSeconds).toBeLessThan(10e-6);
});

test.each([undefined, during(10, 20)])(
  "vessels of 15 and 40 µs in tissue of 200 µs keep their early bins, with the pulse %s",
  async (pulse) => {
    const counter = { bins: 250, binMicroseconds: 2, background: 0.02, pulse };
    const truthAt = (x: number) => (x >= 5 && x < 10 ? 15 : x >= 19 && x < 25 ? 40 : 200);
    const curves = new Map(
      [15, 40, 200].map((us) => [us, countedDecay(counter, [[us, 1]]).map((x) => 40 * us * x)]),
    );
    const stack = renderDecayStack(32, 32, (x) => curves.get(truthAt(x))!, noisyDetector(1));
    const { lifetime, settings, warnings } = await analyse(stack, timingOf(counter));
    expect(settings.decay!.fitFromSeconds).toBeLessThan(pulse ? 27e-6 : 3e-6);
    for (const column of [7, 22, 14]) {
      const value = mean(range(32), (row) => lifetime.data[32 * row + column])!;
      expect(Math.abs(value / truthAt(column) - 1)).toBeLessThan(0.08);
    }
    expect(warnings).toEqual([]);
  },
);

test("a dim decay from a camera that clips at 0 is right, and photon counts are left alone", async () => {
  const counter = { bins: 128, binMicroseconds: 2 };
  const shares = countedDecay(counter, [[40, 1]]);
  const camera = noisyDetector(1, { readNoise: 5 });
  const clipped = stackOf(shares, 1000, (counts) => Math.max(Math.round(camera(counts)), 0));
  const { field, findings } = await analyse(clipped, timingOf(counter));
  expect(Math.abs(field.lifetimeSeconds / 40e-6 - 1)).toBeLessThan(0.025);
  expect(findings[0].code).toBe("floor-restored");
  const speckled = renderDecayStack(
    SIDE,
    SIDE,
    (x, y) => shares.map((share) => 1000 * share * Math.exp(3 * Math.sin(x * y))),
    noisyDetector(1),
  );
  const counted = await analyse(speckled, timingOf(counter));
  expect(counted.findings.map(({ code }) => code)).not.toContain("floor-restored");
});

test("dead time that a later start would hide is in the error bar", async () => {
  const counter = { bins: 128, binMicroseconds: 2, background: 0.02 };
  const clean = countedDecay(counter, [[40, 1]]);
  const shares = clean.map((share) => share / (1 + (0.25 * share) / clean[0]));
  for (const seed of range(5)) {
    const { field } = await analyse(stackOf(shares, 1000, noisyDetector(seed)), timingOf(counter));
    expect(scoreOf(field, 40)).toBeLessThan(2);
  }
});

test.each([
  ["5% lost to dead time", (share: number) => share / (1 + 0.05 * share)],
  ["a second decay of 5%", (share: number) => share + 0.05 * share ** 2],
])("bright decays with %s, which barely shows, are seldom confidently wrong", async (_, spoil) => {
  const counter = { bins: 128, binMicroseconds: 2 };
  const clean = countedDecay(counter, [[40, 1]]);
  const expected = clean.map((share) => 1e6 * clean[0] * spoil(share / clean[0]));
  const decays = range(200).map((seed) => ({
    name: String(seed),
    values: expected.map(noisyDetector(seed)),
  }));
  const { points } = await fitDecays(decays, { decay: timingOf(counter) });
  // Wrong as the trials count it: off by more than 3.5 stated errors and 0.5%.
  const isWrong = ({ lifetimeSeconds, lifetimeSeSeconds }) =>
    Math.abs(lifetimeSeconds - 40e-6) > 3.5 * lifetimeSeSeconds + 0.005 * 40e-6;
  expect(mean(points, (point) => Number(isWrong(point)))).toBeLessThan(0.05);
});

describe("the user's choices stand", () => {
  const counter = { bins: 100, binMicroseconds: 2 };
  const values = countedDecay(counter, [
    [50, 0.8],
    [20, 0.2],
  ]).map((share) => 1e5 * share);

  test("`fitToSeconds` and `skipFrames` leave out the same bins", async () => {
    const spoilt = [{ name: "a", values: values.map((value, bin) => (bin < 40 ? value : 9e3)) }];
    const decay = { ...timingOf(counter), fitFromSeconds: 10e-6 };
    const ended = await fitDecays(spoilt, { decay: { ...decay, fitToSeconds: 80e-6 } });
    const skipped = await fitDecays(spoilt, { decay, skipFrames: range(41, 101) });
    expect(ended.points[0]).toMatchObject({
      fitFromSeconds: expect.closeTo(10e-6, 12),
      fitToSeconds: expect.closeTo(80e-6, 12),
    });
    expect(skipped.points[0].lifetimeSeconds).toBeCloseTo(ended.points[0].lifetimeSeconds, 12);
  });

  test("equal weights give the minimum of the plain sum of squares, in a table and in a map", async () => {
    const decay = {
      ...timingOf(counter),
      fitFromSeconds: 0,
      weighting: "equal",
      background: "none",
    } as const;
    const squares = (microseconds: number) => {
      const shape = values.map((_, bin) => Math.exp((-2 * bin) / microseconds));
      return -(sum(shape, (x, bin) => x * values[bin]) ** 2) / sum(shape, (x) => x * x);
    };
    const tried = range(30, 50, 0.001);
    const best = tried.reduce((a, b) => (squares(b) < squares(a) ? b : a));
    const { points } = await fitDecays([{ name: "a", values }], { decay });
    const { lifetime } = await analyse(
      renderDecayStack(8, 8, () => values),
      decay,
    );
    expect(1e6 * points[0].lifetimeSeconds).toBeCloseTo(best, 2);
    expect(lifetime.data[9]).toBeCloseTo(best, 2);
  });
});

test("a blank takes a second decay out of a stack", async () => {
  const counter = { bins: 64, binMicroseconds: 4 };
  const blank = stackOf(countedDecay(counter, [[12, 1]]), 1000, noisyDetector(1));
  const stack = stackOf(
    countedDecay(counter, [
      [12, 1],
      [40, 1],
    ]),
    1000,
    noisyDetector(2),
  );
  const { field, warnings } = await analyse(stack, timingOf(counter), { blank });
  expect(scoreOf(field, 40)).toBeLessThan(3);
  expect(field.lifetimeSeSeconds).toBeLessThan(0.3e-6);
  expect(warnings).toEqual([]);
});

test("one column that is no decay costs a table only its own row", async () => {
  const good = countedDecay({ bins: 64, binMicroseconds: 4 }, [[40, 1]]).map(
    (share) => 1e5 * share,
  );
  const rippled = good.map((value, bin) => value * (1 + 0.6 * Math.sin(bin / 2)));
  const decays = [good, rippled, good].map((values, i) => ({
    name: `p${i}`,
    values: values.map(noisyDetector(i)),
  }));
  const { points, findings } = await fitDecays(decays, { decay: { binWidthSeconds: 4e-6 } });
  expect(points.map(({ lifetimeSeconds }) => Math.round(1e6 * lifetimeSeconds))).toEqual([
    40,
    NaN,
    40,
  ]);
  expect(findings).toContainEqual(
    expect.objectContaining({ code: "misfit-gross", severity: "warning" }),
  );
  await expect(fitDecays([decays[1]], { decay: { binWidthSeconds: 4e-6 } })).rejects.toMatchObject({
    code: "refused",
  });
});
