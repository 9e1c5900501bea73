import { sum } from "d3-array";
import { describe, expect, it } from "vitest";
import { TomographyFindings } from "../../../src/tomography/findings.js";
import { prepareProblem } from "../../../src/tomography/domain/prepare.js";
import type { Setup } from "../../../src/tomography/setup/types.js";
import { withWorkspace } from "../../../src/wasm/workspace.js";
import {
  difference,
  simulate,
  solveOnGrid,
  squareSetup,
  tiledMap,
  TISSUE,
} from "../../support/forward.js";

async function prepare(changes: object, spacingMm?: number) {
  const findings = new TomographyFindings();
  const problem = await withWorkspace((workspace) =>
    prepareProblem(workspace, squareSetup(changes), findings, spacingMm),
  );
  return { ...problem, ...findings.remarks() };
}

const square = { size: [24, 24], spacing: 1 };
const withMedium = (changes: object) => ({ medium: { ...TISSUE, ...changes } });
const withDomain = (changes: object) => ({ domain: { ...square, ...changes } });
const disc = { shape: "disc", center: [12, 12], radius: 10 };
const filled = (value: number) => tiledMap([24, 24], 2, () => value);

describe("a setup that cannot be used", () => {
  it.each([
    [
      withDomain({ spaceing: 1 }),
      /unknown key, domain\.spaceing\. The nearest valid key is spacing/,
    ],
    [
      withMedium({ inclusions: [{ ...disc, mua: 1, Radius: 2 }] }),
      /inclusions\[1\]\.Radius.*is radius/,
    ],
    [{ units: undefined }, /lacks units/],
    [{ units: { length: "inch", time: "ns" } }, /units\.length as "inch".*mm or cm/],
    [{ formatVersion: 2, newKey: 1 }, /formatVersion 2.*Update/],
    [withMedium({ mua: -0.01 }), /medium\.mua as -0\.01.*at least 0/],
    [withMedium({ musp: NaN }), /medium\.musp as NaN/],
    [withMedium({ musp: "musp.tif" }), /medium\.musp as "musp\.tif".*a map/],
    [withMedium({ n: 0.7 }), /medium\.n as 0\.7/],
    [withMedium({ inclusions: [disc] }), /inclusions\[1\] no coefficient/],
    [withMedium({ musp: 0.02, mua: 0 }), /Source 1 emits 1\/musp = 50 mm.*outside/],
    [withMedium({ musp: filled(0) }), /medium\.musp holds 0 at sample 1/],
    [withMedium({ mua: tiledMap([24, 24, 4], 2, () => 0.01) }), /12 × 12 × 2 samples.*two sides/],
    [withDomain({ spacing: 20 }), /spacing as 20.*shortest side is 24/],
    [withDomain({ origin: [0, 0, 0] }), /domain\.origin 3 numbers/],
    [withDomain({ mask: filled(0) }), /mask leaves no medium/],
    [withDomain({ mask: { ...disc, center: [50, 50] } }), /mask leaves no medium/],
    [withDomain({ mask: disc }), /Optode 1 at \[6, 0\] is more than 1\.2 mm from/],
    [
      {
        optodes: [
          [6, 0],
          [6, 0, 0],
        ],
      },
      /optodes\[2\] 3 numbers/,
    ],
    [
      {
        optodes: [
          [6, 0],
          [12, 10],
        ],
      },
      /Optode 2 at \[12, 10\]/,
    ],
    [
      {
        optodes: [
          [6, 0],
          [12, -10],
        ],
      },
      /Optode 2 at \[12, -10\]/,
    ],
    [{ optodes: [[6, 0]] }, /one optode/],
    [{ optodes: undefined }, /no fibres/],
    [{ sources: [[6, 0]] }, /gives sources\. Give either/],
    [{ time: { step: 0.04 } }, /lacks time\.count/],
    [
      { ...withDomain({ mask: filled(1) }), time: { step: 1.9e4, count: 50 } },
      /terms to reach 950000 ns.*units/,
    ],
    [{ time: { step: 1e9, count: 50 } }, /end 50000000000 ns after the pulse.*units\.time/],
    [{ time: { step: 1e40, count: 50 } }, /after the pulse/],
  ])("is refused: %#", async (changes, message) => {
    await expect(simulate(squareSetup(changes as Partial<Setup>))).rejects.toThrow(message);
  });

  it.each([0.001, 1e-30])("is refused at a spacing of %f with one that fits", async (spacing) => {
    const error = await prepare({
      domain: { size: [100, 100, 50], spacing },
      optodes: [[0, 0, 0]],
    }).catch((fault) => fault);
    expect(error.code).toBe("too-large");
    const advised = Number(/spacing of ([\d.]+) mm/.exec(error.message)?.[1]);
    expect(advised).toBeGreaterThan(0.45);
    expect(advised).toBeLessThan(0.6);
  });

  it("is refused where a map has a hole inside the mask", async () => {
    const mua = tiledMap([24, 24], 2, ([x, y]) => (x === 11 && y === 13 ? NaN : 0.01));
    const setup = { ...withDomain({ mask: disc }), ...withMedium({ mua }) };
    await expect(prepare(setup)).rejects.toThrow(/no usable value at \[11, 13\]/);
  });
});

