// A cosmic ray adds light to a pixel or two in one frame, and `edge` would keep that as a real spot.
import { median, sort } from "d3-array";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { loudPixels } from "../../wasm/lifetime/spikes.js";
import type { LifetimeFindings } from "../messages.js";
import { harmonicBasis, spanOf } from "../phases/steps.js";
import { pixelLine } from "../smoothing/index.js";
import { project } from "./project.js";
import type { Projection } from "./projection.js";
import { noiseGain } from "./weights.js";

/** In standard deviations. An intensifier's noise has long tails. */
const SIGNIFICANT = 8;
/** A spike's residual is about √2 times what it adds to a0. A bright spot's harmonics are far less. */
const RESIDUAL_OVER_EXCESS = { least: 0.4, most: 4 };
/** Without noise, rounding would pass every other test. This is a share of a0. */
const MIN_EXCESS = 0.01;
/** Loud pixels beyond this share and number are some other fault. */
const MAX_LOUD = { share: 0.01, pixels: 8 };
/** The neighbours that a spike of up to 2×2 pixels does not reach. */
const RING = [-2, -1, 0, 1, 2].flatMap((y, _, steps) =>
  steps.filter((x) => Math.max(Math.abs(x), Math.abs(y)) === 2).map((x) => ({ x, y })),
);

/** Weights that cancel the sinusoid, give a1's variance, and heed all frames about equally. */
function residualWeights({ frames, weights }: Projection, radians: readonly number[]): number[] {
  // Signs that alternate in time could be a sinusoid themselves, if the phases are shuffled.
  const order = sort(radians.keys(), (index) =>
    Math.atan2(Math.sin(radians[index]), Math.cos(radians[index])),
  );
  const zigzag = radians.map((_, index) => (-1) ** order.indexOf(index));
  const row = spanOf(harmonicBasis(radians, 1)).residual(zigzag);
  const scale = Math.sqrt(noiseGain(weights)) / Math.hypot(...row);
  return weights.a0.map((_, frame) => scale * (row[frames.used.indexOf(frame)] ?? 0));
}

/** Whether a pixel has light that its neighbours lack and the sinusoid does not explain. */
function isSpikyPixel(
  { compute, planes }: Projection,
  residuals: Float32Array,
  pixel: number,
): boolean {
  const { width, height } = planes;
  const [a0, a1] = [planes.a0, planes.a1].map((plane) => compute.workspace.view(plane));
  const [column, row] = [pixel % width, Math.floor(pixel / width)];
  const ring = RING.filter(
    ({ x, y }) => column + x >= 0 && column + x < width && row + y >= 0 && row + y < height,
  )
    .map(({ x, y }) => pixel + y * width + x)
    .filter((other) => !Number.isNaN(a1[other]));
  const size = Math.abs(residuals[pixel]);
  const excess = a0[pixel] - (median(ring, (other) => a0[other]) ?? NaN);
  return (
    !Number.isNaN(a1[pixel]) &&
    excess > MIN_EXCESS * Math.abs(a0[pixel]) &&
    size > RESIDUAL_OVER_EXCESS.least * excess &&
    size < RESIDUAL_OVER_EXCESS.most * excess &&
    // What moves or flickers makes a whole edge loud.
    ring.every((other) => Math.abs(residuals[other]) < size / 2)
  );
}

function findSpikes(projection: Projection, radians: readonly number[]): Promise<number[]> {
  const { compute, frames, planes, weights, mask, noise } = projection;
  const { workspace } = compute;
  const { length } = planes.a0;
  return workspace.scopeAsync(async () => {
    const residual = allocatePlane(workspace, length);
    const plan = { weights: { ...weights, noise: [residualWeights(projection, radians)] }, mask };
    await project(compute, frames, plan, { ...planes, noiseImages: [residual] });
    const rounding = projection.roundingVariance(0) * noiseGain(weights);
    const own = pixelLine(noise);
    const line = { ...own, least: own.least + rounding };
    const loud: number[] = [];
    for (const pixel of loudPixels(workspace, { residual, a0: planes.a0 }, line, SIGNIFICANT)) {
      if (loud.push(pixel) > MAX_LOUD.pixels + MAX_LOUD.share * length) return [];
    }
    return loud.filter((pixel) => isSpikyPixel(projection, workspace.view(residual), pixel));
  });
}

/** Leaves out the pixels with a spike, and counts them. `radians` are the used frames' phases. */
export async function dropSpikes(
  projection: Projection,
  radians: readonly number[],
  findings: LifetimeFindings,
): Promise<number> {
  let pixels = 0;
  // The largest spikes raise the estimate of the noise, and so hide smaller ones at first.
  for (let round = 0; round < 2 && radians.length > 3; round++) {
    const spikes = await findSpikes(projection, radians);
    if (spikes.length === 0) break;
    const mask = new Float32Array(projection.planes.a0.length).fill(1);
    mask.set(projection.mask ?? []);
    for (const pixel of spikes) mask[pixel] = 0;
    projection.mask = mask;
    await projection.correct({});
    pixels += spikes.length;
  }
  if (pixels > 0) findings.note("pixels-spiked", { pixels });
  return pixels;
}
