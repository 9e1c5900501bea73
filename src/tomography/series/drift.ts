// How much the amplitudes and the clock drift, by the evidence of the whole series. Drift that the
// data can neither show nor rule out still counts, so that it cannot pass for a sure change of μa.
import { cross, range, sum } from "d3-array";
import { meanOver, weigh } from "../../fitting/evidence.js";
import { accumulate } from "../../fitting/linear.js";
import { Equations, STEADY, type Drift, type Term, type Variances } from "./equations.js";

/** The largest drifts that are tried: 40% and 100 ps. Each further candidate has half the last. */
export const MAX_DRIFT: Variances = { amplitude: 0.4 ** 2, clockNs2: 0.1 ** 2 };
const HALVINGS = 11;
/** The prior probability that the amplitude, or the clock, does not drift at all. */
const STEADY_PRIOR = 0.5;
/** Slow drift shows in the means of this many spans of the series. */
const SPANS = 6;
/** A steady drift is this much farther from its start than from its mean, in variance. */
const FROM_START = 4;

const LEVELS = [
  { share: 0, logPrior: Math.log(STEADY_PRIOR) },
  ...range(HALVINGS).map((k) => ({
    share: 4 ** -k,
    logPrior: Math.log((1 - STEADY_PRIOR) / HALVINGS),
  })),
];

/** Residuals that are independent and alike, but for `lost` of them. */
interface Sample {
  rows: Float64Array[];
  lost: number;
  terms: Term[];
}

export interface DriftEstimate {
  drift: Drift;
  /** The log of how much likelier it makes the data than no drift does. */
  gain: number;
}

export const added = (a: Variances, b: Variances, scale = 1): Variances => ({
  amplitude: a.amplitude + scale * b.amplitude,
  clockNs2: a.clockNs2 + scale * b.clockNs2,
});

function combination(rows: readonly Float64Array[], weightOf: (index: number) => number) {
  const result = new Float64Array(rows[0].length);
  for (const [index, row] of rows.entries()) accumulate(result, row, weightOf(index));
  return result;
}

/** The posterior means of the variances. With several pairs, the shared and the own take turns. */
function estimate({ rows, lost, terms }: Sample, slopes: Float64Array[]): DriftEstimate {
  const logLikelihood = (drift: Drift) => {
    const equations = new Equations(terms, slopes, drift);
    const chiSquare = sum(rows, (row) => equations.solve(row).chiSquare);
    return -(chiSquare + (rows.length - lost) * equations.logDeterminant) / 2;
  };
  const drift = { shared: STEADY, own: STEADY };
  const steady = logLikelihood(drift);
  for (const kind of terms.length > 1
    ? (["shared", "own", "shared"] as const)
    : (["own"] as const)) {
    const candidates = cross(LEVELS, LEVELS, (a, c) => {
      const tried = {
        amplitude: a.share * MAX_DRIFT.amplitude,
        clockNs2: c.share * MAX_DRIFT.clockNs2,
      };
      return {
        tried,
        logEvidence: a.logPrior + c.logPrior + logLikelihood({ ...drift, [kind]: tried }),
      };
    });
    const fits = weigh(candidates);
    drift[kind] = {
      amplitude: meanOver(fits, ({ tried }) => tried.amplitude),
      clockNs2: meanOver(fits, ({ tried }) => tried.clockNs2),
    };
  }
  return { drift, gain: logLikelihood(drift) - steady };
}

/**
 * `residuals` are those of acquisitions in order, of which numbers 0 and 1, 2 and 3 and so on are
 * neighbours. Their differences show quick jitter, and their means over long spans slow drift.
 */
export function estimateDrift(
  residuals: Float64Array[],
  terms: Term[],
  slopes: Float64Array[],
): DriftEstimate {
  const differences = range(1, residuals.length, 2).map((k) =>
    combination(residuals.slice(k - 1, k + 1), (index) => (index ? Math.SQRT1_2 : -Math.SQRT1_2)),
  );
  const quick = estimate({ rows: differences, lost: 0, terms }, slopes);

  const spans = Math.min(SPANS, residuals.length);
  const length = residuals.length / spans;
  const means = range(spans).map((span) => {
    const rows = residuals.slice(Math.round(span * length), Math.round((span + 1) * length));
    return combination(rows, () => 1 / rows.length);
  });
  const rows = means.map((_, span) => combination(means, (other) => +(other === span) - 1 / spans));
  const averaged = terms.map(({ noise, byClock }) => ({
    byClock,
    noise: noise && Array.from(noise, (entry) => entry / length),
  }));
  const slow = estimate({ rows, lost: 1, terms: averaged }, slopes);
  const total = (kind: keyof Drift) => added(quick.drift[kind], slow.drift[kind], FROM_START);
  return { drift: { shared: total("shared"), own: total("own") }, gain: quick.gain + slow.gain };
}
