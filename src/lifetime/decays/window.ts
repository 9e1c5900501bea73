// The gates that hold the decay: after the pulse, and before the detector's window closes. They
// belong to the instrument, so they are found once, from all pixels or points together.
import { mean, min, sum } from "d3-array";
import { dot } from "../../fitting/linear.js";
import { varianceAt } from "../../fitting/noise.js";
import { groupAlike, merge, type FrameSums } from "../frames/groups.js";
import type { LifetimeFindings } from "../messages.js";
import type { DecayFitter, DecayNoise } from "./fitter.js";
import {
  chooseEnd,
  growingSteps,
  scanStarts,
  startsBetween,
  weighStarts,
  type StartFit,
} from "./ranges.js";
import { findTail, isClear, peakOf, profileOf, type Decay, type Tail } from "./tail.js";
import { endOf, parameterCount, sliceTiming, type DecayOptions } from "./timing.js";
import { decayBasis } from "./weights.js";

export interface DecayWindow {
  /** The earliest gate at which the decay may start. */
  first: number;
  /** The gate after the last that counts. */
  end: number;
  /** The field's tail, and the weights that follow it. */
  tail: Tail;
  weights: Float64Array;
}

/** A closing window spoils at most this share of the tail, beyond the few gates that must show the decay. */
const MAX_CLOSING_SHARE = 1 / 3;
const MIN_TAIL_GATES = 8;
/** In standard deviations: a rise of the signal that noise does not make. */
const CLEAR_RISE = 4;
/** Pixels or points are pooled into this many groups of like lifetime. */
const LIFETIME_GROUPS = 4;

/** The gates before any that are empty at the record's end. */
export function liveGates({ timing }: DecayFitter, isEmpty: (frame: number) => boolean): number {
  const live = timing.gates.findLastIndex(({ frame }) => !isEmpty(frame)) + 1;
  return Math.max(live, parameterCount(timing));
}

/** The noise of the profile near the peak, for one gate. */
function peakSd({ values, timing }: DecayFitter, { line }: DecayNoise, peak: number): number {
  return Math.sqrt(varianceAt(line, values[peak])) / (timing.gates[peak].widthSeconds ?? 1);
}

/** Refuses a record that falls by half and then climbs again, as no single decay does. */
function refuseSecondPulse(
  fitter: DecayFitter,
  end: number,
  sd: number,
  findings: LifetimeFindings,
) {
  const { blocks, length, low, high } = profileOf(fitter, 0, end);
  const step = Math.max((high - low) / 2, (2 * CLEAR_RISE * sd) / Math.sqrt(length));
  let [peak, trough] = [-Infinity, Infinity];
  for (const [block, level] of blocks.entries()) {
    if (level > trough + step) {
      const atSeconds = fitter.timing.gates[block * length].opensSeconds;
      return findings.refuse("second-pulse", { atSeconds });
    }
    if (level > peak) peak = level;
    if (level < peak - step) trough = Math.min(trough, level);
  }
}

/** `noiseOf` may know the noise better than the field's own tail shows it. */
export function findDecayWindow(
  fitter: DecayFitter,
  field: { values: Float64Array; live: number; noiseOf?: (tail: Tail) => DecayNoise | undefined },
  options: DecayOptions,
  findings: LifetimeFindings,
): DecayWindow {
  const { values, live } = field;
  const { gates } = fitter.timing;
  fitter.load(values);
  const peak = peakOf(fitter, Math.ceil((1 - MAX_CLOSING_SHARE / 4) * live));
  const spare = Math.max(live - peak - MIN_TAIL_GATES, 0);
  const closing = options.fitToSeconds === undefined ? Math.floor(MAX_CLOSING_SHARE * spare) : 0;
  const ends = growingSteps(closing).map((step) => live - step);
  const [sure] = ends.reverse();
  const latest = sure - parameterCount(fitter.timing);
  const afterPeak = Math.min(peak + 1, latest);
  const own = findTail(fitter, { values }, Math.min(peak, latest), sure);
  const decay = { values, noise: field.noiseOf?.(own) };
  const sd = peakSd(fitter, decay.noise ?? own.noise, peak);
  const { levels, blocks, length, high } = profileOf(fitter, 0, sure);
  const rise = Math.max(levels[peak] - levels[0], (high - blocks[0]) * Math.sqrt(length));
  const first = rise > CLEAR_RISE * sd ? afterPeak : 0;
  const tail = findTail(fitter, decay, first, sure);
  const end = chooseEnd(fitter, tail, ends);
  refuseSecondPulse(fitter, end, sd, findings);
  if (end < gates.length) {
    const values = { frames: gates.length - end, toSeconds: endOf(gates[end - 1], options) };
    findings.note("decay-ends-early", values);
  }
  return { first, end, tail, weights: fitter.weights.slice() };
}

/** Pixels of different lifetimes can only steepen the start of their sum. */
const asMixture = ({ logEvidence, mixtureEvidence, fit }: StartFit) =>
  logEvidence + (fit.second.sigmas > 0 ? mixtureEvidence : 0);

/** The sets, pooled by like lifetime. Pools with no clear decay are left out. */
export function poolByLifetime(
  fitter: DecayFitter,
  sets: readonly FrameSums[],
  { first, end, tail, weights }: DecayWindow,
  noiseOf: (pixels: number) => DecayNoise | undefined = () => undefined,
): Decay[] {
  // Under the fit's own weights, sorting by a noisy lifetime leaves no misfit in the pools.
  const variances = weights.slice(first, end).map((weight) => 1 / weight);
  const parts = decayBasis(sliceTiming(fitter.timing, first, end), tail.fit.rate, variances);
  const groups = groupAlike(sets, LIFETIME_GROUPS, ({ sums }) => {
    const [along, across] = [parts?.along, parts?.across].map((part) =>
      dot(part?.filter ?? [], sums.subarray(first)),
    );
    return { key: Math.atan2(across, along), weight: Math.max(along, 0) };
  });
  return groups.flatMap((group) => {
    const { sums, pixels } = merge(group, fitter.timing.gates.length);
    const decay = { values: sums, noise: noiseOf(pixels) };
    const { fit, noise } = findTail(fitter, decay, first, end);
    return isClear(fitter, fit, 1, noise.freedom) ? [decay] : [];
  });
}

/**
 * The most probable first gate for all the pools, which shows prompt light that each pixel or point
 * is too dim to show, and the latest that suits them all. Each pool may still be a mixture.
 */
export function sharedStart(
  fitter: DecayFitter,
  pools: readonly Decay[],
  { first, end }: DecayWindow,
): { first: number; latest: number; startsLater: boolean } {
  const delays = pools.map((decay) => findTail(fitter, decay, first, end).fit.first - first);
  // The shortest-lived pool must keep enough of its light.
  const latest = first + Math.round(Math.min(mean(delays) ?? 0, 2 * (min(delays) ?? 0)));
  const starts = startsBetween(first, latest);
  const scans = pools.map((decay) =>
    scanStarts(fitter, findTail(fitter, decay, first, end), starts),
  );
  const { weighted, startsLater } = weighStarts(
    starts.map((start, index) => ({
      first: start,
      logEvidence: sum(scans, (scan) => asMixture(scan[index])),
    })),
  );
  return { first: weighted[0].first, latest, startsLater };
}
