import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openSeries } from "../../src/io/index.js";
import { runLine } from "../support/oxygen-jobs.js";
import { dataPath, openData } from "../support/shared-data.js";

type Row = [
  name: string,
  channel: number | undefined,
  shape: number[],
  binPs: number | undefined,
  sums: number[],
];

/** The sums are of all values, of the first ten rows and of the first ten columns. */
// prettier-ignore
const FILES: Row[] = [
  ["hydraharp-beads.ptu", 1, [50, 50], 16, [26871, 2461, 73]],
  ["hydraharp-beads.ptu", 2, [50, 50], 16, [10514]],
  ["picoharp-gfp.ptu", undefined, [256, 256], 16, [204514, 3120, 3160]],
  ["leica-hazelnut.ptu", undefined, [256, 256], 96.97, [150363, 1169, 245]],
  ["hydraharp-point.ptu", 1, [1, 1], 64, [45012]],
  ["hydraharp-point.ptu", 2, [1, 1], 64, [32871]],
  ["cdse-dots.phu", undefined, [1, 1], 8, [168816]],
  ["spc150-vf-image.sdt", undefined, [64, 64, 256], 48.861, [643962, 2607, 2779]],
  ["spc150-vf-irf.sdt", undefined, [1, 1, 256], 48.861, [11187]],
  ["spc730-image.sdt", undefined, [64, 64, 256], 48.872, [1005602, 3123, 61113]],
  ["spc830-3decays.sdt", 1, [1, 1, 1024], 19.537, [186554]],
  ["spc830-3decays.sdt", 2, [1, 1, 1024], 19.537, [1485465]],
  ["spc830-3decays.sdt", 3, [1, 1, 1024], 19.537, [1401925]],
  ["spc150-irf-uint32.sdt", undefined, [1, 1, 4096], 2.927, [5135196]],
  ["yeast.sdt", undefined, [512, 512, 256], 46.839, [227683, 4973, 4045]],
  ["yeast.sdt", 1, [512, 512, 256], 46.839, [5359]],
  ["yeast-irf.sdt", undefined, [1, 1, 4096], 2.927, [3700666]],
  ["yeast-irf.sdt", 1, [1, 1, 4096], 2.927, [9223]],
  ["gated-camera.spe", undefined, [198, 122, 31], undefined, [738664694, 57647499, 35529342]],
  ["lightfield-gate-sequence.spe", 1, [1024, 77, 10], undefined, [7512371408, 974266592, 76596484]],
  ["lightfield-gate-sequence.spe", 2, [1024, 77, 10], undefined, [7527904832]],
  ["algae.flif", undefined, [300, 220, 32], undefined, [706233156]],
];

test.each(FILES)(
  "%s, channel %s, has its shape, bin width and sums",
  async (name, channel, shape, binPs, sums) => {
    const series = await openSeries(await openData(`counters/${name}`), { channel });
    const { data, width, height, frames } = await series.readPoint(0);
    expect([width, height, frames].slice(0, shape.length)).toEqual(shape);
    const { binWidthSeconds = NaN, summedBins = 1 } = series.timing ?? {};
    if (binPs) expect((1e12 * binWidthSeconds) / summedBins).toBeCloseTo(binPs, 2);
    const found = [0, 0, 0];
    for (let i = 0; i < data.length; i++) {
      if (data[i] === 0) continue;
      found[0] += data[i];
      if (i % (width * height) < 10 * width) found[1] += data[i];
      if (i % width < 10) found[2] += data[i];
    }
    // A PicoHarp may record a photon and a marker in the other order than their times.
    const tolerance = name === "picoharp-gfp.ptu" ? 0.003 : 0;
    for (const [index, expected] of sums.entries())
      expect(Math.abs(found[index] / expected - 1)).toBeLessThanOrEqual(tolerance);
  },
);

const run = (path: string, flags = "") =>
  runLine(`lifetime ${path} ${flags}`, { [path]: readFileSync(dataPath(path)) });

test.each([
  ["hydraharp-beads.ptu", "--channel 1"],
  ["picoharp-gfp.ptu", ""],
  ["leica-hazelnut.ptu", ""],
  ["hydraharp-point.ptu", ""],
  ["cdse-dots.phu", ""],
  ["spc150-vf-image.sdt", ""],
  ["spc730-image.sdt", ""],
  ["spc830-3decays.sdt", ""],
  ["yeast.sdt", ""],
])("%s gives a lifetime with no timing typed", async (name, flags) => {
  const { rows } = await run(`counters/${name}`, flags);
  expect(rows.at(-1).lifetime_us).toBeGreaterThan(3e-4);
  expect(rows.at(-1).lifetime_us).toBeLessThan(0.06);
});

test.each([
  ["gated-camera.spe", "", "decays/gated-camera.tif", "--bin-width 1ns"],
  [
    "algae.flif",
    "--reverse --phase-offset 0 --dark 59",
    "algae/stack.tif",
    "--frequency 80.652MHz",
  ],
])("%s gives the lifetime of the same frames as TIFF", async (name, flags, tiff, timing) => {
  const own = await run(`counters/${name}`, flags);
  const converted = await run(tiff, `${flags} ${timing}`);
  expect(own.rows[0].lifetime_us / converted.rows[0].lifetime_us).toBeCloseTo(1, 4);
});

test("LightField's recorded gates run from 1 to 5 ms", async () => {
  const source = await openData("counters/lightfield-gate-sequence.spe");
  const times = (await openSeries(source, { channel: 1 })).timing?.gateTimesSeconds ?? [];
  expect([times.length, times[0], times[9]]).toEqual([10, 1e-3, 5e-3]);
});

test("T2 records are refused", async () => {
  await expect(run("counters/hydraharp-t2.ptu")).rejects.toThrow("T2 records");
});
