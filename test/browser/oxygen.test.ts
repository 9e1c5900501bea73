import { join } from "node:path";
import { expect, test } from "vitest";
import { writeHdf5 } from "../../src/io/hdf5/file.js";
import { encodeTiff } from "../../src/io/index.js";
import { digitise, oxygenScene, renderPhaseStack } from "../../src/lifetime/phantoms/index.js";
import { folderWith } from "../support/command.js";
import { uniformStackFile } from "../support/stack-files.js";
import { buildWorkbook } from "../support/workbook.js";
import { expectRepeatable, openApp } from "./open-app.js";

/** 60 mmHg on the left, and 30 on the right. */
function halves(width = 80, height = 60) {
  const scene = oxygenScene(width, height, (x) => ({ mmHg: x < width / 2 ? 60 : 30 }));
  return digitise(renderPhaseStack(scene, { snrDb: 35, darkCounts: 100 }));
}

function tiffOf({ frames, ...image }: ReturnType<typeof halves>) {
  return encodeTiff({ ...image, depth: frames });
}

async function openStack(files: Record<string, Uint8Array | string>, ...dropped: string[]) {
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.drop(
    ...(dropped.length > 0 ? dropped : Object.keys(files)).map((name) => join(folder, name)),
  );
  await app.describeStack();
  await app.settled();
  return { app, folder };
}

test("a stack with drawn regions exports what the copied command writes", async () => {
  const { app, folder } = await openStack({ "left eye.tif": tiffOf(halves()) });
  await app.button("Draw a rectangle").click();
  await app.drag([0.1, 0.1], [0.4, 0.5]);
  await app.button("Draw freehand").click();
  await app.drag([0.6, 0.2], [0.9, 0.2], [0.8, 0.9]);
  await app.type({ "Name of Region 1": "artery", "Name of Region 2": "vein ü" });
  await app.type({ "Lowest pO₂": "20" });
  await app.field("Colour map").selectOption("magma");
  await app.settled();
  expect(Math.abs((await app.valueOf(1)) - 60)).toBeLessThan(1);
  expect(Math.abs((await app.valueOf(3)) - 30)).toBeLessThan(1);
  await app.screen.locator("tbody tr").nth(1).locator("td").last().click();
  expect(await app.field("The selected row").locator("dd").last().innerText()).toBe(
    String(24 * 24),
  );

  const exported = await app.exported();
  expect(exported.line).toMatch(
    /--regions drawn-regions.zip .*--colour-range 20,\d+ --colour-map magma/,
  );
  expect(Buffer.from(exported.files["left eye-oxygen/regions.csv"]).toString()).toContain("vein ü");
  await expectRepeatable(folder, exported);
});

test("the map follows the settings, and the keyboard inspects a pixel and places a region", async () => {
  const { app } = await openStack({ "eye.tif": tiffOf(halves()) });
  await app.field("Method").selectOption("rls");
  await app.field("Compare with").selectOption("edge");
  await app.field("Slider for Weight, β").press("End");
  await app.screen.getByText("rls, β 100").waitFor();
  await app.screen.getByText("edge, strength 1").waitFor();

  const map = app.screen.getByRole("application").first();
  for (const key of ["Shift+ArrowRight", "Shift+ArrowRight", "ArrowUp"]) await map.press(key);
  const pixel = app.screen.getByRole("region", { name: "Pixel (60, 29)" });
  expect(Math.abs(parseFloat(await pixel.locator("b").innerText()) - 30)).toBeLessThan(1.5);
  await app.button("Draw an oval").press("Enter");
  await map.press("Enter");
  await app.field("Unit").selectOption("kPa");
  await app.settled();
  expect(Math.abs((await app.valueOf(1)) - 4)).toBeLessThan(0.3);
});

test("a name that is taken gets a number, and a colour range can be moved past its end", async () => {
  const { app } = await openStack({ "eye.tif": tiffOf(halves()) });
  await app.button("Draw a rectangle").click();
  await app.drag([0.1, 0.1], [0.4, 0.5]);
  await app.drag([0.1, 0.6], [0.4, 0.9]);
  await app.type({ "Name of Region 1": "artery", "Name of Region 2": "artery" });
  await app.field("Name of artery 2").waitFor();
  await app.type({ "Lowest pO₂": "100" });
  await app.settled();
  await app.type({ "Highest pO₂": "150" });
  expect((await app.exported()).line).toContain("--colour-range 100,150");
});

