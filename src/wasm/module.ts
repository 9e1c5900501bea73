import { inflateSync } from "fflate";
import { DEFLATED_KERNELS_BASE64 } from "./generated/binary.js";

let compiled: Promise<WebAssembly.Module> | undefined;

/** The kernels' module, compiled on first use. */
export function kernelModule(): Promise<WebAssembly.Module> {
  compiled ??= WebAssembly.compile(
    inflateSync(
      Uint8Array.from(atob(DEFLATED_KERNELS_BASE64), (character) => character.charCodeAt(0)),
    ),
  );
  return compiled;
}
