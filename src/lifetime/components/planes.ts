// Each pixel's decay as planes that can be smoothed, and from those its lifetime, shares or phasor.
import { range } from "d3-array";
import { dot, pseudoInverse, varianceOfSum, type Values } from "../../fitting/linear.js";
import type { Floats } from "../../wasm/arena.js";
import { componentShares } from "../../wasm/lifetime/components.js";
import { phasorMaps } from "../../wasm/lifetime/maps.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { copy } from "../../wasm/vector.js";
import type { Compute } from "../../workers/compute.js";
import { oneLifetimeMaps } from "../decays/measure.js";
import { byFrameOf, intrinsicShare, projectAlong, projectDecays } from "../decays/planes.js";
import { sliceTiming, type DecayOptions, type Timing } from "../decays/timing.js";
import { scaledWeights } from "../decays/weights.js";
import type { Frames } from "../frames/frames.js";
import { Projection } from "../frames/projection.js";
import type { MeasuredStack, MeasureOptions } from "../model.js";
import type { PooledPixels } from "../regions/pooled.js";
import type { Component, Maps } from "../results.js";
import { noiseImagesWanted, smooth, type SmoothingSettings } from "../smoothing/index.js";
import type { FieldComponents } from "./field.js";
import { gateCurvesOf, varianceUnit, varianceIn, type PoolFit } from "./own-fit.js";
import type { PhasorRows } from "./phasor.js";
import { directionsOf } from "./shared-fit.js";
import { combine, type SolvedPools } from "./solve.js";

export interface Pixels {
  compute: Compute;
  frames: Frames;
  /** The usable ones. */
  count: number;
  options: MeasureOptions & { decay: DecayOptions };
}

type PixelMaps = Pick<
  MeasuredStack,
  "projection" | "errorsNeedMean" | "finishPhasors" | "toLifetimes" | "furtherMaps"
> & {
  /** The share of a sum's misfit that is the pixels' own. */
  intrinsicShare(pooled: PooledPixels, fit: PoolFit): number;
};

/** The gates, with the shapes of a fit's decays and of its prompt light. */
function convolvedTiming({ design, state }: SolvedPools): Timing {
  const { model, hasPrompt } = design;
  const places = new Map(model.timing.gates.map(({ frame }, gate) => [frame, gate]));
  const byFrame = (shape: Values) => (frame: number) => shape[places.get(frame) ?? NaN];
  return {
    ...model.timing,
    convolved: (rate, order) => byFrame(model.derivative(1 / rate, state, order)),
    ...(hasPrompt && { prompt: byFrame(model.shape(0, state)) }),
  };
}

function fittedFrames(frames: Frames, { gates }: Timing): Frames {
  return { ...frames, used: gates.map(({ frame }) => frame).sort((a, b) => a - b) };
}

/** One pixel's variance in each gate, which is taken from the field's. */
const pixelVariances = ({ count }: Pixels, { weights }: SolvedPools) =>
  weights[0].weights.map((_, k) => weights[0].variances[k] / count);

/** What the errors of the instrument and of the shared lifetimes add to a pixel's variance. */
const sharedVariance = ({ asPixels, common }: FieldComponents, index: number) =>
  varianceIn(asPixels.sharedErrors, index) + common[index] * varianceUnit(asPixels, index);

/** `solved` is the fit of the summed decay. */
export async function projectOne(
  pixels: Pixels,
  solved: SolvedPools,
  field?: FieldComponents,
): Promise<PixelMaps> {
  const { compute, frames, count, options } = pixels;
  const { design, state, weights } = solved;
  const { first, end } = design;
  const timing = convolvedTiming(solved);
  const fitted = sliceTiming(timing, first, end);
  const projected = await projectDecays(
    compute,
    fittedFrames(frames, fitted),
    {
      timing: fitted,
      rate: 1 / state.lifetimes[0],
      variances: {
        assumed: weights[0].weights.slice(first, end).map((weight) => 1 / weight / count),
        actual: pixelVariances(pixels, solved).slice(first, end),
      },
    },
    options,
  );
  const variance = field ? sharedVariance(field, 0) / field.asPixels.values[0] ** 2 : 0;
  return {
    projection: projected.projection,
    ...oneLifetimeMaps(projected, fitted, variance),
    intrinsicShare: (pooled, fit) => {
      const { misfit, furtherSigmas: sigmas } = fit;
      const best = { first, end, rate: 1 / fit.solved.state.lifetimes[0], second: { sigmas } };
      const own = convolvedTiming(fit.solved);
      return misfit.share > 0
        ? intrinsicShare(projected, own, pooled, { ...gateCurvesOf(fit), best, misfit })
        : 1;
    },
  };
}

