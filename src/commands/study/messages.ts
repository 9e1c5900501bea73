import { causedBy, type Finding } from "../../core/finding.js";
import { Findings, type Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { quote } from "../../io/text.js";

const notAFlag = (column: string) =>
  `The manifest's column "${column}" is no flag of this command, so it is only copied into the table.`;

const MESSAGES = {
  "totals-left-out": (v: { line: number; title: string }) =>
    `Line ${v.line} of the manifest, ${quote(v.title)}, is left out as a summary of the others.`,
  "file-column-misspelt": (v: { column: string; flag: string }) =>
    words`${notAFlag(v.column)} Head it "${v.flag}" to use its files, or give ${option("force")}.`,
  "column-misspelt": (v: { column: string; flag: string; name: string }) =>
    words`${notAFlag(v.column)} Head it "${v.flag}" if it is meant to set ${option(v.name)}.`,
  "column-files-unread": (v: { column: string }) =>
    `${notAFlag(v.column)} The files that it names are not read.`,
  "column-now-setting": (v: { column: string; name: string; rows: number }) =>
    words`The manifest's column "${v.column}" sets ${option(v.name)} for ${v.rows === 1 ? "1 row" : `${v.rows} rows`}. If it is meant only as a label, as in release 0.1.0, rename it.`,
  "column-stays-label": (v: { column: string; name: string; cell: string }) =>
    words`The manifest's column "${v.column}" is only copied into the table, since ${quote(v.cell)} is nothing that ${option(v.name)} takes.`,
  "acquisition-repeated": (v: { input: string; times: number }) =>
    `${v.input} is listed ${v.times} times with the same settings, so the study counts one measurement as several.`,
  "row-incomplete": (v: { line: number; column: string }) =>
    `Line ${v.line} of the manifest gives no ${v.column}.`,
} satisfies Catalogue;

/** What planning a study finds in its list of acquisitions. */
export class StudyFindings extends Findings<typeof MESSAGES> {
  constructor(force?: boolean) {
    super(MESSAGES, force);
  }
}

export function acquisitionFailed(folder: string, cause: Finding): Finding {
  const lead = `${folder} failed, and is not in the table.`;
  return causedBy(cause, "acquisition-failed", "warning", { folder }, lead);
}
