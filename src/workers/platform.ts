import type * as NodeOs from "os";
import type * as NodeThreads from "worker_threads";
import type * as NodeZlib from "zlib";

// `getBuiltinModule` reaches Node's modules with no import that a browser bundler would see.

export function nodeThreads(): typeof NodeThreads | undefined {
  return globalThis.process?.getBuiltinModule?.("worker_threads");
}

export function coreCount(): number {
  const os: typeof NodeOs | undefined = globalThis.process?.getBuiltinModule?.("os");
  return os?.availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1;
}

/**
 * A zlib stream. For one figure Node's lowest level takes 4 ms, `CompressionStream` 20 to 50 ms,
 * and pako or fflate 30 to 110 ms, which would be most of a job's time.
 */
export async function deflateQuickly(bytes: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
  const zlib: typeof NodeZlib | undefined = globalThis.process?.getBuiltinModule?.("zlib");
  if (zlib) return zlib.deflateSync(bytes, { level: 1 });
  const stream = new ReadableStream<Uint8Array<ArrayBuffer>>({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  const packed = new Response(stream.pipeThrough(new CompressionStream("deflate")));
  return new Uint8Array(await packed.arrayBuffer());
}
