import { mean, range } from "d3-array";
import { describe, expect, it } from "vitest";
import { colourAt } from "../../../src/figures/colour-maps.js";
import { openSeries } from "../../../src/io/series.js";
import { sourceFromBytes } from "../../../src/io/source.js";
import { evenBins, expectedDecay, noisyDetector, renderDecayStack } from "../../support/decays.js";
import { PROBE, runLine, tiffOf } from "../../support/oxygen-jobs.js";

const decayAt = (mmHg: number, counts: number) =>
  expectedDecay({ lifetimeSeconds: 1 / (1 / 637e-6 + 381 * mmHg), counts }, evenBins(40, 8e-6));
const codesOf = (summary: any) => summary.findings.map(({ code }: any) => code);

describe("point decays", () => {
  const columns = [60, 60, 30, 30, 60].map((mmHg, seed) =>
    decayAt(mmHg, 1e6).map(noisyDetector(seed)),
  );
  const tableOf = (header: string, decays: number[][]) =>
    [header, ...range(40).map((bin) => decays.map((decay) => decay[bin]).join())].join("\n");
  const added = (...which: number[]) =>
    range(40).map((bin) => which.reduce((total, index) => total + columns[index][bin], 0));
  const image = { data: new Uint8Array(40 * 20), width: 40, height: 20, frames: 1 };
  const run = (flags: string, points = "", table = tableOf("d1,d2,d3,d4,d5", columns)) =>
    runLine(`oxygen a.csv ${PROBE} --bin-width 8us ${flags}`, {
      "a.csv": table,
      "p.csv": points,
      "s.tif": tiffOf([image]),
    });
  const inOrder = "name,x,y\nA,5,4\nA,5,4\nV,30,15\nV,30,15\nA,5,4";

  it("are summed in runs, and a remainder is left out with a warning", async () => {
    const { rows, summary } = await run("--sum-points 2");
    const byHand = await run("", "", tableOf("d1 to d2,d3 to d4", [added(0, 1), added(2, 3)]));
    expect(rows).toEqual(byHand.rows);
    expect(summary.warnings.join()).toMatch(/--sum-points 2 does not divide the 5 points/);
  });

  it("lose their offset once for each repeat", async () => {
    const raised = tableOf(
      "d1,d2,d3,d4,d5",
      columns.map((decay) => decay.map((value) => value + 500)),
    );
    const flags = "--points p.csv --background none";
    expect((await run(`${flags} --dark 500`, inOrder, raised)).rows).toEqual(
      (await run(flags, inOrder)).rows,
    );
  });

  it("are named, summed and placed by order, or by their own names", async () => {
    const byHand = await run("", "", tableOf("A,V", [added(0, 1, 4), added(2, 3)]));
    const expected = [
      { ...byHand.rows[0], x: 5, y: 4 },
      { ...byHand.rows[1], x: 30, y: 15 },
    ];
    expect((await run("--points p.csv", inOrder)).rows).toEqual(expected);
    const named = tableOf("A,A,V,V,A", columns);
    expect((await run("--points p.csv", "Y;X;Name\n15;30;V\n4;5;A", named)).rows).toEqual(expected);
  });

  it.each([
    ["artery,cap 1", "Cap_1,2,2\nARTERY,1,1", ["ARTERY", "Cap_1"]],
    ["p1-11,p11-1", "P11_1,2,2\nP1_11,1,1", ["P1_11", "P11_1"]],
    ["a,A", "A,2,2\na,1,1", ["a", "A"]],
  ])("headed %s find their rows in another order and spelling", async (header, lines, names) => {
    const { rows } = await run(
      "--points p.csv",
      `name,x,y\n${lines}`,
      tableOf(header, columns.slice(1, 3)),
    );
    expect(rows).toMatchObject([
      { region: names[0], x: 1, po2_mmhg: expect.closeTo(60, -0.5) },
      { region: names[1], x: 2, po2_mmhg: expect.closeTo(30, -0.5) },
    ]);
  });

  it("are drawn on the survey where they lie, in the colours of their results", async () => {
    const points = inOrder.replace("x,y", "x (um),y (um)").replaceAll("30,15", "60,30");
    const flags = "--points p.csv --survey s.tif --pixel-size 2um --colour-range 35,55";
    const { files, rows, report, summary } = await run(flags, points);
    expect(rows[1]).toMatchObject({ x_um: 60, y_um: 30 });
    expect(summary.warnings).toEqual([]);
    expect(report).toContain("<h2>Survey");
    const source = sourceFromBytes("a.png", files["po2-survey.png"]);
    const [red, green] = await Promise.all(
      [1, 2].map(async (channel) => (await openSeries(source, { channel })).readPoint(0)),
    );
    // The colour bar lies in the last sixth.
    const centreOf = (level: number) => {
      const [r, g] = [1, 3].map((at) => parseInt(colourAt("viridis", level).slice(at, at + 2), 16));
      const pixels = range(red.data.length).filter(
        (i) => red.data[i] === r && green.data[i] === g && i % red.width < (5 / 6) * red.width,
      );
      return [mean(pixels, (i) => i % red.width)!, mean(pixels, (i) => Math.floor(i / red.width))!];
    };
    const [artery, vein] = [centreOf(255), centreOf(0)];
    // The survey's 80 µm are 1120 pixels of the figure.
    expect((vein[0] - artery[0]) / 14).toBeCloseTo(55, 0);
    expect((vein[1] - artery[1]) / 14).toBeCloseTo(26, 0);
  });

  it.each([
    ["--sum-points 6", "", /only 5 points/],
    ["--survey s.tif", "", /--survey also needs --points/],
    ["--points p.csv", "name,x,y\nA,1,1", /1 rows, but there are 5 decays/],
    ["--points p.csv --sum-points 2", inOrder, /2 decays after --sum-points/],
    ["--points p.csv", "name,x,y\nd1,1,1\nd2,1,2", /but not "d3", "d4", "d5"/],
    [
      "--points p.csv",
      `name,x,y\n${range(1, 7)
        .map((n) => `d${n},1,1`)
        .join("\n")}`,
      /lists "d6"/,
    ],
    ["--points p.csv", inOrder.replace("A,5,4", "A,6,4"), /"A" more than one position/],
    ["--points p.csv", inOrder.replace("V,30,15", "V,30,"), /Line 4 has no y/],
    ["--points p.csv", inOrder.replace("x,y", "x (um),y"), /Only one of x and y/],
    [
      "--points p.csv --survey s.tif",
      inOrder.replace("x,y", "y,x"),
      /"V" outside --survey, which is 40×20/,
    ],
    ["--points p.csv --survey s.tif", inOrder.replace("x,y", "x_um,y_um"), /Give --pixel-size/],
  ])("refuse %s with %j", async (flags, points, message) => {
    await expect(run(flags, points)).rejects.toThrow(message);
  });
});

