import { range } from "d3-array";
import { describe, expect, it } from "vitest";
import type { Inclusion, Setup } from "../../../src/tomography/setup/types.js";
import { boxExitance, curveErrors } from "../../support/exact-curves.js";
import {
  ballErrors,
  boxErrors,
  curveOf,
  difference,
  simulate,
  squareSetup,
  tiledMap,
  TISSUE,
} from "../../support/forward.js";
import { phantomErrors, PHANTOMS } from "../../support/phantoms.js";

function expectAccurate({ median, worst }: { median: number; worst: number }) {
  expect(median).toBeLessThan(0.005);
  expect(worst).toBeLessThan(0.015);
}

describe("a simulation at 1 mm", () => {
  it("of a uniform box has no grid's error, and no warning of one", async () => {
    const optodes = [
      [8, 8, 0],
      [22.4, 15.3, 0],
      [12, 14, 14],
    ];
    const setup = squareSetup({ domain: { size: [30, 26, 14], spacing: 5 }, optodes });
    expect((await boxErrors(setup)).worst).toBeLessThan(2e-4);
    expect((await simulate(setup)).warnings).toEqual([]);
  });

  it.each(Object.keys(PHANTOMS))("is within 0.5% and 1.5%: %s", async (name) => {
    expectAccurate((await phantomErrors(PHANTOMS[name], [1]))[0]);
  });

  it("is as good on a round mask", async () => {
    expectAccurate(await ballErrors(2, 1));
  });

  it("is as good where the setup's background is nowhere to be found", async () => {
    const inclusions = [
      { shape: "box", center: [12, 12], size: [30, 30], mua: TISSUE.mua },
    ] as const;
    expectAccurate(await boxErrors(squareSetup({ medium: { ...TISSUE, mua: 0.08, inclusions } })));
  });

  it("corrects a map's curves through gates and a response, from before the light arrives", async () => {
    const time = { step: 0.01, count: 150, gate: 0.03 };
    const timesNs = Float64Array.from(range(0.2, 0.4, 0.005));
    const irf = { timesNs, values: timesNs.map((ns) => Math.exp(-(((ns - 0.3) / 0.02) ** 2))) };
    const musp = tiledMap([24, 24], 4, () => TISSUE.musp);
    const mapped = await simulate(squareSetup({ medium: { ...TISSUE, musp }, time }), { irf });
    const plain = await simulate(squareSetup({ time }), { irf });
    for (const row of range(6))
      expect(difference(curveOf(mapped, row), curveOf(plain, row))).toBeLessThan(1e-4);
  });
});

describe("a warning of a coarse grid", () => {
  const warningsOf = async (spacing: number, inclusion: Inclusion) => {
    const medium = { ...TISSUE, inclusions: [inclusion] };
    return (await simulate(squareSetup({ domain: { size: [24, 24], spacing }, medium }))).warnings;
  };

  it("does not come where the grid's error has been taken out", async () => {
    expect(await warningsOf(3, { shape: "disc", center: [12, 14], radius: 5, mua: 0.012 })).toEqual(
      [],
    );
  });

  it("comes for a thin clear layer, though the fibres are far enough apart", async () => {
    const clear = { shape: "box", center: [12, 5], size: [30, 2], musp: 0.1, mua: 0.002 } as const;
    expect((await warningsOf(1, clear)).join()).toMatch(/too coarse for this medium's detail/);
  });
});

describe("open walls", () => {
  const optodes = [
    [6, 0],
    [18, 0],
  ];
  const window = (changes: Partial<Setup["domain"]>, medium: Setup["medium"] = TISSUE) =>
    squareSetup({
      domain: { size: [24, 8], spacing: 1, walls: "open", ...changes },
      optodes,
      medium,
    });
  const wide = boxExitance([224, 100], TISSUE, 0.04);
  const clear = { shape: "disc", center: [12, 4], radius: 2, mua: TISSUE.mua } as const;

  it.each([
    ["a uniform box", window({})],
    ["a box with an inclusion", window({}, { ...TISSUE, inclusions: [clear] })],
    ["a mask", window({ mask: tiledMap([24, 8], 1, () => 1) })],
  ])("give a half space's curves for %s", async (_, setup) => {
    const curves = await simulate(setup);
    expectAccurate(curveErrors(curves, (_, timeNs) => wide([106, 0], [118, 0], timeNs)));
    expect(curves.values[29] / wide([106, 0], [118, 0], 1.2)).toBeCloseTo(1, 1.7);
  });

  it("are closed unless the setup says otherwise", async () => {
    expect((await boxErrors(window({ walls: undefined }))).worst).toBeLessThan(2e-4);
  });

  it("serve the implicit solver too", async () => {
    const { values } = await simulate(window({}), { solver: "implicit", substeps: 8 });
    expect(values[29] / wide([106, 0], [118, 0], 1.2)).toBeCloseTo(1, 1);
  });
});
