// What applying a probe finds. The words for fitting one are apart, so that maps do not bundle them.
import { LumitauError } from "../../core/errors.js";
import { findingIn, type Findings } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { formatTime } from "../wording.js";
import { inCelsius, fourDigits, type TemperatureProbe } from "./probe.js";

type Span = Record<"fromCelsius" | "toCelsius", number>;
type AtSpan = Span & { celsius: number };

const temperature = option("temperatureCelsius");

const span = ({ fromCelsius, toCelsius }: Span) =>
  fromCelsius === toCelsius
    ? `at ${inCelsius(toCelsius)}`
    : `from ${fourDigits(fromCelsius)} to ${inCelsius(toCelsius)}`;

export const PROBE_USE_MESSAGES = {
  "temperature-missing": (v: Span) =>
    words`The probe is calibrated ${span(v)}. Give the subject's ${temperature}.`,
  "temperature-outside": (v: AtSpan) =>
    words`${temperature} is ${inCelsius(v.celsius)}, but the probe is calibrated only ${span(v)}, and is not extrapolated. The nearest calibration may not hold.`,
  "temperature-unused": () =>
    words`${temperature} has no effect, since the probe has only one calibration.`,
  "temperature-interpolated": (v: AtSpan) =>
    `The probe's calibration at ${inCelsius(v.celsius)} is interpolated between those at ${fourDigits(v.fromCelsius)} and ${inCelsius(v.toCelsius)}.`,
  "calibration-temperature": (v: { celsius: number }) =>
    `The probe's calibration at ${inCelsius(v.celsius)} is used.`,
  "probe-weighting": (v: { weighting: string }) =>
    `The weighting is ${v.weighting}, as in the probe's calibration.`,
  "probe-weighting-overridden": (v: { weighting: string }) =>
    words`${option("decay.weighting")} overrides the ${v.weighting} weighting of the probe's calibration, which may then not hold.`,
  "probe-start-overridden": (v: { name: string; afterPulseSeconds: number }) =>
    words`${option(v.name)} overrides the start of the probe's calibration, ${formatTime(v.afterPulseSeconds)} after the pulse, which may then not hold.`,
  "probe-method-differs": (v: { frequencyHz?: number }) =>
    `The probe was calibrated ${v.frequencyHz === undefined ? "on decays" : `by phases at ${fourDigits(v.frequencyHz)} Hz`}, unlike this measurement. That holds only if its decay is one exponential.`,
};

export type ProbeUseFindings = Findings<typeof PROBE_USE_MESSAGES>;

export function temperatureMissing({ calibrations }: TemperatureProbe): LumitauError {
  const all = calibrations.map(({ temperatureCelsius }) => temperatureCelsius);
  const values = { fromCelsius: Math.min(...all), toCelsius: Math.max(...all) };
  const finding = findingIn(PROBE_USE_MESSAGES, "error", ["temperature-missing", values]);
  return new LumitauError("invalid-option", finding);
}
