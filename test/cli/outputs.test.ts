import { copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { encodeTiff } from "../../src/io/index.js";
import { folderWith, listing, lumitau } from "../support/command.js";
import { STACK_FLAGS, uniformStackFile } from "../support/stack-files.js";

const stack = uniformStackFile(40);
const blankFile = (counts: number) =>
  encodeTiff({
    data: new Uint16Array(64 * 48 * 10).fill(counts),
    width: 64,
    height: 48,
    depth: 10,
  });
const oxygen = (folder: string, ...words: string[]) =>
  lumitau(folder, "oxygen", ...STACK_FLAGS, ...words);
const LIFETIME = [
  "lifetime",
  "eye.tif",
  "--frequency",
  "1600Hz",
  "--phase-offset",
  "0",
  "--dark",
  "100",
  "--out",
  "out",
];

test("--json prints the summary that is stored, which lists every output", async () => {
  const folder = folderWith({ "eye.tif": stack });
  const { stdout, status } = await oxygen(folder, "eye.tif", "--out", "out", "--json");
  expect(status).toBe(0);
  expect(stdout).toBe(readFileSync(join(folder, "out/summary.json"), "utf8"));
  const { outputs, formatVersion } = JSON.parse(stdout);
  expect(formatVersion).toBe(1);
  expect([...(outputs as string[]), "summary.json"].sort()).toEqual(listing(join(folder, "out")));
});

test("a rerun with other settings leaves no stale output, and keeps other people's files", async () => {
  const folder = folderWith({ "eye.tif": stack, "out/notes.txt": "mine" });
  await lumitau(folder, ...LIFETIME);
  expect(listing(folder)).toContain("out/phase.tif");
  const data = new Uint16Array(8 * 8 * 40).map((_, i) => 1000 * Math.exp(-Math.floor(i / 64) / 8));
  writeFileSync(join(folder, "eye.tif"), encodeTiff({ data, width: 8, height: 8, depth: 40 }));
  const run = await lumitau(folder, "lifetime", "eye.tif", "--bin-width", "5us", "--out", "out");
  expect(run.status, run.stderr).toBe(0);
  expect(listing(folder)).not.toContain("out/phase.tif");
  expect(readFileSync(join(folder, "out/notes.txt"), "utf8")).toBe("mine");
});

test.each([
  ["an input", "out/intensity.tif", "out/intensity.tif", /This run reads it/],
  ["someone else's file", "out/regions.csv", "eye.tif", /lumitau did not write this/],
  ["someone else's summary", "out/summary.json", "eye.tif", /lumitau did not write this/],
])("no output replaces %s", async (_, path, input, message) => {
  const folder = folderWith({ "eye.tif": stack, [path]: stack });
  const run = await oxygen(folder, input, "--out", "out");
  expect(run.status).toBe(1);
  expect(run.stderr).toMatch(message);
  expect(listing(folder)).toEqual(["eye.tif", "out", path]);
  expect(readFileSync(join(folder, path)).equals(stack)).toBe(true);
});

test("an edited summary cannot make a rerun delete files elsewhere", async () => {
  const run = { program: "lumitau", command: "lifetime", inputs: ["eye.tif"] };
  const summary = JSON.stringify({ ...run, outputs: ["../thesis.txt"] });
  const folder = folderWith({
    "eye.tif": stack,
    "thesis.txt": "mine",
    "out/summary.json": summary,
  });
  expect((await lumitau(folder, ...LIFETIME)).status).toBe(0);
  expect(listing(folder)).toContain("thesis.txt");
});

test("--resume skips a result only while its input, settings and outputs are as they were", async () => {
  const folder = folderWith({ "eye.tif": stack, "other.tif": uniformStackFile(20) });
  const map = join(folder, "out/po2.tif");
  const reruns = async (...words: string[]) => {
    const before = statSync(map, { throwIfNoEntry: false })?.mtimeMs;
    await oxygen(folder, "eye.tif", "--out", "out", "--resume", ...words);
    return statSync(map).mtimeMs !== before;
  };
  expect(await reruns()).toBe(true);
  writeFileSync(join(folder, "eye.tif"), stack);
  expect(await reruns()).toBe(false);
  copyFileSync(join(folder, "other.tif"), join(folder, "eye.tif"));
  expect(await reruns()).toBe(true);
  expect(await reruns("--method", "ls")).toBe(true);
  for (const [counts, isNew] of [
    [100, true],
    [100, false],
    [101, true],
  ] as const) {
    writeFileSync(join(folder, "pre.tif"), blankFile(counts));
    expect(await reruns("--blank", "pre.tif")).toBe(isNew);
  }
});

test("runs with their own --out are safe side by side", async () => {
  const folder = folderWith({ "eye.tif": stack });
  const outs = ["all/a", "all/b", "all/c"];
  await Promise.all(outs.map((out) => oxygen(folder, "eye.tif", "--out", out)));
  const [first, ...others] = outs.map((out) => readFileSync(join(folder, out, "po2.tif")));
  for (const map of others) expect(map.equals(first)).toBe(true);
});
