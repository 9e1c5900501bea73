import { LumitauError } from "../core/errors.js";
import type { RunOptions } from "../core/run.js";
import type { OutputFile } from "../reports/output-file.js";
import type { JobResult, Command } from "./command.js";
import { COMMANDS } from "./commands.js";
import type { Open } from "./open.js";
import { isPath } from "./options.js";
import { runCommand, commandFiles, type Job } from "./run-command.js";

export function findCommand(name: string): Command {
  const command = COMMANDS.find((candidate) => candidate.name === name);
  if (command) return command;
  throw new LumitauError("invalid-option", `There is no command "${name}".`);
}

/** The files and folders that a job names. */
export function filesNamedBy({ command, inputs, settings }: Job): string[] {
  const named = Object.values(findCommand(command).options).flatMap((option) =>
    option.flag in settings && isPath(option, settings[option.flag]) ? [settings[option.flag]] : [],
  );
  return [...inputs, ...named];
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

export const runJob = (job: Job, open: Open, run: RunOptions) =>
  runCommand(findCommand(job.command), job, open, run);

/** Passes on the files of a job's work, and adds its summary. */
export const jobFiles = (job: Job, work: AsyncGenerator<OutputFile, JobResult>, run: RunOptions) =>
  commandFiles(findCommand(job.command), job, work, run);
