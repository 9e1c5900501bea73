import { range, sum } from "d3-array";
import { describe, expect, it } from "vitest";
import { threeInclusionPhantom } from "../../../src/tomography/phantoms.js";
import type { Setup } from "../../../src/tomography/setup/types.js";
import {
  ballErrors,
  boxErrors,
  curveOf,
  difference,
  simulate,
  solveOnGrid,
  squareSetup,
  TISSUE,
} from "../../support/forward.js";

const squareAt = (spacing: number) => ({ ...threeInclusionPhantom({ spacing }), medium: TISSUE });
const gridErrors = (setup: Setup) => boxErrors(setup, solveOnGrid);
const maskErrors = (dimensions: 2 | 3, spacing: number, pixel?: number) =>
  ballErrors(dimensions, spacing, { pixel, solve: solveOnGrid });

describe("the exact solver", () => {
  it("converges on a square's true curves with the square of the spacing", async () => {
    const [coarse, fine] = [await gridErrors(squareAt(1)), await gridErrors(squareAt(0.5))];
    expect(coarse.worst).toBeLessThan(0.05);
    expect(coarse.worst / fine.worst).toBeGreaterThan(3.5);
  });

  it("is as good with fibres and sides between nodes", async () => {
    expect((await gridErrors(squareAt(0.8))).worst).toBeLessThan(0.035);
    expect((await gridErrors(squareAt(0.45))).worst).toBeLessThan(0.02);
  });

  it("matches a box's true curves", async () => {
    const optodes = [
      [8, 8, 0],
      [22.4, 15.3, 0],
      [12, 14, 14],
      [0, 18, 7],
    ];
    const setup = squareSetup({ domain: { size: [30, 26, 14], spacing: 1 }, optodes });
    expect((await gridErrors(setup)).worst).toBeLessThan(0.05);
  });

  it("converges on a disc's Bessel series", async () => {
    const errors = [await maskErrors(2, 1), await maskErrors(2, 0.5), await maskErrors(2, 0.25)];
    expect(errors[0].worst).toBeLessThan(0.05);
    expect(errors[1].worst).toBeLessThan(0.02);
    expect(errors[2].worst).toBeLessThan(0.008);
  });

  it("matches a disc of pixels, and a sphere", async () => {
    expect((await maskErrors(2, 0.5, 0.1)).worst).toBeLessThan(0.025);
    expect((await maskErrors(3, 1)).median).toBeLessThan(0.025);
  });

  it("gives the same curve at half the time step", async () => {
    const whole = await simulate(squareSetup());
    const halved = await simulate(squareSetup({ time: { step: 0.02, count: 60 } }));
    expect(
      difference(
        halved.values.filter((_, i) => i % 2 === 1),
        whole.values,
      ),
    ).toBeLessThan(1e-12);
  });

  it.each([simulate, solveOnGrid])(
    "keeps a faint tail, where absorption is only a factor",
    async (solve) => {
      const [weak, strong] = await Promise.all(
        [0, 0.1].map((mua) =>
          solve(
            squareSetup({ medium: { ...TISSUE, mua, musp: 1 - mua }, time: { step: 1, count: 4 } }),
          ),
        ),
      );
      const lost = curveOf(strong, 0).map((value, i) => Math.log(curveOf(weak, 0)[i] / value));
      expect(strong.values[3]).toBeLessThan(1e-38);
      expect(lost[3] - lost[2]).toBeCloseTo((0.1 * 299.792458) / 1.4, 3);
    },
  );
});

describe("the implicit solver", () => {
  it("converges on the true curves as the grid and the substeps are refined", async () => {
    const errorAt = async (spacing: number, substeps: number) =>
      (
        await boxErrors(squareSetup({ domain: { size: [24, 24], spacing } }), (setup) =>
          simulate(setup, { solver: "implicit", substeps }),
        )
      ).worst;
    const errors = [await errorAt(1, 1), await errorAt(1, 4), await errorAt(0.5, 16)];
    expect(errors[1]).toBeLessThan(0.5 * errors[0]);
    expect(errors[2]).toBeLessThan(0.35 * errors[1]);
    expect(errors[2]).toBeLessThan(0.04);
  });
});

