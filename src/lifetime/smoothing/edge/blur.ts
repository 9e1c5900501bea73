import type { Floats } from "../../../wasm/arena.js";
import { blurStep } from "../../../wasm/smoothing/edge.js";
import type { Offset, Tile } from "../../../wasm/smoothing/tile.js";

type Source = Floats | ((plane: Floats) => void);

/** Blurs a plane, or what `source` puts in the plane that it is given. It uses the last spare plane. */
export function blur(
  tile: Tile,
  { spare }: { spare: Floats[] },
  out: Floats,
  steps: Offset[],
  source: Source,
): void {
  const target = (stepsLeft: number) => (stepsLeft % 2 === 0 ? out : spare[3]);
  if (typeof source === "function") source(target(steps.length));
  let from = typeof source === "function" ? target(steps.length) : source;
  for (const [done, step] of steps.entries()) {
    const to = target(steps.length - done - 1);
    blurStep(tile, to, from, step);
    from = to;
  }
}
