// The model of a phase-stepped instrument. In frame n, a group of pixels has the mean
//   B + g_n (a − B + b Σ_k Re[c_k e^(ik(θ_n + δ_n − φ0)) / (cos φ + ik sin φ)]).
// a, b and φ are the group's own. The jitter δ_n is the stack's, and so is the gain g_n, which is fading times
// flicker, but for a tilt. The harmonics c_k, the phase φ0 and the steady counts B are the reference's too.
import { min, range, sum } from "d3-array";
import {
  differentiate,
  type Parameter,
  type LeastSquaresProblem,
} from "../../fitting/least-squares.js";
import { pooledZeros } from "../../fitting/pool.js";
import type { GroupedFrames } from "../results.js";
import { binStack, FADING_ORDERS, MAX_PHASE_BINS, type StackModel } from "./binned-stack.js";
import {
  advanced,
  byInstrumentPhase,
  multiplySpectra,
  sampleResponse,
  squareHarmonics,
  waveformAt,
  type Harmonics,
  type Waveform,
} from "./waveforms.js";

/** What one candidate allows the instrument to do. Its priors are standard deviations. */
export interface Imperfections {
  waveform: Waveform;
  /** Of the log gain's Legendre coefficients over the time of the stack. */
  fading: readonly number[];
  /** Of each group's own first coefficient about the stack's. */
  unevenFading: number;
  /** Of each frame's gain. */
  flicker: number;
  /** Of each frame's phase, in radians. */
  jitter: number;
}

/** The stacks that one instrument took. */
export interface ObservedStacks {
  /** A stack of known lifetime has a `phase`, atan ωτ. */
  subject: GroupedFrames & { phase?: number };
  reference?: GroupedFrames & { phase: number };
  /** Known, or with a reference only a start. */
  instrumentPhase: number;
  /** Whether the camera's offset has been subtracted. */
  hasDark: boolean;
  /** Phases to try in place of the subject's own. */
  radians?: readonly number[];
  /** A frame of the subject that may have any brightness. */
  outlier?: number;
}

/** Harmonics are modelled up to the second pair that aliases onto the first, and at least this far. */
const MIN_HARMONICS = 23;
/** A harmonic whose prior is narrower than this is held. */
const MIN_HARMONIC_SD = 2e-4;
/** The variance of ln τ within a group. */
const MIXING = { mean: 0.05, sd: 0.15 };
/** Steady counts, as a share of the dimmest group's mean, where `dark` was given. */
const STEADY_SHARE = 0.2;
const OUTLIER_SD = 0.5;
const held = (value: number): Parameter => ({ start: value, prior: { mean: value, sd: 0 } });
const near = (value: number, sd: number): Parameter => ({
  start: value,
  prior: { mean: value, sd },
});

// The places of the shared parameters. Each harmonic's deviation follows, and then the stacks' own.
const [STEADY, PHASE, SQUARES, DEVIATIONS] = [0, 1, 2, 5];
// Those of a group's, from its first.
const [MEAN, AMPLITUDE, OWN_PHASE, MIXED, RATE, GROUP_SIZE] = [0, 1, 2, 3, 4, 5];
/** For derivatives by differences. */
const STEP = 1e-7;

/** Of some harmonics, by the parameter of this index. */
interface Derivative {
  index: number;
  change: Harmonics;
}

/** The derivatives of the `spectrum` of the group at `at`, which is `harmonics` times its `response`. */
function changesOf(
  values: Float64Array,
  at: number,
  isFree: (index: number) => boolean,
  {
    harmonics,
    bySquares,
    response,
    spectrum,
  }: Record<"harmonics" | "response" | "spectrum", Harmonics> & { bySquares: Derivative[] },
): Derivative[] {
  const changes: Derivative[] = [];
  for (const { index, change } of bySquares) {
    changes.push({ index, change: multiplySpectra(change, response) });
  }
  if (isFree(PHASE)) changes.push({ index: PHASE, change: byInstrumentPhase(spectrum) });
  for (const index of [at + OWN_PHASE, at + MIXED]) {
    if (!isFree(index)) continue;
    const phase = values[at + OWN_PHASE] + (index === at + MIXED ? 0 : STEP);
    const mixing = values[at + MIXED] + (index === at + MIXED ? STEP : 0);
    const change = sampleResponse(harmonics.length / 2, phase, values[PHASE], mixing);
    for (let k = 0; k < change.length; k++) change[k] = (change[k] - response[k]) / STEP;
    changes.push({ index, change: multiplySpectra(harmonics, change) });
  }
  return changes;
}

export class InstrumentModel {
  readonly harmonicCount: number;
  readonly subject: StackModel;
  readonly reference: StackModel | undefined;
  readonly #observed: ObservedStacks;
  readonly #stacks: StackModel[];
  /** Harmonics from the second to this one may deviate from their family's. */
  readonly #freeOrders: number;
  readonly #rows: number;
  #size: number;

