import { median, quantile, range, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { type Curves, type InstrumentResponse, type Pair } from "../curves/types.js";
import type { TomographyFindings } from "../findings.js";
import type { TimeWindow } from "../image/options.js";
import type { MeasurementName } from "../messages/measurements.js";
import { findBackgrounds } from "./background.js";
import { gateCurve, isEmptyBin, isSpike, peakGate, rowOf, type Gates } from "./gates.js";
import { estimateNoise } from "./noise.js";
import { pulseOf } from "./pulse.js";

/** One pair's curve in gates, ready to fit. */
export interface GatedCurve {
  pair: Pair;
  /** Less the background; NaN in a gate with an empty bin. */
  values: Float64Array;
  /** The variance that a gate would have at a value. */
  varianceAt(value: number): number;
  background: number;
  peakGate: number;
}

/** The curves that hold a signal, on their gates. */
export interface Measurement {
  curves: GatedCurve[];
  deadPairs: Pair[];
}

/** What is known of how curves were recorded. */
export interface Recording {
  subject: MeasurementName;
  gates: Gates;
  response?: InstrumentResponse;
  shiftNs: number;
  background?: TimeWindow;
}

/** A live curve rises this many standard deviations above its own floor. */
const LIVE_DEVIATIONS = 7;
const FEWEST_GATES = 4;

/** Gates the curves, finds their noise, takes their background out and sets dead ones aside. */
export function measure(
  given: Curves,
  recording: Recording,
  findings: TomographyFindings,
): Measurement {
  const { subject, gates, response, shiftNs } = recording;
  if (gates.centresNs.length < FEWEST_GATES) {
    throw new LumitauError(
      "invalid-input",
      `Only ${gates.centresNs.length} time bins of the ${subject} hold light. A fit needs at least ${FEWEST_GATES}.`,
    );
  }
  const bins = given.pairs.map((_, p) => rowOf(given.values, given.timesNs.length, p));
  const gated = bins.map((curve) => gateCurve(curve, gates));
  const noise = estimateNoise(bins, gated, gates.binsPerGate);
  const spikes = sum(gated, (curve, p) => dropSpikes(curve, noise.variances[p]));
  if (spikes > 0) findings.note("spiked-gates-left-out", { measurement: subject, gates: spikes });
  const live = range(gated.length).filter((p) => isLive(gated[p], noise.variances[p]));
  if (live.length === 0) {
    throw new LumitauError(
      "invalid-input",
      `None of the ${subject} rises above its noise. Check the file's columns, or collect more light.`,
    );
  }
  const raw = live.map((p) => {
    const { onsetNs, peakNs } = pulseOf(response, given.pairs[p]);
    const pulse = { onsetNs: onsetNs + shiftNs, peakNs: peakNs + shiftNs };
    return { values: gated[p], variance: noise.variances[p], pulse };
  });
  const backgrounds = findBackgrounds(raw, gates.centresNs, recording.background);
  const curves = raw.map(({ values: total, variance }, i): GatedCurve => {
    const { level, hiddenVariance } = backgrounds[i];
    const values = total.map((value) => value - level);
    const varianceAt = (value: number) => variance(value + level) + hiddenVariance;
    return {
      pair: given.pairs[live[i]],
      values,
      varianceAt,
      background: level,
      peakGate: peakGate(values),
    };
  });
  const deadPairs = given.pairs.filter((_, p) => !live.includes(p));
  noteHandling(
    subject,
    { curves, deadPairs },
    live.map((p) => bins[p]),
    findings,
  );
  if (noise.kind === "counts") findings.note("poisson-weights");
  else findings.note("noise-estimated", { measurement: subject, shareAtPeak: peakNoise(curves) });
  return { curves, deadPairs };
}

/** Empties the gates that hold a spike, and counts them. */
function dropSpikes(curve: Float64Array, variance: (value: number) => number): number {
  const spikes = range(curve.length).filter((gate) => isSpike(curve, gate, variance));
  for (const gate of spikes) curve[gate] = NaN;
  return spikes.length;
}

function isLive(curve: Float64Array, variance: (value: number) => number): boolean {
  const peak = curve[peakGate(curve)];
  const floor = quantile(curve, 0.1) ?? NaN;
  const lit = curve.filter((value) => value > 0).length;
  const noise = Math.sqrt(variance((peak + floor) / 2));
  return lit >= FEWEST_GATES && peak - floor > Math.max(LIVE_DEVIATIONS * noise, 0.2 * peak);
}

function peakNoise(curves: readonly GatedCurve[]): number {
  const share = median(
    curves,
    (c) => Math.sqrt(c.varianceAt(c.values[c.peakGate])) / c.values[c.peakGate],
  );
  return share ?? 0;
}

function noteHandling(
  measurement: MeasurementName,
  { curves, deadPairs }: Measurement,
  bins: readonly Float64Array[],
  findings: TomographyFindings,
): void {
  if (deadPairs.length > 0) {
    findings.note("dead-channels-left-out", { measurement, pairs: deadPairs });
  }
  const count = (test: (curve: Float64Array, bin: number) => boolean) =>
    sum(bins, (curve) => curve.reduce((total, _, bin) => total + Number(test(curve, bin)), 0));
  const empty = count(isEmptyBin);
  if (empty > 0) findings.note("empty-bins-left-out", { measurement, bins: empty });
  const negative = bins.reduce((total, curve) => {
    const roundOff = 1e-6 * curve[peakGate(curve)];
    return total + curve.filter((value) => value < -roundOff).length;
  }, 0);
  if (negative > 0) findings.note("negative-bins", { measurement, bins: negative });
  const lifted = curves.filter(({ background }) => background !== 0);
  if (lifted.length > 0) {
    const share = median(lifted, (c) => c.background / c.values[c.peakGate]) ?? 0;
    findings.note("curve-background-subtracted", {
      measurement,
      shareOfPeak: share,
      pairCount: lifted.length,
      totalPairs: curves.length,
    });
  }
}
