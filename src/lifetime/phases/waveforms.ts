// The harmonics c_k of an instrument: those of its light times those of its gain, with c_1 = 1.
import type { Parameter } from "../../fitting/least-squares.js";
import { pooledZeros } from "../../fitting/pool.js";
import type { AcquisitionOptions } from "../options.js";
import type { WaveformKind } from "../results.js";

/** A family of waveforms, as a prior on the harmonics. */
export interface Waveform {
  kind: WaveformKind;
  probability: number;
  /** Two square waves: the cosine of π times each duty, and the variance of their edges in rad². */
  squares?: readonly [light: Parameter, gain: Parameter, rounding: Parameter];
  /** The standard deviation of each harmonic about those of the squares, or about 0. */
  spread?: (order: number) => number;
  /** A symmetric waveform has real harmonics. */
  isSymmetric: boolean;
}

const duty = (mean: number, sd: number): Parameter => ({
  start: mean,
  lower: -1,
  upper: 1,
  prior: { mean, sd },
});
const rounding = (sd: number): Parameter => ({ start: 0, lower: 0, prior: { mean: 0, sd } });

const SINE: Waveform = { kind: "sine", probability: 0.5, isSymmetric: true };

/** A waveform with a jump has harmonics that fall as 1 / k. */
const ROUGH: Waveform = {
  kind: "irregular",
  probability: 0.02,
  spread: (order) => 0.5 / order,
  isSymmetric: false,
};

/** A pulsed laser and a photon counter, whose bins are the frames. */
const PULSE: Waveform = {
  kind: "pulse",
  probability: 0.01,
  squares: [duty(1, 0), duty(1, 0), rounding(0.03)],
  spread: (order) => 0.03 * order,
  isSymmetric: false,
};

const ANY: readonly Waveform[] = [
  SINE,
  {
    kind: "square",
    probability: 0.15,
    squares: [duty(0, 0), duty(0, 0), rounding(0.01)],
    isSymmetric: true,
  },
  {
    kind: "square",
    probability: 0.1,
    squares: [duty(0.4, 0.4), duty(0, 0.2), rounding(0.01)],
    isSymmetric: true,
  },
  { kind: "smooth", probability: 0.1, spread: (k) => 0.15 * 0.3 ** (k - 2), isSymmetric: true },
  { kind: "smooth", probability: 0.04, spread: (k) => 0.1 * 0.35 ** (k - 2), isSymmetric: false },
  { kind: "irregular", probability: 0.03, spread: (k) => 0.7 / k ** 2, isSymmetric: false },
  // Square waves whose edges differ.
  {
    kind: "square",
    probability: 0.03,
    squares: [duty(0, 0), duty(0, 0), rounding(0.01)],
    spread: (k) => 0.25 / k ** 2,
    isSymmetric: false,
  },
  // A pulsed laser and a gated camera.
  {
    kind: "pulse",
    probability: 0.03,
    squares: [duty(1, 0.03), duty(0, 0.5), rounding(0.01)],
    isSymmetric: true,
  },
  PULSE,
  ROUGH,
];

/** The families that the user allows: the plainest first, and the most flexible last. */
export function waveformsOf(options: AcquisitionOptions): readonly Waveform[] {
  const { waveform = "auto", duty: duties = 0.5 } = options;
  if (waveform === "auto") return ANY;
  if (waveform === "sine") return [SINE];
  if (waveform === "unknown") return [PULSE, { ...ROUGH, probability: 1 }];
  const [light, gain] = (typeof duties === "number" ? [duties, duties] : duties).map((share) =>
    duty(Math.cos(Math.PI * share), 0),
  );
  const squares = [light, gain, rounding(0.003)] as const;
  return [{ kind: "square", probability: 1, squares, isSymmetric: true }];
}

