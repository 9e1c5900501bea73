import type { NumericArray } from "../core/images.js";
import type { Kernels } from "./instance.js";

/** A typed array's constructor. */
export interface ArrayType<T extends NumericArray> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** An array in WebAssembly memory. Unlike a view, it stays valid when the memory grows. */
export interface Block<T extends NumericArray> {
  readonly pointer: number;
  readonly length: number;
  readonly type: ArrayType<T>;
}

export type Floats = Block<Float32Array>;
export type Doubles = Block<Float64Array>;

const VECTOR_BYTES = 16;

export function byteLengthOf(block: Block<NumericArray>): number {
  return block.length * block.type.BYTES_PER_ELEMENT;
}

/** Guards a kernel's contract. A failure is a fault in lumitau, not in the user's input. */
export function requireLength(length: number, ...blocks: Block<NumericArray>[]): void {
  for (const block of blocks) {
    if (block.length < length) {
      throw new RangeError(`A kernel needs ${length} values, but its block has ${block.length}.`);
    }
  }
}

/** The part of a block that starts at element `start`. */
export function subBlock<T extends NumericArray>(
  block: Block<T>,
  start: number,
  length = block.length - start,
): Block<T> {
  requireLength(start + length, block);
  const { pointer, type } = block;
  return { pointer: pointer + start * type.BYTES_PER_ELEMENT, length, type };
}

/**
 * Hands out memory and calls kernels on it. Kernel wrappers take an arena, so they serve both a
 * `Workspace`, which runs at once, and a `Recorder`, whose calls may run on a worker.
 */
export abstract class Arena {
  abstract readonly kernels: Kernels;
  #top: number;

  constructor(heapBase: number) {
    this.#top = Math.ceil(heapBase / VECTOR_BYTES) * VECTOR_BYTES;
  }

  protected abstract reserve(byteLength: number): void;

  /** Copies `values` to the start of a block. */
  abstract write<T extends NumericArray>(block: Block<T>, values: T): void;

  /**
   * A block that holds whatever an earlier user left. It is 16-byte aligned and padded to whole
   * vectors, so a kernel's last vector may run past its length.
   */
  allocate<T extends NumericArray>(type: ArrayType<T>, length: number): Block<T> {
    if (!Number.isInteger(length) || length < 0) throw new RangeError(`Bad length ${length}.`);
    const block = { pointer: this.#top, length, type };
    const top = this.#top + Math.ceil(byteLengthOf(block) / VECTOR_BYTES) * VECTOR_BYTES;
    this.reserve(top);
    this.#top = top;
    return block;
  }

  /** A block of zeros, padding included. */
  zeros<T extends NumericArray>(type: ArrayType<T>, length: number): Block<T> {
    const block = this.allocate(type, length);
    this.kernels.clearBytes(block.pointer, this.#top - block.pointer);
    return block;
  }

  /** A block with a copy of `values`, which must not be a view of this arena. */
  copyIn<T extends NumericArray>(values: T): Block<T> {
    const block = this.allocate(values.constructor as ArrayType<T>, values.length);
    this.write(block, values);
    return block;
  }

  /** Runs `action`, then releases the blocks that it allocated. */
  scope<R>(action: () => R): R {
    const top = this.#top;
    try {
      return action();
    } finally {
      this.#top = top;
    }
  }

  /** The same for an action that awaits. Scopes nest; two must never run side by side. */
  async scopeAsync<R>(action: () => Promise<R>): Promise<R> {
    const top = this.#top;
    try {
      return await action();
    } finally {
      this.#top = top;
    }
  }
}
