import { reserve, type Instance, type Kernels } from "../wasm/instance.js";

export type TaskStep =
  | { kind: "write"; pointer: number; bytes: Uint8Array }
  | { kind: "call"; kernel: keyof Kernels; args: number[] }
  | { kind: "read"; pointer: number; byteLength: number };

/** Work as plain data: any instance that performs its steps reads the same bytes. */
export interface Task {
  memoryBytes: number;
  steps: TaskStep[];
}

/** Performs a task, pausing after each kernel, and returns what its `read` steps read. */
export function* perform(instance: Instance, task: Task): Generator<void, ArrayBuffer[]> {
  reserve(instance, task.memoryBytes);
  const { buffer } = instance.memory;
  const reads: ArrayBuffer[] = [];
  for (const step of task.steps) {
    if (step.kind === "write") {
      new Uint8Array(buffer, step.pointer).set(step.bytes);
    } else if (step.kind === "read") {
      reads.push(new Uint8Array(buffer, step.pointer, step.byteLength).slice().buffer);
    } else {
      (instance.kernels[step.kernel] as (...args: number[]) => unknown)(...step.args);
      yield;
    }
  }
  return reads;
}
