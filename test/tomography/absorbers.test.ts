import { deviation, mean, range } from "d3-array";
import { randomNormal } from "d3-random";
import { expect, test } from "vitest";
import { seededUniform } from "../../src/core/random.js";
import { unmixHaemoglobin, unmixHaemoglobinMaps, type Absorber } from "../../src/index.js";
import { prepareHaemoglobinChanges } from "../../src/tomography/absorbers/changes.js";
import { bloodSpectraAt, type Spectra } from "../../src/tomography/absorbers/spectra.js";
import { BREAST, mixtureMua, SEVEN_WAVELENGTHS_NM, tissueMua } from "../support/haemoglobin.js";

const ALL = ["haemoglobin", "water", "lipid", "collagen"] as const;

const measured = (amounts: Partial<Spectra>, wavelengths = SEVEN_WAVELENGTHS_NM) =>
  wavelengths.map((wavelengthNm) => ({ wavelengthNm, mua: mixtureMua(wavelengthNm, amounts) }));

const near = (values: Record<string, number>, digits = 6) =>
  Object.fromEntries(Object.entries(values).map(([name, x]) => [name, expect.closeTo(x, digits)]));

const codesOf = ({ findings }: { findings: { code: string }[] }) =>
  findings.map(({ code }) => code);

test("μa that were worked out from the published table give the tissue back", () => {
  const mua = [0.00827856, 0.00464469, 0.00460978, 0.01024794, 0.01579885, 0.01812246, 0.00937317];
  const result = unmixHaemoglobin(
    [636, 686, 786, 906, 930, 976, 1060].map((wavelengthNm, i) => ({ wavelengthNm, mua: mua[i] })),
    { absorbers: ALL },
  );
  expect(result).toMatchObject({ ...near({ ...BREAST, hbt: 16, sto2: 75 }, 1), findings: [] });
});

test("haemoglobin alone warns of the lipid or collagen that could pass for it", () => {
  const unfitted = (amounts: Partial<Spectra>, wavelengths: number[]) =>
    unmixHaemoglobin(measured({ water: 700, ...amounts }, wavelengths), { force: true })
      .findings.filter(({ code }) => code === "absorber-unfitted")
      .map(({ values }) => values.absorber);
  expect(unfitted({ hbo: 15, hbr: 5, lipid: 500 }, [690, 930])).toContain("lipid");
  expect(unfitted({ hbo: 12, hbr: 4 }, [690, 830])).toEqual(["collagen"]);
  expect(unfitted({ hbo: 42, hbr: 18 }, [690, 830])).toEqual([]);
});

test.each<[Absorber[], Partial<Spectra>, number | undefined, Partial<Spectra>]>([
  [["lipid"], { lipid: 900 }, undefined, {}],
  [["lipid", "water"], { lipid: 700, water: 200 }, undefined, {}],
  [["collagen"], { collagen: 200 }, 0.8, { water: 800 }],
  [["haemoglobin", "lipid"], { hbo: 42, hbr: 18, lipid: 150 }, undefined, { water: 700 }],
])("%j are fitted without the rest", (absorbers, fitted, water, assumed) => {
  const result = unmixHaemoglobin(measured({ ...fitted, ...assumed }), { absorbers, water });
  expect(result).toMatchObject({ ...near(fitted), warnings: [] });
  expect("hbt" in result).toBe("hbo" in fitted);
  expect(codesOf(result)).toEqual("water" in fitted ? [] : ["water-assumed"]);
});

test("lard is not refused for its haemoglobin, and gets no saturation", () => {
  const noise = randomNormal.source(seededUniform(2))(0, 2e-5);
  const results = range(20).map(() =>
    unmixHaemoglobin(
      measured({ lipid: 900 }).map((each) => ({
        ...each,
        mua: each.mua + noise(),
        muaError: 2e-5,
      })),
      { absorbers: ALL },
    ),
  );
  expect(mean(results, ({ lipid }) => lipid)).toBeCloseTo(900, -0.5);
  const absent = results.filter((result) => codesOf(result).includes("haemoglobin-absent"));
  expect(absent.length).toBeGreaterThan(14);
  expect(absent.filter(({ sto2 }) => !Number.isNaN(sto2))).toEqual([]);
});

test("the spectra for haemoglobin alone have no step at 1000 nm", () => {
  for (const name of ["hbo", "hbr", "water"] as const) {
    const steps = range(995, 1030, 0.01).map((nm) =>
      Math.abs(bloodSpectraAt(nm + 0.01)[name] / bloodSpectraAt(nm)[name] - 1),
    );
    expect(Math.max(...steps)).toBeLessThan(5e-4);
  }
});

// Chance misfit widens an error bar and never narrows one, so they err on the wide side.
test.each([
  ["unequal errors", [1, 5, 1, 1, 10, 2, 1, 1, 8, 1], 0, 0.85],
  ["a scatter beyond the errors", [1, 5, 1, 1, 10, 2, 1, 1, 8, 1], 20, 0.7],
])("error bars follow from %s", (_, errors, scatter, least) => {
  const noise = randomNormal.source(seededUniform(1))(0, 1e-5);
  const exact = measured(BREAST, [635, 670, 690, 785, 830, 905, 930, 975, 1030, 1060]);
  const results = range(400).map(() =>
    unmixHaemoglobin(
      exact.map((each, i) => ({
        ...each,
        mua: each.mua + noise() * Math.hypot(errors[i], scatter),
        muaError: 1e-5 * errors[i],
      })),
      { absorbers: ALL },
    ),
  );
  for (const name of ["hbt", "sto2", "water", "lipid", "collagen"] as const) {
    const stated = Math.sqrt(mean(results, (result) => result.errors[name] ** 2)!);
    const ratio = deviation(results, (result) => result[name])! / stated;
    expect(ratio, name).toBeGreaterThan(least);
    expect(ratio, name).toBeLessThan(1.1);
  }
});

