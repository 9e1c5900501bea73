import { constants } from "node:os";
import { LumitauError, messageOf } from "../core/errors.js";
import { makeFinding, type Finding } from "../core/finding.js";
import { render } from "../core/message.js";
import type { RunOptions } from "../core/run.js";
import { InputFiles } from "./input-files.js";
import { outputFinding } from "./messages.js";
import type { Writer } from "./output-folder.js";
import { EXIT_FAILED, EXIT_USAGE, type RunFlags } from "./run-flags.js";
import { Terminal } from "./terminal.js";

export interface Invocation {
  terminal: Terminal;
  run: RunOptions & { signal: AbortSignal };
  writer: Omit<Writer, "owner">;
}

/** Any failure as plain data, which can leave a worker. */
export function failureOf(error: unknown): Finding {
  if (error instanceof LumitauError) return error.findings[0];
  const wording = `lumitau met a fault of its own (${messageOf(error)}). Please report it with the command that you ran.`;
  return makeFinding("internal-error", "error", {}, wording);
}

/** Runs a command's body, with Ctrl-C, errors and the exit status taken care of. */
export async function invoke(
  flags: RunFlags,
  body: (invocation: Invocation) => Promise<void>,
): Promise<void> {
  const terminal = new Terminal(flags.json ?? false);
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(name, () => {
      process.exitCode = 128 + constants.signals[name];
      // A second Ctrl-C does not wait for the work to notice.
      if (controller.signal.aborted) process.exit();
      controller.abort();
    });
  }
  // A reader that has seen enough, such as `head`, is no failure.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (code !== "EPIPE") process.exitCode = EXIT_FAILED;
    });
  }
  try {
    const { workers, overwrite = false } = flags;
    await body({
      terminal,
      run: { signal: controller.signal, onProgress: terminal.progress, workers },
      writer: {
        inputs: new InputFiles(controller.signal),
        overwrite,
        onOverwritten(files) {
          terminal.tell(`note: ${render(outputFinding("note", "overwritten", { files }).wording)}`);
        },
      },
    });
  } catch (error) {
    if (controller.signal.aborted) return terminal.tell("Stopped. Nothing was left half-written.");
    const message =
      error instanceof LumitauError ? error.message : render(failureOf(error).wording);
    terminal.tell(`error: ${message}`);
    if (process.env.LUMITAU_DEBUG) console.error(error);
    const wrongUsage = error instanceof LumitauError && error.code === "invalid-option";
    process.exitCode = wrongUsage ? EXIT_USAGE : EXIT_FAILED;
  }
}
