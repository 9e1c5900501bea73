import type { Group } from "h5wasm";
import { LumitauError, messageOf } from "../../core/errors.js";
import { Pacer } from "../../core/run.js";
import { damaged, readExactly } from "../binary.js";
import type { Source } from "../source.js";
import { startsBrokenHeap } from "./heap.js";
import { loadLibrary, type Copy, type WriteStep } from "./library.js";

/** Smaller files are read whole, and larger ones in pages. */
const MAX_WHOLE_BYTES = 2 ** 27;
const PAGE_BYTES = 2 ** 20;

/** The parts of a file that are in memory. HDF5 reads synchronously, and a source does not. */
class Pages {
  /** The page that HDF5 last asked for in vain. */
  missing: number | undefined;
  #readAhead = 1;
  readonly #pages = new Map<number, Uint8Array>();
  readonly #source: Source;
  readonly #pageBytes: number;

  constructor(source: Source) {
    this.#source = source;
    this.#pageBytes = source.size <= MAX_WHOLE_BYTES ? source.size : PAGE_BYTES;
  }

  /** Fills `target` from `position`, or notes the missing page and returns false. */
  copy(target: Uint8Array, position: number): boolean {
    for (let done = 0; done < target.length;) {
      const index = Math.floor((position + done) / this.#pageBytes);
      const start = (position + done) % this.#pageBytes;
      const part = this.#pages.get(index)?.subarray(start, start + target.length - done);
      if (!part) {
        this.missing ??= index;
        return false;
      }
      target.set(part, done);
      done += part.length;
    }
    return true;
  }

  /** Loads ever more pages as long as the misses follow one another, so that tries stay few. */
  async load(first: number): Promise<void> {
    this.#readAhead = this.#pages.has(first - 1) ? 2 * this.#readAhead : 1;
    const { size } = this.#source;
    for (
      let index = first;
      index < first + this.#readAhead && index * this.#pageBytes < size;
      index++
    ) {
      const offset = index * this.#pageBytes;
      const length = Math.min(this.#pageBytes, size - offset);
      this.#pages.set(
        index,
        this.#pages.get(index) ?? (await readExactly(this.#source, offset, length, "its data")),
      );
    }
    this.missing = undefined;
  }
}

/**
 * Runs `action` on an HDF5 file's root group. It must copy out all that it needs, and have no
 * other effect: in a large file it is run again whenever it reaches a part that is not yet loaded.
 */
export type Hdf5Reader = <T>(action: (root: Group) => T) => Promise<T>;

/** For many reads of one file. A small file stays in memory between them. */
export function hdf5Reader(source: Source, signal?: AbortSignal): Hdf5Reader {
  const pacer = new Pacer({ signal });
  const whole = source.size <= MAX_WHOLE_BYTES ? new Pages(source) : undefined;
  return async (action) => {
    const library = await loadLibrary();
    const pages = whole ?? new Pages(source);
    const copy: Copy = (target, at) => at + target.length <= source.size && pages.copy(target, at);
    const checkedCopy: Copy = (target, at) =>
      pages.copy(target, at) && !startsBrokenHeap(target, at, copy);
    for (let wanted = 0; ;) {
      await pacer.checkpoint();
      await pages.load(wanted);
      try {
        const result = library.read(source.size, checkedCopy, action);
        if (pages.missing === undefined) return result;
      } catch (error) {
        if (pages.missing === undefined)
          throw error instanceof LumitauError ? error : libraryError(error);
      }
      wanted = pages.missing;
    }
  };
}

/** The bytes of a new HDF5 file, which `steps` fill in turn. It can be stopped between them. */
export async function writeHdf5(
  steps: readonly WriteStep[],
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const pacer = new Pacer({ signal });
  return (await loadLibrary()).write(steps, () => pacer.checkpoint());
}

/** HDF5 reports a whole stack of calls, of which the last says the most. */
function libraryError(error: unknown): LumitauError {
  const message = messageOf(error);
  if (message.includes("truncated file")) return damaged("it is cut short", error);
  const reason = [...message.matchAll(/\(\): (.*)/g)].at(-1)?.[1] ?? message.split("\n")[0];
  return damaged(`HDF5 cannot read it (${reason.replace(/: time = .*/, "")})`, error);
}
