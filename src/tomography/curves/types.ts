/** A source and a detector, each numbered from 1 in the setup's order. */
export interface Pair {
  source: number;
  detector: number;
}

/** Time-of-flight curves that share one time axis. */
export interface Curves {
  /** Each bin's centre in ns, ascending. */
  timesNs: Float64Array;
  /** The width in ns of the gate that each value is the mean over: one for all, or one a time. */
  gateNs?: number | Float64Array;
  pairs: Pair[];
  /** Curve after curve: pair `p` at time `t` is `values[p * timesNs.length + t]`. */
  values: Float64Array;
}

/** What the instrument records with no medium, on the same clock as the curves. */
export interface InstrumentResponse {
  /** Each bin's centre in ns, ascending. The step may differ from the curves'. */
  timesNs: Float64Array;
  /** The pair of each response. If absent, one response serves every pair. */
  pairs?: Pair[];
  /** Counts in each bin, response after response. Only their shape matters. */
  values: Float64Array;
}

/** A stretch of the curves' clock. */
export interface TimeWindow {
  fromNs: number;
  toNs: number;
}

/** A pair's name in curve files, such as `s1d2`. */
export function pairName({ source, detector }: Pair): string {
  return `s${source}d${detector}`;
}
