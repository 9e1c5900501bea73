import { deviation, mean, range } from "d3-array";
import { randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { seededUniform } from "../../src/core/random.js";
import { unmixHaemoglobin, unmixHaemoglobinMaps } from "../../src/index.js";
import { tissueMua } from "../support/haemoglobin.js";

const tissue = (...wavelengths: number[]) =>
  wavelengths.map((wavelengthNm) => ({ wavelengthNm, mua: tissueMua(wavelengthNm) }));

test("two values of μa give 42 and 18 µM, in either unit", () => {
  const result = unmixHaemoglobin([
    { wavelengthNm: 690, mua: 0.011512 },
    { wavelengthNm: 830, mua: 0.14455, lengthUnit: "cm" },
  ]);
  expect([result.hbo, result.hbr, result.hbt, result.sto2]).toEqual(
    [42, 18, 60, 70].map((value) => expect.closeTo(value, 1)),
  );
  expect(result.fitted[1]).toBeCloseTo(0.14455, 10);
  expect(result.errors.hbt).toBeNaN();
  expect(result.warnings).toEqual([]);
});

test.each([
  ["stated errors", [690, 830], 2e-4],
  ["the scatter of more wavelengths", [670, 690, 760, 785, 830, 850], undefined],
  ["the scatter, where the stated errors are too small", [670, 690, 760, 785, 830, 850], 1e-5],
])("error bars follow from %s", (_, wavelengths, muaError) => {
  const noise = randomNormal.source(seededUniform(1))(0, 2e-4);
  const results = range(800).map(() =>
    unmixHaemoglobin(
      tissue(...wavelengths).map((entry) => ({ ...entry, mua: entry.mua + noise(), muaError })),
    ),
  );
  for (const name of ["hbo", "hbr", "hbt", "sto2"] as const) {
    const stated = Math.sqrt(mean(results, ({ errors }) => errors[name] ** 2)!);
    expect(Math.abs(deviation(results, (result) => result[name])! / stated - 1)).toBeLessThan(0.1);
  }
});

test.each([
  [690, 830],
  [760, 850],
  [685, 785],
  [780, 830],
  [735, 810],
])("%d and %d nm are accepted", (...wavelengths) => {
  expect(unmixHaemoglobin(tissue(...wavelengths)).warnings).toEqual([]);
});

test("660 and 940 nm are accepted, with a warning of lipid", () => {
  expect(unmixHaemoglobin(tissue(660, 940)).warnings).toEqual([expect.stringMatching(/lipid/)]);
});

test.each([
  [tissue(800), /two or more wavelengths/],
  [tissue(690, 690), /690 nm is given twice/],
  [tissue(798, 802), /798, 802 nm cannot separate/],
  [tissue(830, 850), /cannot separate/],
  [[...tissue(690), { wavelengthNm: 1102, mua: 0.01 }], /1102 nm.*600 to 1100/],
  [[...tissue(690), { wavelengthNm: 830, mua: 0.14455 }], /no blood has/],
  [[...tissue(690), { wavelengthNm: 830, mua: NaN }], /830 nm must be a number/],
])("%j is refused", (absorptions, message) => {
  expect(() => unmixHaemoglobin(absorptions)).toThrow(message);
});

test("water in percent is refused", () => {
  expect(() => unmixHaemoglobin(tissue(690, 830), { water: 70 })).toThrow(/fraction from 0 to 1/);
});

test("another absorber gets a warning", () => {
  const { warnings } = unmixHaemoglobin([
    ...tissue(690, 760, 830),
    { wavelengthNm: 930, mua: 0.04 },
  ]);
  expect(warnings.join()).toMatch(/miss μa/);
});

const row = (...values: number[]) => ({
  data: Float32Array.from(values),
  width: values.length,
  height: 1,
  depth: 1,
});

test("maps are unmixed sample by sample", async () => {
  const { hbt, sto2, warnings } = await unmixHaemoglobinMaps([
    { wavelengthNm: 690, mua: row(tissueMua(690), tissueMua(690, 20, 30), NaN, 0) },
    {
      wavelengthNm: 830,
      lengthUnit: "cm",
      mua: row(10 * tissueMua(830), 10 * tissueMua(830, 20, 30), 0.1, 0),
    },
  ]);
  expect([...hbt.data.subarray(0, 3)]).toEqual([expect.closeTo(60, 3), expect.closeTo(50, 3), NaN]);
  expect([...sto2.data]).toEqual([expect.closeTo(70, 3), expect.closeTo(40, 3), NaN, NaN]);
  expect(warnings).toEqual([expect.stringMatching(/^1 of the maps' samples/)]);
});

test("maps of different shapes are refused", async () => {
  const maps = [
    { wavelengthNm: 690, mua: row(1, 1) },
    { wavelengthNm: 830, mua: { ...row(1, 1), width: 1, height: 2 } },
  ];
  await expect(unmixHaemoglobinMaps(maps)).rejects.toThrow(/2×1×1 samples at 690 nm and 1×2×1/);
});
