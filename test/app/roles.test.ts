import { describe, expect, test } from "vitest";
import { withoutItems, withoutRole, withRole } from "../../src/app/project/edits.js";
import { keptFolder, madeFile } from "../../src/app/project/files.js";
import { oxygenWork, tomographyWork, unmixWork } from "../../src/app/project/jobs.js";
import { exportJob } from "../../src/app/worker/outputs.js";
import { renderThumbnail } from "../../src/figures/index.js";
import { encodeSnirf } from "../../src/io/index.js";
import { buildPhu } from "../support/counter-files.js";
import { dot, simulate, squareSetup } from "../support/dot-jobs.js";
import { runInMemory, type Files } from "../support/jobs.js";
import { uniformStackFile } from "../support/stack-files.js";
import { CONTEXT, Desk, imageFile, regionsOf, STACK_SETTINGS, timeTable } from "./desk.js";

const STACK = uniformStackFile(40);
const CURVES = timeTable("time_ns", 0.05, "s1d2", "s2d1");
const CURVE = timeTable("time_ns", 0.05, "counts");
const DECAYS = timeTable("time_us", 5, "cap 1", "cap 2");
const CALIBRATION = "pO2 (mmHg),Lifetime (us)\n0,637\n20,109\n40,59.5\n80,31.2\n160,16";

const stacks = (...names: string[]) => Object.fromEntries(names.map((name) => [name, STACK]));
const inFolder = (folder: string, files: Files) =>
  Object.fromEntries(
    Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]),
  );
const frames = (count = 4) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`phase_${at}.tif`, imageFile(200 + at)]),
  );

