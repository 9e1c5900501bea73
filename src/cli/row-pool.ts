// Runs a batch's rows side by side. This thread starts on them, and workers join if it lasts.
import { totalmem } from "node:os";
import { Worker } from "node:worker_threads";
import type { RunOptions } from "../core/run.js";
import { threadLimit } from "../workers/pool.js";
import { performTask, type RowTask, type RowOutcome } from "./row-tasks.js";
import { InputFiles } from "./input-files.js";

/** A worker takes about this long to load, so a shorter batch would gain nothing from one. */
const MILLISECONDS_BEFORE_WORKERS = 100;
/** The largest jobs need 2 GB, and the machine has other work too. */
const BYTES_FOR_A_THREAD = 3 * 2 ** 30;

/** Tasks that every thread takes from, through a counter that they share. */
export interface Round {
  tasks: RowTask[];
  next: Int32Array;
  /** The threads that each task may use. */
  workers: number;
  /** Of every row's inputs, which no row may replace. */
  identities: Set<string>;
}

/** Takes tasks from a round until there are none, or until it is aborted. */
export async function workThrough(
  { tasks, next, workers, identities }: Round,
  run: RunOptions & { signal: AbortSignal },
  report: (index: number, outcome: RowOutcome) => void,
): Promise<void> {
  const inputs = new InputFiles(run.signal, identities);
  while (!run.signal.aborted) {
    const index = Atomics.add(next, 0, 1);
    if (index >= tasks.length) return;
    const outcome = await performTask(tasks[index], inputs, { ...run, workers });
    if (!run.signal.aborted || !("failure" in outcome)) report(index, outcome);
  }
}

export class RowPool {
  readonly #run: RunOptions & { signal: AbortSignal };
  readonly #inputs: InputFiles;
  readonly #workers: Worker[] = [];
  readonly #exits: Promise<unknown>[] = [];

  constructor(run: RunOptions & { signal: AbortSignal }, inputs: InputFiles) {
    this.#run = run;
    this.#inputs = inputs;
  }

  /** Performs the tasks, and tells `onDone` of each as it ends. */
  async perform<Kind extends RowTask>(
    tasks: Kind[],
    onDone: (index: number, outcome: RowOutcome<Kind>) => void,
  ): Promise<void> {
    if (tasks.length === 0) return;
    const { signal } = this.#run;
    const threadCount = Math.min(this.#maxThreads(), tasks.length);
    const round: Round = {
      tasks,
      next: new Int32Array(new SharedArrayBuffer(4)),
      workers: Math.floor(threadLimit(this.#run) / threadCount),
      identities: this.#inputs.identities,
    };
    let timer: NodeJS.Timeout | undefined;
    let left = tasks.length;

    await new Promise<void>((resolve, reject) => {
      const report = (index: number, outcome: RowOutcome) => {
        try {
          onDone(index, outcome as RowOutcome<Kind>);
        } catch (error) {
          reject(error);
        }
        if (--left === 0) resolve();
      };
      const enlist = (worker: Worker) =>
        worker
          .removeAllListeners("message")
          .on("message", ([index, outcome]: [number, RowOutcome]) => report(index, outcome))
          .on("error", reject)
          .postMessage(round);
      this.#workers.forEach(enlist);
      timer = setTimeout(() => {
        const wanted = Math.min(threadCount - 1, tasks.length - Atomics.load(round.next, 0));
        while (this.#workers.length < wanted) enlist(this.#startWorker());
      }, MILLISECONDS_BEFORE_WORKERS);
      workThrough(round, this.#run, report).then(() => {
        if (signal.aborted) resolve();
        else signal.addEventListener("abort", () => resolve());
      }, reject);
    }).finally(() => {
      clearTimeout(timer);
      Atomics.store(round.next, 0, tasks.length);
    });
    signal.throwIfAborted();
  }

  /** Lets each worker clear up its unfinished files, and waits for it. */
  async close(): Promise<void> {
    for (const worker of this.#workers) worker.postMessage("stop");
    await Promise.all(this.#exits);
  }

  #maxThreads(): number {
    const threads = threadLimit(this.#run);
    if (this.#run.workers !== undefined) return threads;
    const bytes = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    return Math.min(threads, Math.ceil(bytes / BYTES_FOR_A_THREAD));
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL("row-worker.js", import.meta.url));
    this.#workers.push(worker);
    this.#exits.push(new Promise((resolve) => worker.once("exit", resolve)));
    return worker;
  }
}