describe("a doubtful setup", () => {
  it.each([
    [withMedium({ mua: 0.1, musp: 10 }), /Are the coefficients per cm\?/],
    [withMedium({ mua: 0.5 }), /0\.5 times medium\.musp/],
    [
      withMedium({ inclusions: [{ ...disc, center: [90, 90], mua: 1 }] }),
      /Inclusion 1 covers none/,
    ],
    [withMedium({ mua: tiledMap([24, 12], 2, () => 0.01) }), /stretched unevenly/],
    [
      withDomain({ spacing: 4, mask: filled(1) }),
      /too coarse for s1d2, whose fibres are 12 mm apart/,
    ],
    [{ units: { length: "mm", time: "ps" } }, /before light can reach.*time\.step is in ps/],
    [{ time: { step: 40, count: 30 } }, /1200 ns after the pulse/],
  ])("gets a warning: %#", async (changes, message) => {
    const { warnings } = await simulate(squareSetup(changes as Partial<Setup>));
    expect(warnings.join("\n")).toMatch(message);
  });

  it("is not a sound one", async () => {
    expect(await simulate(squareSetup())).toMatchObject({ warnings: [], notes: [] });
  });
});

describe("the domain", () => {
  it("takes A from n unless it is given", async () => {
    expect((await prepare(withMedium({ A: undefined }))).boundaryA).toBeCloseTo(2.744, 3);
    expect((await prepare(withMedium({ A: undefined, n: 1 }))).boundaryA).toBe(1);
    expect((await prepare(withMedium({ A: 3.25 }))).boundaryA).toBe(3.25);
  });

  it("keeps sides that are not whole spacings", async () => {
    const { cells, grid } = await prepare({ domain: { size: [24.3, 23.6], spacing: 1 } });
    expect(grid.shape).toEqual([25, 25, 1]);
    expect(sum(cells.volume)).toBeCloseTo(24.3 * 23.6, 9);
    expect(sum(cells.surface)).toBeCloseTo(2 * (24.3 + 23.6), 9);
  });

  const cube = [24, 24, 24];
  const inBall = (point: number[]) => Number(Math.hypot(...point.map((x) => x - 12)) < 10);
  it.each([
    ["a disc", [24, 24], disc, 100, 20],
    ["a disc of pixels", [24, 24], tiledMap([24, 24], 0.5, inBall), 100, 20],
    ["a sphere", cube, { shape: "sphere", center: [12, 12, 12], radius: 10 }, 4000 / 3, 400],
    ["a sphere of voxels", cube, tiledMap(cube, 0.5, inBall), 4000 / 3, 400],
    ["a cylinder", cube, { shape: "cylinder", center: [12, 12, 12], radius: 10 }, 2400, 680],
    [
      "a short cylinder",
      cube,
      { shape: "cylinder", center: [12, 12, 12], radius: 10, height: 9, axis: "x" },
      900,
      380,
    ],
  ])("gives %s its true volume and surface", async (_, size, mask, volumeOverPi, areaOverPi) => {
    const optodes = [[12, 2, 12].slice(0, size.length)];
    const { cells, sources, notes } = await prepare({
      domain: { size, spacing: 1, mask },
      optodes,
    });
    expect(Math.abs(sum(cells.volume) / (Math.PI * volumeOverPi) - 1)).toBeLessThan(0.015);
    expect(Math.abs(sum(cells.surface) / (Math.PI * areaOverPi) - 1)).toBeLessThan(0.03);
    expect(difference(sources[0].inward, [0, 1, 0])).toBeLessThan(1e-3);
    if ("shape" in mask) expect(notes).toEqual([]);
  });

  it("gives the box's curves under a mask that covers it, or one that cuts it from a larger box", async () => {
    const { values } = await solveOnGrid(squareSetup());
    const covered = await solveOnGrid(squareSetup(withDomain({ mask: filled(255) })));
    expect(difference(covered.values, values)).toBeLessThan(1e-6);
    const mask = { shape: "box", center: [12, 12], size: [24, 24] } as const;
    const cut = await solveOnGrid(
      squareSetup({ domain: { size: [30, 28], origin: [-3, -1], spacing: 1, mask } }),
    );
    expect(difference(cut.values, values)).toBeLessThan(0.002);
  });
});