describe("guesses", () => {
  test("go by whole words, and never by a file's ending", async () => {
    const timesNs = Float64Array.from({ length: 20 }, (_, bin) => 0.05 * (bin + 1));
    const snirf = await encodeSnirf(
      { timesNs, pairs: [{ source: 1, detector: 1 }], values: timesNs.map((ns) => 1 / ns) },
      { sourcesMm: [[0, 0, 0]], detectorsMm: [[20, 0, 0]], wavelengthNm: 690 },
    );
    const desk = await Desk.with({
      "arm.snirf": snirf,
      "homogeneous.csv": CURVES,
      "inhomogeneous.csv": CURVES,
      "non-homogeneous.csv": CURVES,
      "myIRF690.csv": CURVE,
      "choroid.tif": imageFile(1),
    });
    expect(desk.roles).toEqual({
      "arm.snirf": "tomography input",
      "homogeneous.csv": "tomography reference",
      "inhomogeneous.csv": "tomography input",
      "non-homogeneous.csv": "tomography input",
      "myIRF690.csv": "tomography irf",
    });
  });

  test("cover point decays with their response, positions and survey", async () => {
    const desk = await Desk.with({
      "capillaries.csv": DECAYS,
      "irf.csv": timeTable("time_us", 1, "counts"),
      "where.csv": "name,x,y\ncap 1,3,4\ncap 2,20,9",
      "survey.tif": imageFile(9),
      "dark.tif": imageFile(100),
    });
    expect(desk.roles).toEqual({
      "capillaries.csv": "oxygen input",
      "irf.csv": "oxygen irf",
      "where.csv": "oxygen points",
      "survey.tif": "oxygen survey",
    });
  });

  test("take a counter's curves, and a table whose time has no unit, as decays", async () => {
    const counts = Uint32Array.from({ length: 64 }, (_, bin) => 1e4 * 0.9 ** bin);
    const phu = buildPhu([counts], 1e-10);
    const desk = await Desk.with({ "dye.phu": phu, "irf.phu": phu });
    expect(desk.roles).toEqual({ "dye.phu": "oxygen input", "irf.phu": "oxygen irf" });
    await desk.open({
      "bare.csv": timeTable("time", 5, "counts"),
      "weights.csv": "day,grams\n1,200\n2,210",
    });
    expect(desk.project.oxygen).toMatchObject({
      paths: ["bare.csv", "dye.phu"],
      shown: "bare.csv",
    });
  });

  test("let a response follow its curve to the screen that the user chooses", async () => {
    const desk = await Desk.with({ "arm.asc": CURVE, "irf.asc": CURVE });
    expect(desk.roles["irf.asc"]).toBe("oxygen irf");
    desk.edit((now) => withRole(now, "arm.asc", { screen: "tomography", slot: "input" }));
    expect(desk.roles).toEqual({ "arm.asc": "tomography input", "irf.asc": "tomography irf" });
  });

  test("make a series of curves one job", async () => {
    const run = Object.fromEntries([1, 2, 10].map((at) => [`run_${at}.asc`, CURVE]));
    const desk = await Desk.with(inFolder("cuff", run));
    desk.type({ distance: "30mm", index: "1.4", series: "true" }, "tomography");
    expect(tomographyWork(desk.project, "fit")?.job.inputs).toEqual(
      Object.keys(inFolder("cuff", run)),
    );
  });

  test("fit a table of lifetimes, unless stacks need it as their probe", async () => {
    const desk = await Desk.with({ "batch7.csv": CALIBRATION });
    expect(desk.roles).toEqual({ "batch7.csv": "probe input" });
    expect((await desk.open(stacks("eye.tif"))).roles["batch7.csv"]).toBe("oxygen probe");
    await desk.open({ "dye.yaml": "tau0: 637us\nkq: 381" });
    expect(desk.roles).toMatchObject({ "batch7.csv": "probe input", "dye.yaml": "oxygen probe" });
  });

  test("take a stack that is called just blank as the blank", async () => {
    const desk = await Desk.with(stacks("Blank_2.tif", "eye.tif"));
    expect(desk.roles).toEqual({ "Blank_2.tif": "oxygen blank", "eye.tif": "oxygen input" });
  });

  test.each(["rat2_blank.tif", "ref-blank.tif", "blank_screen.tif"])(
    "leave %s to the user, unless it is alone",
    async (name) => {
      const desk = await Desk.with(stacks(name));
      expect(desk.roles).toEqual({ [name]: "oxygen input" });
      expect((await desk.open(stacks("eye.tif"))).roles).toEqual({ "eye.tif": "oxygen input" });
      expect(desk.project.questions).toEqual([{ screen: "oxygen", slot: "blank", paths: [name] }]);
    },
  );

  test("name the dark frame that is used, and use none of two that are alike", async () => {
    const desk = await Desk.with({
      ...stacks("eye.tif"),
      "dark-old.tif": imageFile(9),
      "dark.tif": imageFile(100),
    });
    expect(desk.project.oxygen.settings.dark).toBe("dark.tif");
    expect(desk.said).toEqual([
      "dark.tif is used as “Dark level or frame”.",
      "dark-old.tif is open, but not used.",
    ]);

    const other = await Desk.with(
      { ...stacks("eye.tif"), "dark1.tif": imageFile(9) },
      { "dark2.tif": imageFile(100) },
    );
    expect(other.project.oxygen.settings).toEqual({});
    expect(other.said.join(" ")).toMatch(
      /^dark1.tif is no longer used .* dark1.tif or dark2.tif could serve/,
    );
  });

  test("leave a stack's dark twin to the user, and take no volume of labels for a stack", async () => {
    const desk = await Desk.with(stacks("eye.tif", "eye-dark.tif", "rat_dark.tif", "regions.tif"));
    expect(desk.roles).toEqual({ "eye.tif": "oxygen input", "rat_dark.tif": "oxygen input" });
    expect(desk.project.questions).toMatchObject([{ slot: "dark", paths: ["eye-dark.tif"] }]);
  });

  test("do not lay one animal's mask on another", async () => {
    const desk = await Desk.with({
      ...stacks("rats/a/eye.tif", "rats/b/eye.tif"),
      "rats/a/mask.tif": imageFile(1),
    });
    expect(desk.project.oxygen.settings).toEqual({});
    expect(desk.project.questions).toMatchObject([{ slot: "mask", paths: ["rats/a/mask.tif"] }]);
  });

  test.each([
    ["day/reference.tif", ["day/eye.tif", "day/later/eye.tif"], true],
    ["reference.tif", ["a.tif", "b.tif"], true],
    ["reference.tif", ["day1/eye.tif", "day2/eye.tif"], true],
    ["calibration/reference.tif", ["eye.tif", "day1/eye.tif"], true],
    ["day1/calibration/reference.tif", ["day1/rat/eye.tif"], true],
    ["day1/reference.tif", ["day1/eye.tif", "day2/eye.tif"], false],
    ["day1/reference.tif", ["day1/eye.tif", "day10/eye.tif"], false],
    ["day1/reference.tif", ["day1/eye.tif", "eye.tif"], false],
    ["reference.tif", ["eye.tif", "day2/eye.tif"], false],
    ["day1/calibration/reference.tif", ["day1/eye.tif", "day2/eye.tif"], false],
    ["day1/calibration/reference.tif", ["day2/eye.tif"], false],
  ])("let %s serve %j: %s", async (path, inputs, serves) => {
    const { project } = await Desk.with(stacks(path, ...inputs));
    expect(project.oxygen.settings).toEqual(serves ? { reference: path } : {});
    expect(project.questions).toMatchObject(serves ? [] : [{ slot: "reference", paths: [path] }]);
  });

  test.each([
    ["a folder of frames", inFolder("frames", frames())],
    ["a study", inFolder("rats", { ...stacks("a.tif"), "study.csv": "stack\na.tif" })],
  ])("do not lay one day's files on %s", async (_, other) => {
    const day = { ...stacks("eye.tif", "reference.tif", "blank.tif"), "dark.tif": imageFile(100) };
    const desk = await Desk.with(inFolder("day1", day), other);
    const asked = () => desk.project.questions.map(({ slot }) => slot).sort();
    expect([desk.project.oxygen.settings, asked()]).toEqual([{}, ["blank", "dark", "reference"]]);
    desk.edit((now) => withoutRole(now, "day1/eye.tif"));
    expect([desk.project.oxygen.settings, asked()]).toEqual([{}, ["blank", "dark", "reference"]]);
  });

  test("do not lay one day's response, reference or setup on another's curves", async () => {
    const day = { "arm.csv": CURVES, "ref.csv": CURVES, "irf.csv": CURVE, "a.json": squareSetup() };
    const desk = await Desk.with(inFolder("day1", day));
    expect(Object.keys(desk.roles)).toHaveLength(4);
    await desk.open({ "day2/arm.csv": CURVES });
    expect(Object.keys(desk.roles)).toEqual(["day1/arm.csv", "day2/arm.csv"]);
    expect(desk.project.questions).toHaveLength(3);
  });

  test("leave a setup's maps to the setup", async () => {
    const setup = JSON.parse(squareSetup());
    const masked = JSON.stringify({ ...setup, domain: { ...setup.domain, mask: "mask.tif" } });
    const desk = await Desk.with(
      { "mask.tif": imageFile(1) },
      { "setup.json": masked, "arm.csv": CURVES },
    );
    expect(desk.roles).toEqual({ "arm.csv": "tomography input", "setup.json": "tomography setup" });
    expect(tomographyWork(desk.project, "fit")?.files).toHaveLength(3);
  });
});

