import { greatest, mean, sort } from "d3-array";
import { pairName } from "../../tomography/curves/types.js";
import type { CurveFit, PairFit } from "../../tomography/fit/results.js";
import type { ReportedGeometry } from "./geometry.js";

/** A pair's fit, with what figures and tables say about it. */
export interface RatedPair extends CurveFit {
  name: string;
  /** Between its fibres, in the setup's unit. */
  distance: number;
  /** The root mean square of its residuals, in standard deviations. */
  misfit: number;
}

/** The pairs from the nearest to the farthest. */
export function ratePairs(layout: ReportedGeometry, pairs: readonly CurveFit[]): RatedPair[] {
  const rated = pairs.map((pair) => ({
    ...pair,
    name: pairName(pair),
    distance: layout.distanceOf(pair),
    misfit: Math.sqrt(mean(pair.residuals, (residual) => residual ** 2) ?? NaN),
  }));
  return sort(rated, (pair) => pair.distance);
}

/** A pair's own fit, with the distance between its fibres. */
export type PlacedFit = PairFit & { distance: number };

export function placeFits(layout: ReportedGeometry, fits: readonly PairFit[]): PlacedFit[] {
  return fits.map((fit) => ({ ...fit, distance: layout.distanceOf(fit) }));
}

export const worstPair = (pairs: readonly RatedPair[]) => greatest(pairs, ({ misfit }) => misfit);

/** Up to `count` pairs that span the distances. The one that fits worst is always among them. */
export function samplePairs(pairs: readonly RatedPair[], count: number): RatedPair[] {
  if (pairs.length <= count) return [...pairs];
  const worst = worstPair(pairs);
  const others = pairs.filter((pair) => pair !== worst);
  const spread = Array.from(
    { length: count - 1 },
    (_, place) => others[Math.round((place * (others.length - 1)) / (count - 2))],
  );
  return pairs.filter((pair) => pair === worst || spread.includes(pair));
}
