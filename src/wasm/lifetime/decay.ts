import { requireLength, subBlock, type Doubles } from "../arena.js";
import type { Workspace } from "../workspace.js";

/** A value for each gate. */
export interface DecayBlocks {
  values: Doubles;
  /** When each gate opens. */
  times: Doubles;
  /** Absent if all gates have one width. */
  widths?: Doubles;
  weights: Doubles;
  /** Each weight squared, times its value's variance. */
  spreads: Doubles;
}

export interface DecaySearch {
  /** The gates from `first` up to, but not including, `end`. */
  first: number;
  end: number;
  /** 0, 1 for an offset, or 2 for light in proportion to the width too. */
  backgrounds: number;
  /** Where to start, and the limits, in the inverse of the times' unit. */
  rate: number;
  slowest: number;
  fastest: number;
}

/** One exponential on a background. Its time counts from the first gate's opening. */
export interface DecaySolution {
  rate: number;
  offset: number;
  /** The background for each unit of a gate's width. */
  steadyLight: number;
  amplitude: number;
  /** With the rate held. */
  amplitudeVariance: number;
  logRateVariance: number;
  chiSquare: number;
  /** What a second decay of twice the rate would do, to first order. */
  second: {
    /** Its amplitude, in its standard deviations. */
    sigmas: number;
    logLifetimeChange: number;
    /** Its amplitude's standard deviation, over the first decay's amplitude. */
    relativeSd: number;
  };
}

export function fitDecay(
  workspace: Workspace,
  blocks: DecayBlocks,
  { first, end, backgrounds, rate, slowest, fastest }: DecaySearch,
): DecaySolution {
  const count = end - first;
  const { values, times, widths, weights, spreads } = blocks;
  requireLength(end, values, times, widths ?? times, weights, spreads);
  const from = (block?: Doubles) => (block ? subBlock(block, first).pointer : 0);
  return workspace.scope(() => {
    const work = workspace.allocate(Float64Array, 42 + 7 * (count + 1));
    const out = workspace.allocate(Float64Array, 10);
    const arrays = [from(values), from(times), from(widths), from(weights), from(spreads)] as const;
    const search = [count, backgrounds, rate, slowest, fastest] as const;
    workspace.kernels.fitDecay(...arrays, ...search, work.pointer, out.pointer);
    const found = workspace.view(out);
    return {
      rate: found[0],
      offset: found[1],
      steadyLight: found[2],
      amplitude: found[3],
      amplitudeVariance: found[4],
      logRateVariance: found[5],
      chiSquare: found[6],
      second: { sigmas: found[7], logLifetimeChange: found[8], relativeSd: found[9] },
    };
  });
}
