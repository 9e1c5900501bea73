// Fits over different ranges of gates, weighed as Jay and Neil do (Phys. Rev. D 103, 114502): by
// exp(−χ²/2), with a penalty for each stretch of gates that is left out.
import { greatest, sum } from "d3-array";
import { totalLogEvidence, weigh } from "../../fitting/evidence.js";
import { chanceLimit } from "../../fitting/misfit.js";
import type { DecayFitter, RangeFit } from "./fitter.js";
import type { Tail } from "./tail.js";

export interface StartFit {
  fit: RangeFit;
  logEvidence: number;
  /** What a second, faster decay would add to that. */
  mixtureEvidence: number;
  /** The variance of ln τ from the chance that the decay is no single exponential. */
  mixtureVariance: number;
}

/** In χ². An end is chosen and not averaged over, so it moves only for clear evidence. */
const PENALTY = { start: 3, end: 8 };
/** The odds that a record which begins at its peak has no prompt light, against any one later start. */
const CLEAN_START_ODDS = 10;
/**
 * The odds of a second decay of twice the rate, and its amplitude's prior over the first's: as large,
 * or a few percent. With a negative amplitude, it is what a counter's dead time takes away.
 */
const SECOND_DECAYS = [
  { odds: 0.05, sd: 1 },
  { odds: 0.25, sd: 0.05 },
];
/** A misfit of this share of the signal is worth a χ² of 1, however bright the data. */
const NEGLIGIBLE_SHARE = 5e-4;
const MAX_STARTS = 12;

/** Steps that grow from 1 up to `largest`, as distances from 0 to `span`. */
export function growingSteps(span: number, largest = Infinity): number[] {
  const steps = [0];
  for (let at = 0; at < span; steps.push(at)) {
    at = Math.min(at + Math.min(Math.max(at >> 1, 1), largest), span);
  }
  return steps;
}

export const startsBetween = (first: number, latest: number) =>
  growingSteps(latest - first, Math.ceil((latest - first) / MAX_STARTS)).map((at) => first + at);

/** What turns χ² into evidence: the noise's scale, which misfit raises, and the gates left out. */
function scoring(fitter: DecayFitter, { fit, noise }: Tail) {
  const { residuals, signalPower } = fitter.compare(fit);
  const floor = NEGLIGIBLE_SHARE ** 2 * signalPower;
  const isKnown = noise.freedom === Infinity;
  const beyondChance = fit.freedom > 0.5 ? fit.chiSquare / chanceLimit(fit.freedom, 1) : 1;
  const scale = floor + (isKnown ? Math.max(beyondChance, 1) : fit.chiSquare / fit.freedom || 0);
  return {
    scale,
    floor,
    /** Noise that is not known is integrated out, over a fit with `spare` gates. */
    deviance: (chiSquare: number, spare: number) =>
      isKnown ? chiSquare / scale : spare * Math.log(chiSquare + spare * floor),
    /** A stretch that is left out gets a mean of its own, and keeps its scatter about that. */
    scatter: (from: number, to: number): number => {
      const part = residuals.subarray(from, to);
      const within = sum(part, (value) => value ** 2) - sum(part) ** 2 / part.length;
      return part.length > 1 ? Math.min(within, scale * chanceLimit(part.length - 1, 2)) : 0;
    },
  };
}

/** What a second decay adds to the log evidence, and to the variance of ln τ. */
function weighSecondDecay(
  { second }: RangeFit,
  scale: number,
  gainBy: (removed: number) => number,
) {
  const { sigmas, relativeSd, logLifetimeChange } = second;
  const candidates = SECOND_DECAYS.map(({ odds, sd }) => {
    // The share of the second decay's amplitude that the data determine, and not its prior.
    const seen = 1 / (1 + scale * (relativeSd / sd) ** 2);
    const logFactor = (gainBy(seen * sigmas ** 2) + Math.log(1 - seen + 1e-12)) / 2;
    return { logEvidence: Math.log(odds) + logFactor, change: seen * logLifetimeChange };
  });
  const evidence = totalLogEvidence([{ logEvidence: 0 }, ...candidates]);
  const squaredChange = sum(
    candidates,
    ({ logEvidence, change }) => Math.exp(logEvidence - evidence) * change ** 2,
  );
  // The apparent lifetime stands, and the true one may lie anywhere up to that far from it.
  return { evidence, variance: squaredChange / 3 };
}

