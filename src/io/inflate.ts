// pako inflates, and verifies the checksums.
import { Inflate, Z_FINISH, Z_STREAM_END, zlibInflate, zlibInflateInit, ZStream } from "pako";
import type { Bytes } from "../wasm/codecs.js";
import type { Workspace } from "../wasm/workspace.js";
import { bytesOf, damaged, readExactly } from "./binary.js";
import { MAX_COMPRESSION } from "./arrays/limits.js";
import type { Source } from "./source.js";

/** How Deflate data is wrapped. A ZIP archive keeps the checksum and size in its directory. */
type Wrapping = { kind: "zlib" | "gzip" } | { kind: "zip"; crc32: number; size: number };

/** Steps start small, since often only a header is wanted. Each inflates a thousandfold at most. */
const [FIRST_STEP_BYTES, LONGEST_STEP_BYTES] = [2 ** 9, 2 ** 15];
const COMPRESSED = "its compressed data";
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0);

function inflateError(message: string) {
  if (message === "incorrect data check") return damaged(`${COMPRESSED} fails its checksum`);
  return damaged(`${COMPRESSED} cannot be decoded (${message || "its length is wrong"})`);
}

/** Inflates a whole zlib stream, which must fit `target`, and returns how many bytes it wrote. */
export function inflateZlib(workspace: Workspace, target: Bytes, source: Bytes): number {
  const stream = Object.assign(new ZStream(), {
    input: workspace.view(source),
    avail_in: source.length,
    output: workspace.view(target),
    avail_out: target.length,
  });
  zlibInflateInit(stream);
  if (zlibInflate(stream, Z_FINISH) !== Z_STREAM_END) throw inflateError(stream.msg);
  return stream.total_out;
}

/** One pass through a compressed stream, from its start. */
class Pass {
  /** Inflated pieces that have not been passed yet, and where the first starts. */
  readonly pieces: Uint8Array[] = [];
  position = 0;
  #consumed = 0;
  #inflater = this.#start();
  readonly #compressed: Source;
  readonly #wrapping: Wrapping;

  constructor(compressed: Source, wrapping: Wrapping) {
    this.#compressed = compressed;
    this.#wrapping = wrapping;
    // With gzip's header and trailer around it, a ZIP archive's file is verified like the others.
    if (wrapping.kind === "zip") this.#inflater.push(GZIP_HEADER);
  }

  #start(): Inflate {
    const inflater = new Inflate();
    inflater.onData = (piece) => this.pieces.push(piece);
    return inflater;
  }

  /** Inflates a little more once `pieces` is empty. Returns false at the stream's end. */
  async advance(): Promise<boolean> {
    const left = this.#compressed.size - this.#consumed;
    if (left === 0) return false;
    // The last step is a long one, so that whoever reads the last values meets the checksum.
    const step = Math.min(Math.max(FIRST_STEP_BYTES, this.#consumed), LONGEST_STEP_BYTES);
    const length = left < 2 * step ? left : step;
    const bytes = await readExactly(this.#compressed, this.#consumed, length, COMPRESSED);
    this.#consumed += length;
    const wrapping = this.#wrapping;
    // pako goes on to a gzip file's next member only within one step.
    if (this.#inflater.ended && wrapping.kind === "gzip" && bytes[0] !== 0)
      this.#inflater = this.#start();
    const inflater = this.#inflater;
    inflater.push(bytes);
    if (length === left && wrapping.kind === "zip")
      inflater.push(bytesOf(Uint32Array.of(wrapping.crc32, wrapping.size)));
    if (inflater.err) throw inflateError(inflater.msg);
    if (length === left && !inflater.ended) throw damaged(`${COMPRESSED} ends early`);
    return true;
  }
}

/**
 * The inflated content of `compressed`, which is never in memory as a whole. Reading forwards is
 * quick, and reading backwards starts again. Its size is only an upper bound unless one is given.
 */
export function inflatedSource(compressed: Source, wrapping: Wrapping, size = Infinity): Source {
  let idle: Pass | undefined;
  const bound = Math.min(size, compressed.size * MAX_COMPRESSION);
  return {
    name: compressed.name,
    size: bound,
    async read(offset, length) {
      const pass = idle && idle.position <= offset ? idle : new Pass(compressed, wrapping);
      idle = undefined;
      const bytes = new Uint8Array(Math.max(0, Math.min(length, bound - offset)));
      let filled = 0;
      while (filled < bytes.length && (pass.pieces.length > 0 || (await pass.advance()))) {
        const piece = pass.pieces.at(0) ?? new Uint8Array();
        const part = piece.subarray(
          offset + filled - pass.position,
          offset + bytes.length - pass.position,
        );
        bytes.set(part, filled);
        filled += part.length;
        if (filled < bytes.length) pass.position += pass.pieces.shift()?.length ?? 0;
      }
      idle = pass;
      return bytes.subarray(0, filled);
    },
  };
}
