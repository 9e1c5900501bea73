// What the probe screen shows.
import {
  fitCalibration,
  residualHeadings,
  residualRows,
  resultFigures,
} from "../../commands/probe/fit.js";
import { PROBE_FIT_OPTIONS } from "../../commands/probe/options.js";
import { calibrationFigure, temperatureLabel } from "../../reports/probe/calibration-figure.js";
import type { TaskContext } from "../tasks/protocol.js";
import type { Work } from "../project/files.js";
import { jobContextOf } from "./job-context.js";

export async function viewProbeFit(work: Work, { run }: TaskContext) {
  const { fit, basis, title, probeText } = await fitCalibration(
    jobContextOf(PROBE_FIT_OPTIONS, work, run),
  );
  return {
    findings: fit.findings,
    basis,
    probeText,
    figure: calibrationFigure(fit, title),
    /** One for each temperature. */
    curves: (fit.temperatures ?? [fit]).map((curve) => ({
      temperature: temperatureLabel(curve),
      model: curve.probe.model,
      figures: resultFigures(curve),
    })),
    headings: residualHeadings(fit),
    rows: residualRows(fit),
  };
}
