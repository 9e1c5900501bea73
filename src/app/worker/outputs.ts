// A job's files, as blobs that a browser can save.
import { Zip, ZipPassThrough } from "fflate";
import { drain, runJob } from "../../commands/job.js";
import { openAmong } from "../../commands/open-sources.js";
import type { Open } from "../../commands/open.js";
import type { JobOutcome } from "../../commands/run-command.js";
import { LumitauError } from "../../core/errors.js";
import { sourceFromBlob } from "../../io/source.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { TaskContext } from "../tasks/protocol.js";
import { blobOf, type NamedBlob, type Work } from "../project/files.js";

/** Plain zip files have 32-bit offsets and a 16-bit count. */
const ZIP_LIMITS = { bytes: 4e9, files: 65_000 };
const PIECE_BYTES = 2 ** 24;

export interface Outputs extends JobOutcome {
  files: NamedBlob[];
}

export function openerOf(files: readonly NamedBlob[]): Open {
  return openAmong(files.map(({ path, blob }) => sourceFromBlob(path, blob)));
}

export async function collect(job: AsyncGenerator<OutputFile, JobOutcome>): Promise<Outputs> {
  const pieces = new Map<string, Blob[]>();
  const outcome = await drain(job, ({ name, content }) => {
    pieces
      .set(name, pieces.get(name) ?? [])
      .get(name)
      ?.push(blobOf(content));
  });
  return {
    ...outcome,
    files: [...pieces].map(([path, parts]) => ({ path, blob: new Blob(parts) })),
  };
}

export function exportJob({ job, files }: Work, { run }: TaskContext): Promise<Outputs> {
  return collect(runJob(job, openerOf(files), run));
}

export async function zipOutputs(files: readonly NamedBlob[], { run }: TaskContext): Promise<Blob> {
  const bytes = files.reduce((sum, { blob }) => sum + blob.size, 0);
  if (bytes > ZIP_LIMITS.bytes || files.length > ZIP_LIMITS.files) {
    const message = "This is too much for one zip file. Save the files singly, or run the command.";
    throw new LumitauError("too-large", message);
  }
  const parts: Blob[] = [];
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(blobOf(part));
  });
  for (const [done, { path, blob }] of files.entries()) {
    run.onProgress?.({ stage: "packing", done, total: files.length });
    const entry = new ZipPassThrough(path);
    zip.add(entry);
    for (let at = 0; at < blob.size; at += PIECE_BYTES) {
      run.signal?.throwIfAborted();
      entry.push(new Uint8Array(await blob.slice(at, at + PIECE_BYTES).arrayBuffer()));
    }
    entry.push(new Uint8Array(0), true);
  }
  zip.end();
  return new Blob(parts, { type: "application/zip" });
}
