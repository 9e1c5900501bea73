import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { measurementOf } from "../../src/app/phantom/measure.js";
import { withoutRole } from "../../src/app/project/edits.js";
import { madeFile } from "../../src/app/project/files.js";
import { undone } from "../../src/app/project/history.js";
import { oxygenWork, simulationWork, tomographyWork } from "../../src/app/project/jobs.js";
import { withPreset } from "../../src/app/project/opening.js";
import { copyWithWalls } from "../../src/app/project/walls.js";
import { openFiles } from "../../src/app/worker/opening.js";
import { measurePhantom } from "../../src/app/worker/phantom.js";
import type { Setup } from "../../src/index.js";
import { squareSetup } from "../support/dot-jobs.js";
import { uniformStackFile } from "../support/stack-files.js";
import { CONTEXT, Desk, imageFile, regionsOf, STACK_SETTINGS, timeTable } from "./desk.js";

const STACK = uniformStackFile(40);
const REGION = {
  name: "artery",
  type: "oval",
  points: [
    [4, 4],
    [30, 30],
  ],
} as const;

async function measure(desk: Desk, mua: number): Promise<Desk> {
  const setup = JSON.parse(squareSetup()) as Setup<string>;
  const inclusions = [{ shape: "disc", center: [8, 8], radius: 3, mua }] as const;
  const drawn = { ...setup, medium: { ...setup.medium, inclusions } };
  const preset = await measurePhantom(measurementOf(desk.project, drawn), CONTEXT);
  return desk.edit((session) => withPreset(session, preset));
}

async function madeContents({ session }: Desk) {
  const made = session.files.filter(({ isMade }) => isMade);
  return Promise.all(
    made.map(async ({ path, blob }) => [
      path,
      Buffer.from(await blob.arrayBuffer()).toString("base64"),
    ]),
  );
}

test("a mask that was set to None stays so, also when the folder is opened after the settings", async () => {
  const folder = { "day/eye.tif": STACK, "day/mask.tif": imageFile(1, 2000) };
  const desk = (await Desk.with(folder)).type({ ...STACK_SETTINGS, mask: "" });
  const [saved, table] = [await desk.saved(), await regionsOf(oxygenWork(desk.project))];
  expect(await regionsOf(oxygenWork((await Desk.with(saved, folder)).project))).toBe(table);
  const moved = await Desk.with(saved, { "eye.tif": STACK, "mask.tif": imageFile(1, 2000) });
  expect(moved.roles).toEqual({ "eye.tif": "oxygen input" });
});

test("a file that has joined the folder since changes no saved result", async () => {
  const saved = await (await Desk.with({ "eye.tif": STACK })).type(STACK_SETTINGS).saved();
  const desk = await Desk.with(saved, { "eye.tif": STACK, "mask.tif": imageFile(1, 2000) });
  expect(desk.project.oxygen.settings).toEqual(STACK_SETTINGS);
});

test("settings apply to other data, whose own dark frame stands in for the absent one", async () => {
  const day = (name: string) => ({
    [`${name}/${name}.tif`]: STACK,
    [`${name}/dark.tif`]: imageFile(100),
  });
  const saved = await (await Desk.with(day("monday"))).type({ frequency: "2kHz" }).saved();
  const desk = await Desk.with(saved, day("friday"));
  const expected = {
    shown: "friday/friday.tif",
    settings: { frequency: "2kHz", dark: "friday/dark.tif" },
  };
  expect(desk.project.oxygen).toMatchObject(expected);
  expect(JSON.stringify(await desk.saved())).not.toContain("monday");
});

test("no guess takes the place of a saved file whose namesake comes with other data", async () => {
  const day = (name: string) => ({
    [`${name}/${name}.tif`]: STACK,
    [`${name}/dark.tif`]: imageFile(100),
    [`${name}/dark-old.tif`]: imageFile(20),
    [`${name}/mask.tif`]: imageFile(1),
    [`${name}/left.tif`]: imageFile(1, 2000),
  });
  const chosen = { dark: "new/dark-old.tif", mask: "new/left.tif" };
  const saved = await (await Desk.with(day("new"))).type(chosen).saved();
  const { project } = await Desk.with(saved, day("rat1"));
  expect(project.oxygen.settings).toEqual({ ...chosen, dark: "rat1/dark-old.tif" });
  expect(project.questions).toEqual([{ screen: "oxygen", slot: "mask", paths: ["rat1/left.tif"] }]);
});

