// The script that each of the pool's threads runs. The build turns it into a string.
import { instantiate, type Instance } from "../wasm/instance.js";
import { nodeThreads } from "./platform.js";
import { perform, type Task } from "./task.js";

export interface Request {
  module: WebAssembly.Module;
  task: Task;
}

export interface ThreadReply {
  reads: ArrayBuffer[];
  /** The writes' buffers, to carry the next task's. Fresh ones would cost page faults. */
  spent: ArrayBuffer[];
}

const port = (nodeThreads()?.parentPort ?? globalThis) as unknown as MessagePort;
let instance: Instance | undefined;

port.addEventListener("message", ({ data: { module, task } }: MessageEvent<Request>) => {
  instance ??= instantiate(module);
  const steps = perform(instance, task);
  let state = steps.next();
  while (!state.done) state = steps.next();
  const spent = task.steps.flatMap((step) => (step.kind === "write" ? [step.bytes.buffer] : []));
  const reply = { reads: state.value, spent: spent as ArrayBuffer[] } satisfies ThreadReply;
  port.postMessage(reply, [...reply.reads, ...reply.spent]);
});
