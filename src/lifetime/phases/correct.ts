// From a phase stack to its corrected planes, and the instrument that explains them.
import { deviation } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Stack } from "../../core/images.js";
import { findingIn } from "../../core/findings.js";
import { meanOver } from "../../fitting/evidence.js";
import type { MisfitMeasure } from "../../fitting/misfit.js";
import type { Compute } from "../../workers/compute.js";
import { subtractBlank } from "../frames/blank.js";
import { findCeiling, reportClipping, withFloorRestored } from "../frames/clipping.js";
import { byFrame, framesOf } from "../frames/frames.js";
import { Projection } from "../frames/projection.js";
import { dropSpikes } from "../frames/spikes.js";
import { covarianceOf } from "../frames/weights.js";
import { MESSAGES, type LifetimeFindings } from "../messages.js";
import type { MeasureOptions } from "../model.js";
import { correctMovement } from "../movement/correct.js";
import type { Corrections, GroupedFrames } from "../results.js";
import { noiseImagesWanted } from "../smoothing/index.js";
import { fitCandidates, relativeNoise, type InstrumentFit, type Posterior } from "./candidates.js";
import { addError, averageInstrument, type PhaseInstrument } from "./instrument.js";
import type { ObservedStacks } from "./model.js";
import { observeStack, offsetOf, type Known } from "./observe.js";
import { findSeries, findSlip } from "./slips.js";
import { DEGREE, distinctPhases, framePhases, phaseWeights } from "./steps.js";
import { waveformsOf } from "./waveforms.js";

export interface PhaseStack {
  projection: Projection;
  phasesDegrees: number[];
  /** The used frames before their gains were taken out. */
  grouped: GroupedFrames;
  instrument: PhaseInstrument;
  /** Whether the planes have had the instrument's gains taken out. */
  isCorrected: boolean;
  misfit: MisfitMeasure;
  corrections: Omit<Corrections, "calibration">;
}

/** Below these probabilities, an imperfection is not remarked on, and a slip is not warned of. */
const SURE = 0.95;
const LIKELY = 0.5;
/** More flicker than this may be a spoilt frame that too few others can single out. */
const MAX_QUIET_FLICKER = 0.025;
/** Fading that differs by less than this across the field is only in the error bars. */
const MIN_UNEVEN_LOSS = 0.015;
/** These frames cannot show the harmonics that alias onto the first. */
const MAX_BLIND_PHASES = 4;

/** Fits the instrument, and refuses frames that a slip explains better than their phases do. */
function fitInstrument(
  observed: ObservedStacks,
  { stack, used }: Projection["frames"],
  options: MeasureOptions,
  findings: LifetimeFindings,
) {
  const waveforms = waveformsOf(options);
  const source = (["phasesDegrees", "delaySeconds"] as const).find((name) => options[name]);
  const declared = { frames: stack.frames, used, source: source ?? "default" } as const;
  const series = used.length > 3 ? findSeries(observed.subject, declared) : undefined;
  if (series) findings.refuse(...series);
  const nominal = fitCandidates(observed, waveforms);
  const slip =
    used.length > 3 && !series ? findSlip(observed, waveforms, nominal, declared) : undefined;
  if (slip && slip.probability > SURE) findings.refuse(...slip.finding);
  else if (slip && slip.probability > LIKELY) findings.warn(...slip.finding);

  // Misfit counts as further noise, so that it neither decides between candidates nor goes unstated.
  const { misfit } = nominal;
  const posterior =
    misfit.excess > 0
      ? fitCandidates(observed, waveforms, { noiseScale: misfit.reducedChi2 })
      : nominal;
  const instrument = averageInstrument(posterior, observed.subject);
  if (slip) addError(instrument, { phase: [Math.sqrt(slip.probability) * slip.turnRadians] });
  return { posterior, instrument, misfit };
}

