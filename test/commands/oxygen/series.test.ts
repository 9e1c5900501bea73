import { mean } from "d3-array";
import { describe, expect, it } from "vitest";
import { drain, runJob } from "../../../src/commands/job.js";
import { FindingsByPoint } from "../../../src/commands/oxygen/series-findings.js";
import { makeFinding, remarksOf } from "../../../src/core/finding.js";
import { sourceFromBytes } from "../../../src/io/source.js";
import { encodeTiff } from "../../../src/io/tiff/writer.js";
import {
  oxygenScene,
  renderPhaseStack,
  type RenderOptions,
} from "../../../src/lifetime/phantoms/index.js";
import { runLine, tiffOf, USUAL } from "../../support/oxygen-jobs.js";

const flat = (mmHg: number, options?: RenderOptions) =>
  renderPhaseStack(
    oxygenScene(24, 16, () => ({ mmHg })),
    { snrDb: 45, seed: mmHg, ...options },
  );
const backwards = { phasesDegrees: Array.from({ length: 10 }, (_, frame) => -36 * frame) };
const SERIES = `oxygen run.tif ${USUAL} --frames-per-point 10 --method rls`;

describe("a series", () => {
  const inputs = { "run.tif": tiffOf([flat(20), flat(40), flat(60)]) };

  it("has a page and a row for each point", async () => {
    const { rows, map, openMap, summary, report, files } = await runLine(
      `${SERIES} --interval 2s`,
      inputs,
    );
    expect(rows.map((row) => [row.point, row.time_s, Math.round(row.po2_mmhg)])).toEqual([
      [1, 0, 20],
      [2, 2, 40],
      [3, 4, 60],
    ]);
    expect(await openMap("po2.tif")).toMatchObject({ points: 3 });
    expect(String(files["po2.tif"])).toContain("finterval=2");
    expect(mean(await map("po2.tif", 2))).toBeCloseTo(60, 0);
    expect(summary.points[1].field.po2MmHg).toBeCloseTo(40, 0);
    expect(summary.figure.range[1]).toBeGreaterThan(59);
    expect(report).toContain("<h2>The series");
  });

  it("is never fitted as one point", async () => {
    await expect(runLine(`oxygen run.tif ${USUAL}`, inputs)).rejects.toThrow(/--frames-per-point/);
  });

  it("is stored point by point as it is read", async () => {
    const large = renderPhaseStack(
      oxygenScene(128, 128, () => ({ mmHg: 40 })),
      { snrDb: 40 },
    );
    const source = sourceFromBytes("run.tif", tiffOf([large, large, large, large]));
    const readAtPage: number[] = [];
    let bytesRead = 0;
    const read = (offset: number, length: number) => (
      (bytesRead += length),
      source.read(offset, length)
    );
    const settings = {
      frequency: "1600Hz",
      "phase-offset": "0",
      "frames-per-point": "10",
      method: "ls",
    };
    const files = runJob(
      { command: "lifetime", inputs: ["run.tif"], settings },
      async () => [{ ...source, read }],
      {},
    );
    await drain(files, ({ name }) => {
      if (name === "regions.csv") readAtPage.push(bytesRead / source.size);
    });
    expect(readAtPage.map((share) => Math.round(4 * share))).toEqual([1, 2, 3, 4]);
  });

  it("goes on past a refused point, which has no map", async () => {
    const { rows, map, summary } = await runLine(SERIES, {
      "run.tif": tiffOf([flat(20, backwards), flat(40), flat(60)]),
    });
    expect(rows.map((row) => row.point)).toEqual([2, 3]);
    expect((await map("po2.tif", 0)).every(Number.isNaN)).toBe(true);
    expect(summary.warnings.join()).toMatch(/Point 1: Left without a map.*--reverse/);
    expect(summary.findings).toContainEqual(
      expect.objectContaining({ code: "point-refused", option: "reverse", subjects: ["Point 1"] }),
    );
    expect(summary.points[0].refusal).toContain("--reverse");
    expect(summary.figure.page).toBe(1);
  });

  it("is refused if half of its points are", async () => {
    await expect(runLine(`${SERIES} --reverse`, inputs)).rejects.toThrow(
      /2 of its 3 points.*--reverse/,
    );
  });

  it("says once what its points have in common", () => {
    const series = new FindingsByPoint();
    const same = makeFinding("same", "note", {}, "Same.");
    for (const point of [1, 2, 3, 4]) {
      const faded = makeFinding("faded", "note", { percent: point }, `Faded ${point}%.`);
      series.add(point, point === 3 ? [same] : [same, faded]);
    }
    const { notes, findings } = remarksOf(series.list(4));
    expect(notes).toEqual(["Same.", "Points 1–2, 4: Faded 1%. These figures are from point 1."]);
    expect(findings[1]).toMatchObject({
      code: "faded",
      values: { percent: 1, seriesPoints: [1, 2, 4] },
    });
  });

  it("keeps apart findings of one code that name different things", () => {
    const series = new FindingsByPoint();
    for (const [index, region] of ["A1", "A2"].entries())
      series.add(index + 1, [makeFinding("dim", "warning", { region }, `${region} is dim.`)]);
    expect(remarksOf(series.list(2)).warnings).toEqual([
      "Point 1: A1 is dim.",
      "Point 2: A2 is dim.",
    ]);
  });
});

