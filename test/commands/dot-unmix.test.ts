import { expect, test } from "vitest";
import { sourceFromBytes } from "../../src/io/source.js";
import { encodeTiff } from "../../src/io/tiff/writer.js";
import { readVolume } from "../../src/io/volume.js";
import { BREAST, mixtureMua, SEVEN_WAVELENGTHS_NM, tissueMua } from "../support/haemoglobin.js";
import { runInMemory, type Files } from "../support/jobs.js";

const unmix = (inputs: string[], files: Files, settings = {}) =>
  runInMemory({ command: "dot unmix", inputs, settings }, files);

const inFolder = (folder: string, files: Files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]),
  );

const INCLUSION = { center: [10, 18], radius: 5, hbo: 24, hbr: 36 };
const OPTODES = [
  [8, 0],
  [22, 0],
  [30, 8],
  [30, 22],
  [22, 30],
  [8, 30],
  [0, 22],
  [0, 8],
];

function setupAt(wavelengthNm: number, spacing: number, withInclusion = false): string {
  const { hbo, hbr, ...place } = INCLUSION;
  const inclusions = withInclusion
    ? [{ shape: "sphere", ...place, mua: tissueMua(wavelengthNm, hbo, hbr) }]
    : [];
  return JSON.stringify({
    units: { length: "mm", time: "ns" },
    domain: { size: [30, 30], spacing, walls: "closed" },
    medium: { mua: tissueMua(wavelengthNm), musp: 750 / wavelengthNm, n: 1.4, inclusions },
    optodes: OPTODES,
    time: { step: 0.04, count: 40 },
  });
}

/** Simulates two wavelengths on a finer grid than `command` uses, and unmixes its results. */
async function unmixSimulated(command: string, withInclusion: boolean) {
  const results: Files = {};
  for (const nm of [690, 830]) {
    const settings = { photons: "1e6", seed: String(nm) };
    const { files } = await runInMemory(
      { command: "dot simulate", inputs: ["true.json"], settings, out: "curves.csv" },
      { "true.json": setupAt(nm, 0.5, withInclusion) },
    );
    const result = await runInMemory(
      { command, inputs: ["guess.json", "curves.csv"], settings: { wavelength: `${nm}nm` } },
      { "guess.json": setupAt(750, 1), "curves.csv": Object.values(files)[0] },
    );
    Object.assign(results, inFolder(`at-${nm}`, result.files));
  }
  return unmix(["at-830", "at-690"], results, { water: "70%" });
}

test("simulated curves give the total within 5% and the saturation within 3 points", async () => {
  const { summary, files } = await unmixSimulated("dot fit", false);
  const { hbt, sto2 } = summary.bulk as Record<string, number>;
  expect(Math.abs(hbt / 60 - 1)).toBeLessThan(0.05);
  expect(Math.abs(sto2 - 70)).toBeLessThan(3);
  expect(summary.warnings).toEqual([]);
  expect(files["regions.csv"].toString()).toMatch(
    /^region,hbo_um,hbo_se_um,.*,sto2_se_percent\nbulk,4/,
  );
});

test("an inclusion with lower saturation shows in the map", async () => {
  const { files } = await unmixSimulated("dot reconstruct", true);
  const { data, width } = await readVolume(sourceFromBytes("sto2.tif", files["sto2.tif"]));
  expect(data[INCLUSION.center[1] * width + INCLUSION.center[0]]).toBeLessThan(52);
  expect(Math.abs(data[9 * width + 22] - 70)).toBeLessThan(4);
});

/** A small reconstruction whose second region has 40% saturation. */
function image(
  wavelengthNm: number,
  { mm = 1, ...changes }: { mm?: number; [field: string]: unknown } = {},
  muaPerMm = [tissueMua(wavelengthNm), tissueMua(wavelengthNm, 24, 36)],
): Files {
  const [outside, inside] = muaPerMm.map((mua) => mua * mm);
  const volume = (...values: number[]) =>
    encodeTiff({ data: Float32Array.from(values), width: 2, height: 2, depth: 2 });
  const summary = {
    command: "dot reconstruct",
    units: { length: mm === 1 ? "mm" : "cm", time: "ns" },
    wavelengthNm,
    bulk: { mua: outside, muaSd: outside / 100 },
    grid: { origin: [0, 0, 0], spacing: 2 / mm, shape: [2, 2, 2] },
    regions: [{ name: "=tumour", label: 1, samples: 1, mua: inside }],
    ...changes,
  };
  return {
    "summary.json": JSON.stringify(summary),
    "mua.tif": volume(inside, NaN, ...Array<number>(6).fill(outside)),
    "sensitivity.tif": volume(...Array<number>(8).fill(1)),
  };
}

