// The model of a phase-stepped instrument. In frame n, a group of pixels has the mean
//   B + g_n (a − B + b Σ_k Re[c_k e^(ik(θ_n − φ0)) / (cos φ + ik sin φ)]).
// a, b and φ are the group's own. The gain g_n, which is fading times flicker, is the stack's. The
// harmonics c_k, the phase φ0 and the steady counts B are shared with the reference.
import { mean, min, range, sort } from "d3-array";
import { differentiate, type Parameter, type Problem } from "../../fitting/least-squares.js";
import { dot } from "../../fitting/linear.js";
import type { GroupedFrames } from "../results.js";
import { sinusoidOf } from "./steps.js";
import {
  byInstrumentPhase,
  multiplySpectra,
  sampleResponse,
  samplingAt,
  squareHarmonics,
  type Spectrum,
  type Waveform,
} from "./waveforms.js";

/** What one candidate allows the instrument to do. Its priors are standard deviations. */
export interface Imperfections {
  waveform: Waveform;
  /** Of the log gain's Legendre coefficients over the time of the stack. */
  fading: readonly number[];
  /** Of each frame's gain. */
  flicker: number;
}

/** The stacks that one instrument took. */
export interface Observations {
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

/** More frames than this are averaged in order of phase, which bounds the cost of a fit. */
const MAX_BINS = 32;
/** Harmonics are modelled this far past the number of bins, since those alias onto the first. */
const HARMONICS_A_BIN = 3;
/** A harmonic whose prior is narrower than this is held. */
const MIN_HARMONIC_SD = 2e-4;
/** The variance of ln τ within a group. */
const MIXING = { mean: 0.05, sd: 0.15 };
/** Steady counts, as a share of the dimmest group's mean, where `dark` was given. */
const STEADY_SHARE = 0.2;
const OUTLIER_SD = 0.5;
export const FADING_ORDERS = 4;

/** Legendre's polynomials of orders 1 to 4. */
export function fadingShapes(time: number): number[] {
  const square = time * time;
  const fourth = (35 * square * square - 30 * square + 3) / 8;
  return [time, (3 * square - 1) / 2, (time * (5 * square - 3)) / 2, fourth];
}

/** The frames that each of the fit's data points averages. */
function binsOf(radians: readonly number[]): number[][] {
  if (radians.length <= MAX_BINS) return radians.map((_, frame) => [frame]);
  const turns = radians.map((angle) => (((angle / (2 * Math.PI) + 1e-9) % 1) + 1) % 1);
  const order = sort(radians.keys(), (frame) => turns[frame].toFixed(6));
  const edge = (bin: number) => Math.round((bin * order.length) / MAX_BINS);
  return range(MAX_BINS).map((bin) => order.slice(edge(bin), edge(bin + 1)));
}

const held = (value: number): Parameter => ({ start: value, prior: { mean: value, sd: 0 } });
const near = (value: number, sd: number): Parameter => ({
  start: value,
  prior: { mean: value, sd },
});

/** One stack, binned, with the place of each of its parameters. */
interface StackModel {
  bins: number[][];
  sampling: Spectrum[];
  shapes: number[][];
  groups: { at: number; values: number[]; sds: number[]; start: ReturnType<typeof sinusoidOf> }[];
  fadingAt: number;
  flickerAt: number;
  ownPhase?: number;
}

// The places of the shared parameters. Each harmonic's deviation follows, and then the stacks' own.
const [STEADY, PHASE, SQUARES, DEVIATIONS] = [0, 1, 2, 5];

export class InstrumentModel {
  readonly harmonicCount: number;
  readonly subject: StackModel;
  readonly reference: StackModel | undefined;
  readonly #observed: Observations;
  readonly #stacks: StackModel[];
  /** Harmonics from the second to this one may deviate from their family's. */
  readonly #freeOrders: number;
  readonly #rows: number;
  #size: number;

  /** `noiseScale` multiplies every variance. */
  constructor(observed: Observations, noiseScale = 1) {
    const { subject, reference, radians = subject.radians } = observed;
    const bins = Math.min(MAX_BINS, subject.radians.length);
    this.harmonicCount = HARMONICS_A_BIN * Math.max(bins, 8);
    this.#freeOrders = Math.min(bins + 1, MAX_BINS / 2);
    this.#observed = observed;
    this.#size = DEVIATIONS + 2 * (this.#freeOrders - 1);
    this.subject = this.#addStack(subject, radians, noiseScale);
    this.reference = reference && this.#addStack(reference, reference.radians, noiseScale);
    this.#stacks = [this.subject, ...(this.reference ? [this.reference] : [])];
    this.#rows = this.#stacks.reduce((sum, each) => sum + each.bins.length * each.groups.length, 0);
  }

