// Every fit is judged once, after it is made, by what it leaves unexplained beyond the noise.
import { greatest } from "d3-array";
import { dot, type Values } from "./linear.js";

export interface MisfitMeasure {
  /** χ² over its expectation. NaN if the fit has no value to spare. */
  reducedChi2: number;
  /** The χ² that is beyond any doubt not noise. */
  excess: number;
  /** The root of that excess over the signal's power: the misfit as a share of the signal. */
  share: number;
  /** The part of the excess, from 0 to 1, that a known cause accounts for. */
  explained?: number;
  /** The factor on the variance of the fit's results. */
  inflation: number;
}

/** What a fit left. All values are in standard deviations of the noise. */
export interface Leftover {
  /** In the order in which they were measured. */
  residuals: Values;
  /** The sum of the squares of the signal that was fitted. */
  signalPower: number;
  /** What noise alone would give for χ². */
  freedom: number;
  /** The variance of χ² over twice that: above 1 for sparse counts. */
  kurtosis?: number;
  /** The χ² that one particular further shape would remove, which shows sooner than the total does. */
  alongShape?: number;
}

export type Verdict = "sound" | "doubtful" | "gross";

export const NO_MISFIT: MisfitMeasure = { reducedChi2: NaN, excess: 0, share: 0, inflation: 1 };

/** The shares of the signal from which misfit earns a warning, and a refusal. */
const LIMITS = { doubtful: 0.015, gross: 0.1 };
/** Standard deviations of chance beyond which misfit widens the error bars, and is judged. */
const SIGMAS = { widens: 1, certain: 4 };
/** Smooth misfit lies in about this many shapes, and may have as much in that of a result. */
const SMOOTH_SHAPES = 2;

/** The χ² that chance exceeds as rarely as a normal deviate exceeds `sigmas` (Wilson and Hilferty). */
export function chanceLimit(freedom: number, sigmas: number): number {
  const spread = 2 / (9 * freedom);
  return freedom * (1 - spread + sigmas * Math.sqrt(spread)) ** 3;
}

export function measureMisfit(leftover: Leftover): MisfitMeasure {
  const { residuals, signalPower, freedom, kurtosis = 1, alongShape = 0 } = leftover;
  if (!(freedom > 0.5)) return NO_MISFIT;
  const chiSquare = dot(residuals, residuals);
  const beyond = (sigmas: number) =>
    Math.max(0, chiSquare - kurtosis * chanceLimit(freedom / kurtosis, sigmas));
  // Noise leaves neighbouring residuals uncorrelated, while smooth misfit does not average out.
  let correlated = -SIGMAS.certain * Math.sqrt(freedom);
  for (let k = 1; k < residuals.length; k++) correlated += residuals[k - 1] * residuals[k];
  const excess = Math.max(beyond(SIGMAS.certain), alongShape - SIGMAS.certain ** 2);
  return {
    reducedChi2: chiSquare / freedom,
    excess,
    share: Math.sqrt(excess / signalPower) || 0,
    inflation: 1 + beyond(SIGMAS.widens) / freedom + Math.max(correlated, 0) / SMOOTH_SHAPES,
  };
}

/**
 * The one rule. Bright data always have a large χ², so it goes by the share of the signal. A result
 * whose misfit has a known cause, such as a mixture, is still an apparent value, and is not refused.
 */
export function judge({
  share,
  explained = 0,
}: Pick<MisfitMeasure, "share" | "explained">): Verdict {
  if (share * Math.sqrt(1 - explained) > LIMITS.gross) return "gross";
  return share > LIMITS.doubtful ? "doubtful" : "sound";
}

/** The cause that would remove the most χ², if that is most of the excess. */
export function diagnose<Cause extends { removes: number }>(
  misfit: MisfitMeasure,
  causes: readonly Cause[],
): { misfit: MisfitMeasure; cause?: Cause } {
  const cause = greatest(causes, ({ removes }) => removes);
  if (!(cause && cause.removes > misfit.excess / 2)) return { misfit };
  return { misfit: { ...misfit, explained: Math.min(cause.removes / misfit.excess, 1) }, cause };
}
