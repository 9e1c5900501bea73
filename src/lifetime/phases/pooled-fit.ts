// The phase and the lifetime of a set of pixels, through the instrument's model.
import { sum } from "d3-array";
import { dot } from "../../fitting/linear.js";
import { measureMisfit, NO_MISFIT } from "../../fitting/misfit.js";
import type { Floats } from "../../wasm/arena.js";
import { byFrame, typicalDark } from "../frames/frames.js";
import { meansOf } from "../frames/groups.js";
import { ROUNDING_SHARE } from "../frames/projection.js";
import type { PooledFit } from "../model.js";
import type { PooledPixels } from "../regions/pooled.js";
import type { PhaseStack } from "./correct.js";
import { emptyState } from "./instrument.js";
import { promptLightTurn, SHORTFALL } from "./modulation.js";
import { meanVariances } from "./observe.js";
import { PhaseResponse } from "./response.js";
import { DEGREE, type Sinusoid } from "./steps.js";

/** Where the reference shows the instrument to vary: its depth, and the variance of its phase. */
export interface InstrumentMaps {
  /** Over the depth of the whole field. */
  relativeDepth?: Floats;
  phaseVariance?: { values: Floats; sharedPixels: number };
}

/** Noise alone reaches this many standard deviations once in 270,000 times. */
const SIGNAL_SIGMAS = 5;

export class PhaseFitter {
  readonly response: PhaseResponse;
  readonly #stack: PhaseStack;
  readonly #rows: Record<"a0" | "a1" | "b1", number[]>;
  readonly #secondsPerTangent: number;
  readonly #hasReference: boolean;
  readonly #harmonicVariances: Float64Array;
  maps: InstrumentMaps = {};
  shortfall = SHORTFALL;

  constructor(stack: PhaseStack, frequencyHz: number, hasReference: boolean) {
    const { weights, frames } = stack.projection;
    const [a0, a1, b1] = [weights.a0, weights.a1, weights.b1].map((row) =>
      frames.used.map((frame) => row[frame]),
    );
    this.#rows = { a0, a1, b1 };
    this.response = new PhaseResponse(stack.instrument, stack.instrument.radians, this.#rows);
    this.#stack = stack;
    const { harmonics, errors } = stack.instrument;
    this.#harmonicVariances = harmonics.map((_, at) =>
      sum(errors, (error) => error.harmonics[at] ** 2),
    );
    this.#secondsPerTangent = 1 / (2 * Math.PI * frequencyHz);
    this.#hasReference = hasReference;
  }

  /** The sample that explains a value for each used frame. */
  sampleOf(means: readonly number[]): Sinusoid & { slope: number } {
    const { a0, a1, b1 } = this.#rows;
    return this.response.invert({ a0: dot(a0, means), a1: dot(a1, means), b1: dot(b1, means) });
  }

  /** What each of the instrument's errors does to a sample's phase. */
  sharedErrors(sample: Sinusoid & { slope: number }): number[] {
    const { bins, gains, mean, errors } = this.#stack.instrument;
    const { a1, b1 } = this.response.sumsAt(sample.phase);
    const light = this.response.framesOf(sample);
    const byJitter = this.response.slopesOf(sample);
    const across = (frame: number) =>
      (a1 * this.#rows.b1[frame] - b1 * this.#rows.a1[frame]) /
      (sample.amplitude * (a1 ** 2 + b1 ** 2));
    const slopes = emptyState(bins.length, mean.harmonics.length / 2);
    for (const [bin, frames] of bins.entries()) {
      slopes.gains[bin] = sum(frames, (frame) => across(frame) * light[frame]) / mean.gains[bin];
      slopes.additions[bin] = sum(frames, (frame) => across(frame) / gains[frame]);
      slopes.jitters[bin] = sum(frames, (frame) => across(frame) * byJitter[frame]);
    }
    const { byPhase, byHarmonics } = this.response.sensitivity(sample.phase);
    slopes.phase[0] = byPhase;
    slopes.harmonics.set(byHarmonics);
    return errors.map((error) => sample.slope * dot(slopes.all, error.all));
  }

  /** The pixels' frames as they were measured, beside the model's. */
  #compare(pooled: PooledPixels) {
    const { projection, instrument, isCorrected } = this.#stack;
    const { gains, steadyCounts } = instrument;
    const scaled = (values: number[], power: number) =>
      values.map((value, frame) => steadyCounts + (value - steadyCounts) * gains[frame] ** power);
    const values = scaled(meansOf(pooled), isCorrected ? 1 : 0);
    const sample = this.sampleOf(scaled(values, -1));
    const fitted = scaled(this.response.framesOf(sample), 1);
    // Where harmonics alias onto one another, the groups leave them open for other lifetimes.
    const open =
      (sample.amplitude ** 2 / 2) * this.response.powerOf(this.#harmonicVariances, sample.phase);
    const sds = meanVariances(projection, pooled, pooled.correlation).map((noise) =>
      Math.sqrt(noise + open),
    );
    const [all, fit, errors] = [values, fitted, sds].map((row) => byFrame(projection.frames, row));
    // The model holds for bins of frames, and claims nothing of the changes within one.
    const residuals = instrument.bins.map(
      (frames) =>
        sum(frames, (frame) => (values[frame] - fitted[frame]) / sds[frame]) /
        Math.sqrt(frames.length),
    );
    const signalPower = sum(sds, (sd) => (sample.amplitude / sd) ** 2 / 2);
    return {
      misfit: measureMisfit({ residuals, signalPower, freedom: residuals.length - 3 }),
      curve: { values: all, fitted: fit, sds: errors },
    };
  }

  /** The variance of the sums' angle, and their squared length over the noise along it. */
  #noiseOf({ pixels, correlation }: PooledPixels, a0: number, a1: number, b1: number) {
    const { projection } = this.#stack;
    const spread = projection.planes.covariance;
    const rounding = ROUNDING_SHARE * (Math.abs(a0) + Math.abs(typicalDark(projection.frames)));
    const variance = (projection.noiseVariance(a0) * correlation) / pixels;
    const across = spread.a1 * b1 ** 2 + spread.b1 * a1 ** 2 - 2 * spread.a1b1 * a1 * b1;
    return {
      angleVariance: (variance * across) / (a1 ** 2 + b1 ** 2) ** 2,
      strength: across / (spread.a1 * spread.b1 - spread.a1b1 ** 2) / (variance + rounding ** 2),
    };
  }

