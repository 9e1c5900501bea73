import { LumitauError } from "../core/errors.js";
import { option, words } from "../core/message.js";
import type { Pacer, RunOptions } from "../core/run.js";
import type { Instance } from "../wasm/instance.js";
import { coreCount } from "./platform.js";
import { Recorder } from "./recorder.js";
import { perform, type Task } from "./task.js";
import { Thread } from "./thread.js";

/** Work in pieces whose number and bounds depend on the problem alone, never on the workers. */
export interface Pieces {
  count: number;
  /** A rough time for all the pieces on one core. It decides whether threads are worth starting. */
  estimatedSeconds: number;
  /** For work on which further threads would add more memory than speed. */
  maxThreads?: number;
  /** Records one piece, and returns what to do with its reads. Those run in the pieces' order. */
  record(recorder: Recorder, index: number): () => void;
  /** Reported as progress, if given. */
  stage?: string;
}

const MAX_DEFAULT_THREADS = 8;
/** Threads take tens of milliseconds to start, so a call first has to show this much work. */
const SECONDS_TO_START_THREADS = 0.2;
/** Below this, messages cost more than a second core saves. */
const SECONDS_TO_USE_THREADS = 0.002;
/** Each thread holds its own copy of a task's memory. */
const MAX_THREAD_BYTES = 1.25 * 2 ** 30;

/** The most threads that a call may use. */
export function threadLimit({ workers }: RunOptions): number {
  if (workers === undefined) return Math.min(coreCount(), MAX_DEFAULT_THREADS);
  if (!Number.isInteger(workers) || workers < 0) {
    throw new LumitauError(
      "invalid-option",
      words`${option("workers")} is ${String(workers)}. Give a whole number.`,
    );
  }
  return Math.max(workers, 1);
}

/** Performs one call's tasks, on threads when that pays and on the calling thread otherwise. */
export class ThreadPool {
  readonly #module: WebAssembly.Module;
  readonly #heapBase: number;
  readonly #pacer: Pacer;
  readonly #threadLimit: number;
  readonly #threads: Thread[] = [];
  readonly #instance: Instance;
  #instanceFree: Promise<unknown> = Promise.resolve();
  #secondsSeen = 0;

  constructor(module: WebAssembly.Module, instance: Instance, pacer: Pacer, limit: number) {
    this.#module = module;
    this.#instance = instance;
    this.#heapBase = instance.kernels.heapBase();
    this.#pacer = pacer;
    this.#threadLimit = limit;
  }

  /** Runs all the pieces. Await it before starting more. */
  async run(pieces: Pieces): Promise<void> {
    if (pieces.count === 0) return;
    const start = (index: number) => {
      const recorder = new Recorder(this.#heapBase);
      return { recorder, finish: pieces.record(recorder, index) };
    };
    const first = start(0);
    const finished = new Map<number, () => void>();
    let started = 0;
    let done = 0;

    const work = async (thread?: Thread): Promise<void> => {
      while (started < pieces.count) {
        const index = started++;
        const { recorder, finish } = index === 0 ? first : start(index);
        const reads = await thread?.perform(this.#module, recorder.task);
        recorder.complete(reads ?? (await this.#performHere(recorder.task)));
        finished.set(index, finish);
        for (let next = finished.get(done); next; next = finished.get(done)) {
          finished.delete(done++);
          next();
        }
        const { stage, count: total } = pieces;
        await this.#pacer.checkpoint(stage === undefined ? undefined : { stage, done, total });
      }
    };

    const threads = this.#threadsFor(pieces, first.recorder.task);
    if (threads.length === 0) return work();
    // Every lane must have ended before the call gives its instances back.
    const outcomes = await Promise.allSettled(
      threads.map((thread) => work(thread).finally(() => (started = pieces.count))),
    );
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  stop(): void {
    for (const thread of this.#threads) thread.stop();
  }

  #threadsFor({ count, estimatedSeconds, maxThreads = count }: Pieces, sample: Task): Thread[] {
    this.#secondsSeen += estimatedSeconds;
    const fitting = Math.max(2, Math.floor(MAX_THREAD_BYTES / sample.memoryBytes));
    const wanted = Math.min(this.#threadLimit, count, fitting, maxThreads);
    const pays =
      this.#secondsSeen >= SECONDS_TO_START_THREADS && estimatedSeconds >= SECONDS_TO_USE_THREADS;
    if (wanted < 2 || !pays) return [];
    while (this.#threads.length < wanted) this.#threads.push(new Thread());
    return this.#threads.slice(0, wanted).filter((thread) => thread.alive);
  }

  /** Lanes whose threads have died take turns on the one instance. */
  #performHere(task: Task): Promise<ArrayBuffer[]> {
    const reads = this.#instanceFree.then(async () => {
      const steps = perform(this.#instance, task);
      for (;;) {
        await this.#pacer.checkpoint();
        const state = steps.next();
        if (state.done) return state.value;
      }
    });
    this.#instanceFree = reads;
    return reads;
  }
}
