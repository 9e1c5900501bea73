import { expect, test } from "vitest";
import { encodeTiff, sourceFromBytes } from "../../../src/io/index.js";
import { openAmong } from "../../../src/commands/open-sources.js";
import { readFrames } from "../../../src/commands/oxygen/companions.js";
import { OxygenFindings } from "../../../src/commands/oxygen/messages.js";
import { buildNpy, counting, transposed } from "../../support/image-files.js";

const size = { width: 8, height: 8 };
const frames = counting(3, 8, 8);
const frame = frames.slice(0, 64);

test.each([
  ["dark.npy", buildNpy(transposed(frames, [3, 8, 8], [0, 2, 1]), [3, 8, 8]), frames],
  ["dark.npy", buildNpy(transposed(frame, [8, 8], [1, 0]), [8, 8]), frame],
  ["dark.tif", encodeTiff({ ...size, data: frames, depth: 3 }), frames],
])("%s lies the right way over a stack whose columns come first", async (name, bytes, expected) => {
  const reading = {
    path: "eye.npy",
    values: { axes: "fxy" },
    open: openAmong([sourceFromBytes(name, bytes)]),
    findings: new OxygenFindings(),
  };
  expect((await readFrames("dark", name, size, reading)).data).toEqual(expected);
});
