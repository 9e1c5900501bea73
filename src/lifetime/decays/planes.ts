// Each pixel's decay is projected on two sets of weights, whose ratio gives its lifetime.
import { sum } from "d3-array";
import type { Stack } from "../../core/images.js";
import { dot, varianceOfSum, type Values } from "../../fitting/linear.js";
import type { Compute } from "../../workers/compute.js";
import { evaluateCurve } from "../curve.js";
import { subtractBlank } from "../frames/blank.js";
import { findCeiling, withFloorRestored } from "../frames/clipping.js";
import { framesOf, type Frames } from "../frames/frames.js";
import { Projection } from "../frames/projection.js";
import type { LifetimeFindings } from "../messages.js";
import type { MeasureOptions } from "../model.js";
import { secondMoments, type PooledPixels } from "../regions/pooled.js";
import { noiseImagesWanted } from "../smoothing/index.js";
import type { DecayFit } from "./fit.js";
import { decayShape, sliceTiming, type Timing } from "./timing.js";
import { decayBasis, designWeights, responseCurve, type GateWeights } from "./weights.js";

const UNCORRELATED = { a0: 1, a1: 1, b1: 1, a1b1: 0 };
/** The bend that a spread of lifetimes may explain, over its estimate. That holds only for a narrow spread. */
const SPREAD_ALLOWANCE = { narrow: 1.5, perVariance: 15 };

/** A first pass, for the sums of the tiles and the noise's correlation. */
export function surveyDecays(
  compute: Compute,
  stack: Stack,
  options: MeasureOptions,
  findings: LifetimeFindings,
) {
  const { maskData: mask, pixelAspect = 1, blank } = options;
  const raw = withFloorRestored(framesOf(compute.workspace, stack, options), findings);
  const late = raw.used.slice(raw.used.length >> 1);
  const even = Array<number>(stack.frames).fill(1 / raw.used.length);
  const zigzag = even.map(() => 0);
  // The taper makes the alternating sum cancel a smooth decay.
  for (const [index, frame] of late.entries()) {
    zigzag[frame] = (-1) ** index * Math.sin((Math.PI * (index + 0.5)) / late.length) ** 4;
  }
  const scale = Math.sqrt(dot(even, even) / dot(zigzag, zigzag));
  const weights = { a0: even, a1: even, b1: even, noise: [zigzag.map((weight) => weight * scale)] };
  return compute.workspace.scopeAsync(async () => {
    const plan = { weights, mask, pixelAspect, covariance: UNCORRELATED };
    const first = await Projection.of(compute, raw, plan);
    if (options.saturation === undefined) await findCeiling(first);
    const { clipped, usable } = first.survey;
    const less = async (frames: Frames) => (blank ? subtractBlank(compute, frames, blank) : frames);
    const frames = await less(first.frames);
    // Prompt light may clip every pixel, in frames that will be left out.
    if (clipped > usable) await first.correct(await less({ ...raw, ceiling: Infinity }));
    else if (blank) await first.correct(frames);
    return {
      frames,
      clippedPixels: clipped,
      survey: first.survey,
      inflation: first.noise.inflation,
    };
  });
}

/** From a row with a value for each gate to one for each frame, with 0 in those that are no gate. */
export const byFrameOf =
  ({ stack }: Frames, { gates }: Timing) =>
  (row: Values) => {
    const all = Array<number>(stack.frames).fill(0);
    for (const [gate, { frame }] of gates.entries()) all[frame] = row[gate];
    return all;
  };

/** The planes of these weights, turned so that a decay with nothing `across` has a phase of 45°. */
export function projectAlong(
  compute: Compute,
  frames: Frames,
  timing: Timing,
  { along, across, noise }: GateWeights,
  { maskData: mask, pixelAspect = 1 }: MeasureOptions,
): Promise<Projection> {
  const perFrame = byFrameOf(frames, timing);
  const weights = {
    a0: perFrame(along.map(() => 1 / along.length)),
    a1: perFrame(along.map((weight, gate) => (weight - across[gate]) * Math.SQRT1_2)),
    b1: perFrame(along.map((weight, gate) => (weight + across[gate]) * Math.SQRT1_2)),
    noise: noise.map(perFrame),
  };
  return Projection.of(compute, frames, { weights, mask, pixelAspect, covariance: UNCORRELATED });
}

/** The planes of the fit at `rate`. */
export async function projectDecays(
  compute: Compute,
  frames: Frames,
  fit: { timing: Timing; rate: number; variances: Record<"assumed" | "actual", Values> },
  options: MeasureOptions,
) {
  const { timing, rate, variances } = fit;
  const { width, height } = frames.stack;
  const rows = designWeights(timing, rate, variances, noiseImagesWanted(width * height));
  const projection = await projectAlong(compute, frames, timing, rows, options);
  const curve = responseCurve(timing, rows, rate);
  const { y, slope } = evaluateCurve(curve, 0);
  const expectedVariance = varianceOfSum(rows.along, variances.actual);
  return { projection, curve, logLifetimePerRadian: Math.abs(slope / y), expectedVariance };
}

export type Projected = Awaited<ReturnType<typeof projectDecays>>;

/** The share of a sum's misfit that is the pixels' own, and not that of their different lifetimes. */
export function intrinsicShare(
  { projection, logLifetimePerRadian }: Projected,
  timing: Timing,
  pooled: PooledPixels,
  {
    best,
    signal,
    sds,
    misfit,
  }: Pick<DecayFit, "signal" | "sds" | "misfit"> & {
    best: Record<"first" | "end" | "rate", number> & { second: { sigmas: number } };
  },
): number {
  const { a1a1, b1b1, a1b1 } = secondMoments(projection, pooled);
  const across = (a1a1 + b1b1) / 2 - Math.hypot((a1a1 - b1b1) / 2, a1b1);
  const spread = (Math.max(across, 0) / (a1a1 + b1b1)) * logLifetimePerRadian ** 2;
  const range = sliceTiming(timing, best.first, best.end);
  const variances = sds.slice(best.first, best.end).map((sd) => sd ** 2 || Infinity);
  const size = (spread / 2) * (sum(signal) / sum(decayShape(range, best.rate)));
  const bend = decayBasis(range, best.rate, variances)?.basis.chiSquare(
    decayShape(range, best.rate, 2),
  );
  const explained =
    size * Math.sqrt((bend ?? 0) / Math.max(misfit.excess, best.second.sigmas ** 2));
  const allowance = SPREAD_ALLOWANCE.narrow + SPREAD_ALLOWANCE.perVariance * spread;
  return Math.max(0, 1 - (allowance * explained || 0));
}
