// A stack of decays as a measurement. Each pixel's decay is projected on two sets of weights, whose
// ratio gives its lifetime, while the field and the regions are fitted as points are.
import { mean } from "d3-array";
import type { Stack } from "../../core/images.js";
import { varianceOfSum } from "../../fitting/linear.js";
import { averagedOver } from "../../fitting/noise.js";
import { copyCurveIn, lifetimeFromCurve } from "../../wasm/conversion.js";
import { addVariance } from "../../wasm/lifetime/maps.js";
import type { Compute } from "../../workers/compute.js";
import { evaluateCurve } from "../curve.js";
import { subtractBlank } from "../frames/blank.js";
import { findCeiling, reportClipping } from "../frames/clipping.js";
import { byFrame, framesOf, type Frames } from "../frames/frames.js";
import { meansOf, type FrameSums } from "../frames/groups.js";
import { Projection } from "../frames/projection.js";
import type { LifetimeFindings } from "../messages.js";
import type { Measurement, MeasureOptions, PooledFit } from "../model.js";
import { poolField, secondMoments, type Pooled } from "../regions/pooled.js";
import { noiseImagesWanted } from "../smoothing/index.js";
import { fitOneDecay, type DecayFit } from "./fit.js";
import { DecayFitter, weightingVariances, type DecayNoise } from "./fitter.js";
import { pixelNoise } from "./pixel-noise.js";
import { COUNTS } from "./tail.js";
import { decayShape, endOf, parameterCount, sliceTiming, timingOf } from "./timing.js";
import type { DecayOptions, Timing } from "./timing.js";
import { decayBasis, designWeights, responseCurve } from "./weights.js";
import { findWindow, liveGates, sharedStart } from "./window.js";

const UNCORRELATED = { a0: 1, a1: 1, b1: 1, a1b1: 0 };
const NO_CALIBRATION = { kind: "none", phaseDegrees: 0, phaseSeDegrees: 0, modulation: 1 } as const;
/** Over fewer lifetimes than this, a decay is a straight line. */
const MIN_LIFETIMES = 0.1;
/** The spread of the pixels' lifetimes is only roughly known, so it may explain this multiple of its own bend. */
const SPREAD_ALLOWANCE = 1.5;

/** A first pass, for the sums of the tiles and the noise's correlation. */
export function surveyDecays(compute: Compute, stack: Stack, options: MeasureOptions) {
  const { maskData: mask, pixelAspect = 1, blank } = options;
  const raw = framesOf(compute.workspace, stack, options);
  const late = raw.used.slice(raw.used.length >> 1);
  const even = Array<number>(stack.frames).fill(1 / raw.used.length);
  const zigzag = even.map(() => 0);
  late.forEach((frame, index) => (zigzag[frame] = (-1) ** index));
  const weights = { a0: even, a1: even, b1: even, noise: [zigzag] };
  return compute.workspace.scopeAsync(async () => {
    const plan = { weights, mask, pixelAspect, covariance: UNCORRELATED };
    const first = await Projection.of(compute, raw, plan);
    if (options.saturation === undefined) await findCeiling(first);
    const { clipped, usable } = first.survey;
    const less = async (frames: Frames) => (blank ? subtractBlank(compute, frames, blank) : frames);
    const frames = await less(first.frames);
    // Prompt light may clip every pixel, in frames that will be left out.
    if (clipped > usable) await first.correct(await less({ ...raw, ceiling: Infinity }));
    else if (blank) await first.correct(frames);
    return {
      frames,
      clippedPixels: clipped,
      survey: first.survey,
      inflation: first.noise.inflation,
    };
  });
}

/** The noise of a sum of pixels, each of this noise. */
function noiseOfSum(noise: DecayNoise | undefined, pixels: number, correlation: number) {
  if (!noise || noise.isCounts) return noise;
  const { floor, slope, least } = averagedOver(noise.line, 1 / Math.min(correlation, pixels));
  return { ...noise, line: { floor: floor * pixels, slope, least: least * pixels } };
}

/** Each gate's sum, from each used frame's. */
function inGates({ gates }: Timing, frames: Frames) {
  const places = byFrame(frames, [...frames.used.keys()]);
  return ({ pixels, sums }: FrameSums) => ({
    pixels,
    sums: Float64Array.from(gates, ({ frame }) => sums[places[frame]] ?? NaN),
  });
}

