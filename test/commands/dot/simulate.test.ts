import { sum } from "d3-array";
import { describe, expect, it } from "vitest";
import { encodeTiff, readCurves, sourceFromBytes } from "../../../src/io/index.js";
import { columnsOf, dot, simulate, squareSetup } from "../../support/dot-jobs.js";

const SETUP = squareSetup();
const filled = (value: (x: number, y: number) => number) =>
  encodeTiff({
    data: new Float32Array(25 * 25).map((_, at) => value(at % 25, Math.floor(at / 25))),
    width: 25,
    height: 25,
  });

describe("dot simulate", () => {
  it("writes every pair but a fibre with itself, at step, 2 step and so on", async () => {
    const { time_ns, ...curves } = await columnsOf(await simulate(SETUP));
    expect(time_ns.slice(0, 3)).toEqual([0.04, 0.08, 0.12]);
    expect(Object.keys(curves).join(" ")).toBe(
      "s1d2 s1d3 s1d4 s2d1 s2d3 s2d4 s3d1 s3d2 s3d4 s4d1 s4d2 s4d3",
    );
  });

  it("writes times in the setup's unit", async () => {
    const setup = squareSetup({
      units: { length: "mm", time: "ps" },
      time: { step: 40, count: 3 },
    });
    expect((await columnsOf(await simulate(setup))).time_ps).toEqual([40, 80, 120]);
  });

  it("gives counts that the seed chooses", async () => {
    const counted = (seed: string) => simulate(SETUP, { photons: "1e5", seed });
    const { s1d3 } = await columnsOf(await counted("3"));
    expect(s1d3.every(Number.isInteger)).toBe(true);
    expect(Math.abs(sum(s1d3) - 1e5)).toBeLessThan(1500);
    expect(await counted("3")).toEqual(await counted("3"));
    expect(await counted("4")).not.toEqual(await counted("3"));
  });

  it("writes SNIRF with the same curves, and the fibres in mm", async () => {
    const setup = squareSetup({
      units: { length: "cm", time: "ns" },
      domain: { size: [2, 2], spacing: 0.1 },
      medium: { mua: 0.1, musp: 10, n: 1.4 },
      optodes: [
        [1, 0],
        [1, 2],
      ],
      time: { step: 0.1, count: 5 },
    });
    const bytes = await simulate(setup, { out: "a.snirf", wavelength: "690nm" });
    const curves = await readCurves(sourceFromBytes("a.snirf", bytes));
    const { s1d2, s2d1 } = await columnsOf(await simulate(setup));
    expect([...curves.values]).toEqual([...s1d2, ...s2d1]);
    expect(curves.wavelengthNm).toBe(690);
    expect(curves.fibres.sourcesMm).toEqual([
      [10, 0],
      [10, 20],
    ]);
  });

  it("finds maps beside the setup, with rows along y", async () => {
    const medium = { mua: "maps\\mua.tif", musp: 1, n: 1.4 };
    const files = {
      "lab/setup.json": squareSetup({
        medium,
        optodes: [
          [4, 0],
          [20, 0],
          [4, 24],
          [20, 24],
        ],
      }),
      "lab/maps/mua.tif": filled((_, y) => (y < 12 ? 0.05 : 0.005)),
    };
    const { s1d2, s3d4 } = await columnsOf(
      (await dot("simulate lab/setup.json", files)).files["curves.csv"],
    );
    expect(sum(s3d4)).toBeGreaterThan(10 * sum(s1d2));
  });

  it("takes --mask in place of the setup's own", async () => {
    const masked = (mask: string) => squareSetup({ domain: { size: [24, 24], spacing: 1, mask } });
    const files = { "notch.tif": filled((x, y) => Number(x < 16 || y > 4)) };
    const byFlag = await simulate(masked("lost.tif"), { mask: "notch.tif" }, files);
    expect(byFlag).toEqual(await simulate(masked("notch.tif"), {}, files));
    expect(byFlag).not.toEqual(await simulate(SETUP));
  });

  it.each([
    [
      squareSetup({
        optodes: [
          [8, 0],
          [12, 12],
        ],
      }),
      {},
      /^setup\.json: .*\b2\b/,
    ],
    [squareSetup({ medium: { mua: "lost.tif", musp: 1, n: 1.4 } }), {}, /^setup\.json: lost\.tif/],
    [SETUP, { noise: "1", photons: "100" }, /--noise.*--photons|--photons.*--noise/],
    [SETUP, { solver: "fast" }, /--solver: "fast" is not one of exact, implicit/],
    [SETUP, { out: "curves.xlsx" }, /--out: .*\.csv or \.snirf/],
  ])("names the cause of a failure", (setup, settings, message) =>
    expect(simulate(setup, settings)).rejects.toThrow(message),
  );
});
