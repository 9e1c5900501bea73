// The steps of a study, for the command and the app alike.
import { LumitauError } from "../../core/errors.js";
import { causedBy, type Finding } from "../../core/finding.js";
import type { Range } from "../../figures/index.js";
import type { OutputFile } from "../../reports/output-file.js";
import { withFlags } from "../flags.js";
import { findCommand } from "../job.js";
import type { Open } from "../open.js";
import type { Job, JobOutcome } from "../run-command.js";
import type { Summary } from "../summary.js";
import { gatherStudy } from "./gather.js";
import { loadStudyView, planStudy, type Study, type StudyOptions, type StudyRow } from "./plan.js";
import { isFinished, rowsToRedraw, type RowResult } from "./results.js";
import { parseRegions } from "./table.js";
import { requireUsableRow } from "./usage.js";

export interface AnalysedRow {
  summary: Summary;
  /** Whether it was kept from an earlier run. */
  unchanged: boolean;
  regionsCsv: string;
}

/** A row's main figures, to be drawn again in the study's colour ranges. */
export interface Redrawing {
  row: StudyRow;
  summary: Summary;
  ranges: Range[];
}

/** Runs the items in any order, and tells `onDone` of each as it ends. */
type Batch<Item, Result> = (
  items: readonly Item[],
  onDone: (index: number, outcome: Result | { failure: Finding }) => void,
) => Promise<void>;

/** Runs a study's rows and keeps their files: on disk for the command, and in memory for the app. */
export interface StudyExecutor {
  analyse: Batch<StudyRow, AnalysedRow>;
  redraw: Batch<Redrawing, { thumbnail: Uint8Array }>;
  /** Hears of each row's end, also where it could not start. */
  onResult?(result: RowResult): void;
  /** What it has to add to the study's findings. */
  findingsOn?(results: readonly RowResult[]): Finding[];
}

/** Plans a study, and refuses it if no row could run. */
export async function prepareStudy(job: Job, options: StudyOptions, open: Open): Promise<Study> {
  const study = await planStudy(job, options, open);
  await requireUsableRow(study);
  return study;
}

async function analyseRows({ rows }: Study, executor: StudyExecutor): Promise<RowResult[]> {
  const results = new Map<StudyRow, RowResult>();
  const record = (result: RowResult) => {
    results.set(result.row, result);
    executor.onResult?.(result);
  };
  for (const row of rows) if (row.fault) record({ row, failure: row.fault });
  const runnable = rows.filter(({ fault }) => !fault);
  await executor.analyse(runnable, (index, outcome) => {
    const row = runnable[index];
    if ("failure" in outcome) return record({ row, failure: outcome.failure });
    const { summary, unchanged, regionsCsv } = outcome;
    record({ row, summary, unchanged, regions: parseRegions(regionsCsv) });
  });
  return rows.flatMap((row) => results.get(row) ?? []);
}

/** Gives every row's figures the same colour ranges, and collects their thumbnails. */
async function redrawRows({ job }: Study, results: readonly RowResult[], executor: StudyExecutor) {
  const mapped = rowsToRedraw(await loadStudyView(job.command), results.filter(isFinished));
  const redrawings = mapped.map(({ result: { row, summary }, ranges }) => ({
    row,
    summary,
    ranges,
  }));
  await executor.redraw(redrawings, (index, outcome) => {
    if ("failure" in outcome) throw new LumitauError("cannot-write", outcome.failure);
    mapped[index].result.thumbnail = outcome.thumbnail;
  });
}

function requireFinishedRow({ job }: Study, results: readonly RowResult[]): void {
  const failures = results.flatMap((result) => (isFinished(result) ? [] : [result.failure]));
  if (failures.length < results.length) return;
  const lead = "Every acquisition failed, so nothing was written.";
  const fault = causedBy(failures[0], "study-failed", "error", {}, lead);
  throw withFlags(new LumitauError("invalid-input", fault), findCommand(job.command).options);
}

/** Runs every row. `files` then yields those that describe the whole study. */
export async function runStudy(
  study: Study,
  executor: StudyExecutor,
): Promise<{ results: RowResult[]; files: AsyncGenerator<OutputFile, JobOutcome> }> {
  const results = await analyseRows(study, executor);
  requireFinishedRow(study, results);
  await redrawRows(study, results, executor);
  const findings = [...study.findings, ...(executor.findingsOn?.(results) ?? [])];
  return { results, files: gatherStudy({ ...study, findings }, results) };
}