/** The planes of the fit at `rate`. The field's phase comes out near 45°. */
async function projectDecays(
  compute: Compute,
  frames: Frames,
  fit: { timing: Timing; rate: number; noise: DecayNoise; levels: number[] },
  options: MeasureOptions & { decay: DecayOptions },
) {
  const { timing, rate } = fit;
  const { width, height } = frames.stack;
  const { assumed } = weightingVariances(fit.noise, fit.levels);
  const variances = {
    assumed: options.decay.weighting === "equal" ? assumed.map(() => 1) : assumed,
    actual: assumed,
  };
  const rows = designWeights(timing, rate, variances, noiseImagesWanted(width * height));
  const perFrame = (weightOf: (gate: number) => number) => {
    const weights = Array<number>(frames.stack.frames).fill(0);
    for (const [gate, { frame }] of timing.gates.entries()) weights[frame] = weightOf(gate);
    return weights;
  };
  const weights = {
    a0: perFrame(() => 1 / timing.gates.length),
    a1: perFrame((gate) => (rows.along[gate] - rows.across[gate]) * Math.SQRT1_2),
    b1: perFrame((gate) => (rows.along[gate] + rows.across[gate]) * Math.SQRT1_2),
    noise: rows.noise.map((row) => perFrame((gate) => row[gate])),
  };
  const { maskData: mask, pixelAspect = 1 } = options;
  const plan = { weights, mask, pixelAspect, covariance: UNCORRELATED };
  const projection = await Projection.of(compute, frames, plan);
  const scale =
    projection.noiseVariance(mean(fit.levels) ?? 0) / varianceOfSum(rows.along, assumed);
  const curve = responseCurve(timing, rows, rate);
  const { y, slope } = evaluateCurve(curve, 0);
  return { projection, curve, logLifetimePerRadian: Math.abs(slope / y), noiseScale: scale };
}

/** The share of a sum's misfit that is the pixels' own, and not that of their different lifetimes. */
function intrinsicShare(
  { projection, logLifetimePerRadian }: Awaited<ReturnType<typeof projectDecays>>,
  timing: Timing,
  pooled: Pooled,
  { best, signal, sds, misfit }: DecayFit,
): number {
  const { a1a1, b1b1, a1b1 } = secondMoments(projection, pooled);
  const across = (a1a1 + b1b1) / 2 - Math.hypot((a1a1 - b1b1) / 2, a1b1);
  const spread = (Math.max(across, 0) / (a1a1 + b1b1)) * logLifetimePerRadian ** 2;
  const range = sliceTiming(timing, best.first, best.end);
  const variances = sds.slice(best.first, best.end).map((sd) => sd ** 2 || Infinity);
  const size = (spread / 2) * (signal[best.first] / decayShape(range, best.rate)[0]);
  const bend = decayBasis(range, best.rate, variances)?.basis.chiSquare(
    decayShape(range, best.rate, 2),
  );
  const explained =
    size * Math.sqrt((bend ?? 0) / Math.max(misfit.excess, best.second.sigmas ** 2));
  return Math.max(0, 1 - SPREAD_ALLOWANCE * (explained || 0));
}

