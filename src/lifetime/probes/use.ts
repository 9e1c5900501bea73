// From a probe as it is given to the curve, and the way of fitting, that a measurement needs.
import { Findings } from "../../core/findings.js";
import type { DecayOptions } from "../decays/timing.js";
import { checkProbe } from "./check.js";
import type { Probe, ProbeProtocol } from "./probe.js";
import { curveAt } from "./temperature.js";
import { PROBE_USE_MESSAGES, type ProbeUseFindings } from "./use-messages.js";

interface ProbeUse {
  probe?: Probe;
  temperatureCelsius?: number;
  decay?: DecayOptions;
  frequencyHz?: number;
  force?: boolean;
}

/** Allows for a frequency that was rounded. */
const FREQUENCY_TOLERANCE = 0.01;

function checkMethod(protocol: ProbeProtocol, use: ProbeUse, findings: ProbeUseFindings): void {
  const { frequencyHz, fitAfterPulseSeconds, weighting } = protocol;
  const ratio = (use.frequencyHz ?? NaN) / (frequencyHz ?? NaN);
  const isSame = use.decay ? frequencyHz === undefined : Math.abs(ratio - 1) < FREQUENCY_TOLERANCE;
  const isStated = (frequencyHz ?? fitAfterPulseSeconds ?? weighting) !== undefined;
  if (isStated && !isSame) findings.warn("probe-method-differs", { frequencyHz });
}

function withProtocol(decay: DecayOptions, protocol: ProbeProtocol, findings: ProbeUseFindings) {
  const { weighting, fitAfterPulseSeconds: afterPulseSeconds } = protocol;
  const used = { ...decay };
  if (weighting !== undefined) {
    used.weighting ??= weighting;
    if (used.weighting === weighting) findings.note("probe-weighting", { weighting });
    else findings.warn("probe-weighting-overridden", { weighting });
  }
  if (afterPulseSeconds === undefined) return used;
  const isChosen = decay.fitFromSeconds !== undefined;
  if (!isChosen) used.fitAfterPulseSeconds ??= afterPulseSeconds;
  if (isChosen || used.fitAfterPulseSeconds !== afterPulseSeconds) {
    const name = `decay.${isChosen ? "fitFromSeconds" : "fitAfterPulseSeconds"}`;
    findings.warn("probe-start-overridden", { name, afterPulseSeconds });
  }
  return used;
}

/** The options with the probe's curve at their temperature, and its protocol where they set none. */
export function applyProbe<Options extends ProbeUse>(options: Options) {
  const findings = new Findings(PROBE_USE_MESSAGES, options.force);
  const { decay, temperatureCelsius } = options;
  const given = checkProbe(options.probe);
  const probe = curveAt(given, temperatureCelsius, findings);
  checkMethod(given, options, findings);
  return {
    options: { ...options, probe, ...(decay && { decay: withProtocol(decay, given, findings) }) },
    /** For a result's settings. */
    settings: { probe: given, ...(temperatureCelsius !== undefined && { temperatureCelsius }) },
    findings: findings.list,
  };
}
