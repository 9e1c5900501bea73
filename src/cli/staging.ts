// Files are swapped in three steps, inside the lock's hidden folder:
// the outgoing ones move to `old`, `new` is renamed `ready`, and its files move out.
// So wherever a run is killed, one whole result can be put back.
import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { SUMMARY_FILE } from "../commands/summary.js";
import type { OutputFile } from "../reports/output-file.js";
import { onPath } from "./file-errors.js";
import { Lock, removeWhileEmpty } from "./lock.js";

/** A summary is in place only while all that it lists is, an inner folder's summary included. */
function summariesLast(names: Iterable<string>): string[] {
  const rank = (name: string) =>
    Number(basename(name) === SUMMARY_FILE) + Number(name === SUMMARY_FILE);
  return [...names].sort((a, b) => rank(a) - rank(b));
}

/** Never makes `base` itself: a lock that was taken away must not come back. */
function makeFolders(base: string, folder: string): void {
  if (folder === "." || existsSync(join(base, folder))) return;
  makeFolders(base, dirname(folder));
  mkdirSync(join(base, folder));
}

function move(name: string, from: string, to: string): void {
  makeFolders(to, dirname(name));
  renameSync(join(from, name), join(to, name));
}

/** Completes a swap that got as far as `ready`, or else undoes it. It replaces no file. */
function finishSwap(hidden: string, folder: string): void {
  const from = join(hidden, existsSync(join(hidden, "ready")) ? "ready" : "old");
  const names = existsSync(from) ? readdirSync(from, { recursive: true, encoding: "utf8" }) : [];
  for (const name of summariesLast(names)) {
    if (lstatSync(join(from, name)).isDirectory()) continue;
    if (!lstatSync(join(folder, name), { throwIfNoEntry: false })) move(name, from, folder);
  }
  for (const part of ["old", "new", "ready"]) {
    rmSync(join(hidden, part), { recursive: true, force: true });
  }
}

/** Keeps new files hidden inside their destination, until all of them are whole. */
export class Staging {
  readonly #names = new Set<string>();
  readonly #folder: string;
  readonly #lock: Lock;

  private constructor(folder: string, lock: Lock) {
    this.#folder = folder;
    this.#lock = lock;
  }

  /** Runs `action` as the only writer of `folder`, or of its one `file`. Drops what is not committed. */
  static async in<Result>(
    { folder, file }: { folder: string; file?: string },
    action: (staging: Staging) => Result | Promise<Result>,
  ): Promise<Result> {
    const lock = new Lock(folder, file);
    const close = () => {
      process.off("exit", close);
      if (existsSync(lock.hidden))
        onPath(folder, "cannot-write", () => finishSwap(lock.hidden, folder));
      lock.release();
    };
    process.on("exit", close);
    try {
      await lock.acquire((hidden) => finishSwap(hidden, folder));
      return await action(new Staging(folder, lock));
    } finally {
      close();
    }
  }

  append({ name, content }: OutputFile): void {
    this.#names.add(name);
    onPath(join(this.#folder, name), "cannot-write", () => {
      try {
        makeFolders(this.#lock.hidden, join("new", dirname(name)));
        appendFileSync(join(this.#lock.hidden, "new", name), content);
      } finally {
        this.#lock.requireHeld();
      }
    });
  }

  /** Swaps the files named in `outgoing` for the new ones. If any move fails, all are undone. */
  commit(outgoing: readonly string[]): void {
    const [folder, lock] = [this.#folder, this.#lock];
    const [old, fresh, ready] = ["old", "new", "ready"].map((part) => join(lock.hidden, part));
    const incoming = summariesLast(this.#names);
    const subfolders = new Set([...outgoing, ...incoming].map((name) => dirname(name)));
    subfolders.delete(".");
    lock.requireHeld();
    for (const name of subfolders) lock.requireIdle(join(folder, name));

    const moveAs = (name: string, from: string, to: string) =>
      onPath(join(folder, name), "cannot-write", () => move(name, from, to));
    onPath(folder, "cannot-write", () => {
      for (const part of ["old", "new"]) makeFolders(lock.hidden, part);
      for (const name of summariesLast(outgoing).reverse()) moveAs(name, folder, old);
      renameSync(fresh, ready);
      const placed: string[] = [];
      try {
        for (const name of incoming) {
          moveAs(name, ready, folder);
          placed.unshift(name);
        }
      } catch (error) {
        for (const name of placed) move(name, folder, ready);
        renameSync(ready, fresh);
        throw error;
      }
      finishSwap(lock.hidden, folder);
    });
    this.#names.clear();
    for (const name of subfolders) removeWhileEmpty(join(folder, name), join(folder, name));
  }
}