describe("optical sections", () => {
  const [sections, along, depth] = [12, 20, 16];
  const retinaAt = (section: number) => (section < 6 ? 55 : 30);
  const layers = (section: number, z: number) =>
    z < 6
      ? { mmHg: retinaAt(section) }
      : z > 9
        ? { mmHg: 75, counts: 5000 }
        : { mmHg: 0, counts: 0, label: 0 };
  const file = (axis: string) =>
    tiffOf(
      Array.from({ length: sections }, (_, section) => {
        const scene =
          axis === "x"
            ? oxygenScene(depth, along, (x) => layers(section, x))
            : oxygenScene(along, depth, (_, y) => layers(section, y));
        return renderPhaseStack(scene, { snrDb: 45, seed: section + 1, darkCounts: 100 });
      }),
    );
  const line = `oxygen scan.tif ${USUAL} --dark 100 --frames-per-point 10 --pixel-size 5um --line-spacing 20um`;

  it("give the retina's and the choroid's own pO2, with regions on the map", async () => {
    const halves = oxygenScene(sections, along, (x) => ({ mmHg: 0, label: x < 6 ? 1 : 2 })).labels;
    const inputs = { "scan.tif": file("x"), "halves.tif": encodeTiff(halves) };
    const retina = await runLine(`${line} --en-face x=0:5 --regions halves.tif`, inputs);
    const choroid = await runLine(`${line} --en-face x=10:15`, inputs);
    expect([...retina.rows, ...choroid.rows].map((row) => Math.round(row.po2_mmhg))).toEqual([
      55, 30, 75,
    ]);
    const pixelSize = { xMicrometres: 20, yMicrometres: 5 };
    expect(await retina.openMap("po2.tif")).toMatchObject({
      width: sections,
      height: along,
      points: 1,
      pixelSize,
    });
    expect(retina.summary.settings.pixelAspect).toBe(0.25);
  });

  it("become rows when the band is of rows", async () => {
    const { map, openMap } = await runLine(`${line} --en-face y=0:5`, { "scan.tif": file("y") });
    const po2 = await map("po2.tif");
    expect(await openMap("po2.tif")).toMatchObject({
      width: along,
      height: sections,
      pixelSize: { yMicrometres: 20 },
    });
    expect([mean(po2.subarray(0, along)), mean(po2.subarray(-along))]).toEqual([
      expect.closeTo(55, 0),
      expect.closeTo(30, 0),
    ]);
  });

  it("must hold the band", async () => {
    await expect(runLine(`${line} --en-face x=10:16`, { "scan.tif": file("x") })).rejects.toThrow(
      /scan\.tif.*--en-face/,
    );
  });
});
