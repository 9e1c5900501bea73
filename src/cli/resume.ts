// A result can be kept if the same version made it from the same settings and the same bytes.
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { VERSION } from "../core/generated/version.js";
import type { RunOptions } from "../core/run.js";
import type { Source } from "../io/source.js";
import type { Open, OutputFile } from "../jobs/command.js";
import { recordsIn } from "../jobs/finding-records.js";
import { runJob, SUMMARY_FILE, summaryFile } from "../jobs/job.js";
import type { Job, JobOutcome, Summary } from "../jobs/job.js";
import { baseName } from "../jobs/paths.js";
import { earlierOutputs, earlierSummary } from "./earlier-outputs.js";

const CHUNK_BYTES = 4 * 2 ** 20;

/** A folder's digest also covers its files' names, since those give the frames' order. */
async function digest(path: string, sources: Source[]): Promise<string> {
  const hash = createHash("sha256");
  for (const source of sources.toSorted((a, b) => (a.name < b.name ? -1 : 1))) {
    if (source.name !== path) hash.update(`${baseName(source.name)}\0${source.size}\0`);
    for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) {
      hash.update(await source.read(offset, CHUNK_BYTES));
    }
  }
  return hash.digest("hex");
}

/** Runs a job, and adds to its summary `fields` and a digest of everything that it opened. */
export async function* runResumableJob(
  job: Job,
  open: Open,
  run: RunOptions,
  fields: Record<string, unknown> = {},
): AsyncGenerator<OutputFile, JobOutcome> {
  const opened = new Map<string, Source[]>();
  const openAndRemember: Open = async (path) => {
    const sources = await open(path);
    opened.set(path, sources);
    return sources;
  };
  const files = runJob(job, openAndRemember, run);
  let step = await files.next();
  for (; !step.done; step = await files.next()) {
    if (step.value.name !== SUMMARY_FILE) yield step.value;
  }
  // Only now, so that a huge bad file is refused without being read to its end.
  const digests = new Map<string, string>();
  for (const [path, sources] of opened) digests.set(path, await digest(path, sources));
  const summary = { ...step.value.summary, ...fields, sha256: Object.fromEntries(digests) };
  yield summaryFile(summary);
  return { ...step.value, summary };
}

/** The summary in `folder`, if that result is whole and `job` would only make it again. */
export async function unchangedResult(
  folder: string,
  job: Job,
  open: Open,
): Promise<Summary | undefined> {
  const summary = earlierSummary(folder);
  if (!summary?.sha256) return undefined;
  const { version, command, inputs, flags, outputs } = summary;
  const made = [version, command, inputs, flags];
  if (!isDeepStrictEqual(made, [VERSION, job.command, job.inputs, job.settings])) return undefined;
  const present = earlierOutputs(folder);
  if (!outputs.every((name) => present.includes(name))) return undefined;
  for (const [path, expected] of Object.entries(summary.sha256)) {
    // If a file is gone, running the job says so in its own words.
    const sources = await open(path).catch(() => undefined);
    if (!sources || (await digest(path, sources)) !== expected) return undefined;
  }
  return { ...summary, findings: recordsIn(summary) };
}