const with690 = (other: Files) =>
  unmix(["a", "b/summary.json"], { ...inFolder("a", image(690)), ...inFolder("b", other) });

test("results in mm and in cm are unmixed together, with their regions and warnings", async () => {
  const { summary, files } = await with690(image(830, { mm: 10, warnings: ["A dead fibre."] }));
  expect(summary).toMatchObject({
    bulk: {
      hbo: expect.closeTo(42, 6),
      hbr: expect.closeTo(18, 6),
      sto2Sd: expect.closeTo(0.62, 2),
    },
    regions: [{ hbt: expect.closeTo(60, 6), sto2: expect.closeTo(40, 6) }],
    warnings: ["b: A dead fibre."],
  });
  const { data } = await readVolume(sourceFromBytes("sto2.nii", files["sto2.nii"]));
  expect([...data.subarray(0, 3)]).toEqual([expect.closeTo(40, 3), NaN, expect.closeTo(70, 3)]);
  expect(files["regions.csv"].toString()).toContain("'=tumour");
});

test("a result's warnings keep their codes, and the summary names options by their flags", async () => {
  const warning = { code: "time-offset", severity: "warning", values: { offsetNs: 0.04 } };
  const message = "Set --shift to fit.";
  const { summary } = await with690(
    image(830, { warnings: [message], findings: [{ ...warning, option: "shift", message }] }),
  );
  expect(summary.findings).toEqual([
    { ...warning, subjects: ["b"], message: `b: ${message}` },
    {
      code: "water-assumed",
      severity: "note",
      option: "water",
      values: expect.objectContaining({ waterShare: 0.7 }),
      message: summary.notes[0],
    },
  ]);
  expect(summary.notes[0]).toContain("(--water)");
});

test("regions that differ are left out", async () => {
  const { summary } = await with690(image(830, { regions: [] }));
  expect(summary).toMatchObject({
    regions: [],
    warnings: [expect.stringMatching(/same --regions/)],
  });
});

