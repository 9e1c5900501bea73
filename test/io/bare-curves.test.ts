import { describe, expect, it } from "vitest";
import { readCurves, readResponse, sourceFromBytes } from "../../src/io/index.js";
import { buildMat, buildNpy } from "../support/image-files.js";
import { textSource } from "../support/text.js";

const BARE = { binWidthNs: 0.25, namesPairsInOrder: true };
const NEAR = [1, 9, 4, 2];
const FAR = [0, 3, 5, 1];
const rows = (row: (bin: number) => unknown) => NEAR.map((_, bin) => row(bin)).join("\n");
const one = rows((bin) => NEAR[bin]);
const two = rows((bin) => `${NEAR[bin]},${FAR[bin]}`);
const npy = (values: number[], shape: number[], fortran = false) =>
  sourceFromBytes("curves.npy", buildNpy(Float64Array.from(values), shape, fortran));
const curves = (values: number[], firstNs = 0) => ({
  timesNs: Float64Array.from(NEAR, (_, bin) => firstNs + 0.25 * bin),
  pairs: [1, 2].slice(0, values.length / 4).map((detector) => ({ source: 1, detector })),
  values: Float64Array.from(values),
});

describe("curves with no time axis", () => {
  it.each(["", "counts\n", "30 mm\n", "A title\n\nNo of photons\n", "# counts\n", "counts/s\n"])(
    "reads one column under %j",
    async (header) => {
      expect(await readCurves(textSource(header + one), BARE)).toMatchObject(curves(NEAR));
    },
  );

  it.each(["", "15 mm,30 mm\n", "s1d1,s1d2\n", "counts/s,counts/s\n"])(
    "reads two columns under %j, and takes neither for times",
    async (header) => {
      const source = textSource(header + two);
      expect(await readCurves(source, BARE)).toMatchObject(curves([...NEAR, ...FAR]));
      await expect(readCurves(source)).rejects.toMatchObject({ option: "binWidthNs" });
    },
  );

  it.each([
    ["ns", rows((bin) => `${2 + 0.25 * bin} ${NEAR[bin]}`), 2],
    ["ps, last", `counts,time\n${rows((bin) => `${NEAR[bin]},${250 * bin}`)}`, 0],
    ["bins", rows((bin) => `${8 + bin}\t${NEAR[bin]}`), 2],
    ["a named unit", `time_ps,30 mm\n${rows((bin) => `${250 * bin},${NEAR[bin]}`)}`, 0],
  ])("does not take times in %s for counts", async (_, text, firstNs) => {
    expect(await readCurves(textSource(text), BARE)).toMatchObject(curves(NEAR, firstNs));
  });

  it.each([
    [rows((bin) => `${0.3 * bin},${NEAR[bin]}`), /holds times, but they do not rise evenly/],
    [rows((bin) => 0.25 * bin), /times, but no counts/],
    ["1\n9\n\n4\n2", /Line 3 has no counts/],
    ["4096\n# counts\n1\n9\n4", /Line 2 has no counts/],
    ["counts\nNaN\n1\n9\n4\n2", /Line 2 has no counts/],
    ["1,9,4,2", /one row/],
    [`s1d2,far\n${two}`, /"far" names no pair/],
  ])("refuses %j", async (text, message) => {
    await expect(readCurves(textSource(text), BARE)).rejects.toThrow(message);
  });

  it("takes an array's longer axis for time", async () => {
    const both = [...NEAR, ...FAR];
    const woven = NEAR.flatMap((count, bin) => [count, FAR[bin]]);
    for (const source of [npy(both, [2, 4]), npy(woven, [4, 2]), npy(woven, [4, 2], true)]) {
      expect(await readCurves(source, BARE)).toMatchObject(curves(both));
    }
    await expect(readCurves(npy(both, [2, 2, 2]), BARE)).rejects.toThrow(/which axis is time/);
    await expect(readCurves(npy(NEAR, [4]))).rejects.toMatchObject({ option: "binWidthNs" });
  });

  it("finds the counts among a MATLAB file's times and scalars", async () => {
    const row = (values: number[]) => ({
      shape: [1, values.length],
      values: Uint16Array.from(values),
    });
    const mat = (more = {}) =>
      sourceFromBytes(
        "curves.mat",
        buildMat({ t: row([500, 750, 1000, 1250]), rho: row([30]), dtof: row(NEAR), ...more }),
      );
    expect(await readCurves(mat(), BARE)).toMatchObject(curves(NEAR, 0.5));
    await expect(readCurves(mat({ irf: row(FAR) }), BARE)).rejects.toThrow(/2 could be the curves/);
  });

  it("reads a response for all pairs, or one for each", async () => {
    const { timesNs, values } = curves(NEAR);
    expect(await readResponse(npy(NEAR, [4]), BARE)).toEqual({ timesNs, values });
    expect(await readResponse(textSource(two), BARE)).toEqual(curves([...NEAR, ...FAR]));
  });
});
