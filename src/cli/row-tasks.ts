// The two things that a batch does for each row, on whichever thread is free.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openFile } from "../commands/open-file.js";
import type { Job } from "../commands/run-command.js";
import { loadStudyView } from "../commands/study/plan.js";
import type { AnalysedRow } from "../commands/study/run.js";
import type { Summary } from "../commands/summary.js";
import type { Finding } from "../core/finding.js";
import type { RunOptions } from "../core/run.js";
import type { Range } from "../figures/index.js";
import { REGIONS_FILE } from "../reports/file-names.js";
import { onPath } from "./file-errors.js";
import { InputFiles } from "./input-files.js";
import { failureOf } from "./invoke.js";
import { OutputFolder, type Writer } from "./output-folder.js";
import { runResumableJob, unchangedResult } from "./resume.js";

interface RowJob {
  folder: string;
  job: Job;
  overwrite: boolean;
}

interface Analysis extends RowJob {
  kind: "analyse";
  resume: boolean;
}

interface Redrawing extends RowJob {
  kind: "redraw";
  summary: Summary;
  ranges: Range[];
}

export type RowTask = Analysis | Redrawing;

interface Results {
  analyse: AnalysedRow;
  redraw: { thumbnail: Uint8Array };
}

export type RowOutcome<Kind extends RowTask = RowTask> = { overwritten: string[] } & (
  Results[Kind["kind"]] | { failure: Finding }
);

async function analyse(task: Analysis, out: OutputFolder, inputs: InputFiles, run: RunOptions) {
  const { folder, job, resume } = task;
  const kept = resume ? await unchangedResult(folder, job, inputs) : undefined;
  const summary = kept ?? (await out.store(runResumableJob(job, inputs, run))).summary;
  const path = join(folder, REGIONS_FILE);
  const regionsCsv = onPath(path, "unreadable-file", () => readFileSync(path, "utf8"));
  return { summary, unchanged: kept !== undefined, regionsCsv };
}

async function redraw({ folder, summary, ranges }: Redrawing, out: OutputFolder, run: RunOptions) {
  const { open } = new InputFiles(run.signal);
  const view = await loadStudyView(summary.command);
  const openOutput = (name: string) => openFile(open, join(folder, name));
  const { files, fields, thumbnail } = await view.redraw(summary, openOutput, ranges);
  out.revise(summary, files, fields);
  return { thumbnail };
}

/** A failure is an outcome too, since the other rows go on. */
export async function performTask(
  task: RowTask,
  inputs: InputFiles,
  run: RunOptions,
): Promise<RowOutcome> {
  const overwritten: string[] = [];
  const writer: Writer = {
    owner: task.job,
    inputs,
    overwrite: task.overwrite,
    onOverwritten: (paths) => overwritten.push(...paths),
  };
  try {
    const result = await OutputFolder.locked<Results[RowTask["kind"]]>(
      task.folder,
      writer,
      (out) => (task.kind === "analyse" ? analyse(task, out, inputs, run) : redraw(task, out, run)),
    );
    return { ...result, overwritten };
  } catch (error) {
    return { failure: failureOf(error), overwritten };
  }
}