describe("a series of stacks", () => {
  const stacks = [60, 60, 30, 30, 45].map((mmHg, seed) => {
    const decay = decayAt(mmHg, 3000);
    return renderDecayStack(12, 8, () => decay, noisyDetector(seed, { offset: 100 }));
  });
  const line = `oxygen a.tif ${PROBE} --bin-width 8us --frames-per-point 40 --background none`;

  it("is summed as by hand, with its dark level and its times", async () => {
    const sums = [0, 2].map((first) => ({
      ...stacks[0],
      data: stacks[first].data.map((value, i) => value + stacks[first + 1].data[i]),
    }));
    const byHand = await runLine(`${line} --dark 200 --interval 6s`, { "a.tif": tiffOf(sums) });
    const { rows, summary, openMap } = await runLine(
      `${line} --dark 100 --interval 3s --sum-points 2`,
      {
        "a.tif": tiffOf(stacks),
      },
    );
    expect(rows.map((row) => row.time_s)).toEqual([0, 6]);
    for (const [i, row] of rows.entries()) {
      expect(row.po2_mmhg).toBeCloseTo(byHand.rows[i].po2_mmhg, 3);
      expect(row.po2_se_mmhg).toBeCloseTo(byHand.rows[i].po2_se_mmhg, 3);
    }
    expect((await openMap("po2.tif")).points).toBe(2);
    expect(codesOf(summary)).toContain("points-left-over");
  });

  it("subtracts its blank once for each point", async () => {
    const blank = renderDecayStack(12, 8, () => decayAt(300, 1000).map((value) => value + 100));
    const lit = stacks.map((stack) => ({
      ...stack,
      data: stack.data.map((value, i) => value + blank.data[i] - 100),
    }));
    const { rows } = await runLine(`${line} --blank b.tif --sum-points 2`, {
      "a.tif": tiffOf(lit),
      "b.tif": tiffOf([blank]),
    });
    expect(rows.map((row) => Math.round(row.po2_mmhg))).toEqual([60, 30]);
  });

  it("leaves out a pixel that clips in one of the summed points", async () => {
    const clipped = stacks.with(1, { ...stacks[1], data: stacks[1].data.with(7, 4095) });
    const { rows, summary } = await runLine(`${line} --dark 100 --sum-points 2 --method ls`, {
      "a.tif": tiffOf(clipped),
    });
    expect(rows.map((row) => row.used_pixels)).toEqual([95, 96]);
    expect(codesOf(summary)).toContain("summed-values-clipped");
  });
});
