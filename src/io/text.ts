import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { detect } from "chardet";
import { joinBytes } from "../core/bytes.js";
import { LumitauError } from "../core/errors.js";
import { unsupported } from "./binary.js";
import type { Source } from "./source.js";

export const MEBIBYTE = 2 ** 20;

const SAMPLE_BYTES = 2 ** 12;

/**
 * What chardet is shown. It takes 0.2 s for a megabyte, so that is the part around the first byte
 * beyond ASCII. It ranks English in Latin-1 above UTF-8 with under four accents, so four copies.
 */
function sampleOf(bytes: Uint8Array): Uint8Array {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 127) - SAMPLE_BYTES / 2);
  const rest = bytes.subarray(start, start + SAMPLE_BYTES + 1);
  // A letter that is cut in two would count against UTF-8.
  const end = rest.length > SAMPLE_BYTES ? rest.findLastIndex((byte) => byte < 128) : undefined;
  const part = rest.subarray(0, end);
  return joinBytes([part, part, part, part]);
}

function decode(bytes: Uint8Array): string {
  let text: string | undefined;
  try {
    text = legacyHookDecode(bytes, detect(sampleOf(bytes)) ?? undefined);
  } catch {
    // An array of integers passes for UTF-32, which has no decoder.
  }
  if (text !== undefined && !text.includes("\0")) return text;
  throw unsupported("This is an unknown binary format, but text is needed.");
}

/** A file's text, in the encoding that chardet finds, with `\n` ending each line. */
export async function readText(source: Source, maxBytes: number): Promise<string> {
  if (source.size > maxBytes) {
    // A large binary file is better called that than too large.
    decode(await source.read(0, SAMPLE_BYTES));
    const [size, limit] = [source.size, maxBytes].map((bytes) => Math.ceil(bytes / MEBIBYTE));
    const fault = `The file has ${size} MiB, and the limit for its kind is ${limit} MiB.`;
    throw new LumitauError("too-large", fault);
  }
  const text = decode(await source.read(0, source.size));
  if (text.trim() === "") throw new LumitauError("unreadable-file", "The file is empty.");
  return text.replace(/\r+\n?/g, "\n");
}

/** Text from a file, in quotes and short enough for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}...` : text);
}
