// Findings as summary.json holds them.
import type { Finding } from "../core/finding.js";
import { inFlags, optionNamed } from "./flags.js";
import type { OptionTable } from "./options.js";

export interface FindingRecord extends Omit<Finding, "option" | "wording"> {
  /** The flag, without its dashes. */
  option?: string;
  /** The sentence as it was shown, with its subjects. */
  message: string;
}

export function findingRecord(finding: Finding, table: OptionTable): FindingRecord {
  const { code, severity, values, subjects } = finding;
  const flag = optionNamed(table, finding.option)?.flag;
  return {
    code,
    severity,
    ...(flag && { option: flag }),
    values,
    ...(subjects && { subjects }),
    message: inFlags(finding, table),
  };
}

/** A stored summary's findings. Release 0.1.0 kept only their sentences. */
export function recordsIn(summary: {
  findings?: FindingRecord[];
  notes?: readonly string[];
  warnings?: readonly string[];
}): FindingRecord[] {
  const uncoded = (severity: Finding["severity"], messages: readonly string[] = []) =>
    messages.map((message) => ({ code: "uncoded", severity, values: {}, message }));
  return (
    summary.findings ?? [...uncoded("note", summary.notes), ...uncoded("warning", summary.warnings)]
  );
}

/** Another run's finding, for this one to pass on. Its flags are not this command's, so they stay as text. */
export function passedOn({ code, severity, values, message }: FindingRecord): Finding {
  return { code, severity, values, wording: message };
}
