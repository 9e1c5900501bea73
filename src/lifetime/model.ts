// What phase steps and decays have in common: planes to smooth, and fits of sets of pixels.
import type { NumericArray } from "../core/images.js";
import type { MisfitMeasure } from "../fitting/misfit.js";
import type { Floats } from "../wasm/arena.js";
import type { Projection } from "./frames/projection.js";
import type { LifetimeEntry } from "./messages.js";
import type { AcquisitionOptions } from "./options.js";
import type { PooledPixels } from "./regions/pooled.js";
import type { Analysis, Corrections, FittedCurve, LifetimeStatistics } from "./results.js";
import type { Maps, Mixture, Settings } from "./results.js";
import type { Smoothed, SmoothingSettings } from "./smoothing/index.js";

/** The options of one stack's measurement, checked. */
export interface MeasureOptions extends AcquisitionOptions {
  maskData?: NumericArray;
  pixelAspect?: number;
  /** The lines of a mosaic were taken at different times, so its frames cannot have moved as one. */
  isMosaic?: boolean;
  /** Whether to look for cosmic rays. */
  dropsSpikes?: boolean;
}

/** The fit of a set of pixels. Without a signal, its lifetime is NaN. */
export interface PooledFit {
  intensity: number;
  lifetimeSeconds: number;
  /** From what is its own: its noise and its misfit. */
  ownSdSeconds: number;
  /** What each independent error of the instrument does to its lifetime. Other sets share these. */
  sharedErrorsSeconds: number[];
  misfit: MisfitMeasure;
  /** What would explain that misfit. */
  cause?: LifetimeEntry;
  curve: Omit<FittedCurve, "name">;
  mixture?: Mixture;
  /** Phase stacks have these, and so do decays with a response. */
  phasor?: Pick<
    LifetimeStatistics,
    "phaseDegrees" | "phaseSeDegrees" | "modulation" | "modulationLifetimeSeconds"
  >;
  /** Present if the modulation falls short: the lifetime if prompt light is all of the reason. */
  longestLifetimeSeconds?: number;
  /** The phase's error without that range. */
  measuredPhaseSeDegrees?: number;
}

/** The maps that the caller asked for, and how to smooth them. */
export interface MapRequest {
  names: ReadonlySet<keyof Maps>;
  smoothing: SmoothingSettings;
}

/** Two planes that a conversion may fill. */
export type SparePlanes = readonly [Floats, Floats];

/** A stack whose pixels have been fitted. Their planes are in the workspace. */
export interface MeasuredStack {
  projection: Projection;
  corrections: Corrections;
  /** What each frame was taken to be. */
  timing: Pick<Settings, "frequencyHz" | "phasesDegrees" | "waveform" | "duty" | "decay">;
  decayModel?: Pick<Analysis, "components" | "response" | "decayShapes">;
  /** One for each frame; NaN if it is skipped. */
  frameMeans: number[];
  field: PooledFit;
  fit(pooled: PooledPixels): PooledFit;
  /** Whether the maps' error bars need the smoothed a0. */
  errorsNeedMean: boolean;
  /** Maps that may need further passes over the stack. It comes before the steps below. */
  furtherMaps?(
    smoothed: Smoothed,
    request: MapRequest,
  ): Promise<Partial<Record<keyof Maps, Floats>>>;
  /** Takes the instrument out of the smoothed phasors, and adds the errors that they share. */
  finishPhasors(smoothed: Smoothed, spare: SparePlanes): void;
  /** Fills a plane with the instrument's modulation depth. Decays have none. */
  fillDepth?(plane: Floats): void;
  /** Fills `lifetimeMicroseconds`, and turns `phaseSd` from radians into µs. */
  toLifetimes(smoothed: Smoothed, lifetimeMicroseconds: Floats): void;
}
