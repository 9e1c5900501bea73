import { baseName, folderOf } from "../../jobs/paths.js";
import { pathsOf, type Job } from "../../jobs/job.js";

export interface NamedBlob {
  /** With `/` between folders. */
  path: string;
  blob: Blob;
}

/** A file that the page holds. Its bytes stay on disk until a worker reads them. */
export interface ProjectFile extends NamedBlob {
  /** It differs whenever the content may. */
  id: string;
  /** The app made it, so an export must bring it along. */
  isMade?: boolean;
  /** Of a setup: the maps that it names. */
  uses?: readonly string[];
}

/** A job with the files that it reads. */
export interface Work {
  job: Job;
  manifest?: string;
  files: readonly ProjectFile[];
}

export function blobOf(content: Uint8Array | string): Blob {
  return new Blob([content as BlobPart]);
}

export function freshId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}

export function madeFile(path: string, content: Uint8Array | string, id = freshId()): ProjectFile {
  return { path, blob: blobOf(content), id, isMade: true };
}

/** Later files take the place of earlier ones of the same path. */
export function merged(...lists: (readonly ProjectFile[])[]): ProjectFile[] {
  return [...new Map(lists.flat().map((file) => [file.path, file])).values()];
}

/** The file or folder that was opened, and so brought this path in. */
export const rootOf = (path: string) => path.split("/")[0];

/** Leaves out the files that the job does not read, whose changes then leave its result standing. */
export function workOf(job: Job, all: readonly ProjectFile[]): Work {
  const paths = new Set(pathsOf(job));
  const isNamed = ({ path }: ProjectFile) => paths.has(path) || paths.has(folderOf(path));
  const used = new Set(all.filter(isNamed).flatMap(({ uses = [] }) => uses.map(baseName)));
  return { job, files: all.filter((file) => isNamed(file) || used.has(baseName(file.path))) };
}
