import { requireLength, type Doubles } from "../arena.js";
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

const allocateWork = (workspace: Workspace, gates: number) =>
  workspace.allocate(Float64Array, 78 + 6 * (gates + 1));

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
export interface DecaySolution extends Pick<DecaySearch, "first" | "end"> {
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
  const from = (block?: Doubles) => (block ? block.pointer + 8 * first : 0);
  return workspace.scope(() => {
    const work = allocateWork(workspace, count);
    const out = workspace.allocate(Float64Array, 10);
    workspace.kernels.fitDecay(
      from(values),
      from(times),
      from(widths),
      from(weights),
      from(spreads),
      count,
      backgrounds,
      rate,
      slowest,
      fastest,
      work.pointer,
      out.pointer,
    );
    const found = workspace.view(out);
    return {
      first,
      end,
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

/** Fills in a fit's decay, and that with its background. Gates before `first` are kept within `top`. */
export function predictDecay(
  workspace: Workspace,
  { times, widths }: Pick<DecayBlocks, "times" | "widths">,
  fit: Pick<DecaySolution, "rate" | "amplitude" | "offset" | "steadyLight" | "first">,
  top: number,
  out: Record<"signal" | "fitted", Float64Array>,
): void {
  requireLength(times.length, widths ?? times);
  workspace.scope(() => {
    const signal = workspace.allocate(Float64Array, times.length);
    const fitted = workspace.allocate(Float64Array, times.length);
    workspace.kernels.predictDecay(
      signal.pointer,
      fitted.pointer,
      times.pointer,
      widths?.pointer ?? 0,
      times.length,
      fit.first,
      fit.rate,
      fit.amplitude,
      fit.offset,
      fit.steadyLight,
      top,
      allocateWork(workspace, times.length).pointer,
    );
    out.signal.set(workspace.view(signal));
    out.fitted.set(workspace.view(fitted));
  });
}
