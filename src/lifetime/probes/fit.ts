import { greatest, mean, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { about, type Remarks } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import { option, words, type Message } from "../../core/message.js";
import { judge } from "../../fitting/misfit.js";
import { requireChoice } from "../bad-option.js";
import { checkPoints, checkProbe } from "./check.js";
import {
  chooseCurve,
  countTensions,
  fitCurve,
  isClearlyBetter,
  standardErrorsOf,
  type FittedProbeModel,
  type Points,
} from "./choose.js";
import { FAMILIES, predictedLifetime } from "./families.js";
import { PROBE_MESSAGES, type ProbeFindings } from "./messages.js";
import { oxygenFromLifetime } from "./oxygen.js";
import { averageRepeats, byTemperature, fallingPoints, MAX_DRIFT_CELSIUS } from "./pool.js";
import {
  inCelsius,
  PROBE_MODELS,
  protocolOf,
  type CalibrationMeasurement,
  type CalibrationPoint,
  type Probe,
  type ProbeCurve,
  type ProbeModel,
  type ProbeProtocol,
} from "./probe.js";

/** The settings of `fitProbe`. The protocol that made the lifetimes is recorded in the probe. */
export interface ProbeFitOptions extends ProbeProtocol {
  /** The default, `auto`, takes the linear model unless a curved one fits clearly better. */
  model?: ProbeModel | "auto" | undefined;
  /** Turns refusals into warnings. */
  force?: boolean | undefined;
}

/** One measurement beside the fitted curve. */
export interface ProbeResidual extends CalibrationPoint {
  /** The curve's lifetime at this pO2. */
  fittedLifetimeSeconds: number;
  /** The pO2 that the curve reads from this lifetime, less the known one. */
  errorMmHg: number;
  temperatureCelsius?: number;
}

/** A calibration beside its measurements. */
export interface CalibrationFit {
  probe: Probe;
  /** For each of the probe's constants, by its name and in its unit. NaN if the points do not determine it. */
  standardErrors: Record<string, number>;
  /** By rising temperature, and then pO2. */
  residuals: ProbeResidual[];
  /** The root mean square of their `errorMmHg`. */
  rmsErrorMmHg: number;
  /** χ² over the points to spare. NaN unless the lifetimes have errors. */
  reducedChi2: number;
}

/** What `fitProbe` returns. */
export interface ProbeFit extends CalibrationFit, Remarks {
  /** With several temperatures, each one's own fit, which has the standard errors and the χ². */
  temperatures?: CalibrationFit[];
}

/** A constant whose standard error is a larger share of it is not known. */
const MAX_ERROR_SHARE = 1 / 3;

function fail(message: Message): never {
  throw new LumitauError("invalid-input", message);
}

function checkMeasurements(points: Points): void {
  const hasError = ({ lifetimeSdSeconds: sd = NaN }: CalibrationMeasurement) =>
    Number.isFinite(sd) && sd > 0;
  if (points.some((point) => point.lifetimeSdSeconds !== undefined) && !points.every(hasError)) {
    fail("Some lifetimes lack an error above 0. Give one for every point, or for none.");
  }
  if (countTensions(points) < 2)
    fail(`Every point is at ${points[0].po2MmHg} mmHg. Measure at two or more tensions.`);
  const centre = mean(points, ({ po2MmHg }) => po2MmHg) ?? 0;
  const trend = sum(
    points,
    (point) =>
      (point.po2MmHg - centre) * Math.log(point.lifetimeSeconds / points[0].lifetimeSeconds),
  );
  if (!(trend < 0))
    fail("The lifetime does not fall as pO2 rises, as quenching makes it do. Check the columns.");
}

const rmsErrorOf = (residuals: readonly ProbeResidual[]) =>
  Math.sqrt(mean(residuals, ({ errorMmHg }) => errorMmHg ** 2) ?? NaN);

function describeFit(probe: ProbeCurve, points: Points, freedom = 0) {
  const residuals = points.map((point) => ({
    po2MmHg: point.po2MmHg,
    lifetimeSeconds: point.lifetimeSeconds,
    fittedLifetimeSeconds: predictedLifetime(point, probe),
    errorMmHg: oxygenFromLifetime(point.lifetimeSeconds, probe) - point.po2MmHg,
    ...(point.temperatureCelsius !== undefined && { temperatureCelsius: point.temperatureCelsius }),
  }));
  const chiSquare = residuals.reduce((total, { fittedLifetimeSeconds }, i) => {
    const { lifetimeSeconds, lifetimeSdSeconds = NaN } = points[i];
    return total + ((lifetimeSeconds - fittedLifetimeSeconds) / lifetimeSdSeconds) ** 2;
  }, 0);
  return {
    probe,
    residuals,
    reducedChi2: freedom > 0 ? chiSquare / freedom : NaN,
    rmsErrorMmHg: rmsErrorOf(residuals),
  };
}

function tabulate(points: Points, findings: ProbeFindings) {
  const levels = averageRepeats(points);
  if (levels.length < points.length) findings.note("repeats-averaged");
  const knots = fallingPoints(levels);
  if (knots.length < 2) throw findings.error("invalid-input", "table-undetermined");
  const fit = describeFit({ model: "table", points: knots }, points);
  if (knots.length < levels.length) {
    findings.note("neighbours-averaged", { points: knots.length });
    const chiSquare = sum(
      fit.residuals,
      (point) => Math.log(point.lifetimeSeconds / point.fittedLifetimeSeconds) ** 2,
    );
    const freedom = points.length - knots.length;
    judgeScatter({ model: "table", chiSquare, freedom }, fit.residuals, findings);
  }
  return { ...fit, standardErrors: {} };
}

/** With no errors given, all scatter about the curve is misfit. */
function judgeScatter(
  { model, chiSquare, freedom }: { model: ProbeModel; chiSquare: number; freedom: number },
  residuals: readonly ProbeResidual[],
  findings: ProbeFindings,
): void {
  const share = Math.sqrt(chiSquare / Math.max(freedom, 1));
  const worst = greatest(residuals, (point) =>
    Math.abs(Math.log(point.lifetimeSeconds / point.fittedLifetimeSeconds)),
  );
  const verdict = judge({ share });
  if (!worst || verdict === "sound") return;
  const values = { model, share, po2MmHg: worst.po2MmHg, lifetimeSeconds: worst.lifetimeSeconds };
  if (verdict === "gross") findings.refuse("probe-misfit", values);
  else findings.warn("probe-misfit", values);
}

function judgeConstants(
  { model, freedom }: FittedProbeModel,
  { probe, standardErrors, residuals }: CalibrationFit,
  findings: ProbeFindings,
): void {
  const constants: Record<string, unknown> = { ...probe };
  const isUnknown = (name: string) =>
    name in standardErrors &&
    freedom > 0 &&
    !(standardErrors[name] < MAX_ERROR_SHARE * Number(constants[name]));
  const range = { fromMmHg: residuals[0].po2MmHg, toMmHg: residuals[residuals.length - 1].po2MmHg };
  const tau0 = "tau0Seconds" in probe ? probe.tau0Seconds : 0;
  if (freedom > 0 && Object.values(standardErrors).some(Number.isNaN) && model !== "linear") {
    findings.refuse("probe-undetermined", { model });
  } else if (isUnknown("kq")) findings.refuse("kq-undetermined", range);
  else if (isUnknown("tau0Seconds") || tau0 > 1000 * residuals[0].lifetimeSeconds) {
    findings.refuse("tau0-undetermined", range);
  }
  if (freedom === 0) findings.warn("probe-unchecked");
}

function fitModel(points: Points, model: keyof typeof FAMILIES | "auto", findings: ProbeFindings) {
  const tensions = countTensions(points);
  if (model !== "auto" && tensions < FAMILIES[model].bounds.length) {
    fail(
      words`The ${model} model has ${FAMILIES[model].bounds.length} constants, but the points are at ${tensions} tensions. Measure at more, or choose a simpler ${option("model")}.`,
    );
  }
  const chosen = chooseCurve(points);
  const fit = model === "auto" ? chosen : fitCurve(model, points);
  if (!fit) {
    throw new LumitauError(
      "no-convergence",
      words`No ${model === "auto" ? "" : `${model} `}curve fits these points. Check them, or try another ${option("model")}.`,
    );
  }
  const probe = FAMILIES[fit.model].probeAt(fit.values);
  const result = {
    ...describeFit(probe, points, fit.freedom),
    standardErrors: standardErrorsOf(fit),
  };
  if (model === "auto") findings.note("probe-model-chosen", { model: fit.model });
  else if (chosen && isClearlyBetter(chosen, fit, points)) {
    findings.warn("probe-model-too-simple", { better: chosen.model });
  } else if (
    chosen?.model === "linear" &&
    model !== "linear" &&
    !isClearlyBetter(fit, chosen, points)
  ) {
    findings.warn("probe-model-too-rich", { model });
  }
  judgeScatter(fit, result.residuals, findings);
  judgeConstants(fit, result, findings);
  return result;
}

function fitOneCurve(points: Points, model: ProbeModel | "auto", findings: ProbeFindings) {
  checkMeasurements(points);
  const result = model === "table" ? tabulate(points, findings) : fitModel(points, model, findings);
  if (points[0].po2MmHg > points[points.length - 1].po2MmHg / 10) {
    findings.warn("probe-extrapolated", { lowestMmHg: points[0].po2MmHg });
  }
  return result;
}

function fitAtTemperature(
  { points, temperatureCelsius, fromCelsius, toCelsius }: ReturnType<typeof byTemperature>[number],
  { model = "auto", force }: ProbeFitOptions,
  all: ProbeFindings,
) {
  const [findings, subject] = [
    new Findings(PROBE_MESSAGES, force),
    `At ${inCelsius(temperatureCelsius)}`,
  ];
  try {
    if (toCelsius - fromCelsius > MAX_DRIFT_CELSIUS) {
      findings.refuse("temperature-drifts", { fromCelsius, toCelsius });
    }
    const fit = fitOneCurve(points, model, findings);
    all.add(findings.list, subject);
    return { ...fit, probe: { temperatureCelsius, ...fit.probe } };
  } catch (cause) {
    if (!(cause instanceof LumitauError)) throw cause;
    throw new LumitauError(cause.code, about(subject, cause.findings[0]), { cause });
  }
}

function combineTemperatures(temperatures: ReturnType<typeof fitAtTemperature>[]) {
  if (temperatures.length === 1) return temperatures[0];
  const residuals = temperatures.flatMap((fit) => fit.residuals);
  return {
    probe: { model: "by-temperature", calibrations: temperatures.map((fit) => fit.probe) },
    residuals,
    reducedChi2: NaN,
    rmsErrorMmHg: rmsErrorOf(residuals),
    standardErrors: {},
    temperatures,
  };
}

/**
 * Fits a probe's calibration to lifetimes that were measured at known oxygen tensions.
 *
 * @example
 * const { probe, standardErrors } = fitProbe([
 *   { po2MmHg: 0, lifetimeSeconds: 637e-6 },
 *   { po2MmHg: 20, lifetimeSeconds: 109e-6 },
 *   { po2MmHg: 80, lifetimeSeconds: 31.2e-6 },
 * ]);
 */
export function fitProbe(
  measurements: readonly CalibrationMeasurement[],
  options: ProbeFitOptions = {},
): ProbeFit {
  const { model = "auto", force } = options;
  requireChoice("model", model, ["auto", ...PROBE_MODELS]);
  const points: Points = checkPoints(measurements, "points");
  const findings = new Findings(PROBE_MESSAGES, force);
  const groups = byTemperature(points);
  const result =
    groups.length === 0
      ? fitOneCurve(points, model, findings)
      : combineTemperatures(groups.map((group) => fitAtTemperature(group, options, findings)));
  const probe = checkProbe({ ...result.probe, ...protocolOf(options) });
  return { ...result, probe, ...findings.remarks() };
}
