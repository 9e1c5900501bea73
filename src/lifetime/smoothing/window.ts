import { assembleRegularised, solveBanded } from "../../wasm/banded.js";
import type { Quadrant, PixelStencil } from "../../wasm/smoothing/linear.js";
import type { Workspace } from "../../wasm/workspace.js";

/**
 * I − K, where K is the 3×3 mean with weights l, p, q. Along the axis whose pixels are farther
 * apart, K gives up enough of its reach to spread as far in micrometres as along the other.
 */
export function roughness([, side, corner]: readonly number[], pixelAspect: number): PixelStencil {
  const alongY = Math.min(pixelAspect ** -2, 1);
  const alongX = Math.min(pixelAspect ** 2, 1);
  const beside = alongX * (side + 2 * corner * (1 - alongY));
  const over = alongY * (side + 2 * corner * (1 - alongX));
  const diagonal = alongX * alongY * corner;
  return {
    centre: 2 * (beside + over) + 4 * diagonal,
    beside: -beside,
    over: -over,
    corner: -diagonal,
  };
}

/** A series or a slider asks for the same window again and again. */
let latest: { key: string; quadrant: Quadrant } | undefined;

/** The middle row of the inverse of L on a map of `side` × `side` pixels. It is not normalised. */
export function rlsWindow(
  workspace: Workspace,
  { centre, beside, over, corner }: PixelStencil,
  beta: number,
  side: number,
): Quadrant {
  const taps = [corner, over, corner, beside, centre, beside, corner, over, corner];
  const key = [...taps, beta, side].join();
  if (latest?.key === key) return latest.quadrant;
  const quadrant = workspace.scope(() => {
    const matrix = assembleRegularised(workspace, side, taps, beta);
    const middle = (matrix.size - 1) / 2;
    const row = workspace.zeros(Float64Array, matrix.size);
    workspace.view(row)[middle] = 1;
    solveBanded(workspace, matrix, row);
    const length = (side + 1) / 2;
    return Array.from({ length }, (_, y) => {
      const start = middle + y * side;
      return [...workspace.view(row).subarray(start, start + length)];
    });
  });
  latest = { key, quadrant };
  return quadrant;
}
