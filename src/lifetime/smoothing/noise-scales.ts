// The noise at scales from one pixel to eight, with the scene taken out of it.
import { Cholesky } from "../../fitting/cholesky.js";
import type { Floats } from "../../wasm/arena.js";
import { binDifferences, DIFFERENCE_VALUES, leakSums } from "../../wasm/smoothing/pixels.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Covariance, PhasorPlanes } from "./types.js";

/** A second difference along one axis, between square bins that are `bin` pixels wide and `lag` apart. */
export interface DifferenceScale {
  axis: "x" | "y";
  bin: number;
  lag: number;
}

/** One second difference. Under white noise its mean square is a pixel's variance. */
export interface Difference {
  square: number;
  a0: number;
  /** What the scene may have added to `square`. */
  leak: number;
}

export interface ScaleSample extends DifferenceScale {
  differences: Difference[];
  /** The share of them that are independent, since those of a small image overlap. */
  independence: number;
}

export const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

const onBothAxes = (...sizes: [bin: number, lag: number][]): DifferenceScale[] =>
  sizes.flatMap(([bin, lag]) => (["x", "y"] as const).map((axis) => ({ axis, bin, lag })));

/** A first look is for signs of correlation, and the full one measures it. */
const LOOKS = {
  first: { count: 96, scales: onBothAxes([2, 2], [4, 4], [8, 8]) },
  full: { count: 1536, scales: onBothAxes([1, 1], [1, 2], [2, 2], [4, 4], [8, 8]) },
};
/** With no noise image, wider differences would show the scene. */
const FINE_SCALES = onBothAxes([1, 1], [1, 2], [1, 4]);

/** Harmonics depend on the lifetime, so about this share of a leak does not follow a0, a1 and b1. */
const UNEXPLAINED_LEAK = 0.05;
/** The first only finds the residuals' size. */
const LEAK_PASSES = 4;

/** Places for up to `wanted` differences, spread evenly over the image. */
function placesFor(
  { width, height }: PhasorPlanes,
  { axis, bin, lag }: DifferenceScale,
  wanted: number,
) {
  const columns = Math.max(width - bin + 1 - (axis === "x" ? 2 * lag : 0), 0);
  const rows = Math.max(height - bin + 1 - (axis === "y" ? 2 * lag : 0), 0);
  const separate = (columns * rows) / bin ** 2;
  const count = Math.floor(Math.min(wanted, bin * separate));
  const corners = new Uint32Array(count);
  for (let i = 0; i < count; i++) {
    const turns = i * GOLDEN_RATIO;
    const column = Math.floor(columns * (turns - Math.floor(turns)));
    corners[i] = width * Math.floor((rows * (i + 0.5)) / count) + column;
  }
  const independence = count && 1 / (1 + (2 * count) / separate);
  return { corners, bin, step: axis === "x" ? lag : lag * width, independence };
}

/**
 * Fading, flicker and harmonics add multiples of a0, a1 and b1 to a noise image. These are found by
 * a regression whose weights are Cauchy's, so that hot pixels and cosmic rays cannot pull it.
 */
function fitLeak(workspace: Workspace, byScale: Floats[]): number[] {
  let leak = [0, 0, 0];
  const widths = byScale.map(() => Infinity);
  for (let pass = 0; pass < LEAK_PASSES; pass++) {
    const block = workspace.zeros(Float64Array, 12);
    for (const [index, records] of byScale.entries())
      widths[index] = 2 * leakSums(workspace, block, records, leak, widths[index]);
    const sums = workspace.view(block);
    // Where all pixels have one lifetime and little noise, the three planes are alike.
    const ridge = 1e-9 * (sums[0] + sums[5] + sums[10]);
    const normal = leak.map((_, i) => leak.map((_, j) => sums[4 * i + j] + (i === j ? ridge : 0)));
    const factor = Cholesky.of(Float64Array.from(normal.flat()), leak.length);
    if (factor) leak = [...factor.solve(Float64Array.of(sums[3], sums[7], sums[11]))];
  }
  return leak;
}

function addFromNoiseImage(differences: Difference[], records: Float32Array, leak: number[]): void {
  const [ofA0, ofA1, ofB1] = leak;
  const unexplained = UNEXPLAINED_LEAK ** 2 * (ofA0 ** 2 + ofA1 ** 2 + ofB1 ** 2);
  for (let at = 0; at < records.length; at += DIFFERENCE_VALUES) {
    const a0 = records[at];
    const a1 = records[at + 1];
    const b1 = records[at + 2];
    const square = (records[at + 3] - ofA0 * a0 - ofA1 * a1 - ofB1 * b1) ** 2;
    const scene = a0 * a0 + a1 * a1 + b1 * b1;
    // This leaves out unusable pixels, and padding.
    if (square > 0) differences.push({ square, a0: records[at + 4], leak: unexplained * scene });
  }
}

/** The part of (a1, b1) at right angles to its mean is noise, where the lifetime is even. */
function addFromPhasors(
  differences: Difference[],
  records: Float32Array,
  shares: Covariance,
): void {
  for (let at = 0; at < records.length; at += DIFFERENCE_VALUES) {
    const x = records[at + 5];
    const y = records[at + 6];
    const share = shares.a1 * y * y + shares.b1 * x * x - 2 * shares.a1b1 * x * y;
    const square = (x * records[at + 2] - y * records[at + 1]) ** 2 / share;
    // A step in brightness may well be a step in lifetime too, and none of that is explained.
    const leak = (2 * UNEXPLAINED_LEAK * records[at]) ** 2;
    if (square > 0) differences.push({ square, a0: records[at + 4], leak });
  }
}

/** The differences at each scale, and what has leaked into each noise image. */
export function measureScales(
  workspace: Workspace,
  planes: PhasorPlanes,
  look: keyof typeof LOOKS,
) {
  const { noiseImages } = planes;
  const sizes = noiseImages.length > 0 ? LOOKS[look].scales : FINE_SCALES;
  const wanted = LOOKS[look].count / Math.max(noiseImages.length, 1);
  const places = sizes.map((scale) => placesFor(planes, scale, wanted));
  const scales = sizes.map(({ axis, bin, lag }, index): ScaleSample => {
    return { axis, bin, lag, independence: places[index].independence, differences: [] };
  });
  const measure = (plane: Floats) =>
    places.map((bins) => binDifferences(workspace, planes, plane, bins));
  return workspace.scope(() => {
    if (noiseImages.length === 0) {
      for (const [index, records] of measure(planes.a1).entries())
        addFromPhasors(scales[index].differences, workspace.view(records), planes.covariance);
    }
    const images = noiseImages.map((plane) => {
      const byScale = measure(plane);
      const leak = fitLeak(workspace, byScale);
      for (const [index, records] of byScale.entries())
        addFromNoiseImage(scales[index].differences, workspace.view(records), leak);
      return { plane, leak };
    });
    return { images, scales };
  });
}
