import { expect, test } from "vitest";
import { withoutItems } from "../../src/app/project/edits.js";
import { oxygenWork, tomographyWork } from "../../src/app/project/jobs.js";
import { studyWork } from "../../src/app/project/study.js";
import { openerOf } from "../../src/app/worker/outputs.js";
import { commandLine } from "../../src/commands/command-line.js";
import { studyExampleFiles } from "../../src/commands/demo/study-example.js";
import type { Work } from "../../src/app/project/files.js";
import type { Project } from "../../src/app/project/project.js";
import { planStudy } from "../../src/commands/study/plan.js";
import { squareSetup } from "../support/dot-jobs.js";
import { uniformStackFile } from "../support/stack-files.js";
import { Desk, imageFile, regionsOf, STACK_SETTINGS, timeTable } from "./desk.js";

const STACKS = { "rats/a.tif": uniformStackFile(50), "rats/b.tif": uniformStackFile(25) };
const REGION = {
  name: "drawn",
  type: "rectangle",
  points: [
    [0, 0],
    [9, 9],
  ],
} as const;

/** Shows each row, and expects the job that the command plans for the study exported from there. */
async function shownJobs(
  desk: Desk,
  screen: "oxygen" | "tomography" = "oxygen",
  workOf: (project: Project) => Work | undefined = oxygenWork,
) {
  const [jobs, exported] = [[] as Work["job"][], new Set<string>()];
  for (const { path, index } of desk.project[screen].study!.rows) {
    const { project } = desk.change(screen, { shown: path, row: index });
    const work = workOf(project)!;
    const { job, manifest, files } = studyWork(work, project[screen].study!, project.files)!;
    const { rows } = await planStudy(job, { manifest }, openerOf(files));
    expect({ ...work.job, out: undefined }).toEqual(rows[index].job);
    jobs.push(work.job);
    exported.add(commandLine(job, "posix", manifest));
  }
  expect(exported.size).toBe(1);
  return jobs;
}

test("a mask that a manifest gives one animal is that animal's alone", async () => {
  const manifest = "stack,mask\na.tif,../rats/mask.tif\nb.tif,";
  const desk = await Desk.with({
    ...STACKS,
    "rats/mask.tif": imageFile(1, 2000),
    "rats/study.csv": manifest,
  });
  const jobs = await shownJobs(desk.type(STACK_SETTINGS));
  expect(jobs.map(({ settings }) => settings.mask)).toEqual(["rats/../rats/mask.tif", undefined]);
  expect(await regionsOf(oxygenWork(desk.project))).toContain(`,${64 * 48},`);
  desk.change("oxygen", { shown: "rats/a.tif" });
  expect(await regionsOf(oxygenWork(desk.project))).toContain(`,${64 * 48 - 2000},`);
});

test("each rat of the demo's study keeps its own regions, whatever is chosen or drawn", async () => {
  const desk = await Desk.with(
    Object.fromEntries(studyExampleFiles().map(({ name, content }) => [name, content])),
  );
  desk.change("oxygen", { shown: "examples/study/rat2/air.tif" });
  desk.type({
    ...STACK_SETTINGS,
    regions: "examples/study/rat1/vessels.tif",
    "region-names": "1=artery,2=vein",
  });
  desk.change("oxygen", { drawn: [REGION] });
  const jobs = await shownJobs(desk);
  expect(jobs.map(({ settings }) => /rat\d/.exec(settings.regions)?.[0])).toEqual([
    "rat1",
    "rat1",
    "rat2",
    "rat2",
    "rat3",
    "rat3",
  ]);
  expect(desk.project.oxygen).toMatchObject({
    drawn: [],
    settings: { "region-names": "1=artery,2=vein" },
  });
});

test("drawn regions hold for the rows that have none of their own", async () => {
  const manifest = "stack,regions\na.tif,\nb.tif,labels.tif";
  const desk = await Desk.with({
    ...STACKS,
    "rats/labels.tif": imageFile(1, 2000),
    "rats/study.csv": manifest,
  });
  const jobs = await shownJobs(desk.type(STACK_SETTINGS).change("oxygen", { drawn: [REGION] }));
  expect(jobs.map(({ settings }) => settings.regions)).toEqual([
    "drawn-regions.zip",
    "rats/labels.tif",
  ]);
});

