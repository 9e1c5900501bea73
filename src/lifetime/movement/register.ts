// Each frame's shift: to the nearest pixel against the first frame, then finer against all the others.
import type { Frames, PixelWindow } from "../frames/frames.js";
import { shiftVariance } from "../frames/interpolation.js";
import type { Projection } from "../frames/projection.js";
import type { Shift } from "../results.js";
import type { Edges } from "./detect.js";
import { RUN } from "./sample.js";
import { pyramid, wholeShift } from "./search.js";
import { blurred, compareFrames, type TemplateProducts } from "./template.js";

type Shifted = Frames & { shifts: Shift[] };

/** The window is this many pixels a side, or a quarter of the frame's if that is more. */
const WINDOW_SIDE = 320;
const MAX_ROUNDS = 6;
const SETTLED = 0.01;
/** A direction is fixed by the image if the slopes along it agree by this many standard errors. */
const SIGNIFICANT = 6;
/** And if it has at least this share of the other direction's squared slopes. */
const MIN_CURVATURE = 0.005;
/** A shift this near to whole pixels is taken as whole, which spares the frame any interpolation. */
const SNAP = { least: 0.03, most: 0.15, errors: 3 };
const SLOPE = [-0.5, 0, 0.5];
const CURVATURE = [0.5, -1, 0.5];
/** Less softening than this is what interpolation itself shows. */
const MIN_SOFTENING = 0.25;
/** A frame that correlates less than this share of the best frame's has matched something else. */
const POOR_MATCH = 0.6;
const MAX_WINDOWS = 128;
/** Blurring makes about this many pixels share their noise. */
const BLURRED_PIXELS = 5;

/** The window that holds the most steep pixels. */
function steepestWindow({ width, height }: Frames["stack"], edges: Edges): PixelWindow {
  const runs = Array.from(edges.starts, (pixel, run) => ({
    x: pixel % width,
    y: Math.floor(pixel / width),
    weight: edges.steepness[RUN * run + 1] || 0,
  }));
  const size = {
    width: Math.min(width, Math.max(WINDOW_SIDE, width >> 2)),
    height: Math.min(height, Math.max(WINDOW_SIDE, height >> 2)),
  };
  let best = { column: 0, row: 0, weight: -1 };
  const step = Math.ceil(runs.length / MAX_WINDOWS);
  for (const centre of runs.filter((_, index) => index % step === 0)) {
    const column = Math.max(0, Math.min(centre.x - (size.width >> 1), width - size.width));
    const row = Math.max(0, Math.min(centre.y - (size.height >> 1), height - size.height));
    const tent = (at: number, length: number) => Math.max(0, Math.min(at, length - at, length / 4));
    const weight = runs.reduce(
      (sum, run) =>
        sum + run.weight * tent(run.x - column, size.width) * tent(run.y - row, size.height),
      0,
    );
    if (weight > best.weight) best = { column, row, weight };
  }
  return { column: best.column, row: best.row, ...size };
}

/** One Newton step towards the shift at which the frame no longer follows the template's slopes. */
function fineStep(slopes: TemplateProducts, shift: Shift): Shift & { error: number } {
  const curvatureOf = (along: [number, number], across = along) =>
    slopes.between("template", along, "frame", across);
  const mixed = curvatureOf([1, 0], [0, 1]) + curvatureOf([0, 1], [1, 0]);
  const angle = Math.atan2(mixed, curvatureOf([1, 0]) - curvatureOf([0, 1])) / 2;
  const step = { x: 0, y: 0, error: 0 };
  if (Number.isNaN(angle)) return step;
  const axes = [angle, angle + Math.PI / 2].map((turn): [number, number] => [
    Math.cos(turn),
    Math.sin(turn),
  ]);
  for (const axis of axes) {
    const curvature = curvatureOf(axis);
    const squares = slopes.between("template", axis, "template") / slopes.pixels;
    const chance = Math.sqrt(squares * slopes.between("frame", axis, "frame"));
    const isFixed =
      curvature > SIGNIFICANT * chance && curvature > MIN_CURVATURE * curvatureOf(axes[0]);
    const newton = Math.max(-1, Math.min(-slopes.withFrame(axis) / curvature, 1));
    // Along a straight vessel no shift is better than another, so it goes back to none.
    const distance = isFixed ? newton : -(axis[0] * shift.x + axis[1] * shift.y);
    step.x += distance * axis[0];
    step.y += distance * axis[1];
    const error = Math.sqrt(BLURRED_PIXELS * squares * slopes.misfit) / curvature;
    if (isFixed && error > step.error) step.error = error;
  }
  return step;
}

