import Papa from "papaparse";
import type { Stack } from "../../src/core/images.js";
import { openSeries } from "../../src/io/series.js";
import { sourceFromBytes } from "../../src/io/source.js";
import { encodeTiff } from "../../src/io/tiff/writer.js";
import { runInMemory, type Files } from "./jobs.js";

export const PROBE = "--tau0 637us --kq 381";
export const UNCALIBRATED = `--frequency 1600Hz ${PROBE}`;
export const USUAL = `${UNCALIBRATED} --phase-offset 0`;

/** The frames of all these stacks, as the pages of one file. */
export function tiffOf(stacks: Stack[], options?: Parameters<typeof encodeTiff>[1]): Uint8Array {
  const [{ width, height, frames, data: first }] = stacks;
  const data = new (first.constructor as Float32ArrayConstructor)(stacks.length * first.length);
  stacks.forEach((stack, point) => data.set(stack.data, point * first.length));
  return encodeTiff({ data, width, height, depth: frames * stacks.length }, options);
}

/** Runs a line such as `oxygen eye.tif --dark 100 --reverse` on files in memory. */
export async function runLine(line: string, inputs: Files) {
  const [head, ...flags] = line.trim().split(/\s+--/);
  const [command, path] = head.split(/ (.*)/);
  const settings = Object.fromEntries(flags.map((flag) => `${flag} true`.split(" ", 2)));
  const { files, lines, summary } = await runInMemory(
    { command, inputs: [path], settings },
    inputs,
  );
  const openMap = (name: string) =>
    openSeries(sourceFromBytes(name, files[name]), { framesPerPoint: 1 });
  const parsing = { header: true, dynamicTyping: true, skipEmptyLines: true };
  return {
    files,
    lines,
    summary: summary as any,
    rows: Papa.parse<any>(String(files["regions.csv"]), parsing).data,
    report: String(files["report.html"]),
    openMap,
    map: async (name: string, page = 0) =>
      (await (await openMap(name)).readPoint(page)).data as Float32Array,
  };
}