test("a broken file or a bad setting is named where it was given, and costs no work", async () => {
  const stack = tiffOf(halves());
  const { app, folder } = await openStack(
    { "eye.tif": stack, "cut.tif": stack.slice(0, 3000) },
    "eye.tif",
  );
  await app.button("Draw a rectangle").click();
  await app.drag([0.1, 0.1], [0.4, 0.5]);
  await app.settled();
  const before = await app.valueOf(1);

  await app.drop(join(folder, "cut.tif"));
  expect(await app.page.getByRole("alert").innerText()).toMatch(/^cut\.tif: /);
  await app.button("Dismiss").click();
  expect(await app.field("Stack").inputValue()).toBe("eye.tif");

  const faultBeside = (label: string) =>
    app.screen
      .locator(".field", { has: app.page.getByLabel(label, { exact: true }) })
      .locator(".fault")
      .innerText();
  await app.choose(join(folder, "cut.tif"), "Open a file for “Mask”");
  expect(await faultBeside("Mask")).toMatch(/^cut\.tif: /);
  expect(await app.screen.locator(".maps").getAttribute("data-status")).toBe("failed");
  expect(await app.button("Export…").isDisabled()).toBe(true);
  await app.field("Mask").selectOption("");
  await app.type({ Frequency: "fast" });
  expect(await faultBeside("Frequency")).toContain('"fast"');
  await app.type({ Frequency: "1.6kHz" });
  await app.settled();
  expect(await app.valueOf(1)).toBe(before);
});

test("an HDF5 file and a folder of frames read as the TIFF does", async () => {
  const { data, width, height, frames } = halves();
  const planes = Array.from({ length: frames }, (_, frame) => [
    `frames/phase${frame + 1}.tif`,
    encodeTiff({
      data: data.subarray(frame * width * height, (frame + 1) * width * height),
      width,
      height,
    }),
  ]);
  const hdf5 = await writeHdf5([
    (root) => root.create_dataset({ name: "stack", data, shape: [frames, height, width] }),
  ]);
  const { app, folder } = await openStack(
    { "eye.tif": tiffOf(halves()), "eye.h5": hdf5, ...Object.fromEntries(planes) },
    "eye.tif",
  );
  const expected = await app.valueOf(0);
  for (const name of ["eye.h5", "frames"]) {
    await app.drop(join(folder, name));
    await expect.poll(() => app.field("Stack").inputValue(), { timeout: 60_000 }).toBe(name);
    await app.settled();
    expect(await app.valueOf(0)).toBe(expected);
  }
});

test("several stacks export as the command's batch, and a manifest as its study", async () => {
  const files = {
    "rats/air.tif": uniformStackFile(50),
    "rats/low.tif": uniformStackFile(25),
    "rats/study.csv": "stack,condition\nair.tif,air\nlow.tif,hypoxia\n",
  };
  const { app, folder } = await openStack(files, "rats");
  const study = await app.exported(/^The study/);
  await app.field("Manifest").selectOption("");
  await expectRepeatable(folder, await app.exported(/^All 2/));
  expect(Buffer.from(study.files["lumitau-study/regions.csv"]).toString()).toContain("hypoxia");
  await expectRepeatable(folderWith(files), study);
});

test("companions find their controls by name, but a dark-adapted eye is no dark frame", async () => {
  const dark = encodeTiff({ data: new Uint16Array(64 * 48).fill(100), width: 64, height: 48 });
  const files = {
    "rat_dark.tif": uniformStackFile(30),
    "dark.tif": dark,
    "dye.yaml": "tau0: 637us\nkq: 381\n",
  };
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.drop(...Object.keys(files).map((name) => join(folder, name)));
  await app.type({ Frequency: "1600Hz", "Phase offset (°)": "0" });
  await app.settled();
  const chosen = ["Stack", "Dark level or frame", "Probe file"].map((name) =>
    app.field(name).inputValue(),
  );
  expect(await Promise.all(chosen)).toEqual(Object.keys(files));
  expect(await app.valueOf(0)).toBeCloseTo(30, 0);
});

test("the app asks for the calibration and the waveform at their controls, and finds the blank", async () => {
  const scene = oxygenScene(64, 48, () => ({ mmHg: 40 }));
  const camera = { snrDb: 45, darkCounts: 100, phasesDegrees: [0, 90, 180, 270] };
  const stack = digitise(renderPhaseStack(scene, camera));
  const files = {
    "eye.tif": tiffOf(stack),
    "blank.tif": tiffOf({ ...stack, data: stack.data.map(() => 100) }),
  };
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.drop(...Object.keys(files).map((name) => join(folder, name)));
  await app.type({ Frequency: "1600Hz" });
  await app.screen.getByText("How was the instrument calibrated?").waitFor();
  expect(await app.screen.locator("#oxygen-reference-fault").innerText()).toContain("Phase offset");
  await app.describeStack();
  await app.screen.getByText("What is the instrument's waveform?").waitFor();
  expect(await app.screen.locator("#oxygen-waveform-fault").innerText()).toContain("4 phases");
  await app.field("Waveform").selectOption("sine");
  await app.settled();
  expect(await app.field("Blank stack").inputValue()).toBe("blank.tif");
  expect(await app.valueOf(0)).toBeCloseTo(40, 0);
  await expectRepeatable(folder, await app.exported());
});

