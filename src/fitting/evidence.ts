// Where the data cannot choose between models, they are averaged by their evidence.
import { greatest, max, sum } from "d3-array";

/** A model that has been fitted. Its log evidence includes its prior probability. */
export interface Candidate {
  logEvidence: number;
}

export type Weighted<Fit> = Fit & { weight: number };

/** Occam's window: a candidate's weight fades to nothing at this share of the best one's. */
const WINDOW = 0.01;
/** A search that starts further below the evidence to beat than this does not reach it. */
const MAX_CLIMB = 15;

/** The candidates that count, best first, with weights that sum to 1. */
export function weigh<Fit extends Candidate>(fits: readonly Fit[]): Weighted<Fit>[] {
  const best = max(fits, ({ logEvidence }) => logEvidence) ?? NaN;
  const kept = fits
    .map((fit) => ({ fit, share: Math.exp(fit.logEvidence - best) - WINDOW }))
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share);
  const total = sum(kept, ({ share }) => share);
  // Adding a key to a spread copy is many times slower.
  return kept.map(({ fit, share }) => Object.assign({}, fit, { weight: share / total }));
}

/** The log evidence of all candidates together. */
export function totalLogEvidence(fits: readonly Candidate[]): number {
  const best = max(fits, ({ logEvidence }) => logEvidence) ?? NaN;
  return best + Math.log(sum(fits, ({ logEvidence }) => Math.exp(logEvidence - best)));
}

/** The mean of some quantity over weighted candidates. */
export function meanOver<Fit>(fits: readonly Weighted<Fit>[], valueOf: (fit: Fit) => number) {
  return fits.reduce((total, fit) => total + fit.weight * valueOf(fit), 0);
}

/** An estimate's mean over the candidates. Its variance holds their own, and their disagreement. */
export function average<Fit>(
  fits: readonly Weighted<Fit>[],
  estimateOf: (fit: Fit) => { value: number; variance: number },
): { value: number; variance: number } {
  const value = meanOver(fits, (fit) => estimateOf(fit).value);
  const variance = meanOver(fits, (fit) => {
    const own = estimateOf(fit);
    return own.variance + (own.value - value) ** 2;
  });
  return { value, variance };
}

/** Models that differ in a few choices, each of which is an index into its alternatives. */
export interface ModelSpace<Fit> {
  starts: readonly (readonly number[])[];
  /** The best model so far may look further afield than the others. */
  neighbours(choices: readonly number[], isBest: boolean): number[][];
  /** `near` is a neighbour's fit, to start from. Below `minLogEvidence`, a rough fit will do. */
  fit(choices: readonly number[], minLogEvidence: number, near?: Fit): Fit;
}

/**
 * Fits the models in Occam's window and their neighbours, which is a small part of them all. Given
 * a log evidence `toBeat`, it only climbs to the best, from starts that are not far below.
 */
export function explore<Fit extends Candidate>(space: ModelSpace<Fit>, toBeat?: number): Fit[] {
  const fits = new Map<string, Fit>();
  const open = new Set<{ choices: readonly number[]; fit: Fit }>();
  const depth = toBeat === undefined ? -Math.log(WINDOW) : 0;
  let best = (toBeat ?? -Infinity) - MAX_CLIMB;
  const visit = (choices: readonly number[], near?: Fit) => {
    if (fits.has(choices.join())) return;
    const fit = space.fit(choices, best - depth, near);
    fits.set(choices.join(), fit);
    open.add({ choices, fit });
    if (fit.logEvidence > best) best = fit.logEvidence;
  };
  for (const choices of space.starts) visit(choices);
  for (;;) {
    const next = greatest(open, ({ fit }) => fit.logEvidence);
    if (!next || !(next.fit.logEvidence >= best - depth)) return [...fits.values()];
    open.delete(next);
    const isBest = next.fit.logEvidence === best;
    for (const choices of space.neighbours(next.choices, isBest)) visit(choices, next.fit);
  }
}
