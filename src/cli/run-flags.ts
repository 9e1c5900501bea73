import { InvalidArgumentError, Option } from "commander";
import type { Command } from "../commands/command.js";

export const EXIT_FAILED = 1;
export const EXIT_USAGE = 2;

/** The flags that steer a run rather than its result. */
export interface RunFlags {
  out?: string;
  overwrite?: boolean;
  json?: boolean;
  workers?: number;
  manifest?: string;
  resume?: boolean;
  groupBy?: string;
}

function parseWorkers(text: string): number {
  if (/^\d{1,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number below 1000.");
}

function parsePath(text: string): string {
  if (text !== "") return text;
  throw new InvalidArgumentError("Give a path.");
}

export function outFlag(output: Command["output"]): Option {
  const [placeholder, help] =
    output === "file" ? ["FILE", "The file to write."] : ["DIR", "The folder for the results."];
  return new Option(`--out <${placeholder}>`, help).argParser(parsePath);
}

export function overwriteFlag(): Option {
  const help = "Replace what is in the way at --out: another run's result, or an edited file.";
  return new Option("--overwrite", help);
}

export function batchFlags(column: string): Option[] {
  return [
    new Option(
      "--manifest <FILE>",
      `A table with a row for each acquisition, its path under "${column}".`,
    ),
    new Option("--resume", "Skip results whose inputs and settings are unchanged."),
    new Option(
      "--group-by <COLUMN>",
      "The manifest's column to plot the study against. (default: its condition or time)",
    ),
  ].map((option) => option.helpGroup("Studies:"));
}

export function generalFlags(): Option[] {
  return [
    new Option("--json", "Print the summary as JSON."),
    new Option(
      "--workers <N>",
      "The most threads to use. (default: one a core, up to 8)",
    ).argParser(parseWorkers),
  ].map((option) => option.helpGroup("General:"));
}
