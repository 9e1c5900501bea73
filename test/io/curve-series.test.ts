import { describe, expect, it } from "vitest";
import { readCurveSeries } from "../../src/io/index.js";
import { textSource } from "../support/text.js";

const file = (name: string, peak: number, heading = "s1d2") =>
  textSource(`time_ns,${heading}\n0.1,0\n0.2,${peak}\n0.3,1`, name);
const folder = (...names: string[]) => names.map((name, index) => file(`run/${name}`, index + 2));

async function read(...given: Parameters<typeof readCurveSeries>) {
  const [series] = await readCurveSeries(...given);
  const peaks = "values" in series ? [...series.values].filter((_, at) => at % 3 === 1) : [];
  return { peaks, timesS: [...series.timesS], codes: series.findings.map(({ code }) => code) };
}

describe("a numbered set of files", () => {
  it("is read in the order of its numbers, without the folder's other files", async () => {
    const files = folder("t10.csv", "irf.csv", "t8.csv", "t9.csv", ".t7.csv");
    expect(await read([files], { intervalSeconds: 0.5 })).toEqual({
      peaks: [4, 5, 2],
      timesS: [0, 0.5, 1],
      codes: ["files-left-out"],
    });
  });

  it("may be given file by file, and has no times unless they are given", async () => {
    expect(await read(folder("t10.csv", "t9.csv"))).toEqual({
      peaks: [3, 2],
      timesS: [NaN, NaN],
      codes: [],
    });
  });

  it("may have a file for each pair, in one folder or in one for each acquisition", async () => {
    const files = (name: (pair: string, frame: number) => string) =>
      [2, 1].map((frame) =>
        [3, 2].map((d) => file(name(`s1d${d}`, frame), 10 * frame + d, "counts")),
      );
    const peaks = [12, 13, 22, 23];
    expect(await read([files((pair, frame) => `run/${pair}_${frame}.asc`).flat()])).toMatchObject({
      peaks,
    });
    expect(await read(files((pair, frame) => `run${frame}/${pair}.asc`))).toMatchObject({ peaks });
  });

  it("warns of a missing number", async () => {
    expect((await read([folder("1.csv", "2.csv", "3.csv", "5.csv")])).codes).toEqual([
      "numbering-jumps",
    ]);
  });

  it.each([
    [folder("a1.csv", "a2.csv", "b1.csv", "b2.csv"), /several numbered sets/],
    [folder("690_1.csv", "690_2.csv", "830_1.csv", "830_2.csv"), /grid of 2×2/],
    [folder("rest.csv", "task.csv"), /no numbered set/],
    [folder("t1.csv"), /one acquisition/],
    [[file("t1.csv", 2), file("t2.csv", 2, "s1d3")], /t2.csv: It has the pairs s1d3/],
  ])("refuses set %#", async (files, message) => {
    await expect(readCurveSeries([files])).rejects.toThrow(message);
  });
});
