// The estimate that keeps edges: each pixel pools with ever wider rings of neighbours that are like it.
import type { Floats } from "../../../wasm/arena.js";
import {
  poolRing,
  startBrightness,
  startPhasors,
  toneProducts,
  weighTone,
  type Ring,
} from "../../../wasm/smoothing/edge.js";
import type { Tile } from "../../../wasm/smoothing/tile.js";
import { blur } from "./blur.js";
import type { EdgePlan } from "./plan.js";

/** The planes of a tile that has been pooled. */
export interface PooledPlanes {
  /** Each pixel's own phasor, over its brightness. */
  raw: Floats[];
  /** The tone, each pixel's own precision, the brightness, the tone's weight, and the squared bias. */
  guide: Floats[];
  /** The pooled phasor, its mean and its precision. */
  field: Floats[];
  /** Four planes that are free for other work. */
  spare: Floats[];
}

/**
 * A step in the phasor that is lost in one pixel's noise still shows in many, if the brightness marks
 * where it lies. Where it does, pixels of another brightness are not pooled.
 */
function followBrightness(
  tile: Tile,
  plan: EdgePlan,
  { raw, guide, spare }: Omit<PooledPlanes, "field">,
): void {
  const { steps, pixels } = plan.scales.wide;
  const sums = spare.slice(1);
  toneProducts(tile, sums, { raw, guide }, plan.contrast);
  // Each moves down a plane, since a blur cannot always end where it began.
  for (const index of [0, 1]) blur(tile, { spare }, spare[index], steps, sums[index]);
  weighTone(tile, guide, spare, plan.contrast, pixels);
}

/** `raw` holds a1, b1 and a0, with NaN in the gutters of a1. */
export function poolSharply(tile: Tile, plan: EdgePlan, raw: Floats[]): PooledPlanes {
  const guide = tile.planes(5);
  let [field, spare] = [tile.planes(4), tile.planes(4)];
  const pool = (rings: readonly Ring[]) => {
    for (const ring of rings) {
      poolRing(tile, spare, field, guide, ring);
      [field, spare] = [spare, field];
    }
  };
  startBrightness(tile, { field, guide, raw }, plan.brightness);
  pool(plan.brightnessRings);
  startPhasors(tile, { field, guide, raw }, plan.line, plan.scaling, plan.toneScale);
  followBrightness(tile, plan, { raw, guide, spare });
  pool(plan.rings);
  return { raw, guide, field, spare };
}