function snap(shift: number, error: number): number {
  const tolerance = Math.min(Math.max(SNAP.least, SNAP.errors * error), SNAP.most);
  const near = Math.abs(shift - Math.round(shift)) < tolerance;
  // Adding 0 turns −0 into 0.
  return (near ? Math.round(shift) : Math.round(1000 * shift) / 1000) + 0;
}

/** Takes the shifts, in place, from whole pixels to their best values. */
async function refine(projection: Projection, frames: Shifted, window: PixelWindow): Promise<void> {
  const { used, shifts } = frames;
  const errors = shifts.map(() => 0);
  for (let round = 0, largest = Infinity; round < MAX_ROUNDS && largest > SETTLED; round++) {
    largest = 0;
    await compareFrames(projection, { frames, window, taps: SLOPE }, (frame, slopes) => {
      const { x, y, error } = fineStep(slopes, shifts[frame]);
      shifts[frame] = { x: shifts[frame].x + x, y: shifts[frame].y + y };
      errors[frame] = error;
      largest = Math.max(largest, Math.hypot(x, y) - error);
    });
  }
  const origin = shifts[used[0]];
  for (const frame of used) {
    const error = Math.hypot(errors[frame], errors[used[0]]);
    shifts[frame] = {
      x: snap(shifts[frame].x - origin.x, error),
      y: snap(shifts[frame].y - origin.y, error),
    };
  }
}

/** How much softer the frames that moved by part of a pixel are, as a share of linear sharing's blur. */
async function findSoftening(
  projection: Projection,
  frames: Shifted,
  window: PixelWindow,
): Promise<number> {
  const { used, shifts } = frames;
  const [meanX, meanY] = (["x", "y"] as const).map(
    (axis) =>
      used.reduce((sum, frame) => sum + shiftVariance(shifts[frame][axis]), 0) / used.length,
  );
  if (meanX + meanY === 0) return 0;
  const others = used.length / (used.length - 1);
  let [found, expected] = [0, 0];
  await compareFrames(projection, { frames, window, taps: CURVATURE }, (frame, curvatures) => {
    const { x, y } = shifts[frame];
    const excess = [
      others * (shiftVariance(x) - meanX),
      others * (shiftVariance(y) - meanY),
    ] as const;
    found += curvatures.withFrame(excess);
    expected += curvatures.between("template", excess, "frame");
  });
  return found / expected > MIN_SOFTENING
    ? Math.min(1, Math.round((100 * found) / expected) / 100)
    : 0;
}

/** One shift for each frame, from the first used frame. `lost` is a frame that matches nowhere. */
export function registerFrames(
  projection: Projection,
  edges: Edges,
): Promise<{ shifts: Shift[]; softening?: number; lost?: number }> {
  const { workspace, pacer } = projection.compute;
  const { stack, used } = projection.frames;
  // A clipped vessel still shows where it is.
  const frames = { ...projection.frames, ceiling: Infinity };
  const window = steepestWindow(stack, edges);
  return workspace.scopeAsync(async () => {
    const levelsOf = (frame: number) =>
      pyramid(workspace, blurred(workspace, frames, frame, window));
    const first = levelsOf(used[0]);
    const shifts = Array.from({ length: stack.frames }, () => ({ x: 0, y: 0 }));
    const correlations: number[] = [];
    for (const [done, frame] of used.slice(1).entries()) {
      const match = workspace.scope(() => wholeShift(workspace, first, levelsOf(frame)));
      shifts[frame] = match.shift;
      correlations.push(match.correlation);
      await pacer.checkpoint({ stage: "aligning", done: done + 1, total: used.length });
    }
    const hasMoved = ({ x, y }: Shift) => x !== 0 || y !== 0;
    const poor = POOR_MATCH * Math.max(...correlations);
    const lost = used
      .slice(1)
      .find((frame, i) => hasMoved(shifts[frame]) && correlations[i] < poor);
    if (lost !== undefined || !(edges.shifted || shifts.some(hasMoved))) return { shifts, lost };
    await refine(projection, { ...frames, shifts }, window);
    const softening = await findSoftening(projection, { ...frames, shifts }, window);
    await pacer.checkpoint({ stage: "aligning", done: used.length, total: used.length });
    return softening > 0 ? { shifts, softening } : { shifts };
  });
}
