import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeTiff } from "../../src/io/index.js";
import { digitise, oxygenScene, renderPhaseStack } from "../../src/lifetime/phantoms/index.js";
import { folderWith } from "../support/command.js";
import { uniformStackFile } from "../support/stack-files.js";
import { rowsOf } from "../support/time-course.js";
import { expectRepeatable, openApp } from "./open-app.js";

function framesOf(animal: string, mmHg: number): Record<string, Uint8Array> {
  const scene = oxygenScene(64, 48, () => ({ mmHg }));
  const { data, width, height, frames } = digitise(
    renderPhaseStack(scene, { snrDb: 40, darkCounts: 100 }),
  );
  const pixels = width * height;
  return Object.fromEntries(
    Array.from({ length: frames }, (_, frame) => [
      `${animal}/frames/${animal}_${frame}.tif`,
      encodeTiff({ data: data.subarray(frame * pixels, (frame + 1) * pixels), width, height }),
    ]),
  );
}

test("a folder takes the whole place of an open one of the same name", async () => {
  const app = await openApp();
  const folder = folderWith({ ...framesOf("left", 60), ...framesOf("right", 30) });
  await app.drop(join(folder, "left/frames"));
  await app.describeStack();
  await app.settled();
  expect(await app.valueOf(0)).toBeCloseTo(60, 0);

  await app.drop(join(folder, "right/frames"));
  await app.page.getByText("frames takes the place of").waitFor();
  await app.settled();
  expect(await app.valueOf(0)).toBeCloseTo(30, 0);
});

test("settings opened with their data keep the chosen stack, and leave unused files unused", async () => {
  const mask = encodeTiff({ data: new Uint8Array(64 * 48).fill(1, 2000), width: 64, height: 48 });
  const files = { "a.tif": uniformStackFile(50), "b.tif": uniformStackFile(25), "mask.tif": mask };
  const [app, folder] = [await openApp(), folderWith(files)];
  const paths = Object.keys(files).map((name) => join(folder, name));
  await app.drop(...paths);
  await app.describeStack();
  await app.field("Stack").selectOption("b.tif");
  await app.field("Mask").selectOption("");
  const saved = folderWith({ "settings.json": await app.download("Save settings") });

  const again = await openApp();
  await again.drop(join(saved, "settings.json"), ...paths);
  await again.settled();
  expect(await again.field("Mask").inputValue()).toBe("");
  expect(await again.valueOf(0)).toBeCloseTo(25, 0);

  const other = await openApp();
  await other.drop(join(saved, "settings.json"), paths[0]);
  await other.settled();
  expect(await other.valueOf(0)).toBeCloseTo(50, 0);
  expect(await other.field("Stack").locator("> option").allInnerTexts()).toEqual(["a.tif"]);
});

test("an example sets the user's work aside with no question, and undo brings it back", async () => {
  const app = await openApp();
  await app.drop(join(folderWith({ "own.tif": uniformStackFile(40) }), "own.tif"));
  await app.describeStack();
  await app.settled();
  await app.button("Start").click();
  await app.button(/^Time series/).click();
  await app.page.getByText("Your own data and settings are set aside").waitFor();
  await app.button("Undo").click();
  await app.settled();
  expect(await app.valueOf(0)).toBeCloseTo(40, 0);
});

test("the list of files shows each one's kind, changes its role, and removes it", async () => {
  const dark = encodeTiff({ data: new Uint16Array(64 * 48).fill(100), width: 64, height: 48 });
  const [app, stack] = [await openApp(), uniformStackFile(40)];
  const files = { "day/eye.tif": stack, "day/cut.tif": stack.slice(0, 3000), "day/shut.tif": dark };
  await app.drop(join(folderWith(files), "day"));
  await app.describeStack("");
  await app.button("Files").click();
  const row = (path: string) => app.screen.getByRole("row", { name: path });
  expect(await row("day/eye.tif").innerText()).toContain("Stack, 10 frames of 64×48");
  expect(await row("day/cut.tif").innerText()).toContain("Unreadable");
  await app.field("Role of day/shut.tif").selectOption("Oxygen: Dark level or frame");
  await app.button("Remove day/eye.tif").click();
  expect(await row("day/eye.tif").count()).toBe(0);
  await app.page.keyboard.press("Control+z");
  await app.button("Oxygen").click();
  await app.settled();
  expect(await app.field("Dark level or frame").inputValue()).toBe("day/shut.tif");
  expect(await app.valueOf(0)).toBeCloseTo(40, 0);
});

test("a study's rows are shown as they are exported, once one of two manifests is chosen", async () => {
  const scene = oxygenScene(64, 48, (x) => ({ mmHg: x < 32 ? 60 : 30 }));
  const { frames, ...image } = digitise(renderPhaseStack(scene, { snrDb: 40, darkCounts: 100 }));
  const stack = encodeTiff({ ...image, depth: frames });
  const left = new Uint8Array(64 * 48).map((_, pixel) => Number(pixel % 64 < 32));
  const files = {
    "rats/a.tif": stack,
    "rats/b.tif": stack,
    "rats/mask.tif": encodeTiff({ data: left, width: 64, height: 48 }),
    "rats/all.csv":
      "stack,mask,frequency,tau0,kq\na.tif,mask.tif,1.6kHz,637us,381\nb.tif,,1.6kHz,637us,381",
    "rats/pilot.csv": "stack\na.tif",
  };
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.drop(join(folder, "rats"));
  await app.screen.getByText("could serve as “Manifest”").waitFor();
  await app.field("Manifest").selectOption("rats/all.csv");
  await app.type({ "Phase offset (°)": "0", "Dark level or frame": "100" });
  const shown = [];
  for (const path of ["rats/a.tif", "rats/b.tif"]) {
    await app.field("Stack").selectOption(path);
    await app.settled();
    shown.push([await app.valueOf(0), await app.field("Mask").isDisabled()] as const);
  }
  expect(shown.map(([, isLocked]) => isLocked)).toEqual([true, false]);
  expect(shown[0][0]).toBeCloseTo(60, 0);

  const study = await app.exported(/^The study/);
  const rows = rowsOf(Buffer.from(study.files["lumitau-study/regions.csv"]));
  for (const [index, [value]] of shown.entries())
    expect(Math.abs(Number(rows[index].po2_mmhg) - value)).toBeLessThan(0.051);
  await expectRepeatable(folder, study);
});
