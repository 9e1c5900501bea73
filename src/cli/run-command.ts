import { LumitauError } from "../core/errors.js";
import { argumentsOf, type Command } from "../jobs/command.js";
import { drain, findCommand, runJob, type Job } from "../jobs/job.js";
import { removeStaleRows } from "./earlier-outputs.js";
import { InputFiles } from "./input-files.js";
import { invoke, type Invocation } from "./invoke.js";
import { runResumableJob, unchangedResult } from "./resume.js";
import type { RunFlags } from "./run-flags.js";
import { storeAsFile, storeInFolder } from "./store.js";

function requireInputs({ inputs, settings }: Job, command: Command): void {
  const missing = argumentsOf(command, settings).at(inputs.length);
  if (!missing) return;
  const [first] = command.inputs;
  const flags = first.replacedBy?.slice(0, 2).map((flag) => `--${flag}`);
  const fault =
    flags && missing !== first && inputs.length > 0
      ? `${first.name} or ${missing.name} is missing. Give both, or ${flags.join(" and ")} in place of the ${first.name}`
      : `${missing.name} is missing. Give it, or --manifest`;
  throw new LumitauError("invalid-option", `${fault}, as in: ${command.example}`);
}

async function runIntoFolder(job: Job, out: string, flags: RunFlags, invocation: Invocation) {
  const { terminal, run } = invocation;
  const inputs = new InputFiles(run.signal);
  const summary = flags.resume && (await unchangedResult(out, job, inputs.open));
  if (summary) return terminal.finish({ lines: [`${out} is unchanged, so skipped.`], summary });
  const outcome = await storeInFolder(out, runResumableJob(job, inputs.open, run), inputs);
  removeStaleRows(out, [], inputs);
  terminal.finish(outcome, out);
}

async function runWithoutFolder(job: Job, { terminal, run }: Invocation) {
  const inputs = new InputFiles(run.signal);
  const files = runJob(job, inputs.open, run);
  const { out } = job;
  const outcome = await (out === undefined
    ? drain(files, () => {})
    : storeAsFile(out, files, inputs));
  terminal.finish(outcome, out);
}

/** Runs a job from the command line, alone or as a batch. */
export function runCommand(job: Job, flags: RunFlags): Promise<void> {
  return invoke(flags, async (invocation) => {
    const command = findCommand(job.command);
    const hasManifest = flags.manifest !== undefined;
    if (!hasManifest) requireInputs(job, command);
    if (command.output !== "folder" || job.out === undefined) {
      return runWithoutFolder(job, invocation);
    }
    const hasSeveral =
      command.manifestColumn && job.inputs.length > argumentsOf(command, job.settings).length;
    if (!hasManifest && !hasSeveral) return runIntoFolder(job, job.out, flags, invocation);
    return (await import("./run-study.js")).runStudy(job, job.out, flags, invocation);
  });
}
