import type { Arena } from "../../wasm/arena.js";
import {
  copyCurveIn,
  oxygenFromCurve,
  oxygenLinear,
  oxygenPower,
  oxygenTwoExponential,
  oxygenTwoSite,
  type CubicPiece,
  type OxygenPlanes,
} from "../../wasm/conversion.js";
import { evaluateCurve, monotoneCurve } from "../curve.js";
import { temperatureMissing } from "./use-messages.js";
import {
  isLinear,
  unquenchedSeconds,
  type PowerProbe,
  type Probe,
  type TableProbe,
  type TwoExponentialProbe,
  type TwoSiteProbe,
} from "./probe.js";

const MICROSECONDS = 1e6;

type OxygenAndSlope = [mmhg: number, mmhgPerSecond: number];

/** pO2 over the decay rate in 1/µs, on which a Stern-Volmer probe is a straight line. */
function tableCurve({ points }: TableProbe): CubicPiece[] {
  const overRate = points.map(({ lifetimeSeconds, po2MmHg }) => ({
    x: 1 / (lifetimeSeconds * MICROSECONDS),
    y: po2MmHg,
  }));
  return monotoneCurve(overRate.toSorted((a, b) => a.x - b.x));
}

function twoSite(
  seconds: number,
  { tau0Seconds, fraction, kq1, kq2 }: TwoSiteProbe,
): OxygenAndSlope {
  const [ratio, k1, k2] = [seconds / tau0Seconds, kq1 * tau0Seconds, kq2 * tau0Seconds];
  const b = ratio * (k1 + k2) - fraction * k2 - (1 - fraction) * k1;
  const root = Math.sqrt(b * b + 4 * ratio * k1 * k2 * (1 - ratio));
  // Each form of the quadratic's larger root avoids cancellation on its own side.
  const po2 = b > 0 ? (2 * (1 - ratio)) / (root + b) : (root - b) / (2 * ratio * k1 * k2);
  if (!(ratio > 0 && Number.isFinite(po2))) return [NaN, NaN];
  return [po2, -((1 + k1 * po2) * (1 + k2 * po2)) / (root * tau0Seconds)];
}

function twoExponential(seconds: number, probe: TwoExponentialProbe): OxygenAndSlope {
  if (!(seconds > 0)) return [NaN, NaN];
  const first = probe.a1MmHg * Math.exp(-seconds / probe.t1Seconds);
  const second = probe.a2MmHg * Math.exp(-seconds / probe.t2Seconds);
  return [first + second + probe.y0MmHg, -first / probe.t1Seconds - second / probe.t2Seconds];
}

function power(seconds: number, { a, p, tau0Seconds, kq }: PowerProbe): OxygenAndSlope {
  if (!(seconds > 0)) return [NaN, NaN];
  const rate = 1 / (a * seconds ** p);
  return [(rate - 1 / tau0Seconds) / kq, (-p * rate) / (kq * seconds)];
}

/** For many lifetimes, since a table's curve is made only once. */
export function conversionOf(probe: Probe): (seconds: number) => OxygenAndSlope {
  if (probe.model === "by-temperature") throw temperatureMissing(probe);
  if (isLinear(probe)) {
    const { tau0Seconds, kq } = probe;
    return (seconds) => [(1 / seconds - 1 / tau0Seconds) / kq, -1 / (kq * seconds ** 2)];
  }
  if (probe.model === "two-site") return (seconds) => twoSite(seconds, probe);
  if (probe.model === "two-exponential") return (seconds) => twoExponential(seconds, probe);
  if (probe.model === "power") return (seconds) => power(seconds, probe);
  const curve = tableCurve(probe);
  return (seconds) => {
    const { x: rate, y, slope } = evaluateCurve(curve, 1 / (seconds * MICROSECONDS));
    return [y, (-slope * rate) / seconds];
  };
}

/**
 * Oxygen tension in mmHg. It is negative for a lifetime above τ0, and NaN for one that the probe
 * cannot have. A probe with several temperatures goes through `probeAtTemperature` first.
 *
 * @example
 * oxygenFromLifetime(60e-6, { tau0Seconds: 637e-6, kq: 381 }); // 39.6
 */
export function oxygenFromLifetime(lifetimeSeconds: number, probe: Probe): number {
  return conversionOf(probe)(lifetimeSeconds)[0];
}

/** The derivative of pO2 by lifetime, in mmHg/s. It is negative. */
export function oxygenSlope(lifetimeSeconds: number, probe: Probe): number {
  return conversionOf(probe)(lifetimeSeconds)[1];
}

/** A function that converts whole planes. Their error bars go in as µs and come out as mmHg. */
export function prepareProbe(arena: Arena, probe: Probe): (...planes: OxygenPlanes) => void {
  if (probe.model === "by-temperature") throw temperatureMissing(probe);
  if (probe.model === "power") {
    const unquenched = unquenchedSeconds(probe) * MICROSECONDS;
    const constants = { unquenched, p: probe.p, scale: 1 / (probe.tau0Seconds * probe.kq) };
    return (...planes) => oxygenPower(arena, planes, constants);
  }
  if (isLinear(probe)) {
    const offset = 1 / (probe.tau0Seconds * probe.kq);
    return (...planes) => oxygenLinear(arena, planes, MICROSECONDS / probe.kq, offset);
  }
  if (probe.model === "two-site") {
    const { tau0Seconds, fraction, kq1, kq2 } = probe;
    const constants = {
      tau0: tau0Seconds * MICROSECONDS,
      fraction,
      k1: kq1 * tau0Seconds,
      k2: kq2 * tau0Seconds,
    };
    return (...planes) => oxygenTwoSite(arena, planes, constants);
  }
  if (probe.model === "two-exponential") {
    const [t1, t2] = [probe.t1Seconds * MICROSECONDS, probe.t2Seconds * MICROSECONDS];
    const constants = { a1: probe.a1MmHg, t1, a2: probe.a2MmHg, t2, y0: probe.y0MmHg };
    return (...planes) => oxygenTwoExponential(arena, planes, constants);
  }
  const curve = copyCurveIn(arena, tableCurve(probe));
  return (...planes) => oxygenFromCurve(arena, planes, curve);
}
