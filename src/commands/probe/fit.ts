import { extent } from "d3-array";
import { concerning, LumitauError } from "../../core/errors.js";
import { remarksOf } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { baseName } from "../../core/paths.js";
import { timesPowerOfTen } from "../../core/units.js";
import {
  embeddedFigure,
  findingsList,
  formatNumber,
  formatWithError,
  keyFigures,
  renderFigure,
  reportPage,
  section,
  settingsTable,
  table,
} from "../../figures/index.js";
import { formatProbe, readCalibration } from "../../io/probe/index.js";
import { CONSTANTS } from "../../io/probe/keys.js";
import { inWrittenUnit } from "../../io/probe/quantities.js";
import { formatCsv } from "../../io/table/index.js";
import { fitProbe, type CalibrationFit, type ProbeFit } from "../../lifetime/probes/fit.js";
import { describeProbe } from "../../lifetime/probes/index.js";
import { PROBE_MESSAGES } from "../../lifetime/probes/messages.js";
import { REPORT_FILE } from "../../reports/file-names.js";
import { calibrationFigure, temperatureLabel } from "../../reports/probe/calibration-figure.js";
import type { Execute, JobContext } from "../command.js";
import { asFlags } from "../flags.js";
import { openFile } from "../open-file.js";
import type { OptionValues } from "../options.js";
import { PROBE_FIT_OPTIONS } from "./options.js";

function constantFigures({ probe, standardErrors }: CalibrationFit) {
  const values: Record<string, unknown> = { ...probe };
  return Object.entries(standardErrors).map(([name, error]) => {
    const { key, quantity } = CONSTANTS[name];
    const value = formatWithError(
      inWrittenUnit(Number(values[name]), quantity),
      inWrittenUnit(error, quantity),
    );
    return { label: key, value: `${value} ${quantity.unit.replace("us", "µs")}`.trim() };
  });
}

/** Only lifetimes with errors give one. */
const misfitOf = ({ reducedChi2 }: CalibrationFit) =>
  Number.isFinite(reducedChi2) ? formatNumber(reducedChi2, 3) : undefined;

export function residualRows({ residuals }: ProbeFit): number[][] {
  return residuals.map((point) => [
    point.po2MmHg,
    timesPowerOfTen(point.lifetimeSeconds, 6),
    timesPowerOfTen(point.fittedLifetimeSeconds, 6),
    point.errorMmHg,
    ...(point.temperatureCelsius === undefined ? [] : [point.temperatureCelsius]),
  ]);
}

const ifTemperature = ({ residuals }: ProbeFit, heading: string) =>
  residuals[0].temperatureCelsius === undefined ? [] : [heading];

/** One temperature's curve in a line. */
function curveLine(fit: CalibrationFit): string {
  const constants = constantFigures(fit).map(({ label, value }) => `${label} ${value}`);
  const misfit = misfitOf(fit);
  return [fit.probe.model, ...constants, ...(misfit ? [`reduced χ² ${misfit}`] : [])].join(", ");
}

function calibrationLines(fit: ProbeFit): string[] {
  if (fit.temperatures) {
    return fit.temperatures.map((each) => `At ${temperatureLabel(each)}: ${curveLine(each)}`);
  }
  const constants = constantFigures(fit).map(({ label, value }) => `  ${label} ${value}`);
  return [`Model: ${fit.probe.model}`, ...constants];
}

/** The constants, and how well they fit. */
export function resultFigures(fit: CalibrationFit) {
  const misfit = misfitOf(fit);
  return [
    ...constantFigures(fit),
    { label: "RMS residual", value: `${formatNumber(fit.rmsErrorMmHg, 2)} mmHg` },
    ...(misfit ? [{ label: "Reduced χ²", value: misfit }] : []),
  ];
}

export function residualHeadings(fit: ProbeFit): string[] {
  return [
    "Known pO₂ (mmHg)",
    "Lifetime (µs)",
    "Fitted lifetime (µs)",
    "Read less known pO₂ (mmHg)",
    ...ifTemperature(fit, "Temperature (°C)"),
  ];
}

