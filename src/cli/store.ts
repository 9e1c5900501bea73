// Outputs are stored whole or not at all, and never in place of an input or of anyone else's file.
import { existsSync, lstatSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LumitauError } from "../core/errors.js";
import type { OutputFile } from "../jobs/command.js";
import { drain, SUMMARY_FILE } from "../jobs/job.js";
import { earlierOutputs } from "./earlier-outputs.js";
import { onPath } from "./file-errors.js";
import type { InputFiles } from "./input-files.js";
import { Staging, STAGING_PREFIX } from "./staging.js";

type Files<Result> = AsyncGenerator<OutputFile, Result>;

/** Throws unless each name is free in `folder`, or belongs to an earlier run of lumitau. */
export function requireReplaceable(
  folder: string,
  names: Iterable<string>,
  inputs: InputFiles,
): void {
  const earlier = earlierOutputs(folder);
  for (const name of names) {
    const path = join(folder, name);
    const there = onPath(path, "cannot-write", () => lstatSync(path, { throwIfNoEntry: false }));
    if (!there) continue;
    inputs.refuseAsOutput(path);
    if (earlier.includes(name)) continue;
    const remedy = "Move it, or choose another --out.";
    throw new LumitauError(
      "cannot-write",
      `lumitau did not write this, so it will not replace it. ${remedy}`,
      { subject: path },
    );
  }
}

/** Stores a job's files in `folder`, in place of an earlier run's. */
export async function storeInFolder<Result>(
  folder: string,
  files: Files<Result>,
  inputs: InputFiles,
): Promise<Result> {
  // Both of these fail before the work if they can.
  const staging = new Staging(folder);
  try {
    requireReplaceable(folder, [SUMMARY_FILE], inputs);
    const result = await drain(files, (file) => {
      if (!staging.names.has(file.name)) requireReplaceable(folder, [file.name], inputs);
      staging.append(file);
    });
    // Maps among a folder's frames would be read as frames next time.
    inputs.refuseAsOutput(folder);
    requireReplaceable(folder, staging.names, inputs);
    staging.commit(earlierOutputs(folder).filter((name) => !inputs.includes(join(folder, name))));
    // A run that was killed had no chance to clear up.
    for (const name of readdirSync(folder).filter((entry) => entry.startsWith(STAGING_PREFIX))) {
      rmSync(join(folder, name), { recursive: true, force: true });
    }
    return result;
  } finally {
    staging.close();
  }
}

/** Stores a job's one file at `path`, which the user named and so agreed to replace. */
export async function storeAsFile<Result>(
  path: string,
  files: Files<Result>,
  inputs: InputFiles,
): Promise<Result> {
  const target = existsSync(path) ? realpathSync(path) : path;
  if (/[\\/]$/.test(path) || (existsSync(target) && !statSync(target).isFile())) {
    throw new LumitauError("cannot-write", "This is not a file. Give --out a file's name.", {
      subject: path,
    });
  }
  const staging = new Staging(dirname(target));
  try {
    const result = await drain(files, ({ content }) =>
      staging.append({ name: basename(target), content }),
    );
    inputs.refuseAsOutput(path);
    staging.commit([]);
    return result;
  } finally {
    staging.close();
  }
}
