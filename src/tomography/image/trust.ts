// How far to trust each pair, from what an image leaves of its curve.
import { least, median, range, sum } from "d3-array";
import { chanceLimit } from "../../fitting/misfit.js";
import type { Pair } from "../curves/types.js";
import type { Problem } from "../domain/problem.js";
import type { CurveResiduals, CurveTerm, PairWeights } from "./curve-term.js";

/** Beyond this many standard deviations, a misfit is not chance. */
const SIGMAS = 4;
/** None, and 1 to 11 ps. Less is within the grid's error, and more is a faulty clock. */
const JITTERS_NS = [0, ...range(8).map((step) => 0.001 * Math.SQRT2 ** step)];
/** The jitter counts from the first of these, and a delay beyond the second is a fault. */
const JITTER_SIGMAS = { shown: 3, faulty: 7 };
/** Fewer pairs that were measured both ways say too little of the jitter. */
const MIN_COUPLES = 6;
/** The two ways are weighed differently, so this share of what inclusions do to them does not cancel. */
const UNEQUAL_SHARE = 0.1;
/** A pair that keeps less of its weight than this is as good as left out. */
const MIN_SHARE = 0.25;

/**
 * The shares that give a pair's χ² a logarithmic loss beyond its limit. Unless it has been measured,
 * the jitter is the most likely for the delays that the image leaves, and so somewhat too small.
 */
export function likeliestTrust(
  data: CurveTerm,
  comparison: CurveResiduals,
  measuredJitterNs?: number,
): PairWeights {
  const delays = data.rows
    .filter((p) => data.timing[p] > 0)
    .map((p) => ({ ns: comparison.delaysNs[p], varianceNs2: 1 / data.timing[p] }));
  const jitterNs = measuredJitterNs ?? likeliestJitter(delays);
  const chiSquares = data.chiSquaresUnder(jitterNs, comparison);
  const freedoms = data.gates.map((gates) => Math.max(gates - 1, 1));
  // What all the pairs share is the model's misfit, and no pair's fault.
  const typical = median(data.rows, (p) => (data.gates[p] > 1 ? chiSquares[p] / freedoms[p] : NaN));
  const limits = freedoms.map(
    (freedom) => Math.max(typical ?? 1, 1) * chanceLimit(freedom, SIGMAS),
  );
  return { jitterNs, limits, shares: limits.map((limit, p) => Math.min(limit / chiSquares[p], 1)) };
}

/** A delay that nothing explains, and the variance that noise gives it. */
interface Delay {
  ns: number;
  varianceNs2: number;
}

function likeliestJitter(delays: readonly Delay[]): number {
  const lossAt = (jitterNs: number) =>
    sum(delays, ({ ns, varianceNs2 }) => {
      const total = varianceNs2 + jitterNs ** 2;
      // One faulty clock must not pass for the jitter of all.
      return Math.min(ns ** 2 / total, JITTER_SIGMAS.faulty ** 2) + Math.log(total);
    });
  const best = least(JITTERS_NS, lossAt) ?? 0;
  return lossAt(0) - lossAt(best) > JITTER_SIGMAS.shown ** 2 ? best : 0;
}

/**
 * Light takes as long one way as the other, in any medium. So pairs that were measured both ways
 * show the jitter before there is any image, if there are enough of them. Where two differ by more
 * than the rest, each may stray by that much: an image would imitate it with a spot under a fibre.
 */
export function measureJitter(
  { rows, timing, gates }: CurveTerm,
  { delaysNs, chiSquares }: CurveResiduals,
  reverses: readonly number[],
): { jitterNs?: number; ownDelaysNs: Float64Array } {
  const varianceOf = (p: number) =>
    (1 + UNEQUAL_SHARE ** 2 * Math.max(chiSquares[p] - gates[p], 0)) / timing[p];
  const couples = rows
    .filter((p) => reverses[p] > p && timing[p] * timing[reverses[p]] > 0)
    .map((p) => ({
      row: p,
      ns: (delaysNs[p] - delaysNs[reverses[p]]) / Math.SQRT2,
      varianceNs2: (varianceOf(p) + varianceOf(reverses[p])) / 2,
    }));
  const jitterNs = couples.length < MIN_COUPLES ? undefined : likeliestJitter(couples);
  const ownDelaysNs = new Float64Array(rows.length);
  for (const { row, ns, varianceNs2 } of couples) {
    const isApart = ns ** 2 > SIGMAS ** 2 * (varianceNs2 + (jitterNs ?? 0) ** 2);
    if (isApart && Math.abs(ns) < Math.max(...JITTERS_NS))
      ownDelaysNs[row] = ownDelaysNs[reverses[row]] = Math.abs(ns);
  }
  return { jitterNs, ownDelaysNs };
}

/** For each pair, the row of the one between the same two fibres the other way, or −1. */
export function reverseRows({ sources, detectors }: Problem, pairs: readonly Pair[]): number[] {
  const ends = pairs.map(({ source, detector }) =>
    [sources[source - 1], detectors[detector - 1]].map(({ positionMm }) => positionMm.join()),
  );
  const rows = new Map(ends.map((both, row) => [both.join(" "), row]));
  return ends.map((both) => rows.get(both.toReversed().join(" ")) ?? -1);
}

/** The rows of the pairs that have lost most of their weight. */
export function distrustedRows({ rows, trust }: CurveTerm): number[] {
  return rows.filter((p) => trust.shares[p] < MIN_SHARE);
}