describe("the medium", () => {
  it("takes a map with a value for each node as it is, x fastest", async () => {
    const mua = tiledMap([25, 25], 1, ([x, y]) => (x + 2 * y) / 4096);
    const { medium, background } = await prepare(withMedium({ mua }));
    expect(difference(medium.mua, mua.data)).toBeLessThan(1e-12);
    expect(background.mua).toBe(37.5 / 4096);
    const finer = await prepare(withMedium({ mua }), 0.5);
    expect(finer.medium.mua[49 * 6 + 40]).toBeCloseTo(mua.data[25 * 3 + 20], 12);
  });

  it("averages finer pixels over each cell, and converts their unit", async () => {
    const musp = tiledMap([24, 24], 0.25, ([x]) => (x < 10.25 ? 10 : 20));
    const { medium } = await prepare({
      units: { length: "cm", time: "ns" },
      domain: { size: [2.4, 2.4], spacing: 0.1 },
      optodes: [[1, 0]],
      ...withMedium({ musp }),
    });
    expect(difference(medium.musp.subarray(9, 12), [1, 1.25, 2])).toBeLessThan(1e-12);
  });

  it("ignores what a map holds outside the mask", async () => {
    const musp = tiledMap([24, 24], 0.5, ([x, y]) => (Math.hypot(x - 12, y - 12) < 10 ? 1.5 : NaN));
    const { medium } = await prepare({
      ...withDomain({ mask: disc }),
      ...withMedium({ musp }),
      optodes: [[12, 2]],
    });
    expect(difference(medium.musp, new Float64Array(625).fill(1.5))).toBeLessThan(1e-12);
  });

  it("gives an inclusion its true area, and lets later ones cover it", async () => {
    const inclusions = [
      { shape: "disc", center: [8.3, 9.1], radius: 3.3, mua: 0.02, musp: 2 },
      { shape: "box", center: [8, 9], size: [9, 9], musp: 1 },
    ];
    const { medium } = await prepare(withMedium({ inclusions }));
    expect(sum(medium.mua, (mua) => mua / 0.01 - 1)).toBeCloseTo(Math.PI * 3.3 ** 2, 1);
    expect(sum(medium.musp, (musp) => musp - 1)).toBeCloseTo(0, 9);
  });
});
