import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { sourceFromBytes } from "../../src/io/index.js";
import { codesOf, readAll } from "../support/image-files.js";
import { buildTiff, numberedPages, type TiffRecipe } from "../support/tiff.js";

const pages = (length: number, tags: TiffRecipe["tags"]) => numberedPages(length, { tags });

test.each([
  [305, "SI.VERSION_MAJOR = 2020\nSI.hChannels.channelSave = [1;3;4]\n"],
  [270, "frameNumber = 1\nscanimage.SI4.channelsSave = [1 2 3]\n"],
  [270, "state.configName='a'\rstate.acq.numberOfChannelsSave=3\r"],
])("ScanImage's channels are told apart by tag %i, %j", async (tag, text) => {
  const tags = () => ({ [tag]: text });
  await expect(readAll(pages(9, tags))).rejects.toThrow("3 channels");
  await expect(readAll(pages(9, tags), { framesPerPoint: 3 })).rejects.toThrow("3 channels");
  expect((await readAll(pages(9, tags), { channel: 2 })).values).toEqual([1, 4, 7]);
  await expect(readAll(pages(8, tags), { channel: 2 })).rejects.toThrow("has pages for 8");
});

test("ScanImage's one channel is a run of frames", async () => {
  const file = pages(4, () => ({ 305: "SI.hChannels.channelSave = 2\n" }));
  expect((await readAll(file)).values).toEqual([0, 1, 2, 3]);
});

test("Micro-Manager's pages go where their own metadata puts them", async () => {
  const places = ["00", "01", "11", "10", "20", "21"];
  const tags = (page: number) => ({
    51123: `{"FrameIndex":${places[page][0]},"SliceIndex":0,"ChannelIndex":${places[page][1]}}`,
  });
  await expect(readAll(pages(6, tags))).rejects.toThrow("2 channels");
  expect((await readAll(pages(6, tags), { channel: 2 })).values).toEqual([1, 2, 5]);
  await expect(readAll(pages(5, tags), { channel: 2 })).rejects.toThrow("has pages for 2");
  places[2] = "31";
  await expect(readAll(pages(6, tags))).rejects.toThrow("do not fill");
});

test("Micro-Manager's run may stop within a point, and its pages time the points", async () => {
  const tags = (page: number) => ({
    51123: JSON.stringify({
      ChannelIndex: page % 6,
      FrameIndex: Math.floor(page / 6),
      "ElapsedTime-ms": 40 + page ** 2,
    }),
  });
  const series = await readAll(pages(20, tags));
  expect(series).toMatchObject({
    frames: 6,
    values: range(18),
    pointTimesSeconds: [0, 0.036, 0.144],
  });
  expect(codesOf(series)).toEqual(["run-stopped-early"]);
});

test("Micro-Manager's later file keeps its place in the cycle", async () => {
  const file = pages(10, (page) => ({ 51123: `{"FrameIndex": ${page + 6}}` }));
  expect((await readAll(file, { framesPerPoint: 4 })).values).toEqual(range(2, 10));
});

describe("ScanImage's frame numbers", () => {
  /** Each page holds its frame's number, plus 100 for each further channel. */
  function scan(numbers: number[], channels = 1, saved = range(1, channels + 1)) {
    const frames = numbers.flatMap((number) => range(channels).map(() => number));
    return buildTiff({
      data: Uint16Array.from(frames, (number, page) => number + 100 * (page % channels)),
      width: 1,
      height: 1,
      tags: (page) => ({
        270: `frameNumbers = ${frames[page] + 7}\nframeNumberAcquisition = ${frames[page]}\nframeTimestamps_sec = ${frames[page] / 4}\n`,
        305: `SI.hChannels.channelSave = [${saved.join(";")}]\n`,
      }),
    });
  }
  const run = (...files: number[][]) =>
    files.map((numbers, i) => sourceFromBytes(`run/a_00001_0000${i + 1}.tif`, scan(numbers, 2)));

  test.each([
    [range(26, 46), range(29, 45), ["starts-mid-cycle"]],
    [range(25, 35), range(25, 33), ["ends-mid-cycle"]],
    [range(9, 17), range(9, 17), []],
    // Each page averages three frames.
    [range(9, 33, 3), range(15, 27, 3), ["starts-mid-cycle"]],
  ])("%j give whole cycles of four", async (numbers, values, codes) => {
    const series = await readAll(scan(numbers), { framesPerPoint: 4 });
    expect([series.values, codesOf(series)]).toEqual([values, codes]);
  });

  test("are named where no cycle is whole, and set aside by the axes", async () => {
    const file = scan(range(26, 34));
    await expect(readAll(file)).rejects.toThrow(
      "number 26 of the run, which is step 2 of a cycle of 8",
    );
    const series = await readAll(file, { axes: "fyx" });
    expect([series.values, codesOf(series)]).toEqual([range(26, 34), ["first-frame-ignored"]]);
  });

  test("show a dropped frame", async () => {
    await expect(readAll(scan([1, 2, 4, 5]))).rejects.toThrow("jumps from frame 2 to 4");
  });

  test("show a channel that the header omits", async () => {
    const series = await readAll(scan([1, 2, 3], 2, [1]), { channel: 2 });
    expect([series.values, codesOf(series)]).toEqual([[101, 102, 103], ["channels-contradicted"]]);
  });

  test("join files whose cycles cross them, even if the files number a cycle", async () => {
    const files = run(range(1, 6), range(6, 11), range(11, 16), range(16, 19));
    expect(await readAll(files, { channel: 2, framesPerPoint: 4 })).toMatchObject({
      values: range(101, 117),
      pointTimesSeconds: [0, 1, 2, 3],
    });
    const alike = run(range(1, 6), range(6, 11), range(11, 16), range(16, 21));
    expect((await readAll(alike, { channel: 1, framesPerPoint: 4 })).values).toEqual(range(1, 21));
  });

  test("show frames that are lost between files, and files that are separate runs", async () => {
    const options = { channel: 1, framesPerPoint: 4 };
    await expect(readAll(run(range(1, 7), range(9, 15)), options)).rejects.toThrow("jumps");
    expect((await readAll(run(range(1, 7), range(1, 7)), options)).values).toEqual([
      1, 2, 3, 4, 1, 2, 3, 4,
    ]);
  });
});