  fit(pooled: PooledPixels): PooledFit {
    const { projection, instrument } = this.#stack;
    const { planes } = projection;
    const { pixels, total } = pooled;
    const { relativeDepth, phaseVariance } = this.maps;
    // With a map of the phase, each pixel has been turned by its own angle since the frames were summed.
    const [a0, a1, b1] = (["a0", "a1", "b1"] as const).map(
      (name) => (phaseVariance ? total(planes[name]) : dot(this.#rows[name], pooled.sums)) / pixels,
    );
    const sample = this.response.invert({ a0, a1, b1 });
    const { misfit, curve } = this.#compare(pooled);
    const shared = this.sharedErrors(sample);
    const { angleVariance, strength } = this.#noiseOf(pooled, a0, a1, b1);
    const fit = { intensity: a0, misfit, curve };
    if (!(strength > SIGNAL_SIGMAS ** 2 && dot(shared, shared) < SIGNAL_SIGMAS ** -1)) {
      const none = { misfit: NO_MISFIT, lifetimeSeconds: NaN };
      return { ...fit, ...none, ownSdSeconds: NaN, sharedErrorsSeconds: [] };
    }
    const local = phaseVariance
      ? total(phaseVariance.values) / pixels / Math.max(1, pixels / phaseVariance.sharedPixels)
      : 0;
    const noise = (angleVariance * misfit.inflation + local) * sample.slope ** 2;
    const depth =
      instrument.depth * (relativeDepth ? total(planes.a0, relativeDepth) / (a0 * pixels) : 1);
    const modulation = sample.amplitude / (sample.mean * depth);
    const phaseSd = Math.sqrt(noise + dot(shared, shared));
    const prompt = this.#hasReference
      ? promptLightTurn(
          projection,
          pooled,
          { phase: sample.phase, modulation, phaseSd },
          this.shortfall,
        )
      : undefined;
    const ownVariance = noise + (prompt?.variance ?? 0);
    const secondsOf = (phase: number) => this.#secondsPerTangent * Math.tan(phase);
    const secondsPerRadian = this.#secondsPerTangent / Math.cos(sample.phase) ** 2;
    return {
      ...fit,
      lifetimeSeconds: secondsOf(sample.phase),
      ownSdSeconds: secondsPerRadian * Math.sqrt(ownVariance),
      sharedErrorsSeconds: shared.map((error) => secondsPerRadian * error),
      phasor: {
        phaseDegrees: sample.phase / DEGREE,
        phaseSeDegrees: Math.sqrt(ownVariance + dot(shared, shared)) / DEGREE,
        modulation,
        modulationLifetimeSeconds: this.#hasReference ? secondsOf(Math.acos(modulation)) : NaN,
      },
      measuredPhaseSeDegrees: phaseSd / DEGREE,
      ...(prompt && { longestLifetimeSeconds: secondsOf(sample.phase + prompt.radians) }),
    };
  }
}
