import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeRoiSet } from "../../src/io/roi/encode.js";
import type { App } from "../support/app.js";
import { folderWith } from "../support/command.js";
import { simulate, squareSetup } from "../support/dot-jobs.js";
import { tissueMua } from "../support/haemoglobin.js";
import { expectRepeatable, openApp } from "./open-app.js";

/** JavaScript engines differ in the last digit of exp and log. */
const ROUNDING = 1e-5;
const DOMAIN = { size: [24, 24], spacing: 1, walls: "closed" };
/** Fine enough that a run does not converge while a test acts on it. */
const SLOW_DOMAIN = { ...DOMAIN, spacing: 0.25 };
const LESION = { shape: "box", center: [12, 12], size: [9, 9], mua: 0.02 };

function curvesOf(medium: object, seed: string) {
  const setup = squareSetup({ domain: DOMAIN, medium: { mua: 0.01, musp: 1, n: 1.4, ...medium } });
  return simulate(setup, { photons: "1e7", seed });
}

async function openSquare(curves: Record<string, Uint8Array>, domain = DOMAIN) {
  const files = { "setup.json": squareSetup({ domain }), ...curves };
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.choose(Object.keys(files).map((name) => join(folder, name)));
  await app.screen.getByText("12 pairs, 40 bins").waitFor();
  await app.unfold("Image");
  await app.type({ Steps: "3" });
  return { app, folder };
}

const openLesion = async (domain = DOMAIN) =>
  openSquare(
    {
      "arm.csv": await curvesOf({ inclusions: [LESION] }, "1"),
      "reference.csv": await curvesOf({}, "2"),
    },
    domain,
  );

async function run(app: App, button: string): Promise<void> {
  await app.button(button).click();
  await app.settled();
}

/** On `SLOW_DOMAIN`, this outlasts the test. */
async function startEndless(app: App): Promise<void> {
  await app.field("Optimiser").selectOption("cg");
  await app.field("Prior").selectOption("none");
  await app.type({ Steps: "9999" });
  await app.button("Reconstruct").click();
  await app.screen.getByText(/^Step \d\d/).waitFor();
}

test("a reconstruction is shown through a change of settings, and stopped by another run", async () => {
  const { app } = await openLesion(SLOW_DOMAIN);
  await startEndless(app);
  await app.type({ Steps: "9998" });
  await app.screen.getByText("The settings have changed since this run began.").waitFor();
  expect(await app.button("Cancel").isVisible()).toBe(true);
  await app.screen.getByText(/^Step \d\d/).waitFor();

  await run(app, "Fit the bulk");
  expect(await app.button("Cancel").count()).toBe(0);
  await app.button("Reconstruct").click();
  await app.button("Cancel").waitFor();
  await app.button("Fit the bulk").click();
  await app.screen.getByText("Still making arm-image.").waitFor();
});

test("the earlier image stays when a rerun is cancelled", async () => {
  const { app } = await openLesion(SLOW_DOMAIN);
  await run(app, "Reconstruct");
  const readout = app.screen.locator(".readout");
  const before = await readout.innerText();
  await startEndless(app);
  await app.button("Cancel").click();
  await app.screen.getByText("Cancelled. This is the earlier result.").waitFor();
  await app.screen.getByText("Step 3", { exact: true }).waitFor();
  expect(await readout.innerText()).toBe(before);
  expect(await app.button("Export…").isDisabled()).toBe(true);

  await app.field("Optimiser").selectOption("lbfgs");
  await app.field("Prior").selectOption("ggmrf");
  await app.type({ Steps: "3" });
  await app.settled();
});

test("regions get their values from a fit and from an image, all readable at 1000 pixels", async () => {
  const { app, folder: curves } = await openLesion();
  await app.page.setViewportSize({ width: 1000, height: 560 });
  const points = [
    [8, 8],
    [17, 17],
  ] as const;
  writeFileSync(
    join(curves, "rois.zip"),
    encodeRoiSet([{ name: "lesion", type: "rectangle", points }]),
  );
  await app.choose(join(curves, "rois.zip"), "Open a file for “Regions”");
  await run(app, "Fit the regions");
  expect(await app.screen.locator("tbody th").allInnerTexts()).toEqual(["0", "lesion"]);
  expect((await app.valueOf(1)) / LESION.mua).toBeCloseTo(1, 0.7);
  await expectRepeatable(curves, await app.exported(), ROUNDING);

  await run(app, "fit the reference");
  expect((await app.exported()).line).toMatch(/^lumitau dot fit setup.json reference.csv --out/);

  await run(app, "Reconstruct");
  expect(await app.valueOf(1)).toBeGreaterThan(await app.valueOf(0));
  for (const view of ["μa", "μs′ limit", "Sensitivity"]) {
    await app.field("View").selectOption(view);
    const ramp = await app.screen.locator(".colour-bar .ramp").boundingBox();
    expect(ramp?.width, view).toBeGreaterThan(60);
  }
  const cutOff = await app.page
    .locator("header button, .toolbar :is(button, select), .colour-bar, .results, .results table")
    .evaluateAll((all) =>
      all
        .filter(
          (each) =>
            each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > 1000,
        )
        .map((each) => each.textContent),
    );
  expect(cutOff).toEqual([]);
  expect((await app.field("View").boundingBox())?.width).toBeGreaterThan(90);
});

test("images at two wavelengths become a map of saturation", async () => {
  const { app, folder } = await openSquare({
    "arm-690.csv": await curvesOf({ mua: tissueMua(690) }, "1"),
    "arm-830.csv": await curvesOf({ mua: tissueMua(830) }, "2"),
  });
  for (const nm of [690, 830]) {
    await app.field("Measured curves").selectOption(`arm-${nm}.csv`);
    await app.type({ Wavelength: `${nm}nm` });
    await run(app, "Reconstruct");
    await app.button("Keep for unmixing").click();
    await app.screen.getByText(`The result at ${nm} nm is under`).waitFor();
  }
  await app.screen.getByRole("button", { name: "Absorbers" }).click();
  await app.settled();
  const saturation = parseFloat(await app.screen.locator(".readout b").innerText());
  expect(Math.abs(saturation - 70)).toBeLessThan(8);
  await expectRepeatable(folder, await app.exported(), ROUNDING);
});

test("closing the page asks about an image until it is exported", async () => {
  const { app } = await openLesion();
  const asks = () =>
    app.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  expect(await asks()).toBe(false);
  await run(app, "Reconstruct");
  await app.button("Files").click();
  expect(await asks()).toBe(true);
  await app.button("Tomography").click();
  await app.exported();
  expect(await asks()).toBe(false);
});

test("a fit that cannot tell the walls asks for them, and exports the setup that has them", async () => {
  const box = {
    domain: { size: [24, 18], spacing: 1 },
    optodes: [
      [6, 0],
      [18, 0],
    ],
  };
  const curves = await simulate(squareSetup(box), { photons: "3e3" });
  const files = { "box.json": squareSetup(box), "arm.csv": curves };
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.choose(Object.keys(files).map((name) => join(folder, name)));
  await app.button("Fit the bulk").click();
  await app.button("Choose the walls").click();
  await app.screen.locator("#tomography-walls:focus").waitFor();
  expect(await app.screen.locator("#tomography-walls-fault").isVisible()).toBe(true);
  await app.field("Walls").selectOption("closed");
  await run(app, "Fit the bulk");
  const exported = await app.exported();
  expect(exported.line).toContain("dot fit box-closed-walls.yaml arm.csv");
  await expectRepeatable(folder, exported, ROUNDING);
});
