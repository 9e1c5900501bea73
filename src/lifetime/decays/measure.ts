// A stack of decays as a measurement. The field and the regions are fitted as points are.
import { mean } from "d3-array";
import type { Stack } from "../../core/images.js";
import { doublesFrom } from "../../core/numbers.js";
import { judge } from "../../fitting/misfit.js";
import { averagedOver } from "../../fitting/noise.js";
import { copyCurveIn, lifetimeFromCurve } from "../../wasm/conversion.js";
import { addVariance, blankBelow } from "../../wasm/lifetime/maps.js";
import type { Compute } from "../../workers/compute.js";
import { reportClipping } from "../frames/clipping.js";
import { byFrame, type Frames } from "../frames/frames.js";
import { meansOf, type FrameSums } from "../frames/groups.js";
import type { LifetimeFindings } from "../messages.js";
import type { MeasuredStack, MeasureOptions, PooledFit } from "../model.js";
import { poolField, type PooledPixels } from "../regions/pooled.js";
import { sumByLifetime, typicalMisfit } from "./classes.js";
import { fitOneDecay, lifetimeSdOf, type DecayFit } from "./fit.js";
import { DecayFitter, weightingVariances, type DecayNoise } from "./fitter.js";
import { pixelNoise } from "./pixel-noise.js";
import { intrinsicShare, projectDecays, surveyDecays, type Projected } from "./planes.js";
import { withStartAfterPulse } from "./pulse.js";
import { COUNTS, type Decay } from "./tail.js";
import { endOf, parameterCount, resolvableRates, sliceTiming, timingOf } from "./timing.js";
import type { DecayOptions, Timing } from "./timing.js";
import { findDecayWindow, liveGates, poolByLifetime, sharedStart } from "./window.js";

export const NO_CALIBRATION = {
  kind: "none",
  phaseDegrees: 0,
  phaseSeDegrees: 0,
  modulation: 1,
} as const;
/** Over fewer lifetimes than this, a decay is a straight line. */
const MIN_LIFETIMES = 0.1;
/** The variance from misfit, over that from noise, beyond which its cause is worth a further pass. */
const CLEAR_MISFIT = 4;

/** The noise of a sum of pixels, each of this noise. */
export function noiseOfSum(noise: DecayNoise | undefined, pixels: number, correlation: number) {
  if (!noise || noise.isCounts) return noise;
  const { floor, slope, least } = averagedOver(noise.line, 1 / Math.min(correlation, pixels));
  return { ...noise, line: { floor: floor * pixels, slope, least: least * pixels } };
}

/** Each gate's sum, from each used frame's. */
export function inGates({ gates }: Timing, frames: Frames) {
  const places = byFrame(frames, [...frames.used.keys()]);
  return ({ pixels, sums }: FrameSums) => ({
    pixels,
    sums: doublesFrom(gates, ({ frame }) => sums[places[frame]] ?? NaN),
  });
}

export function isEmptyFrame({ data, width, height }: Stack, frame: number): boolean {
  const count = width * height;
  return data.subarray(frame * count, (frame + 1) * count).every((value) => value === 0);
}

/** From smoothed planes to lifetimes. `sharedVariance` is that of their logarithm, which all pixels share. */
export function oneLifetimeMaps(
  { projection, curve, logLifetimePerRadian }: Projected,
  timing: Timing,
  sharedVariance: number,
): Pick<MeasuredStack, "errorsNeedMean" | "finishPhasors" | "toLifetimes"> {
  const { workspace } = projection.compute;
  return {
    errorsNeedMean: false,
    finishPhasors({ phaseSd }, [variance]) {
      if (!phaseSd) return;
      workspace.view(variance).fill(sharedVariance / logLifetimePerRadian ** 2 || 0);
      addVariance(workspace, phaseSd, variance);
    },
    toLifetimes({ a1, b1, phaseSd }, out) {
      lifetimeFromCurve(workspace, [a1, b1, out, phaseSd], copyCurveIn(workspace, curve));
      blankBelow(workspace, 1e6 / resolvableRates(timing).fastest, out, phaseSd);
    },
  };
}

