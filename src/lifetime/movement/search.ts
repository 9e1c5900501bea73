// The shift between two frames to the nearest pixel, from coarse to fine.
import { subBlock } from "../../wasm/arena.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { filterPlane, halvePlane, type Filter, type Patch } from "../../wasm/lifetime/resample.js";
import { scatterMatrix } from "../../wasm/lifetime/sums.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Shift } from "../results.js";

const COARSEST_SIDE = 24;
/** At the coarsest level, every shift of up to this many of its pixels is tried. */
const COARSE_REACH = 6;
const MAX_STEPS = 4;
/** A longer shift must fit better by this many standard errors, or noise would lead it along a straight vessel. */
const RELUCTANCE = 3;
/** Frames at different phases never match better than this. */
const MIN_MISMATCH = 1e-4;

/** The patch, then its halves, down to the coarsest. */
export function pyramid(workspace: Workspace, patch: Patch): Patch[] {
  const levels = [patch];
  for (
    let last = patch;
    Math.min(last.width, last.height) >= 2 * COARSEST_SIDE;
    levels.push(last)
  ) {
    last = halvePlane(workspace, last);
  }
  return levels;
}

/** The inner products, about their means, of filtered patches cut to `width` × `height`. */
export function scatterOf(
  workspace: Workspace,
  parts: readonly (readonly [Patch, Filter])[],
  { width, height }: Omit<Patch, "values">,
) {
  return workspace.scope(() => {
    const shape = { width: width & ~3, height };
    const count = shape.width * height;
    const planes = allocatePlane(workspace, parts.length * count);
    for (const [index, [patch, filter]] of parts.entries()) {
      filterPlane(workspace, patch, filter, {
        ...shape,
        values: subBlock(planes, index * count, count),
      });
    }
    return scatterMatrix(workspace, planes, parts.length);
  });
}

/** A filter that only cuts. */
export const cutAt = (column: number, row: number): Filter => ({
  axis: "x",
  taps: [1],
  column,
  row,
});

export interface Match {
  shift: Shift;
  correlation: number;
}

/** The shift within `reach` of `near` that fits best. All are tried on the same pixels of `fixed`. */
function bestNear(
  workspace: Workspace,
  fixed: Patch,
  moving: Patch,
  near: Shift,
  reach: number,
): Match {
  const [column, row] = [Math.max(0, reach - near.x), Math.max(0, reach - near.y)];
  const width = fixed.width - column - Math.max(0, reach + near.x);
  const height = fixed.height - row - Math.max(0, reach + near.y);
  let best = { shift: near, correlation: 0, cost: Infinity };
  if (width < 4 || height < 4) return best;
  for (let y = near.y - reach; y <= near.y + reach; y++) {
    for (let x = near.x - reach; x <= near.x + reach; x++) {
      const parts = [
        [fixed, cutAt(column, row)],
        [moving, cutAt(column + x, row + y)],
      ] as const;
      const { matrix, pixels } = scatterOf(workspace, parts, { width, height });
      const correlation = Math.max(matrix[0][1], 0) / Math.sqrt(matrix[0][0] * matrix[1][1]);
      const reluctance = (RELUCTANCE * Math.hypot(x, y)) / Math.sqrt(pixels);
      const cost =
        Math.log(1 - correlation ** 2 + MIN_MISMATCH) + 2 * correlation ** 2 * reluctance;
      if (cost < best.cost) best = { shift: { x, y }, correlation, cost };
    }
  }
  return best;
}

/**
 * How far the content of `moving` lies from that of `fixed`, in whole pixels, and their highest
 * correlation at any level. Both are pyramids.
 */
export function wholeShift(workspace: Workspace, fixed: Patch[], moving: Patch[]): Match {
  const coarsest = fixed.length - 1;
  const { width, height } = fixed[coarsest];
  const reach = Math.min(COARSE_REACH, Math.floor(Math.min(width, height) / 4));
  let { shift } = bestNear(workspace, fixed[coarsest], moving[coarsest], { x: 0, y: 0 }, reach);
  let correlation = 0;
  for (let level = coarsest; level >= 0; level--) {
    if (level < coarsest) shift = { x: 2 * shift.x, y: 2 * shift.y };
    for (let step = 0, moved = true; step < MAX_STEPS && moved; step++) {
      const match = bestNear(workspace, fixed[level], moving[level], shift, 1);
      moved = match.shift.x !== shift.x || match.shift.y !== shift.y;
      shift = match.shift;
      correlation = Math.max(correlation, match.correlation);
    }
  }
  return { shift, correlation };
}
