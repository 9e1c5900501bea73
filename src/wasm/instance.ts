import { LumitauError } from "../core/errors.js";
import type * as Exports from "./generated/kernels.js";

/** The functions that assembly/index.ts exports. */
export type Kernels = Omit<typeof Exports, "memory">;

/** The kernels with a memory of their own. */
export interface Instance {
  kernels: Kernels;
  memory: WebAssembly.Memory;
}

const PAGE_BYTES = 65536;

export function instantiate(module: WebAssembly.Module): Instance {
  const exports = new WebAssembly.Instance(module).exports as typeof Exports;
  return { kernels: exports, memory: exports.memory };
}

/** Grows the memory to hold `byteLength` bytes. That empties every view made before. */
export function reserve({ memory }: Instance, byteLength: number): void {
  const missingBytes = byteLength - memory.buffer.byteLength;
  if (missingBytes <= 0) return;
  try {
    memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
  } catch (cause) {
    const needed = `${(byteLength / 2 ** 30).toFixed(1)} GiB`;
    throw new LumitauError(
      "too-large",
      `This job needs at least ${needed} of working memory, which WebAssembly cannot get here. Make the input smaller.`,
      { cause },
    );
  }
}
