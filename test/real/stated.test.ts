import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { folderWith, lumitau } from "../support/command.js";
import { dataPath } from "../support/shared-data.js";

const PHASES = "--frequency 1600Hz --dark 0 --phase-offset 0";
const stated = (name: string) => dataPath(`formats/stated/${name}`);

async function run(...words: string[]) {
  const folder = folderWith();
  const { status, stderr } = await lumitau(folder, ...words, "--out", "out");
  const read = (name: string) => readFileSync(join(folder, "out", name), "utf8");
  const table = (name: string) =>
    Papa.parse<any>(read(name), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;
  return { status, stderr, table, summary: () => JSON.parse(read("summary.json")) };
}

async function lifetimes(path: string, flags: string) {
  const { status, stderr, table, summary } = await run(
    "lifetime",
    path,
    ...`${flags} --workers 1`.trim().split(" "),
  );
  expect(status, stderr).toBe(0);
  return { rows: table("regions.csv"), codes: summary().findings.map(({ code }) => code) };
}

describe("stacks of 60 µs", () => {
  test.each([
    ["phases-from-15.ome.tif", "", 1, []],
    ["phases-to-360.ome.tif", "", 1, []],
    ["text-labels.ome.tif", "", 5, []],
    ["two-cameras.ome.tif", "--channel 1", 1, ["planes-outnumber-header"]],
    ["true-times.ome.tif", "", 5, ["plane-times-used"]],
    ["stopped-early.ome.tif", "", 5, ["run-stopped-early"]],
    ["chunks", "--channel 2 --frames-per-point 10", 5, ["chunks-joined"]],
    ["starts-mid-cycle.tif", "--frames-per-point 8", 1, ["starts-mid-cycle"]],
    ["small-offset.nii", "", 1, ["nifti-offset-raised"]],
  ])("%s %s has %i points", async (name, flags, points, said) => {
    const { rows, codes } = await lifetimes(stated(name), `${PHASES} ${flags}`.trim());
    expect(rows.map((row) => row.lifetime_us)).toEqual(Array(points).fill(expect.closeTo(60, 0)));
    expect(codes.filter((code) => code !== "axes-inferred")).toEqual(said);
  });

  test("are timed by their planes", async () => {
    const { rows } = await lifetimes(stated("true-times.ome.tif"), PHASES);
    expect(rows.map((row) => row.time_s)).toEqual([0, 1.2, 2.4, 3.6, 4.8]);
  });

  test.each([
    ["two-cameras.ome.tif", "2 channels"],
    ["starts-mid-cycle.tif", "number 26"],
  ])("%s says what it needs", async (name, cause) => {
    const { status, stderr } = await run("lifetime", stated(name), ...PHASES.split(" "));
    expect([status, stderr]).toEqual([1, expect.stringContaining(cause)]);
  });
});

test("rounded bins are three decays, with no flag", async () => {
  const { rows } = await lifetimes(stated("rounded-bins.ome.tif"), "");
  expect(rows.map((row) => 1000 * row.lifetime_us)).toEqual(
    [2, 2.5, 3].map((ns) => expect.closeTo(ns, 1)),
  );
});

test("the algae pass with their equal phases declared", async () => {
  const phases = Array.from({ length: 32 }, (_, frame) => frame * 11.25).join();
  const flags = "--frequency 80.652MHz --dark 59 --phase-offset 0 --reverse --method ls";
  const { rows } = await lifetimes(dataPath("algae/stack.tif"), `${flags} --phases ${phases}`);
  expect(rows[0].phase_deg).toBeCloseTo(31.8, 0);
});

describe("SNIRF", () => {
  const fit = (name: string, ...flags: string[]) =>
    run("dot", "fit", stated("snirf-setup.yaml"), stated(name), "--workers", "1", ...flags);

  test("blocks are acquisitions", async () => {
    const { status, stderr, summary } = await fit("two-blocks.snirf");
    expect(status, stderr).toBe(0);
    expect(summary().notes).toContain("Acquisitions 1 to 2 of 2 were summed.");
  });

  test.each([[[]], [["--wavelength", "690nm"]]])(
    "the actual wavelength is used, with %j",
    async (flags) => {
      const { status, stderr, summary } = await fit("actual-wavelength.snirf", ...flags);
      expect(status, stderr).toBe(0);
      expect(summary().wavelengthNm).toBe(682);
    },
  );
});