/** c_1 to c_count of two square waves. A duty d gives sin(kπd) / (k sin πd), by Chebyshev's recurrence. */
export function squareHarmonics([light, gain, edges]: Float64Array, count: number): Float64Array {
  const harmonics = pooledZeros(count);
  for (let k = 1, u = 1, lastU = 0, v = 1, lastV = 0; k <= count; k++) {
    harmonics[k - 1] = ((u * v) / (k * k)) * Math.exp((1 - k * k) * edges);
    const nextU = 2 * light * u - lastU;
    const nextV = 2 * gain * v - lastV;
    lastU = u;
    lastV = v;
    u = nextU;
    v = nextV;
  }
  return harmonics;
}

/** Complex numbers for the harmonics from the first on: a real part, then an imaginary part. */
export type Harmonics = Float64Array;

/** A waveform's value where `sampling` takes it. */
export function waveformAt(spectrum: Harmonics, sampling: Harmonics): number {
  let sum = 0;
  for (let at = 0; at < spectrum.length; at += 2) {
    sum += spectrum[at] * sampling[at] + spectrum[at + 1] * sampling[at + 1];
  }
  return sum;
}

/**
 * What a sample does to each harmonic, seen through an instrument's phase φ0:
 * e^(−ikφ0) / (cos φ + ik sin φ), where tan φ = ωτ. That is 1 / (1 + ikωτ), scaled so that the first
 * has size 1. `mixing` is the variance of ln τ among the sample's lifetimes, to first order.
 */
export function sampleResponse(
  count: number,
  phase: number,
  instrumentPhase: number,
  mixing = 0,
): Harmonics {
  const response = pooledZeros(2 * count);
  const [cos, sin] = [Math.cos(phase), Math.sin(phase)];
  const [stepX, stepY] = [Math.cos(instrumentPhase), -Math.sin(instrumentPhase)];
  for (let k = 1, turnX = stepX, turnY = stepY; k <= count; k++) {
    const power = cos * cos + k * k * sin * sin;
    const x = cos / power;
    const y = (-k * sin) / power;
    // With q = ikωτ / (1 + ikωτ), the second derivative by ln τ is q (2q − 1) times the value.
    const qx = -k * sin * y;
    const qy = k * sin * x;
    const mixX = 1 + mixing * (qx * qx - qy * qy - qx / 2);
    const mixY = mixing * (2 * qx * qy - qy / 2);
    const ownX = x * mixX - y * mixY;
    const ownY = x * mixY + y * mixX;
    response[2 * k - 2] = ownX * turnX - ownY * turnY;
    response[2 * k - 1] = ownX * turnY + ownY * turnX;
    const nextX = turnX * stepX - turnY * stepY;
    turnY = turnX * stepY + turnY * stepX;
    turnX = nextX;
  }
  return response;
}

export function multiplySpectra(a: Harmonics, b: Harmonics): Harmonics {
  const product = pooledZeros(Math.min(a.length, b.length));
  for (let at = 0; at < product.length; at += 2) {
    product[at] = a[at] * b[at] - a[at + 1] * b[at + 1];
    product[at + 1] = a[at] * b[at + 1] + a[at + 1] * b[at];
  }
  return product;
}

/** The change in a spectrum for each radian of the instrument's phase: −ik times each harmonic. */
export function byInstrumentPhase(spectrum: Harmonics): Harmonics {
  const change = pooledZeros(spectrum.length);
  for (let at = 0, k = 1; at < spectrum.length; at += 2, k++) {
    change[at] = k * spectrum[at + 1];
    change[at + 1] = -k * spectrum[at];
  }
  return change;
}

/** The sampling that gives a waveform's weighted sum over these phases. */
export function samplingAt(
  radians: readonly number[],
  weights: ArrayLike<number>,
  count: number,
): Harmonics {
  const sampling = pooledZeros(2 * count);
  for (const [frame, angle] of radians.entries()) {
    for (let k = 1; k <= count; k++) {
      sampling[2 * k - 2] += weights[frame] * Math.cos(k * angle);
      sampling[2 * k - 1] -= weights[frame] * Math.sin(k * angle);
    }
  }
  return sampling;
}

/** The sampling at phases that are later by this angle. */
export const advanced = (sampling: Harmonics, radians: number): Harmonics =>
  radians ? multiplySpectra(sampling, sampleResponse(sampling.length / 2, 0, radians)) : sampling;
