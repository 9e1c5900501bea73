import { join } from "node:path";
import { expect, test } from "vitest";
import { simulateCurves, type Setup } from "../../src/index.js";
import { formatCurves, readVolume, sourceFromBytes } from "../../src/io/index.js";
import { folderWith } from "../support/command.js";
import { expectRepeatable, openApp } from "./open-app.js";

/** JavaScript engines differ in the last digit of exp and log. */
const ROUNDING = 1e-5;

const BLOCK: Setup = {
  units: { length: "mm", time: "ns" },
  domain: { size: [40, 32, 20], spacing: 2, walls: "closed" },
  medium: { mua: 0.01, musp: 1, n: 1.4 },
  optodes: [6, 20, 34].flatMap((x) => [8, 24].map((y) => [x, y, 0])),
  time: { step: 0.06, count: 40 },
};

async function openMeasurement() {
  const inclusions = [{ shape: "sphere", center: [20, 16, 8], radius: 5, mua: 0.03 }] as const;
  const measure = async (setup: Setup, seed: number) =>
    formatCurves(await simulateCurves(setup, { photons: 1e6, seed, workers: 1 }));
  const files = {
    "setup.json": JSON.stringify(BLOCK),
    "arm.csv": await measure({ ...BLOCK, medium: { ...BLOCK.medium, inclusions } }, 1),
    "reference.csv": await measure(BLOCK, 2),
  };
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.choose(
    Object.keys(files).map((name) => join(folder, name)),
    "Choose files…",
  );
  await app.screen.getByText("30 pairs, 40 bins").waitFor();
  return { app, folder };
}

test("curves go from files to a fit and to linked slices, which export as the command's", async () => {
  const { app, folder } = await openMeasurement();
  await app.button("Fit the bulk").click();
  await app.settled();
  await expectRepeatable(folder, await app.exported(), ROUNDING);

  await app.unfold("Image");
  await app.type({ Steps: "6" });
  await app.button("Reconstruct").click();
  await app.settled();
  await app.drag([0.5, 0.5], [0.26, 0.26]);
  await app.screen.getByText("x = 10 mm").waitFor();
  await app.screen.getByText("y = 24 mm").waitFor();
  await expectRepeatable(folder, await app.exported(), ROUNDING);

  await app.field("Unknowns").selectOption("mua");
  await app.screen.getByText("The settings have changed").waitFor();
  expect(await app.button("Export…").isDisabled()).toBe(true);
});

test("a run shows its steps, can be cancelled, and leaves the app in working order", async () => {
  const { app } = await openMeasurement();
  await app.unfold("Image");
  await app.type({ Steps: "5000" });
  await app.field("Optimiser").selectOption("cg");
  await app.button("Reconstruct").click();
  await app.screen.getByText(/^Step [1-9]/).waitFor();
  await app.screen.getByRole("region", { name: "Residuals" }).waitFor();
  await app.button("Cancel").click();
  await app.screen.getByText("Cancelled").waitFor();
  expect(await app.button("Export…").isDisabled()).toBe(true);

  await app.type({ Steps: "2" });
  await app.button("Reconstruct").click();
  await app.settled();
  await app.screen.getByText("Step 2", { exact: true }).waitFor();
});

test("a drawn inclusion goes into the exported setup, and is found again", async () => {
  const app = await openApp();
  await app.button("Phantom").click();
  await app.settled();
  for (const number of [3, 2, 1]) await app.button(`Delete inclusion ${number}`).click();
  await app.drag([0.7, 0.3], [0.8, 0.3]);
  await app.type({ "x of inclusion 1": "28" });
  await app.settled();
  const exported = await app.exported();
  expect(Buffer.from(exported.files["drawn-phantom.yaml"]).toString()).toMatch(
    /center: \[28, 28\.\d\]/,
  );
  await expectRepeatable(folderWith(), exported, ROUNDING);

  await app.button("Measure it").click();
  await app.button("Reconstruct").click();
  await app.settled();
  const { files } = await app.exported();
  const { data, width } = await readVolume(
    sourceFromBytes("mua.tif", files["drawn-curves-image/mua.tif"]),
  );
  const peak = data.indexOf(Math.max(...data));
  expect(Math.hypot((peak % width) - 28, Math.floor(peak / width) - 28)).toBeLessThan(4);
});
