import { createHash } from "node:crypto";
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readSync,
  statSync,
  type BigIntStats,
} from "node:fs";
import { join } from "node:path";
import type { Open } from "../commands/open.js";
import { baseName } from "../core/paths.js";
import { Pacer } from "../core/run.js";
import type { Source } from "../io/source.js";
import { onPath } from "./file-errors.js";
import { cannotWrite } from "./messages.js";

const LARGEST_READ_BYTES = 2 ** 30;
const DIGEST_CHUNK_BYTES = 4 * 2 ** 20;

function statIfThere(path: string): BigIntStats | undefined {
  return statSync(path, { bigint: true, throwIfNoEntry: false });
}

/** The same for every path, link or letter case that leads to one file. */
function identityOf({ dev, ino }: BigIntStats): string {
  return `${dev}:${ino}`;
}

function readRange(path: string, offset: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const file = openSync(path, "r");
  try {
    for (let filled = 0; filled < length;) {
      const wanted = Math.min(length - filled, LARGEST_READ_BYTES);
      const count = readSync(file, bytes, filled, wanted, offset + filled);
      if (count === 0) throw new Error("The file shrank while it was being read.");
      filled += count;
    }
    return bytes;
  } finally {
    closeSync(file);
  }
}

/** Opens a run's inputs, and remembers them so that no output replaces one. */
export class InputFiles {
  /** Of every file and folder that was opened. */
  readonly identities: Set<string>;
  readonly #pacer: Pacer;
  /** What changes whenever a source's file does. */
  readonly #stamps = new WeakMap<Source, string>();
  readonly #digests = new Map<string, string>();

  constructor(signal?: AbortSignal, identities: Iterable<string> = []) {
    this.#pacer = new Pacer({ signal });
    this.identities = new Set(identities);
  }

  readonly open: Open = async (path) =>
    onPath(path, "unreadable-file", () => {
      const stats = statSync(path, { bigint: true });
      if (stats.isFile()) return [this.#source(path, stats)];
      if (!stats.isDirectory()) throw new Error("This is a pipe or a device. Save it as a file.");
      this.identities.add(identityOf(stats));
      return readdirSync(path).flatMap((name) => {
        const entry = statIfThere(join(path, name));
        return entry?.isFile() ? [this.#source(join(path, name), entry)] : [];
      });
    });

  /** Counts a path as an input before it is opened. If it is not there, opening it will say so. */
  protect(path: string): void {
    if (existsSync(path)) this.identities.add(identityOf(statSync(path, { bigint: true })));
  }

  includes(path: string): boolean {
    const stats = statIfThere(path);
    return stats !== undefined && this.identities.has(identityOf(stats));
  }

  refuseAsOutput(path: string): void {
    if (this.includes(path)) throw cannotWrite(path, "output-is-input");
  }

  /**
   * The SHA-256 of what `open(path)` gave. A folder's also covers its files' names, since those
   * give the frames' order. What rows share, such as a dark frame, is read once while it is unchanged.
   */
  async digest(path: string, sources: readonly Source[]): Promise<string> {
    const sorted = sources.toSorted((a, b) => (a.name < b.name ? -1 : 1));
    const stamps = sorted.map((source) => [source.name, this.#stamps.get(source)]);
    const key = createHash("sha256")
      .update(JSON.stringify([path, stamps]))
      .digest("hex");
    const known = this.#digests.get(key);
    if (known !== undefined) return known;
    const hash = createHash("sha256");
    for (const source of sorted) {
      if (source.name !== path) hash.update(`${baseName(source.name)}\0${source.size}\0`);
      for (let offset = 0; offset < source.size; offset += DIGEST_CHUNK_BYTES) {
        hash.update(await source.read(offset, DIGEST_CHUNK_BYTES));
      }
    }
    const digest = hash.digest("hex");
    this.#digests.set(key, digest);
    return digest;
  }

  #source(name: string, stats: BigIntStats): Source {
    this.identities.add(identityOf(stats));
    const size = Number(stats.size);
    const read = async (offset: number, length: number) => {
      await this.#pacer.checkpoint();
      const available = Math.max(0, Math.min(length, size - offset));
      return onPath(name, "unreadable-file", () => readRange(name, offset, available));
    };
    const source = { name, size, read };
    this.#stamps.set(source, [identityOf(stats), size, stats.mtimeNs, stats.ctimeNs].join());
    return source;
  }
}