describe("units", () => {
  it("give the same physics in cm and ps as in mm and ns", async () => {
    const inclusion = { shape: "disc", center: [10, 8], radius: 4, mua: 0.03, musp: 2 } as const;
    const time = { step: 0.04, count: 30, gate: 0.02 };
    const inMm = await simulate(
      squareSetup({ medium: { ...TISSUE, inclusions: [inclusion] }, time }),
    );
    const inCm = await simulate({
      units: { length: "cm", time: "ps" },
      domain: { size: [2.4, 2.4], spacing: 0.1, origin: [-1, 0] },
      medium: {
        ...TISSUE,
        mua: 0.1,
        musp: 10,
        inclusions: [{ shape: "disc", center: [0, 0.8], radius: 0.4, mua: 0.3, musp: 20 }],
      },
      optodes: [
        [-0.4, 0],
        [0.8, 0],
        [1.4, 1.4],
      ],
      time: { step: 40, count: 30, gate: 20 },
    });
    expect(inCm.timesNs).toEqual(inMm.timesNs);
    expect(
      difference(
        inCm.values.map((perCm) => perCm / 10),
        inMm.values,
      ),
    ).toBeLessThan(1e-8);
  });

  it("give the same physics at 1 mm and at 0.8 mm", async () => {
    const [one, other] = await Promise.all(
      [1, 0.8].map((spacing) => simulate(threeInclusionPhantom({ spacing }))),
    );
    for (const row of range(240))
      expect(difference(curveOf(other, row), curveOf(one, row))).toBeLessThan(0.05);
  });
});

describe("fibres", () => {
  it("give equal curves on each side of a square", async () => {
    const sides = (along: number) => [
      [along, 0],
      [24, along],
      [24 - along, 24],
      [0, 24 - along],
    ];
    const pairs = [1, 2, 3, 4].map((fibre) => ({ source: fibre, detector: fibre }));
    const curves = await solveOnGrid(
      squareSetup({ sources: sides(5.3), detectors: sides(17.6) }),
      pairs,
    );
    for (const row of [1, 2, 3])
      expect(difference(curveOf(curves, row), curveOf(curves, 0))).toBeLessThan(1e-9);
  });

  it.each(["sources", "detectors"])(
    "change the curve smoothly as %s pass nodes and a corner",
    async (role) => {
      const path = range(-60, 61).map((step) => [Math.max(step, 0) / 20, Math.max(-step, 0) / 20]);
      const curves = await solveOnGrid(
        squareSetup({ sources: [[16, 0]], detectors: [[16, 0]], [role]: path }),
      );
      for (const row of range(120))
        expect(difference(curveOf(curves, row + 1), curveOf(curves, row))).toBeLessThan(0.035);
    },
  );

  it.each([-0.3, 0.3])("are moved onto the surface from %f mm", async (depth) => {
    const moved = await simulate(
      squareSetup({
        optodes: [
          [6, 0],
          [18, depth],
          [24, 14],
        ],
      }),
    );
    expect(moved.values).toEqual((await simulate(squareSetup())).values);
    expect(moved.notes).toEqual(["Optode 2 was moved 0.3 mm onto the surface."]);
  });

  it("see all of the light leave when nothing absorbs it", async () => {
    const detectors = range(12).flatMap((i) => [
      [i, 0],
      [12, i],
      [12 - i, 12],
      [0, 12 - i],
    ]);
    const { values } = await solveOnGrid(
      squareSetup({
        domain: { size: [12, 12], spacing: 1 },
        medium: {
          ...TISSUE,
          mua: 0,
          inclusions: [{ shape: "disc", center: [6, 5], radius: 3, musp: 2 }],
        },
        sources: [[4.3, 0]],
        detectors,
        time: { step: 4, count: 1, gate: 8 },
      }),
    );
    expect(8 * sum(values)).toBeCloseTo(1, 3);
  });
});
