// How much a profile of brightness along one axis looks like a decay.
import { greatest, least, max, mean, min, range, sum } from "d3-array";
import { dot, pseudoInverse } from "../../fitting/linear.js";

export interface DecayShape {
  /** The RMS residual of one or two exponentials on a background, over the fall that they fit. */
  misfit: number;
  /** How many lifetimes the axis spans. */
  lifetimes: number;
  /** Where the fall is half done, as a share of the axis. */
  start: number;
}

const NO_DECAY: DecayShape = { misfit: Infinity, lifetimes: 0, start: 1 };
/** Any fall over fewer samples would fit. */
const MIN_SAMPLES = 5;
/** What is left of prompt light falls this fast. */
const SPIKE_SAMPLES = 0.6;
const GROUPS = 16;
const TRIAL_LIFETIMES = 28;

/** From halfway down, clear of the pulse and of prompt light, to before any empty or spoilt last bins. */
function tailOf(profile: readonly number[]): { tail: number[]; first: number } {
  const live = profile.findLastIndex((value) => value !== 0) + 1;
  const values = profile.slice(0, Math.ceil(0.9 * live));
  const peak = greatest(range(values.length), (index) => values[index]) ?? 0;
  const fall = values.slice(peak).filter(Number.isFinite);
  const floor = min(fall) ?? 0;
  const lastHigh = fall.findLastIndex((value) => value - floor >= (fall[0] - floor) / 2);
  let remaining = 0.3 * sum(fall, (value) => value - floor);
  const pastSpike = fall.findIndex((value) => (remaining -= value - floor) < 0);
  const skipped = Math.max(lastHigh, pastSpike + 1);
  return { tail: fall.slice(skipped), first: peak + skipped };
}

/** `profile` has NaN where a sample is left out. */
export function decayShapeOf(profile: readonly number[]): DecayShape {
  const { tail, first } = tailOf(profile);
  const { length } = tail;
  if (length < MIN_SAMPLES) return NO_DECAY;
  // Groups that widen with time calm the noise, and keep a long flat end from hiding a misfit.
  const edges = [...new Set(range(GROUPS + 1).map((k) => Math.round(length * (k / GROUPS) ** 2)))];
  const grouped = (values: number[]) =>
    edges.slice(1).map((end, k) => mean(values.slice(edges[k], end)) ?? NaN);
  const values = grouped(tail);
  const trialOf = (lifetime: number) => ({
    lifetime,
    shape: grouped(tail.map((_, time) => Math.exp(-time / lifetime))),
  });
  const trials = range(TRIAL_LIFETIMES).map((k) =>
    trialOf((10 * length) ** (k / (TRIAL_LIFETIMES - 1))),
  );
  const fall = (max(values) ?? 0) - (min(values) ?? 0);
  const fit = (parts: typeof trials): DecayShape => {
    const columns = [...parts.map(({ shape }) => shape), values.map(() => 1)];
    const sizes = pseudoInverse(columns)?.map((row) => dot(row, values));
    if (!sizes || !parts.every((_, k) => sizes[k] > 0)) return NO_DECAY;
    const fitted = (group: number) => sum(columns, (column, k) => sizes[k] * column[group]);
    const meanSquare = mean(values, (value, group) => (value - fitted(group)) ** 2) ?? NaN;
    return {
      misfit: Math.sqrt(meanSquare) / fall,
      lifetimes: profile.length / parts[0].lifetime,
      start: first / profile.length,
    };
  };
  const best = (fits: DecayShape[]) => least(fits, ({ misfit }) => misfit) ?? NO_DECAY;
  const single = best(trials.map((trial) => fit([trial])));
  const pairs = trials.flatMap((fast, k) => trials.slice(k + 1).map((slow) => fit([fast, slow])));
  const spike = trialOf(SPIKE_SAMPLES);
  const spiked = trials.map((trial) => fit([spike, trial]));
  return { ...single, misfit: best([single, ...pairs, ...spiked]).misfit };
}
