import { WORKER_SCRIPT } from "./generated/script.js";
import { nodeThreads } from "./platform.js";
import type { Task } from "./task.js";
import type { ThreadReply, Request } from "./worker.js";

interface Port {
  postMessage(request: Request, transfer: ArrayBuffer[]): void;
  terminate(): unknown;
}

/** Gets nothing if the thread has died. */
type Listener = (reply?: ThreadReply) => void;

function startWorker(listener: Listener): Port {
  const threads = nodeThreads();
  if (threads) {
    return new threads.Worker(WORKER_SCRIPT, { eval: true, execArgv: [] })
      .on("message", listener)
      .on("error", () => listener())
      .on("exit", () => listener());
  }
  // Pages opened from disk may start classic Blob workers, and no other kind.
  const url = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
  const worker = new Worker(url);
  URL.revokeObjectURL(url);
  worker.addEventListener("message", ({ data }: MessageEvent<ThreadReply>) => listener(data));
  worker.addEventListener("error", (event) => {
    event.preventDefault();
    listener();
  });
  return worker;
}

/** Cloning a view would clone its whole buffer, so each write gets a buffer to give away. */
function withOwnBuffers(task: Task, spent: ArrayBuffer[]): { task: Task; transfer: ArrayBuffer[] } {
  const transfer: ArrayBuffer[] = [];
  const steps = task.steps.map((step) => {
    if (step.kind !== "write") return step;
    const [reused, { length }] = [spent.at(transfer.length), step.bytes];
    const fits = reused && reused.byteLength >= length;
    const bytes = fits ? new Uint8Array(reused, 0, length) : new Uint8Array(length);
    bytes.set(step.bytes);
    transfer.push(bytes.buffer);
    return { ...step, bytes };
  });
  return { task: { ...task, steps }, transfer };
}

/** A worker that performs one task at a time. */
export class Thread {
  #port: Port | undefined;
  #settle: ((reads?: ArrayBuffer[]) => void) | undefined;
  #spent: ArrayBuffer[] = [];

  constructor() {
    try {
      this.#port = startWorker((reply) => {
        if (!reply) return this.stop();
        this.#spent = reply.spent;
        this.#settle?.(reply.reads);
      });
    } catch {
      // A host may forbid workers. The pool then does the work itself.
    }
  }

  get alive(): boolean {
    return this.#port !== undefined;
  }

  /** Resolves to the task's reads, or to undefined if the thread dies or is stopped. */
  perform(module: WebAssembly.Module, original: Task): Promise<ArrayBuffer[] | undefined> {
    return new Promise((resolve) => {
      if (!this.#port) return resolve(undefined);
      this.#settle = resolve;
      const { task, transfer } = withOwnBuffers(original, this.#spent);
      this.#port.postMessage({ module, task }, transfer);
    });
  }

  stop(): void {
    void this.#port?.terminate();
    this.#port = undefined;
    this.#spent = [];
    this.#settle?.();
  }
}
