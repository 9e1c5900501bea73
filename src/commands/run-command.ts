// One run of a command, from its typed settings to its files and summary.
import { remarksOf, type Finding } from "../core/finding.js";
import { VERSION } from "../core/generated/version.js";
import type { RunOptions } from "../core/run.js";
import type { OutputFile } from "../reports/output-file.js";
import type { Command, JobResult } from "./command.js";
import { findingRecord } from "./finding-records.js";
import { asFlags, withFlags } from "./flags.js";
import type { Open } from "./open.js";
import { parseSettings, type TypedSettings } from "./options.js";
import { SUMMARY_FORMAT_VERSION, type Summary, summaryFile } from "./summary.js";

/** One run of one command, as plain data. */
export interface Job {
  /** Such as `dot fit`. */
  command: string;
  inputs: readonly string[];
  settings: TypedSettings;
  out?: string;
}

/** What a finished job has to say. */
export interface JobOutcome {
  lines: string[];
  summary: Summary;
  /** With their options still apart from their words, for the app to link. */
  findings: readonly Finding[];
}

export function summarise(
  { options }: Command,
  job: Job,
  result: JobResult,
  outputs: string[],
): JobOutcome {
  const { warnings, notes, findings } = remarksOf(result.findings, asFlags(options));
  const summary: Summary = {
    formatVersion: SUMMARY_FORMAT_VERSION,
    program: "lumitau",
    version: VERSION,
    command: job.command,
    inputs: job.inputs,
    flags: job.settings,
    ...result.summary,
    warnings,
    notes,
    findings: findings.map((finding) => findingRecord(finding, options)),
    outputs,
  };
  return { lines: result.lines, summary, findings };
}

/** Passes on the files of a job's work, and adds its summary. */
export async function* commandFiles(
  command: Command,
  job: Job,
  work: AsyncGenerator<OutputFile, JobResult>,
  run: RunOptions,
): AsyncGenerator<OutputFile, JobOutcome> {
  const outputs = new Set<string>();
  let step = await work.next();
  for (; !step.done; step = await work.next()) {
    run.signal?.throwIfAborted();
    outputs.add(step.value.name);
    yield step.value;
  }
  const outcome = summarise(command, job, step.value, [...outputs]);
  if (command.output === "folder") yield summaryFile(outcome.summary);
  return outcome;
}

/** Yields the job's output files, `summary.json` last, and returns its outcome. */
export async function* runCommand(
  command: Command,
  job: Job,
  open: Open,
  run: RunOptions,
): AsyncGenerator<OutputFile, JobOutcome> {
  try {
    const values = parseSettings(command.options, job.settings);
    const work = (await command.load()).execute({ ...job, values, open, run });
    return yield* commandFiles(command, job, work, run);
  } catch (error) {
    throw withFlags(error, command.options);
  }
}
