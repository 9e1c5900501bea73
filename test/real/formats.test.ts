import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readImage } from "../../src/io/index.js";
import { folderWith, listing, lumitau, MAIN } from "../support/command.js";
import { sourcesAt } from "../support/disk.js";
import { readAll } from "../support/image-files.js";
import { dataPath } from "../support/shared-data.js";

const SETTINGS =
  "--frequency 1600Hz --phase-offset 0 --tau0 637us --kq 381 --dark 1500 --out out".split(" ");

describe("one stack that was saved in 19 ways", () => {
  const names = readdirSync(dataPath("formats/same-stack"));
  const mapOf = async (name: string) => {
    const folder = folderWith();
    const { status, stderr } = await lumitau(
      folder,
      "oxygen",
      dataPath(`formats/same-stack/${name}`),
      ...SETTINGS,
    );
    expect(status, stderr).toBe(0);
    return (await readImage(sourcesAt(join(folder, "out/po2.tif"))[0])).data;
  };

  test("gives one map", async () => {
    const expected = await mapOf("plain.tif");
    expect(expected.filter(Number.isFinite).length).toBeGreaterThan((53 * 37) / 2);
    expect(names).toHaveLength(19);
    for (const name of names) expect(await mapOf(name), name).toEqual(expected);
  });
});

describe("public files", () => {
  const info = async (name: string) =>
    JSON.parse((await lumitau(".", "info", dataPath(`formats/public/${name}`), "--json")).stdout);

  test.each([
    ["imagej-stack.tif", [10, 128, 128], 80349120],
    ["grey16-multi.tif", [2, 90, 30], 287415600],
    ["time-series.ome.tif", [7, 167, 439], 24387471],
    ["multi-channel-time-series.ome.tif", [7, 3, 167, 439], 72684796],
    ["flower-minisblack-12.tif", [43, 73], 4709841],
    ["int16.tif", [64, 64], 354396],
    ["predictor-3-gray-f32.tif", [200, 200], 20008.2793],
  ])("%s has its shape and sum", async (name, shape, sum) => {
    expect((await info(name)).arrays).toMatchObject([
      { shape, values: { sum: expect.closeTo(sum, 4) } },
    ]);
  });

  test.each([
    ["BigTIFFMotorola.tif", 819918],
    ["shapes_lzw_tiled_planar.tif", 5901990],
  ])("%s is a colour picture", async (name, sum) => {
    expect(await info(name)).toMatchObject({
      arrays: [{ values: { sum } }],
      stack: null,
      obstacle: expect.stringContaining("colour"),
    });
  });

  test.each(["v6", "v7", "v7.3"])("MATLAB's %s array is in column order", async (version) => {
    const { values } = await readAll(sourcesAt(dataPath(`formats/public/array-${version}.mat`)), {
      dataset: "a2x2x2",
    });
    expect(values).toEqual([1, 3, 4, 2, 1, 2, 3, 4]);
  });

  test.each(["DTOF.asc", "IRF.asc"])("%s has 4096 bins of 6.108 ps", async (name) => {
    const { times, firstTimeNs, lastTimeNs } = await info(name);
    expect([times, (lastTimeNs - firstTimeNs) / 4095]).toEqual([4096, expect.closeTo(0.006108, 6)]);
  });
});

test.each([
  ["cut-short.npy", "cut short"],
  ["cut-short.tif", "cut short"],
  ["directory-loop.tif", "loop"],
  ["empty.tif", "is empty"],
  ["frames-of-two-sizes.tif", "differ in size"],
  ["huge-declared-size.tif", "200000×200000"],
  ["not-an-image.tif", "not an image"],
  ["two-frames.tif", "3 or more frames"],
])("the broken %s is refused with little work", (name, cause) => {
  const report =
    'process.on("exit", () => fs.writeFileSync("usage", JSON.stringify(process.resourceUsage())));';
  const folder = folderWith({ "report.cjs": `const fs = require("node:fs"); ${report}` });
  const words = [
    "--require",
    "./report.cjs",
    MAIN,
    "oxygen",
    dataPath(`formats/broken/${name}`),
    ...SETTINGS,
  ];
  const { status, stderr } = spawnSync(process.execPath, words, { cwd: folder, encoding: "utf8" });
  expect(status).toBe(1);
  expect(stderr).toContain(name);
  expect(stderr).toContain(cause);
  expect(stderr.trim().split("\n")).toHaveLength(1);
  expect(listing(folder)).toEqual(["report.cjs", "usage"]);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(
    readFileSync(join(folder, "usage"), "utf8"),
  );
  expect(maxRSS).toBeLessThan(500_000);
  expect(userCPUTime + systemCPUTime).toBeLessThan(2e6);
});
