// Checks a series, reduces its curves to moments, and leaves out what is dead.
import { range } from "d3-array";
import type { Pacer } from "../../core/run.js";
import type { Curves } from "../curves/types.js";
import type { ReducedSeries } from "./changes.js";
import type { SeriesFindings } from "./messages.js";
import { adoptMoments, curvesOfPair, meanCurve, takeMoments, type SteadyLight } from "./moments.js";
import { MIN_MEASURED_FRAMES } from "./noise.js";
import {
  countFrames,
  type CurveSeries,
  type FrameRange,
  type GatedSeries,
  type PairMoments,
} from "./types.js";

/** The default baseline is this share of the acquisitions. */
const BASELINE_SHARE = 0.1;

/** The baseline by the acquisitions' numbers, and by their indices. */
export function chooseBaseline(
  series: CurveSeries,
  given: FrameRange | undefined,
  findings: SeriesFindings,
) {
  const frames = countFrames(series);
  if (!Number.isInteger(frames)) {
    throw findings.error("invalid-input", "series-malformed", { pairs: series.pairs.length });
  }
  if (frames < 2) throw findings.error("invalid-input", "series-too-short", { frames });
  const { firstFrame = 1 } = series;
  const held = { first: firstFrame, last: firstFrame + frames - 1 };
  const baseline = given ?? {
    first: firstFrame,
    last: firstFrame + Math.ceil(BASELINE_SHARE * frames) - 1,
  };
  const { first, last } = baseline;
  if (
    ![first, last].every(Number.isInteger) ||
    first < held.first ||
    last < first ||
    last > held.last
  ) {
    throw findings.error("invalid-option", "baseline-outside", { baseline, held });
  }
  return { baseline, inBaseline: range(first - firstFrame, last - firstFrame + 1) };
}

/** The sums of the baseline's curves, without those that are blank where the others are not. */
export function sumBaseline(series: GatedSeries, inBaseline: readonly number[]) {
  const { timesNs, gateNs, pairs } = series;
  const values = new Float64Array(pairs.length * timesNs.length).fill(NaN);
  const counts = pairs.map((_, row) => {
    const all = curvesOfPair(series, row);
    const given = inBaseline.map((frame) => all[frame]);
    const usual = meanCurve(given);
    const whole = given.filter((curve) =>
      curve.every((value, gate) => Number.isFinite(value) || Number.isNaN(usual[gate])),
    );
    const sums = values.subarray(row * timesNs.length, (row + 1) * timesNs.length);
    if (whole.length > 0) sums.fill(0);
    for (const curve of whole)
      for (let gate = 0; gate < sums.length; gate++) sums[gate] += curve[gate];
    return whole.length;
  });
  return { curves: { timesNs, gateNs, pairs, values } satisfies Curves, counts };
}

/** A stuck channel repeats its values, which would pass for a measurement without noise. */
function isConstant({ frames }: PairMoments): boolean {
  const first = frames.find(Boolean)?.moments ?? [];
  return frames.every(
    (frame) => !frame || frame.moments.every((value, i) => Object.is(value, first[i])),
  );
}

/** `steadyLightOf` is undefined for a pair that is already known to be of no use. */
export async function reduceSeries(
  series: CurveSeries,
  inBaseline: number[],
  steadyLightOf: (row: number) => SteadyLight | undefined,
  { findings, pacer }: { findings: SeriesFindings; pacer: Pacer },
): Promise<ReducedSeries> {
  const reduced = [];
  for (const row of series.pairs.keys()) {
    await pacer.checkpoint({ stage: "taking moments", done: row, total: series.pairs.length });
    const steady = steadyLightOf(row);
    if (!steady) continue;
    reduced.push(
      "moments" in series
        ? adoptMoments(series, row)
        : takeMoments(series, row, steady, inBaseline),
    );
  }
  const frames = countFrames(series);
  const lit = reduced.filter((pair) => inBaseline.some((frame) => pair.frames[frame]));
  const pairs = lit.every(isConstant) ? lit : lit.filter((pair) => !isConstant(pair));
  if (
    pairs.length === 0 &&
    frames < MIN_MEASURED_FRAMES &&
    reduced.some((pair) => !pair.hasCounts)
  ) {
    throw findings.error("invalid-input", "noise-unknown", { frames, least: MIN_MEASURED_FRAMES });
  }
  if (pairs.length === 0) throw findings.error("invalid-input", "series-dark");

  const used = new Set(pairs.map(({ row }) => row));
  const dead = series.pairs.filter((_, row) => !used.has(row));
  if (dead.length > 0) findings.note("series-pairs-dead", { pairs: dead });
  const gappy = pairs.filter((pair) => !pair.frames.every(Boolean));
  if (gappy.length > 0) {
    const gaps = range(frames).filter((frame) => gappy.some((pair) => !pair.frames[frame]));
    findings.note("series-curves-left-out", {
      pairs: gappy.map(({ row }) => series.pairs[row]),
      frames: gaps.map((frame) => frame + (series.firstFrame ?? 1)),
    });
  }
  if (pairs.some(({ hasCounts }) => !hasCounts)) findings.note("noise-from-differences");
  return { series, pairs, inBaseline };
}
