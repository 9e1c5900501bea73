import { join } from "node:path";
import { LumitauError } from "../core/errors.js";
import { inFlags } from "../jobs/flags.js";
import { findCommand, pathsOf, type Job } from "../jobs/job.js";
import { gatherStudy, STUDY_FILES } from "../jobs/study/gather.js";
import { loadStudyView, planStudy, type Study } from "../jobs/study/plan.js";
import { isFinished, rowsToRedraw, type RowResult } from "../jobs/study/results.js";
import { parseRegions } from "../jobs/study/table.js";
import { requireUsableRow } from "../jobs/study/usage.js";
import type { Analysis, Outcome, Redrawing } from "./chores.js";
import type { Invocation } from "./invoke.js";
import { Lanes } from "./lanes.js";
import { OutputFolder, type Writer } from "./output-folder.js";
import { folderFindings, placeRows } from "./row-folders.js";
import { EXIT_FAILED, type RunFlags } from "./run-flags.js";
import { ownerOf } from "./stored-result.js";
import type { Terminal } from "./terminal.js";

interface Batch {
  study: Study;
  out: string;
  folder: OutputFolder;
  writer: Writer;
  lanes: Lanes;
  terminal: Terminal;
}

async function analyseRows(batch: Batch, resume: boolean): Promise<RowResult[]> {
  const { study, out, folder, writer, lanes, terminal } = batch;
  const results: RowResult[] = [];
  const { options } = findCommand(study.job.command);
  let count = 0;
  let isCleared = false;
  const record = (index: number, outcome: Outcome<Analysis>) => {
    const row = study.rows[index];
    const title = `[${++count}/${study.rows.length}] ${row.folder}`;
    if (outcome.overwritten.length > 0) writer.onOverwritten(outcome.overwritten);
    if ("failure" in outcome) {
      results[index] = { row, failure: outcome.failure };
      return terminal.tell(`${title}: error: ${inFlags(outcome.failure, options)}`);
    }
    const { summary, unchanged, regionsCsv } = outcome;
    // The earlier table no longer matches the rows, even if this run is interrupted.
    if (!unchanged && !isCleared) {
      isCleared = true;
      folder.clear();
    }
    results[index] = { row, summary, unchanged, regions: parseRegions(regionsCsv) };
    terminal.tell(`${title}: ${unchanged ? "unchanged, so skipped" : "done"}`);
    for (const warning of summary.warnings) terminal.tell(`  warning: ${warning}`);
  };

  const runnable = [...study.rows.keys()].filter((index) => {
    const { fault } = study.rows[index];
    if (fault !== undefined) record(index, { failure: fault, overwritten: [] });
    return fault === undefined;
  });
  const chores = runnable.map((index): Analysis => {
    const row = study.rows[index];
    const { overwrite } = writer;
    return { kind: "analyse", folder: join(out, row.folder), job: row.job, overwrite, resume };
  });
  await lanes.perform(chores, (position, outcome) => record(runnable[position], outcome));
  return results;
}

/** Gives every row's figures the same colour ranges, and collects their thumbnails. */
async function redrawRows(
  { study, out, writer, lanes }: Batch,
  results: RowResult[],
): Promise<void> {
  const view = await loadStudyView(study.job.command);
  const mapped = rowsToRedraw(view, results.filter(isFinished));
  const chores = mapped.map(({ result: { row, summary }, ranges }): Redrawing => ({
    kind: "redraw",
    folder: join(out, row.folder),
    job: row.job,
    overwrite: writer.overwrite,
    summary,
    ranges,
  }));
  await lanes.perform(chores, (index, outcome) => {
    if (outcome.overwritten.length > 0) writer.onOverwritten(outcome.overwritten);
    if ("failure" in outcome) throw new LumitauError("cannot-write", outcome.failure);
    mapped[index].result.thumbnail = outcome.thumbnail;
  });
}

/** Runs a job for each acquisition, into a folder of its own under `out`, and gathers the study. */
export async function runStudy(
  job: Job,
  out: string,
  flags: RunFlags,
  invocation: Invocation,
): Promise<void> {
  const { terminal, run } = invocation;
  const { inputs } = invocation.writer;
  const planned = await planStudy(job, flags, inputs.open);
  await requireUsableRow(planned);
  for (const row of planned.rows) pathsOf(row.job).forEach((path) => inputs.protect(path));
  const writer = { ...invocation.writer, owner: ownerOf({ ...job, manifest: flags.manifest }) };

  await OutputFolder.locked(out, writer, async (folder) => {
    folder.requireRoom(STUDY_FILES);
    const study = { ...planned, rows: await placeRows(out, planned.rows, writer, run.signal) };
    const batch = { study, out, folder, writer, terminal, lanes: new Lanes(run, inputs) };
    let results: RowResult[];
    try {
      results = await analyseRows(batch, flags.resume ?? false);
      await redrawRows(batch, results);
    } finally {
      await batch.lanes.close();
      if (run.signal.aborted) terminal.tell("Finished rows are kept. Add --resume to go on.");
    }
    if (!results.some(isFinished)) {
      throw new LumitauError("invalid-input", "Every acquisition failed, so nothing was written.");
    }
    const findings = [...study.findings, ...folderFindings(out, planned.rows, results)];
    terminal.finish(await folder.store(gatherStudy({ ...study, findings }, results)), out);
    if (!results.every(isFinished)) process.exitCode = EXIT_FAILED;
  });
}
