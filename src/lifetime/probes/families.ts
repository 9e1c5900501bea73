// The calibration curves that can be fitted, with parameters that suit the optimiser.
import { extent, least, mean } from "d3-array";
import { dot, pseudoInverse, type Values } from "../../fitting/linear.js";
import { conversionOf } from "./oxygen.js";
import { isLinear, type CalibrationPoint, type ProbeCurve, type ProbeModel } from "./probe.js";

export interface Family {
  bounds: readonly (readonly [lower: number, upper: number])[];
  probeAt(parameters: Values): ProbeCurve;
  /** Parameters from which to search. */
  starts: (points: readonly CalibrationPoint[]) => number[][];
}

const FREE = [-Infinity, Infinity] as const;
const LOG_LIFETIME = [Math.log(1e-12), Math.log(0.5)] as const;

/** The logarithms of τ0 and kq, roughly. */
function sternVolmerStart(points: readonly CalibrationPoint[]): [number, number] {
  const [slowest = 1, fastest = 1] = extent(points, (point) => 1 / point.lifetimeSeconds);
  const [lowest = 0, highest = 1] = extent(points, (point) => point.po2MmHg);
  const kq = (fastest - slowest) / (highest - lowest);
  return [-Math.log(Math.max(slowest - kq * lowest, slowest / 10)), Math.log(kq)];
}

/** For each pair of time constants on a grid the rest is linear. This keeps the best for each slow one. */
function twoExponentialStarts(points: readonly CalibrationPoint[]): number[][] {
  const typical = Math.exp(mean(points, (point) => Math.log(point.lifetimeSeconds)) ?? 0);
  const tensions = points.map((point) => point.po2MmHg);
  const solve = (t1: number, t2: number) => {
    const shapes = [t1, t2, Infinity].map((t) =>
      points.map((point) => Math.exp(-point.lifetimeSeconds / t)),
    );
    const [a1, a2, y0] = (pseudoInverse(shapes) ?? []).map((row) => dot(row, tensions));
    if (!(a1 > 0 && a2 > 0)) return [];
    const misfit = mean(
      tensions,
      (po2, i) => (a1 * shapes[0][i] + a2 * shapes[1][i] + y0 - po2) ** 2,
    );
    return [{ misfit, parameters: [...[a1, t1, a2, t2].map(Math.log), y0 / 100] }];
  };
  return [0.4, 0.8, 1.5, 3, 6].flatMap((slow) => {
    const trials = [2, 3, 4.5, 7, 10, 15, 25, 40].flatMap((ratio) =>
      solve(slow * typical, (slow * typical) / ratio),
    );
    const best = least(trials, ({ misfit }) => misfit);
    return best ? [best.parameters] : [];
  });
}

export const FAMILIES: Record<Exclude<ProbeModel, "table">, Family> = {
  linear: {
    bounds: [LOG_LIFETIME, FREE],
    probeAt: ([tau0, kq]) => ({ model: "linear", tau0Seconds: Math.exp(tau0), kq: Math.exp(kq) }),
    starts: (points) => [sternVolmerStart(points)],
  },
  "two-site": {
    bounds: [LOG_LIFETIME, FREE, [0.01, 1], [0, 1]],
    probeAt: ([tau0, kq1, fraction, ratio]) => ({
      model: "two-site",
      tau0Seconds: Math.exp(tau0),
      fraction,
      kq1: Math.exp(kq1),
      kq2: ratio * Math.exp(kq1),
    }),
    starts(points) {
      const [tau0, kq] = sternVolmerStart(points);
      return [0.3, 0.6, 0.9].map((fraction) => [tau0, kq + 1, fraction, 0.1]);
    },
  },
  "two-exponential": {
    bounds: [FREE, LOG_LIFETIME, FREE, LOG_LIFETIME, FREE],
    probeAt: ([a1, t1, a2, t2, y0]) => ({
      model: "two-exponential",
      a1MmHg: Math.exp(a1),
      t1Seconds: Math.exp(t1),
      a2MmHg: Math.exp(a2),
      t2Seconds: Math.exp(t2),
      y0MmHg: 100 * y0,
    }),
    starts: twoExponentialStarts,
  },
  // Only a kq, τ0 / a and p shape the curve. So τ0 is taken to be the lifetime with no oxygen, which sets a.
  power: {
    bounds: [LOG_LIFETIME, FREE, [0.1, 10]],
    probeAt: ([tau0, kq, p]) => ({
      model: "power",
      a: Math.exp((1 - p) * tau0),
      p,
      tau0Seconds: Math.exp(tau0),
      kq: Math.exp(kq),
    }),
    starts: (points) => [[...sternVolmerStart(points), 1]],
  },
};

/** The lifetime that the probe has at this point's pO2. */
export function predictedLifetime(
  { po2MmHg, lifetimeSeconds }: CalibrationPoint,
  probe: ProbeCurve,
): number {
  if (isLinear(probe)) return 1 / (1 / probe.tau0Seconds + probe.kq * po2MmHg);
  if (probe.model === "two-site") {
    const site = (kq: number) => 1 / (1 / probe.tau0Seconds + kq * po2MmHg);
    return probe.fraction * site(probe.kq1) + (1 - probe.fraction) * site(probe.kq2);
  }
  if (probe.model === "power") {
    return (probe.a * (1 / probe.tau0Seconds + probe.kq * po2MmHg)) ** (-1 / probe.p);
  }
  const convert = conversionOf(probe);
  let seconds = lifetimeSeconds;
  for (let step = 0; step < 30; step++) {
    const [read, slope] = convert(seconds);
    const change = (po2MmHg - read) / slope;
    seconds = Math.max(seconds + change, seconds / 2);
    if (Math.abs(change) < 1e-13 * seconds) return seconds;
  }
  return NaN;
}
