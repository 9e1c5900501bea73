// The two things that a batch does for each row, on whichever thread is free.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Finding } from "../core/finding.js";
import type { RunOptions } from "../core/run.js";
import type { Range } from "../figures/index.js";
import type { OutputFile } from "../jobs/command.js";
import { summaryFile, type Job, type Summary } from "../jobs/job.js";
import { openFile } from "../jobs/open-file.js";
import { loadStudyView } from "../jobs/study/plan.js";
import { InputFiles } from "./input-files.js";
import { failureOf } from "./invoke.js";
import { runResumableJob, unchangedResult } from "./resume.js";
import { Staging } from "./staging.js";
import { storeInFolder } from "./store.js";

export interface Analysis {
  kind: "analyse";
  folder: string;
  job: Job;
  resume: boolean;
}

export interface Redrawing {
  kind: "redraw";
  folder: string;
  summary: Summary;
  ranges: Range[];
}

export type Chore = Analysis | Redrawing;

interface Results {
  analyse: { summary: Summary; unchanged: boolean };
  redraw: { thumbnail: Uint8Array };
}

export type Outcome<Kind extends Chore = Chore> = Results[Kind["kind"]] | { failure: Finding };

async function analyse({ folder, job, resume }: Analysis, inputs: InputFiles, run: RunOptions) {
  const kept = resume ? await unchangedResult(folder, job, inputs.open) : undefined;
  if (kept) return { summary: kept, unchanged: true };
  const files = runResumableJob(job, inputs.open, run, { batchFolder: basename(folder) });
  const { summary } = await storeInFolder(folder, files, inputs);
  return { summary, unchanged: false };
}

async function redraw({ folder, summary, ranges }: Redrawing, { signal }: RunOptions) {
  const { open } = new InputFiles(signal);
  const view = await loadStudyView(summary.command);
  const openOutput = (name: string) => openFile(open, join(folder, name));
  const { files, fields, thumbnail } = await view.redraw(summary, openOutput, ranges);
  const differs = ({ name, content }: OutputFile) =>
    !readFileSync(join(folder, name)).equals(Buffer.from(content));
  const changed = [...files, summaryFile({ ...summary, ...fields })].filter(differs);
  if (changed.length === 0) return { thumbnail };
  const staging = new Staging(folder);
  try {
    for (const file of changed) staging.append(file);
    staging.commit([]);
  } finally {
    staging.close();
  }
  return { thumbnail };
}

/** A failure is an outcome too, since the other rows go on. */
export async function performChore(
  chore: Chore,
  inputs: InputFiles,
  run: RunOptions,
): Promise<Outcome> {
  try {
    return await (chore.kind === "analyse" ? analyse(chore, inputs, run) : redraw(chore, run));
  } catch (error) {
    return { failure: failureOf(error) };
  }
}
