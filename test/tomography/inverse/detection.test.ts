import { max, range, sum } from "d3-array";
import { describe, expect, test } from "vitest";
import type { Curves } from "../../../src/tomography/curves/types.js";
import type { Reconstruction } from "../../../src/tomography/image/results.js";
import type { Setup } from "../../../src/tomography/setup/types.js";
import { curveOf, simulate, TISSUE } from "../../support/forward.js";
import {
  changed,
  COEFFICIENTS,
  gaussianResponse,
  reconstruct,
  SQUARE,
  withMedium,
  withNoise,
} from "../../support/inverse.js";

const irf = gaussianResponse(0.2, 0.04);
type Key = (typeof COEFFICIENTS)[number];

/** Images a homogeneous medium, and can set any change against the noise of those curves. */
async function study(setup: Setup, photons: number, hasReference = true) {
  const plain = await simulate(setup, { irf });
  const later = await simulate(setup, { irf: gaussianResponse(0.201, 0.04) });
  const reference = hasReference ? withNoise(plain, { photons, seed: 2 }) : undefined;
  const image = await reconstruct(setup, withNoise(plain, { photons }), { irf, reference });

  /** Each fitted bin's change in standard deviations, less its curve's mean. */
  const whitened = (curves: Curves) =>
    plain.pairs.flatMap((_, p) => {
      const [before, after] = [plain, curves].map((each) => curveOf(each, p));
      const bins = range(before.length).filter((bin) => before[bin] > 0.03 * max(before)!);
      const weightOf = (bin: number) =>
        (photons * before[bin]) / sum(before) / (hasReference ? 2 : 1);
      const changeOf = (bin: number) => Math.log(after[bin] / before[bin]);
      const mean = sum(bins, (bin) => weightOf(bin) * changeOf(bin)) / sum(bins, weightOf);
      return bins.map((bin) => (changeOf(bin) - mean) * Math.sqrt(weightOf(bin)));
    });
  const dot = (a: number[], b: number[]) => sum(a, (value, i) => value * b[i]);
  const clock = whitened(later);
  const sigmasOf = async (key: Key, center: number[], amount: number) => {
    const inclusions = [
      { shape: "sphere" as const, center, radius: 5, [key]: TISSUE[key] + amount },
    ];
    const change = whitened(await simulate(withMedium(setup, { inclusions }), { irf }));
    return Math.sqrt(dot(change, change) - dot(change, clock) ** 2 / dot(clock, clock));
  };
  return { image, sigmasOf };
}

function limitAt({ detectable, grid }: Reconstruction, key: Key, place: number[]): number {
  const { data, width, height } = detectable[key];
  const [x, y, z = 0] = place.map((at, axis) =>
    Math.round((at - grid.origin[axis]) / grid.spacing),
  );
  return data[x + width * (y + height * z)];
}

const SLAB: Setup = {
  ...SQUARE,
  domain: { size: [36, 28, 20], spacing: 2 },
  optodes: [8, 18, 28].flatMap((x) => [8, 20].map((y) => [x, y, 0])),
  time: { step: 0.05, count: 30 },
};
const IN_SQUARE = [
  [15, 15],
  [9, 21],
  [22.5, 6],
  [1.5, 15],
];

describe.each<[string, Setup, number, boolean, number[][]]>([
  ["in a square", SQUARE, 1e5, true, IN_SQUARE],
  ["without a reference", SQUARE, 1e5, false, IN_SQUARE.slice(0, 2)],
  ["of bright curves", SQUARE, 1e8, true, IN_SQUARE.slice(0, 1)],
  [
    "of two fibres, whose clock hides much",
    {
      ...SQUARE,
      optodes: [
        [7.5, 0],
        [22.5, 0],
      ],
    },
    1e7,
    true,
    [[15, 7.5]],
  ],
  [
    "under a surface",
    SLAB,
    1e7,
    true,
    [
      [18, 14, 8],
      [12, 10, 12],
    ],
  ],
])("the detection limits %s", (_, setup, photons, hasReference, places) => {
  test("are changes of three standard errors", async () => {
    const { image, sigmasOf } = await study(setup, photons, hasReference);
    for (const key of COEFFICIENTS) {
      for (const place of places) {
        const sigmas = await sigmasOf(key, place, limitAt(image, key, place));
        expect(sigmas).toBeGreaterThan(2.4);
        // In the brightest curves, the doubt about leaked light takes the first gates of near pairs.
        expect(sigmas).toBeLessThan(photons < 1e8 ? 3.8 : 4.5);
      }
    }
  });
});

test("the limits rise where the image leaves misfit", async () => {
  const plain = await simulate(SQUARE, { irf });
  const reference = withNoise(plain, { photons: 1e6, seed: 2 });
  const limitWith = async (depth: number) => {
    const curves = changed(plain, (value, row, bin) => value * (1 + depth * Math.sin(bin + row)));
    const image = await reconstruct(SQUARE, withNoise(curves, { photons: 1e6 }), {
      irf,
      reference,
    });
    return limitAt(image, "mua", IN_SQUARE[0]);
  };
  expect(await limitWith(0.03)).toBeGreaterThan(2 * (await limitWith(0)));
});

test("a change of twice the limit is seen in the data, and one of a third of it is not", async () => {
  const { image, sigmasOf } = await study(SQUARE, 1e4);
  for (const key of COEFFICIENTS) {
    const limit = limitAt(image, key, IN_SQUARE[1]);
    expect(await sigmasOf(key, IN_SQUARE[1], 2 * limit)).toBeGreaterThan(4);
    expect(await sigmasOf(key, IN_SQUARE[1], limit / 3)).toBeLessThan(1.5);
  }
});
