import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openApp } from "../browser/open-app.js";
import { folderWith } from "../support/command.js";
import { dataPath } from "../support/shared-data.js";

test("the app refuses the algae until their phases are reversed, and then gives their phase", async () => {
  const app = await openApp();
  await app.drop(dataPath("algae/stack.tif"));
  await app.type({ Frequency: "80.652MHz", "Phase offset (°)": "0", "Dark level or frame": "59" });
  await app.screen
    .getByRole("alert")
    .getByRole("button", { name: "Phases run the other way" })
    .click();
  await app.screen.locator("[type=checkbox]:focus").press("Space");
  await app.settled();
  expect(await app.screen.locator("tbody tr").first().innerText()).toMatch(
    /3(1\.[3-9]|2\.[0-2])\d°/,
  );
});

test("the app fits the cylinder's bulk from its dropped folder", async () => {
  const app = await openApp();
  await app.drop(dataPath("cylinder"));
  await app.field("Measured curves").selectOption("cylinder/homogeneous.csv");
  await app.button("Fit the bulk").click();
  await app.settled();
  const [mua, musp] = (await app.screen.locator("dd").allInnerTexts()).map(parseFloat);
  expect(Math.abs(mua / 0.0152 - 1)).toBeLessThan(0.1);
  expect(Math.abs(musp / 0.89 - 1)).toBeLessThan(0.1);
});

test("the app reads every format alike, and names each broken file", async () => {
  const inside = (folder: string) =>
    readdirSync(dataPath(folder)).map((name) => [name, dataPath(`${folder}/${name}`)]);
  const app = await openApp();
  const formats = inside("formats/same-stack");
  await app.drop(...formats.map(([, path]) => path));
  await app.describeStack("0");
  const rows = new Set<string>();
  for (const [name] of formats) {
    await app.field("Stack").selectOption(name);
    await app.settled();
    rows.add(await app.screen.locator("tbody tr").first().innerText());
  }
  expect(rows.size).toBe(1);

  const broken = inside("formats/broken");
  await app.drop(...broken.map(([, path]) => path));
  await app.page.getByRole("alert").first().waitFor();
  const alerts = await app.page.locator(".notice p").allInnerTexts();
  expect(alerts.map((text) => text.split(":")[0]).sort()).toEqual(
    broken.map(([name]) => name).sort(),
  );
});

test("the app maps a photon counter's image and fits its curves, with no timing typed", async () => {
  const app = await openApp();
  await app.drop(dataPath("counters/spc830-3decays.sdt"));
  await app.settled();
  expect(await app.screen.locator("tbody tr").nth(1).innerText()).toMatch(/channel 2\s+3\.\d+/);
  await app.drop(dataPath("counters/leica-hazelnut.ptu"));
  await app.screen.getByRole("application").waitFor();
  await app.settled();
  expect(await app.screen.locator("tbody tr").first().innerText()).toMatch(/\b1\.\d+/);
});

test("the app finds two lifetimes in an .sdt image behind its response, and exports them", async () => {
  const names = ["spc150-vf-image.sdt", "spc150-vf-irf.sdt"];
  const folder = folderWith(
    Object.fromEntries(names.map((name) => [name, readFileSync(dataPath(`counters/${name}`))])),
  );
  const app = await openApp();
  await app.drop(...names.map((name) => join(folder, name)));
  await app.settled();
  expect(await app.field("Instrument response").inputValue()).toBe(names[1]);
  expect(await app.field("Corrections and warnings").innerText()).toMatch(/Lifetimes\s+to 2/);

  await app.field("Lifetimes").selectOption("2");
  await app.settled();
  const components = app.screen.getByRole("region", { name: "Components" }).locator("tbody td");
  const [short, shortShare, long, longShare] = (await components.allInnerTexts()).map(parseFloat);
  expect(short).toBeLessThan(long);
  expect(shortShare + longShare).toBeCloseTo(100, 0);
  const further = await app.field("The selected row").innerText();
  const byAmplitude = Number(/by amplitude \(ns\)\s+([\d.]+)/.exec(further)?.[1]);
  expect(byAmplitude).toBeGreaterThan(1.75);
  expect(byAmplitude).toBeLessThan(1.95);
  await app.field("Map").selectOption("Share 1");
  for (const name of ["Histogram of Share 1", "Phasor plot", "Fit and residuals of whole field"])
    await app.screen.getByRole("img", { name }).waitFor();

  const { files } = await app.exported();
  const summary = JSON.parse(
    Buffer.from(files["spc150-vf-image-lifetime/summary.json"]).toString(),
  );
  expect(1000 * summary.components[1].lifetimeUs).toBeCloseTo(long, 1);
  expect(Object.keys(files)).toContain("spc150-vf-image-lifetime/share-2.tif");
});
