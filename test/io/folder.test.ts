import { range, sum } from "d3-array";
import { describe, expect, test } from "vitest";
import { encodeTiff, readVolume, sourceFromBytes } from "../../src/io/index.js";
import { codesOf, readAll } from "../support/image-files.js";
import { numberedPages, omeModulo, omeXml } from "../support/tiff.js";

/** Each file's one pixel holds its place among `names`. They are handed over backwards. */
function folder(...names: string[]) {
  const frame = (value: number) => encodeTiff({ data: Uint8Array.of(value), width: 1, height: 1 });
  return names.map((name, i) => sourceFromBytes(`eye/${name}`, frame(i))).reverse();
}

test.each([
  [["p1.tif", "p2.TIF", "P10.tiff"]],
  [["7.5deg.tif", "22.5deg.tif", "45deg.tif"]],
  [["at_-90.tif", "at_-45.tif", "at_0.tif", "at_45.tif"]],
  [["at-1.tif", "at-2.tif", "at-3.tif"]],
  [["v1.1.tif", "v1.2.tif", "v1.10.tif"]],
])("%j are in natural order", async (names) => {
  expect((await readAll(folder(...names), { force: true })).values).toEqual([...names.keys()]);
});

test("the system's litter is ignored, and other images are left out with a note", async () => {
  const series = await readAll(
    folder("p1.tif", "p2.tif", "p3.tif", "._p1.tif", "Thumbs.db", "dark.tif"),
  );
  expect(series).toMatchObject({
    values: [0, 1, 2],
    notes: [expect.stringContaining("Left out dark.tif")],
  });
});

test("two numbers in the names make a series", async () => {
  const names = [1, 2].flatMap((time) => [1, 2, 3].map((phase) => `phase${phase}_t${time}.tif`));
  expect(await readAll(folder(...names))).toMatchObject({
    shape: [2, 3, 1, 1],
    values: [0, 1, 2, 3, 4, 5],
  });
});

const grid = [1, 2].flatMap((time) => [1, 2, 3].map((phase) => `t${time}_phase${phase}.tif`));

test.each([
  [["1.tif", "2.tif", "4.tif", "5.tif"], "from 2.tif to 4.tif"],
  [["0deg.tif", "36deg.tif", "108deg.tif", "144deg.tif"], "from 36deg.tif to 108deg.tif"],
  [grid.toSpliced(1, 1), "a grid of 2×3, but there are 5 files"],
])("%j have lost a frame, and are read only by force", async (names, cause) => {
  await expect(readAll(folder(...names))).rejects.toThrow(cause);
  await expect(readVolume(folder(...names))).rejects.toThrow(cause);
  expect((await readAll(folder(...names), { force: true })).warnings.join()).toContain(cause);
});

test.each([
  [["1us.tif", "2us.tif", "4us.tif", "8us.tif", "16us.tif"]],
  [["p1_125958.tif", "p2_125959.tif", "p3_130000.tif", "p4_130001.tif"]],
])("%j have lost none", async (names) => {
  expect(await readAll(folder(...names))).toMatchObject({ frames: names.length, warnings: [] });
});

test.each([
  [["a1.tif", "a2.tif", "b1.tif", "b2.tif"], "`dataset`"],
  [["p1.tif", "p01.tif", "p2.tif"], "same number"],
  [["p.tif", "p1.tif", "p2.tif"], "whether p.tif is one of the frames"],
  [["notes.txt", "Thumbs.db"], "holds no TIFF"],
])("%j are refused", async (names, cause) => {
  await expect(readAll(folder(...names))).rejects.toThrow(cause);
});

describe("a run in chunks", () => {
  /** The pages count on through the files, from 100 for each channel. */
  const chunks = (
    lengths: number[],
    name: (chunk: number, channel: number) => string,
    channels = 2,
  ) =>
    range(1, channels + 1).flatMap((channel) =>
      lengths.map((length, i) =>
        sourceFromBytes(
          `run/${name(i + 1, channel)}.tif`,
          numberedPages(length, {}, 100 * channel + sum(lengths.slice(0, i))),
        ),
      ),
    );
  const channelFirst = (chunk: number, channel: number) => `run_Ch${channel}_${chunk}`;
  const options = { channel: 2, framesPerPoint: 4 };

  test.each([
    [[8, 4], channelFirst, "chunks-joined"],
    [[8, 4], (chunk: number, channel: number) => `run_${chunk}_ch${channel}`, "chunks-joined"],
    [[6, 6], channelFirst, "chunks-joined"],
    [[11, 1], channelFirst, "chunks-joined"],
    [[5, 2, 5], channelFirst, "chunks-uneven"],
  ])("of %j frames is read end to end", async (lengths, name, code) => {
    const series = await readAll(chunks(lengths, name), options);
    expect([series.points, series.values, codesOf(series)]).toEqual([3, range(200, 212), [code]]);
  });

  test.each([
    [chunks([8, 4], channelFirst), { channel: 2 }, "`framesPerPoint`"],
    [chunks([8, 4], channelFirst), { framesPerPoint: 4 }, "2 channels"],
    [chunks([8, 7], channelFirst), options, "does not divide"],
    [chunks([8, 4], channelFirst).slice(0, 3), options, "differ in size"],
    [chunks([8, 8, 4], (chunk) => `phase${chunk}`, 1), { framesPerPoint: 4 }, "differ in size"],
    [
      chunks([8, 8, 8, 8, 4], (chunk) => `a${chunk}`, 1).toSpliced(2, 1),
      { framesPerPoint: 4 },
      "jumps",
    ],
  ])("is refused where it is in doubt, case %#", async (files, flags, cause) => {
    await expect(readAll(files, flags)).rejects.toThrow(cause);
  });
});

test("files that state different phases are no series", async () => {
  const files = [0, 15].map((start, i) => {
    const modulo = omeModulo('Type="phase" Unit="deg"', [start, 120, 240]);
    const description = omeXml('DimensionOrder="XYZCT" SizeZ="1" SizeC="1" SizeT="3"', "", modulo);
    return sourceFromBytes(`run/t${i}.ome.tif`, numberedPages(3, { description }));
  });
  await expect(readAll(files)).rejects.toThrow("state different phases");
});
