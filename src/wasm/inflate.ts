import { requireLength, type Block } from "./arena.js";
import type { Bytes } from "./codecs.js";
import type { Workspace } from "./workspace.js";

/** How far the kernel may read past the bytes that it is given, and write past those that are wanted. */
export const [READ_AHEAD_BYTES, WRITE_AHEAD_BYTES] = [1024, 512];

const STATE_WORDS = 2560;
const [STAGE, BIT] = [0, 1];
const [ENDED, INVALID] = [3, 4];

/** One pass through a raw Deflate stream, whose bytes may come and go in parts. */
export class Inflater {
  readonly #workspace: Workspace;
  readonly #state: Block<Uint32Array>;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#state = workspace.zeros(Uint32Array, STATE_WORDS);
  }

  get hasEnded(): boolean {
    return this.#workspace.view(this.#state)[STAGE] === ENDED;
  }

  get isInvalid(): boolean {
    return this.#workspace.view(this.#state)[STAGE] === INVALID;
  }

  /** The whole bytes of the source that have been read. */
  get bytesRead(): number {
    return this.#workspace.view(this.#state)[BIT] >>> 3;
  }

  /** Says that the source now starts with the first byte that was not read whole. */
  forgetBytesRead(): void {
    this.#workspace.view(this.#state)[BIT] &= 7;
  }

  /** Appends to the `written` bytes of `target` from `length` of `source`, and returns their new count. */
  inflate(
    target: Bytes,
    { written, wanted }: { written: number; wanted: number },
    source: Bytes,
    length: number,
  ): number {
    requireLength(wanted + WRITE_AHEAD_BYTES, target);
    requireLength(length + READ_AHEAD_BYTES, source);
    const { kernels } = this.#workspace;
    const state = this.#state.pointer;
    return kernels.inflateSome(target.pointer, written, wanted, source.pointer, length, state);
  }
}
