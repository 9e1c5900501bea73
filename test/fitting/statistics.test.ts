import { max, mean, min, range } from "d3-array";
import { randomNormal } from "d3-random";
import { describe, expect, test } from "vitest";
import { seededUniform } from "../../src/core/random.js";
import { average, explore, weigh } from "../../src/fitting/evidence.js";
import { fitFalling } from "../../src/fitting/isotonic.js";
import { chanceLimit, diagnose, judge, measureMisfit } from "../../src/fitting/misfit.js";
import { arePhotonCounts, fitNoise, shotNoiseOver, varianceAt } from "../../src/fitting/noise.js";

const normal = randomNormal.source(seededUniform(1))();

test("the falling fit is the minimum of the maxima of means, and passes over NaN", () => {
  const values = range(40).map((k) => (k % 7 === 3 ? NaN : Math.sin(k * k) - k / 10));
  const exact = (k: number) =>
    min(range(k + 1), (from) =>
      max(range(k, values.length), (to) => mean(values.slice(from, to + 1))),
    );
  expect(fitFalling(values)).toEqual(
    values.map((value, k) => (Number.isNaN(value) ? NaN : expect.closeTo(exact(k)!, 12))),
  );
});

describe("evidence", () => {
  test("an average holds the candidates' disagreement", () => {
    const fits = weigh([1, 3].map((value) => ({ value, variance: 0.25, logEvidence: -1e4 })));
    expect(average(fits, (fit) => fit)).toEqual({ value: 2, variance: 1.25 });
  });

  test("a candidate's weight fades to nothing without a jump", () => {
    const weights = range(0, 8, 0.01).map(
      (gap) => weigh([{ logEvidence: 0 }, { logEvidence: -gap }])[1]?.weight ?? 0,
    );
    expect(Math.max(...weights.slice(1).map((weight, i) => weights[i] - weight))).toBeLessThan(
      0.003,
    );
    expect(weights.at(-1)).toBe(0);
  });

  test("the search finds every model that counts, and fits few others", () => {
    const fit = ([x, y]: readonly number[]) => ({
      x,
      y,
      logEvidence: -((x - 14) ** 2) - 2 * (y - 5) ** 2,
    });
    const neighbours = ([x, y]: readonly number[]) => [
      [x - 1, y],
      [x + 1, y],
      [x, y - 1],
      [x, y + 1],
    ];
    const found = explore({ starts: [[0, 0]], neighbours, fit });
    const all = range(400).map((index) => fit([index % 20, Math.floor(index / 20)]));
    expect(new Set(weigh(found).map(({ x, y }) => `${x},${y}`))).toEqual(
      new Set(weigh(all).map(({ x, y }) => `${x},${y}`)),
    );
    expect(found.length).toBeLessThan(80);
  });
});

describe("misfit", () => {
  const leftover = (size: number, signalPower: number) => ({
    residuals: range(100).map((k) => normal() + size * Math.sin(k / 8)),
    signalPower,
    freedom: 100,
  });

  test("the limit of chance is χ²'s quantile", () => {
    expect(chanceLimit(10, 2.326)).toBeCloseTo(23.21, 1);
  });

  test("noise alone is sound, however dim, and hardly widens the errors", () => {
    const misfits = range(1000).map(() => measureMisfit(leftover(0, 10)));
    expect(misfits.filter((misfit) => judge(misfit) !== "sound")).toEqual([]);
    expect(mean(misfits, ({ inflation }) => inflation)).toBeLessThan(1.05);
  });

  test.each([
    [1e9, "sound"],
    [1e6, "doubtful"],
    [1e4, "gross"],
  ])("one χ² in a signal power of %d is %s, and always widens the errors", (power, verdict) => {
    const misfit = measureMisfit(leftover(10, power));
    expect(judge(misfit)).toBe(verdict);
    expect(misfit.inflation).toBeGreaterThan(misfit.reducedChi2);
  });

  test("a cause is named only if it removes most of the misfit", () => {
    const misfit = { reducedChi2: 9, excess: 100, share: 0.2, inflation: 9 };
    const known = diagnose(misfit, [{ removes: 60 }, { removes: 90 }]);
    expect([known.cause, judge(known.misfit)]).toEqual([{ removes: 90 }, "doubtful"]);
    const unknown = diagnose(misfit, [{ removes: 40 }]);
    expect([unknown.cause, judge(unknown.misfit)]).toEqual([undefined, "gross"]);
  });
});

describe("noise", () => {
  const samplesOf = (floor: number, slope: number) =>
    range(10, 2000, 40).map((level) => ({
      level,
      variance: (floor + slope * level) * mean(range(200), () => normal() ** 2)!,
      freedom: 200,
    }));

  test.each([
    [64, 3],
    [400, 0],
  ])("a floor of %d and a slope of %d are found beside an outlier", (floor, slope) => {
    const samples = samplesOf(floor, slope);
    samples[7].variance *= 50;
    const line = fitNoise(samples, shotNoiseOver(samples));
    for (const level of [50, 1900])
      expect(varianceAt(line, level) / (floor + slope * level)).toBeCloseTo(1, 0.7);
  });

  test("counts are told from a camera's readings", () => {
    expect([1, 1.3].map((gain) => arePhotonCounts(samplesOf(0, gain)))).toEqual([true, false]);
  });
});
