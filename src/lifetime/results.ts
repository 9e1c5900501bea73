import type { Remarks } from "../core/finding.js";
import type { Image, Stack } from "../core/images.js";
import type { DecayOptions } from "./decays/timing.js";
import type { Probe } from "./probes/probe.js";
import type { SmoothingOptions } from "./smoothing/types.js";

/** Each component's share of the photons, from the shortest, and the standard deviation of that. */
export type ShareMapName = `share${1 | 2 | 3}${"" | "Sd"}`;

/** Every map has the input's width and height, and NaN where there is no estimate. */
export interface Maps extends Record<ShareMapName, Image> {
  /** In mmHg. Values that noise takes below 0 are kept. */
  po2: Image;
  /** The standard deviation of `po2`, in mmHg. */
  po2Sd: Image;
  /** In µs, and with several components their mean by the shares. It is NaN where it would be negative. */
  lifetime: Image;
  /** The standard deviation of `lifetime`, in µs. */
  lifetimeSd: Image;
  /** In degrees, after calibration. A phasor plot has modulation × (cos phase, sin phase). */
  phase: Image;
  /** Amplitude over mean, after calibration. */
  modulation: Image;
  /** The mean over a period, in counts above the dark level, unsmoothed. */
  intensity: Image;
}

/** How a decay is made up of the components. */
export interface Mixture {
  /** Of its photons, from the shortest component. Noise may take one a little past 0 or 1. */
  shares: number[];
  shareSes: number[];
  /** The mean lifetime by the components' amplitudes, which is below that by their photons. */
  amplitudeLifetimeSeconds: number;
  amplitudeLifetimeSeSeconds: number;
}

/** A lifetime that all pixels or points share, with its share of all their photons. */
export interface Component {
  lifetimeSeconds: number;
  lifetimeSeSeconds: number;
  share: number;
  shareSe: number;
}

/** How the response was fitted to the decays. */
export interface FittedResponse {
  /** How much later the decays come than the response. */
  shiftSeconds: number;
  shiftSeSeconds: number;
  /** About its width at half height. */
  widthSeconds: number;
  /** The factor by which the decays' pulse is wider than that. */
  stretch: number;
  /** The share of the light that comes with the pulse, if the data show any. */
  promptShare: number;
}

/** What all pixels or points share. */
export interface DecayModelFit {
  /** Present if there are several, shortest first. */
  components?: Component[];
  /** Present if there is one. */
  response?: FittedResponse;
}

/** What the summed, unsmoothed signal of some pixels gives. Without a signal, the figures are NaN. */
export interface LifetimeStatistics extends Partial<Mixture> {
  name: string;
  kind: "field" | "region" | "group";
  pixels: number;
  /** Those that are finite, unclipped and inside the mask. */
  usedPixels: number;
  /** Their mean, in counts above the dark level. */
  intensity: number;
  phaseDegrees: number;
  /** `Se` marks a standard error. It counts noise, misfit, and what is unknown of the instrument. */
  phaseSeDegrees: number;
  modulation: number;
  lifetimeSeconds: number;
  lifetimeSeSeconds: number;
  /** The single lifetime that has this modulation. It is NaN without a reference. */
  modulationLifetimeSeconds: number;
  /** The fit's χ² over what noise alone would give. NaN if no frame is to spare. */
  reducedChi2: number;
}

/** The mean of some pixels in each frame, as measured and as fitted. NaN marks a frame that was left out. */
export interface FittedCurve {
  name: string;
  /** In counts above the dark level, before any fading is divided out. */
  values: number[];
  fitted: number[];
  /** The noise of each value. */
  sds: number[];
}

/** The same with pO2. */
export interface OxygenStatistics extends LifetimeStatistics {
  po2MmHg: number;
  po2SeMmHg: number;
}

/** The pO2 of the arteries less that of the veins. */
export interface ArteriovenousDifference {
  /** The regions or groups that were pooled on each side. */
  arteries: string[];
  veins: string[];
  differenceMmHg: number;
  seMmHg: number;
}

/** How far a frame's content lies from the first frame's, in pixels: right and down are positive. */
export interface Shift {
  x: number;
  y: number;
}

/** The families of waveform that are told apart. */
export type WaveformKind = "sine" | "square" | "smooth" | "irregular" | "pulse";

/** What was done to the frames. The result's `notes` say the same in words. */
export interface Corrections {
  /** Present if fading or flicker was divided out. */
  fading?: {
    /** The brightness lost from the first frame to the last. */
    lossPercent: number;
    /** Each frame's brightness, flicker included, relative to that at the start. */
    brightness: number[];
    /** Counts above the dark level that do not fade, such as a camera offset that was not given. */
    steadyCounts: number;
  };
  /** Present if the light flickers: its standard deviation from frame to frame. */
  flickerPercent?: number;
  /** Present if the frames' phases scatter about the declared ones: the standard deviation. */
  jitterDegrees?: number;
  /** Present if the instrument may have harmonics. */
  waveform?: {
    /** The most probable family. */
    kind: WaveformKind;
    /** The instrument's phase that they count from. */
    phaseDegrees: number;
    /** The real and the imaginary part of each, from the first, which is 1. */
    harmonics: number[];
  };
  /** Present if the frames were aligned: one for each frame. */
  shifts?: Shift[];
  /** Present if shifts by part of a pixel had softened some frames, up to 1. All were made as soft. */
  softening?: number;
  /** Pixels left out because some frame reached `saturation`. */
  clippedPixels: number;
  /** Present if `edge` left out pixels with a spike in one frame, as from a cosmic ray. */
  spikedPixels?: number;
  /** The counts at which the camera was taken to clip, if any. */
  saturation?: number;
  calibration: CalibrationSummary;
}

