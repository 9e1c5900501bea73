// A result can be kept if the same version made it from the same settings and the same bytes.
import { isDeepStrictEqual } from "node:util";
import { runJob } from "../commands/job.js";
import type { Open } from "../commands/open.js";
import type { Job, JobOutcome } from "../commands/run-command.js";
import type { Summary } from "../commands/summary.js";
import { VERSION } from "../core/generated/version.js";
import type { RunOptions } from "../core/run.js";
import type { Source } from "../io/source.js";
import type { OutputFile } from "../reports/output-file.js";
import type { InputFiles } from "./input-files.js";
import { StoredResult } from "./stored-result.js";

/** Runs a job, and adds to the summary that it returns a digest of everything that it opened. */
export async function* runResumableJob(
  job: Job,
  inputs: InputFiles,
  run: RunOptions,
): AsyncGenerator<OutputFile, JobOutcome> {
  const opened = new Map<string, Source[]>();
  const openAndRemember: Open = async (path) => {
    const sources = await inputs.open(path);
    opened.set(path, sources);
    return sources;
  };
  const outcome = yield* runJob(job, openAndRemember, run);
  // Only now, so that a huge bad file is refused without being read to its end.
  const digests = new Map<string, string>();
  for (const [path, sources] of opened) digests.set(path, await inputs.digest(path, sources));
  return { ...outcome, summary: { ...outcome.summary, sha256: Object.fromEntries(digests) } };
}

/** The summary in `folder`, if that result is whole and `job` would only make it again. */
export async function unchangedResult(
  folder: string,
  job: Job,
  inputs: InputFiles,
): Promise<Summary | undefined> {
  const stored = StoredResult.in(folder);
  if (!stored?.summary.sha256) return undefined;
  const { summary } = stored;
  const made = [summary.version, summary.command, summary.inputs, summary.flags];
  if (!isDeepStrictEqual(made, [VERSION, job.command, job.inputs, job.settings])) return undefined;
  if (!stored.isWhole()) return undefined;
  for (const [path, expected] of Object.entries(stored.summary.sha256)) {
    // If a file is gone, running the job says so in its own words.
    const sources = await inputs.open(path).catch(() => undefined);
    if (!sources || (await inputs.digest(path, sources)) !== expected) return undefined;
  }
  return summary;
}
