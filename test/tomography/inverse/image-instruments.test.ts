import { mean } from "d3-array";
import { randomNormal } from "d3-random";
import { describe, expect, test } from "vitest";
import { seededUniform } from "../../../src/core/random.js";
import type { Setup } from "../../../src/tomography/setup/types.js";
import { curveOf, simulate, TISSUE } from "../../support/forward.js";
import {
  changed,
  COEFFICIENTS,
  distance,
  errorLeft,
  exactCurves,
  gaussianResponse,
  geometryOf,
  reconstruct,
  SQUARE,
  truthOf,
  unevenness,
  withMedium,
  withNoise,
  withSpacing,
} from "../../support/inverse.js";

const codesOf = ({ findings }: { findings: { code: string }[] }) =>
  findings.map(({ code }) => code);
const measure = (setup: Setup, options = {}) => simulate(withSpacing(setup, 0.5), options);

describe("the prior follows the photons", async () => {
  const phantom = withMedium(SQUARE, {
    inclusions: [
      { shape: "disc", center: [19, 20], radius: 4.5, mua: 0.018 },
      { shape: "disc", center: [10, 11], radius: 4.5, musp: 1.5 },
    ],
  });
  const [truth, curves, plain] = [
    await truthOf(phantom),
    await measure(phantom),
    await measure(SQUARE),
  ];
  const imageAt = (photons: number, options = {}, seed = 1) =>
    reconstruct(SQUARE, withNoise(curves, { photons, seed }), {
      reference: withNoise(plain, { photons, seed: seed + 1 }),
      ...options,
    });
  const standard = await imageAt(1e6);

  test.each([1e4, 1e8])("so at %d it beats the one that suits 1e6", async (photons) => {
    const adapted = await imageAt(photons);
    const fixed = await imageAt(photons, { scale: standard.settings.scale });
    const key = photons < 1e6 ? "musp" : "mua";
    expect(errorLeft(adapted, truth, key)).toBeLessThan(0.85 * errorLeft(fixed, truth, key));
    expect(adapted.jitterNs).toBe(0);
  });

  test("so more light gives no worse an image", async () => {
    const bright = await imageAt(1e8);
    // At 1e6 the error in μa varies by a fifth with the noise.
    const dimmer = [standard, await imageAt(1e6, {}, 3), await imageAt(1e6, {}, 5)];
    for (const key of COEFFICIENTS) {
      const usual = mean(dimmer, (image) => errorLeft(image, truth, key))!;
      expect(errorLeft(bright, truth, key)).toBeLessThan(usual);
    }
  });
});

describe("curves whose clocks each stray by 3 ps", async () => {
  const optodes = [3.75, 11.25, 18.75, 26.25].flatMap((along) => [
    [along, 0],
    [30, along],
    [30 - along, 30],
    [0, 30 - along],
  ]);
  const ring = { ...SQUARE, optodes };
  const irf = gaussianResponse(0.2, 0.04);
  const phantom = withMedium(ring, {
    inclusions: [{ shape: "disc", center: [12, 18], radius: 4.5, mua: 0.02 }],
  });
  const [plain, onTime] = [await measure(ring, { irf }), await measure(phantom, { irf })];
  const later = await measure(phantom, { irf: gaussianResponse(0.201, 0.04) });
  const delaysPs = onTime.pairs.map(randomNormal.source(seededUniform(5))(0, 3));
  const straying = changed(
    onTime,
    (value, row, bin) => value * (curveOf(later, row)[bin] / value || 1) ** delaysPs[row] || 0,
  );
  const reference = withNoise(plain, { photons: 1e6, seed: 2 });

  test("leave none either if only one strays, by 8 ps", async () => {
    const one = changed(onTime, (value, row, bin) =>
      row === 0 ? value * (curveOf(later, row)[bin] / value) ** 8 || 0 : value,
    );
    const image = await reconstruct(ring, withNoise(one, { photons: 1e6 }), { irf, reference });
    expect(image.jitterNs).toBe(0);
    expect(codesOf(image)).not.toContain("unexplained-pairs-left-out");
    expect(unevenness(image.musp, TISSUE.musp)).toBeLessThan(0.04);
  });

  test.each(["both ways", "one way"])("leave no spots of μs′, measured %s", async (ways) => {
    const rows = [...straying.pairs.keys()].filter(
      (row) => ways === "both ways" || straying.pairs[row].source < straying.pairs[row].detector,
    );
    const curves = {
      ...straying,
      pairs: rows.map((row) => straying.pairs[row]),
      values: Float64Array.from(rows.flatMap((row) => [...curveOf(straying, row)])),
    };
    const image = await reconstruct(ring, withNoise(curves, { photons: 1e6 }), { irf, reference });
    expect(Math.abs(Math.log(image.jitterNs / 0.003))).toBeLessThan(0.5);
    expect(codesOf(image)).toContain("jitter-fitted");
    expect(codesOf(image)).not.toContain("unexplained-pairs-left-out");
    expect(unevenness(image.musp, TISSUE.musp)).toBeLessThan(0.04);
    expect(errorLeft(image, await truthOf(phantom), "mua")).toBeLessThan(0.45);
  });
});

