// Pooling by likeness leaves terraces on a gentle slope. A blur replaces it where its residuals show that.
import type { Floats } from "../../../wasm/arena.js";
import {
  addResidual,
  blendPhasors,
  finishPhasors,
  raiseGain,
  turningEnergy,
  weighResidual,
} from "../../../wasm/smoothing/edge.js";
import type { Tile } from "../../../wasm/smoothing/tile.js";
import { clear } from "../../../wasm/vector.js";
import { blur } from "./blur.js";
import type { EdgePlan, BlurScale } from "./plan.js";
import type { PooledPlanes } from "./sharp.js";

/** Multiples of the noise's energy above which the blur takes back detail at a scale. */
const DETAIL = { middle: 0.8, narrow: 1.1 };
/** The same above which the sharp estimate is taken to be biased. */
const BIAS = { wide: 0.8, middle: 1.2 };

/**
 * What an estimate leaves unexplained at one scale, weighted by each pixel's precision. `weights`
 * gets the blurred precision, and `expected` what noise alone would leave; both must then be left alone.
 */
function residualsAt(
  tile: Tile,
  pooled: PooledPlanes,
  { steps, window, pixels }: BlurScale,
  { weights, expected, tolerance }: { weights: Floats; expected: Floats; tolerance: number },
) {
  const { raw, field, spare } = pooled;
  const weight = pooled.guide[1];
  blur(tile, pooled, weights, steps, weight);
  blur(tile, pooled, expected, window, weights);
  return {
    /** Blurs the residuals of `estimate`, for the two calls below. */
    measure(estimate: Floats[]): void {
      for (const axis of [0, 1]) {
        const planes = { raw: raw[axis], estimate: estimate[axis], weight };
        blur(tile, pooled, spare[axis], steps, (out) => weighResidual(tile, { ...planes, out }));
      }
    },
    /** Raises `gain` where they turn the phase by more than `threshold` times what noise would. */
    judge(gain: Floats, threshold: number): void {
      const energy = spare[2];
      blur(tile, pooled, energy, window, (out) => turningEnergy(tile, out, spare, field));
      raiseGain(tile, { gain, energy, expected }, (tolerance * threshold) / pixels);
    },
    addTo(smooth: Floats[], gain?: Floats): void {
      addResidual(tile, smooth, { sums: spare, weights, gain }, pixels);
    },
  };
}

/** Leaves a1, b1, a0 and the phase's standard deviation in `pooled.field`. */
export function blendGently(tile: Tile, plan: EdgePlan, pooled: PooledPlanes): void {
  const { field, guide, spare } = pooled;
  const smooth = tile.planes(3);
  const [nearby, weights, expected] = tile.planes(3);
  // The tone and a0 have served.
  const [trust, gain] = [guide[0], pooled.raw[2]];
  const shared = { weights, expected, tolerance: plan.tolerance };
  const restore = (residuals: ReturnType<typeof residualsAt>, threshold: number) => {
    residuals.measure(smooth);
    clear(tile.arena, gain);
    residuals.judge(gain, threshold);
    residuals.addTo(smooth, gain);
  };
  clear(tile.arena, trust);

  const wide = residualsAt(tile, pooled, plan.scales.wide, { ...shared, weights: nearby });
  wide.measure(field);
  wide.judge(trust, BIAS.wide);
  // The second pass puts back what the first took off the peaks.
  for (let pass = 0; pass < 2; pass++) {
    wide.measure(smooth);
    wide.addTo(smooth);
  }

  const middle = residualsAt(tile, pooled, plan.scales.middle, shared);
  middle.measure(field);
  middle.judge(trust, BIAS.middle);
  restore(middle, DETAIL.middle);
  restore(residualsAt(tile, pooled, plan.scales.narrow, shared), DETAIL.narrow);

  // The gap between the estimates, in variances of the brighter pixels nearby.
  const [veto, precision] = [spare[2], guide[1]];
  blur(tile, pooled, veto, plan.scales.narrow.steps, (out) =>
    turningEnergy(tile, out, smooth, field, [precision, nearby]),
  );
  blendPhasors(tile, field, smooth, { trust, veto, precision, nearby }, plan);
  finishPhasors(tile, pooled, smooth[2], plan.scaling);
}
