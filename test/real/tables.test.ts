import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, lumitau } from "../support/command.js";
import { dataPath } from "../support/shared-data.js";

async function output(name: string, ...words: string[]): Promise<string> {
  const folder = folderWith();
  const { status, stderr } = await lumitau(folder, ...words, "--out", "out");
  expect(status, stderr).toBe(0);
  return readFileSync(join(folder, "out", name), "utf8");
}

test.each(["csv", "xlsx"])("Excel's calibration.%s gives its constants", async (ending) => {
  const path = dataPath(`formats/excel/calibration.${ending}`);
  const { probe } = JSON.parse(await output("summary.json", "probe", "fit", path));
  expect(probe.tau0Seconds / 637e-6).toBeCloseTo(1, 2);
  expect(probe.kq / 381).toBeCloseTo(1, 2);
});

test.each(["csv", "xlsx"])("Excel's study.%s keeps its label's accents", async (ending) => {
  const flags = "--frequency 1600Hz --phase-offset 0 --tau0 637us --kq 381 --dark 1500".split(" ");
  const path = dataPath(`formats/excel/study.${ending}`);
  const table = await output("regions.csv", "oxygen", "--manifest", path, ...flags);
  expect(table).toContain("rat1,contrôle 37 °C");
});

test("probe fit makes a table of the titration of Oxyphor PtG4", async () => {
  const path = dataPath("probes/oxyphor-ptg4.csv");
  const probe = await output("probe.yaml", "probe", "fit", path, "--model", "table");
  expect(probe).toMatch(/^model: table$/m);
});
