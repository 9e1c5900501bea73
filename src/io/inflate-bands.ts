// Inflates a ZIP archive's file inside a workspace, for readers whose next step is a kernel.
import { subBlock } from "../wasm/arena.js";
import { continueCrc32, type Bytes } from "../wasm/codecs.js";
import { Inflater, READ_AHEAD_BYTES, WRITE_AHEAD_BYTES } from "../wasm/inflate.js";
import type { Workspace } from "../wasm/workspace.js";
import { damaged, readExactly } from "./binary.js";
import type { Source } from "./source.js";

export interface Deflated {
  stream: Source;
  /** Of what it inflates to. */
  size: number;
  crc32: number;
}

/** The bytes from `start` to `end`, in bands of `bandBytes`. */
export interface Bands {
  start: number;
  end: number;
  bandBytes: number;
}

/** How far back Deflate copies from. */
const HISTORY_BYTES = 2 ** 15;
const STEP_BYTES = 2 ** 18;
const COMPRESSED = "its compressed data";

/** Each band lasts until the next. What lies outside them is inflated too, for the checksum. */
export async function* inflateBands(
  workspace: Workspace,
  { stream, size, crc32 }: Deflated,
  { start, end, bandBytes }: Bands,
): AsyncGenerator<Bytes, void> {
  const inflater = new Inflater(workspace);
  const source = workspace.zeros(Uint8Array, STEP_BYTES + READ_AHEAD_BYTES);
  const target = workspace.allocate(Uint8Array, HISTORY_BYTES + bandBytes + WRITE_AHEAD_BYTES);
  let [sourceAt, sourceBytes, written, history, checksum] = [0, 0, 0, 0, 0];
  for (let position = 0; position < size;) {
    const edge = position < start ? start : position < end ? end : size;
    const length = Math.min(bandBytes, edge - position);
    const wanted = history + length;
    while (written < wanted) {
      if (inflater.isInvalid) throw damaged(`${COMPRESSED} cannot be decoded`);
      if (inflater.hasEnded || sourceAt + inflater.bytesRead >= stream.size)
        throw damaged(`${COMPRESSED} ends early`);
      if (inflater.bytesRead >= sourceBytes) {
        sourceAt += inflater.bytesRead;
        inflater.forgetBytesRead();
        const count = Math.min(source.length, stream.size - sourceAt);
        workspace.write(source, await readExactly(stream, sourceAt, count, COMPRESSED));
        sourceBytes = Math.min(count, STEP_BYTES);
      }
      written = inflater.inflate(target, { written, wanted }, source, sourceBytes);
    }
    const band = subBlock(target, history, length);
    checksum = continueCrc32(workspace, checksum, band);
    if (position >= start && position < end) yield band;
    position += length;
    history = Math.min(wanted, HISTORY_BYTES);
    workspace.view(target).copyWithin(0, wanted - history, written);
    written -= wanted - history;
  }
  if (checksum !== crc32) throw damaged(`${COMPRESSED} fails its checksum`);
}
