import type { JobOutcome } from "../commands/run-command.js";
import type { Progress } from "../core/run.js";

/** A terminal's line is redrawn in place; a log gets a new line, so it gets fewer. */
const REDRAW_MILLISECONDS = 100;
const LOG_MILLISECONDS = 1000;
const CLEAR_LINE = "\r\u001B[K";

/** Names from files and manifests must not be able to steer the terminal. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

/** Results go to standard output; progress, warnings and errors go to standard error. */
export class Terminal {
  readonly #json: boolean;
  #lastShown = performance.now();
  #progressShowing = false;

  constructor(json: boolean) {
    this.#json = json;
  }

  readonly progress = ({ stage, done, total }: Progress): void => {
    const { isTTY, columns } = process.stderr;
    if (performance.now() - this.#lastShown < (isTTY ? REDRAW_MILLISECONDS : LOG_MILLISECONDS))
      return;
    this.#lastShown = performance.now();
    const line = printable(`${stage}: ${done} of ${total}`);
    process.stderr.write(isTTY ? CLEAR_LINE + line.slice(0, (columns || 80) - 1) : `${line}\n`);
    this.#progressShowing = isTTY;
  };

  tell(message: string): void {
    this.#clearProgress();
    process.stderr.write(`${printable(message)}\n`);
  }

  print(result: string): void {
    process.stdout.write(`${printable(result)}\n`);
  }

  finish({ lines, summary }: Pick<JobOutcome, "lines" | "summary">, where?: string): void {
    this.#clearProgress();
    for (const note of summary.notes) this.tell(`note: ${note}`);
    for (const warning of summary.warnings) this.tell(`warning: ${warning}`);
    const readable = where === undefined ? lines : [...lines, `Wrote ${where}`];
    const text = this.#json
      ? JSON.stringify(summary, undefined, 2)
      : printable(readable.join("\n"));
    process.stdout.write(`${text}\n`);
  }

  #clearProgress(): void {
    if (this.#progressShowing) process.stderr.write(CLEAR_LINE);
    this.#progressShowing = false;
  }
}
