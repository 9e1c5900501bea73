import { range } from "d3-array";
import { expect, test } from "vitest";
import { counter } from "../../support/fluorescence.js";
import { runLine, tiffOf } from "../../support/oxygen-jobs.js";

const { stackOf, record, irf } = counter({ bins: 125, responseBinsPerBin: 2, driftNs: 0.03 });
const mix = (share: number, photons: number): [number, number][] => [
  [0.5, photons * share],
  [2.5, photons * (1 - share)],
];
const csvOf = (stepNs: number, columns: Record<string, number[]>) => {
  const all = Object.values(columns);
  const rows = range(all[0].length).map((row) => [row * stepNs, ...all.map((each) => each[row])]);
  return [["time_ns", ...Object.keys(columns)], ...rows].join("\n");
};
const FILES = {
  "cells.tif": tiffOf([stackOf(16, (x) => mix(x < 8 ? 0.2 : 0.7, 4000))]),
  "dye.tif": tiffOf([counter({ bins: 125 }).stackOf(4, () => [[1, 2e5]])]),
  "points.csv": csvOf(0.1, { near: record(mix(0.2, 1e6)), far: record(mix(0.7, 1e6)) }),
  "irf.csv": csvOf(0.05, { counts: irf.values }),
};
const TIMING = "--bin-width 100ps --period 12.5ns";
const lifetimesNs = ({ components }) => components.map(({ lifetimeUs }) => 1000 * lifetimeUs);

test.each(["--irf irf.csv", "--reference dye.tif --reference-lifetime 1ns"])(
  "a stack's components, shares and phasors are written (%s)",
  async (flags) => {
    const { summary, rows, map, files, report, lines } = await runLine(
      `lifetime cells.tif ${TIMING} ${flags} --components 2`,
      FILES,
    );
    expect(summary.warnings).toEqual([]);
    expect(lifetimesNs(summary)).toEqual([expect.closeTo(0.5, 1), expect.closeTo(2.5, 1)]);
    expect(summary.components[0].lifetimeSeUs).toBeLessThan(2e-5);
    expect(summary.components[0].share).toBeCloseTo(0.45, 1);
    expect(rows[0]).toMatchObject({
      share_1: expect.closeTo(0.45, 1),
      share_2: expect.closeTo(0.55, 1),
    });
    expect(1000 * rows[0].amplitude_lifetime_us).toBeCloseTo(1 / (0.45 / 0.5 + 0.55 / 2.5), 1);
    const [first, second] = [await map("share-1.tif"), await map("share-2.tif")];
    expect([first[3], first[12], second[3]]).toEqual(
      [0.2, 0.7, 0.8].map((share) => expect.closeTo(share, 1)),
    );
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining(["share-2-sd.tif", "phase.tif", "modulation.tif"]),
    );
    expect(report).toMatch(/Components[^]*semicircle/);
    expect(lines.at(-1)).toMatch(/Component 2: 2\.\d+ ± .* ns, 5\d.*% of the photons/);
  },
);

test("a table's points share their components", async () => {
  const { summary, rows, report } = await runLine(
    "lifetime points.csv --irf irf.csv --components 2",
    FILES,
  );
  expect(summary.warnings).toEqual([]);
  expect(lifetimesNs(summary)).toEqual([expect.closeTo(0.5, 1), expect.closeTo(2.5, 1)]);
  expect(rows.map((row) => row.share_1)).toEqual([expect.closeTo(0.2, 1), expect.closeTo(0.7, 1)]);
  expect(rows[0].phase_deg).toBeGreaterThan(rows[1].phase_deg + 10);
  expect(report).toMatch(/Phasors/);
});

test("one lifetime without a response writes no shares and no phasors", async () => {
  const { files, summary } = await runLine(`lifetime cells.tif ${TIMING}`, FILES);
  expect(Object.keys(files).filter((name) => /share|phase/.test(name))).toEqual([]);
  expect(summary.components).toBeUndefined();
});

test.each([
  [`${TIMING} --irf irf.csv --components 3`, /Set --components to 2/],
  [`${TIMING} --irf irf.csv --reference dye.tif --reference-lifetime 1ns`, /not both/],
  ["--frequency 80MHz --phase-offset 0 --irf irf.csv", /--irf is for decays/],
  [`${TIMING} --irf cells.tif`, /--irf-channel/],
  [`${TIMING} --components 4`, /not one of 1, 2, 3/],
])("%s is refused", (flags, message) =>
  expect(runLine(`lifetime cells.tif ${flags}`, FILES)).rejects.toThrow(message),
);
