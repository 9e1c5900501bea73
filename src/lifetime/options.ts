import type { Image, NumericArray, Region, Stack } from "../core/images.js";
import type { RunOptions } from "../core/run.js";
import type { DecayOptions } from "./decays/timing.js";
import type { Probe } from "./probes/probe.js";
import type { Calibration, ShareMapName } from "./results.js";
import type { SmoothingOptions } from "./smoothing/types.js";

/** What the instrument records of a pulse, or of a dye with one known lifetime. */
export interface DecayResponse {
  /** One for each bin, with or without a steady background. */
  values: ArrayLike<number>;
  /** By default, its bins are the decay's. */
  binWidthSeconds?: number;
  /** When its first bin opens, on the decay's clock. Default 0. */
  startSeconds?: number;
  /** The dye's, if it was measured on one. */
  lifetimeSeconds?: number;
}

/** What a decay is made of. */
export interface ComponentOptions {
  /** The instrument's response. With it, the whole decay is fitted, and not only its tail. */
  irf?: DecayResponse;
  /** How many lifetimes the whole field shares: 2 or 3. By default, each pixel has one of its own. */
  components?: number;
}

/** How the frames were taken, and what to correct in them. */
export interface AcquisitionOptions extends RunOptions, ComponentOptions {
  /** The modulation frequency. Phase stacks need it. A decay's phasors default to that of its pulses. */
  frequencyHz?: number;
  /** Each frame's phase. The default is equal steps over one period, from 0. */
  phasesDegrees?: readonly number[];
  /** The delay from each frame to the next, in place of `phasesDegrees`. */
  delaySeconds?: number;
  /** The phases run the other way. */
  reverse?: boolean;
  /** The frames are the bins or gates of a decay, not phase steps. */
  decay?: DecayOptions;
  /** The instrument's phase, which is subtracted. A phase stack needs this or a `reference`. */
  phaseOffsetDegrees?: number;
  /** A sample of known lifetime, or what `prepareReference` made of one. For a decay, it stands in for `irf`. */
  reference?: Reference | Calibration;
  /**
   * `sine`: the light or the gain is a sine. `square`: both are square waves. `unknown`: the error
   * bars cover any waveform. The default, `auto`, takes it from the frames, and needs five phases.
   */
  waveform?: "auto" | "sine" | "square" | "unknown";
  /** The square waves' share of the period, for both or for the light and the gain. Default 0.5. */
  duty?: number | readonly [light: number, gain: number];
  /** The subject before the probe was given, in the same frames. It is subtracted. */
  blank?: Stack;
  /** The camera's offset in counts, or a dark frame. A stack of dark frames is averaged. */
  dark?: number | Image<NumericArray> | Stack;
  /** Counts at which the camera clips. The default is the type's largest, or where pixels pile up. */
  saturation?: number;
  /** Whether to correct bleaching, flicker and phase jitter. The default is `auto`. */
  fading?: "auto" | "off";
  /** Whether to undo movement where the data show it clearly. The default is `auto`. */
  align?: "auto" | "off";
  /** Frames to leave out, counted from 1. `phasesDegrees` still lists every frame. */
  skipFrames?: readonly number[];
  /** Turns refusals into warnings. */
  force?: boolean;
}

/** A sample of known lifetime, imaged with the same phases and the same camera offset. */
export interface Reference {
  stack: Stack;
  lifetimeSeconds: number;
}

/** Regions whose pixels are pooled. */
export interface RegionGroup {
  name: string;
  /** The names of its regions. */
  regions: readonly string[];
}

/** A map that is made only on request, so that it slows down nobody else. */
export type LifetimeMapName = "lifetimeSd" | "phase" | "modulation" | "intensity" | ShareMapName;

/** The same for `estimateOxygen`. */
export type OxygenMapName = LifetimeMapName | "lifetime" | "po2Sd";

/** The settings of `estimateLifetime`. */
export interface LifetimeOptions<Maps extends OxygenMapName = LifetimeMapName>
  extends AcquisitionOptions, SmoothingOptions {
  /** Pixels to use: those that are neither 0 nor NaN. */
  mask?: Image<NumericArray>;
  /** Each gets a row of statistics. */
  regions?: readonly Region[];
  /** Each gets a row of statistics too, after the regions'. */
  groups?: readonly RegionGroup[];
  /** The distance between rows over that between columns. The default is 1. */
  pixelAspect?: number;
  /** Further maps to return. */
  maps?: readonly Maps[];
}

/** The settings of `estimateOxygen`. */
export interface OxygenOptions<
  Maps extends OxygenMapName = OxygenMapName,
> extends LifetimeOptions<Maps> {
  /** How lifetime depends on pO2. */
  probe: Probe;
  /** For a probe that was calibrated at several temperatures. */
  temperatureCelsius?: number;
  /**
   * The regions or groups whose difference in pO2 is reported. By default, those whose names start
   * with "arter" are pooled, and so are those that start with "vein", "venu" or "veno".
   */
  arteriovenous?: { arteries: string; veins: string };
}
