import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatCurves } from "../../src/io/index.js";
import type { App } from "../support/app.js";
import { folderWith, lumitau } from "../support/command.js";
import { tissueMua } from "../support/haemoglobin.js";
import { countedSeries, halfSpaceCurve, recordingOf, RESPONSE } from "../support/time-course.js";
import { expectRepeatable, openApp } from "./open-app.js";

/** JavaScript engines differ in the last digit of exp and log. */
const ROUNDING = 1e-5;
const DISTANCES_MM = [15, 30];
const WAVELENGTHS_NM = [690, 830];
const FLAT = { Distance: "15mm,30mm", "Refractive index": "1.4" };
const IRF = [
  "time_ns,irf",
  ...Array.from(RESPONSE.timesNs, (ns, bin) => `${ns},${RESPONSE.values[bin]}`),
].join("\n");

function measure(frames: number, muaAt: (frame: number) => number, seed: number) {
  const curvesAt = (frame: number) => DISTANCES_MM.map((mm) => halfSpaceCurve(mm, muaAt(frame)));
  return countedSeries({ frames, curvesAt, photons: 1e6, seed });
}

const armAt = (nm: number) => formatCurves(measure(1, () => tissueMua(nm), nm));

async function openOnTomography(files: Record<string, string | Uint8Array>) {
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.button("Tomography").click();
  const give = async (label: string, name: string) => {
    await app.choose(join(folder, name), `Open a file for “${label}”`);
    await expect.poll(() => app.field(label).inputValue(), { timeout: 60_000 }).toBe(name);
  };
  return { app, folder, give };
}

const figuresOn = async (app: App) =>
  (await app.screen.locator("dd").allInnerTexts()).map(parseFloat);

test("curves with no setup are fitted by distance, as layers and as a slab", async () => {
  const { app, folder, give } = await openOnTomography({ "arm.csv": armAt(690), "irf.csv": IRF });
  await give("Measured curves", "arm.csv");
  await give("Instrument response", "irf.csv");
  await app.screen.getByText("What is the medium?").waitFor();
  await app.type(FLAT);
  await app.button("Fit the bulk").click();
  await app.settled();
  expect((await figuresOn(app))[0] / tissueMua(690)).toBeCloseTo(1, 1);
  await app.field("Pair").selectOption("s1d2");
  await app.screen.getByText(/^By itself: μa 0\.011/).waitFor();
  await app.field("View").selectOption("Each pair");
  await app.screen.getByRole("group", { name: "Each pair by itself" }).waitFor();
  await expectRepeatable(folder, await app.exported(), ROUNDING);

  await app.unfold("Slabs and layers");
  await app.type({ "Top layer's thickness": "8mm" });
  await app.button("Fit the layers").click();
  await app.settled();
  for (const row of [0, 1]) expect((await app.valueOf(row)) / tissueMua(690)).toBeCloseTo(1, 1);

  await app.type({ "Top layer's thickness": "", Thickness: "80mm" });
  const saved = join(folder, "saved.json");
  writeFileSync(saved, await app.download("Save settings"));
  const again = await openApp();
  await again.choose([saved, join(folder, "arm.csv"), join(folder, "irf.csv")]);
  await again.button("Fit the bulk").click();
  await again.settled();
  expect((await again.exported()).line).toBe(
    "lumitau dot fit arm.csv --irf irf.csv --distance 15mm,30mm --index 1.4 --thickness 80mm --out arm-fit",
  );
});

test("an overruled refusal runs at once, and holds for no other files", async () => {
  const files = { "arm.csv": armAt(690), "leg.csv": armAt(830), "irf.csv": IRF };
  const { app, give } = await openOnTomography(files);
  const overrule = app.screen.getByRole("alert").getByRole("button", { name: "Run anyway" }).last();
  await give("Measured curves", "arm.csv");
  await app.type(FLAT);
  await app.button("Fit the bulk").click();
  await overrule.click();
  await app.settled();
  expect((await app.exported()).line).toContain("--force");

  await give("Measured curves", "leg.csv");
  await app.button("Fit the bulk").click();
  await overrule.click();
  await app.settled();

  await give("Instrument response", "irf.csv");
  await app.button("Run again").click();
  await app.settled();
  expect((await app.exported()).line).not.toContain("--force");
});

