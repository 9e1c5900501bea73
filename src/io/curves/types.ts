import type { Remarks } from "../../core/finding.js";
import type { Curves, Pair } from "../../tomography/curves/types.js";
import type { CurveSeries, FrameRange } from "../../tomography/series/types.js";
import type { Point } from "../../tomography/setup/types.js";

/** Where a file says that its fibres are: two or three coordinates each, in mm. */
export interface FibreLayout {
  sourcesMm: Point[];
  detectorsMm: Point[];
}

/** Curves, with what else their file says. */
export interface CurveFile extends Curves, Remarks {
  /** As chosen, or as the file gives it. */
  wavelengthNm?: number;
  /** Where `wavelengthNm` is a SNIRF file's measured one, and differs from this. */
  nominalWavelengthNm?: number;
  /** A SNIRF file's positions: those in 3D, or else those in 2D. */
  fibres?: FibreLayout;
}

/** One wavelength's acquisitions, with what else their files say. */
export type SeriesFile = CurveSeries &
  Omit<CurveFile, keyof Curves> & {
    firstFrame: number;
    /** When each acquisition was made; NaN if nothing says. */
    timesS: Float64Array;
  };

export type { FrameRange };

/** How to read curves or an instrument response. */
export interface CurveReadingOptions {
  /** What the file's times label. Default `"centre"`. The times returned are always centres. */
  binTimes?: "centre" | "start";
  /** For `binTimes: "start"`: the width in ns of gates that the file does not describe. Default: the time step. */
  gateNs?: number;
  /** The width in ns of a bin, for a file with no time axis. Its first bin's time is 0. */
  binWidthNs?: number;
  /** Which of a photon counter's channels to read, counted from 1. Default: those that have photons. */
  channel?: number;
  /** Keeps the other channels beside one that has 90% of the photons, which are else taken for stray light. */
  keepsFaintChannels?: boolean;
  /** If no column's heading names a pair, calls them s1d1, s1d2 and so on, for a fit by distances. */
  namesPairsInOrder?: boolean;
  /** Chooses one wavelength from a SNIRF file with several, by its nominal or its measured value. */
  wavelengthNm?: number;
  /** A second value that may match, as when a response is read for curves that have both. */
  nominalWavelengthNm?: number;
  /** The acquisitions of a SNIRF file to sum. Default: all. */
  frames?: FrameRange;
  /** The pair of a single curve, if neither its header nor its file's name gives one. */
  pair?: Pair;
  /** Stops the reading of a SNIRF file, which takes seconds if it has thousands of channels. */
  signal?: AbortSignal;
}