const folder = (start: string) => ({
  [`${start}a.tif`]: STACK,
  [`${start}b.tif`]: uniformStackFile(25),
  [`${start}spoiled.tif`]: STACK,
  [`${start}left.tif`]: imageFile(1, 2000),
});

async function savedIn(start: string) {
  const desk = (await Desk.with(folder(start)))
    .edit((now) => withoutRole(now, `${start}spoiled.tif`))
    .type({ ...STACK_SETTINGS, mask: `${start}left.tif` })
    .change("oxygen", { shown: `${start}b.tif` });
  return { saved: await desk.saved(), table: await regionsOf(oxygenWork(desk.project)) };
}

test.each([
  ["day/", "renamed/"],
  ["day/", "all/day/"],
  ["day/", ""],
  ["", "day/"],
])("settings saved in '%s' give the saved result in '%s'", async (from, to) => {
  const { saved, table } = await savedIn(from);
  const files = { ...folder(to), [`${to}vessels.tif`]: imageFile(1, 1000) };
  for (const desk of [await Desk.with(saved, files), await Desk.with(files, saved)]) {
    expect(desk.project.oxygen).toMatchObject({
      shown: `${to}b.tif`,
      paths: [`${to}a.tif`, `${to}b.tif`],
    });
    expect(await regionsOf(oxygenWork(desk.project))).toBe(table);
    expect((await Desk.with(await desk.saved(), files)).project.oxygen).toEqual(
      desk.project.oxygen,
    );
  }
});

test("a file in a renamed folder can be given another role, or none", async () => {
  const desk = await Desk.with((await savedIn("day/")).saved, folder("new/"));
  desk.type({ blank: "new/a.tif" }).edit((now) => withoutRole(now, "new/left.tif"));
  expect(desk.roles).toEqual({ "new/a.tif": "oxygen blank", "new/b.tif": "oxygen input" });
});

test("the saved files beat their namesakes, whichever come first", async () => {
  const desk = await Desk.with((await savedIn("day/")).saved, folder("new/"), folder("day/"));
  expect(desk.project.oxygen).toMatchObject({
    shown: "day/b.tif",
    settings: { mask: "day/left.tif" },
  });
});

test("a study's saved row comes back in a renamed folder, but its overrule does not", async () => {
  const study = (start: string) => ({
    ...folder(start),
    [`${start}study.csv`]: "stack,mask\na.tif,\nb.tif,left.tif",
  });
  const desk = (await Desk.with(study("day/"))).change("oxygen", { shown: "day/b.tif", row: 1 });
  const { project } = await Desk.with(await desk.type({ force: "true" }).saved(), study("new/"));
  expect(project.oxygen).toMatchObject({ manifest: "new/study.csv", shown: "new/b.tif" });
  expect(project.oxygen.settings).toEqual({ mask: "new/left.tif" });
});

test("settings of release 0.1.0 open whole", async () => {
  const text = readFileSync(new URL("settings-0.1.0.json", import.meta.url), "utf8");
  const old = JSON.parse(text);
  const curves = timeTable("time_ns", 0.05, "s1d2");
  const files = {
    "a.tif": STACK,
    "b.tif": STACK,
    "cuvette.tif": STACK,
    "dark.tif": imageFile(100),
    "mask.tif": imageFile(1),
    "setup.json": squareSetup(),
    "arm.csv": curves,
    "reference.csv": curves,
  };
  expect(old.oxygen.paths).toContain(old.oxygen.settings.reference);
  const expected = { ...old, oxygen: { ...old.oxygen, paths: ["a.tif", "b.tif"] } };
  const desk = await Desk.with({ "old.json": text }, files);
  for (const { project } of [desk, await Desk.with(files, await desk.saved())]) {
    for (const screen of ["oxygen", "tomography", "phantom"] as const)
      expect(project[screen]).toEqual(expected[screen]);
  }
});

test.each([
  ["a newer format", { formatVersion: 3 }, /3/],
  ["an unknown setting", { probe: { paths: [], settings: { colour: "red" } } }, /"colour"/],
  ["a made file outside the folder", { made: [{ path: "../a.csv", base64: "" }] }, /made/],
])("settings with %s are refused, and change nothing", async (_, fields, cause) => {
  const desk = (await Desk.with({ "eye.tif": STACK })).type(STACK_SETTINGS);
  await desk.open({
    "bad.json": JSON.stringify({ formatVersion: 2, program: "lumitau app", ...fields }),
  });
  expect(desk.said.join()).toMatch(cause);
  expect(desk.project.oxygen.settings).toEqual(STACK_SETTINGS);
});