test.each([
  [0.04, "image-misfit"],
  [0.22, "image-misfit-gross"],
])("ripples of %f that the reference lacks give %s", async (depth, code) => {
  const exact = exactCurves(SQUARE);
  const rippled = changed(
    exact,
    (value, row, bin) => value * (1 + depth * Math.sin(bin + 2 * row)),
  );
  const image = await reconstruct(SQUARE, withNoise(rippled, { photons: 1e6 }), {
    reference: withNoise(exact, { photons: 1e6, seed: 2 }),
    force: true,
  });
  expect(codesOf(image)).toContain(code);
});

describe("with no reference", () => {
  const curves = withNoise(exactCurves(SQUARE), { photons: 1e6 });
  const refusal = { code: "refused", message: expect.stringMatching(/setup/) };

  test("a setup of the wrong shape is refused", async () => {
    const stretched: Setup = {
      ...SQUARE,
      domain: { size: [36, 27], spacing: 1.5 },
      optodes: SQUARE.optodes?.map(([x, y]) => [1.2 * x, 0.9 * y]),
    };
    await expect(reconstruct(stretched, curves)).rejects.toMatchObject(refusal);
    expect(codesOf(await reconstruct(stretched, curves, { force: true }))).toContain(
      "image-imitates-setup",
    );
  });

  test("a setup with its fibres in another order is refused", async () => {
    const optodes = [0, 5, 2, 7, 4, 1, 6, 3].map((fibre) => SQUARE.optodes![fibre]);
    await expect(reconstruct({ ...SQUARE, optodes }, curves)).rejects.toMatchObject(refusal);
  });

  test("inclusions that take the curves far from any one medium's are not", async () => {
    const phantom = withMedium(SQUARE, {
      inclusions: [
        { shape: "disc", center: [11, 18], radius: 5.5, mua: 0.04, musp: 2.5 },
        { shape: "disc", center: [21, 10], radius: 4.5, mua: 0.003, musp: 0.4 },
      ],
    });
    const image = await reconstruct(SQUARE, await measure(phantom, { photons: 1e6 }));
    expect(errorLeft(image, await truthOf(phantom), "musp")).toBeLessThan(0.5);
  });
});

describe("a window with open walls", async () => {
  const window: Setup = {
    ...SQUARE,
    domain: { origin: [-18, 0], size: [36, 18], spacing: 1.5, walls: "open" },
    medium: { ...TISSUE, mua: 0.005 },
    optodes: [-15, -9, -3, 3, 9, 15].map((x) => [x, 0]),
  };
  const large: Setup = { ...window, domain: { origin: [-60, 0], size: [120, 60], spacing: 1 } };
  const center = [3, 9];
  const pairs = window.optodes!.flatMap((_, s, all) =>
    all.flatMap((_, d) => (Math.abs(s - d) > 1 ? { source: s + 1, detector: d + 1 } : [])),
  );
  const lesion = withMedium(large, {
    inclusions: [{ shape: "disc", center, radius: 4, mua: 0.012 }],
  });
  const curves = await simulate(lesion, { pairs, photons: 1e7 });
  const reference = await simulate(large, { pairs, photons: 1e7, seed: 2 });

  test.each([{ reference }, {}])(
    "is imaged on its own grid, as part of a larger medium (%#)",
    async (options) => {
      const regions = { data: new Uint8Array(1), width: 1, height: 1 };
      const image = await reconstruct(window, curves, { ...options, regions });
      const { mua, detectable, sensitivity, grid } = image;
      expect(grid.origin).toEqual([-18, 0]);
      for (const map of [mua, detectable.musp, sensitivity])
        expect([map.width, map.height, map.data.length]).toEqual([25, 13, 25 * 13]);
      expect(distance(geometryOf(mua, grid).peak, center)).toBeLessThan(3.5);
      expect(Math.abs(mua.data[25 * 13 - 1] / 0.005 - 1)).toBeLessThan(0.2);
      expect(image.regions[0].samples).toBe(25 * 13);
    },
  );
});
