// No shell runs here, so the command gets a pattern as Windows passes it.
import { join } from "node:path";
import { expect, test } from "vitest";
import { expandPatterns } from "../../src/cli/patterns.js";
import { folderWith, listing, lumitau } from "../support/command.js";

const bins = Array.from({ length: 60 }, (_, bin) => `${5 * bin},${1e4 * Math.exp(-bin / 12)}`);
const DECAY = ["time_us,a", ...bins].join("\n");
const folder = folderWith({
  "eye_1.csv": DECAY,
  "eye_2.csv": DECAY,
  "dark.csv": DECAY,
  "day (1) [b]/run1/a.tif": "",
  "day (1) [b]/run2/a.tif": "",
  "day (1) [b]/.run3": "",
});

test("a pattern gives a study of the files that it matches", async () => {
  const flags = "--tau0 637us --kq 381 --workers 1 --out out".split(" ");
  const { status, stderr } = await lumitau(folder, "oxygen", "eye_*.csv", ...flags);
  expect(status, stderr).toBe(0);
  const tables = listing(join(folder, "out")).filter((name) => name.endsWith("/regions.csv"));
  expect(tables).toEqual(["eye_1/regions.csv", "eye_2/regions.csv"]);
});

test("it matches folders, from the root, and brackets stand for themselves", async () => {
  const day = join(folder, "day (1) [b]");
  expect(await expandPatterns([join(day, "*run?")])).toEqual([
    join(day, "run1"),
    join(day, "run2"),
  ]);
});

test("it may lead out of the current folder", async () => {
  const { stdout } = await lumitau(join(folder, "day (1) [b]"), "info", "../d?rk.csv");
  expect(stdout).toMatch(/^\.\.\/dark\.csv: decays/);
});

test.each([
  ["ear_*.csv", 1, /ear_\*\.csv: .*no such file/i],
  ["eye_*.csv", 2, /matches too many files for info: eye_1\.csv, eye_2\.csv/],
])("%s is refused where one file is wanted", async (pattern, status, message) => {
  expect(await lumitau(folder, "info", pattern)).toMatchObject({
    status,
    stderr: expect.stringMatching(message),
  });
});