test("settings saved on an example bring it back with no file, and with what was drawn", async () => {
  const desk = (await new Desk().example("retina")).change("oxygen", { drawn: [REGION] });
  const saved = await desk.saved();
  expect(saved["lumitau-settings.json"].length).toBeLessThan(5000);
  const again = await Desk.with(saved);
  expect(again.project.oxygen).toEqual(desk.project.oxygen);
  expect(await madeContents(again)).toEqual(await madeContents(desk));
});

test("settings saved on a measured phantom bring its curves back, before or after the user's own", async () => {
  const own = { "arm.csv": timeTable("time_ns", 0.05, "s1d2"), "setup.json": squareSetup() };
  const desk = await measure(await Desk.with(own), 0.03);
  const saved = await desk.saved();
  for (const again of [
    await Desk.with(saved),
    await Desk.with(saved, own),
    await Desk.with(own, saved),
  ]) {
    expect(again.project.tomography).toEqual(desk.project.tomography);
    expect(await madeContents(again)).toEqual(await madeContents(desk));
  }
});

test("walls are chosen in a copy of the setup, which keeps its maps and is saved", async () => {
  const files = {
    "day/box.json": squareSetup({ domain: { size: [24, 24], spacing: 1, mask: "shape.tif" } }),
    "day/shape.tif": imageFile(1),
    "day/arm.csv": timeTable("time_ns", 0.05, "s1d2"),
  };
  const desk = await Desk.with(files);
  for (const walls of ["open", "closed", "open"] as const)
    desk.edit((now) => copyWithWalls(now, desk.project.tomography.setup!, walls));
  const again = await Desk.with(await desk.saved(), files);
  const copy = "day/box-open-walls.yaml";
  for (const { project, session } of [desk, again]) {
    const read = tomographyWork(project, "fit")!.files.map(({ path }) => path);
    expect(read).toEqual(["day/arm.csv", copy, "day/shape.tif"]);
    expect(session.items.find(({ path }) => path === copy)?.setup?.domain.walls).toBe("open");
  }
  // It may have been edited.
  expect((await desk.open(files)).project.tomography.setup).toBe("day/box.json");
  expect(Object.keys(desk.kinds).sort()).toEqual(Object.keys(files).sort());
});

test("settings may hold more than other documents may", async () => {
  const desk = new Desk();
  const large = madeFile("kept/notes.bin", new Uint8Array(5e6).fill(200));
  desk.take(await openFiles({ files: [large], isWhole: true }, CONTEXT), {
    screen: "unmix",
    slot: "input",
  });
  expect((await Desk.with(await desk.saved())).session.files[0].blob.size).toBe(5e6);
});

test("an example sets the user's work aside, and undo brings back what was drawn on one", async () => {
  const desk = (await Desk.with({ "eye.tif": STACK })).type(STACK_SETTINGS);
  const own = desk.project.oxygen;
  (await desk.example("retina")).change("oxygen", { drawn: [REGION] });
  await desk.example("series");
  expect(Object.keys(desk.kinds).filter((path) => path.startsWith("retina"))).toEqual([]);
  desk.history = undone(desk.history);
  expect(desk.project.oxygen).toMatchObject({
    shown: "retina-example/retina.tif",
    drawn: [REGION],
  });
  desk.edit((now) => withoutRole(now, "retina-example/retina.tif"));
  expect([desk.project.oxygen, desk.kinds]).toEqual([own, { "eye.tif": "stack" }]);
});

test("a second measurement keeps the first, and its settings, as does a setup opened after it", async () => {
  const desk = (await measure(new Desk(), 0.03)).type({ iterations: "3" }, "tomography");
  const first = await madeContents(desk);
  await measure(desk, 0.05);
  expect(await madeContents(desk)).toEqual(expect.arrayContaining(first));
  await desk.open({ "finer.json": squareSetup() });
  expect(tomographyWork(desk.project, "image")?.job).toMatchObject({
    inputs: ["finer.json", "drawn-curves-2.csv"],
    settings: { iterations: "3", reference: "drawn-reference-2.csv" },
  });
});

test("a phantom's curves are exported under a name that no measured file has", async () => {
  const curves = timeTable("time_ns", 0.05, "s1d2");
  const { files } = (await Desk.with({ "curves.csv": curves })).project;
  expect(simulationWork("drawn.yaml", {}, files).job.out).toBe("simulated-curves.csv");
  const more = [...files, madeFile("Simulated-Curves.csv", curves)];
  expect(simulationWork("drawn.yaml", {}, more).job.out).toBe("simulated-curves-2.csv");
});
