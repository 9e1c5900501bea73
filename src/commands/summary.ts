// The record that a run stores beside its files.
import type { OutputFile } from "../reports/output-file.js";
import type { FindingRecord } from "./finding-records.js";
import type { TypedSettings } from "./options.js";

export const SUMMARY_FILE = "summary.json";

export const SUMMARY_FORMAT_VERSION = 1;

/** What `summary.json` holds, besides the command's own fields. */
export interface Summary extends Record<string, unknown> {
  formatVersion: number;
  program: "lumitau";
  version: string;
  command: string;
  inputs: readonly string[];
  flags: TypedSettings;
  warnings: string[];
  notes: string[];
  /** Both of those, as data. */
  findings: FindingRecord[];
  /** The files that the run wrote, besides the summary. */
  outputs: string[];
}

export function summaryFile(summary: Summary): OutputFile {
  return { name: SUMMARY_FILE, content: `${JSON.stringify(summary, undefined, 2)}\n` };
}
