import { significant } from "../../core/numbers.js";

/** The Stern-Volmer relation, 1/τ = 1/τ0 + kq · pO2. */
export interface LinearProbe {
  model?: "linear";
  /** The lifetime with no oxygen. */
  tau0Seconds: number;
  /** The quenching constant, in 1/(mmHg s). */
  kq: number;
}

/**
 * Two populations that oxygen quenches at different rates:
 * τ/τ0 = f / (1 + kq1 τ0 pO2) + (1 − f) / (1 + kq2 τ0 pO2).
 */
export interface TwoSiteProbe {
  model: "two-site";
  /** The lifetime with no oxygen. */
  tau0Seconds: number;
  /** The first site's share f, above 0 and at most 1. */
  fraction: number;
  /** The first site's quenching constant, in 1/(mmHg s). */
  kq1: number;
  /** The second site's, in 1/(mmHg s); 0 if oxygen does not reach it. */
  kq2: number;
}

/** The empirical curve pO2 = A1 exp(−τ/t1) + A2 exp(−τ/t2) + y0. */
export interface TwoExponentialProbe {
  model: "two-exponential";
  a1MmHg: number;
  t1Seconds: number;
  a2MmHg: number;
  t2Seconds: number;
  y0MmHg: number;
}

/** The power law pO2 = (1 / (a τ^p) − 1/τ0) / kq, with τ in seconds. */
export interface PowerProbe {
  model: "power";
  a: number;
  p: number;
  /** The value of a τ^p with no oxygen. */
  tau0Seconds: number;
  /** The quenching constant, in 1/(mmHg s). */
  kq: number;
}

/** A lifetime that was measured at a known oxygen tension. */
export interface CalibrationPoint {
  lifetimeSeconds: number;
  po2MmHg: number;
}

/**
 * Measured points, joined by a monotone cubic of pO2 over 1/τ. Beyond either end, the Stern-Volmer
 * line through the last two points goes on.
 */
export interface TableProbe {
  model: "table";
  /** Two or more, in any order. Lifetime must fall as pO2 rises. */
  points: readonly CalibrationPoint[];
}

/** How lifetime depends on oxygen tension at one temperature. */
export type ProbeCurve = LinearProbe | TwoSiteProbe | TwoExponentialProbe | TableProbe | PowerProbe;

/** A calibration for each of several temperatures. `probeAtTemperature` gives the curve at one. */
export interface TemperatureProbe {
  model: "by-temperature";
  calibrations: readonly (ProbeCurve & { temperatureCelsius: number })[];
}

/** How a calibration's lifetimes were measured. A real probe's apparent lifetime depends on it. */
export interface ProbeProtocol {
  /** Decays were fitted from this long after the pulse's end. */
  fitAfterPulseSeconds?: number;
  weighting?: (typeof WEIGHTINGS)[number];
  /** The lifetimes come from phases at this modulation frequency. */
  frequencyHz?: number;
}

/** The calibration that turns a probe's lifetime into oxygen tension. */
export type Probe = ((ProbeCurve & { temperatureCelsius?: number }) | TemperatureProbe) &
  ProbeProtocol;

/** The kinds of calibration. */
export type ProbeModel = NonNullable<ProbeCurve["model"]>;

/** A calibration point, perhaps with its error. */
export interface CalibrationMeasurement extends CalibrationPoint {
  /**
   * Give it for every point or for none. It sets their relative weights; without it, all errors are
   * the same share of the lifetime.
   */
  lifetimeSdSeconds?: number;
  /** Give it for every point or for none. Each temperature gets a curve of its own. */
  temperatureCelsius?: number;
}

export const PROBE_MODELS = ["linear", "two-site", "two-exponential", "table", "power"] as const;

export const WEIGHTINGS = ["noise", "equal"] as const;

export function isLinear(probe: Probe): probe is LinearProbe {
  return probe.model === undefined || probe.model === "linear";
}

/** The lifetime at which the power law gives 0 mmHg. */
export const unquenchedSeconds = ({ a, p, tau0Seconds }: PowerProbe) =>
  (tau0Seconds / a) ** (1 / p);

/** Only the keys that are given. */
export function protocolOf({ fitAfterPulseSeconds, weighting, frequencyHz }: ProbeProtocol) {
  const entries = Object.entries({ fitAfterPulseSeconds, weighting, frequencyHz });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as ProbeProtocol;
}

/** Four significant digits, for messages. */
export const fourDigits = (value: number): number => significant(value, 4);

export const inMicroseconds = (seconds: number): string => `${fourDigits(seconds * 1e6)} µs`;

export const inCelsius = (celsius: number): string => `${fourDigits(celsius)} °C`;

function describeCurve(probe: ProbeCurve): string {
  if (probe.model === "power") {
    const law = `a ${fourDigits(probe.a)}, p ${fourDigits(probe.p)}`;
    return `power law, ${law}, τ0 ${inMicroseconds(probe.tau0Seconds)}, kq ${fourDigits(probe.kq)} /(mmHg s)`;
  }
  if (isLinear(probe)) {
    return `Stern-Volmer, τ0 ${inMicroseconds(probe.tau0Seconds)}, kq ${fourDigits(probe.kq)} /(mmHg s)`;
  }
  if (probe.model === "two-site") {
    const sites = `fraction ${fourDigits(probe.fraction)}, kq ${fourDigits(probe.kq1)} and ${fourDigits(probe.kq2)} /(mmHg s)`;
    return `two-site Stern-Volmer, τ0 ${inMicroseconds(probe.tau0Seconds)}, ${sites}`;
  }
  if (probe.model === "two-exponential") {
    const first = `A1 ${fourDigits(probe.a1MmHg)} mmHg, t1 ${inMicroseconds(probe.t1Seconds)}`;
    const second = `A2 ${fourDigits(probe.a2MmHg)} mmHg, t2 ${inMicroseconds(probe.t2Seconds)}`;
    return `two exponentials, ${first}, ${second}, y0 ${fourDigits(probe.y0MmHg)} mmHg`;
  }
  const tensions = probe.points.map(({ po2MmHg }) => fourDigits(po2MmHg));
  return `a table of ${tensions.length} points from ${Math.min(...tensions)} to ${Math.max(...tensions)} mmHg`;
}

/** The calibration in one line, with units. */
export function describeProbe(probe: Probe): string {
  if (probe.model === "by-temperature") {
    const temperatures = probe.calibrations.map((each) => fourDigits(each.temperatureCelsius));
    return `calibrations at ${temperatures.join(", ")} °C`;
  }
  const { temperatureCelsius: celsius } = probe;
  return `${describeCurve(probe)}${celsius === undefined ? "" : `, at ${inCelsius(celsius)}`}`;
}
