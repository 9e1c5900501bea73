// A cheap test for movement, on the residuals of the steepest pixels.
import { dot } from "../../fitting/linear.js";
import { varianceAt } from "../../fitting/noise.js";
import { subBlock, type Floats } from "../../wasm/arena.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { steepestPixels } from "../../wasm/lifetime/resample.js";
import { scatterMatrix } from "../../wasm/lifetime/sums.js";
import { meansOf } from "../frames/groups.js";
import type { Projection } from "../frames/projection.js";
import { noiseGain } from "../frames/weights.js";
import { harmonicBasis, spanOf } from "../phases/steps.js";
import { pixelLine } from "../smoothing/index.js";
import { RUN, Sample, type BasisPlane } from "./sample.js";

/** What the steep pixels show. */
export interface Edges {
  /** The residuals follow the image's slope, as a small shift makes them. */
  shifted: boolean;
  /** The residual that neither noise nor the field's frame means explain, over the amplitude. */
  mismatch: number;
  /** Where each run of pixels starts, and every pixel's squared slope. */
  starts: Uint32Array;
  steepness: Float32Array;
}

/** The sample has this many runs, or one for so many pixels if that is more. */
const SAMPLE = { runs: 256, pixelsEach: 2048 };
const SMALLEST_SIDE = 8;
/** The shifts' χ² must lie this many standard deviations above its mean. */
const SIGNIFICANT = 8;
/** Root-mean-square shifts under this many pixels are not worth undoing. */
const SMALLEST_SHIFT = 0.025;
/** Slopes under this share of the amplitude a pixel may be rounding's, and a shift across them is harmless. */
const SMALLEST_SLOPE = 0.003;
/** Residuals count as a mismatch from this multiple of their expected variance. */
const LOUD = 3;
/** With fewer residuals than this, the noise model is too rough to call any of them loud. */
const MIN_RESIDUALS = 1000;
/** This share of the sample may be cosmic rays or blinking pixels. */
const OUTLIER_SHARE = 0.02;
/** Shot noise, which follows the sinusoid, stays under this unevenness. */
const UNEVEN = 1.5;
/** Harmonics partly cancel over a field, so a pixel may have this multiple of the field's. */
const LOCAL_HARMONICS = 2;
/** The search for a pattern costs the square of the number of frames. */
const MAX_PATTERN_FRAMES = 64;

/** Each used frame less its fit, one after another in `all`. */
interface Residuals {
  all: Floats;
  each: Floats[];
}

function frameResiduals(
  { compute, frames }: Projection,
  sample: Sample,
  [a0, a1, b1]: Floats[],
  radians: readonly number[],
): Residuals {
  const all = allocatePlane(compute.workspace, radians.length * sample.length);
  const level = sample.filled(typeof frames.dark === "number" && !frames.shifts ? frames.dark : 0);
  if (typeof frames.dark !== "number" && !frames.shifts) sample.gather(level, frames.dark);
  sample.add(level, a0, 1);
  const each = frames.used.map((frame, index) => {
    const residual = subBlock(all, index * sample.length, sample.length);
    sample.gatherFrame(residual, frames, frame);
    sample.add(residual, level, -1);
    sample.add(residual, a1, -Math.cos(radians[index]));
    sample.add(residual, b1, -Math.sin(radians[index]));
    return residual;
  });
  return { all, each };
}

/**
 * The variance of a weighted sum of the sample's noise, over what it would be if the noise were white.
 * Runs that lie far apart share none of theirs, so this is often far below a region's.
 */
function inflationOf({ noise, planes }: Projection, starts: Uint32Array, weights: Float32Array) {
  if (noise.inflation === 1) return 1;
  const { width } = planes;
  const [across, down] = [noise.correlationX, noise.correlationY].map((lags) => [1, ...lags]);
  let [sum, squares] = [0, 0];
  // Runs come row after row.
  for (let run = 0; run < starts.length; run++) {
    for (let other = run; other < starts.length; other++) {
      const rows = Math.floor(starts[other] / width) - Math.floor(starts[run] / width);
      const columns = starts[other] - starts[run] - rows * width;
      if (rows >= down.length) break;
      if (Math.abs(columns) >= across.length + RUN) continue;
      for (let i = 0; i < RUN; i++) {
        for (let j = 0; j < RUN; j++) {
          const product = weights[RUN * run + i] * weights[RUN * other + j] || 0;
          const correlation = down[rows] * (across[Math.abs(columns + j - i)] ?? 0);
          sum += (other === run ? 1 : 2) * product * correlation;
          if (other === run && i === j) squares += product;
        }
      }
    }
  }
  return Math.max(sum / squares, 1);
}

/**
 * The scatter is the products' own, so neither shot noise nor one hot pixel can pass for a shift.
 * What lies along `others` is left out of it, or fading would hide a shift.
 */
function followSlope(
  sample: Sample,
  residuals: Floats[],
  others: BasisPlane[],
  { plane, squares }: BasisPlane,
  inflation: number,
): boolean {
  const spare = residuals.length - 3;
  const [product, ones] = [sample.filled(0), sample.filled(1)];
  let [signal, scatter] = [0, 0];
  for (const residual of residuals) {
    sample.multiply(product, residual, ones);
    for (const axis of others)
      sample.add(product, axis.plane, -sample.sum(residual, axis.plane) / axis.squares);
    signal += sample.sum(sample.multiply(product, product, plane)) ** 2;
    scatter += sample.sum(product, product);
  }
  const threshold = inflation * (1 + SIGNIFICANT * Math.sqrt(2 / spare) + 16 / spare);
  return signal > threshold * scatter && signal > spare * (SMALLEST_SHIFT * squares) ** 2;
}

