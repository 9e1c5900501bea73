import { expect, test } from "vitest";
import { fitRegions, type Sphere } from "../../src/index.js";
import { readCurves, readResponse, readSetup } from "../../src/io/index.js";
import { readVolume } from "../../src/io/volume.js";
import { tiledMap } from "../support/forward.js";
import { openData } from "../support/shared-data.js";

const setupIn = async (path: string) =>
  (await readSetup(await openData(path), () => Promise.reject(new Error("No maps here.")))).setup;
const curvesIn = async (path: string) => readCurves(await openData(path));

test.each([false, true])("the three discs are within 10% (reference: %s)", async (hasReference) => {
  const { medium } = await setupIn("three-discs/truth.yaml");
  const discs = medium.inclusions as Sphere[];
  const labelAt = ([x, y]: number[]) =>
    discs.findIndex(({ center, radius }) => Math.hypot(x - center[0], y - center[1]) <= radius) + 1;
  const { regions, warnings } = await fitRegions(
    await setupIn("three-discs/setup.yaml"),
    await curvesIn("three-discs/counts.csv"),
    {
      regions: tiledMap([40, 40], 0.5, labelAt),
      reference: hasReference ? await curvesIn("three-discs/reference.csv") : undefined,
      workers: 1,
    },
  );
  expect(warnings).toEqual([]);
  for (const [label, truth] of [medium, ...(medium.inclusions ?? [])].entries()) {
    for (const name of ["mua", "musp"] as const) {
      const miss = Math.abs(regions[label][name] - Number(truth[name]));
      expect(miss).toBeLessThan(0.1 * Number(truth[name]));
      expect(miss).toBeLessThan(2 * regions[label][`${name}Error`]);
    }
  }
});

test("the cylinder keeps three quarters of its rise in μa", async () => {
  const { regions } = await fitRegions(
    await setupIn("cylinder/setup.yaml"),
    await curvesIn("cylinder/inclusion.csv"),
    {
      regions: await readVolume(await openData("cylinder/regions.tif")),
      reference: await curvesIn("cylinder/homogeneous.csv"),
      irf: await readResponse(await openData("cylinder/irf.csv")),
      workers: 1,
    },
  );
  const share = (regions[1].mua - regions[0].mua) / (0.0285 - 0.0152);
  expect(share).toBeGreaterThan(0.75);
  expect(share).toBeLessThan(1.25);
  // The makers' μs′ falls by a third.
  expect(regions[1].musp / regions[0].musp).toBeLessThan(0.95);
  expect(regions[1].musp / regions[0].musp).toBeGreaterThan(0.5);
});