test("a wavelength with a large error hardly counts", () => {
  const good = measured(BREAST).map((each) => ({ ...each, muaError: 1e-5 }));
  const poor = { wavelengthNm: 1030, mua: 1.3 * mixtureMua(1030, BREAST), muaError: 0.003 };
  const result = unmixHaemoglobin([...good, poor], { absorbers: ALL });
  expect(result).toMatchObject({ ...near(BREAST, 0), warnings: [] });
});

test("haemoglobin alone weighs all wavelengths alike", () => {
  const entries = [690, 760, 830].map((wavelengthNm, i) => ({
    wavelengthNm,
    mua: tissueMua(wavelengthNm) + 1e-4 * i,
  }));
  const stated = entries.map((each, i) => ({ ...each, muaError: 1e-5 * 10 ** i }));
  expect(unmixHaemoglobin(stated).hbo).toBe(unmixHaemoglobin(entries).hbo);
});

test("an absorber that was left out is named, and widens the errors", () => {
  const entries = measured(BREAST).map((each) => ({ ...each, muaError: 1e-5 }));
  const result = unmixHaemoglobin(entries, { absorbers: ["haemoglobin", "water"] });
  expect(result.findings).toContainEqual(
    expect.objectContaining({
      code: "spectrum-misfit",
      option: "absorbers",
      values: expect.objectContaining({ omitted: "lipid" }),
    }),
  );
  expect(Math.abs(result.water - BREAST.water)).toBeLessThan(3 * result.errors.water);
});

test.each<[readonly Absorber[], number[], RegExp]>([
  [ALL, [690, 830, 930, 975], /HbO2, Hb, water, lipid and collagen needs μa at five or more/],
  [ALL, [660, 690, 760, 785, 830, 850], /cannot separate .*water.*lipid.*930 nm for lipid/],
  [["haemoglobin", "water"], [690, 760, 830], /cannot separate HbO2.* water/],
  [["water", "lipid"], [690, 830], /cannot separate water from lipid/],
  [["lipid"], [690, 830], /cannot measure lipid/],
])("%j at %j nm are refused", (absorbers, wavelengths, message) => {
  expect(() => unmixHaemoglobin(measured(BREAST, wavelengths), { absorbers })).toThrow(message);
});

test.each([
  [{ absorbers: ["water"], water: 0.7 }, /`water` fixes the water, but `absorbers`/],
  [{ absorbers: [] }, /one or more of haemoglobin, water/],
  [{ absorbers: "lipid" }, /must be a list/],
  [{ absorbers: ["fat"] }, /\["fat"\]/],
])("%j is an error", (options, message) => {
  expect(() => unmixHaemoglobin(measured(BREAST), options as object)).toThrow(message);
});

test("concentrations that no tissue has are caught", () => {
  const perCm = measured(BREAST).map((each) => ({ ...each, mua: 10 * each.mua }));
  expect(codesOf(unmixHaemoglobin(perCm, { absorbers: ALL }))).toEqual(["absorbers-high"]);
  const negative = measured({ ...BREAST, lipid: -300 });
  expect(() => unmixHaemoglobin(negative, { absorbers: ALL })).toThrow(/-300 mg\/cm³ of lipid/);
});

test("maps of each absorber are unmixed sample by sample", async () => {
  const samples = [BREAST, { ...BREAST, water: 700, collagen: -5 }, { ...BREAST, lipid: -200 }];
  const maps = SEVEN_WAVELENGTHS_NM.map((wavelengthNm, i) => {
    const data = Float32Array.from(samples, (each) => 10 * mixtureMua(wavelengthNm, each));
    const mua = { data, width: 3, height: 1, depth: 1 };
    return { wavelengthNm, mua, lengthUnit: "cm", muaError: 1e-4 * (i + 1) };
  });
  const result = await unmixHaemoglobinMaps(maps, { absorbers: ALL });
  for (const name of ["hbo", "hbr", "water", "lipid", "collagen"] as const)
    expect([...result[name].data]).toEqual(samples.map((each) => expect.closeTo(each[name], 2)));
  expect(result.warnings).toEqual([expect.stringMatching(/^1 of .* of lipid/)]);
});

test.each([
  [
    [690, 830],
    [2e-5, 4e-5],
  ],
  [
    [690, 760, 830],
    [2e-5, 4e-4, 4e-5],
  ],
])("changes of μa at %j nm give those of haemoglobin, with their errors", (wavelengths, errors) => {
  const convert = prepareHaemoglobinChanges(wavelengths);
  const changes = wavelengths.map((nm) => tissueMua(nm, 44, 17.5) - tissueMua(nm));
  const exact = convert(changes, errors);
  expect(exact).toMatchObject(near({ hbo: 2, hbr: -0.5, hbt: 1.5 }));
  expect(exact.hboSd).toBeLessThan(0.25);
  const noise = randomNormal.source(seededUniform(3))();
  const frames = range(1000).map(() =>
    convert(
      changes.map((change, i) => change + errors[i] * noise()),
      errors,
    ),
  );
  for (const name of ["hbo", "hbr", "hbt"] as const)
    expect(deviation(frames, (frame) => frame[name])! / exact[`${name}Sd`]).toBeCloseTo(1, 0.8);
});

test("changes at wavelengths that are too alike are refused", () => {
  expect(() => prepareHaemoglobinChanges([830, 850])).toThrow(/cannot separate HbO2 from Hb/);
});
