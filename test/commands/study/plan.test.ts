import { expect, test } from "vitest";
import { remarksOf } from "../../../src/core/finding.js";
import { sourceFromBytes } from "../../../src/io/source.js";
import { openAmong } from "../../../src/commands/open-sources.js";
import { planStudy } from "../../../src/commands/study/plan.js";

function plan(manifest: string, settings = {}, command = "oxygen", inputs: string[] = []) {
  const open = openAmong([sourceFromBytes("lab/study.csv", new TextEncoder().encode(manifest))]);
  return planStudy({ command, inputs, settings }, { manifest: "lab/study.csv" }, open);
}

test("a row's cells override the flags, an empty cell keeps them, and paths start at the manifest", async () => {
  const manifest =
    "stack,dark,Reference Lifetime,animal\na.tif,dark.tif,90us,1\n/data/b.tif,,,2\nc.tif,120,,3";
  const { rows, labelColumns } = await plan(manifest, { dark: "100" });
  expect(rows.map(({ job }) => [job.inputs, job.settings])).toEqual([
    [["lab/a.tif"], { dark: "lab/dark.tif", "reference-lifetime": "90us" }],
    [["/data/b.tif"], { dark: "100" }],
    [["lab/c.tif"], { dark: "120" }],
  ]);
  expect(labelColumns).toEqual(["Reference Lifetime", "animal"]);
});

test.each([
  ["frequency (kHz)", "1,6", "frequency", "1,6kHz"],
  ["frequency (kHz)", "1600 Hz", "frequency", "1600 Hz"],
  ["tau0_us", "637", "tau0", "637us"],
  ["Phase offset (°)", "2,5", "phase-offset", "2,5"],
  ["--phase-offset", "3", "phase-offset", "3"],
  ["gate times (us)", "5,10,20", "gate-times", "5us,10us,20us"],
])("under %s, %s sets --%s to %s", async (heading, cell, flag, expected) => {
  const { rows } = await plan(`stack;${heading}\na.tif;${cell}`);
  expect(rows[0].job.settings).toEqual({ [flag]: expected });
});

test("a mistyped column of files is refused, since its rows would run without them", async () => {
  await expect(plan("stack,referense\na.tif,ref.tif")).rejects.toThrow(
    /Head it "reference".*--force/,
  );
  expect((await plan("stack,phase ofset\na.tif,3")).findings).toMatchObject([
    { code: "column-misspelt", option: "phaseOffset" },
  ]);
  expect((await plan("stack,region,sex,eye\na.tif,fovea,f,left")).rows).toHaveLength(1);
});

test("a row with no stack fails alone", async () => {
  const { rows } = await plan("stack,animal\n,1\nb.tif,2");
  expect(rows.map(({ fault }) => fault?.wording)).toEqual([
    "Line 2 of the manifest gives no stack.",
    undefined,
  ]);
});

test("a row may have its own setup", async () => {
  const { rows } = await plan("curves,setup\na.csv,own.yaml\nb.csv,", {}, "dot fit", ["all.yaml"]);
  expect(rows.map(({ job }) => job.inputs)).toEqual([
    ["lab/own.yaml", "lab/a.csv"],
    ["all.yaml", "lab/b.csv"],
  ]);
});

test.each([
  ["stack,mask,Mask\na.tif,b.png,c.png", /two columns for "mask"/],
  ["file,animal\na.tif,1", /No column is headed "stack"/],
  ["stack,animal\n", /It has 0 rows/],
])("%j is refused", async (manifest, message) => {
  await expect(plan(manifest)).rejects.toThrow(message);
});

test("a row of units, totals and decimal commas change nothing", async () => {
  const clean = await plan("stack,frequency (kHz),mass (g)\na.tif,1.6kHz,1.250\nb.tif,2kHz,0.5");
  const saved = await plan(
    "stack;frequency;mass\n;kHz;[g]\na.tif;1.6;1,250\nb.tif;2;0,5\nTotal;;2",
  );
  expect(saved.labelColumns).toEqual(clean.labelColumns);
  expect(saved.rows.map(({ job }) => job)).toEqual(clean.rows.map(({ job }) => job));
  expect(saved.rows.map(({ labels }) => labels[1])).toEqual(["1.250", "0.5"]);
  expect(remarksOf(saved.findings).notes).toEqual([
    expect.stringContaining('Line 5 of the manifest, "Total"'),
  ]);
});

test.each([
  "group,stack\nair,\nair,b.tif",
  "group,stack\nair,a.tif\ntotal,b.tif",
  "frequency (Hz),stack\nkHz,\n2,b.tif",
])("%j keeps both rows", async (manifest) => {
  expect((await plan(manifest)).rows).toHaveLength(2);
});

test("a setting with a point between thousands is refused beside decimal commas", async () => {
  const manifest = "stack;frequency (Hz);weight\na.tif;1.600;250,5";
  await expect(plan(manifest)).rejects.toThrow(/Line 2 has "1.600", which may be 1600 or 1.6\./);
  expect((await plan(manifest.replace("250,5", "250.5"))).rows).toHaveLength(1);
});

test("a spreadsheet's error in the first column does not make its row a remark", async () => {
  const { rows } = await plan("animal,stack\n#REF!,a.tif\n#N/A,b.tif\n#later,c.tif");
  expect(rows.map(({ labels }) => labels)).toEqual([["#REF!"], ["#N/A"]]);
});

test("one measurement under two labels is pointed out", async () => {
  const { findings } = await plan("stack,animal,dark\na.tif,1,\na.tif,2,\nb.tif,3,0\nb.tif,3,9");
  expect(remarksOf(findings).warnings).toEqual([
    expect.stringContaining("a.tif is listed 2 times"),
  ]);
});
