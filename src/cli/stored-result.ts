// The result in a folder. Its summary is the only proof of which run made a file, and with what bytes.
import { createHash } from "node:crypto";
import {
  closeSync,
  existsSync,
  lstatSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { SUMMARY_FILE, summaryFile, type Summary } from "../commands/summary.js";
import { onPath } from "./file-errors.js";

const CHUNK_BYTES = 2 ** 20;

/** What a result belongs to. Settings, and what the inputs hold, are no part of it. */
export interface Owner {
  command: string;
  /** The arguments and the manifest, as typed. */
  inputs: readonly string[];
}

export function ownerOf({ command, inputs, manifest }: Owner & { manifest?: unknown }): Owner {
  return { command, inputs: typeof manifest === "string" ? [...inputs, manifest] : inputs };
}

/** What the command adds to a summary. Release 0.1.0 and the app write none of it. */
export interface StoredSummary extends Summary {
  /** The owner's inputs. Relative ones start from the summary's folder, so both can move together. */
  inputPaths?: string[];
  /** Of each input, by its path as typed. */
  sha256?: Record<string, string>;
  outputSha256?: Record<string, string>;
  /** Of the summary without this field. */
  summarySha256?: string;
}

export const sha256 = (content: Uint8Array | string) =>
  createHash("sha256").update(content).digest("hex");

export function fileSha256(path: string): string {
  return onPath(path, "unreadable-file", () => {
    const [hash, chunk] = [createHash("sha256"), Buffer.allocUnsafe(CHUNK_BYTES)];
    const file = openSync(path, "r");
    try {
      for (let count; (count = readSync(file, chunk)) > 0;) hash.update(chunk.subarray(0, count));
    } finally {
      closeSync(file);
    }
    return hash.digest("hex");
  });
}

export function withOwnDigest(summary: StoredSummary): StoredSummary {
  const { summarySha256: _, ...rest } = summary;
  return { ...rest, summarySha256: sha256(summaryFile(rest).content) };
}

export function inputPathsFrom(folder: string, { inputs }: Owner): string[] {
  const from = realpathSync(folder);
  return inputs.map((path) =>
    (isAbsolute(path) ? path : relative(from, path)).replaceAll(sep, "/"),
  );
}

/** The same for every spelling of the same paths. */
function canonical(from: string, paths: readonly string[]): string[] {
  const real = (path: string) => (existsSync(path) ? realpathSync.native(path) : path);
  return paths.map((path) => real(resolve(from, path))).sort();
}

/** A summary may have been edited, so no name in it may lead out of its folder. */
function isFileInside(folder: string, name: string): boolean {
  const parts = name.split("/");
  return parts.every((part, index) => {
    if (part === ".." || /[\\\0]/.test(part)) return false;
    const stats = lstatSync(join(folder, ...parts.slice(0, index + 1)), { throwIfNoEntry: false });
    return index === parts.length - 1 ? stats?.isFile() : stats?.isDirectory();
  });
}

const areTexts = (list: unknown) =>
  Array.isArray(list) && list.every((item) => typeof item === "string");

export class StoredResult {
  readonly summary: StoredSummary;
  readonly #folder: string;
  readonly #text: string;

  private constructor(folder: string, text: string) {
    this.#folder = folder;
    this.#text = text;
    this.summary = JSON.parse(text) as StoredSummary;
  }

  /** Undefined unless the folder has a summary of lumitau's. */
  static in(folder: string): StoredResult | undefined {
    try {
      if (!isFileInside(folder, SUMMARY_FILE)) return undefined;
      const result = new StoredResult(folder, readFileSync(join(folder, SUMMARY_FILE), "utf8"));
      const { program, inputs, outputs, inputPaths = [] } = result.summary;
      const isSound = program === "lumitau" && [inputs, outputs, inputPaths].every(areTexts);
      return isSound ? result : undefined;
    } catch {
      return undefined;
    }
  }

  /** Those of its files that are still there. */
  get files(): string[] {
    const names = new Set([SUMMARY_FILE, ...this.summary.outputs]);
    return [...names].filter((name) => isFileInside(this.#folder, name));
  }

  /** Its owner, with paths from the current folder. As typed, they may look just like this run's. */
  get owner(): Owner {
    const { command, inputPaths } = this.summary;
    if (!inputPaths) return ownerOf(this.summary);
    const from = realpathSync(this.#folder);
    const fromHere = (path: string) =>
      isAbsolute(path) ? path : (relative(".", resolve(from, path)) || ".").replaceAll(sep, "/");
    return { command, inputs: inputPaths.map(fromHere) };
  }

  belongsTo({ command, inputs }: Owner): boolean {
    const { inputPaths } = this.summary;
    const own = inputPaths
      ? canonical(realpathSync(this.#folder), inputPaths)
      : canonical(".", ownerOf(this.summary).inputs);
    const isSame =
      command === this.summary.command && isDeepStrictEqual(own, canonical(".", inputs));
    return isSame && (inputPaths !== undefined || this.#wasRunFromHere());
  }

  /**
   * A summary without `inputPaths` does not say where its relative paths start. For a result
   * outside the current folder, only unchanged inputs show that they start here.
   */
  #wasRunFromHere(): boolean {
    const way = relative(".", realpathSync(this.#folder));
    if (way.split(sep)[0] !== ".." && !isAbsolute(way)) return true;
    const { inputs, sha256: digests } = this.summary;
    return inputs
      .filter((path) => !isAbsolute(path) && statSync(path, { throwIfNoEntry: false })?.isFile())
      .every((path) => !digests?.[path] || digests[path] === fileSha256(path));
  }

  /** Whether one of its `files` is as lumitau wrote it. */
  isIntact(name: string): boolean {
    const { outputSha256 } = this.summary;
    const path = join(this.#folder, name);
    if (!outputSha256) {
      return statSync(path).mtimeMs <= statSync(join(this.#folder, SUMMARY_FILE)).mtimeMs;
    }
    if (name === SUMMARY_FILE)
      return summaryFile(withOwnDigest(this.summary)).content === this.#text;
    return fileSha256(path) === outputSha256[name];
  }

  /** Whether digests prove that every file is there and intact. */
  isWhole(): boolean {
    const { files, summary } = this;
    if (!summary.outputSha256 || !summary.outputs.every((name) => files.includes(name)))
      return false;
    return files.every((name) => this.isIntact(name));
  }
}