export async function projectShares(
  pixels: Pixels,
  field: FieldComponents,
  components: readonly Component[],
): Promise<PixelMaps> {
  const { compute, frames, options } = pixels;
  const { workspace } = compute;
  const { solved } = field.asPixels;
  const { design, state, terms } = solved;
  const { model, first, end } = design;
  const directions = directionsOf(solved);
  if (!directions)
    return {
      ...(await projectOne(pixels, solved)),
      toLifetimes: (_, out) => workspace.view(out).fill(NaN),
    };

  const { basis, across } = directions;
  // These shapes take up what pixels of other lifetimes would leak into the noise.
  const guards = state.lifetimes.map((lifetime) => model.derivative(lifetime, state, 1));
  const wanted = noiseImagesWanted(frames.stack.width * frames.stack.height);
  const spare = end - first - basis.components.length;
  const variances = pixelVariances(pixels, solved);
  const rows = scaledWeights(directions, { guards, spare, wanted }, variances);
  const fitted = sliceTiming(model.timing, first, end);
  const project = (direction: number) => {
    const [along, ...others] = [rows.along, rows.across[direction], ...rows.noise].map((row) =>
      row.slice(first, end),
    );
    const weights = { along, across: others[0], noise: others.slice(1) };
    return projectAlong(compute, fittedFrames(frames, fitted), fitted, weights, options);
  };
  const projection = await project(0);

  // The sums are a linear map of the components' photons, and its inverse gives those back.
  const sums = [rows.along, ...rows.across];
  const columns = components.map((_, i) => sums.map((row) => dot(row, terms[0].shapes[i])));
  const table = (pseudoInverse(columns) ?? []).map((photons, index) => ({
    photons: [...photons],
    lifetime: 1e6 * components[index].lifetimeSeconds,
    variance: sharedVariance(field, 2 + index),
  }));
  let mean: Record<"value" | "sd", Floats>;
  return {
    projection,
    errorsNeedMean: false,
    intrinsicShare: () => 1,
    finishPhasors() {},
    async furtherMaps(smoothed, { smoothing }) {
      const phasors = [smoothed];
      for (const direction of range(1, across.length)) {
        const { planes, noise } = await project(direction);
        const extras = { a0: false, phaseSd: smoothed.phaseSd !== undefined };
        phasors.push(await smooth(compute, planes, noise, smoothing, extras));
      }
      const results = componentShares(workspace, phasors, table, 1e12 * sharedVariance(field, 0));
      mean = results[table.length];
      const shares = results
        .slice(0, -1)
        .flatMap(({ value, sd }, index) => [
          [`share${index + 1}`, value] as const,
          [`share${index + 1}Sd`, sd] as const,
        ]);
      return Object.fromEntries(shares);
    },
    toLifetimes({ phaseSd }, out) {
      copy(workspace, out, mean.value);
      if (phaseSd) copy(workspace, phaseSd, mean.sd);
    },
  };
}

/** The smoothed phasors. The `main` projection lends its noise images' weights. */
export async function projectPhasors(
  pixels: Pixels,
  solved: SolvedPools,
  rows: PhasorRows,
  main: Projection,
  smoothing: SmoothingSettings,
): Promise<Partial<Record<keyof Maps, Floats>>> {
  const { compute, frames } = pixels;
  const { workspace } = compute;
  const perFrame = byFrameOf(frames, solved.design.model.timing);
  const variances = perFrame(pixelVariances(pixels, solved));
  // In counts for each gate, as a phase stack's are.
  const [a0, a1, b1] = [rows.a0, rows.a1, rows.b1].map((row) =>
    perFrame(row.map((weight) => weight / main.frames.used.length)),
  );
  // What counts is the noise of a1 and b1 over a0, which leaves out the part that they share with it.
  const withA0 = (row: number[]) =>
    dot(
      row.map((weight, k) => weight * a0[k]),
      variances,
    );
  const [g, s] = [a1, b1].map((row) => combine([row, a0], [1, -withA0(row) / withA0(a0)]));
  const unit = (varianceOfSum(g, variances) + varianceOfSum(s, variances)) / 2;
  const noise = main.weights.noise.map((row) => {
    const scale = Math.sqrt(unit / varianceOfSum(row, variances));
    return row.map((weight) => scale * weight);
  });
  const covariance = {
    a0: withA0(a0) / unit,
    a1: varianceOfSum(g, variances) / unit,
    b1: varianceOfSum(s, variances) / unit,
    a1b1:
      dot(
        g.map((weight, k) => weight * s[k]),
        variances,
      ) / unit,
  };
  const { pixelAspect, width, height } = main.planes;
  const plan = { weights: { a0, a1, b1, noise }, covariance, mask: main.mask, pixelAspect };
  const projection = await Projection.of(compute, main.frames, plan);
  const extras = { a0: true, phaseSd: false };
  const smoothed = await smooth(compute, projection.planes, projection.noise, smoothing, extras);
  const [phase, modulation] = [0, 1].map(() => allocatePlane(workspace, width * height));
  workspace.view(modulation).fill(1);
  phasorMaps(
    workspace,
    { ...smoothed, a0: smoothed.a0 ?? projection.planes.a0 },
    phase,
    modulation,
  );
  return { phase, modulation };
}