test("settings of release 0.1.0 open, and need only the calibration", async () => {
  const settings = {
    frequency: "1600Hz",
    tau0: "637us",
    kq: "381",
    dark: "100",
    "skip-frames": "2,3",
  };
  const oxygen = { paths: ["eye.tif"], shown: "eye.tif", settings, drawn: [], ranges: {} };
  const saved = JSON.stringify({ formatVersion: 1, program: "lumitau app", oxygen });
  const [app, folder] = [
    await openApp(),
    folderWith({ "eye.tif": uniformStackFile(40), "old.json": saved }),
  ];
  await app.drop(join(folder, "old.json"), join(folder, "eye.tif"));
  await app.screen.getByText("How was the instrument calibrated?").waitFor();
  await app.type({ "Phase offset (°)": "0" });
  await app.settled();
  expect(await app.valueOf(0)).toBeCloseTo(40, 0);
});

test("saved settings bring back the same result, and newer ones are refused", async () => {
  const { app, folder } = await openStack({ "eye.tif": tiffOf(halves()) });
  await app.field("Method").selectOption("rls");
  await app.button("Draw an oval").click();
  await app.drag([0.1, 0.1], [0.4, 0.5]);
  const saved = (await app.download("Save settings")).toString();
  const before = await app.exported();

  const again = await openApp();
  const newer = JSON.stringify({ ...JSON.parse(saved), formatVersion: 3 });
  const kept = folderWith({ "settings.json": saved, "newer.json": newer });
  await again.choose(join(kept, "newer.json"));
  expect(await again.page.getByRole("alert").innerText()).toMatch(/^newer\.json: .*3/);
  await again.choose([join(kept, "settings.json"), join(folder, "eye.tif")]);
  await again.settled();
  const after = await again.exported();
  expect(after.line).toBe(before.line);
  expect(after.files["eye-oxygen/regions.csv"]).toEqual(before.files["eye-oxygen/regions.csv"]);
});

test("a series has a time course, and the user's own stack inherits nothing from the example", async () => {
  const app = await openApp();
  await app.button(/^Time series/).click();
  await app.screen.getByRole("img", { name: "Course of pO₂ (mmHg)" }).waitFor();
  await app.settled();
  expect(await app.screen.locator(".remarks .warning").count()).toBe(0);
  const first = await app.valueOf(1);
  await app.field("Point").fill("5");
  await app.settled();
  expect((await app.valueOf(1)) / first).toBeCloseTo(0.67, 1);

  await app.drop(join(folderWith({ "own.tif": uniformStackFile(40) }), "own.tif"));
  await app.screen.getByText("How was own.tif taken?").waitFor();
  expect(await app.field("Probe file").inputValue()).toBe("");
});

test("the library's own workers answer inside the page's", async () => {
  const { app } = await openStack({ "large.tif": tiffOf(halves(2000, 1500)) });
  // The pool does the work itself if its threads fail, so their answers are counted.
  const spy = `globalThis.answers = 0;
    Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
    globalThis.Worker = class extends Worker {
      constructor(url) { super(url); this.addEventListener("message", () => answers++); }
    }; 0`;
  const workers = app.page.workers();
  await Promise.allSettled(workers.map((worker) => worker.evaluate(spy)));
  await app.type({ Strength: "2" });
  await app.settled();
  const counts = await Promise.all(
    workers.map((worker) => worker.evaluate<number>("answers").catch(() => 0)),
  );
  expect(Math.max(...counts)).toBeGreaterThan(0);
});

const DECAY = [
  ["Time (µs)", "artère"],
  ...Array.from({ length: 100 }, (_, bin) => [4 * bin, 5 + 1e4 * Math.exp(-bin / 15)]),
];

test.each([
  ["decays.xlsx", buildWorkbook({ Sheet1: DECAY })],
  ["decays.csv", Buffer.from(DECAY.join("\r\n"), "latin1")],
])("Excel's %s is fitted under its names", async (name, content) => {
  const app = await openApp();
  await app.drop(join(folderWith({ [name]: content }), name));
  await expect.poll(() => app.screen.innerText(), { timeout: 20_000 }).toMatch(/artère.*\b60\b/);
});
