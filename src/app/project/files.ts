import { filesNamedBy } from "../../commands/job.js";
import type { Job } from "../../commands/run-command.js";
import { baseName, folderOf, tidy } from "../../core/paths.js";

export const EXAMPLE_NAMES = ["retina", "series", "discs"] as const;

export type ExampleName = (typeof EXAMPLE_NAMES)[number];

export interface NamedBlob {
  /** With `/` between folders. */
  path: string;
  blob: Blob;
}

/** A file that the page holds. Its bytes stay on disk until a worker reads them. */
export interface ProjectFile extends NamedBlob {
  /** It differs whenever the content may. */
  id: string;
  /** The app made it, so an export and saved settings must bring it along. */
  isMade?: boolean;
  /** The example that it belongs to, which can make it again. */
  example?: ExampleName;
  /** Of a setup: the paths of the maps that it names. */
  uses?: readonly string[];
}

/** What a study's rows are planned from. */
export interface StudyWork {
  job: Job;
  manifest: string;
  /** The flags that the manifest gives the shown row. */
  ownFlags: readonly string[];
  /** The files that the study reads and that are not open, such as the drawn regions. */
  drawn: readonly ProjectFile[];
}

/** A job with the files that it reads. */
export interface Work {
  job: Job;
  files: readonly ProjectFile[];
  /** Present if the job is a whole study. */
  manifest?: string;
  /** Present if the job is one row of a study. */
  study?: StudyWork;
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
export function merged<Named extends { path: string }>(...lists: (readonly Named[])[]): Named[] {
  return [...new Map(lists.flat().map((file) => [file.path, file])).values()];
}

/** The file or folder that was opened, and so brought this path in. */
export const rootOf = (path: string) => path.split("/")[0];

/** Tells whether a path is one of these files, or a folder that holds some. */
export function existsAmong(files: readonly NamedBlob[]): (path: string) => boolean {
  const paths = new Set(files.flatMap(({ path }) => [path, folderOf(path)]).filter(Boolean));
  return (path) => paths.has(tidy(path));
}

/** Numbers the names alike, as `name-2.csv`, until no open file has one of them. */
export function freeNames(names: readonly string[], files: readonly NamedBlob[]): string[] {
  const taken = new Set(files.map(({ path }) => path.toLowerCase().split("/").at(-1)));
  for (let copy = 1; ; copy++) {
    const numbered = names.map((name) => (copy > 1 ? name.replace(".", `-${copy}.`) : name));
    if (!numbered.some((name) => taken.has(name))) return numbered;
  }
}

/**
 * A folder for a result that is kept. It tells by `input`'s folder whose result it is, and is
 * numbered if it would take the place of anything open.
 */
export function keptFolder(name: string, input: string, files: readonly NamedBlob[]): string {
  const wanted = [baseName(folderOf(tidy(input))), name].filter(Boolean).join("-");
  const taken = new Set(files.map(({ path }) => rootOf(path).toLowerCase()));
  for (let copy = 1; ; copy++) {
    const numbered = copy > 1 ? `${wanted}-${copy}` : wanted;
    if (!taken.has(numbered.toLowerCase())) return numbered;
  }
}

/** The files at these paths or in these folders, with the maps that setups among them name. */
export function filesAt(paths: readonly string[], all: readonly ProjectFile[]): ProjectFile[] {
  const at = (wanted: readonly string[]) => {
    const set = new Set(wanted.map(tidy).filter(Boolean));
    return all.filter(({ path }) => set.has(path) || set.has(folderOf(path)));
  };
  return at([...paths, ...at(paths).flatMap(({ uses = [] }) => uses)]);
}

/** Leaves out the files that the job does not read, whose changes then leave its result standing. */
export function workOf(job: Job, all: readonly ProjectFile[]): Work {
  return { job, files: filesAt(filesNamedBy(job), all) };
}