test("a probe's constants and the frequency count as given in a manifest's columns", async () => {
  const manifest =
    "stack,tau0 (us),kq,frequency (Hz),waveform\na.tif,637,381,1600,sine\na.tif,637,762,1600,";
  const desk = await Desk.with({
    ...STACKS,
    "rats/study.csv": manifest,
    "rats/probe.yaml": "tau0: 1us\nkq: 1",
  });
  const jobs = await shownJobs(desk.type({ "phase-offset": "0", dark: "100" }));
  expect(jobs.map(({ command, settings }) => [command, settings.kq, settings.waveform])).toEqual([
    ["oxygen", "381", "sine"],
    ["oxygen", "762", undefined],
  ]);
  const [heading, row] = (await regionsOf(oxygenWork(desk.project)))
    .split("\n")
    .map((line) => line.split(","));
  expect(Number(row[heading.indexOf("po2_mmhg")])).toBeCloseTo(25, 0);
  expect(desk.project.oxygen.paths).toEqual(["rats/b.tif"]);
});

test("rows of curves have their own setups and references", async () => {
  const curves = timeTable("time_ns", 0.05, "s1d2");
  const desk = await Desk.with({
    "a.csv": curves,
    "b.csv": curves,
    "reference.csv": curves,
    "large.json": squareSetup(),
    "setup.json": squareSetup(),
    "study.csv": "curves,setup,reference\na.csv,large.json,reference.csv\nb.csv,,",
  });
  const jobs = await shownJobs(desk, "tomography", (project) => tomographyWork(project, "image"));
  expect(jobs).toMatchObject([
    { inputs: ["large.json", "a.csv"], settings: { reference: "reference.csv" } },
    { inputs: ["setup.json", "b.csv"] },
  ]);
  expect(jobs[1].settings).toEqual({});
});

test("of two manifests neither is used, nor their files guessed at, until one is chosen", async () => {
  const desk = await Desk.with({
    ...STACKS,
    "rats/mask.tif": imageFile(1),
    "rats/air.csv": "stack,mask\na.tif,mask.tif",
    "rats/low.csv": "stack\nb.tif",
  });
  expect(desk.project.questions).toMatchObject([
    { slot: "manifest", paths: ["rats/air.csv", "rats/low.csv"] },
  ]);
  expect(desk.project.oxygen).toMatchObject({ paths: Object.keys(STACKS), study: undefined });
  expect(desk.project.oxygen.settings).toEqual({});
  desk.change("oxygen", { manifest: "rats/air.csv" });
  expect(desk.project.oxygen).toMatchObject({
    shown: "rats/a.tif",
    settings: { mask: "rats/mask.tif" },
  });
});

test("a saved row is not shown without its manifest", async () => {
  const files = { "a.tif": STACKS["rats/a.tif"], "mask.tif": imageFile(1) };
  const manifest = { "study.csv": "stack,mask\na.tif,mask.tif" };
  const desk = await Desk.with(await (await Desk.with(files, manifest)).saved(), files);
  expect(oxygenWork(desk.project)).toBeUndefined();
  expect((await desk.open(manifest)).project.oxygen.settings).toEqual({ mask: "mask.tif" });
  desk.edit((now) => withoutItems(now, ["study.csv"]));
  expect(desk.project.oxygen).toMatchObject({ shown: "a.tif", manifest: undefined });
});

test("a study's export holds no file that it does not read", async () => {
  const desk = await new Desk().example("discs");
  await desk.open({ ...STACKS, "rats/study.csv": "stack\na.tif" });
  const { project } = desk;
  const { files } = studyWork(oxygenWork(project)!, project.oxygen.study!, project.files)!;
  expect(files.map(({ path }) => path)).toEqual(["rats/a.tif", "rats/study.csv"]);
});