  /** `noiseScale` multiplies every variance. */
  constructor(observed: ObservedStacks, noiseScale = 1) {
    const { subject, reference, radians = subject.radians } = observed;
    const bins = Math.min(MAX_PHASE_BINS, subject.radians.length);
    this.harmonicCount = Math.max(2 * bins + 1, MIN_HARMONICS);
    this.#freeOrders = Math.min(bins + 1, MAX_PHASE_BINS / 2);
    this.#observed = observed;
    this.#size = DEVIATIONS + 2 * (this.#freeOrders - 1);
    const reserve = (count: number) => (this.#size += count) - count;
    const plan = { noiseScale, harmonicCount: this.harmonicCount, groupSize: GROUP_SIZE, reserve };
    this.subject = binStack(subject, radians, plan);
    this.reference = reference && binStack(reference, reference.radians, plan);
    this.#stacks = [this.subject, ...(this.reference ? [this.reference] : [])];
    this.#rows = this.#stacks.reduce((sum, each) => sum + each.bins.length * each.groups.length, 0);
  }

  /** The problem of fitting one candidate. It starts from the `earlier` values, if there are any. */
  problem(
    allowed: Imperfections,
    earlier?: { values: Float64Array; waveform: Waveform },
  ): LeastSquaresProblem {
    const { waveform } = allowed;
    const parameters = this.#parameters(allowed).map((parameter, index) => {
      const isWaveform = index >= SQUARES && index < this.subject.groups[0].at;
      const isKept = earlier && (!isWaveform || earlier.waveform === waveform);
      return isKept ? { ...parameter, start: earlier.values[index] } : parameter;
    });
    return {
      parameters,
      residuals: (values) => this.#evaluate(waveform, values, []).residuals,
      jacobian: (values, free) => this.#evaluate(waveform, values, free).jacobian,
    };
  }

  #parameters({ waveform, fading, unevenFading, flicker, jitter }: Imperfections): Parameter[] {
    const { instrumentPhase, hasDark, outlier = -1 } = this.#observed;
    const dimmest = min(this.subject.groups, ({ start }) => Math.abs(start.mean)) ?? 0;
    const isSteady = fading.length === 0 && flicker === 0 && outlier < 0;
    const isSine = !waveform.squares && !waveform.spread;
    const deviations = range(2, this.#freeOrders + 1).flatMap((order) => {
      const sd = waveform.spread?.(order) ?? 0;
      const part = near(0, sd > MIN_HARMONIC_SD ? sd : 0);
      return [part, waveform.isSymmetric ? held(0) : part];
    });
    const ofStack = (stack: StackModel) => [
      ...stack.groups.flatMap(({ start, sds }) => {
        const size = Math.abs(start.mean) + start.amplitude + sds[0];
        const isKnown = stack.ownPhase !== undefined;
        return [
          near(start.mean, size),
          near(start.amplitude, size),
          near(stack.ownPhase ?? start.phase - instrumentPhase, isKnown ? 0 : 1),
          isKnown || isSine ? held(0) : near(MIXING.mean, MIXING.sd),
          near(0, stack.groups.length > 1 ? unevenFading : 0),
        ];
      }),
      ...range(FADING_ORDERS).map((order) => near(0, fading[order] ?? 0)),
      ...stack.bins.map((frames) =>
        near(
          0,
          stack === this.subject && frames.includes(outlier)
            ? OUTLIER_SD
            : flicker / Math.sqrt(frames.length),
        ),
      ),
      ...stack.bins.map((frames) => near(0, jitter / Math.sqrt(frames.length))),
    ];
    return [
      near(0, isSteady ? 0 : dimmest * (hasDark ? STEADY_SHARE : 1)),
      near(instrumentPhase, this.#stacks.some(({ ownPhase }) => ownPhase !== undefined) ? 1 : 0),
      ...(waveform.squares ?? [0, 0, 0].map(held)),
      ...deviations,
      ...this.#stacks.flatMap(ofStack),
    ];
  }

  harmonics(waveform: Waveform, values: Float64Array): Harmonics {
    const count = waveform.squares ? this.harmonicCount : waveform.spread ? this.#freeOrders : 1;
    const spectrum = pooledZeros(2 * count);
    const real = waveform.squares ? squareHarmonics(values.subarray(SQUARES), count) : [1];
    for (let k = 0; k < real.length; k++) spectrum[2 * k] = real[k];
    for (let at = 2; at < 2 * Math.min(count, this.#freeOrders); at++) {
      spectrum[at] += values[DEVIATIONS + at - 2];
    }
    return spectrum;
  }

  /** Each bin's gain, and the part of it that is fading. */
  gains({ bins, shapes, fadingAt, flickerAt }: StackModel, values: Float64Array) {
    const faded = bins.map((_, bin) =>
      Math.exp(
        shapes.reduce((sum, shape, order) => sum + shape[bin] * values[fadingAt + order], 0),
      ),
    );
    return { faded, gains: faded.map((gain, bin) => gain * (1 + values[flickerAt + bin])) };
  }

  /** The most by which a group of the subject's fades faster or slower than the stack. */
  rateSpread(values: Float64Array): number {
    const { groups } = this.subject;
    const middle = sum(groups, ({ at, share }) => share * values[at + RATE]);
    return Math.max(...groups.map(({ at }) => Math.abs(values[at + RATE] - middle)));
  }

  static shared(values: Float64Array): { steadyCounts: number; instrumentPhase: number } {
    return { steadyCounts: values[STEADY], instrumentPhase: values[PHASE] };
  }

  /** The modulation that a sample with no lifetime would have, by the stack of known lifetime, or else 1. */
  depth(values: Float64Array): number {
    const {
      groups: [{ at }],
      ownPhase,
    } = this.reference ?? this.subject;
    if (ownPhase === undefined) return 1;
    return values[at + AMPLITUDE] / (values[at + MEAN] * Math.cos(ownPhase));
  }

  /** The sum of the squares of the modulated signal, in standard deviations of the noise. */
  signalPower(values: Float64Array): number {
    return this.#stacks
      .flatMap(({ groups }) =>
        groups.flatMap(({ at, sds }) => sds.map((sd) => values[at + AMPLITUDE] / sd)),
      )
      .reduce((sum, size) => sum + size ** 2 / 2, 0);
  }

  /** The harmonics' derivatives by the free parameters of the square waves. */
  #bySquares(waveform: Waveform, values: Float64Array, isFree: (index: number) => boolean) {
    const changes: Derivative[] = [];
    for (let index = SQUARES; index < DEVIATIONS; index++) {
      if (!isFree(index)) continue;
      const change = differentiate((at) => this.harmonics(waveform, at), values, index);
      changes.push({ index, change });
    }
    return changes;
  }

  /** The residuals, and their derivatives by the `free` parameters. */
  #evaluate(waveform: Waveform, values: Float64Array, free: readonly number[]) {
    const residuals = pooledZeros(this.#rows);
    const jacobian = pooledZeros(this.#rows * free.length);
    const columns = Array<number>(free.length && this.#size).fill(-1);
    for (let column = 0; column < free.length; column++) columns[free[column]] = column;
    const isFree = (index: number) => index < columns.length && columns[index] >= 0;
    const harmonics = this.harmonics(waveform, values);
    const count = harmonics.length / 2;
    const { steadyCounts, instrumentPhase } = InstrumentModel.shared(values);
    const bySquares = this.#bySquares(waveform, values, isFree);
    const deviations = isFree(DEVIATIONS) ? 2 * Math.min(count, this.#freeOrders) : 0;
    let [row, first, scale] = [0, 0, 0];
    const add = (index: number, slope: number) => {
      if (columns[index] >= 0) jacobian[first + columns[index]] += slope * scale;
    };
    for (const stack of this.#stacks) {
      const { faded, gains } = this.gains(stack, values);
      const [times] = stack.shapes;
      const samplings = stack.sampling.map((sampling, bin) =>
        advanced(sampling, values[stack.jitterAt + bin]),
      );
      // The groups' own rates of fading have a mean of 0, so that the stack's is the field's.
      const meanRate = stack.groups.reduce(
        (sum, { at, share }) => sum + share * values[at + RATE],
        0,
      );
      for (const { at, values: data, sds } of stack.groups) {
        const response = sampleResponse(
          count,
          values[at + OWN_PHASE],
          instrumentPhase,
          values[at + MIXED],
        );
        const spectrum = multiplySpectra(harmonics, response);
        const changes = changesOf(values, at, isFree, { harmonics, bySquares, response, spectrum });
        const byLag = isFree(stack.jitterAt) && byInstrumentPhase(spectrum);
        for (let bin = 0; bin < data.length; bin++, row++) {
          const sampling = samplings[bin];
          const wave = waveformAt(spectrum, sampling);
          const light = values[at + MEAN] - steadyCounts + values[at + AMPLITUDE] * wave;
          const own = 1 + (values[at + RATE] - meanRate) * times[bin];
          const gain = gains[bin] * own;
          residuals[row] = (steadyCounts + gain * light - data[bin]) / sds[bin];
          if (free.length === 0) continue;
          first = row * free.length;
          scale = 1 / sds[bin];
          add(STEADY, 1 - gain);
          add(at + MEAN, gain);
          add(at + AMPLITUDE, gain * wave);
          add(stack.flickerAt + bin, faded[bin] * own * light);
          for (let order = 0; order < FADING_ORDERS; order++) {
            add(stack.fadingAt + order, gain * light * stack.shapes[order][bin]);
          }
          const byRate = gains[bin] * times[bin] * light;
          add(at + RATE, byRate);
          for (const other of stack.groups) add(other.at + RATE, -other.share * byRate);
          const amplitude = gain * values[at + AMPLITUDE];
          if (byLag) add(stack.jitterAt + bin, -amplitude * waveformAt(byLag, sampling));
          for (const { index, change } of changes)
            add(index, amplitude * waveformAt(change, sampling));
          for (let k = 2; k < deviations; k += 2) {
            const [x, y] = [amplitude * response[k], amplitude * response[k + 1]];
            add(DEVIATIONS + k - 2, x * sampling[k] + y * sampling[k + 1]);
            add(DEVIATIONS + k - 1, x * sampling[k + 1] - y * sampling[k]);
          }
        }
      }
    }
    return { residuals, jacobian };
  }
}
