// The one module that loads h5wasm. It is large, so that happens only when a file needs it.
// It reaches into h5wasm's runtime, which is why package.json pins the exact version.
import type { Group } from "h5wasm";

/** The parts of Emscripten's runtime that h5wasm's types leave out. */
interface Runtime {
  FS: {
    ErrnoError: new (code: number) => Error;
    getStream(descriptor: number): { stream_ops: object };
    lookupPath(path: string): { node: { usedBytes: number; stream_ops: object } };
    readFile(path: string): Uint8Array;
    writeFile(path: string, content: string): void;
    unlink(path: string): void;
  };
  ccall(name: string, result: null, types: string[], values: string[]): void;
}

/** Fills `target` with a file's bytes from `position`, or returns false. */
export type Copy = (target: Uint8Array, position: number) => boolean;

/** Adds something to a new file. */
export type WriteStep = (root: Group) => unknown;

/** Both throw HDF5's own report if it meets any error. */
interface Hdf5Library {
  read<T>(size: number, copy: Copy, action: (root: Group) => T): T;
  write(steps: readonly WriteStep[], pause: () => Promise<void>): Promise<Uint8Array>;
}

const PATH = "/lumitau.h5";
const STANDARD_ERROR = 2;
const IO_ERROR = 29;
const LONGEST_REPORT = 10_000;

let filesWritten = 0;

export async function loadLibrary(): Promise<Hdf5Library> {
  const { File, ready } = await import("h5wasm");
  const runtime = (await ready) as unknown as Runtime;
  const files = runtime.FS;
  const withFile = <T>(path: string, mode: "r" | "w" | "a", action: (root: Group) => T) =>
    reportingErrors(runtime, () => {
      const file = new File(path, mode);
      try {
        return action(file);
      } finally {
        file.close();
      }
    });
  return {
    read(size, copy, action) {
      files.writeFile(PATH, "");
      try {
        serve(files, size, copy);
        return withFile(PATH, "r", action);
      } finally {
        files.unlink(PATH);
      }
    },
    async write(steps, pause) {
      // Other files may be read or written during a pause.
      const path = `/written-${++filesWritten}.h5`;
      files.writeFile(path, "");
      try {
        for (const [index, step] of steps.entries()) {
          await pause();
          withoutClock(() => withFile(path, index === 0 ? "w" : "a", step));
        }
        return files.readFile(path);
      } finally {
        files.unlink(path);
      }
    },
  };
}

/**
 * HDF5 stamps each object with the time, so the same curves would never give the same bytes, and
 * h5wasm has no switch for that. `action` is synchronous, so no other code sees the clock stopped.
 */
function withoutClock(action: () => void): void {
  const now: unknown = Reflect.get(Date, "now");
  Reflect.set(Date, "now", () => 0);
  try {
    action();
  } finally {
    Reflect.set(Date, "now", now);
  }
}

/** Makes the empty file at `PATH` read from elsewhere. */
function serve(files: Runtime["FS"], size: number, copy: Copy): void {
  const { node } = files.lookupPath(PATH);
  node.usedBytes = size;
  node.stream_ops = {
    ...node.stream_ops,
    read(_stream: unknown, heap: Int8Array, offset: number, length: number, position: number) {
      const count = Math.max(0, Math.min(length, size - position));
      if (copy(new Uint8Array(heap.buffer, offset, count), position)) return count;
      throw new files.ErrnoError(IO_ERROR);
    },
  };
}

/**
 * HDF5 prints its errors and carries on, so what it prints is caught and thrown afterwards.
 * h5wasm's own throwing handler skips HDF5's cleaning up, and exhausts the module in time.
 */
function reportingErrors<T>(runtime: Runtime, action: () => T): T {
  const stream = runtime.FS.getStream(STANDARD_ERROR);
  const operations = stream.stream_ops;
  let report = "";
  stream.stream_ops = {
    write(_stream: unknown, heap: Int8Array, offset: number, length: number) {
      if (report.length < LONGEST_REPORT)
        report += new TextDecoder().decode(heap.slice(offset, offset + length));
      return length;
    },
  };
  const outcome = keepingStack(runtime, action);
  stream.stream_ops = operations;
  // HDF5 starts each report with its name, and the first is the cause of the others.
  if (report !== "") throw new Error(report.split("HDF5-DIAG").find(Boolean));
  if ("error" in outcome) throw outcome.error;
  return outcome.value;
}

/**
 * An exception that passes through WebAssembly leaves its stack pointer where it was. Only `ccall`
 * can put that back, which it does around a function that takes a string and returns normally.
 */
function keepingStack<T>(runtime: Runtime, action: () => T): { value: T } | { error: unknown } {
  let outcome: { value: T } | { error: unknown } = { error: undefined };
  const run = () => {
    try {
      outcome = { value: action() };
    } catch (error) {
      outcome = { error };
    }
  };
  Object.assign(runtime, { _lumitau: run }).ccall("lumitau", null, ["string"], [""]);
  // Otherwise the runtime would keep the result alive.
  Object.assign(runtime, { _lumitau: undefined });
  return outcome;
}
