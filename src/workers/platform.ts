import type * as NodeOs from "os";
import type * as NodeThreads from "worker_threads";

// `getBuiltinModule` reaches Node's modules with no import that a browser bundler would see.

export function nodeThreads(): typeof NodeThreads | undefined {
  return globalThis.process?.getBuiltinModule?.("worker_threads");
}

export function coreCount(): number {
  const os: typeof NodeOs | undefined = globalThis.process?.getBuiltinModule?.("os");
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}