describe("a folder", () => {
  test("has its stacks placed beside a photograph, a cut-short file and notes", async () => {
    const data = Float32Array.from({ length: 300 * 200 }, (_, at) => (at * at) % 251);
    const drawing = { range: [0, 250], colourMap: "magma", size: 300 } as const;
    const desk = await Desk.with(
      inFolder("day", {
        ...stacks("rat1.tif", "rat2.tif"),
        "rat3.tif": STACK.slice(0, 3000),
        "bench.png": await renderThumbnail({ data, width: 300, height: 200 }, drawing),
        "overview.tif": imageFile(5, 0, 900, 900),
        "notes.txt": "Rat 3 woke up.",
        "blood gas.csv": timeTable("time_s", 60, "po2"),
      }),
    );
    expect(desk.roles).toEqual({ "day/rat1.tif": "oxygen input", "day/rat2.tif": "oxygen input" });
    expect(desk.kinds).toMatchObject({ "day/rat3.tif": "unreadable", "day/bench.png": "image" });
    expect(desk.said.join()).toContain("day/rat3.tif");
  });

  test("of frames is one stack, beside its dark frame and its mask", async () => {
    const desk = await Desk.with(
      inFolder("eye", {
        ...frames(),
        "dark.tif": imageFile(100),
        "mask.tif": imageFile(1, 0, 64, 48),
      }),
    );
    expect(desk.roles).toEqual({
      eye: "oxygen input",
      "eye/dark.tif": "oxygen dark",
      "eye/mask.tif": "oxygen mask",
    });
    desk.edit((now) => withoutItems(now, ["eye"]));
    expect(desk.session.files.map(({ path }) => path)).toEqual(["eye/dark.tif", "eye/mask.tif"]);
  });

  test("of numbered stacks and masks is no stack itself", async () => {
    const masks = Object.fromEntries([1, 2, 3].map((at) => [`mask${at}.tif`, imageFile(1)]));
    const desk = await Desk.with(
      inFolder("rats", { ...stacks("rat1.tif", "rat2.tif", "rat3.tif"), ...masks }),
    );
    expect(Object.keys(desk.roles)).toEqual(["rats/rat1.tif", "rats/rat2.tif", "rats/rat3.tif"]);
  });

  test("of lumitau's own results is one item, and spoils no guess", async () => {
    const job = { command: "oxygen", inputs: ["eye.tif"], settings: STACK_SETTINGS };
    const { files } = await runInMemory(job, stacks("eye.tif"));
    const desk = await Desk.with(
      inFolder("day", { ...stacks("eye.tif"), ...inFolder("out", files) }),
    );
    expect(desk.kinds).toEqual({ "day/eye.tif": "stack", "day/out": "result" });
    expect(desk.roles).toEqual({ "day/eye.tif": "oxygen input" });
    expect((await Desk.with(files)).roles).toEqual({});
  });

  test("of fits at several wavelengths can be unmixed", async () => {
    const inputs = {
      "setup.json": squareSetup(),
      "arm.csv": await simulate(squareSetup(), { photons: "1e6" }),
    };
    const desk = new Desk();
    for (const nm of [690, 830]) {
      const { files } = await dot("fit setup.json arm.csv", inputs, { wavelength: `${nm}nm` });
      await desk.open(inFolder(`fit-${nm}`, files));
    }
    expect(desk.roles).toEqual({ "fit-690": "unmix input", "fit-830": "unmix input" });
    const { summary } = await exportJob(unmixWork(desk.project)!, CONTEXT);
    expect(summary.inputs).toEqual(["fit-690", "fit-830"]);
  });
});

