// Who owns each file of an output folder, and so what a run may do to it:
//
//   an input of the run             is never removed
//   its own earlier result, intact  is replaced
//   anything else                   stops the run if it is in the way, unless --overwrite is given
import { createHash, type Hash } from "node:crypto";
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { drain } from "../commands/job.js";
import type { JobOutcome } from "../commands/run-command.js";
import { SUMMARY_FILE, summaryFile } from "../commands/summary.js";
import type { OutputFile } from "../reports/output-file.js";
import { onPath } from "./file-errors.js";
import type { InputFiles } from "./input-files.js";
import { cannotWrite } from "./messages.js";
import { Staging } from "./staging.js";
import {
  inputPathsFrom,
  sha256,
  StoredResult,
  withOwnDigest,
  type Owner,
  type StoredSummary,
} from "./stored-result.js";

export interface Writer {
  owner: Owner;
  inputs: InputFiles;
  overwrite: boolean;
  /** Is told the paths that only `overwrite` allowed to be removed. */
  onOverwritten(paths: string[]): void;
}

/** A folder that this run alone may write. */
export class OutputFolder {
  readonly #path: string;
  readonly #writer: Writer;
  readonly #staging: Staging;

  private constructor(path: string, writer: Writer, staging: Staging) {
    this.#path = path;
    this.#writer = writer;
    this.#staging = staging;
  }

  static locked<Result>(
    path: string,
    writer: Writer,
    action: (folder: OutputFolder) => Result | Promise<Result>,
  ): Promise<Result> {
    return Staging.in({ folder: path }, (staging) =>
      action(new OutputFolder(path, writer, staging)),
    );
  }

  /** Throws now, before the work, if a result with these files could not be stored. */
  requireRoom(names: readonly string[] = [SUMMARY_FILE]): void {
    this.#outgoing(names);
  }

  /** Stores a job's files in place of the earlier result, whole or not at all. */
  async store(files: AsyncGenerator<OutputFile, JobOutcome>): Promise<JobOutcome> {
    const recorded = new Set(StoredResult.in(this.#path)?.files);
    const hashes = new Map<string, Hash>();
    const outcome = await drain(files, (file) => {
      if (file.name === SUMMARY_FILE) return;
      if (!hashes.has(file.name)) this.#isInTheWay(file.name, recorded);
      hashes.set(file.name, (hashes.get(file.name) ?? createHash("sha256")).update(file.content));
      this.#staging.append(file);
    });
    const summary = withOwnDigest({
      ...outcome.summary,
      inputPaths: inputPathsFrom(this.#path, this.#writer.owner),
      outputSha256: Object.fromEntries(
        [...hashes].map(([name, hash]) => [name, hash.digest("hex")]),
      ),
    });
    this.#staging.append(summaryFile(summary));
    this.#swap(this.#outgoing([...hashes.keys(), SUMMARY_FILE]));
    return { ...outcome, summary };
  }

  /** Removes the earlier result. */
  clear(): void {
    this.#swap(this.#outgoing([]));
  }

  /** Changes some files and fields of the result that `summary` describes. */
  revise(summary: StoredSummary, files: readonly OutputFile[], fields: object): void {
    const stored = StoredResult.in(this.#path);
    if (!stored || stored.summary.summarySha256 !== summary.summarySha256) {
      throw cannotWrite(this.#path, "row-replaced");
    }
    const before = summary.outputSha256 ?? {};
    const after = Object.fromEntries(files.map(({ name, content }) => [name, sha256(content)]));
    const revised = withOwnDigest({ ...summary, ...fields, outputSha256: { ...before, ...after } });
    if (revised.summarySha256 === summary.summarySha256) return;

    const changed = [
      ...files.filter(({ name }) => after[name] !== before[name]),
      summaryFile(revised),
    ];
    for (const file of changed) this.#staging.append(file);
    const names = changed.map(({ name }) => name);
    this.#swap(this.#outgoing(names, names));
  }

  #swap({ own, others }: { own: string[]; others: string[] }): void {
    this.#staging.commit([...own, ...others]);
    if (others.length > 0) this.#writer.onOverwritten(others.map((name) => join(this.#path, name)));
  }

  /** What must go, for `names` to take the place of the earlier result, or of that `part` of it. */
  #outgoing(names: readonly string[], part?: readonly string[]) {
    const { owner, inputs, overwrite } = this.#writer;
    const pathOf = (name: string) => join(this.#path, name);
    // Maps among a folder's frames would be read as frames next time.
    inputs.refuseAsOutput(this.#path);
    const earlier = StoredResult.in(this.#path);
    const recorded = new Set(earlier?.files);
    const isOwn = earlier?.belongsTo(owner) ?? true;
    if (earlier && !isOwn && !overwrite) {
      throw cannotWrite(pathOf(SUMMARY_FILE), "output-of-another-run", earlier.owner);
    }
    const inTheWay = names.filter((name) => this.#isInTheWay(name, recorded));
    const files = [...recorded].filter(
      (name) => (part?.includes(name) ?? true) && !inputs.includes(pathOf(name)),
    );
    const intact = new Set(files.filter((name) => earlier?.isIntact(name)));
    const edited = files.filter((name) => !intact.has(name));
    if (edited.length > 0 && !overwrite) {
      throw cannotWrite(undefined, "output-edited", { files: edited.map(pathOf) });
    }
    // A summary never outlasts its files, even if it was edited.
    const summary = edited.filter((name) => name === SUMMARY_FILE);
    const all = [...new Set([...intact, ...summary, ...inTheWay])];
    const mayReplace = (name: string) => isOwn && intact.has(name);
    return { own: all.filter(mayReplace), others: all.filter((name) => !mayReplace(name)) };
  }

  /** Whether a file has this name. Throws if it must stay whatever the summary's digests say. */
  #isInTheWay(name: string, recorded: ReadonlySet<string>): boolean {
    const path = join(this.#path, name);
    const there = onPath(path, "cannot-write", () => lstatSync(path, { throwIfNoEntry: false }));
    if (!there) return false;
    this.#writer.inputs.refuseAsOutput(path);
    if (there.isDirectory()) throw cannotWrite(path, "output-not-a-file");
    if (!recorded.has(name) && !this.#writer.overwrite) throw cannotWrite(path, "output-unknown");
    return true;
  }
}