export async function measureDecays(
  compute: Compute,
  stack: Stack,
  options: MeasureOptions & { decay: DecayOptions },
  findings: LifetimeFindings,
): Promise<Measurement> {
  const { workspace } = compute;
  const { decay } = options;
  const { frames, survey, inflation } = await surveyDecays(compute, stack, options);
  const timing = timingOf(decay, stack.frames, frames.used);
  const { gates } = timing;
  const fitter = new DecayFitter(workspace, timing);
  const [whole, ...tiles] = [survey.field, ...survey.tiles].map(inGates(timing, frames));
  const count = stack.width * stack.height;
  const isEmpty = (frame: number) =>
    stack.data.subarray(frame * count, (frame + 1) * count).every((value) => value === 0);
  let noise: DecayNoise | undefined;
  const noiseOf = (pixels: number, correlation = inflation) =>
    noiseOfSum(noise, pixels, correlation);
  const record = {
    values: whole.sums,
    live: liveGates(fitter, isEmpty),
    noiseOf({ fit }: { fit: DecayFit["best"] }) {
      noise = pixelNoise(workspace, frames, timing, fit);
      return noiseOf(whole.pixels);
    },
  };
  const window = findWindow(fitter, record, decay, findings);
  const { end } = window;
  const fitField = () =>
    fitOneDecay(fitter, { values: whole.sums, noise: noiseOf(whole.pixels) }, window, decay);
  const { best, lifetimeSeconds } = fitField();

  const isChosen = decay.fitFromSeconds !== undefined;
  const shared = isChosen
    ? { likeliest: 0, latest: 0 }
    : sharedStart(fitter, tiles, window, noiseOf);
  const first = Math.max(shared.likeliest, Math.min(best.first, shared.latest));
  const mapped = sliceTiming(timing, first, end);
  const span = gates[end - 1].opensSeconds - gates[first].opensSeconds;
  if (first > 0) findings.note("decay-starts-later", { fromSeconds: gates[first].opensSeconds });
  else if (!isChosen && end <= parameterCount(timing))
    findings.note("too-few-gates", { frames: end });
  if (timing.backgrounds > 0 && best.amplitude > 0 && best.rate * span < MIN_LIFETIMES) {
    findings.warn("decay-too-slow", { spanSeconds: span });
  }
  const used = gates
    .slice(shared.likeliest, end)
    .map(({ frame }) => frame)
    .sort((a, b) => a - b);
  const design = {
    timing: mapped,
    // Without a decay any rate serves, since every pixel will be NaN.
    rate: 1 / lifetimeSeconds || 3 / span,
    noise: noise ?? COUNTS,
    levels: meansOf(whole)
      .slice(first, end)
      .map((level) => level || 0),
  };
  const projected = await projectDecays(compute, { ...frames, used }, design, options);
  const { projection, curve } = projected;
  // With no gate to spare, only neighbouring pixels show the noise.
  noise ??= {
    line: averagedOver(COUNTS.line, 1 / projected.noiseScale),
    isCounts: false,
    freedom: Infinity,
  };

  const describe = (pooled: Pooled, { pixels, sums }: FrameSums, fit: DecayFit) => {
    const intrinsic = fit.modelVariance > 0 ? intrinsicShare(projected, timing, pooled, fit) : 1;
    const perFrame = (values: ArrayLike<number>) => {
      const all = Array<number>(stack.frames).fill(NaN);
      gates.forEach(({ frame }, k) => (all[frame] = values[k] / pixels));
      return all;
    };
    const pooledFit: PooledFit = {
      intensity: pooled.total(projection.planes.a0) / pooled.pixels,
      lifetimeSeconds: fit.lifetimeSeconds,
      ownSdSeconds: fit.lifetimeSeconds * Math.sqrt(fit.noiseVariance + fit.modelVariance),
      sharedErrorsSeconds: [],
      misfit: { ...fit.misfit, share: intrinsic * fit.misfit.share },
      cause: fit.cause,
      curve: { values: perFrame(sums), fitted: perFrame(fit.fitted), sds: perFrame(fit.sds) },
    };
    return { pooledFit, sharedVariance: intrinsic ** 2 * fit.modelVariance };
  };
  const field = describe(poolField(projection), whole, fitField());
  const toGates = inGates(timing, projection.frames);
  const range = { first: Math.max(window.first, shared.likeliest), end };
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
    frameMeans: byFrame(frames, meansOf(survey.field)),
    field: field.pooledFit,
    fit(pooled) {
      const set = toGates(pooled);
      const own = { values: set.sums, noise: noiseOf(pooled.pixels, pooled.correlation) };
      return describe(pooled, set, fitOneDecay(fitter, own, range, decay)).pooledFit;
    },
    errorsNeedMean: false,
    finishPhasors({ phaseSd }, [variance]) {
      if (!phaseSd) return;
      workspace
        .view(variance)
        .fill(field.sharedVariance / projected.logLifetimePerRadian ** 2 || 0);
      addVariance(workspace, phaseSd, variance);
    },
    toLifetimes: ({ a1, b1, phaseSd }, out) =>
      lifetimeFromCurve(workspace, [a1, b1, out, phaseSd], copyCurveIn(workspace, curve)),
  };
}