export async function measureDecays(
  compute: Compute,
  stack: Stack,
  options: MeasureOptions & { decay: DecayOptions },
  findings: LifetimeFindings,
): Promise<MeasuredStack> {
  const { workspace } = compute;
  const { frames, survey, inflation } = await surveyDecays(compute, stack, options, findings);
  const frameMeans = byFrame(frames, meansOf(survey.field));
  const decay = withStartAfterPulse(options.decay, () => frameMeans, findings);
  const timing = timingOf(decay, stack.frames, frames.used);
  const { gates } = timing;
  const fitter = new DecayFitter(workspace, timing);
  const whole = inGates(timing, frames)(survey.field);
  let noise: DecayNoise | undefined;
  const noiseOf = (pixels: number, correlation = inflation) =>
    noiseOfSum(noise, pixels, correlation);
  const record = {
    values: whole.sums,
    live: liveGates(fitter, (frame) => isEmptyFrame(stack, frame)),
    noiseOf({ fit }: { fit: DecayFit["best"] }) {
      noise = pixelNoise(workspace, frames, timing, fit);
      return noiseOf(whole.pixels);
    },
  };
  const window = findDecayWindow(fitter, record, decay, findings);
  const { end } = window;
  const fitField = () =>
    fitOneDecay(fitter, { values: whole.sums, noise: noiseOf(whole.pixels) }, window, decay);
  const pilot = fitField();
  const spanFrom = (first: number) => gates[end - 1].opensSeconds - gates[first].opensSeconds;
  const levelsFrom = (first: number) =>
    meansOf(whole)
      .slice(first, end)
      .map((level) => level || 0);
  const projectFrom = (first: number) => {
    const used = gates.slice(first, end).map(({ frame }) => frame);
    const { assumed: actual } = weightingVariances(noise ?? COUNTS, levelsFrom(first));
    const design = {
      timing: sliceTiming(timing, first, end),
      // Without a decay any rate serves, since every pixel will be NaN.
      rate: 1 / pilot.lifetimeSeconds || 3 / spanFrom(first),
      variances: { assumed: decay.weighting === "equal" ? actual.map(() => 1) : actual, actual },
    };
    return projectDecays(compute, { ...frames, used: used.sort((a, b) => a - b) }, design, options);
  };

  const isChosen = decay.fitFromSeconds !== undefined;
  const poolsOf = (sets: readonly FrameSums[]) =>
    poolByLifetime(fitter, sets.map(inGates(timing, frames)), window, noiseOf);
  const startOf = (pools: readonly Decay[]) =>
    isChosen ? { first: 0, latest: 0, startsLater: false } : sharedStart(fitter, pools, window);
  let shared = startOf(isChosen ? [] : poolsOf(survey.tiles));
  let own = { share: pilot.misfit.share, variance: pilot.modelVariance };
  // What looks like prompt light or a mixture in the tiles may be only their different lifetimes.
  if (shared.first > window.first || own.variance > CLEAR_MISFIT * pilot.noiseVariance) {
    const classes = await workspace.scopeAsync(async () =>
      sumByLifetime((await projectFrom(isChosen ? 0 : window.first)).projection, frames),
    );
    const pools = poolsOf(classes);
    if (pools.length > 0) {
      shared = startOf(pools);
      own = typicalMisfit(pools.map((pool) => fitOneDecay(fitter, pool, window, decay)));
    }
  }
  // Where each pixel is a mixture, the map must show the same apparent lifetime as the field.
  const asField = judge(own) === "sound" ? 0 : Math.min(pilot.best.first, shared.latest);
  const first = Math.max(shared.first, asField);
  const startsLater = shared.startsLater || asField > 0;
  const projected = await projectFrom(first);
  if (startsLater) findings.note("decay-starts-later", { fromSeconds: gates[first].opensSeconds });
  else if (!isChosen && end <= parameterCount(timing))
    findings.note("too-few-gates", { frames: end });
  const spanSeconds = spanFrom(first);
  const { amplitude, rate } = pilot.best;
  if (timing.backgrounds > 0 && amplitude > 0 && rate * spanSeconds < MIN_LIFETIMES) {
    findings.warn("decay-too-slow", { spanSeconds });
  }
  const { projection, expectedVariance } = projected;
  const pixelVariance = projection.noiseVariance(mean(levelsFrom(first)) ?? 0);
  // With no gate to spare, only neighbouring pixels show the noise.
  noise ??= {
    line: averagedOver(COUNTS.line, expectedVariance / pixelVariance),
    isCounts: false,
    freedom: Infinity,
  };

  const describe = (pooled: PooledPixels, { pixels, sums }: FrameSums, fit: DecayFit) => {
    const intrinsic = fit.modelVariance > 0 ? intrinsicShare(projected, timing, pooled, fit) : 1;
    const perFrame = (values: ArrayLike<number>) => {
      const all = Array<number>(stack.frames).fill(NaN);
      gates.forEach(({ frame }, k) => (all[frame] = values[k] / pixels));
      return all;
    };
    const pooledFit: PooledFit = {
      intensity: pooled.total(projection.planes.a0) / pooled.pixels,
      lifetimeSeconds: fit.lifetimeSeconds,
      ownSdSeconds: lifetimeSdOf(fit),
      sharedErrorsSeconds: [],
      misfit: { ...fit.misfit, share: intrinsic * fit.misfit.share },
      cause: fit.cause,
      curve: { values: perFrame(sums), fitted: perFrame(fit.fitted), sds: perFrame(fit.sds) },
    };
    return { pooledFit, variance: intrinsic ** 2 * fit.modelVariance };
  };
  const { pooledFit: field, variance } = describe(poolField(projection), whole, fitField());
  field.misfit.share = Math.min(field.misfit.share, own.share);
  const unchecked = end - first > parameterCount(timing) ? 0 : pilot.flickerVariance;
  const sharedVariance = Math.max(Math.min(variance, own.variance), unchecked) || 0;
  const toGates = inGates(timing, projection.frames);
  const latest = Math.max(first, shared.latest, window.tail.fit.first);
  const range = { first: Math.max(window.first, first), end, latest };
  return {
    projection,
    corrections: { ...reportClipping(projection, findings), calibration: NO_CALIBRATION },
    timing: {
      decay: {
        ...decay,
        fitFromSeconds: gates[first].opensSeconds,
        fitToSeconds: endOf(gates[end - 1], decay),
      },
    },
    frameMeans,
    field,
    fit(pooled) {
      const set = toGates(pooled);
      const own = { values: set.sums, noise: noiseOf(pooled.pixels, pooled.correlation) };
      const fit = fitOneDecay(fitter, own, range, decay);
      // A region may be too dim to show a misfit that all pixels have.
      const modelVariance = Math.max(fit.modelVariance, sharedVariance);
      return describe(pooled, set, { ...fit, modelVariance }).pooledFit;
    },
    ...oneLifetimeMaps(projected, sliceTiming(timing, first, end), sharedVariance),
  };
}
