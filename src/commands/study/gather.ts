import { embeddedFigure, paragraph, type Content } from "../../figures/index.js";
import { REGIONS_FILE, REPORT_FILE } from "../../reports/file-names.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { JobResult } from "../command.js";
import { findingRecord } from "../finding-records.js";
import { inFlags } from "../flags.js";
import { findCommand } from "../job.js";
import { summarise, type JobOutcome } from "../run-command.js";
import { SUMMARY_FILE, summaryFile } from "../summary.js";
import { comparisonsOf } from "./comparisons.js";
import { acquisitionFailed } from "./messages.js";
import { overviewPage } from "./overview.js";
import { loadStudyView, type Study } from "./plan.js";
import {
  MAX_PLOTTED_REGIONS,
  plotComparison,
  regionsByReach,
  tabulateComparison,
} from "./plots.js";
import { commonMaps, isFinished, type FinishedRow, type RowResult } from "./results.js";
import { formatStudyTable } from "./table.js";
import type { StudyMap, StudyView } from "./view.js";

const FIGURE_FILE = "study.png";
const OUTPUTS = [REGIONS_FILE, FIGURE_FILE, REPORT_FILE];
export const STUDY_FILES = [...OUTPUTS, SUMMARY_FILE];

async function compareRegions(study: Study, view: StudyView, finished: readonly FinishedRow[]) {
  const observations = finished.flatMap((acquisition) =>
    acquisition.regions.map((record) => ({ acquisition, record })),
  );
  const all = finished.flatMap(({ summary }) => view.measures(summary));
  const measures = [...new Map(all.map((measure) => [measure.column, measure])).values()];
  const figures: Uint8Array[] = [];
  const content: Content[] = [];
  for (const comparison of comparisonsOf(study, observations)) {
    const png = await plotComparison(observations, comparison, measures);
    figures.push(png);
    content.push(
      embeddedFigure(png, `Every value is in ${REGIONS_FILE}.`),
      !comparison.isSeries && tabulateComparison(observations, comparison, measures),
    );
  }
  if (regionsByReach(observations).length > MAX_PLOTTED_REGIONS) {
    content.push(
      paragraph(`The plots show the ${MAX_PLOTTED_REGIONS} most often measured regions.`),
    );
  }
  return { figure: figures[0], content };
}

function describe(study: Study, results: readonly RowResult[], maps: StudyMap[]): JobResult {
  const finished = results.filter(isFinished);
  const tally = (count: number, what: string) => (count > 0 ? [`${count} ${what}`] : []);
  const counts = [
    `${finished.length} of ${results.length} acquisitions analysed`,
    ...tally(finished.filter(({ unchanged }) => unchanged).length, "of them unchanged"),
    ...tally(finished.filter(({ summary }) => summary.warnings.length > 0).length, "with warnings"),
  ];
  const failures = results.flatMap((result) =>
    isFinished(result) ? [] : [acquisitionFailed(result.row.folder, result.failure)],
  );
  const { options } = findCommand(study.job.command);
  const acquisitions = results.map(({ row, ...result }) => ({
    input: row.name,
    labels: Object.fromEntries(study.labelColumns.map((name, index) => [name, row.labels[index]])),
    ...("summary" in result
      ? {
          status: "done",
          folder: row.folder,
          warnings: result.summary.warnings,
          findings: result.summary.findings,
        }
      : {
          status: "failed",
          error: inFlags(result.failure, options),
          findings: [findingRecord(result.failure, options)],
        }),
  }));
  const colourRanges = Object.fromEntries(maps.map(({ key, range }) => [key, range]));
  return {
    lines: [
      `${counts.join(", ")}.`,
      `The table is ${REGIONS_FILE}, and the overview ${REPORT_FILE}.`,
    ],
    findings: [...study.findings, ...failures],
    summary: { manifest: study.manifest, acquisitions, colourRanges },
  };
}

/** Yields the files that describe a whole study, of which at least one row has finished. */
export async function* gatherStudy(
  study: Study,
  results: readonly RowResult[],
): AsyncGenerator<OutputFile, JobOutcome> {
  const view = await loadStudyView(study.job.command);
  const finished = results.filter(isFinished);
  const maps = [...commonMaps(view, finished).values()];
  const shownKeys = new Set(finished.map(({ summary }) => view.maps(summary).at(0)?.key));
  const shown = maps.filter(({ key }) => shownKeys.has(key));
  const { figure, content } = await compareRegions(study, view, finished);

  yield { name: REGIONS_FILE, content: formatStudyTable(study, finished) };
  yield { name: FIGURE_FILE, content: figure };
  yield { name: REPORT_FILE, content: await overviewPage(study, results, shown, content) };
  const outcome = summarise(
    findCommand(study.job.command),
    study.job,
    describe(study, results, maps),
    OUTPUTS,
  );
  yield summaryFile(outcome.summary);
  return outcome;
}
