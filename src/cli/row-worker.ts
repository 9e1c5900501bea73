// The entry of a batch's worker thread.
import { parentPort } from "node:worker_threads";
import { workThrough, type Round } from "./row-pool.js";

const controller = new AbortController();

parentPort?.on("message", (message: Round | "stop") => {
  if (message === "stop") {
    controller.abort();
    parentPort?.unref();
    return;
  }
  void workThrough(message, { signal: controller.signal }, (...report) =>
    parentPort?.postMessage(report),
  );
});
