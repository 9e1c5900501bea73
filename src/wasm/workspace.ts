import type { NumericArray } from "../core/images.js";
import { Arena, byteLengthOf, type Block } from "./arena.js";
import { instantiate, reserve, type Instance, type Kernels } from "./instance.js";
import { kernelModule } from "./module.js";

/** An arena whose kernels run at once, on this thread. */
export class Workspace extends Arena {
  readonly kernels: Kernels;
  readonly #instance: Instance;

  constructor(instance: Instance) {
    super(instance.kernels.heapBase());
    this.#instance = instance;
    this.kernels = instance.kernels;
  }

  protected reserve(byteLength: number): void {
    reserve(this.#instance, byteLength);
  }

  /** The block's values in place. Never keep a view: the next allocation may empty it. */
  view<T extends NumericArray>({ type, pointer, length }: Block<T>): T {
    return new type(this.#instance.memory.buffer, pointer, length);
  }

  write<T extends NumericArray>(block: Block<T>, values: T): void {
    this.view(block).set(values);
  }

  /** A copy of the block's values that outlives the workspace. */
  copyOut<T extends NumericArray>(block: Block<T>): T {
    return this.view(block).slice() as T;
  }

  /**
   * The same, as the workspace's last use. A large instance is never used again, so its memory
   * is handed over, and the values are not held twice.
   */
  takeOut<T extends NumericArray>(block: Block<T>): T {
    return byteLengthOf(block) > LARGEST_IDLE_BYTES ? this.view(block) : this.copyOut(block);
  }
}

// Memory never shrinks, so only a few small instances are kept for the next call.
const LARGEST_IDLE_BYTES = 64 * 2 ** 20;
const MAX_IDLE = 3;
const idle: { module: WebAssembly.Module; instance: Instance }[] = [];

/** Lends `action` an instance that nothing else uses until it settles. */
export async function withInstance<R>(
  module: WebAssembly.Module,
  action: (instance: Instance) => R | Promise<R>,
): Promise<R> {
  const index = idle.findLastIndex((entry) => entry.module === module);
  const instance = index < 0 ? instantiate(module) : idle.splice(index, 1)[0].instance;
  try {
    return await action(instance);
  } finally {
    if (instance.memory.buffer.byteLength <= LARGEST_IDLE_BYTES) idle.push({ module, instance });
    if (idle.length > MAX_IDLE) idle.shift();
  }
}

/** Lends `action` an empty workspace with every kernel. It must copy its results out. */
export async function withWorkspace<R>(
  action: (workspace: Workspace) => R | Promise<R>,
): Promise<R> {
  return withInstance(await kernelModule(), (instance) => action(new Workspace(instance)));
}
