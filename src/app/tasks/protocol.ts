// What passes between the page and a worker.
import { LumitauError, messageOf, type ErrorCode } from "../../core/errors.js";
import { sentenceOf, type Finding } from "../../core/finding.js";
import type { Message } from "../../core/message.js";
import type { Progress, RunOptions } from "../../core/run.js";

/** What a task is given besides its request. */
export interface TaskContext<Update = never> {
  run: RunOptions;
  /** Shows unfinished work. */
  update(partial: Update): void;
}

export type TaskFunction = (request: never, context: never) => unknown;
export type TaskRequest<Each extends TaskFunction> = Parameters<Each>[0];
export type TaskResult<Each extends TaskFunction> = Awaited<ReturnType<Each>>;
export type TaskUpdate<Each extends TaskFunction> =
  Parameters<Each>[1] extends TaskContext<infer Update> ? Update : never;

/** An error as plain data. One without a code is lumitau's own. */
export interface Fault {
  code?: ErrorCode;
  message: string;
  /** Present if it was a `LumitauError`. */
  finding?: Finding;
}

/** With its options kept apart, so that they can be links. */
export function wordingOf({ finding, message }: Fault): Message {
  return finding ? sentenceOf(finding) : message;
}

export type Order = { kind: "start"; name: string; request: unknown } | { kind: "abort" };

export type TaskReply =
  | { kind: "progress"; progress: Progress }
  | { kind: "update"; partial: unknown }
  | { kind: "done"; result: unknown }
  | { kind: "failed"; fault: Fault };

export function faultOf(error: unknown): Fault {
  if (error instanceof LumitauError) {
    return { code: error.code, message: error.message, finding: error.findings[0] };
  }
  if (error instanceof DOMException && /^Not(Readable|Found)Error$/.test(error.name)) {
    const message = "A file has changed or moved since it was opened. Open it again.";
    return { code: "unreadable-file", message };
  }
  return { message: `lumitau met a fault of its own (${messageOf(error)}). Please report it.` };
}