/** Fits from each of the ascending `starts` to the tail's end. */
export function scanStarts(fitter: DecayFitter, tail: Tail, starts: readonly number[]): StartFit[] {
  const { scale, deviance, scatter } = scoring(fitter, tail);
  const spare = fitter.spare(starts[0], tail.fit.end);
  let scatterLeftOut = 0;
  return starts.map((first, index) => {
    if (index > 0) scatterLeftOut += scatter(starts[index - 1], first);
    const fit = fitter.fit(first, tail.fit.end, tail.fit.rate);
    const chiSquare = fit.chiSquare + scatterLeftOut;
    const single = -(deviance(chiSquare, spare) + PENALTY.start * index) / 2;
    const isTestable = fitter.spare(first, fit.end) > (tail.noise.freedom === Infinity ? 0 : 1);
    if (!isTestable || !(scale * fit.second.relativeSd < Infinity))
      return { fit, logEvidence: single, mixtureEvidence: 0, mixtureVariance: 0 };
    const gainBy = (removed: number) =>
      deviance(chiSquare, spare) - deviance(Math.max(chiSquare - removed, 0), spare);
    const { evidence, variance } = weighSecondDecay(fit, scale, gainBy);
    return { fit, logEvidence: single, mixtureEvidence: evidence, mixtureVariance: variance };
  });
}

/** The starts by their probability, and whether the record's first gate is ruled out. */
export function weighStarts<Start extends { first: number; logEvidence: number }>(
  starts: readonly Start[],
) {
  const weighted = weigh(
    starts.map((start) => ({
      ...start,
      logEvidence: (start.logEvidence || 0) + (start.first === 0 ? Math.log(CLEAN_START_ODDS) : 0),
    })),
  );
  if (weighted.length === 0) weighted.push({ ...starts[0], weight: 1 });
  return { weighted, startsLater: weighted.every(({ first }) => first > 0) };
}

/**
 * The most probable of the ascending `ends`, which the tail has been fitted up to the first of, or
 * the record's own end if the fit allows the empty gates before that.
 */
export function chooseEnd(fitter: DecayFitter, tail: Tail, ends: readonly number[]): number {
  const { floor, scatter } = scoring(fitter, tail);
  // A mixture's misfit grows with the range too, but has died away by halfway.
  const { first, rate, second, freedom } = tail.fit;
  const isMixed = second.sigmas ** 2 > PENALTY.end * (1 + floor) && freedom > PENALTY.end;
  const from = isMixed ? (first + ends[0]) >> 1 : first;
  const misfitTo = (end: number) => {
    const fit = fitter.fit(from, end, rate);
    return fit.chiSquare - fit.second.sigmas ** 2;
  };
  const smooth = Math.max(misfitTo(ends[0]) - chanceLimit(freedom, 2), 0) || 0;
  let scatterKept = 0;
  const scored = ends.map((end, index) => {
    if (index > 0) scatterKept += scatter(ends[index - 1], end);
    return {
      end,
      score: PENALTY.end * index - (misfitTo(end) - scatterKept) / (1 + floor + smooth),
    };
  });
  const { end } = greatest(scored, ({ score }) => score) ?? scored[0];
  const { length } = fitter.values;
  const byEmpty = misfitTo(length) - misfitTo(end) - scatter(end, length);
  return end === ends.at(-1) && byEmpty < PENALTY.end * (1 + floor) ? length : end;
}
