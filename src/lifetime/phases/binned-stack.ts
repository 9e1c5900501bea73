// A stack's frames as the data points of the instrument's fit.
import { mean, range, sort, sum } from "d3-array";
import type { GroupedFrames } from "../results.js";
import { sinusoidOf, type Sinusoid } from "./steps.js";
import { samplingAt, type Harmonics } from "./waveforms.js";

/** More frames than this are averaged in order of phase, which bounds the cost of a fit. */
export const MAX_PHASE_BINS = 32;
export const FADING_ORDERS = 6;

/** Legendre's polynomials from the first order on. */
export function fadingShapes(time: number): number[] {
  const shapes = [1, time];
  for (let n = 1; n < FADING_ORDERS; n++) {
    shapes.push(((2 * n + 1) * time * shapes[n] - n * shapes[n - 1]) / (n + 1));
  }
  return shapes.slice(1);
}

/** The frames that each of the fit's data points averages. */
function binsOf(radians: readonly number[]): number[][] {
  if (radians.length <= MAX_PHASE_BINS) return radians.map((_, frame) => [frame]);
  const turns = radians.map((angle) => (((angle / (2 * Math.PI) + 1e-9) % 1) + 1) % 1);
  const order = sort(radians.keys(), (frame) => turns[frame].toFixed(6));
  const edge = (bin: number) => Math.round((bin * order.length) / MAX_PHASE_BINS);
  return range(MAX_PHASE_BINS).map((bin) => order.slice(edge(bin), edge(bin + 1)));
}

/** One stack, binned, with the place of each of its parameters. */
export interface StackModel {
  bins: number[][];
  sampling: Harmonics[];
  shapes: number[][];
  /** `share` is of the stack's light. */
  groups: { at: number; share: number; values: number[]; sds: number[]; start: Sinusoid }[];
  fadingAt: number;
  flickerAt: number;
  jitterAt: number;
  ownPhase?: number;
}

interface BinningPlan {
  /** Multiplies every variance. */
  noiseScale: number;
  harmonicCount: number;
  /** The number of each group's own parameters. */
  groupSize: number;
  /** Gives the first place of so many further parameters. */
  reserve: (count: number) => number;
}

export function binStack(
  data: GroupedFrames & { phase?: number },
  radians: readonly number[],
  { noiseScale, harmonicCount, groupSize, reserve }: BinningPlan,
): StackModel {
  const bins = binsOf(data.radians);
  const binned = (valueOf: (frame: number) => number) =>
    bins.map((frames) => mean(frames, valueOf) ?? NaN);
  const shapes = data.times.map(fadingShapes);
  const lights = data.groups.map(({ pixels, means }) => pixels * Math.abs(sum(means)));
  return {
    bins,
    sampling: bins.map((frames) =>
      samplingAt(
        frames.map((frame) => radians[frame]),
        frames.map(() => 1 / frames.length),
        harmonicCount,
      ),
    ),
    shapes: range(FADING_ORDERS).map((order) => binned((frame) => shapes[frame][order])),
    groups: data.groups.map(({ means, variances }, index) => ({
      at: reserve(groupSize),
      share: lights[index] / sum(lights) || 0,
      values: binned((frame) => means[frame]),
      sds: binned((frame) => noiseScale * variances[frame]).map((variance, bin) =>
        Math.sqrt(variance / bins[bin].length),
      ),
      start: sinusoidOf(radians, means),
    })),
    fadingAt: reserve(FADING_ORDERS),
    flickerAt: reserve(bins.length),
    jitterAt: reserve(bins.length),
    ownPhase: data.phase,
  };
}
