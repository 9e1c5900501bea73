// A probe's curve at the subject's temperature.
import { least, range } from "d3-array";
import { Findings } from "../../core/findings.js";
import { ZERO_CELSIUS_KELVIN } from "../../core/units.js";
import { badOption } from "../bad-option.js";
import { CELSIUS, checkProbe } from "./check.js";
import { conversionOf } from "./oxygen.js";
import { protocolOf, type Probe, type TemperatureProbe } from "./probe.js";
import { PROBE_USE_MESSAGES, temperatureMissing, type ProbeUseFindings } from "./use-messages.js";

type Calibration = TemperatureProbe["calibrations"][number];

/** A calibration serves this far beyond its own temperature: about 1% of pO2, and a bath's own error. */
const MAX_EXCESS_CELSIUS = 0.5;
/** Up to pure oxygen, and closest together where the curves bend most. */
const TENSIONS_MMHG = range(65).map((step) => 760 * (step / 64) ** 3);

/** ln τ at each of the tensions, by bisection. NaN where the curve does not reach. */
function logLifetimes(curve: Calibration): number[] {
  const convert = conversionOf(curve);
  return TENSIONS_MMHG.map((po2) => {
    let [short, long] = [Math.log(1e-12), 0];
    for (let step = 0; step < 52; step++) {
      const middle = (short + long) / 2;
      if (convert(Math.exp(middle))[0] < po2) long = middle;
      else short = middle;
    }
    return Math.abs(convert(Math.exp(long))[0] - po2) < 1e-6 ? long : NaN;
  });
}

/**
 * At each pO2, ln τ is taken as linear in 1/T, as for a rate that follows Arrhenius' law. Constants
 * are not interpolated, since those of a curved model trade off against each other.
 */
function between(cold: Calibration, warm: Calibration, temperatureCelsius: number): Probe {
  const [from, to, at] = [cold.temperatureCelsius, warm.temperatureCelsius, temperatureCelsius].map(
    (celsius) => 1 / (celsius + ZERO_CELSIUS_KELVIN),
  );
  const share = (at - from) / (to - from);
  const [first, second] = [cold, warm].map(logLifetimes);
  const points = TENSIONS_MMHG.map((po2MmHg, i) => ({
    po2MmHg,
    lifetimeSeconds: Math.exp(first[i] + share * (second[i] - first[i])),
  })).filter(({ lifetimeSeconds }) => lifetimeSeconds > 0);
  return checkProbe({ model: "table", points, temperatureCelsius });
}

/** `probe` has been checked, so its calibrations are by rising temperature. */
export function curveAt(
  probe: Probe,
  celsius: number | undefined,
  findings: ProbeUseFindings,
): Probe {
  if (celsius !== undefined && !(typeof celsius === "number" && CELSIUS[0](celsius))) {
    throw badOption("temperatureCelsius", celsius, `Give a temperature ${CELSIUS[1]}.`);
  }
  if (probe.model !== "by-temperature" && probe.temperatureCelsius === undefined) {
    if (celsius !== undefined) findings.warn("temperature-unused");
    return probe;
  }
  const all = probe.model === "by-temperature" ? probe.calibrations : [probe as Calibration];
  if (celsius === undefined && all.length > 1) throw temperatureMissing(probe as TemperatureProbe);
  const at = celsius ?? all[0].temperatureCelsius;
  const spanOf = (cold: Calibration, warm: Calibration) => ({
    celsius: at,
    fromCelsius: cold.temperatureCelsius,
    toCelsius: warm.temperatureCelsius,
  });
  const distance = ({ temperatureCelsius }: Calibration) => Math.abs(temperatureCelsius - at);
  const nearest = least(all, distance) ?? all[0];
  const next = all.findIndex(({ temperatureCelsius }) => temperatureCelsius > at);
  if (next > 0 && distance(nearest) > 1e-6) {
    findings.note("temperature-interpolated", spanOf(all[next - 1], all[next]));
    return between(all[next - 1], all[next], at);
  }
  if (distance(nearest) > MAX_EXCESS_CELSIUS) {
    findings.refuse("temperature-outside", spanOf(all[0], all[all.length - 1]));
  }
  findings.note("calibration-temperature", { celsius: nearest.temperatureCelsius });
  return nearest;
}

/**
 * The probe's calibration at one temperature, interpolated between its two neighbours. A
 * temperature more than 0.5 °C outside the calibrated ones is refused.
 *
 * @example
 * oxygenFromLifetime(40e-6, probeAtTemperature(probe, 37));
 */
export function probeAtTemperature(probe: Probe, temperatureCelsius: number): Probe {
  const curve = curveAt(checkProbe(probe), temperatureCelsius, new Findings(PROBE_USE_MESSAGES));
  return { ...curve, ...protocolOf(probe) };
}
