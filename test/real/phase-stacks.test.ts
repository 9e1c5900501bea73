import { describe, expect, test } from "vitest";
import { estimateLifetime, estimateOxygen, type Region } from "../../src/index.js";
import { readImage } from "../../src/io/image.js";
import { openSeries } from "../../src/io/series.js";
import { openData } from "../support/shared-data.js";

const readStack = async (path: string) =>
  (await openSeries([await openData(path)], {})).readPoint(0);

function where(name: string, count: number, test: (pixel: number) => boolean): Region {
  return { name, pixels: Uint32Array.from({ length: count }, (_, pixel) => pixel).filter(test) };
}

describe("the measured algae", async () => {
  const stack = await readStack("algae/stack.tif");
  const options = { frequencyHz: 80.652e6, dark: 59, reverse: true, phaseOffsetDegrees: 0 };

  test("uncorrected, give the phases that PhasorPy finds", async () => {
    const block = where(
      "block",
      300 * 80,
      (pixel) => pixel >= 300 * 20 && pixel % 300 >= 100 && pixel % 300 < 200,
    );
    const plain = { method: "ls", fading: "off", align: "off" } as const;
    const { field, regions, phase } = await estimateLifetime(stack, {
      ...options,
      ...plain,
      regions: [block],
      maps: ["phase"],
    });
    expect(field.phaseDegrees).toBeCloseTo(30.371, 3);
    expect(regions[0].phaseDegrees).toBeCloseTo(26.339, 3);
    expect(phase.data[110 * 300 + 150]).toBeCloseTo(31.061, 3);
  });

  test("run without force: their fading is divided out, and they have not moved", async () => {
    const { field, corrections } = await estimateLifetime(stack, options);
    // One exponential and three harmonics give 31.8° and 4.5%. The stack also flickers and fades unevenly.
    expect(Math.abs(field.phaseDegrees - 31.8)).toBeLessThan(Math.min(field.phaseSeDegrees, 0.5));
    expect(Math.abs(corrections.fading!.lossPercent - 4.5)).toBeLessThan(1.5);
    expect(corrections).toMatchObject({ clippedPixels: 0 });
    expect(corrections.shifts).toBeUndefined();
  });

  test("are refused without `reverse`", async () => {
    await expect(estimateLifetime(stack, { ...options, reverse: false })).rejects.toThrow(
      /`reverse`/,
    );
  });
});

describe.each([15, 20, 25])("the retina at %d dB", async (snrDb) => {
  const stack = await readStack(`retina/stack-${snrDb}db.tif`);
  const labels = (await readImage(await openData("retina/labels.tif"))).data;
  const [tissue, , veins] = ["tissue", "arteries", "veins"].map((name, label) =>
    where(name, labels.length, (pixel) => labels[pixel] === label),
  );
  const options = {
    frequencyHz: 1600,
    probe: { tau0Seconds: 637e-6, kq: 381 },
    dark: 1500,
    phaseOffsetDegrees: 0,
  };

  test("needs no correction, and its veins' sums give 35 mmHg", async () => {
    const { notes, warnings, regions } = await estimateOxygen(stack, {
      ...options,
      method: "ls",
      regions: [veins],
    });
    expect([...notes, ...warnings]).toEqual([]);
    expect(Math.abs(regions[0].po2MmHg - 35)).toBeLessThan(3 * regions[0].po2SeMmHg);
    expect(regions[0].po2SeMmHg).toBeLessThan(0.15);
  });

  test.runIf(snrDb >= 20)("keeps an estimate in at least 80% of its dim tissue", async () => {
    const { po2 } = await estimateOxygen(stack, options);
    const kept = tissue.pixels.filter((pixel) => !Number.isNaN(po2.data[pixel]));
    expect(kept.length / tissue.pixels.length).toBeGreaterThan(0.8);
  });
});
