// Tells whether the process that left a mark on a disk still runs.
import { createHash } from "node:crypto";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";

export interface ProcessId {
  /** Processes with the same `machine` see each other's numbers. Containers are machines apart. */
  machine: string;
  pid: number;
  /** When it started, since numbers are used again. Empty where the system does not say. */
  start: string;
}

function orEmpty(read: () => string): string {
  try {
    return read();
  } catch {
    return "";
  }
}

/** Fields 3 and 22 of Linux's /proc/PID/stat. */
function statusOf(pid: number): { state: string; start: string } {
  const text = orEmpty(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  return { state: fields[0], start: fields.at(19) ?? "" };
}

export const THIS_PROCESS: ProcessId = {
  machine: createHash("sha256")
    .update(hostname())
    .update(orEmpty(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8")))
    .update(orEmpty(() => readlinkSync("/proc/self/ns/pid")))
    .digest("hex")
    .slice(0, 12),
  pid: process.pid,
  start: statusOf(process.pid).start,
};

/** Undefined if this machine cannot tell. */
export function isRunning({ machine, pid, start }: ProcessId): boolean | undefined {
  if (machine !== THIS_PROCESS.machine) return undefined;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ESRCH") return false;
  }
  const now = statusOf(pid);
  // A killed process is a zombie until its parent asks after it.
  return now.start === "" ? undefined : now.start === start && now.state !== "Z";
}
