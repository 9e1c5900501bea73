import { LumitauError } from "../core/errors.js";
import { remarksOf, type Finding } from "../core/finding.js";
import { VERSION } from "../core/generated/version.js";
import type { RunOptions } from "../core/run.js";
import type { Command, JobResult, Open, OutputFile } from "./command.js";
import { COMMANDS } from "./commands.js";
import { recordOf, type FindingRecord } from "./finding-records.js";
import { asFlags, withFlags } from "./flags.js";
import { isPath, parseSettings, type Settings } from "./options.js";

/** One run of one command, as plain data. */
export interface Job {
  /** Such as `dot fit`. */
  command: string;
  inputs: readonly string[];
  settings: Settings;
  out?: string;
}

export const SUMMARY_FILE = "summary.json";
export const SUMMARY_FORMAT_VERSION = 1;

/** What `summary.json` holds, besides the command's own fields. */
export interface Summary extends Record<string, unknown> {
  formatVersion: number;
  program: "lumitau";
  version: string;
  command: string;
  inputs: readonly string[];
  flags: Settings;
  warnings: string[];
  notes: string[];
  /** Both of those, as data. */
  findings: FindingRecord[];
  /** The files that the run wrote, besides the summary. */
  outputs: string[];
}

/** What a finished job has to say. */
export interface JobOutcome {
  lines: string[];
  summary: Summary;
  /** With their options still apart from their words, for the app to link. */
  findings: readonly Finding[];
}

export function findCommand(name: string): Command {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (command) return command;
  throw new LumitauError("invalid-option", `There is no command "${name}".`);
}

/** The files and folders that a job names. */
export function pathsOf({ command, inputs, settings }: Job): string[] {
  const named = Object.values(findCommand(command).options).flatMap((option) =>
    option.flag in settings && isPath(option, settings[option.flag]) ? [settings[option.flag]] : [],
  );
  return [...inputs, ...named];
}

export function summarise(job: Job, result: JobResult, outputs: string[]): JobOutcome {
  const { options } = findCommand(job.command);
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
    findings: findings.map((finding) => recordOf(finding, options)),
    outputs,
  };
  return { lines: result.lines, summary, findings };
}

export function summaryFile(summary: Summary): OutputFile {
  return { name: SUMMARY_FILE, content: `${JSON.stringify(summary, undefined, 2)}\n` };
}

/** Passes on the files of a job's work, and adds its summary. */
export async function* jobFiles(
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
  const outcome = summarise(job, step.value, [...outputs]);
  if (findCommand(job.command).output === "folder") yield summaryFile(outcome.summary);
  return outcome;
}

/** Yields the job's output files, `summary.json` last, and returns its outcome. */
export async function* runJob(
  job: Job,
  open: Open,
  run: RunOptions,
): AsyncGenerator<OutputFile, JobOutcome> {
  const command = findCommand(job.command);
  try {
    const values = parseSettings(command.options, job.settings);
    const work = (await command.load()).execute({ ...job, values, open, run });
    return yield* jobFiles(job, work, run);
  } catch (error) {
    throw withFlags(error, command.options);
  }
}

/** Hands each of a job's files to `store`, and resolves to what the job returns. */
export async function drain<Result>(
  files: AsyncGenerator<OutputFile, Result>,
  store: (file: OutputFile) => void | Promise<void>,
): Promise<Result> {
  for (;;) {
    const step = await files.next();
    if (step.done) return step.value;
    await store(step.value);
  }
}
