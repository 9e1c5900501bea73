import { unpackScript } from "../unpack.js";

/** The build defines it. */
declare const PACKED_WORKER: string;

let script: Blob | undefined;

export function workerScript(): Blob {
  return (script ??= unpackScript(PACKED_WORKER));
}
