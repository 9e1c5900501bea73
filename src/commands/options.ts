import { LumitauError } from "../core/errors.js";
import { option, words, type Message } from "../core/message.js";
import { parseNumber } from "../core/units.js";

/**
 * One row of a command's table of options. The flags, the app's controls, a manifest's columns,
 * saved settings and the copied command line all come from these rows.
 */
export interface Option<Value = unknown> {
  /** The flag without its dashes. */
  flag: string;
  /** `file` is a path; `text-or-file` is one unless it is a number, as with `--dark`. */
  kind: "text" | "switch" | "choice" | "file" | "text-or-file";
  /** Names the app's control. */
  label: string;
  /** One sentence. */
  help: Message;
  /** The heading that it stands under. The first group in a table is the everyday one. */
  group: string;
  /** Stands for the value in the help, such as `TIME`. */
  placeholder?: string;
  choices?: readonly string[];
  /** The default, as a user would type it. */
  default?: string;
  /** What a user might type, for an empty control to suggest. */
  example?: string;
  /** The library's options that it sets. Messages name it by those, or by its key in the table. */
  sets?: readonly string[];
  /**
   * Whether a job has a use for it. Every option since release 0.1.0 says so, because manifests
   * may have labels of its name.
   */
  appliesTo?: (job: TypedJob) => boolean;
  parse(text: string): Value;
}

/** One acquisition's path and settings, unparsed. */
export interface TypedJob {
  input: string;
  /** Whether a setup goes with it. */
  hasSetup?: boolean;
  settings: TypedSettings;
}

export type OptionTable = Readonly<Record<string, Option>>;

/** Options as a user typed them, by flag. A switch that is on is `"true"`. */
export type TypedSettings = Readonly<Record<string, string>>;

/** The parsed settings of a table. */
export type OptionValues<Table extends OptionTable> = {
  [Key in keyof Table]?: ReturnType<Table[Key]["parse"]>;
};

type Description = Omit<Option, "kind" | "parse" | "choices">;

export function textOption<Value>(
  description: Description,
  parse: (text: string) => Value,
): Option<Value> {
  return { ...description, kind: "text", parse };
}

export function fileOption(description: Description): Option<string> {
  return { placeholder: "FILE", ...description, kind: "file", parse: (path) => path };
}

export function numberOrFileOption(description: Description): Option<number | string> {
  const parse = (text: string) => (isNumeric(text) ? parseNumber(text) : text);
  return { ...description, kind: "text-or-file", parse };
}

export function choiceOption<const Choice extends string>(
  description: Description,
  choices: readonly Choice[],
): Option<Choice> {
  const parse = (text: string) => {
    const choice = choices.find((candidate) => candidate === text.trim().toLowerCase());
    if (choice !== undefined) return choice;
    throw new LumitauError("invalid-option", `"${text}" is not one of ${choices.join(", ")}.`);
  };
  return { placeholder: "NAME", ...description, kind: "choice", choices, parse };
}

export function switchOption(description: Description): Option<boolean> {
  const parse = (text: string) => {
    if (/^(true|yes|y|on|1|x)$/i.test(text.trim())) return true;
    if (/^(false|no|n|off|0)$/i.test(text.trim())) return false;
    throw new LumitauError("invalid-option", `"${text}" is neither yes nor no.`);
  };
  return { ...description, kind: "switch", parse };
}

function isNumeric(text: string): boolean {
  return /^\s*[+-]?[\d.,]*\d[.,]?(e[+-]?\d+)?\s*$/i.test(text);
}

/** Whether this setting names a file. */
export function isPath({ kind }: Option, text: string): boolean {
  return kind === "file" || (kind === "text-or-file" && !isNumeric(text));
}

/** Parses the settings that are given. The library supplies the defaults. */
export function parseSettings<Table extends OptionTable>(
  table: Table,
  settings: TypedSettings,
): OptionValues<Table> {
  const rows = Object.entries(table);
  const values = Object.entries(settings).map(([flag, text]) => {
    const row = rows.find(([, each]) => each.flag === flag);
    if (!row) throw new LumitauError("invalid-option", `This command has no option --${flag}.`);
    try {
      return [row[0], row[1].parse(text)];
    } catch (cause) {
      if (!(cause instanceof LumitauError)) throw cause;
      const fault = words`${option(row[0])}: ${cause.findings[0].wording}`;
      throw new LumitauError("invalid-option", fault, { cause, show: () => `--${flag}` });
    }
  });
  return Object.fromEntries(values) as OptionValues<Table>;
}
