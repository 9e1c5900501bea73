import { range } from "d3-array";
import type { Volume } from "../../src/core/images.js";
import { fitBulk } from "../../src/tomography/fit/fit-bulk.js";
import { addNoise, type NoiseOptions } from "../../src/tomography/curves/noise.js";
import type { Curves, InstrumentResponse } from "../../src/tomography/curves/types.js";
import { TomographyFindings } from "../../src/tomography/findings.js";
import type { FitOptions, FlatGeometry } from "../../src/tomography/fit/options.js";
import type { ReconstructOptions } from "../../src/tomography/image/options.js";
import { reconstructMedium } from "../../src/tomography/image/reconstruct.js";
import { prepareProblem } from "../../src/tomography/domain/prepare.js";
import type { Inclusion, Setup } from "../../src/tomography/setup/types.js";
import { withWorkspace } from "../../src/wasm/workspace.js";
import { boxExitance, type Tissue } from "./exact-curves.js";
import { TISSUE } from "./forward.js";

export const COEFFICIENTS = ["mua", "musp"] as const;

export const fit = (setup: Setup | FlatGeometry, curves: Curves, options: FitOptions = {}) =>
  fitBulk(setup, curves, { workers: 1, ...options });

export const reconstruct = (setup: Setup, curves: Curves, options: ReconstructOptions = {}) =>
  reconstructMedium(setup, curves, { workers: 1, ...options });

/** A homogeneous 30 mm square with 8 fibres, on a coarse grid. */
export const SQUARE: Setup = {
  units: { length: "mm", time: "ns" },
  domain: { size: [30, 30], spacing: 1.5 },
  medium: TISSUE,
  optodes: [7.5, 22.5].flatMap((along) => [
    [along, 0],
    [30, along],
    [30 - along, 30],
    [0, 30 - along],
  ]),
  time: { step: 0.04, count: 50 },
};

/** An absorber and a scatterer for `SQUARE`. */
export const TWO_DISCS: Inclusion[] = [
  { shape: "disc", center: [10, 19], radius: 4, mua: 0.02 },
  { shape: "disc", center: [20, 10], radius: 4, musp: 1.5 },
];

export const withMedium = (setup: Setup, medium: Partial<Setup["medium"]>): Setup => ({
  ...setup,
  medium: { ...setup.medium, ...medium },
});

export const withSpacing = (setup: Setup, spacing: number): Setup => ({
  ...setup,
  domain: { ...setup.domain, spacing },
});

export function withNoise(curves: Curves, noise: NoiseOptions): Curves {
  const values = curves.values.slice();
  addNoise(values, curves.timesNs.length, noise);
  return { ...curves, values };
}

/** The curves with each value replaced. */
export function changed(
  curves: Curves,
  change: (value: number, row: number, bin: number) => number,
): Curves {
  const { length } = curves.timesNs;
  return {
    ...curves,
    values: curves.values.map((value, i) => change(value, Math.floor(i / length), i % length)),
  };
}

export const delayed = (curves: Curves, delayNs: number): Curves => ({
  ...curves,
  timesNs: curves.timesNs.map((time) => time + delayNs),
});

/** The curves of a homogeneous box in mm and ns, from the tests' own series solution. */
export function exactCurves({ domain, medium, optodes = [], time }: Setup): Curves {
  const timesNs = Float64Array.from(range(time!.count!), (bin) => (bin + 1) * time!.step!);
  const exitance = boxExitance(domain.size, medium as Tissue, timesNs[0]);
  const pairs = optodes.flatMap((_, s) =>
    optodes.flatMap((_, d) => (s === d ? [] : { source: s + 1, detector: d + 1 })),
  );
  const values = pairs.flatMap(({ source, detector }) =>
    Array.from(timesNs, (ns) =>
      Math.max(0, exitance(optodes[source - 1], optodes[detector - 1], ns)),
    ),
  );
  return { timesNs, pairs, values: Float64Array.from(values) };
}

export function gaussianResponse(
  centreNs: number,
  sdNs: number,
  stepNs = 0.005,
): InstrumentResponse {
  const timesNs = Float64Array.from(range(centreNs - 5 * sdNs, centreNs + 5 * sdNs, stepNs));
  return { timesNs, values: timesNs.map((ns) => Math.exp(-0.5 * ((ns - centreNs) / sdNs) ** 2)) };
}

/** A setup's coefficients per mm, averaged over each cell of its grid. */
export const truthOf = (setup: Setup) =>
  withWorkspace((workspace) => prepareProblem(workspace, setup, new TomographyFindings()));

type Maps = { mua: Volume; musp: Volume };
type Truth = Awaited<ReturnType<typeof truthOf>>;

function relativeError(maps: Maps, truth: Truth, key: "mua" | "musp", against: number): number {
  let [error, scale] = [0, 0];
  for (const [node, value] of maps[key].data.entries()) {
    if (Number.isNaN(value)) continue;
    error += (value / truth.lengthUnitMm - truth.medium[key][node]) ** 2;
    scale += (against - truth.medium[key][node]) ** 2;
  }
  return Math.sqrt(error / scale);
}

/** |estimate − truth| over |background − truth|: a flat map scores 1 or more. */
export const errorLeft = (maps: Maps, truth: Truth, key: "mua" | "musp") =>
  relativeError(maps, truth, key, truth.background[key]);

/** |estimate − truth| over |truth|. */
export const nrmse = (maps: Maps, truth: Truth, key: "mua" | "musp") =>
  relativeError(maps, truth, key, 0);

/** The largest departure of a map from a level, as a share of it. */
export function unevenness({ data }: Volume, level: number): number {
  return data.reduce((most, value) => Math.max(most, Math.abs(value / level - 1) || 0), 0);
}

/** For each node of the setup's grid, the number of the round inclusion that holds it, or 0. */
export function labelsOf({ domain }: Setup, inclusions: readonly Inclusion[]): Volume<Uint8Array> {
  const [width, height] = domain.size.map((side) => Math.round(side / domain.spacing) + 1);
  const data = new Uint8Array(width * height).map((_, i) => {
    const point = [i % width, Math.floor(i / width)].map(
      (node, axis) => (domain.origin?.[axis] ?? 0) + node * domain.spacing,
    );
    return (
      1 +
      inclusions.findIndex(
        (disc) =>
          "radius" in disc &&
          Math.hypot(point[0] - disc.center[0], point[1] - disc.center[1]) <= disc.radius,
      )
    );
  });
  return { data, width, height, depth: 1 };
}

/** The position of each sample of a map, and of its largest. */
export function geometryOf(
  { width, height, data }: Volume,
  grid: { origin: number[]; spacing: number },
) {
  const positionOf = (i: number) =>
    grid.origin.map(
      (start, axis) =>
        start +
        grid.spacing *
          [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)][axis],
    );
  const top = data.reduce(
    (best, value, i) => (value > data[best] || Number.isNaN(data[best]) ? i : best),
    0,
  );
  return { positionOf, peak: positionOf(top) };
}

export const distance = (a: readonly number[], b: readonly number[]) =>
  Math.hypot(...a.map((x, axis) => x - b[axis]));
