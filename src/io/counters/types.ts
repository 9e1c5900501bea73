import type { Finding } from "../../core/finding.js";
import type { NumericArray, PixelSize } from "../../core/images.js";
import type { PixelType } from "../arrays/pixel-types.js";

/** Some successive scans, counted from 0. */
export interface ScanRange {
  first: number;
  count: number;
}

/** A histogram of arrival times for each pixel. */
export interface CounterImage {
  width: number;
  height: number;
  pixelSize?: PixelSize;
  /** How many can be read apart. */
  scans: number;
  scanStepSeconds?: number;
  /** Of bins as they are stored. Their sums are `uint32`. */
  pixelType: PixelType;
  /** A frame for each `summed` neighbouring bins. */
  readFrames(summed: number, scans: ScanRange): Promise<NumericArray>;
}

/** One detector's photons, or one block of a file: a curve or an image. */
export interface CounterChannel {
  /** As the `channel` option counts it. */
  number: number;
  /**
   * `tcspc` times photons within the laser's period, and `scaler` after a slower pulse, as
   * phosphorescence needs. A `trace` is a scaler's record that no trigger repeats.
   */
  clock: "tcspc" | "scaler" | "trace";
  bins: number;
  binWidthSeconds: number;
  /** How long photons were counted, in bins, if that ends inside the last. */
  openBins?: number;
  periodSeconds?: number;
  image?: CounterImage;
  /** The counts in each bin, over all pixels. */
  readCurve: () => Promise<Float64Array>;
}

/** A photon counter's file, with at least one channel. */
export interface CounterFile {
  channels: CounterChannel[];
  findings: Finding[];
}