function calibrationReport(
  fit: ProbeFit,
  subtitle: string,
  figure: Uint8Array,
  settings: object,
): string {
  return reportPage({
    title: "Probe calibration",
    subtitle,
    body: [
      section(
        "Result",
        keyFigures(resultFigures(fit)),
        embeddedFigure(figure, describeProbe(fit.probe)),
        fit.temperatures &&
          table(
            ["Temperature", "Curve"],
            fit.temperatures.map((each) => [temperatureLabel(each), curveLine(each)]),
          ),
      ),
      section(
        "Warnings and choices",
        findingsList(remarksOf(fit.findings, asFlags(PROBE_FIT_OPTIONS))),
      ),
      section("Measurements", table(residualHeadings(fit), residualRows(fit))),
      section("Settings", settingsTable(settings)),
    ],
  });
}

function usageFault({
  frequency,
  phaseOffset,
  fitFrom,
  weighting,
}: OptionValues<typeof PROBE_FIT_OPTIONS>) {
  if (frequency === undefined) {
    return phaseOffset === undefined
      ? undefined
      : words`${option("phaseOffset")} also needs ${option("frequency")}.`;
  }
  if ((fitFrom ?? weighting) === undefined) return undefined;
  return words`${option(weighting ? "weighting" : "fitFrom")} is for decays, but ${option("frequency")} says that the table has phases. Leave one of them out.`;
}

/** The fit of a table, with the text of its probe file. */
export async function fitCalibration({
  inputs: [path],
  values,
  open,
}: JobContext<typeof PROBE_FIT_OPTIONS>) {
  const fault = usageFault(values);
  if (fault) throw new LumitauError("invalid-option", fault);
  const { model = "auto", name, force = false } = values;
  const { frequency: frequencyHz, phaseOffset: phaseOffsetDegrees } = values;
  const protocol = {
    frequencyHz,
    fitAfterPulseSeconds: values.fitFrom,
    weighting: values.weighting,
  };
  const points = await readCalibration(await openFile(open, path), {
    frequencyHz,
    phaseOffsetDegrees,
  });
  const found = await concerning(path, () => fitProbe(points, { model, force, ...protocol }));
  const all = new Findings(PROBE_MESSAGES);
  if (frequencyHz !== undefined) {
    all.note("phases-converted", { frequencyHz, offsetDegrees: phaseOffsetDegrees ?? 0 });
  }
  all.add(found.findings);
  const fit = { ...found, ...all.remarks() };
  const tensions = extent(points, ({ po2MmHg }) => po2MmHg).map((end) => formatNumber(end ?? NaN));
  const misfit = misfitOf(fit);
  const basis = `Fitted to ${points.length} points from ${tensions.join(" to ")} mmHg, with an RMS residual of ${formatNumber(fit.rmsErrorMmHg, 2)} mmHg${misfit ? ` and a reduced χ² of ${misfit}` : ""}.`;
  const title = name ?? baseName(path);
  const settings = { model, name, force, ...protocol, phaseOffsetDegrees };
  return { fit, basis, title, settings, probeText: formatProbe(fit.probe, { name, notes: basis }) };
}

export const execute: Execute<typeof PROBE_FIT_OPTIONS> = async function* (context) {
  const { fit, basis, title, settings, probeText } = await fitCalibration(context);
  const { findings, warnings: _warnings, notes: _notes, ...result } = fit;
  const figure = await renderFigure(calibrationFigure(fit, title));
  const header = [
    "po2_mmhg",
    "lifetime_us",
    "fitted_lifetime_us",
    "residual_mmhg",
    ...ifTemperature(fit, "temperature_c"),
  ];

  yield { name: "probe.yaml", content: probeText };
  yield { name: "residuals.csv", content: formatCsv([header, ...residualRows(fit)]) };
  yield { name: "calibration.png", content: figure };
  yield { name: REPORT_FILE, content: calibrationReport(fit, title, figure, settings) };
  return {
    lines: [...calibrationLines(fit), basis],
    findings,
    summary: { ...result, settings },
  };
};
