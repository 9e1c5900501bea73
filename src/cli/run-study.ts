import { readFileSync } from "node:fs";
import { join } from "node:path";
import { LumitauError } from "../core/errors.js";
import { REGIONS_FILE } from "../jobs/file-names.js";
import { inFlags } from "../jobs/flags.js";
import { findCommand, type Job } from "../jobs/job.js";
import { gatherStudy, STUDY_FILES } from "../jobs/study/gather.js";
import { loadStudyView, pathsOf, planStudy, type Study } from "../jobs/study/plan.js";
import { isFinished, rowsToRedraw, type RowResult } from "../jobs/study/results.js";
import { parseRegions } from "../jobs/study/table.js";
import { requireUsableRow } from "../jobs/study/usage.js";
import type { Analysis, Outcome, Redrawing } from "./chores.js";
import { removeEarlierOutputs, removeStaleRows } from "./earlier-outputs.js";
import { onPath } from "./file-errors.js";
import { InputFiles } from "./input-files.js";
import type { Invocation } from "./invoke.js";
import { Lanes } from "./lanes.js";
import { EXIT_FAILED, type RunFlags } from "./run-flags.js";
import { requireReplaceable, storeInFolder } from "./store.js";
import type { Terminal } from "./terminal.js";

interface Batch {
  study: Study;
  out: string;
  inputs: InputFiles;
  lanes: Lanes;
  terminal: Terminal;
}

function readRegionTable(folder: string) {
  const path = join(folder, REGIONS_FILE);
  return parseRegions(onPath(path, "unreadable-file", () => readFileSync(path, "utf8")));
}

async function analyseRows(batch: Batch, resume: boolean): Promise<RowResult[]> {
  const { study, out, inputs, lanes, terminal } = batch;
  const results: RowResult[] = [];
  const { options } = findCommand(study.job.command);
  let count = 0;
  const record = (index: number, outcome: Outcome<Analysis>) => {
    const row = study.rows[index];
    const title = `[${++count}/${study.rows.length}] ${row.folder}`;
    if ("failure" in outcome) {
      results[index] = { row, failure: outcome.failure };
      return terminal.tell(`${title}: error: ${inFlags(outcome.failure, options)}`);
    }
    // The earlier table describes rows that are no longer there, even if this run is interrupted.
    if (!outcome.unchanged) removeEarlierOutputs(out, inputs);
    results[index] = { row, ...outcome, regions: readRegionTable(join(out, row.folder)) };
    terminal.tell(`${title}: ${outcome.unchanged ? "unchanged, so skipped" : "done"}`);
    for (const warning of outcome.summary.warnings) terminal.tell(`  warning: ${warning}`);
  };

  const runnable = [...study.rows.keys()].filter((index) => {
    const { fault } = study.rows[index];
    if (fault !== undefined) record(index, { failure: fault });
    return fault === undefined;
  });
  const chores = runnable.map((index): Analysis => {
    const { folder, job } = study.rows[index];
    return { kind: "analyse", folder: join(out, folder), job, resume };
  });
  await lanes.perform(chores, (position, outcome) => record(runnable[position], outcome));
  return results;
}

/** Gives every row's figures the same colour ranges, and collects their thumbnails. */
async function redrawRows({ study, out, lanes }: Batch, results: RowResult[]): Promise<void> {
  const view = await loadStudyView(study.job.command);
  const mapped = rowsToRedraw(view, results.filter(isFinished));
  const chores = mapped.map(({ result: { row, summary }, ranges }): Redrawing => ({
    kind: "redraw",
    folder: join(out, row.folder),
    summary,
    ranges,
  }));
  await lanes.perform(chores, (index, outcome) => {
    if ("failure" in outcome) throw new LumitauError("cannot-write", outcome.failure);
    mapped[index].result.thumbnail = outcome.thumbnail;
  });
}

/** Runs a job for each acquisition, into a folder of its own under `out`, and gathers the study. */
export async function runStudy(
  job: Job,
  out: string,
  flags: RunFlags,
  { terminal, run }: Invocation,
): Promise<void> {
  const inputs = new InputFiles(run.signal);
  const study = await planStudy(job, flags, inputs.open);
  await requireUsableRow(study);
  for (const row of study.rows) pathsOf(row.job).forEach((path) => inputs.protect(path));
  inputs.refuseAsOutput(out);
  requireReplaceable(out, STUDY_FILES, inputs);

  const batch = { study, out, inputs, terminal, lanes: new Lanes(run, inputs) };
  let results: RowResult[];
  try {
    results = await analyseRows(batch, flags.resume ?? false);
    await redrawRows(batch, results);
  } finally {
    await batch.lanes.close();
    if (run.signal.aborted) terminal.tell("Finished rows are kept. Add --resume to go on.");
  }
  const folders = results.filter(isFinished).map(({ row }) => row.folder);
  if (folders.length === 0) {
    throw new LumitauError("invalid-input", "Every acquisition failed, so nothing was written.");
  }
  const outcome = await storeInFolder(out, gatherStudy(study, results), inputs);
  removeStaleRows(out, folders, inputs);
  terminal.finish(outcome, out);
  if (folders.length < results.length) process.exitCode = EXIT_FAILED;
}
