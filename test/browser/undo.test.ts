import { join } from "node:path";
import { expect, test } from "vitest";
import type { App } from "../support/app.js";
import { folderWith } from "../support/command.js";
import { uniformStackFile } from "../support/stack-files.js";
import { openApp } from "./open-app.js";

async function openStack(): Promise<App> {
  const app = await openApp();
  await app.drop(join(folderWith({ "eye.tif": uniformStackFile(40) }), "eye.tif"));
  await app.describeStack();
  await app.settled();
  return app;
}

test("undo takes back a region, then all that was typed in a field, then a slider's drag", async () => {
  const app = await openStack();
  const [offset, strength] = [app.field("Phase offset (°)"), app.field("Strength")];
  await app.field("Slider for Strength").scrollIntoViewIfNeeded();
  const slider = (await app.field("Slider for Strength").boundingBox())!;
  await app.page.mouse.move(slider.x + slider.width / 2, slider.y + slider.height / 2);
  await app.page.mouse.down();
  await app.page.mouse.move(slider.x + slider.width, slider.y + slider.height / 2, { steps: 5 });
  await app.page.mouse.up();
  await app.button("Draw a rectangle").click();
  // The pause makes the first digit count by itself.
  await offset.fill("1");
  await expect.poll(() => app.valueOf(0), { timeout: 60_000 }).toBeGreaterThan(41);
  await offset.press("0");
  await app.drag([0.1, 0.1], [0.4, 0.5]);
  const region = app.field("Name of Region 1");
  await region.waitFor();
  await app.settled();
  const shifted = await app.valueOf(0);

  await app.page.keyboard.press("Control+z");
  await region.waitFor({ state: "detached" });
  await app.settled();
  expect([await offset.inputValue(), await app.valueOf(0)]).toEqual(["10", shifted]);
  await app.page.keyboard.press("Control+z");
  expect([await offset.inputValue(), await strength.inputValue()]).toEqual(["0", "10"]);
  await app.button("Undo").click();
  expect(await strength.inputValue()).toBe("");

  await app.button("Redo").click();
  for (const _ of [1, 2]) await app.page.keyboard.press("Control+Shift+z");
  await region.waitFor();
  expect(await app.button("Redo").isDisabled()).toBe(true);
  await offset.fill("7");
  await offset.press("Control+z");
  expect([await offset.inputValue(), await region.count()]).toEqual(["10", 1]);
});

test("a mistyped name of a vessel marks its own control", async () => {
  const app = await openStack();
  await app.button("Draw a rectangle").click();
  await app.drag([0.1, 0.1], [0.4, 0.5]);
  await app.drag([0.6, 0.1], [0.9, 0.5]);
  await app.unfold("Regions");
  const cases = [
    ["arteries", "Region 1,Regoin 3", "Region 2"],
    ["veins", "Region 1", "Regoin 2"],
    ["arteries", "Regoin 1", "Region 2"],
  ];
  for (const [slot, Arteries, Veins] of cases) {
    await app.type({ Arteries, Veins });
    await app.screen.locator(`#oxygen-${slot}-fault`, { hasText: "Regoin" }).waitFor();
    expect(await app.screen.locator(".sidebar [aria-invalid=true]").count()).toBe(1);
  }
});

test("a mistyped radius marks its field and names no file, and a deleted inclusion comes back", async () => {
  const app = await openApp();
  await app.button("Phantom").click();
  await app.settled();
  const radius = app.field("radius of inclusion 2");
  for (const text of ["-4", "4..5"]) {
    await app.type({ "radius of inclusion 2": text });
    expect(await radius.getAttribute("aria-invalid")).toBe("true");
    expect(await app.screen.getByRole("alert").innerText()).toMatch(/as radius\. It is still 4\.$/);
  }
  await app.type({ "radius of inclusion 2": "3" });
  await app.button("Delete inclusion 2").click();
  expect(await radius.inputValue()).toBe("5");
  await app.page.keyboard.press("Control+z");
  expect([await radius.inputValue(), await radius.getAttribute("aria-invalid")]).toEqual([
    "3",
    "false",
  ]);
  expect((await app.exported()).line).toMatch(/--out simulated-curves\.csv$/);
});
