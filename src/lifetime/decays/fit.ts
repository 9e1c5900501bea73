// The lifetime of one decay, whether a point's, a region's or the field's: an average over its first gate.
import { mean } from "d3-array";
import { average, meanOver } from "../../fitting/evidence.js";
import { diagnose, type MisfitMeasure } from "../../fitting/misfit.js";
import type { LifetimeEntry } from "../messages.js";
import type { DecayFitter, DecayNoise, RangeFit } from "./fitter.js";
import { scanStarts, startsBetween, weighStarts, type StartFit } from "./ranges.js";
import { findTail, isClear, decayMisfit, studentFactor, type Decay, type Tail } from "./tail.js";
import type { DecayOptions } from "./timing.js";

export interface DecayFit {
  /** NaN if no decay stands clear of the noise. */
  lifetimeSeconds: number;
  /** The variances of its logarithm: from the noise, and from misfit and the choice of the first gate. */
  noiseVariance: number;
  modelVariance: number;
  /** The part of that which flicker may cause, and which every pixel would share. */
  flickerVariance: number;
  /** The most probable range's. */
  best: RangeFit;
  /** Whether the data rule out a start at the first gate. */
  startsLater: boolean;
  /** For each gate; NaN outside that range. */
  signal: number[];
  fitted: number[];
  sds: number[];
  noise: DecayNoise;
  misfit: MisfitMeasure;
  cause?: LifetimeEntry;
}

/** Where a fit may start and must end. */
export interface DecayRange {
  first: number;
  end: number;
  /** No start is tried after this gate. */
  latest?: number;
}

function findCause(fitter: DecayFitter, fit: RangeFit, noise: DecayNoise, later?: RangeFit) {
  const { sigmas } = fit.second;
  const causes: { finding: LifetimeEntry; removes: number }[] = [
    {
      finding: sigmas > 0 ? ["mixture", { components: 1 }] : ["peak-flattened"],
      removes: sigmas ** 2,
    },
  ];
  if (later) {
    const fromSeconds = fitter.timing.gates[later.first].opensSeconds;
    const removes = fit.chiSquare - fit.freedom - (later.chiSquare - later.freedom);
    causes.push({ finding: ["start-too-early", { fromSeconds }], removes });
  }
  return diagnose(decayMisfit(fitter, fit, noise), causes);
}

/** A start that the user chose stands, and the weights follow the fit from there. */
function fromChosenStart(fitter: DecayFitter, tail: Tail, first: number) {
  const { rate, end } = tail.fit;
  if (!Number.isNaN(tail.noise.line.floor)) fitter.fitReweighing(tail.noise, 0, end, rate);
  const halfway = Math.ceil((first + tail.fit.first) / 2);
  const later = fitter.fit(halfway, end, rate);
  return { fits: scanStarts(fitter, { ...tail, fit: later }, [0]), later };
}

/** Flicker of a few gates moves a lifetime by no more than this share. */
const MAX_FLICKER_ERROR = 0.07;

const weighFits = (fits: readonly StartFit[], evidenceOf: (start: StartFit) => number) =>
  weighStarts(
    fits.map((start) => {
      const { fit, mixtureVariance } = start;
      return { first: fit.first, logEvidence: evidenceOf(start), fit, mixtureVariance };
    }),
  );

/** With no gate left to spare, flicker would have passed for prompt light. */
function ifFlickered(fits: readonly StartFit[], best: RangeFit): number {
  const { rate } = fits.findLast(({ fit }) => fit.first < best.first)?.fit ?? best;
  return Math.min(Math.abs(Math.log(rate / best.rate)), MAX_FLICKER_ERROR) ** 2;
}

export function fitOneDecay(
  fitter: DecayFitter,
  decay: Decay,
  { first, end, latest = Infinity }: DecayRange,
  options: DecayOptions,
): DecayFit {
  const tail = findTail(fitter, decay, first, end);
  const { noise } = tail;
  const starts = startsBetween(first, Math.min(tail.fit.first, latest));
  const { fits, later } =
    options.fitFromSeconds === undefined
      ? { fits: scanStarts(fitter, tail, starts), later: undefined }
      : fromChosenStart(fitter, tail, first);
  const weighing = weighFits(fits, (start) => start.logEvidence);
  let { weighted } = weighing;
  const [{ fit: likeliest }] = weighted;
  const plain = findCause(fitter, likeliest, noise, later);
  const { misfit } = plain;
  // The decay may be no single exponential, which a late start would hide.
  const mixtures = weighFits(fits, (start) => start.logEvidence + start.mixtureEvidence).weighted;
  const hidden =
    mixtures[0].fit === likeliest ? plain : findCause(fitter, mixtures[0].fit, noise, later);
  const told = hidden.misfit.share > misfit.share && hidden.cause ? hidden : plain;
  const isFound = isClear(fitter, likeliest, Number.isNaN(noise.line.floor) ? 0 : 1, noise.freedom);
  if (options.weighting === "equal") {
    fitter.weighEqually();
    weighted = weighted.map((each) => ({
      ...each,
      fit: fitter.fit(each.fit.first, end, each.fit.rate),
    }));
  }

  const [{ fit: best }] = weighted;
  // Noise that was estimated from few gates is wider than it seems.
  const scale = Number.isNaN(noise.line.floor) ? NaN : studentFactor(noise.freedom) ** 2;
  const noiseVariance = scale * meanOver(weighted, ({ fit }) => fit.logRateVariance);
  const { value, variance } = average(weighted, ({ fit, mixtureVariance }) => ({
    value: -Math.log(fit.rate),
    variance: mixtureVariance,
  }));
  // An earlier start that a second decay would explain has a lifetime of its own.
  const shiftOf = (fit: RangeFit) =>
    fit.first < best.first ? Math.log(fit.rate / likeliest.rate) : 0;
  const ifMixed = meanOver(
    mixtures,
    ({ fit, mixtureVariance }) => mixtureVariance + shiftOf(fit) ** 2,
  );
  const flickerVariance = fitter.spare(best.first, end) < 1 ? ifFlickered(fits, best) : 0;
  const { weights } = fitter;
  const inRange = (values: Float64Array) => {
    const kept = Array<number>(values.length).fill(NaN);
    for (let k = best.first; k < end; k++) if (weights[k] > 0) kept[k] = values[k];
    return kept;
  };
  const { signal, fitted } = fitter.predict(best);
  return {
    lifetimeSeconds: isFound ? Math.exp(value) : NaN,
    noiseVariance,
    modelVariance:
      Math.max(variance, ifMixed, flickerVariance) + (misfit.inflation - 1) * noiseVariance,
    flickerVariance,
    best,
    startsLater: weighing.startsLater,
    signal: inRange(signal),
    fitted: inRange(fitted),
    sds: inRange(fitter.variances.map(Math.sqrt)),
    noise,
    misfit: isFound ? { ...told.misfit, reducedChi2: misfit.reducedChi2 } : { ...misfit, share: 0 },
    cause: told.cause?.finding,
  };
}

export const lifetimeSdOf = ({ lifetimeSeconds, noiseVariance, modelVariance }: DecayFit) =>
  lifetimeSeconds * Math.sqrt(noiseVariance + modelVariance);

export const fittedBackground = ({ fitted, signal }: DecayFit) =>
  mean(fitted, (level, k) => level - signal[k]) ?? NaN;
