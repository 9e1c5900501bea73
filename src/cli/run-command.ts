import { argumentsOf, type Command } from "../commands/command.js";
import { drain, findCommand, filesNamedBy, runJob } from "../commands/job.js";
import type { Job } from "../commands/run-command.js";
import { LumitauError } from "../core/errors.js";
import { invoke, type Invocation } from "./invoke.js";
import { storeAsFile } from "./output-file.js";
import { OutputFolder } from "./output-folder.js";
import { runResumableJob, unchangedResult } from "./resume.js";
import type { RunFlags } from "./run-flags.js";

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

function runIntoFolder(job: Job, out: string, flags: RunFlags, invocation: Invocation) {
  const { terminal, run, writer } = invocation;
  return OutputFolder.locked(out, { ...writer, owner: job }, async (folder) => {
    const summary = flags.resume && (await unchangedResult(out, job, writer.inputs));
    if (summary) return terminal.finish({ lines: [`${out} is unchanged, so skipped.`], summary });
    for (const path of filesNamedBy(job)) writer.inputs.protect(path);
    folder.requireRoom();
    terminal.finish(await folder.store(runResumableJob(job, writer.inputs, run)), out);
  });
}

async function runWithoutFolder(job: Job, { terminal, run, writer }: Invocation) {
  const files = runJob(job, writer.inputs.open, run);
  const { out } = job;
  const outcome = await (out === undefined
    ? drain(files, () => {})
    : storeAsFile(out, files, writer));
  terminal.finish(outcome, out);
}

/** Runs a job from the command line, alone or as a batch. */
export function runFromArguments(job: Job, flags: RunFlags): Promise<void> {
  return invoke(flags, async (invocation) => {
    const command = findCommand(job.command);
    const hasManifest = flags.manifest !== undefined;
    if (!hasManifest) requireInputs(job, command);
    if (command.output !== "folder" || job.out === undefined) {
      return runWithoutFolder(job, invocation);
    }
    const hasSeveral =
      command.manifestColumn &&
      !job.settings[command.joinsInputs ?? ""] &&
      job.inputs.length > argumentsOf(command, job.settings).length;
    if (!hasManifest && !hasSeveral) return runIntoFolder(job, job.out, flags, invocation);
    return (await import("./run-study.js")).storeStudy(job, job.out, flags, invocation);
  });
}
