import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { encodeSnirf, encodeTiff } from "../../src/io/index.js";
import { buildNpy, buildRoi, counting } from "../support/image-files.js";
import { runInMemory } from "../support/jobs.js";

const frame = { data: counting(4, 5), width: 5, height: 4 };
const curves = {
  timesNs: Float64Array.of(1, 2),
  pairs: [{ source: 1, detector: 1 }],
  values: Float64Array.of(5, 3),
};
const FILES = {
  "eye.tif": encodeTiff(
    { ...frame, data: counting(3, 4, 5), depth: 3 },
    { pixelSize: { xMicrometres: 6.5, yMicrometres: 2 } },
  ),
  "frames/1.tif": encodeTiff(frame),
  "frames/2.tif": encodeTiff(frame),
  "cube.npy": buildNpy(counting(4, 4, 4), [4, 4, 4]),
  "cut.npy": buildNpy(counting(4, 5, 6), [4, 5, 6]).subarray(0, 200),
  "RoiSet.zip": zipSync({ "disc.roi": buildRoi({ type: 2, box: [0, 0, 3, 3] }) }),
  "curves.csv": "Time (ps);s1d2;s1d3\n40;1,5;2\n80;3;4\n",
  "pairs/s1d2.asc": "time_ns,counts\n1,2\n2,3\n",
  "pairs/s1d3.asc": "time_ns,counts\n1,2\n2,3\n",
  "head.snirf": await encodeSnirf(curves, {
    wavelengthNm: 690,
    sourcesMm: [[0, 0, 0]],
    detectorsMm: [[20, 0, 0]],
  }),
  "decays.csv": "time_us,artery,vein\n2,9,8\n4,5,6\n",
  "numbers.csv": "a,b\n1,2\n",
  "study.csv": "stack,animal\neye.tif,1\n",
  "probe.yaml": "tau0: 637us\nkq: 381\n",
  "calibration.csv": "po2 (mmHg),lifetime (us)\n0,600\n20,110\n60,40\n",
  "setup.yaml":
    "units: {length: mm, time: ns}\ndomain: {size: [20, 10], spacing: 1}\nmedium: {mua: 0.01, musp: 1, n: 1.4}\noptodes: [[5, 0], [15, 0]]\n",
  "eye.sdt": new Uint8Array(64),
};

const info = (path: string, settings = {}) =>
  runInMemory({ command: "info", inputs: [path], settings }, FILES);

test.each([
  ["eye.tif", "images", "Pixels of 6.5 × 2 µm"],
  ["frames", "images", "2 frames of 5×4 pixels"],
  ["cube.npy", "images", "Set --axes to fyx"],
  ["RoiSet.zip", "regions", "disc (oval)"],
  ["curves.csv", "curves", "2 times from 0.04 to 0.08 ns"],
  ["pairs", "curves", "2 pairs: s1d2, s1d3"],
  ["head.snirf", "curves", "Measured at 690 nm"],
  ["decays.csv", "time-table", "from 2 to 4 µs"],
  ["numbers.csv", "table", "2 columns: a, b"],
  ["study.csv", "manifest", "1 row"],
  ["probe.yaml", "probe", "kq 381"],
  ["calibration.csv", "probe", "3 "],
  ["setup.yaml", "setup", "21×11 nodes"],
])("%s is described as %s", async (path, kind, words) => {
  const { lines, summary, files } = await info(path);
  expect(lines.join("\n")).toContain(words);
  expect([summary.kind, files]).toEqual([kind, {}]);
});

test("the summary has the values, and the stack that the flags give", async () => {
  expect((await info("cube.npy", { axes: "yxf", "frames-per-point": "2" })).summary).toMatchObject({
    arrays: [
      { shape: [4, 4, 4], pixelType: "uint16", values: { minimum: 0, maximum: 63, sum: 2016 } },
    ],
    stack: { points: 2, frames: 2, axes: "yxf" },
  });
});

test.each([
  ["cut.npy", {}, "cut.npy: The file is cut short"],
  ["eye.sdt", {}, "not that of a finished SDT file"],
  ["eye.tif", { channel: "2" }, "--channel is 2"],
])("%s with %j fails", async (path, settings, cause) => {
  await expect(info(path, settings)).rejects.toThrow(cause);
});