  #addStack(
    data: GroupedFrames & { phase?: number },
    radians: readonly number[],
    noiseScale: number,
  ): StackModel {
    const bins = binsOf(data.radians);
    const binned = (valueOf: (frame: number) => number) =>
      bins.map((frames) => mean(frames, valueOf) ?? NaN);
    const reserve = (count: number) => (this.#size += count) - count;
    const shapes = data.times.map(fadingShapes);
    return {
      bins,
      sampling: bins.map((frames) =>
        samplingAt(
          frames.map((frame) => radians[frame]),
          frames.map(() => 1 / frames.length),
          this.harmonicCount,
        ),
      ),
      shapes: range(FADING_ORDERS).map((order) => binned((frame) => shapes[frame][order])),
      groups: data.groups.map(({ means, variances }) => ({
        at: reserve(4),
        values: binned((frame) => means[frame]),
        sds: binned((frame) => noiseScale * variances[frame]).map((variance, bin) =>
          Math.sqrt(variance / bins[bin].length),
        ),
        start: sinusoidOf(radians, means),
      })),
      fadingAt: reserve(FADING_ORDERS),
      flickerAt: reserve(bins.length),
      ownPhase: data.phase,
    };
  }

  /** The problem of fitting one candidate. It starts from the `earlier` values, if there are any. */
  problem(allowed: Imperfections, earlier?: { values: Float64Array; waveform: Waveform }): Problem {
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

  #parameters({ waveform, fading, flicker }: Imperfections): Parameter[] {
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
    ];
    return [
      near(0, isSteady ? 0 : dimmest * (hasDark ? STEADY_SHARE : 1)),
      near(instrumentPhase, this.#stacks.some(({ ownPhase }) => ownPhase !== undefined) ? 1 : 0),
      ...(waveform.squares ?? [0, 0, 0].map(held)),
      ...deviations,
      ...this.#stacks.flatMap(ofStack),
    ];
  }

  harmonics(waveform: Waveform, values: Float64Array): Spectrum {
    const count = waveform.squares ? this.harmonicCount : waveform.spread ? this.#freeOrders : 1;
    const spectrum = new Float64Array(2 * count);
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

  static shared(values: Float64Array): { steadyCounts: number; instrumentPhase: number } {
    return { steadyCounts: values[STEADY], instrumentPhase: values[PHASE] };
  }

  /** The sum of the squares of the modulated signal, in standard deviations of the noise. */
  signalPower(values: Float64Array): number {
    return this.#stacks
      .flatMap(({ groups }) =>
        groups.flatMap(({ at, sds }) => sds.map((sd) => values[at + 1] / sd)),
      )
      .reduce((sum, size) => sum + size ** 2 / 2, 0);
  }

  #evaluate(waveform: Waveform, values: Float64Array, free: readonly number[]) {
    const residuals = new Float64Array(this.#rows);
    const jacobian = new Float64Array(this.#rows * free.length);
    const columns = new Int32Array(this.#size).fill(-1);
    free.forEach((index, column) => (columns[index] = column));
    const harmonics = this.harmonics(waveform, values);
    const count = harmonics.length / 2;
    const { steadyCounts, instrumentPhase } = InstrumentModel.shared(values);
    const bySquares = range(SQUARES, DEVIATIONS)
      .filter((index) => columns[index] >= 0)
      .map((index) => {
        const change = differentiate((at) => this.harmonics(waveform, at), values, index);
        return { index, change };
      });
    let row = 0;
    for (const stack of this.#stacks) {
      const { faded, gains } = this.gains(stack, values);
      for (const { at, values: data, sds } of stack.groups) {
        const own = values.slice(at, at + 4);
        const responseAt = (p: Float64Array) => sampleResponse(count, p[2], instrumentPhase, p[3]);
        const response = responseAt(own);
        const spectrum = multiplySpectra(harmonics, response);
        const changes =
          free.length === 0
            ? []
            : [
                { index: PHASE, change: byInstrumentPhase(spectrum) },
                ...[2, 3].map((part) => ({
                  index: at + part,
                  change: multiplySpectra(harmonics, differentiate(responseAt, own, part)),
                })),
                ...bySquares.map((each) => ({
                  ...each,
                  change: multiplySpectra(each.change, response),
                })),
              ];
        for (let bin = 0; bin < data.length; bin++, row++) {
          const sampling = stack.sampling[bin];
          const wave = dot(spectrum, sampling);
          const light = own[0] - steadyCounts + own[1] * wave;
          residuals[row] = (steadyCounts + gains[bin] * light - data[bin]) / sds[bin];
          if (free.length === 0) continue;
          const first = row * free.length;
          const set = (index: number, slope: number) => {
            if (columns[index] >= 0) jacobian[first + columns[index]] = slope / sds[bin];
          };
          const amplitude = gains[bin] * own[1];
          set(STEADY, 1 - gains[bin]);
          set(at, gains[bin]);
          set(at + 1, gains[bin] * wave);
          set(stack.flickerAt + bin, faded[bin] * light);
          for (let order = 0; order < FADING_ORDERS; order++) {
            set(stack.fadingAt + order, gains[bin] * light * stack.shapes[order][bin]);
          }
          for (const { index, change } of changes) set(index, amplitude * dot(change, sampling));
          for (let k = 2; k < 2 * Math.min(count, this.#freeOrders); k += 2) {
            const [x, y] = [amplitude * response[k], amplitude * response[k + 1]];
            set(DEVIATIONS + k - 2, x * sampling[k] + y * sampling[k + 1]);
            set(DEVIATIONS + k - 1, x * sampling[k + 1] - y * sampling[k]);
          }
        }
      }
    }
    return { residuals, jacobian };
  }
}
