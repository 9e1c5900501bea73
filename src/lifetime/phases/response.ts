// What a pixel's least-squares phasor is for each true phase, once harmonics have aliased onto it.
import { dot } from "../../fitting/linear.js";
import type { Sinusoid } from "./steps.js";
import {
  byInstrumentPhase,
  multiplySpectra,
  sampleResponse,
  samplingAt,
  type Harmonics,
} from "./waveforms.js";

type Sums = Record<"a0" | "a1" | "b1", number>;

const TABLE_STEPS = 512;
const PHASE_STEP = 1e-5;
const NEWTON_STEPS = 12;
const MAX_NEWTON_STEP = 0.3;

const turnBetween = (from: number, to: number) =>
  Math.atan2(Math.sin(to - from), Math.cos(to - from));

export class PhaseResponse {
  readonly #harmonics: Harmonics;
  readonly #instrumentPhase: number;
  readonly #sums: Record<keyof Sums, Harmonics>;
  readonly #frames: Harmonics[];

  /** `radians` and the weights have an entry for each used frame. */
  constructor(
    { harmonics, phaseRadians }: { harmonics: Harmonics; phaseRadians: number },
    radians: readonly number[],
    weights: Record<keyof Sums, ArrayLike<number>>,
  ) {
    const count = harmonics.length / 2;
    const [a0, a1, b1] = [weights.a0, weights.a1, weights.b1].map((row) =>
      samplingAt(radians, row, count),
    );
    this.#harmonics = harmonics;
    this.#instrumentPhase = phaseRadians;
    this.#sums = { a0, a1, b1 };
    this.#frames = radians.map((angle) => samplingAt([angle], [1], count));
  }

  #response(phase: number): Harmonics {
    return sampleResponse(this.#harmonics.length / 2, phase, this.#instrumentPhase);
  }

  /** The sums that a sample of this phase gives, for each unit of its amplitude. */
  sumsAt(phase: number): Sums {
    const spectrum = multiplySpectra(this.#harmonics, this.#response(phase));
    const { a0, a1, b1 } = this.#sums;
    return { a0: dot(spectrum, a0), a1: dot(spectrum, a1), b1: dot(spectrum, b1) };
  }

  /** The sample that gives these sums, and the change in its phase for each radian of theirs. */
  invert({ a0, a1, b1 }: Sums): Sinusoid & { slope: number } {
    const seen = Math.atan2(b1, a1);
    const angleAt = (phase: number) => {
      const sums = this.sumsAt(phase);
      return Math.atan2(sums.b1, sums.a1);
    };
    let [phase, slope] = [seen, 1];
    for (let step = 0; step < NEWTON_STEPS; step++) {
      const angle = angleAt(phase);
      slope = Math.abs(PHASE_STEP / turnBetween(angle, angleAt(phase + PHASE_STEP)));
      const change = slope * turnBetween(angle, seen);
      phase += Math.min(Math.max(change, -MAX_NEWTON_STEP), MAX_NEWTON_STEP);
      if (!(Math.abs(change) > PHASE_STEP)) break;
    }
    const unit = this.sumsAt(phase);
    const amplitude = Math.hypot(a1, b1) / Math.hypot(unit.a1, unit.b1);
    return { mean: a0 - amplitude * unit.a0, amplitude, phase, slope };
  }

  /** What each used frame holds of a sample, or what frames at other `radians` would. */
  framesOf({ mean, amplitude, phase }: Sinusoid, radians?: readonly number[]): number[] {
    const spectrum = multiplySpectra(this.#harmonics, this.#response(phase));
    const frames = radians?.map((angle) => samplingAt([angle], [1], spectrum.length / 2));
    return (frames ?? this.#frames).map((sampling) => mean + amplitude * dot(spectrum, sampling));
  }

  /** How each used frame follows its own phase, for each radian. */
  slopesOf({ amplitude, phase }: Sinusoid): number[] {
    const byLag = byInstrumentPhase(multiplySpectra(this.#harmonics, this.#response(phase)));
    return this.#frames.map((sampling) => -amplitude * dot(byLag, sampling));
  }

  /** The squared size, summed over the harmonics, that their parts' `variances` have in a sample. */
  powerOf(variances: Harmonics, phase: number): number {
    const response = this.#response(phase);
    return dot(
      variances,
      response.map((value, at) => value ** 2 + response[at ^ 1] ** 2),
    );
  }

  /** How the sums' angle follows the instrument's phase, and each part of each harmonic. */
  sensitivity(phase: number): { byPhase: number; byHarmonics: Harmonics } {
    const { a1, b1 } = this.sumsAt(phase);
    const across = this.#sums.b1.map(
      (value, at) => (a1 * value - b1 * this.#sums.a1[at]) / (a1 ** 2 + b1 ** 2),
    );
    const response = this.#response(phase);
    const conjugate = response.map((value, at) => (at & 1 ? -value : value));
    return {
      byPhase: dot(byInstrumentPhase(multiplySpectra(this.#harmonics, response)), across),
      byHarmonics: multiplySpectra(conjugate, across),
    };
  }

  /** The table of the kernel `correctPhasors`, or undefined if the phasors are right as they are. */
  table(): Float32Array | undefined {
    const { a1, b1 } = this.sumsAt(0);
    if (this.#harmonics.length === 2 && Math.abs(b1 / a1) < 1e-7) return undefined;
    const table = new Float32Array(4 * (TABLE_STEPS + 1));
    for (let step = 0; step <= TABLE_STEPS; step++) {
      const along = (2 * step) / TABLE_STEPS - 1;
      const seen = Math.atan2(along, 1 - Math.abs(along));
      const found = this.invert({ a0: 0, a1: Math.cos(seen), b1: Math.sin(seen) });
      const [cos, sin] = [Math.cos(found.phase - seen), Math.sin(found.phase - seen)];
      table.set([found.amplitude * cos, found.amplitude * sin, found.slope, -found.mean], 4 * step);
    }
    return table;
  }
}