function describeInstrument(
  { fits }: Posterior,
  instrument: PhaseInstrument,
  { fading }: MeasureOptions,
  findings: LifetimeFindings,
): Pick<Corrections, "flickerPercent" | "jitterDegrees" | "waveform"> {
  const isSure = (test: (fit: InstrumentFit) => boolean) =>
    meanOver(fits, (fit) => Number(test(fit))) > SURE;
  const { loss, unevenLoss, harmonics, phaseRadians } = instrument;
  const fades = isSure((fit) => fit.fading.length > 0);
  if (fades) {
    if (fading === "off") findings.warn("fading-left-in", { loss });
    else findings.note("fading-corrected", { loss });
  }
  if (isSure((fit) => fit.unevenFading > 0) && unevenLoss > MIN_UNEVEN_LOSS) {
    findings.warn("fading-uneven", { share: unevenLoss });
  }
  const flickers = isSure((fit) => fit.flicker > 0);
  const flicker = Math.sqrt(meanOver(fits, (fit) => fit.flicker ** 2));
  const unsteady = deviation(instrument.mean.gains) ?? 0;
  const changes = isSure((fit) => fit.flicker > 0 || fit.fading.length > 0);
  if (changes && Math.max(flicker, fades ? 0 : unsteady) > MAX_QUIET_FLICKER) {
    findings.warn("light-unsteady", { share: unsteady });
  } else if (flickers) findings.note("flicker", { share: flicker });
  const jitters = isSure((fit) => fit.jitter > 0);
  const jitterDegrees = Math.sqrt(meanOver(fits, (fit) => fit.jitter ** 2)) / DEGREE;
  if (jitters) findings.note("jitter", { jitterDegrees });
  const { kind } = fits[0].waveform;
  if (isSure((fit) => fit.waveform.kind !== "sine")) findings.note("harmonics", { kind });
  const waveform = { kind, phaseDegrees: phaseRadians / DEGREE, harmonics: [...harmonics] };
  return {
    ...(flickers && { flickerPercent: 100 * flicker }),
    ...(jitters && { jitterDegrees }),
    ...(harmonics.length > 2 && { waveform }),
  };
}

/** Keeps the declared phases, and puts their jitter into the errors. */
function leaveJitterIn(instrument: PhaseInstrument, declared: number[]): void {
  addError(instrument, { jitters: instrument.mean.jitters });
  instrument.radians = declared;
}

/** Divides the gains out, unless they are within the noise. What is left in goes into the errors. */
async function correctGains(
  projection: Projection,
  instrument: PhaseInstrument,
  grouped: GroupedFrames,
  { fading }: MeasureOptions,
): Promise<boolean> {
  const { gains, steadyCounts, loss, mean } = instrument;
  const size = Math.hypot(...mean.gains.map((gain) => gain - 1));
  if (fading !== "off" && size > relativeNoise(grouped)) {
    const brightness = byFrame(projection.frames, gains).map((gain) => gain || 1);
    await projection.correct({ fading: { lossPercent: 100 * loss, brightness, steadyCounts } });
    return true;
  }
  addError(instrument, { gains: mean.gains.map((gain) => gain - 1), additions: mean.additions });
  return false;
}

export async function correctPhaseStack(
  compute: Compute,
  stack: Stack,
  options: MeasureOptions,
  known: Known,
  findings: LifetimeFindings,
): Promise<PhaseStack> {
  const { pixelAspect = 1, maskData: mask, blank, waveform = "auto" } = options;
  const frames = withFloorRestored(framesOf(compute.workspace, stack, options), findings);
  const { used } = frames;
  const phasesDegrees = framePhases(options, stack.frames);
  const radians = used.map((frame) => phasesDegrees[frame] * DEGREE);
  const turned = radians.map((angle) => angle - offsetOf(known) * DEGREE);
  const noiseCount = noiseImagesWanted(stack.width * stack.height);
  const weights = phaseWeights(turned, { frames: stack.frames, used }, noiseCount);
  const phases = distinctPhases(radians);
  if (waveform === "auto" && phases <= MAX_BLIND_PHASES) {
    const finding = findingIn(MESSAGES, "error", ["waveform-missing", { phases }]);
    throw new LumitauError("invalid-option", finding);
  }
  const plan = { weights, mask, pixelAspect, covariance: covarianceOf(weights) };
  const projection = await Projection.of(compute, frames, plan);
  if (options.saturation === undefined) await findCeiling(projection);
  const clipping = reportClipping(projection, findings);
  if (blank) await projection.correct(await subtractBlank(compute, projection.frames, blank));
  const movement = options.isMosaic
    ? undefined
    : await correctMovement(projection, turned, options, findings);
  const spikedPixels = options.dropsSpikes ? await dropSpikes(projection, turned, findings) : 0;

  const observed = observeStack(projection, radians, known, (options.dark ?? blank) !== undefined);
  // Wrong phases spoil edges too, so slips are named first.
  const { posterior, instrument, misfit } = fitInstrument(observed, frames, options, findings);
  if (movement?.isGrave) findings.refuse(...movement.finding);
  else if (movement) findings.warn(...movement.finding);
  if (used.length === 3) findings.note("three-frames");
  const described = describeInstrument(posterior, instrument, options, findings);
  if (options.fading === "off") leaveJitterIn(instrument, radians);
  const isCorrected = await correctGains(projection, instrument, observed.subject, options);
  const { shifts, softening, fading } = projection.frames;
  const corrections = {
    ...clipping,
    ...(spikedPixels > 0 && { spikedPixels }),
    ...(shifts && { shifts }),
    ...(softening && { softening }),
    ...(fading && { fading }),
    ...described,
  };
  const grouped = observed.subject;
  return { projection, phasesDegrees, grouped, instrument, isCorrected, misfit, corrections };
}
