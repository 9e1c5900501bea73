import { joinBytes } from "../core/bytes.js";
import { DEFLATED_BASE64 as ALL } from "./generated/kernels-binary.js";
import { DEFLATED_BASE64 as LIFETIME } from "./generated/lifetime-binary.js";

/** Gives a module of kernels, which is compiled on first use. */
export type ModuleLoader = () => Promise<WebAssembly.Module>;

/** By the host's own inflater, since a library's would add 2 kB to every bundle. */
async function inflate(deflated: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  void writer.write(deflated);
  void writer.close();
  const parts: Uint8Array<ArrayBuffer>[] = [];
  const reader = readable.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read())
    parts.push(part.value);
  return joinBytes(parts);
}

async function compile(deflatedBase64: string): Promise<WebAssembly.Module> {
  const deflated = Uint8Array.from(atob(deflatedBase64), (character) => character.charCodeAt(0));
  return WebAssembly.compile(await inflate(deflated));
}

let all: Promise<WebAssembly.Module> | undefined;
let lifetime: Promise<WebAssembly.Module> | undefined;

/** Every kernel. */
export const kernelModule: ModuleLoader = () => (all ??= compile(ALL));

/** Only those of assembly/lifetime-job.ts, which are less than half the bytes. */
export const lifetimeModule: ModuleLoader = () => (lifetime ??= compile(LIFETIME));
