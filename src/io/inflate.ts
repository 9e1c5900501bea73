// fflate inflates; the checksums, which it does not verify, are checked here.
import { Gunzip, Inflate, Unzlib, unzlibSync } from "fflate";
import { continueAdler32, continueCrc32, copyBytesIn, type Bytes } from "../wasm/codecs.js";
import { withWorkspace, type Workspace } from "../wasm/workspace.js";
import { damaged, decoding, readExactly, viewOf } from "./binary.js";
import { MOST_COMPRESSION } from "./arrays/limits.js";
import type { Source } from "./source.js";

/** How Deflate data is wrapped. A ZIP archive keeps the checksum in its directory. */
type Wrapping = { kind: "zlib" | "gzip" } | { kind: "zip"; crc32: number };

/** Steps start small, since often only a header is wanted. Each inflates a thousandfold at most. */
const [FIRST_STEP_BYTES, LONGEST_STEP_BYTES] = [2 ** 9, 2 ** 15];
const COMPRESSED = "its compressed data";

const wrongChecksum = () => damaged(`${COMPRESSED} fails its checksum`);

/** Inflates a whole zlib stream, which must fit `target`, and returns how many bytes it wrote. */
export function inflateZlib(workspace: Workspace, target: Bytes, source: Bytes): number {
  const stream = workspace.view(source);
  const { length } = decoding(COMPRESSED, () =>
    unzlibSync(stream, { out: workspace.view(target) }),
  );
  const checksum = continueAdler32(workspace, 1, { ...target, length });
  // Some writers count the zeros that pad a stream.
  for (let end = stream.length; end >= 4; end--) {
    if (viewOf(stream).getUint32(end - 4) === checksum) return length;
    if (stream[end - 1] !== 0) break;
  }
  throw wrongChecksum();
}

/** One pass through a compressed stream, from its start. */
class Pass {
  /** Inflated pieces that have not been passed yet, and where the first starts. */
  readonly pieces: Uint8Array[] = [];
  position = 0;
  #consumed = 0;
  #checksum: number;
  #severalMembers = false;
  readonly #inflater: Inflate | Unzlib | Gunzip;
  readonly #compressed: Source;
  readonly #wrapping: Wrapping;

  constructor(compressed: Source, wrapping: Wrapping) {
    this.#compressed = compressed;
    this.#wrapping = wrapping;
    this.#checksum = wrapping.kind === "zlib" ? 1 : 0;
    const Inflater = { zlib: Unzlib, gzip: Gunzip, zip: Inflate }[wrapping.kind];
    this.#inflater = new Inflater((piece: Uint8Array) => this.pieces.push(piece));
    if (this.#inflater instanceof Gunzip)
      this.#inflater.onmember = () => (this.#severalMembers = true);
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
    decoding(COMPRESSED, () => this.#inflater.push(bytes, length === left));
    const next = this.#wrapping.kind === "zlib" ? continueAdler32 : continueCrc32;
    for (const piece of this.pieces) {
      this.#checksum = await withWorkspace((workspace) =>
        next(workspace, this.#checksum, copyBytesIn(workspace, piece)),
      );
    }
    if (length === left && !this.#severalMembers && this.#checksum !== this.#expected(bytes))
      throw wrongChecksum();
    return true;
  }

  #expected(tail: Uint8Array): number | undefined {
    if (this.#wrapping.kind === "zip") return this.#wrapping.crc32;
    if (tail.length < 8) return undefined;
    const view = viewOf(tail);
    return this.#wrapping.kind === "zlib"
      ? view.getUint32(tail.length - 4)
      : view.getUint32(tail.length - 8, true);
  }
}

/**
 * The inflated content of `compressed`, which is never in memory as a whole. Reading forwards is
 * quick, and reading backwards starts again. Its size is only an upper bound unless one is given.
 */
export function inflatedSource(compressed: Source, wrapping: Wrapping, size = Infinity): Source {
  let idle: Pass | undefined;
  const bound = Math.min(size, compressed.size * MOST_COMPRESSION);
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
