// The command's edge: the library's names of options, as flags.
import { LumitauError } from "../core/errors.js";
import { sentenceOf, type Finding } from "../core/finding.js";
import { option, render } from "../core/message.js";
import type { Option, OptionTable } from "./options.js";

/** The row that sets the option which a message names. */
export function optionNamed(table: OptionTable, name: string | undefined): Option | undefined {
  if (name === undefined) return undefined;
  return Object.entries(table).find(([key, { sets }]) => key === name || sets?.includes(name))?.[1];
}

/** Shows an option as its flag. One that no flag sets keeps the library's name. */
export function asFlags(table: OptionTable): (name: string) => string {
  return (name) => {
    const row = optionNamed(table, name);
    return row ? `--${row.flag}` : render([option(name)]);
  };
}

/** A finding's sentence as the command shows it. */
export function inFlags(finding: Finding, table: OptionTable): string {
  return render(sentenceOf(finding), asFlags(table));
}

/** The same error, with flags in its message. */
export function withFlags(error: unknown, table: OptionTable): unknown {
  if (!(error instanceof LumitauError)) return error;
  return new LumitauError(error.code, error.findings[0], { show: asFlags(table), cause: error });
}