/** The instrument's response that was taken out. */
export interface CalibrationSummary {
  /** `field` and `pixels` come from a reference: one figure, or one a pixel. Decays have `none`. */
  kind: "none" | "offset" | "field" | "pixels";
  /** The instrument's phase, over the whole field. */
  phaseDegrees: number;
  /** Its standard error, from the reference's noise. */
  phaseSeDegrees: number;
  /** The instrument's modulation depth; 1 without a reference. */
  modulation: number;
}

/** How far each pixel's instrument phase lies from the field's. NaN where the reference is dark. */
export interface PhaseMaps {
  cosine: Image;
  sine: Image;
  /** In radians squared. */
  variance: Image;
  /** The number of neighbouring pixels that share one error. */
  sharedPixels: number;
}

/** The used frames of a phase stack, as the means of a few groups of like pixels. */
export interface GroupedFrames {
  radians: number[];
  /** From −1 at the first frame to 1 at the last. */
  times: number[];
  groups: { pixels: number; means: number[]; variances: number[] }[];
}

/** A reference that is ready for any number of stacks. It is plain data, so workers can be sent it. */
export interface Calibration extends Remarks {
  summary: CalibrationSummary;
  lifetimeSeconds: number;
  frequencyHz: number;
  /** Whether the reference's phases were read the other way. */
  reverse: boolean;
  /** Each stack's instrument is fitted to these too. `phase` is the sample's own, in radians. */
  frames: GroupedFrames & { phase: number };
  /** Present if the instrument's phase varies across the field. */
  phaseMaps?: PhaseMaps;
  /** Each pixel's modulation depth, if that varies. */
  modulationMap?: Image;
}

/** The settings that were used, with defaults filled in. It holds no image, and suits JSON. */
export interface Settings {
  waveform?: "auto" | "sine" | "square" | "unknown";
  duty?: number | readonly [light: number, gain: number];
  components?: number;
  frequencyHz?: number;
  /** Each frame's phase as fitted: after `delaySeconds` and `reverse`. Absent for decays. */
  phasesDegrees?: number[];
  reverse: boolean;
  decay?: DecayOptions;
  phaseOffsetDegrees?: number;
  referenceLifetimeSeconds?: number;
  dark: number | "frame";
  blank?: true;
  fading: "auto" | "off";
  align: "auto" | "off";
  skipFrames: number[];
  force: boolean;
  pixelAspect: number;
  enFace?: DepthBand;
  smoothing: SmoothingOptions;
  probe?: Probe;
  temperatureCelsius?: number;
}

/** What comes with the maps. It is plain data. */
export interface Analysis<Statistics = LifetimeStatistics> extends Remarks, DecayModelFit {
  /** All usable pixels together. */
  field: Statistics;
  /** The regions, then the groups. */
  regions: Statistics[];
  /** The mean of each frame over the usable pixels, less the dark level, after corrections. */
  frameMeans: number[];
  /** The fits of the field and of the first 256 regions and groups. */
  curves: FittedCurve[];
  /** With a response or several components: the shapes, by frame, of which a pixel's decay is a sum. */
  decayShapes?: number[][];
  corrections: Corrections;
  settings: Settings;
}

/** What `estimateLifetime` returns: `lifetime`, the maps that were asked for, and the analysis. */
export type LifetimeResult<Names extends keyof Maps = never> = Pick<Maps, "lifetime" | Names> &
  Analysis;

/** What `estimateOxygen` returns: `po2`, the maps that were asked for, and the analysis. */
export type OxygenResult<Names extends keyof Maps = never> = Pick<Maps, "po2" | Names> &
  Analysis<OxygenStatistics> & {
    /** How far one degree of phase moves the field's pO2. */
    mmHgPerDegree: number;
    /** Present if there are regions of both kinds. */
    arteriovenous?: ArteriovenousDifference;
  };

/** Optical sections side by side. Give it to `estimateOxygen` with the options that it was made with. */
export interface EnFaceStack extends Stack<Float32Array> {
  /** What has been done already, so that it is reported and not done twice. */
  enFace: Remarks & {
    band: DepthBand;
    /** What was corrected in each section. */
    sections: Omit<Corrections, "calibration">[];
    /** The reference, in the map's geometry. */
    calibration?: Calibration;
  };
}

/** One pixel's frames and their fit. */
export interface PixelView {
  /** Each frame's phase in degrees, or for a decay its time in seconds. */
  positions: number[];
  /** Each frame's counts above the dark level, after corrections. NaN for a skipped frame. */
  values: number[];
  /** The pixel's own, unsmoothed fit, at positions fine enough to draw. */
  curve: { positions: number[]; values: number[] };
  /** The scatter of the frames about the fit, in counts: the error bar of each. */
  noiseSd: number;
}

/** The band of each optical section that `assembleEnFace` sums. */
export interface DepthBand {
  /** `x`: a band of columns, and each section becomes a column. `y`: the same with rows. */
  axis: "x" | "y";
  /** Counted from 0. */
  first: number;
  /** Counted from 0, and included. */
  last: number;
}
