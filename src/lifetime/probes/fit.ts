import { greatest, mean, rollups, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Remarks } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import { option, words, type Message } from "../../core/message.js";
import { judge } from "../../fitting/misfit.js";
import { requireChoice } from "../check.js";
import { checkPoints, checkProbe } from "./check.js";
import {
  chooseCurve,
  countTensions,
  fitCurve,
  isClearlyBetter,
  standardErrorsOf,
  type Candidate,
  type Points,
} from "./choose.js";
import { FAMILIES, predictedLifetime } from "./families.js";
import { PROBE_MESSAGES, type ProbeFindings } from "./messages.js";
import { oxygenFromLifetime } from "./oxygen.js";
import {
  PROBE_MODELS,
  type CalibrationMeasurement,
  type CalibrationPoint,
  type Probe,
  type ProbeModel,
} from "./probe.js";

/** The settings of `fitProbe`. */
export interface ProbeFitOptions {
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
}

/** What `fitProbe` returns. */
export interface ProbeFit extends Remarks {
  probe: Probe;
  /** For each of the probe's constants, by its name and in its unit. NaN if the points do not determine it. */
  standardErrors: Record<string, number>;
  /** By rising pO2. */
  residuals: ProbeResidual[];
  /** The root mean square of their `errorMmHg`. */
  rmsErrorMmHg: number;
  /** χ² over the points to spare. NaN unless the lifetimes have errors. */
  reducedChi2: number;
}

/** A constant whose standard error is a larger share of it is not known. */
const MAX_ERROR_SHARE = 1 / 3;

function fail(message: Message): never {
  throw new LumitauError("invalid-input", message);
}

function checkMeasurements(measurements: unknown): Points {
  const points: Points = checkPoints(measurements, "points");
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
  return points;
}

function describeFit(probe: Probe, points: Points, freedom = 0) {
  const residuals = points.map((point) => ({
    po2MmHg: point.po2MmHg,
    lifetimeSeconds: point.lifetimeSeconds,
    fittedLifetimeSeconds: predictedLifetime(point, probe),
    errorMmHg: oxygenFromLifetime(point.lifetimeSeconds, probe) - point.po2MmHg,
  }));
  const chiSquare = residuals.reduce((total, { fittedLifetimeSeconds }, i) => {
    const { lifetimeSeconds, lifetimeSdSeconds = NaN } = points[i];
    return total + ((lifetimeSeconds - fittedLifetimeSeconds) / lifetimeSdSeconds) ** 2;
  }, 0);
  return {
    probe,
    residuals,
    reducedChi2: freedom > 0 ? chiSquare / freedom : NaN,
    rmsErrorMmHg: Math.sqrt(mean(residuals, ({ errorMmHg }) => errorMmHg ** 2) ?? NaN),
  };
}

function tabulate(points: Points, findings: ProbeFindings) {
  const meanLifetime = (repeats: CalibrationMeasurement[]) => {
    const weight = (point: CalibrationMeasurement) => (point.lifetimeSdSeconds ?? 1) ** -2;
    return sum(repeats, (point) => weight(point) * point.lifetimeSeconds) / sum(repeats, weight);
  };
  const levels = rollups(points, meanLifetime, ({ po2MmHg }) => po2MmHg);
  if (levels.length < points.length) findings.note("repeats-averaged");
  const probe = checkProbe({
    model: "table",
    points: levels.map(([po2MmHg, lifetimeSeconds]) => ({ po2MmHg, lifetimeSeconds })),
  });
  return { ...describeFit(probe, points), standardErrors: {} };
}

/** With no errors given, all scatter about the curve is misfit. */
function judgeScatter(
  { model, chiSquare, freedom }: Candidate,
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
  { model, freedom }: Candidate,
  { probe, standardErrors, residuals }: Omit<ProbeFit, keyof Remarks>,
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
  const probe = checkProbe(FAMILIES[fit.model].probeAt(fit.values));
  const result = {
    ...describeFit(probe, points, fit.freedom),
    standardErrors: standardErrorsOf(fit),
  };
  if (model === "auto") findings.note("probe-model-chosen", { model: fit.model });
  else if (chosen && isClearlyBetter(chosen, fit, points)) {
    findings.warn("probe-model-too-simple", { better: chosen.model });
  } else if (chosen?.model === "linear" && model !== "linear") {
    findings.warn("probe-model-too-rich", { model });
  }
  judgeScatter(fit, result.residuals, findings);
  judgeConstants(fit, result, findings);
  return result;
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
  { model = "auto", force }: ProbeFitOptions = {},
): ProbeFit {
  requireChoice("model", model, ["auto", ...PROBE_MODELS]);
  const points = checkMeasurements(measurements);
  const findings = new Findings(PROBE_MESSAGES, force);
  const result = model === "table" ? tabulate(points, findings) : fitModel(points, model, findings);
  if (points[0].po2MmHg > points[points.length - 1].po2MmHg / 10) {
    findings.warn("probe-extrapolated", { lowestMmHg: points[0].po2MmHg });
  }
  return { ...result, ...findings.remarks() };
}
