// Imperfect instruments, simulated in time with no use of the product's model.
import { mean, range } from "d3-array";
import { randomNormal, randomPoisson } from "d3-random";
import type { Stack } from "../../src/core/images.js";
import { seededUniform } from "../../src/core/random.js";
import type { Scene } from "../../src/lifetime/phantoms/index.js";

const SAMPLES = 720;
const OMEGA = 2 * Math.PI * 1600;

/** A waveform over one period, whose time runs from −½ to ½. */
export type Wave = (time: number) => number;

export const WAVES = {
  sine: (time: number) => 1 + 0.9 * Math.cos(2 * Math.PI * time),
  square:
    (duty = 0.5): Wave =>
    (time) =>
      Math.min(Math.max(0.5 + (duty / 2 - Math.abs(time)) * SAMPLES, 0), 1),
  triangle: (time: number) => 1 - 2 * Math.abs(time),
  sawtooth: (time: number) => 0.5 + time,
  /** A driver that is slower to turn off than on. */
  lagging: (time: number) =>
    Math.abs(time) < 0.25
      ? -Math.expm1(-(time + 0.25) / 0.02)
      : Math.exp(-((time + 0.75) % 1) / 0.07),
  /** An intensifier whose gain is a power of its voltage. */
  cubed: (time: number) => (1.3 + Math.cos(2 * Math.PI * time)) ** 3,
  /** A sine whose troughs are cut off at the lamp's threshold. */
  clipped: (time: number) => Math.max(0.5 + Math.cos(2 * Math.PI * time), 0),
  flash: (time: number) => Math.exp(-((time / 0.01) ** 2)),
};

export interface PhaseInstrument {
  light?: Wave;
  gain?: Wave;
  phasesDegrees: readonly number[];
  /** The phase of its first harmonic. */
  offsetDegrees?: number;
  /** Each frame's brightness, by its time from 0 to 1. */
  fading?: (time: number) => number;
  flicker?: number;
  /** The standard deviation of each frame's phase. */
  jitterDegrees?: number;
  darkCounts?: number;
  /** Counts with no lifetime, in every pixel. */
  promptCounts?: number;
  /** Without it there is no noise. */
  seed?: number;
}

const sampled = (wave: Wave) => {
  const values = range(SAMPLES).map((k) => wave(((k / SAMPLES + 0.5) % 1) - 0.5));
  const average = mean(values)!;
  return values.map((value) => value / average);
};

/** What the instrument reads of a sample with no lifetime, at each delay, with its first harmonic at 0. */
function crossCorrelation({ light = WAVES.sine, gain = WAVES.sine }: PhaseInstrument) {
  const [lights, gains] = [light, gain].map(sampled);
  const values = lights.map(
    (_, delay) =>
      lights.reduce((sum, value, k) => sum + value * gains[(k - delay + SAMPLES) % SAMPLES], 0) /
      SAMPLES,
  );
  const [x, y] = [Math.cos, Math.sin].map((part) =>
    mean(values, (value, k) => value * part((2 * Math.PI * k) / SAMPLES)),
  );
  return { values, ownTurns: Math.atan2(y!, x!) / (2 * Math.PI) };
}

/** A periodic signal after an exponential lag, integrated exactly between its samples. */
function lagged(values: number[], lifetimeSeconds: number): number[] {
  const step = (2 * Math.PI) / SAMPLES / (OMEGA * lifetimeSeconds);
  const [kept, ramp] = [Math.exp(-step), 1 + Math.expm1(-step) / step];
  const run = (start: number) => {
    const out = [start];
    values.forEach((value, k) =>
      out.push(kept * out[k] + (1 - kept) * value + ramp * (values[(k + 1) % SAMPLES] - value)),
    );
    return out;
  };
  return run(run(0)[SAMPLES] / (1 - kept ** SAMPLES));
}

/** The stack that the instrument records of a scene, with shot noise and a read noise of 5 counts. */
export function recordPhases(
  { brightness, lifetimeSeconds }: Scene,
  instrument: PhaseInstrument,
): Stack<Float32Array> {
  const { phasesDegrees, offsetDegrees = 0, fading, flicker = 0, seed } = instrument;
  const { darkCounts = 0, promptCounts = 0, jitterDegrees = 0 } = instrument;
  const jitter = randomNormal.source(seededUniform((seed ?? 0) + 5e6))(0, jitterDegrees);
  const truePhases = phasesDegrees.map((degrees) => degrees + jitter());
  const { values, ownTurns } = crossCorrelation(instrument);
  const atPhases = (curve: number[]) =>
    truePhases.map((degrees) => {
      const at = (((((degrees - offsetDegrees) / 360 + ownTurns) % 1) + 1) % 1) * SAMPLES;
      return curve[Math.floor(at)] * (1 - (at % 1)) + curve[Math.ceil(at) % SAMPLES] * (at % 1);
    });
  const responses = new Map<number, number[]>();
  const responseTo = (seconds: number) => {
    if (!responses.has(seconds)) responses.set(seconds, atPhases(lagged(values, seconds)));
    return responses.get(seconds)!;
  };
  const source = seededUniform(seed ?? 0);
  const [poisson, normal] = [randomPoisson.source(source), randomNormal.source(source)()];
  const frames = phasesDegrees.length;
  const lamp = range(frames).map(
    (frame) => (fading?.(frame / (frames - 1)) ?? 1) * (1 + flicker * normal()),
  );
  const prompt = atPhases(values);
  const pixels = brightness.data.length;
  const data = new Float32Array(pixels * frames);
  for (let pixel = 0; pixel < pixels; pixel++) {
    const response = responseTo(lifetimeSeconds.data[pixel]);
    for (let frame = 0; frame < frames; frame++) {
      const light =
        lamp[frame] * (brightness.data[pixel] * response[frame] + promptCounts * prompt[frame]);
      const counts = light > 100 ? light + Math.sqrt(light) * normal() : poisson(light)();
      data[frame * pixels + pixel] =
        darkCounts + (seed === undefined ? light : counts + 5 * normal());
    }
  }
  return { data, width: brightness.width, height: brightness.height, frames };
}

export interface Counter {
  bins: number;
  binMicroseconds: number;
  /** The excitation over time in µs. The default is a flash at 0. */
  pulse?: (microseconds: number) => number;
  /** Light of 1 µs, as a share of the decay's. */
  prompt?: number;
  /** As a share of the peak. */
  background?: number;
}

/** The expected share of a decay's photons in each bin. `lifetimes` pairs µs with shares of the photons. */
export function countedDecay(counter: Counter, lifetimes: [number, number][]): number[] {
  const { bins, binMicroseconds, pulse, prompt = 0, background = 0 } = counter;
  const fine = 40;
  const step = binMicroseconds / fine;
  const excitation = range(bins * fine).map((k) =>
    pulse ? pulse((k + 0.5) * step) : Number(k === 0),
  );
  const total = excitation.reduce((sum, value) => sum + value);
  const counts = Array<number>(bins).fill(0);
  for (const [microseconds, share] of [...lifetimes, [1, prompt]]) {
    let excited = 0;
    for (const [k, value] of excitation.entries()) {
      excited += (share * value) / total;
      const emitted = excited * -Math.expm1(-step / microseconds);
      counts[Math.floor(k / fine)] += emitted;
      excited -= emitted;
    }
  }
  const peak = Math.max(...counts);
  return counts.map((count) => count + background * peak);
}
