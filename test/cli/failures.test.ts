import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ended, folderWith, interrupted, listing, lumitau, MAIN } from "../support/command.js";
import { STACK_FLAGS, uniformStackFile } from "../support/stack-files.js";

const isPosix = process.platform !== "win32";
const stack = uniformStackFile(40);
const OXYGEN = ["oxygen", "eye.tif", ...STACK_FLAGS, "--out", "deep/out"];
const UNCALIBRATED = ["--frequency", "1kHz", "--out", "out"];
const setup = (changes: object = {}) =>
  JSON.stringify({
    units: { length: "mm", time: "ns" },
    domain: { size: [30, 30], spacing: 1 },
    medium: { mua: 0.01, musp: 1, n: 1.4 },
    optodes: [
      [15, 0],
      [30, 15],
      [15, 30],
      [0, 15],
    ],
    time: { step: 0.05, count: 30 },
    ...changes,
  });
const simulate = (path: string) => ["dot", "simulate", path, "--out", "deep/curves.csv"];

test.each([
  ["a missing file", OXYGEN.with(1, "absent.tif"), 1, /absent\.tif: There is no such file/],
  ["a cut file", OXYGEN.with(1, "cut.tif"), 1, /cut\.tif: /],
  ["an unknown flag", [...OXYGEN, "--metod", "ls"], 2, /--metod[^]*--method/],
  ["a time with no unit", [...OXYGEN, "--tau0", "637"], 2, /--tau0: "637" has no unit/],
  ["an unknown method", [...OXYGEN, "--method", "best"], 2, /--method: "best" is not one of/],
  ["no probe", ["oxygen", "eye.tif", "--frequency", "1kHz", "--out", "out"], 2, /--tau0/],
  ["no calibration", ["lifetime", "absent.tif", ...UNCALIBRATED], 2, /--reference.*--phase-offset/],
  [
    "a batch with no calibration",
    ["lifetime", "eye.tif", "cut.tif", ...UNCALIBRATED],
    2,
    /^error: .*--phase-offset.*\n$/,
  ],
  [
    "no waveform for four phases",
    [...OXYGEN, "--skip-frames", "2,4,6,8-10"],
    2,
    /4 phases.*--waveform/,
  ],
  ["no stack", OXYGEN.toSpliced(1, 1), 2, /STACK is missing/],
  ["no --out", OXYGEN.slice(0, -2), 2, /--out/],
  ["an unknown command", ["oxigen"], 2, /oxygen/],
  ["a fibre far outside", simulate("outside.json"), 1, /outside\.json: .*(fibre|optode)/i],
  ["a negative coefficient", simulate("negative.json"), 1, /negative\.json: .*medium\.mua/],
])("%s gets a clear error, and leaves nothing", async (_, words, status, message) => {
  const folder = folderWith({
    "eye.tif": stack,
    "cut.tif": stack.subarray(0, stack.length / 2),
    "outside.json": setup({
      optodes: [
        [15, 0],
        [90, 15],
      ],
    }),
    "negative.json": setup({ medium: { mua: -1, musp: 1, n: 1.4 } }),
  });
  const before = listing(folder);
  const run = await lumitau(folder, ...words);
  expect(run.stderr).toMatch(message);
  expect(run.stderr).not.toMatch(/^\s+at /m);
  expect(run).toMatchObject({ status, stdout: "" });
  expect(listing(folder)).toEqual(before);
});

test.runIf(isPosix)("Ctrl-C stops a reconstruction, and leaves nothing", async () => {
  const inclusions = [{ shape: "disc", center: [10, 12], radius: 4, mua: 0.03 }];
  const folder = folderWith({
    "truth.json": setup({ medium: { mua: 0.01, musp: 1, n: 1.4, inclusions } }),
    "fine.json": setup({ domain: { size: [30, 30], spacing: 0.1 } }),
  });
  await lumitau(folder, ...simulate("truth.json"), "--photons", "1e6");
  const before = listing(folder);
  const words = ["dot", "reconstruct", "fine.json", "deep/curves.csv", "--out", "new/out"];
  const run = await interrupted(folder, /: \d+ of \d+/, ...words);
  expect(run).toMatchObject({ status: 130, stdout: "" });
  expect(run.stderr).toContain("Stopped.");
  expect(listing(folder)).toEqual(before);
});

test.runIf(isPosix)("a disk that fills up leaves the earlier result whole", async () => {
  const folder = folderWith({ "eye.tif": stack });
  await lumitau(folder, ...OXYGEN);
  const snapshot = () => [listing(folder), readFileSync(join(folder, "deep/out/po2.tif"))];
  const before = snapshot();
  // The maps fit within this limit on a file's size, and the report does not.
  const limited = ["-c", 'ulimit -f 60; exec "$@"', "sh", process.execPath, MAIN];
  const run = await ended(spawn("sh", [...limited, ...OXYGEN, "--method", "ls"], { cwd: folder }));
  expect(run.status).toBe(1);
  expect(run.stderr).toMatch(/deep\/out\/.*larger than this disk allows/);
  expect(snapshot()).toEqual(before);
});
