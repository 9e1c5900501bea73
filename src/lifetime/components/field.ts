// The fit of what all pixels or points share, from the options to what is said of it.
import { pairs, range, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { average } from "../../fitting/evidence.js";
import { judge } from "../../fitting/misfit.js";
import type { Workspace } from "../../wasm/workspace.js";
import { badOption } from "../bad-option.js";
import { DecayFitter, type DecayNoise } from "../decays/fitter.js";
import { startsBetween } from "../decays/ranges.js";
import { findTail, type Tail } from "../decays/tail.js";
import {
  endOf,
  parameterCount,
  sliceTiming,
  type DecayOptions,
  type Timing,
} from "../decays/timing.js";
import { findDecayWindow, liveGates } from "../decays/window.js";
import type { FrameSums } from "../frames/groups.js";
import type { LifetimeFindings } from "../messages.js";
import type { ComponentOptions } from "../options.js";
import type { Component, FittedResponse } from "../results.js";
import { timedResponse } from "./given-response.js";
import { DecayModel, spanSeconds, type Design } from "./model.js";
import { fitOwn, sdOf, varianceUnit, type PoolFit } from "./own-fit.js";
import { instantAt, responseShapeOf } from "./response.js";
import { errorOf, fitShared, type DesignChange, type SharedFit } from "./shared-fit.js";
import {
  photonsIn,
  solvePools,
  type PooledDecay,
  type SolvedPools,
  type ComponentState,
} from "./solve.js";
import { firstFit, innerGates, outerGates, pulseVariancesOf, risingGates } from "./start.js";

export interface DecayRecord {
  /** The sum of all pixels or points. */
  whole: FrameSums;
  /** All of them, whether they are fitted or not. */
  frames: number;
  isEmpty: (frame: number) => boolean;
  /** The noise of a sum of so many pixels, if their scatter shows it better than a decay's own tail. */
  noiseFrom?: (tail: Tail) => (pixels: number, correlation?: number) => DecayNoise | undefined;
}

type Options = ComponentOptions & { decay: DecayOptions; frequencyHz?: number };

/** A lifetime counts if it lies this many standard errors from the next, and its share from 0. */
const RESOLVED_SIGMAS = 2.5;
/** A shift of more than this many widths of the response is no drift. */
const MAX_DRIFT_WIDTHS = 2;
/** Without a response, the pulse is this share of a gate long. */
const INSTANT_SHARE = 1e-3;
/** Some empty gates are kept, since a dim decay leaves them so. */
const KEPT_OVER_LIVE = 1.25;
/** A period of more than this many records may be a slip, which would pass for a background. */
const MAX_USUAL_PERIOD = 1.3;
/** Beyond the values that are fitted. */
const MIN_SPARE_GATES = 1;

/** Whether these options ask for more than one lifetime from the decay's tail. */
export function needsComponents({ irf, components = 1 }: ComponentOptions): boolean {
  if (![1, 2, 3].includes(components)) throw badOption("components", components, "Give 1, 2 or 3.");
  return irf !== undefined || components > 1;
}

function measuredPulse({ irf, decay }: Options, frames: number, findings: LifetimeFindings) {
  if (!irf) return undefined;
  const pulse = responseShapeOf(timedResponse(irf, { decay, frames }, findings));
  if (!pulse) throw findings.error("invalid-input", "response-empty");
  const { periodSeconds = Infinity } = decay;
  if (pulse.widthSeconds < periodSeconds) return pulse;
  throw findings.error("invalid-input", "response-too-wide", {
    widthSeconds: pulse.widthSeconds,
    periodSeconds,
  });
}

/** The gates that hold the decay, those that show its noise, and the later starts that are tried. */
function gatesOf(
  fitter: DecayFitter,
  record: DecayRecord,
  options: Options,
  findings: LifetimeFindings,
) {
  const { decay } = options;
  const { gates } = fitter.timing;
  const values = record.whole.sums;
  const live = liveGates(fitter, record.isEmpty);
  if (!options.irf) {
    const { first, end, tail } = findDecayWindow(fitter, { values, live }, decay, findings);
    const isChosen = decay.fitFromSeconds !== undefined;
    const starts = isChosen ? [0] : startsBetween(first, tail.fit.first);
    return { first: starts[0], end, quiet: [first, end], laterStarts: starts.slice(1) };
  }
  const first = Math.max(
    Math.min(
      gates.findIndex(({ frame }) => !record.isEmpty(frame)),
      live - parameterCount(fitter.timing),
    ),
    0,
  );
  const inner = innerGates(values, first, live);
  const { peak, foot } = risingGates(values, first, live);
  // Where the pulse comes late in the record, the earlier pulse's decay is the longer stretch.
  const isLate = 2 * foot - peak - inner.first > 3 * (inner.end - peak);
  const latest = inner.end - parameterCount(fitter.timing);
  const quiet = isLate
    ? [inner.first, 2 * foot - peak]
    : [Math.max(Math.min(peak, latest), 0), inner.end];
  return { first, end: live, quiet, laterStarts: [] };
}

/** The fit of the summed decay over the gates that follow it. */
function pilotFit(design: Design, whole: PooledDecay, { decay, irf }: Options) {
  const { gates } = design.model.timing;
  if (!irf) return firstFit(design, whole, decay.periodSeconds);
  const inner = innerGates(whole.values, design.first, design.end);
  const { solved, unknowns } = firstFit({ ...design, ...inner }, whole, decay.periodSeconds);
  const refit = (range: Pick<Design, "first" | "end">, earlier: SolvedPools) => {
    const pulseVariances = pulseVariancesOf(earlier);
    return solvePools({ ...design, ...range, pulseVariances }, [whole], earlier.state, unknowns);
  };
  const weighed = refit(inner, solved);
  const outer = outerGates(weighed, design.first, design.end);
  const first = decay.fitFromSeconds === undefined ? outer.first : 0;
  const end = decay.fitToSeconds === undefined ? outer.end : gates.length;
  return { solved: refit({ first, end }, weighed), unknowns };
}

/** The gates without most of those that are empty at the end, which may be many times the rest. */
export function withoutPadding(timing: Timing, isEmpty: (frame: number) => boolean): Timing {
  const live = timing.gates.findLastIndex(({ frame }) => !isEmpty(frame)) + 1;
  return live > 0
    ? sliceTiming(timing, 0, Math.ceil(KEPT_OVER_LIVE * live) + parameterCount(timing))
    : timing;
}

/** Its blocks last as long as the caller's scope. */
export function prepareField(
  workspace: Workspace,
  timing: Timing,
  record: DecayRecord,
  options: Options,
  findings: LifetimeFindings,
) {
  const { decay, components = 1 } = options;
  const { gates } = timing;
  const measured = measuredPulse(options, record.frames, findings);
  const fitter = new DecayFitter(workspace, timing);
  const { first, end, quiet, laterStarts } = gatesOf(fitter, record, options, findings);
  const needed = 2 * components + timing.backgrounds + MIN_SPARE_GATES;
  if (end - first < needed) {
    if (gates.every(({ frame }) => record.isEmpty(frame)))
      throw findings.error("refused", "no-signal");
    const fault = `needs ${needed} frames that hold the decay, but there are ${end - first}.`;
    throw new LumitauError(
      "invalid-input",
      words`${option(components > 1 ? "components" : "irf")} ${fault}`,
    );
  }
  const tailOf = (values: Float64Array) => findTail(fitter, { values }, quiet[0], quiet[1]);
  const noiseOf = record.noiseFrom?.(tailOf(record.whole.sums));
  const poolOf = ({ sums, pixels }: FrameSums, correlation?: number): PooledDecay => ({
    values: sums,
    noise: noiseOf?.(pixels, correlation) ?? tailOf(sums).noise,
  });
  const step = gates[first + 1].opensSeconds - gates[first].opensSeconds;
  const pulse = measured ?? instantAt(gates[first].opensSeconds, INSTANT_SHARE * step);
  const model = new DecayModel(workspace, timing, decay, pulse);
  const weighsEqually = decay.weighting === "equal";
  const design = { model, components, first, end, hasPrompt: false, weighsEqually };
  const whole = poolOf(record.whole);
  const { solved: pilot, unknowns } = pilotFit(design, whole, options);
  if (measured && pilot.design.end < gates.length) {
    const toSeconds = endOf(gates[pilot.design.end - 1], decay);
    findings.note("decay-ends-early", { toSeconds });
  }
  const spare = pilot.design.end - pilot.design.first - needed;
  const alternatives: DesignChange[] = laterStarts
    .filter((start) => start - first <= spare)
    .map((start) => ({ first: start }));
  if (measured && spare > 0) {
    alternatives.push({ hasPrompt: true });
    const { periodSeconds = 0 } = decay;
    if (periodSeconds > MAX_USUAL_PERIOD * spanSeconds(pilot.design))
      alternatives.push({ triesOwnPeriod: true });
  }
  return {
    whole,
    poolOf,
    frequencyHz: options.frequencyHz ?? 1 / (decay.periodSeconds ?? spanSeconds(pilot.design)),
    fitSets: (sets: readonly FrameSums[]) =>
      fitShared(pilot, { unknowns, alternatives }, sets, (set) => poolOf(set)),
  };
}

export interface FieldComponents {
  shared: SharedFit;
  /** The summed decay's own fit. */
  own: PoolFit;
  /** The same on the common clock, as each pixel is fitted. */
  asPixels: PoolFit;
  /** The variance that the pools' misfit gives each result. Those of lifetimes are relative. */
  common: number[];
  components?: Component[];
  response?: FittedResponse;
}

const averaged = (shared: SharedFit, valueOf: (state: ComponentState) => number) =>
  average(shared, (each) => ({
    value: valueOf(each.solved.state),
    variance: errorOf(each, valueOf) ** 2,
  }));

/** Whether a variant's lifetimes stand apart. */
const areApart = (variant: SharedFit[number]) =>
  pairs(range(variant.solved.design.components)).every(([a, b]) => {
    const gapOf = ({ lifetimes }: ComponentState) => Math.log(lifetimes[b] / lifetimes[a]);
    return gapOf(variant.solved.state) > RESOLVED_SIGMAS * errorOf(variant, gapOf);
  });

/** Less likely variants that lose a component say nothing of its lifetime. */
function resolvedVariants(all: SharedFit): SharedFit {
  const kept = all.filter((variant, index) => index === 0 || areApart(variant));
  const total = sum(kept, ({ weight }) => weight);
  return kept.map((variant) => ({ ...variant, weight: variant.weight / total }));
}

function describeResponse(shared: SharedFit, findings: LifetimeFindings): FittedResponse {
  const { design, terms, state } = shared[0].solved;
  const { widthSeconds } = design.model.pulse;
  const { value: shiftSeconds, variance } = averaged(shared, (each) => each.shiftSeconds);
  const prompt = design.hasPrompt ? sum(terms, (each) => each.coefficients[design.components]) : 0;
  const promptShare = prompt / (prompt + sum(terms, (each) => photonsIn(design, each)));
  const isFar =
    Math.abs(shiftSeconds) > MAX_DRIFT_WIDTHS * Math.max(widthSeconds, design.model.stepSeconds);
  if (isFar) findings.warn("response-far", { shiftSeconds, widthSeconds });
  else findings.note("response-shifted", { shiftSeconds });
  if (design.triesOwnPeriod)
    findings.warn("period-differs", { periodSeconds: design.model.periodSeconds });
  if (promptShare > 0) findings.note("prompt-light-fitted", { share: promptShare });
  return {
    shiftSeconds,
    shiftSeSeconds: Math.sqrt(variance),
    widthSeconds,
    stretch: state.stretch,
    promptShare,
  };
}

/** Describes the shared fit, and refuses components that the photons cannot tell apart. */
export function concludeField(
  all: SharedFit,
  whole: PooledDecay,
  findings: LifetimeFindings,
): FieldComponents {
  const shared = resolvedVariants(all);
  const [{ solved, misfit }] = shared;
  const { components: count, model } = solved.design;
  const [own, asPixels] = [fitOwn(shared, whole), fitOwn(shared, whole, 0)];
  const common = asPixels.noiseVariances.map((variance, index) => {
    const unit = varianceUnit(asPixels, index);
    return Math.min((misfit.inflation - 1) * variance, asPixels.modelVariances[index]) / unit || 0;
  });
  const field = { shared, own, asPixels, common };
  const isMeasured = model.pulse.widthSeconds > 0;
  const response =
    isMeasured && !Number.isNaN(own.values[0]) ? describeResponse(shared, findings) : undefined;
  if (count === 1) return { ...field, response };

  if (!isMeasured) findings.note("shares-from-start", { fromSeconds: model.pulse.middleSeconds });
  const components = range(count).map((index) => {
    const { value, variance } = averaged(shared, ({ lifetimes }) => Math.log(lifetimes[index]));
    return {
      lifetimeSeconds: Math.exp(value),
      lifetimeSeSeconds: Math.exp(value) * Math.sqrt(variance),
      share: own.values[2 + index],
      shareSe: sdOf(own, common, 2 + index),
    };
  });
  const isResolved =
    areApart(shared[0]) &&
    components.every(
      (each) =>
        each.share > RESOLVED_SIGMAS * each.shareSe &&
        each.lifetimeSeconds > RESOLVED_SIGMAS * each.lifetimeSeSeconds,
    );
  if (!isResolved)
    findings.refuse("components-unresolved", {
      components,
      hasMisfit: judge(misfit) !== "sound",
      hasResponse: isMeasured,
    });
  return { ...field, components, response };
}
