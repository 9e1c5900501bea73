// Counted decays behind a pulse, by plain sums on a fine grid of time.
import { range, sum } from "d3-array";
import { randomPoisson } from "d3-random";
import { seededUniform } from "../../src/core/random.js";

export const NS = 1e-9;
/** Samples in each bin. */
const FINE = 16;

const gaussian = (ns: number, widthNs: number) => Math.exp(-4 * Math.LN2 * (ns / widthNs) ** 2);

/** Each takes the time from its middle, and its width. */
export const RESPONSES = {
  gaussian,
  "with a tail": (ns, widthNs) =>
    gaussian(ns, widthNs) +
    (0.08 * Math.exp(-ns / (2.5 * widthNs))) / (1 + Math.exp((-8 * ns) / widthNs)),
  "with an afterpulse": (ns, widthNs) =>
    gaussian(ns, widthNs) + 0.03 * gaussian(ns - 6 * widthNs, 1.5 * widthNs),
  "flat-topped": (ns, widthNs) => Math.exp(-(((2 * ns) / widthNs) ** 8)),
} satisfies Record<string, (ns: number, widthNs: number) => number>;

export const COUNTER = {
  bins: 256,
  periodNs: 12.5,
  /** The share of the period that the bins cover. */
  coverage: 1,
  pulse: "gaussian" as keyof typeof RESPONSES,
  pulseAtNs: 1.5,
  widthNs: 0.2,
  /** Of the decays against the response. */
  driftNs: 0,
  stretch: 1,
  /** Shares of the photons. */
  background: 0,
  prompt: 0,
  responsePhotons: 1e6,
  responseBinsPerBin: 1,
  seed: 1 as number | undefined,
};

export type Counter = Partial<typeof COUNTER>;

export function counter(changes: Counter = {}) {
  const settings = { ...COUNTER, ...changes };
  const { bins, periodNs, coverage, widthNs, pulseAtNs, seed } = settings;
  const binNs = (coverage * periodNs) / bins;
  const samples = Math.round(periodNs / (binNs / FINE));
  const stepNs = periodNs / samples;
  const poisson = seed === undefined ? undefined : randomPoisson.source(seededUniform(seed));
  const count = (expected: number) => (poisson ? poisson(Math.max(expected, 0))() : expected);

  const pulseAt = (ns: number, width = widthNs) => {
    const light = range(samples).map((i) =>
      sum([-1, 0, 1], (lap) =>
        RESPONSES[settings.pulse]((i + 0.5) * stepNs - ns + lap * periodNs, width),
      ),
    );
    const total = sum(light);
    return light.map((value) => value / total);
  };
  const binned = (light: number[], length = FINE) =>
    range(0, bins * FINE, length).map((from) => sum(light.slice(from, from + length)));
  const pulse = pulseAt(pulseAtNs + settings.driftNs, settings.stretch * widthNs);
  const known = new Map<number, number[]>();
  /** The share of a decay's photons in each bin, once the pulses have reached their steady state. */
  const shapeOf = (lifetimeNs: number) => {
    if (known.has(lifetimeNs)) return known.get(lifetimeNs)!;
    const kept = Math.exp(-stepNs / lifetimeNs);
    let excited = pulse.reduce((level, value) => kept * level + value * Math.sqrt(kept), 0);
    excited /= 1 - kept ** samples;
    const light = pulse.map((value) => {
      const before = excited;
      excited = kept * before + value * Math.sqrt(kept);
      return before + value - excited;
    });
    known.set(lifetimeNs, binned(light));
    return known.get(lifetimeNs)!;
  };
  const promptShape = binned(pulse);
  /** One decay, from each lifetime with its photons. */
  const record = (parts: [lifetimeNs: number, photons: number][]) => {
    const photons = sum(parts, ([, each]) => each);
    const shapes = parts.map(([lifetimeNs]) => shapeOf(lifetimeNs));
    return range(bins).map((bin) => {
      const other = photons * (settings.background / bins + settings.prompt * promptShape[bin]);
      return count(parts.reduce((total, [, each], i) => total + each * shapes[i][bin], other));
    });
  };
  const { responsePhotons, responseBinsPerBin: finer } = settings;
  return {
    record,
    decay: { binWidthSeconds: binNs * NS, periodSeconds: periodNs * NS },
    irf: {
      values: binned(pulseAt(pulseAtNs), FINE / finer).map((share) =>
        count(responsePhotons * (share + settings.background / bins / finer)),
      ),
      binWidthSeconds: (binNs * NS) / finer,
    },
    stackOf: (side: number, partsAt: (x: number, y: number) => Parameters<typeof record>[0]) => {
      const data = new (poisson ? Uint16Array : Float32Array)(side * side * bins);
      for (const pixel of range(side * side)) {
        const values = record(partsAt(pixel % side, Math.floor(pixel / side)));
        values.forEach((value, bin) => (data[bin * side * side + pixel] = value));
      }
      return { data, width: side, height: side, frames: bins };
    },
  };
}

/** The short component's share at each pixel of a 64×64 field: a ramp, a disc and a thin line. */
export function shareAt(x: number, y: number): number {
  if (Math.hypot(x - 20, y - 40) < 11) return 0.75;
  return x >= 44 && x < 47 ? 0.1 : 0.25 + (0.25 * y) / 63;
}
