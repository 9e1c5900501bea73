// What the instrument is fitted to: the frames' means over a few groups of tiles, and their noise.
import { median, sum } from "d3-array";
import { dot } from "../../fitting/linear.js";
import { typicalDark } from "../frames/frames.js";
import { groupAlike, meansOf, merge, type FrameSums } from "../frames/groups.js";
import type { Projection } from "../frames/projection.js";
import type { Calibration, GroupedFrames } from "../results.js";
import { DEGREE, sinusoidOf } from "./steps.js";

/** What fixes the instrument's phase: a figure, a reference, or the stack's own known phase. */
export type Known = { offsetDegrees: number } | Calibration | { ownPhase: number };

/** The bright tiles are grouped by phase into this many groups. The dim ones are one more. */
const PHASE_GROUPS = 3;
/** No model of an instrument holds to a smaller share of the signal than this. */
const MODEL_ACCURACY = 1e-4;

function groupTiles({ survey, weights, frames }: Projection): FrameSums[] {
  const { tiles, field } = survey;
  const rows = [weights.a1, weights.b1].map((row) => frames.used.map((frame) => row[frame]));
  const [x, y] = rows.map((row) => dot(row, field.sums));
  const brightness = ({ sums, pixels }: FrameSums) => sum(sums) / pixels;
  const typical = median(tiles, brightness) ?? 0;
  const isBright = (tile: FrameSums) => brightness(tile) >= typical;
  const bright = groupAlike(tiles.filter(isBright), PHASE_GROUPS, ({ sums }) => {
    const [a1, b1] = rows.map((row) => dot(row, sums));
    return { key: Math.atan2(x * b1 - y * a1, x * a1 + y * b1), weight: Math.hypot(a1, b1) };
  });
  return [...bright, tiles.filter((tile) => !isBright(tile))]
    .filter(({ length }) => length > 0)
    .map((group) => merge(group, frames.used.length));
}

/** The variance of some pixels' mean in each frame. */
export function meanVariances(projection: Projection, set: FrameSums, correlation: number) {
  const means = meansOf(set);
  const level = sum(means) / means.length;
  const floor =
    projection.roundingVariance(level) +
    (MODEL_ACCURACY * Math.max(...means.map(Math.abs))) ** 2 +
    (1e-6 * (1e-6 + Math.abs(typicalDark(projection.frames)))) ** 2;
  return means.map((mean) => (projection.frameVariance(mean) * correlation) / set.pixels + floor);
}

function groupedFrames(
  projection: Projection,
  radians: number[],
  sets: FrameSums[],
): GroupedFrames {
  const { used } = projection.frames;
  return {
    radians,
    times: used.map((frame) => (2 * (frame - used[0])) / (used[used.length - 1] - used[0]) - 1),
    groups: sets.map((set) => ({
      pixels: set.pixels,
      means: meansOf(set),
      variances: meanVariances(projection, set, Math.min(projection.noise.inflation, set.pixels)),
    })),
  };
}

export function observeStack(
  projection: Projection,
  radians: number[],
  known: Known,
  hasDark: boolean,
) {
  const { usable, field } = projection.survey;
  // With no usable pixel, a dark one stands in, so that the result has every part.
  const whole = usable > 0 ? field : { pixels: 1, sums: field.sums };
  const sets = "ownPhase" in known || usable === 0 ? [whole] : groupTiles(projection);
  const subject = groupedFrames(projection, radians, sets);
  if ("ownPhase" in known) {
    const instrumentPhase = sinusoidOf(radians, whole.sums).phase - known.ownPhase;
    return { subject: { ...subject, phase: known.ownPhase }, instrumentPhase, hasDark };
  }
  const reference = "frames" in known ? known.frames : undefined;
  return { subject, reference, instrumentPhase: offsetOf(known) * DEGREE, hasDark };
}

export const offsetOf = (known: Known) =>
  "summary" in known ? known.summary.phaseDegrees : "ownPhase" in known ? 0 : known.offsetDegrees;
