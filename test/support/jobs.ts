import { drain, runJob } from "../../src/commands/job.js";
import { openAmong } from "../../src/commands/open-sources.js";
import type { Job } from "../../src/commands/run-command.js";
import { sourceFromBytes } from "../../src/io/source.js";

export type Files = Record<string, Uint8Array | string>;

/** Runs a job on files in memory. A path that is a prefix of names is a folder. */
export async function runInMemory(job: Job, inputs: Files) {
  const open = openAmong(
    Object.entries(inputs).map(([name, content]) =>
      sourceFromBytes(name, new Uint8Array(Buffer.from(content))),
    ),
  );
  const files: Record<string, Buffer> = {};
  const outcome = await drain(runJob(job, open, {}), ({ name, content }) => {
    files[name] = Buffer.concat([files[name] ?? Buffer.alloc(0), Buffer.from(content)]);
  });
  return { ...outcome, files };
}
