// Whether the instrument varies across the field, and how far the reference must be pooled to show it.
import type { Image } from "../../core/images.js";
import type { Floats } from "../../wasm/arena.js";
import {
  calibrationMaps,
  calibrationMisfit,
  spreadPlane,
  turnPhasors,
  weighUsable,
  type Phasors,
} from "../../wasm/lifetime/calibration.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { copy } from "../../wasm/vector.js";
import type { PhasorSum, Projection } from "../frames/projection.js";
import type { Calibration } from "../results.js";
import { DEGREE } from "./steps.js";

type Aspect = "phase" | "modulation";

/** A pooling must beat one figure for the field by this many standard deviations of chance. */
const SIGNIFICANT = 6;
/** Less variation than this, in radians or as a share of the modulation, is not worth a map. */
const MIN_VARIATION = { phase: 0.02 * DEGREE, modulation: 0.002 };
/** Where the pooled reference's phase is less certain than this, it calibrates nothing. */
const MAX_PHASE_SD = 12 * DEGREE;

/** The reference after `level` rounds of pooling: a triangle that reaches 2^level pixels. */
class Pooling {
  readonly planes: Phasors;
  readonly weight: Floats;
  readonly #projection: Projection;
  readonly #usable: Floats;
  level = 0;

  constructor(projection: Projection) {
    const { compute, planes } = projection;
    const plane = () => allocatePlane(compute.workspace, planes.a1.length);
    this.#projection = projection;
    this.#usable = plane();
    this.weight = plane();
    this.planes = { a0: plane(), a1: plane(), b1: plane() };
    weighUsable(compute.workspace, planes, this.#usable);
  }

  async goTo(level: number): Promise<void> {
    const { compute, planes } = this.#projection;
    const { workspace, pacer } = compute;
    const targets = [this.planes.a0, this.planes.a1, this.planes.b1, this.weight];
    if (level === 0 || level < this.level) {
      const sources = [planes.a0, planes.a1, planes.b1, this.#usable];
      for (const [index, source] of sources.entries()) copy(workspace, targets[index], source);
      this.level = 0;
    }
    for (; this.level < level; this.level++) {
      for (const values of targets) {
        spreadPlane(workspace, { ...planes, values }, 2 ** this.level);
        await pacer.checkpoint();
      }
    }
  }

  /** The share of a pixel's own noise in its pooled value, and the pooled noise's variance. */
  gains(): { own: number; variance: number } {
    const { noise, planes } = this.#projection;
    const reach = 2 ** this.level;
    const along = (correlation: number[], length: number) => {
      const near = correlation.reduce(
        (sum, value, i) => sum + 2 * value * Math.max(0, 1 - (i + 1) / reach),
        1,
      );
      const own = Math.max(near / reach, 1 / length);
      return { own, variance: own * (2 / 3 + 1 / (3 * reach ** 2)) };
    };
    const [x, y] = [
      along(noise.correlationX, planes.width),
      along(noise.correlationY, planes.height),
    ];
    return { own: x.own * y.own, variance: x.variance * y.variance };
  }
}

/**
 * The best pooling for each aspect, by Mallows' estimate of its error: the misfit, plus twice the
 * noise that it takes up. Undefined where one figure for the field does as well.
 */
async function bestLevels(projection: Projection, pooling: Pooling, field: PhasorSum) {
  const { compute, planes, noise } = projection;
  const { workspace } = compute;
  workspace.view(pooling.planes.a0).fill(field.a0);
  workspace.view(pooling.planes.a1).fill(field.a1);
  workspace.view(pooling.planes.b1).fill(field.b1);
  const flat = calibrationMisfit(workspace, planes, pooling.planes);
  const { a0, a1, b1 } = planes.covariance;
  const variance = projection.noiseVariance(field.a0) * Math.max(a0, a1, b1);
  const power = field.pixels * (field.a1 ** 2 + field.b1 ** 2);
  const best: Partial<Record<Aspect, { level: number; gain: number }>> = {};
  for (
    let level = 0;
    level === 0 || 2 ** level <= Math.max(planes.width, planes.height) / 2;
    level++
  ) {
    await pooling.goTo(level);
    const misfit = calibrationMisfit(workspace, planes, pooling.planes);
    const freedom = field.pixels * pooling.gains().own;
    const chance = SIGNIFICANT * Math.sqrt(2 * (freedom + noise.inflation) * noise.inflation);
    for (const aspect of ["phase", "modulation"] as const) {
      const gain = flat[aspect] - misfit[aspect] - 2 * freedom * variance;
      const needed = Math.max(chance * variance, power * MIN_VARIATION[aspect] ** 2);
      if (gain > needed && gain > (best[aspect]?.gain ?? 0)) best[aspect] = { level, gain };
    }
  }
  return best;
}

/** Maps of the instrument, where it varies. `depth` is its modulation over the field. It uses up the planes. */
export async function instrumentMaps(
  projection: Projection,
  depth: number,
): Promise<Pick<Calibration, "phaseMaps" | "modulationMap">> {
  const { compute, planes, noise } = projection;
  const { workspace } = compute;
  const { width, height } = planes;
  const image = (plane: Floats): Image => ({ data: workspace.copyOut(plane), width, height });
  const { pixels, ...sums } = projection.fieldSum();
  const field = { pixels, a0: sums.a0 / pixels, a1: sums.a1 / pixels, b1: sums.b1 / pixels };
  const amplitude = Math.hypot(field.a1, field.b1);
  const pooling = new Pooling(projection);
  const { phase, modulation } = await bestLevels(projection, pooling, field);
  const convert = async (level: number) => {
    await pooling.goTo(0);
    await pooling.goTo(level);
    const share = pooling.gains().variance;
    calibrationMaps(workspace, pooling.planes, pooling.weight, {
      floor: share * noise.floor,
      slope: share * noise.slope,
      least: share * noise.least,
      scale: (depth * field.a0) / amplitude,
      largestVariance: MAX_PHASE_SD ** 2,
    });
    return noise.inflation / share;
  };

  const maps: Pick<Calibration, "phaseMaps" | "modulationMap"> = {};
  if (modulation) {
    await convert(modulation.level);
    maps.modulationMap = image(pooling.planes.a0);
  }
  if (phase) {
    const sharedPixels = await convert(phase.level);
    const { a1: cosines, b1: sines } = pooling.planes;
    workspace.view(planes.a1).fill(field.a1 / amplitude);
    workspace.view(planes.b1).fill(field.b1 / amplitude);
    turnPhasors(workspace, cosines, sines, planes.a1, planes.b1);
    maps.phaseMaps = {
      cosine: image(cosines),
      sine: image(sines),
      variance: image(pooling.weight),
      sharedPixels,
    };
  }
  return maps;
}
