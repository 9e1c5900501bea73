import type { Finding } from "../core/finding.js";
import type { RunOptions } from "../core/run.js";
import type { OutputFile } from "../reports/output-file.js";
import type { Open } from "./open.js";
import type { OptionTable, TypedSettings, OptionValues } from "./options.js";
import type { StudyView } from "./study/view.js";

/** What a command's work is given. */
export interface JobContext<Table extends OptionTable> {
  /** The paths given as arguments. */
  inputs: readonly string[];
  values: OptionValues<Table>;
  /** The settings as typed, for reports. */
  settings: TypedSettings;
  /** The `--out` that the user typed. Only a command that writes one file needs it. */
  out?: string;
  open: Open;
  run: RunOptions;
}

/** What a command's work returns, after its files. */
export interface JobResult {
  /** A few readable lines for the terminal. */
  lines: string[];
  /** Notes and warnings. The summary words them, with flags for options. */
  findings: readonly Finding[];
  /** Its own fields of `summary.json`, with every setting that was used under `settings`. */
  summary: Record<string, unknown>;
}

export type Execute<Table extends OptionTable> = (
  context: JobContext<Table>,
) => AsyncGenerator<OutputFile, JobResult>;

/** A command's description. It loads nothing heavy, so that help is quick. */
export interface Command<Table extends OptionTable = OptionTable> {
  /** As typed, such as `dot fit`. */
  name: string;
  description: string;
  /** Its arguments. The last may be repeated if `repeats` is set, and one is left out beside a flag that it is `replacedBy`. */
  inputs: readonly {
    name: string;
    help: string;
    repeats?: boolean;
    replacedBy?: readonly string[];
  }[];
  /** The switch that makes the repeats of its last argument one job, and not a batch. */
  joinsInputs?: string;
  /** What `--out` names. With `file`, the work yields one file and no summary is stored. */
  output: "folder" | "file" | "none";
  /** Makes `--out` optional. */
  defaultOut?: string;
  /** If it can run as a batch: the manifest's column for its last argument. */
  manifestColumn?: string;
  /** If it can run as a batch: how a study shows its results. */
  loadStudyView?(): Promise<StudyView>;
  /** Throws if settings are missing or at odds. It reads no file, so a batch can ask at once. */
  check?(inputs: readonly string[], values: OptionValues<Table>): Promise<void>;
  /** One typical command line for the help. */
  example: string;
  options: Table;
  load(): Promise<{ execute(context: JobContext<Table>): ReturnType<Execute<Table>> }>;
}

/** The arguments that a command takes with these settings. */
export function argumentsOf({ inputs }: Command, settings: TypedSettings): Command["inputs"] {
  return inputs.filter(({ replacedBy = [] }) => !replacedBy.some((flag) => flag in settings));
}
