// Which gates of a pair hold its light, and which only background.
import { max, mean, min, range } from "d3-array";
import type { GatedSeries, GateWindow } from "./types.js";

/** Later gates add more noise to the variance than signal: below this share of the peak, or of the background. */
const FAINTEST = { ofPeak: 1e-3, ofBackground: 0.3 };
/** However strong the background, the window reaches down to this share of the peak. */
const MAX_EDGE_SHARE = 0.1;
/** Light has not arrived this many times the span from half height to the peak before half height. */
const DARK_RISE_TIMES = 2;
/** A tail that has not ended falls by more than this share from one fifth of the record to the next. */
const MAX_FLAT_CHANGE = 0.2;

/** Each gate's width, or else the distance between its neighbours. */
export function widthsOf({
  timesNs,
  gateNs,
}: Pick<GatedSeries, "timesNs" | "gateNs">): Float64Array {
  return timesNs.map((_, gate) => {
    const [before, after] = [Math.max(gate - 1, 0), Math.min(gate + 1, timesNs.length - 1)];
    const stated = typeof gateNs === "object" ? gateNs[gate] : gateNs;
    return stated || (timesNs[after] - timesNs[before]) / (after - before);
  });
}

/** The run of gates with the most light above a level. Unlike a first crossing, it needs no smoothing. */
function spanAbove(curve: Float64Array, level: number): GateWindow {
  let best = { first: 0, end: 0, area: 0 };
  for (let gate = 0, first = 0, area = 0; gate < curve.length; gate++) {
    area += curve[gate] - level || 0;
    if (area <= 0) [first, area] = [gate + 1, 0];
    if (area > best.area) best = { first, end: gate + 1, area };
  }
  return { first: best.first, end: best.end };
}

/**
 * The gates of a mean curve that come before its light, and its last fifth if the tail has ended by
 * then. The empty gates that counters pad both ends with are not among them.
 */
export function findDarkGates(curve: Float64Array): number[] {
  const [low, high] = [min(curve) ?? 0, max(curve) ?? 0];
  const half = spanAbove(curve, low + 0.5 * (high - low)).first;
  const top = spanAbove(curve, low + 0.8 * (high - low));
  const rise = (top.first + top.end) / 2 - half;
  const [start, end] = [Math.max(curve.findIndex(Boolean), 0), curve.findLastIndex(Boolean) + 1];
  const fifth = Math.floor((end - start) / 5);
  const levelTo = (gate: number) => mean(curve.subarray(gate - fifth, gate)) ?? NaN;
  const hasEnded = Math.abs(levelTo(end) / levelTo(end - fifth) - 1) < MAX_FLAT_CHANGE;
  return range(start, end).filter(
    (gate) =>
      (gate < Math.floor(half - DARK_RISE_TIMES * rise) || (hasEnded && gate >= end - fifth)) &&
      !Number.isNaN(curve[gate]),
  );
}

/** The gates to take the moments over, from a mean curve that still has its background. */
export function findMomentWindow(curve: Float64Array, background: number): GateWindow {
  const peak = (max(curve) ?? 0) - background;
  const faintest = Math.max(FAINTEST.ofPeak * peak, FAINTEST.ofBackground * background);
  return spanAbove(curve, background + Math.min(faintest, MAX_EDGE_SHARE * peak));
}