/**
 * The variance of what the residuals share in time, as after a long jump. It needs no noise model,
 * since noise spreads evenly over the spare degrees of freedom.
 */
function sharedPattern({ compute, noise }: Projection, residuals: Floats, frames: number): number {
  const spare = frames - 3;
  if (frames > MAX_PATTERN_FRAMES || spare < 2) return 0;
  const { matrix, pixels } = scatterMatrix(compute.workspace, residuals, frames);
  const trace = matrix.reduce((sum, row, i) => sum + row[i], 0);
  const unevenness = (spare * matrix.reduce((sum, row) => sum + dot(row, row), 0)) / trace ** 2;
  if (!(unevenness > UNEVEN + (3 * spare * Math.min(noise.inflation, 9)) / pixels)) return 0;
  return (trace * Math.sqrt((unevenness - 1) / (spare - 1))) / (spare * pixels);
}

/** A frame's variance at this brightness. A model that shows no shot noise may have missed it. */
function expectedVariance(projection: Projection, brightness: number): number {
  const { a0, pixels } = projection.fieldSum();
  const factor = projection.noise.slope > 0 ? 1 : (brightness * pixels) / a0;
  const variance = varianceAt(pixelLine(projection.noise), brightness);
  return (variance / noiseGain(projection.weights)) * (factor > 1 ? factor : 1);
}

/** The variance of the steep pixels' residuals beyond their noise. It overwrites them. */
function excessVariance(
  projection: Projection,
  sample: Sample,
  { all, each }: Residuals,
  steepness: Floats,
  brightness: number,
): number {
  sample.dropLoudest(each, OUTLIER_SHARE);
  const spare = each.length - 3;
  const square = sample.filled(0);
  const squares = each.reduce(
    (sum, residual) => sum + sample.sum(sample.multiply(square, residual, residual), steepness),
    0,
  );
  const variance = squares / (sample.sum(steepness) * spare);
  const expected = expectedVariance(projection, brightness);
  const isLoud = variance > LOUD * expected && sample.sum() * spare > MIN_RESIDUALS;
  return Math.max(isLoud ? variance - expected : 0, sharedPattern(projection, all, each.length));
}

/** Takes out what fading, flicker and harmonics explain, from a variance over a squared amplitude. */
function beyondField(projection: Projection, radians: readonly number[], share: number): number {
  const { a1, b1, pixels } = projection.fieldSum();
  const own = spanOf(harmonicBasis(radians, 1)).residual(meansOf(projection.survey.field));
  const field = (dot(own, own) * pixels ** 2) / ((radians.length - 3) * (a1 ** 2 + b1 ** 2));
  const excess = share - LOCAL_HARMONICS ** 2 * field;
  return excess > 0 && Number.isFinite(excess) ? Math.sqrt(excess) : 0;
}

/** `radians` are the used frames' phases. Undefined if there is nothing to test by. */
export function inspectEdges(
  projection: Projection,
  radians: readonly number[],
): Edges | undefined {
  const { compute, planes } = projection;
  const { workspace } = compute;
  if (Math.min(planes.width, planes.height) < SMALLEST_SIDE || radians.length <= 3)
    return undefined;
  return workspace.scope(() => {
    const wanted = Math.max(SAMPLE.runs, planes.a0.length / SAMPLE.pixelsEach);
    const image = { ...planes, values: planes.a0 };
    const { pixels, slopesX, slopesY } = steepestPixels(workspace, image, planes.a1, wanted);
    const starts = workspace.copyOut(pixels);
    const sample = new Sample(workspace, starts);
    const fit = [planes.a0, planes.a1, planes.b1].map((plane) => sample.of(plane));
    for (const plane of [fit[1], slopesX, slopesY]) sample.exclude(plane);
    const [steepness, square] = [sample.filled(0), sample.filled(0)];
    for (const slopes of [slopesX, slopesY])
      sample.add(steepness, sample.multiply(square, slopes, slopes), 1);
    const total = sample.sum(steepness);
    if (!(total > 0)) return undefined;
    const [brightness, x, y] = fit.map((plane) => sample.sum(steepness, plane) / total);
    const residuals = frameResiduals(projection, sample, fit, radians);

    // Fading, flicker and harmonics leave residuals that mostly follow the brightness.
    const axes: BasisPlane[] = [];
    for (const plane of [sample.filled(1), fit[0]]) sample.extend(axes, plane);
    const others = [...axes];
    for (const slopes of [slopesX, slopesY]) sample.extend(axes, slopes, total);
    const inflation = ({ plane }: BasisPlane) =>
      inflationOf(projection, starts, workspace.view(plane));
    const flat = (SMALLEST_SLOPE * Math.hypot(x, y)) ** 2 + projection.roundingVariance(brightness);
    const shifted = axes
      .slice(others.length)
      .some(
        (axis) =>
          axis.squares > flat * sample.sum() &&
          followSlope(sample, residuals.each, others, axis, inflation(axis)),
      );
    const excess = excessVariance(projection, sample, residuals, steepness, brightness);
    const mismatch = excess && beyondField(projection, radians, excess / (x ** 2 + y ** 2));
    return { shifted, mismatch, starts, steepness: workspace.copyOut(steepness) };
  });
}
