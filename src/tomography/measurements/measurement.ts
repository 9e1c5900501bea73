import { mean, median, quantile, range, sum } from "d3-array";
import { type Curves, type Pair, type TimeWindow } from "../curves/types.js";
import type { TomographyFindings } from "../findings.js";
import type { MeasurementName } from "../messages/measurements.js";
import { undoCut, varianceBeforeCut } from "./clipping.js";
import { gateCurve, isEmptyBin, isSpike, peakGate, rowOf, type Gates } from "./gates.js";
import { estimateCurveNoise, quantumOf, type Variance } from "./noise.js";

/** One pair's curve in gates, ready to fit. */
export interface GatedCurve {
  pair: Pair;
  /** Each gate's mean bin, background included; NaN in a gate with an empty bin. */
  values: Float64Array;
  varianceAt: Variance;
  /** The level of its darker gates, which is no more than a rough background. */
  floor: number;
  peakGate: number;
  /** Its mean where the user says that there is only background. */
  background?: { mean: number; sd: number };
}

/** The curves that hold a signal, on their gates. */
export interface GatedCurves {
  name: MeasurementName;
  curves: GatedCurve[];
  deadPairs: Pair[];
}

/** A live curve rises this many standard deviations above its own floor. */
const LIVE_DEVIATIONS = 7;
const MIN_GATES = 4;
/** A window with more than this share of the curves' height above their floor is not dark. */
const MAX_LIGHT_IN_WINDOW = 0.02;

/** Gates the curves, finds their noise, and sets dead ones aside. */
export function gateCurves(
  given: Curves,
  { name, gates, background }: { name: MeasurementName; gates: Gates; background?: TimeWindow },
  findings: TomographyFindings,
): GatedCurves {
  const { length } = gates.centresNs;
  if (length < MIN_GATES) {
    throw findings.error("invalid-input", "few-bins", {
      measurement: name,
      bins: length,
      needed: MIN_GATES,
    });
  }
  const bins = given.pairs.map((_, p) => rowOf(given.values, given.timesNs.length, p));
  const gated = bins.map((curve) => gateCurve(curve, gates));
  const quantum = quantumOf(bins);
  const cuts = bins.map((curve) => varianceBeforeCut(curve, gates, quantum));
  for (const [p, variance] of cuts.entries())
    if (variance > 0) undoCut(gated[p], variance, quantum);
  const pairCount = cuts.filter(Boolean).length;
  if (pairCount > 0) findings.note("clipping-undone", { measurement: name, pairCount });
  const noise = estimateCurveNoise(gated, quantum / gates.binsPerGate);
  const spikes = sum(gated, (curve, p) => emptySpikyGates(curve, noise.variances[p]));
  if (spikes > 0) findings.note("spiked-gates-left-out", { measurement: name, gates: spikes });
  const all = gated.map((values, p): GatedCurve => ({
    pair: given.pairs[p],
    values,
    varianceAt: noise.variances[p],
    floor: quantile(values, 0.1) ?? NaN,
    peakGate: peakGate(values),
  }));
  const isAlive = all.map(isLive);
  const curves = all.filter((_, p) => isAlive[p]);
  if (curves.length === 0)
    throw findings.error("invalid-input", "no-live-curve", { measurement: name });
  const deadPairs = given.pairs.filter((_, p) => !isAlive[p]);
  if (deadPairs.length > 0) {
    findings.note("dead-channels-left-out", { measurement: name, pairs: deadPairs });
  }
  noteOddBins(
    name,
    bins.filter((_, p) => isAlive[p]),
    findings,
  );
  if (noise.kind === "counts") findings.note("poisson-weights");
  else findings.note("noise-estimated", { measurement: name, shareAtPeak: peakNoise(curves) });
  return {
    name,
    curves: background ? withBackground(curves, gates.centresNs, background, findings) : curves,
    deadPairs,
  };
}

/** Empties the gates that hold a spike, and counts them. */
function emptySpikyGates(curve: Float64Array, variance: Variance): number {
  const spikes = range(curve.length).filter((gate) => isSpike(curve, gate, variance));
  for (const gate of spikes) curve[gate] = NaN;
  return spikes.length;
}

function isLive({ values, varianceAt, floor, peakGate: top }: GatedCurve): boolean {
  const peak = values[top];
  const lit = values.filter((value) => value > 0).length;
  const noise = Math.sqrt(varianceAt((peak + floor) / 2));
  return lit >= MIN_GATES && peak - floor > Math.max(LIVE_DEVIATIONS * noise, 0.2 * peak);
}

function peakNoise(curves: readonly GatedCurve[]): number {
  const shareOf = ({ values, varianceAt, peakGate: top }: GatedCurve) =>
    Math.sqrt(varianceAt(values[top])) / values[top];
  return median(curves, shareOf) ?? 0;
}

function withBackground(
  curves: readonly GatedCurve[],
  timesNs: Float64Array,
  window: TimeWindow,
  findings: TomographyFindings,
): GatedCurve[] {
  const isInside = (time: number) => time >= window.fromNs && time <= window.toNs;
  if (!timesNs.some(isInside)) {
    const recorded = { firstNs: timesNs[0], lastNs: timesNs[timesNs.length - 1] };
    throw findings.error("invalid-input", "background-outside", { ...window, ...recorded });
  }
  const known = curves.map((curve) => {
    const dark = curve.values.filter((value, gate) => isInside(timesNs[gate]) && !isNaN(value));
    const level = mean(dark) ?? curve.floor;
    const sd = Math.sqrt(curve.varianceAt(level) / dark.length);
    return { ...curve, background: { mean: level, sd } };
  });
  const lightOf = ({ values, varianceAt, floor, peakGate: top, background }: (typeof known)[0]) =>
    (background.mean - floor - 3 * Math.sqrt(varianceAt(floor))) / (values[top] - floor);
  const shareOfPeak = quantile(known, 0.9, lightOf) ?? 0;
  if (shareOfPeak > MAX_LIGHT_IN_WINDOW)
    findings.refuse("background-lit", { ...window, shareOfPeak });
  return known;
}

function noteOddBins(
  measurement: MeasurementName,
  bins: readonly Float64Array[],
  findings: TomographyFindings,
): void {
  const empty = sum(bins, (curve) => sum(curve, (_, bin) => Number(isEmptyBin(curve, bin))));
  if (empty > 0) findings.note("empty-bins-left-out", { measurement, bins: empty });
  const negative = sum(bins, (curve) => {
    const roundOff = 1e-6 * curve[peakGate(curve)];
    return curve.filter((value) => value < -roundOff).length;
  });
  if (negative > 0) findings.note("negative-bins", { measurement, bins: negative });
}
