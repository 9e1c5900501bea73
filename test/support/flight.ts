// Time-of-flight curves as a photon counter records them, from the tests' own series solution.
import { max, range, sum } from "d3-array";
import { randomPoisson } from "d3-random";
import { seededUniform } from "../../src/core/random.js";
import type { Curves, FlatGeometry, InstrumentResponse } from "../../src/index.js";
import { boxExitance } from "./exact-curves.js";
import { TISSUE } from "./forward.js";

/** A pulse's shape, by the time in ns since its peak. */
export type Pulse = (ns: number) => number;

const gaussian = (widthNs: number) => (ns: number) =>
  Math.exp(-0.5 * ((2.355 * ns) / widthNs) ** 2);

export const PULSES = {
  narrow: gaussian(0.08),
  wide: gaussian(0.3),
  "with a tail": (ns) =>
    ns < 0 ? gaussian(0.1)(ns) : 0.9 * Math.exp(-ns / 0.08) + 0.1 * Math.exp(-ns / 0.35),
  "with an echo": (ns) => gaussian(0.12)(ns) + 0.04 * gaussian(0.15)(ns - 0.8),
  "flat-topped": (ns) => Math.exp(-((ns / 0.11) ** 4)),
} satisfies Record<string, Pulse>;

export interface Flight extends Omit<FlatGeometry, "index"> {
  mua?: number;
  musp?: number;
  pulse?: Pulse;
  pulseAtNs?: number;
  binNs?: number;
  recordNs?: number;
  /** In each curve. Without a `seed`, there is no noise. */
  photons?: number;
  seed?: number;
  /** A share of each curve's peak, and what the instrument does about it. */
  background?: number;
  subtracts?: "nothing" | "background" | "background, then clips";
  /** A share of each curve's photons, and whether it is delayed by its way through the air. */
  leak?: number;
  leakFlies?: boolean;
  /** How much later the curves' clock reads than the response's. */
  driftNs?: number;
  responsePhotons?: number;
}

const STEP_NS = 0.005;
/** Light in a half space never reaches this depth. */
const DEEP_MM = 110;

function diffuseLight(flight: Flight, count: number): number[][] {
  const { mua = 0.01, musp = 1, thicknessMm = DEEP_MM, transmission, distancesMm } = flight;
  const across = boxExitance([thicknessMm], { ...TISSUE, mua, musp }, 0.02);
  const spreadAt = (ns: number) => (ns * 299.792458) / TISSUE.n / (3 * (mua + musp));
  const times = range(count).map((i) => i * STEP_NS);
  const inDepth = times.map((ns) =>
    ns < 0.02 ? 0 : Math.max(across([0], [transmission ? thicknessMm : 0], ns), 0),
  );
  return distancesMm.map((mm) =>
    times.map(
      (ns, i) =>
        inDepth[i] && (inDepth[i] * Math.exp(-(mm ** 2) / (4 * spreadAt(ns)))) / spreadAt(ns),
    ),
  );
}

export function recordFlight(flight: Flight): {
  geometry: FlatGeometry;
  curves: Curves;
  irf: InstrumentResponse;
} {
  const { distancesMm, thicknessMm, transmission, pulse = PULSES.narrow, pulseAtNs = 0.7 } = flight;
  const {
    binNs = 0.025,
    recordNs = 5,
    photons = 1e6,
    seed,
    background = 0,
    leak = 0,
    driftNs = 0,
  } = flight;
  const [bins, fine] = [Math.round(recordNs / binNs), Math.round(binNs / STEP_NS)];
  const pulseFrom = (ns: number) => range(bins * fine).map((i) => pulse((i + 0.5) * STEP_NS - ns));
  const poisson = seed === undefined ? undefined : randomPoisson.source(seededUniform(seed));
  const count = (light: number[], total: number, share: number, subtracts = "nothing") => {
    const binned = range(bins).map((bin) => sum(light.slice(bin * fine, (bin + 1) * fine)));
    const scale = total / sum(binned);
    const level = share * scale * max(binned)!;
    return binned.map((value) => {
      const counts = poisson?.(scale * value + level)() ?? scale * value + level;
      if (subtracts === "nothing") return counts;
      return subtracts === "background" ? counts - level : Math.max(counts - level, 0);
    });
  };
  const sent = pulseFrom(pulseAtNs + driftNs);
  const lit = range(sent.length).filter((i) => sent[i] > 1e-7);
  const values = diffuseLight(flight, sent.length).flatMap((light, column) => {
    const blurred = sent.map((_, i) =>
      lit.reduce((total, k) => (k <= i ? total + sent[k] * light[i - k] : total), 0),
    );
    const leaked = pulseFrom(
      pulseAtNs + driftNs + (flight.leakFlies ? distancesMm[column] / 299.7 : 0),
    );
    const scale = (leak * sum(blurred)) / sum(leaked);
    return count(
      blurred.map((value, i) => value + scale * leaked[i]),
      photons,
      background,
      flight.subtracts,
    );
  });
  const timesNs = Float64Array.from(range(bins), (bin) => (bin + 0.5) * binNs);
  const pairs = distancesMm.map((_, column) => ({ source: 1, detector: column + 1 }));
  const response = count(pulseFrom(pulseAtNs), flight.responsePhotons ?? 1e7, background / 50);
  return {
    geometry: { distancesMm, index: TISSUE.n, thicknessMm, transmission },
    curves: { timesNs, pairs, values: Float64Array.from(values) },
    irf: { timesNs, values: Float64Array.from(response) },
  };
}
