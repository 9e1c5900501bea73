import type { Progress } from "../../core/run.js";
import type {
  TaskFunction,
  TaskRequest,
  TaskResult,
  TaskUpdate,
  Fault,
  Order,
  TaskReply,
} from "./protocol.js";

/** A task that does not stop within this time loses its worker, and what that had in memory. */
const ABORT_MILLISECONDS = 3000;

export type Ending<Result> =
  { kind: "done"; result: Result } | { kind: "failed"; fault: Fault } | { kind: "aborted" };

interface Watchers<Update> {
  onProgress?(progress: Progress): void;
  onUpdate?(partial: Update): void;
}

interface Running extends Watchers<unknown> {
  settle(ending: Ending<unknown>): void;
  abortTimer?: ReturnType<typeof setTimeout>;
}

/** A worker that performs one task at a time. It starts when it is first needed. */
export class TaskWorker<Tasks extends Record<string, TaskFunction>> {
  readonly #script: Blob;
  #worker: Worker | undefined;
  #running: Running | undefined;

  constructor(script: Blob) {
    this.#script = script;
  }

  /** Await it before starting another. */
  perform<Name extends keyof Tasks & string>(
    name: Name,
    request: TaskRequest<Tasks[Name]>,
    watchers: Watchers<TaskUpdate<Tasks[Name]>> = {},
  ): Promise<Ending<TaskResult<Tasks[Name]>>> {
    return new Promise((settle) => {
      this.#running = { ...watchers, settle } as Running;
      this.#worker ??= this.#start();
      this.#worker.postMessage({ kind: "start", name, request } satisfies Order);
    });
  }

  abort(): void {
    if (!this.#running || this.#running.abortTimer) return;
    this.#running.abortTimer = setTimeout(() => this.close(), ABORT_MILLISECONDS);
    this.#worker?.postMessage({ kind: "abort" } satisfies Order);
  }

  close(ending: Ending<never> = { kind: "aborted" }): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(ending);
  }

  #start(): Worker {
    const url = URL.createObjectURL(this.#script);
    const worker = new Worker(url);
    URL.revokeObjectURL(url);
    worker.addEventListener("message", ({ data }: MessageEvent<TaskReply>) => {
      if (worker !== this.#worker) return;
      if (data.kind === "progress") this.#running?.onProgress?.(data.progress);
      else if (data.kind === "update") this.#running?.onUpdate?.(data.partial);
      else this.#finish(data);
    });
    worker.addEventListener("error", ({ message }) => {
      const reason = message || "no reason was given";
      this.close({ kind: "failed", fault: { message: `A worker has stopped: ${reason}.` } });
    });
    return worker;
  }

  #finish(ending: Ending<unknown>): void {
    const running = this.#running;
    this.#running = undefined;
    clearTimeout(running?.abortTimer);
    running?.settle(running.abortTimer ? { kind: "aborted" } : ending);
  }
}
