// The candidates' average: one instrument, with the errors that all pixels share.
import { range } from "d3-array";
import { meanOver } from "../../fitting/evidence.js";
import { accumulate, dot } from "../../fitting/linear.js";
import type { GroupedFrames } from "../results.js";
import { FADING_ORDERS, fadingShapes } from "./binned-stack.js";
import type { InstrumentFit, Posterior } from "./candidates.js";
import { InstrumentModel } from "./model.js";
import type { Harmonics } from "./waveforms.js";

/**
 * What the instrument does to a pixel, in parts that can be averaged and that a phase follows
 * linearly. A frame reads `additions + gains × light`, with an entry for each bin of frames.
 */
export interface InstrumentState {
  gains: Float64Array;
  additions: Float64Array;
  /** How much later than declared each bin's phase is, in radians. */
  jitters: Float64Array;
  /** One entry. */
  phase: Float64Array;
  harmonics: Harmonics;
  /** All of those, one after another. */
  all: Float64Array;
}

export interface PhaseInstrument {
  /** The used frames that each bin holds. */
  bins: number[][];
  /** For each used frame, relative to the fading's value at the first. */
  gains: number[];
  /** The phase of each used frame, with its jitter. */
  radians: number[];
  /** The counts that the gains do not scale. */
  steadyCounts: number;
  /** The share of the light that fading took between the first frame and the last. */
  loss: number;
  /** The most by which that differs in a part of the field. */
  unevenLoss: number;
  phaseRadians: number;
  harmonics: Harmonics;
  /** The modulation that a sample with no lifetime would have; 1 without a reference. */
  depth: number;
  mean: InstrumentState;
  /** Independent errors of that, each of one standard deviation. */
  errors: InstrumentState[];
}

/** Errors are followed this far, where the model is linear. */
const ERROR_STEP = 1e-3;

export function emptyState(bins: number, harmonicCount: number): InstrumentState {
  const all = new Float64Array(3 * bins + 1 + 2 * harmonicCount);
  return {
    gains: all.subarray(0, bins),
    additions: all.subarray(bins, 2 * bins),
    jitters: all.subarray(2 * bins, 3 * bins),
    phase: all.subarray(3 * bins, 3 * bins + 1),
    harmonics: all.subarray(3 * bins + 1),
    all,
  };
}

/** Adds an independent error, which is 0 in the parts that are not given. */
export function addError(
  { mean, errors }: Pick<PhaseInstrument, "mean" | "errors">,
  parts: Partial<Record<"gains" | "additions" | "jitters" | "phase", ArrayLike<number>>>,
): void {
  const error = emptyState(mean.gains.length, mean.harmonics.length / 2);
  error.gains.set(parts.gains ?? []);
  error.additions.set(parts.additions ?? []);
  error.jitters.set(parts.jitters ?? []);
  error.phase.set(parts.phase ?? []);
  errors.push(error);
}

export function averageInstrument(
  { model, fits }: Posterior,
  { times, radians: declared }: GroupedFrames,
): PhaseInstrument {
  const { bins, fadingAt, flickerAt, jitterAt } = model.subject;
  const harmonicCount = Math.max(
    ...fits.map(({ waveform, values }) => model.harmonics(waveform, values).length / 2),
  );
  const empty = () => emptyState(bins.length, harmonicCount);
  const stateOf = ({ waveform }: InstrumentFit, values: Float64Array) => {
    const state = empty();
    const { steadyCounts, instrumentPhase } = InstrumentModel.shared(values);
    state.gains.set(model.gains(model.subject, values).gains);
    state.additions.set(state.gains.map((gain) => steadyCounts * (1 - gain)));
    state.jitters.set(values.subarray(jitterAt, jitterAt + bins.length));
    state.phase[0] = instrumentPhase;
    state.harmonics.set(model.harmonics(waveform, values));
    return state;
  };
  const difference = (state: InstrumentState, from: InstrumentState, scale: number) => {
    const change = empty();
    accumulate(change.all, state.all, scale);
    accumulate(change.all, from.all, -scale);
    return change;
  };

  const states = fits.map((fit) => stateOf(fit, fit.values));
  const mean = empty();
  fits.forEach(({ weight }, index) => accumulate(mean.all, states[index].all, weight));
  const errors = fits.flatMap((fit, index) => [
    difference(states[index], mean, Math.sqrt(fit.weight)),
    ...(fit.errors() ?? []).map((error) => {
      const moved = fit.values.map((value, at) => value + ERROR_STEP * error[at]);
      return difference(stateOf(fit, moved), states[index], Math.sqrt(fit.weight) / ERROR_STEP);
    }),
  ]);

  // Only the field's mean rate is divided out, so each pixel keeps its own difference from that.
  const rateSpread = Math.sqrt(meanOver(fits, ({ values }) => model.rateSpread(values) ** 2));
  addError({ mean, errors }, { gains: model.subject.shapes[0].map((time) => rateSpread * time) });

  const meanValue = (index: number) => meanOver(fits, ({ values }) => values[index]);
  const fading = range(FADING_ORDERS).map((order) => meanValue(fadingAt + order));
  const faded = (time: number) => Math.exp(dot(fadingShapes(time), fading));
  const gains = times.map((time) => faded(time) / faded(-1));
  const radians = [...declared];
  for (const [bin, frames] of bins.entries()) {
    const flicker = meanValue(flickerAt + bin);
    for (const frame of frames) {
      gains[frame] *= 1 + flicker;
      radians[frame] += mean.jitters[bin];
    }
  }
  const lost = mean.gains.map((gain) => 1 - gain);
  return {
    bins,
    gains,
    radians,
    steadyCounts: dot(mean.additions, lost) / dot(lost, lost) || 0,
    loss: 1 - faded(1) / faded(-1),
    unevenLoss: 2 * rateSpread,
    phaseRadians: mean.phase[0],
    harmonics: mean.harmonics,
    depth: meanOver(fits, ({ values }) => model.depth(values)),
    mean,
    errors,
  };
}
