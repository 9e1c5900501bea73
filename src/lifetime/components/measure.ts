// A stack of decays as a measurement, behind a response or with several lifetimes.
import type { Stack } from "../../core/images.js";
import type { Compute } from "../../workers/compute.js";
import { sumByLifetime } from "../decays/classes.js";
import { inGates, isEmptyFrame, NO_CALIBRATION, noiseOfSum } from "../decays/measure.js";
import { pixelNoise } from "../decays/pixel-noise.js";
import { surveyDecays } from "../decays/planes.js";
import { withStartAfterPulse } from "../decays/pulse.js";
import { endOf, timingOf, type DecayOptions } from "../decays/timing.js";
import { reportClipping } from "../frames/clipping.js";
import { byFrame } from "../frames/frames.js";
import { meansOf } from "../frames/groups.js";
import type { LifetimeFindings } from "../messages.js";
import type { MeasuredStack, MeasureOptions, PooledFit } from "../model.js";
import { poolField, type PooledPixels } from "../regions/pooled.js";
import { concludeField, prepareField, withoutPadding, type DecayRecord } from "./field.js";
import { projectOne, projectPhasors, projectShares, type Pixels } from "./planes.js";
import { gateCurvesOf, fitOwn, mixtureOf, ownSdOf, type PoolFit } from "./own-fit.js";
import { phasorOf, phasorRows } from "./phasor.js";

/** Beyond this factor on the variances, a misfit is worth a further pass over the stack. */
const CLEAR_MISFIT = 4;

export async function measureComponents(
  compute: Compute,
  stack: Stack,
  options: MeasureOptions & { decay: DecayOptions },
  findings: LifetimeFindings,
): Promise<MeasuredStack> {
  const { workspace } = compute;
  const { frames, survey, inflation } = await surveyDecays(compute, stack, options, findings);
  const frameMeans = byFrame(frames, meansOf(survey.field));
  const decay = withStartAfterPulse(options.decay, () => frameMeans, findings);
  const isEmpty = (frame: number) => isEmptyFrame(stack, frame);
  const timing = withoutPadding(timingOf(decay, stack.frames, frames.used), isEmpty);
  const toGates = inGates(timing, frames);
  const record: DecayRecord = {
    whole: toGates(survey.field),
    frames: stack.frames,
    isEmpty,
    noiseFrom({ fit }) {
      const noise = pixelNoise(workspace, frames, timing, fit);
      return (pixels, correlation = inflation) => noiseOfSum(noise, pixels, correlation);
    },
  };
  const prepared = prepareField(workspace, timing, record, { ...options, decay }, findings);
  const { whole, poolOf, frequencyHz } = prepared;
  const pixels: Pixels = {
    compute,
    frames,
    count: record.whole.pixels,
    options: { ...options, decay },
  };

  let shared = prepared.fitSets(survey.tiles.map(toGates));
  const [{ solved: first, misfit }] = shared;
  // What looks like prompt light or a mixture in the tiles may be only their different lifetimes.
  if (
    first.design.components === 1 &&
    (first.design.hasPrompt || misfit.inflation > CLEAR_MISFIT)
  ) {
    const { solved } = fitOwn(shared, whole, 0);
    const classes = await workspace.scopeAsync(async () =>
      sumByLifetime((await projectOne(pixels, solved)).projection, frames),
    );
    shared = prepared.fitSets(classes.map(toGates));
  }
  const field = concludeField(shared, whole, findings);
  const { own, asPixels, common, components, response } = field;
  const { solved } = asPixels;
  const { design, state } = solved;
  const maps = components
    ? await projectShares(pixels, field, components)
    : await projectOne(pixels, solved, field);
  const { projection } = maps;
  const rows = options.irf && phasorRows(solved, state.lifetimes, frequencyHz);

  const perFrame = (values: ArrayLike<number>, count = 1) => {
    const all = Array<number>(stack.frames).fill(NaN);
    timing.gates.forEach(({ frame }, k) => (all[frame] = values[k] / count));
    return all;
  };
  const describe = (pooled: PooledPixels, fit: PoolFit): PooledFit => {
    const [{ values }] = fit.solved.pools;
    const curves = gateCurvesOf(fit);
    const isFound = !Number.isNaN(fit.values[0]);
    return {
      intensity: pooled.total(projection.planes.a0) / pooled.pixels,
      lifetimeSeconds: fit.values[0],
      ownSdSeconds: ownSdOf(fit, common, 0),
      sharedErrorsSeconds: fit.sharedErrors.map(([error]) => error),
      mixture: mixtureOf(fit, common),
      misfit: { ...fit.misfit, share: fit.misfit.share * maps.intrinsicShare(pooled, fit) },
      cause: fit.cause,
      curve: {
        values: perFrame(values, pooled.pixels),
        fitted: perFrame(curves.fitted, pooled.pixels),
        sds: perFrame(curves.sds, pooled.pixels),
      },
      ...(rows && isFound && { phasor: phasorOf(rows, values, fit.solved.weights[0].variances) }),
    };
  };
  const fieldFit = describe(poolField(projection), own);
  fieldFit.misfit.share = Math.min(fieldFit.misfit.share, field.shared[0].misfit.share);
  const toFitted = inGates(timing, projection.frames);
  const ofPixels = components
    ? solved.terms[0].shapes
    : [design.model.derivative(state.lifetimes[0], state, 1), ...solved.terms[0].shapes];
  const { gates } = timing;
  return {
    ...maps,
    corrections: { ...reportClipping(projection, findings), calibration: NO_CALIBRATION },
    timing: {
      ...(rows && { frequencyHz }),
      decay: {
        ...decay,
        fitFromSeconds: gates[design.first].opensSeconds,
        fitToSeconds: endOf(gates[design.end - 1], decay),
      },
    },
    decayModel: { components, response, decayShapes: ofPixels.map((shape) => perFrame(shape)) },
    frameMeans,
    field: fieldFit,
    fit: (pooled) =>
      describe(pooled, fitOwn(field.shared, poolOf(toFitted(pooled), pooled.correlation))),
    async furtherMaps(smoothed, request) {
      const { names, smoothing } = request;
      const wantsPhasors = rows && (names.has("phase") || names.has("modulation"));
      return {
        ...(await maps.furtherMaps?.(smoothed, request)),
        ...(wantsPhasors && (await projectPhasors(pixels, solved, rows, projection, smoothing))),
      };
    },
  };
}