describe("a choice", () => {
  test("moves a guessed stack out of the batch and off the screen", async () => {
    const desk = await Desk.with(stacks("cuvette.tif", "eye.tif"));
    expect(desk.project.oxygen.shown).toBe("cuvette.tif");
    desk.type({ reference: "cuvette.tif" });
    expect(desk.project.oxygen).toMatchObject({ paths: ["eye.tif"], shown: "eye.tif" });
    desk.type({ blank: "cuvette.tif" });
    expect(desk.project.oxygen.settings).toEqual({ blank: "cuvette.tif" });
  });

  test("beats the files that come later", async () => {
    const desk = (await Desk.with(stacks("eye.tif"))).type(STACK_SETTINGS);
    const before = await regionsOf(oxygenWork(desk.project));
    await desk.open({
      "dark.tif": imageFile(300),
      "probe.yaml": "tau0: 300us\nkq: 200",
      ...stacks("reference.tif"),
    });
    expect(await regionsOf(oxygenWork(desk.project))).toBe(before);
  });

  test("of None keeps the role empty", async () => {
    const desk = await Desk.with({
      ...stacks("eye.tif"),
      "mask.tif": imageFile(1),
      "mask-old.tif": imageFile(1),
    });
    desk.edit((now) => withoutRole(now, "mask.tif"));
    expect(desk.roles).toEqual({ "eye.tif": "oxygen input" });
  });

  test("to run anyway holds only for the files that it was made for", async () => {
    const desk = (await Desk.with(stacks("a.tif"))).type({ frequency: "1600Hz", force: "true" });
    expect(desk.project.oxygen.settings.force).toBe("true");
    const again = await Desk.with(await desk.saved(), stacks("a.tif"));
    expect(again.project.oxygen.settings.force).toBe("true");
    expect((await again.open(stacks("a.tif"))).project.oxygen.settings).toEqual({
      frequency: "1600Hz",
    });
    expect((await desk.open(stacks("b.tif"))).project.oxygen.settings).toEqual({
      frequency: "1600Hz",
    });
  });
});

test.each([
  ["rat2/curves.csv", "rat2-curves-690-image"],
  ["other/rat1/curves.csv", "rat1-curves-690-image-2"],
  ["curves.csv", "curves-690-image-2"],
])("a result of %s is kept as %s, in the place of no other", (input, folder) => {
  const open = ["rat1-curves-690-image", "Curves-690-image"];
  const files = open.map((name) => madeFile(`${name}/summary.json`, ""));
  expect(keptFolder("curves-690-image", input, files)).toBe(folder);
});
