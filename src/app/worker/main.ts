// A worker's entry. It is given one task at a time.
import type { Progress } from "../../core/run.js";
import { faultOf, type TaskContext, type Order, type TaskReply } from "../tasks/protocol.js";
import type { TaskName } from "../tasks/task-types.js";
import { TASKS } from "./tasks.js";
import * as z from "zod";

const PROGRESS_MILLISECONDS = 100;

// The page's security policy forbids the code that zod would compile.
z.config({ jitless: true });

const reply = (message: TaskReply) => postMessage(message);
let controller = new AbortController();

async function performOrder({ name, request }: Order & { kind: "start" }): Promise<void> {
  controller = new AbortController();
  let lastReport = performance.now();
  const onProgress = (progress: Progress) => {
    if (performance.now() - lastReport < PROGRESS_MILLISECONDS) return;
    lastReport = performance.now();
    reply({ kind: "progress", progress });
  };
  const context: TaskContext<unknown> = {
    run: { signal: controller.signal, onProgress },
    update: (partial) => reply({ kind: "update", partial }),
  };
  try {
    reply({ kind: "done", result: await TASKS[name as TaskName](request as never, context) });
  } catch (error) {
    reply({ kind: "failed", fault: faultOf(error) });
  }
}

addEventListener("message", ({ data: order }: MessageEvent<Order>) => {
  if (order.kind === "abort") controller.abort();
  else void performOrder(order);
});
