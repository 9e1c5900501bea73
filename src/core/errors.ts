import { about, makeFinding, sentenceOf, type Finding } from "./finding.js";
import { render, type Message } from "./message.js";

/**
 * Why lumitau stopped. Codes are stable, so programs can branch on them; messages are for people.
 *
 * - `invalid-option`: a setting is missing, malformed, or at odds with another.
 * - `invalid-input`: data, a setup or a probe is impossible, or does not match the settings.
 * - `unreadable-file`: a file is missing, damaged, or not what its name says.
 * - `unsupported-format`: a sound file of a kind that lumitau does not read.
 * - `ambiguous-input`: it can be read in several ways, and a setting must choose.
 * - `refused`: the data would give a wrong answer. `force` turns this into a warning.
 * - `too-large`: it is past a documented limit.
 * - `no-convergence`: a solver found no answer.
 * - `cannot-write`: the outputs could not be stored.
 */
export type ErrorCode =
  | "invalid-option"
  | "invalid-input"
  | "unreadable-file"
  | "unsupported-format"
  | "ambiguous-input"
  | "refused"
  | "too-large"
  | "no-convergence"
  | "cannot-write";

interface FaultOptions extends ErrorOptions {
  /** What the fault is about, usually a file's name. */
  subject?: string;
  /** Gives an option's name as the message's reader knows it. */
  show?: (name: string) => string;
}

/** Every error that lumitau raises. Its message gives the value found and the remedy. */
export class LumitauError extends Error {
  override readonly name = "LumitauError";
  /** The kind of fault. */
  readonly code: ErrorCode;
  /** The fault as data. Where it has no code of its own, it has the kind's. */
  readonly findings: readonly [Finding];
  readonly severity = "error";
  /** The option at fault, if there is one. */
  readonly option: string | undefined;
  /** The figures behind the fault. */
  readonly values: Finding["values"];

  constructor(
    code: ErrorCode,
    fault: Message | Finding,
    { subject, show, ...options }: FaultOptions = {},
  ) {
    const isFinding = typeof fault === "object" && "code" in fault;
    const found = isFinding ? fault : makeFinding(code, "error", {}, fault);
    const finding = subject === undefined ? found : about(subject, found);
    super(render(sentenceOf(finding), show), options);
    this.code = code;
    this.findings = [finding];
    this.option = finding.option;
    this.values = finding.values;
  }
}

/** Runs `action`, and makes `subject` (usually a file's name) that of any lumitau error. */
export async function concerning<T>(subject: string, action: () => T | Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof LumitauError)) throw error;
    throw new LumitauError(error.code, error.findings[0], { subject, cause: error });
  }
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
