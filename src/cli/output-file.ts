import { createHash } from "node:crypto";
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { drain } from "../commands/job.js";
import { LumitauError } from "../core/errors.js";
import type { OutputFile } from "../reports/output-file.js";
import { cannotWrite } from "./messages.js";
import type { Writer } from "./output-folder.js";
import { Staging } from "./staging.js";
import { fileSha256 } from "./stored-result.js";

/** Stores a job's one file at `path`. No summary says whose a file there is, so only equal bytes will do. */
export async function storeAsFile<Result>(
  path: string,
  files: AsyncGenerator<OutputFile, Result>,
  writer: Omit<Writer, "owner">,
): Promise<Result> {
  const target = existsSync(path) ? realpathSync(path) : path;
  if (/[\\/]$/.test(path) || (existsSync(target) && !statSync(target).isFile())) {
    throw new LumitauError("cannot-write", "This is not a file. Give --out a file's name.", {
      subject: path,
    });
  }
  const name = basename(target);
  return Staging.in({ folder: dirname(target), file: name }, async (staging) => {
    const hash = createHash("sha256");
    const result = await drain(files, ({ content }) => {
      hash.update(content);
      staging.append({ name, content });
    });
    writer.inputs.refuseAsOutput(path);
    const exists = existsSync(target);
    if (exists && fileSha256(target) === hash.digest("hex")) return result;
    if (exists && !writer.overwrite) throw cannotWrite(path, "output-differs");
    staging.commit([]);
    if (exists) writer.onOverwritten([path]);
    return result;
  });
}
