// A run's lock is the hidden folder for its unfinished files, and is named after its process.
// It makes that folder first and looks for others second, so of two runs at least one sees the other.
// A lock that only expires, as proper-lockfile's does, would outlast a killed run.
import { createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onPath } from "./file-errors.js";
import { cannotWrite } from "./messages.js";
import { isRunning, THIS_PROCESS, type ProcessId } from "./processes.js";

const PREFIX = ".lumitau-unfinished-";
const LOCK_NAME = /^\.lumitau-unfinished-(\w+)-(\w+)-(\d+)-(\d*)-\w+$/;
/** What a killed run of release 0.1.0 left. */
const OWNERLESS_NAME = /^\.lumitau-unfinished-\w{6}$/;
const WHOLE_FOLDER = "all";

/** Where a process cannot be seen, as from another node of a cluster, its lock's age decides. */
const EXPIRY_SECONDS = 60;
const RENEWAL_SECONDS = 5;
/** Runs that start together both step back, and try again after a random pause. */
const MAX_ATTEMPTS = 6;
const MAX_PAUSE_MILLISECONDS = 40;

/** Removes `folder`, and then its parents up to `last`, for as long as they are empty. */
export function removeWhileEmpty(folder: string, last: string): void {
  try {
    for (let path = resolve(folder); path.startsWith(resolve(last)); path = dirname(path)) {
      rmdirSync(path);
    }
  } catch {
    // It holds something, so it stays.
  }
}

const modifiedMs = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

interface OtherLock {
  path: string;
  scope: string;
  /** Unless it has ended. */
  writer?: ProcessId;
}

/** The sole right to write a folder, or one file in it. */
export class Lock {
  readonly hidden: string;
  readonly #folder: string;
  readonly #subject: string;
  readonly #scope: string;
  #firstCreated: string | undefined;
  #renewal: NodeJS.Timeout | undefined;

  constructor(folder: string, file?: string) {
    this.#folder = folder;
    this.#subject = file === undefined ? folder : join(folder, file);
    this.#scope =
      file === undefined
        ? WHOLE_FOLDER
        : createHash("sha256").update(file.toLowerCase()).digest("hex").slice(0, 12);
    this.hidden = this.#newPath(this.#scope);
  }

  /** Takes the lock or throws. `recover` is given the hidden folder of each run that was killed. */
  async acquire(recover: (hidden: string) => void): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const others = onPath(this.#folder, "cannot-write", () => {
        const created = mkdirSync(this.hidden, { recursive: true });
        this.#firstCreated ??= created;
        return this.#othersIn(this.#folder);
      });
      const writer = others.find((other) => other.writer)?.writer;
      if (!writer) {
        for (const ended of others)
          onPath(ended.path, "cannot-write", () => this.#take(ended, recover));
        this.#renewal = setInterval(() => this.#renew(), 1000 * RENEWAL_SECONDS).unref();
        return;
      }
      rmSync(this.hidden, { recursive: true, force: true });
      if (attempt === MAX_ATTEMPTS) throw busy(this.#subject, writer);
      await sleep(Math.random() * MAX_PAUSE_MILLISECONDS);
    }
  }

  requireHeld(): void {
    if (!existsSync(this.hidden)) throw cannotWrite(this.#subject, "output-taken-over");
  }

  /** Throws if another run is writing `subfolder`. */
  requireIdle(subfolder: string): void {
    if (!existsSync(subfolder)) return;
    const others = onPath(subfolder, "cannot-write", () => this.#othersIn(subfolder));
    for (const { writer } of others) if (writer) throw busy(subfolder, writer);
  }

  /** Also removes any folder that was made for the lock and is still empty. */
  release(): void {
    clearInterval(this.#renewal);
    removeWhileEmpty(this.hidden, this.#firstCreated ?? this.hidden);
  }

  #newPath(scope: string): string {
    const { machine, pid, start } = THIS_PROCESS;
    const parts = [scope, machine, pid, start, randomBytes(4).toString("hex")];
    return join(this.#folder, PREFIX + parts.join("-"));
  }

  /** The locks that exclude this one. Only those of two different files do not. */
  #othersIn(folder: string): OtherLock[] {
    return readdirSync(folder).flatMap((name) => {
      const path = join(folder, name);
      if (OWNERLESS_NAME.test(name)) return [{ path, scope: WHOLE_FOLDER }];
      const match = LOCK_NAME.exec(name);
      if (!match || path === this.hidden) return [];
      const [, scope, machine, pid, start] = match;
      if (scope !== this.#scope && ![scope, this.#scope].includes(WHOLE_FOLDER)) return [];
      const writer = { machine, pid: Number(pid), start };
      // Both times are the disk's, so the machines' clocks need not agree.
      const isFresh = () => modifiedMs(this.hidden) - modifiedMs(path) < 1000 * EXPIRY_SECONDS;
      return [(isRunning(writer) ?? isFresh()) ? { path, scope, writer } : { path, scope }];
    });
  }

  /** Renames it first, so that a run that was only suspended finds it gone, and stops. */
  #take({ path, scope }: OtherLock, recover: (hidden: string) => void): void {
    const taken = this.#newPath(scope);
    try {
      renameSync(path, taken);
    } catch (error) {
      if (existsSync(path)) throw error;
      // The writer of another file was first.
      return;
    }
    recover(taken);
    rmSync(taken, { recursive: true });
  }

  #renew(): void {
    try {
      mkdirSync(join(this.hidden, "renewal"));
      rmdirSync(join(this.hidden, "renewal"));
    } catch {
      // The next write says what is wrong.
    }
  }
}

function busy(subject: string, { machine, pid }: ProcessId) {
  return machine === THIS_PROCESS.machine
    ? cannotWrite(subject, "output-busy", { pid })
    : cannotWrite(subject, "output-busy-elsewhere", { pid, expirySeconds: EXPIRY_SECONDS });
}
