import { concerning } from "../../core/errors.js";
import { remarksOf } from "../../core/finding.js";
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
import { fitProbe, type ProbeFit } from "../../lifetime/probes/fit.js";
import { describeProbe } from "../../lifetime/probes/index.js";
import { timesPowerOfTen } from "../../core/units.js";
import type { Execute } from "../command.js";
import { REPORT_FILE } from "../file-names.js";
import { asFlags } from "../flags.js";
import { openFile } from "../open-file.js";
import { baseName } from "../paths.js";
import { PROBE_FIT_OPTIONS } from "./command.js";
import { calibrationFigure } from "./figure.js";

function constantFigures({ probe, standardErrors }: ProbeFit) {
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
const misfitOf = ({ reducedChi2 }: ProbeFit) =>
  Number.isFinite(reducedChi2) ? formatNumber(reducedChi2, 3) : undefined;

function residualRows({ residuals }: ProbeFit): number[][] {
  return residuals.map((point) => [
    point.po2MmHg,
    timesPowerOfTen(point.lifetimeSeconds, 6),
    timesPowerOfTen(point.fittedLifetimeSeconds, 6),
    point.errorMmHg,
  ]);
}

function report(fit: ProbeFit, subtitle: string, figure: Uint8Array, settings: object): string {
  const scatter = { label: "RMS residual", value: `${formatNumber(fit.rmsErrorMmHg, 2)} mmHg` };
  const misfit = misfitOf(fit);
  const headings = [
    "Known pO₂ (mmHg)",
    "Lifetime (µs)",
    "Fitted lifetime (µs)",
    "Read less known pO₂ (mmHg)",
  ];
  return reportPage({
    title: "Probe calibration",
    subtitle,
    body: [
      section(
        "Result",
        keyFigures([
          ...constantFigures(fit),
          scatter,
          ...(misfit ? [{ label: "Reduced χ²", value: misfit }] : []),
        ]),
        embeddedFigure(figure, describeProbe(fit.probe)),
      ),
      section(
        "Warnings and choices",
        findingsList(remarksOf(fit.findings, asFlags(PROBE_FIT_OPTIONS))),
      ),
      section("Measurements", table(headings, residualRows(fit))),
      section("Settings", settingsTable(settings)),
    ],
  });
}

export const execute: Execute<typeof PROBE_FIT_OPTIONS> = async function* ({
  inputs: [path],
  values,
  open,
}) {
  const { model = "auto", name, force = false } = values;
  const points = await readCalibration(await openFile(open, path));
  const fit = await concerning(path, () => fitProbe(points, { model, force }));
  const { findings, warnings: _warnings, notes: _notes, ...result } = fit;
  const tensions = [0, points.length - 1].map((i) => formatNumber(fit.residuals[i].po2MmHg));
  const misfit = misfitOf(fit);
  const basis = `Fitted to ${points.length} points from ${tensions.join(" to ")} mmHg, with an RMS residual of ${formatNumber(fit.rmsErrorMmHg, 2)} mmHg${misfit ? ` and a reduced χ² of ${misfit}` : ""}.`;
  const title = name ?? baseName(path);
  const settings = { model, name, force };
  const figure = await renderFigure(calibrationFigure(fit, title));
  const header = ["po2_mmhg", "lifetime_us", "fitted_lifetime_us", "residual_mmhg"];

  yield { name: "probe.yaml", content: formatProbe(fit.probe, { name, notes: basis }) };
  yield { name: "residuals.csv", content: formatCsv([header, ...residualRows(fit)]) };
  yield { name: "calibration.png", content: figure };
  yield { name: REPORT_FILE, content: report(fit, title, figure, settings) };
  const constants = constantFigures(fit).map(({ label, value }) => `  ${label} ${value}`);
  return {
    lines: [`Model: ${fit.probe.model}`, ...constants, basis],
    findings,
    summary: { ...result, settings },
  };
};
