import { remarksOf } from "../../core/finding.js";
import {
  findingsList,
  formatNumber,
  keyFigures,
  paragraph,
  reportPage,
  section,
} from "../../figures/index.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { BulkFit } from "../../tomography/fit/results.js";
import type { JobResult } from "../command.js";
import { REPORT_FILE } from "../../reports/file-names.js";
import { asFlags } from "../flags.js";
import type { LoadedCurves } from "./inputs.js";
import { FIT_OPTIONS } from "./options.js";
import { pairsExhibit, pairsFile } from "./pair-fits.js";
import { allFindings, bulkHeadlines, describeMisfit, fitRecord, linesOf } from "./record.js";
import { regionsFile, type RegionsExhibit } from "./regions-table.js";
import { curvesExhibit, fitSettingsSection } from "./report.js";

/** The files and the summary of `dot fit`. */
export async function* fitOutputs(
  measurement: LoadedCurves,
  fit: BulkFit,
  regions?: RegionsExhibit,
): AsyncGenerator<OutputFile, JobResult> {
  const record = fitRecord(measurement, fit);
  const findings = allFindings(measurement, fit);
  const headlines = regions?.headlines ?? bulkHeadlines(record);
  if (fit.settings.shiftNs === "fit") {
    headlines.push({ label: "Clock offset", value: `${formatNumber(1000 * fit.shiftNs, 3)} ps` });
  }
  const curves = await curvesExhibit(measurement, fit, record);
  const pairs = fit.pairFits.length > 1 && (await pairsExhibit(measurement, fit));
  yield* [...curves.files, ...(pairs ? pairs.files : [])];
  yield regions?.file ?? regionsFile(record);
  yield pairsFile(measurement, fit);

  const body = [
    keyFigures(headlines),
    paragraph(
      "Each error bar is one standard error. It does not cover a wrong refractive index or geometry.",
    ),
    section("Corrections and warnings", findingsList(remarksOf(findings, asFlags(FIT_OPTIONS)))),
    curves.section,
    pairs && pairs.section,
    fitSettingsSection(record),
  ];
  const parts = regions ? "known regions" : fit.layers && "two layers";
  const title = parts ? `Optical properties of ${parts}` : "Bulk optical properties";
  yield { name: REPORT_FILE, content: reportPage({ title, subtitle: measurement.name, body }) };
  const lines = linesOf([...headlines, { label: "Fit", value: describeMisfit(record) }]);
  return { lines, findings, summary: { ...record, ...regions?.summary } };
}