test("a recording gives a time course with haemoglobin, for all pairs and for each", async () => {
  const series = WAVELENGTHS_NM.map((nm) =>
    measure(8, (frame) => tissueMua(nm, frame < 4 ? 42 : 47), nm),
  );
  const files = {
    "arm.snirf": await recordingOf(series, WAVELENGTHS_NM, DISTANCES_MM),
    "irf.csv": IRF,
  };
  const { app, folder, give } = await openOnTomography(files);
  await give("Measured curves", "arm.snirf");
  await give("Instrument response", "irf.csv");
  await app.field("Time course").check();
  await app.unfold("Time courses");
  await app.type({ "Refractive index": "1.4", Baseline: "1:4" });
  await app.screen.getByText("8 acquisitions, 2 pairs, 690 and 830 nm").waitFor();
  await app.button("Fit the time course").click();
  await app.settled();
  const largestAt830 = (await figuresOn(app)).at(-1)!;
  expect(largestAt830 / (tissueMua(830, 47) - tissueMua(830))).toBeCloseTo(1, 0.5);
  await app.field("View").selectOption("s1d2, 30 mm");
  await app.screen.getByRole("img", { name: "Haemoglobin" }).waitFor();
  const exported = await app.exported();
  expect(Object.keys(exported.files)).toContain("arm-course/haemoglobin.csv");
  await expectRepeatable(folder, exported, ROUNDING);
});

test("numbered tables are one time course, which is not offered as a batch", async () => {
  const tables = [1, 2, 3, 4].map((n) => [
    `t${n}.csv`,
    formatCurves(measure(1, () => (n < 3 ? 0.01 : 0.011), n)),
  ]);
  const files = { ...(Object.fromEntries(tables) as Record<string, string>), "irf.csv": IRF };
  const { app, folder } = await openOnTomography(files);
  await app.type(FLAT);
  await app.choose(Object.keys(files).map((name) => join(folder, name)));
  await app.field("Time course").check();
  await app.screen.getByText("4 acquisitions, 2 pairs").waitFor();
  await app.button("Fit the time course").click();
  await app.settled();
  expect((await figuresOn(app)).at(-1)! / 0.001).toBeCloseTo(1, 0.5);
  expect((await app.exported()).line).toContain("fit t1.csv t2.csv t3.csv t4.csv --irf irf.csv");
  await app.button("Export…").click();
  await app.button(/^Save all/).waitFor();
  expect(await app.button(/as a batch/).count()).toBe(0);
});

test("a fit that was made in the app is unmixed with a folder that the command wrote", async () => {
  const files = { "red.csv": armAt(690), "infrared.csv": armAt(830), "irf.csv": IRF };
  const { app, folder, give } = await openOnTomography(files);
  const flags = "--irf irf.csv --distance 15mm,30mm --index 1.4 --wavelength 830nm --out fit-830";
  await lumitau(folder, "dot", "fit", "infrared.csv", ...flags.split(" "));
  await give("Measured curves", "red.csv");
  await give("Instrument response", "irf.csv");
  await app.type({ ...FLAT, Wavelength: "690nm" });
  await app.button("Fit the bulk").click();
  await app.button("Keep for unmixing").click();
  await app.screen.getByRole("button", { name: "Absorbers" }).click();
  await app.screen.getByRole("alert").waitFor();
  const asksBeforeClosing = () => !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  expect(await app.page.evaluate(asksBeforeClosing)).toBe(true);

  await app.choose(join(folder, "fit-830"), "Open a folder for “Results”");
  await app.settled();
  const [hbo, hbr] = await figuresOn(app);
  expect(Math.hypot(hbo - 42, hbr - 18)).toBeLessThan(1);
  await app.type({ "Water fraction": "50%" });
  await expect
    .poll(async () => (await figuresOn(app))[0], { timeout: 60_000 })
    .toBeGreaterThan(hbo + 1);
  await app.settled();
  await expectRepeatable(folder, await app.exported(), ROUNDING);
});

test("namesakes in two folders are both kept for unmixing", async () => {
  const files = { "rats/1/arm.csv": armAt(690), "rats/2/arm.csv": armAt(690), "rats/irf.csv": IRF };
  const { app, folder } = await openOnTomography(files);
  await app.drop(join(folder, "rats"));
  await app.type({ ...FLAT, Wavelength: "690nm" });
  for (const rat of [1, 2]) {
    await app.field("Measured curves").selectOption(`rats/${rat}/arm.csv`);
    await app.button("Fit the bulk").click();
    await app.button("Keep for unmixing").click();
    await app.screen.getByText("The result at 690 nm is under").waitFor();
  }
  await app.screen.getByRole("button", { name: "Absorbers" }).click();
  await app.screen.getByRole("alert").getByText("690 nm is given twice").waitFor();
  const kept = await app.screen.locator("#unmix-input > option").allTextContents();
  expect(kept).toEqual(["1-arm-690-fit", "2-arm-690-fit"]);
});