test.each([
  [{ wavelengthNm: null }, /^b: .*no wavelength.*--wavelength/],
  [{ wavelengthNm: 690 }, /given twice/],
  [{ wavelengthNm: 692 }, /cannot separate/],
  [{ grid: { origin: [0, 1, 0], spacing: 2, shape: [2, 2, 2] } }, /grids differ.*from \(0, 1, 0\)/],
  [{ grid: { origin: [0, 0, 0], spacing: 1, shape: [2, 2, 2] } }, /grids differ.*1 mm apart/],
  [{ grid: { origin: [0, 0], spacing: 2, shape: [2, 2] } }, /grids differ/],
  [{ grid: undefined, command: "dot fit" }, /b is a bulk fit/],
  [{ settings: { unknowns: "musp" } }, /--unknowns musp/],
  [{ command: "oxygen" }, /another command's result/],
  [{ acquisitions: [] }, /This is a batch/],
  [{ courses: [] }, /This is a time course/],
  [{ formatVersion: 2 }, /formatVersion 2/],
])("a result with %j is refused", async (changes, message) => {
  await expect(with690(image(830, changes))).rejects.toThrow(message);
});

test("a folder with no summary is refused", async () => {
  await expect(with690({ "notes.txt": "" })).rejects.toThrow(/no summary\.json here/);
});

const ALL = { absorbers: "haemoglobin,water,lipid,collagen" };
const TUMOUR = { hbo: 30, hbr: 20, water: 600, lipid: 200, collagen: 120 };

function unmixSeven(resultAt: (wavelengthNm: number) => Files, settings: object) {
  const folders = SEVEN_WAVELENGTHS_NM.map((nm) => inFolder(`at-${nm}`, resultAt(nm)));
  const inputs = SEVEN_WAVELENGTHS_NM.map((nm) => `at-${nm}`);
  return unmix(inputs, Object.assign({}, ...folders) as Files, settings);
}

const near = (values: Record<string, number>) =>
  Object.fromEntries(Object.entries(values).map(([name, x]) => [name, expect.closeTo(x, 4)]));

test("water, lipid and collagen reach the summary, the table, the maps and the report", async () => {
  const { summary, files } = await unmixSeven(
    (nm) => image(nm, {}, [mixtureMua(nm, BREAST), mixtureMua(nm, TUMOUR)]),
    ALL,
  );
  expect(summary).toMatchObject({
    bulk: { ...near(BREAST), collagenSd: expect.any(Number) },
    regions: [near(TUMOUR)],
    findings: [],
  });
  expect(summary.settings).not.toHaveProperty("water");
  expect(files["regions.csv"].toString()).toMatch(/,water_mg_per_cm3,water_se_mg_per_cm3,lipid_/);
  const { data } = await readVolume(sourceFromBytes("lipid.tif", files["lipid.tif"]));
  expect([...data.subarray(0, 3)]).toEqual([expect.closeTo(200, 2), NaN, expect.closeTo(600, 2)]);
  expect(files["report.html"].toString()).toMatch(/Bulk collagen[^]*Politecnico/);
});

test("where the spectra misfit, maps and regions still agree with the bulk", async () => {
  const muaAt = (nm: number) => mixtureMua(nm, BREAST) * (nm === 905 ? 1.04 : 1);
  const { summary, files } = await unmixSeven((nm) => image(nm, {}, [muaAt(nm), muaAt(nm)]), ALL);
  const { lipid } = summary.bulk as Record<string, number>;
  expect(summary.regions).toMatchObject([near({ lipid })]);
  const { data } = await readVolume(sourceFromBytes("lipid.tif", files["lipid.tif"]));
  expect(data[0]).toBeCloseTo(lipid, 2);
});

test.each(["lipid", ALL.absorbers])("images of lard are unmixed as %s", async (absorbers) => {
  const lard = (nm: number) => mixtureMua(nm, { lipid: 900 });
  const { summary, files } = await unmixSeven((nm) => image(nm, {}, [lard(nm), lard(nm)]), {
    absorbers,
  });
  expect(summary.bulk).toMatchObject(near({ lipid: 900 }));
  expect("sto2.png" in files).toBe(absorbers !== "lipid");
});

/** A fit whose layers have these µM of HbO2 and Hb. */
function layered(wavelengthNm: number, ...amounts: [number, number][]): Files {
  const layers = amounts.map((each) => ({ mua: tissueMua(wavelengthNm, ...each), muaSd: 1e-4 }));
  const settings = { layersMm: 10 };
  return image(wavelengthNm, {
    command: "dot fit",
    grid: undefined,
    regions: [],
    layers,
    settings,
  });
}

const unmixTwo = (a: Files, b: Files) =>
  unmix(["a", "b"], { ...inFolder("a", a), ...inFolder("b", b) });

test("each layer is unmixed and judged", async () => {
  const [a, b] = [690, 830].map((nm) => layered(nm, [30, 10], [70, -10]));
  const { summary, files } = await unmixTwo(a, b);
  expect(summary).toMatchObject({
    layers: [{ ...near({ hbt: 40, sto2: 75 }), hboSd: expect.closeTo(0.5, 1) }, near({ hbo: 70 })],
    warnings: [expect.stringMatching(/^layer 2: .*no blood has/)],
  });
  expect(files["regions.csv"].toString()).toMatch(
    /\nbulk,42,.*\nlayer 1,30,0\.\d+,.*\nlayer 2,70,/,
  );
});

test.each([
  ["number", { layers: [] }],
  ["thickness", { settings: { layersMm: 12 } }],
])("layers that differ in %s are left out", async (_, changes) => {
  const [a, b] = [690, 830].map((nm) => layered(nm, [30, 10], [42, 18]));
  const changed = { ...(JSON.parse(b["summary.json"] as string) as object), ...changes };
  const { summary } = await unmixTwo(a, { "summary.json": JSON.stringify(changed) });
  expect(summary).not.toHaveProperty("layers");
  expect(summary.warnings).toEqual([expect.stringMatching(/same --layers/)]);
});

test.each([
  [{ absorbers: "haemoglobin,fat" }, /--absorbers: "fat" is not one of/],
  [{ ...ALL, water: "0.7" }, /--water fixes the water, but --absorbers/],
])("%j is an error", async (settings, message) => {
  await expect(unmixSeven((nm) => image(nm), settings)).rejects.toThrow(message);
});
