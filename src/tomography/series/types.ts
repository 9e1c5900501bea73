import type { Curves, Pair } from "../curves/types.js";

/** Acquisitions of a recording, counted from 1, with both ends. */
export interface FrameRange {
  first: number;
  last: number;
}

interface Acquisitions {
  pairs: Pair[];
  /** The number of the first acquisition, if it is not 1. */
  firstFrame?: number;
}

/** Curves that were measured again and again. A blank value is NaN. */
export interface GatedSeries extends Acquisitions, Pick<Curves, "timesNs" | "gateNs"> {
  /** Acquisition after acquisition, each laid out as the `values` of `Curves` are. */
  values: Float64Array;
}

/** The moments of curves that were measured again and again. One that is not known is NaN. */
export interface MomentSeries extends Acquisitions {
  /** For each acquisition and then each pair: the total, the mean time in ns and the variance in ns². */
  moments: Float64Array;
}

/** The acquisitions of one wavelength. */
export type CurveSeries = GatedSeries | MomentSeries;

/** The log of a curve's total, its mean time in ns and its variance in ns². */
export const MOMENTS = 3;

export function countFrames(series: CurveSeries): number {
  const each =
    "moments" in series
      ? series.moments.length / MOMENTS
      : series.values.length / series.timesNs.length;
  return each / series.pairs.length;
}

/** One pair's curves, each reduced to its moments. */
export interface PairMoments {
  /** Its place among the series' pairs. */
  row: number;
  /** For each acquisition, unless it was left out. */
  frames: (ObservedMoments | undefined)[];
  /** The gates that the moments are taken over, with every gate's weight. Absent if the instrument took them. */
  window?: GateWindow & { weights: Float64Array };
  /** How the moments change if the curve comes 1 ns later. */
  byClock: number[];
  /** How many of the moments are known. */
  known: number;
}

export interface ObservedMoments {
  moments: number[];
  /** Their covariance, row after row. */
  noise: number[];
}

/** Gates from `first` up to `end`, which is not one of them. */
export interface GateWindow {
  first: number;
  end: number;
}
