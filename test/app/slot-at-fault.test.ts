import { expect, test } from "vitest";
import { slotAtFault } from "../../src/app/controls/slot-at-fault.js";
import { faultOf } from "../../src/app/tasks/protocol.js";
import { OXYGEN_OPTIONS } from "../../src/commands/oxygen/options.js";
import { runInMemory } from "../support/jobs.js";
import { tiffOf } from "../support/oxygen-jobs.js";
import { timeTable } from "./desk.js";

const stack = { data: new Uint16Array(8 * 8 * 4), width: 8, height: 8, frames: 4 };
const files = {
  "eye.tif": tiffOf([stack]),
  "--frequency.tif": "no image",
  "frames/1.tif": "no image",
};

test.each([
  ["the option whose value is malformed", "eye.tif", { "pixel-size": "wide" }, "pixel-size"],
  ["the option that the library names", "eye.tif", { "frames-per-point": "3" }, "frames-per-point"],
  ["the option whose file is damaged", "eye.tif", { mask: "--frequency.tif" }, "mask"],
  ["the waveform, which four frames cannot show", "eye.tif", {}, "waveform"],
  ["the input, even if its name looks like a flag", "--frequency.tif", {}, "input"],
  ["the input whose folder holds the file", "frames", {}, "input"],
])("the control at fault is %s", async (_, input, given, slot) => {
  const settings = { frequency: "1600Hz", "phase-offset": "0", ...given };
  const error = await runInMemory({ command: "lifetime", inputs: [input], settings }, files).catch(
    (thrown: unknown) => thrown,
  );
  // The page gets a copy from its worker.
  const { finding } = structuredClone(faultOf(error));
  expect(slotAtFault(finding!, OXYGEN_OPTIONS, settings, { input })).toBe(slot);
});

test("a table whose time has no unit is named once", async () => {
  const job = { command: "lifetime", inputs: ["plain.csv"], settings: {} };
  await expect(runInMemory(job, { "plain.csv": timeTable("time", 5, "counts") })).rejects.toThrow(
    /^plain\.csv: The column/,
  );
});
