import { LumitauError } from "../core/errors.js";
import type { Finding } from "../core/finding.js";
import { findingIn, type Catalogue, type CatalogueEntry } from "../core/findings.js";
import { listFirst } from "../core/wording.js";

const MAX_LISTED = 8;

const listed = (names: readonly string[]) => listFirst(names, MAX_LISTED);

const remedy = (them: string) =>
  `Move ${them}, choose another --out, or give --overwrite to replace ${them}.`;

const MESSAGES = {
  "output-busy": (v: { pid: number }) =>
    `Another run of lumitau (process ${v.pid}) is writing here. Wait for it, or choose another --out.`,
  "output-busy-elsewhere": (v: { pid: number; expirySeconds: number }) =>
    `Another run of lumitau (process ${v.pid} of another machine or container) is writing here. Wait for it, or choose another --out. If it was killed, try again in ${v.expirySeconds} s.`,
  "output-taken-over": () =>
    "Another run took over while this one was suspended, or its unfinished files were removed. Run it again.",
  "output-is-input": () => "This run reads it. Choose another --out.",
  "output-not-a-file": () =>
    "This is not a file, and a file is to be written here. Move it, or choose another --out.",
  "output-of-another-run": (v: { command: string; inputs: readonly string[] }) =>
    `This describes the result of another command or other input paths: ${[v.command, listed(v.inputs)].join(" ").trim()}. Choose another --out, or give --overwrite to replace that result.`,
  "output-edited": (v: { files: readonly string[] }) =>
    v.files.length === 1
      ? `${v.files[0]} has changed since lumitau wrote it. ${remedy("it")}`
      : `${listed(v.files)} have changed since lumitau wrote them. ${remedy("them")}`,
  "output-unknown": () => `lumitau did not write this, or has no record of it. ${remedy("it")}`,
  "output-differs": () => `This file exists, and differs from the new one. ${remedy("it")}`,
  "row-replaced": () =>
    "Another run changed this result during the study. Repeat it with --resume.",
  overwritten: (v: { files: readonly string[] }) => `--overwrite removed ${v.files.join(", ")}.`,
  "row-beside": (v: { input: string; folder: string; taken: string }) =>
    `The result of ${v.input} is in ${v.folder}, since ${v.taken} holds something else.`,
  "failed-row-kept": (v: { folder: string }) =>
    `${v.folder} still holds the result of an earlier run, which is not in the table.`,
  "other-results-kept": (v: { folders: readonly string[] }) =>
    `Results that are not part of this study are kept beside it: ${listed(v.folders)}.`,
} satisfies Catalogue;

type OutputEntry = CatalogueEntry<typeof MESSAGES>;

export function outputFinding(severity: Finding["severity"], ...entry: OutputEntry): Finding {
  return findingIn(MESSAGES, severity, entry);
}

export function cannotWrite(subject: string | undefined, ...entry: OutputEntry): LumitauError {
  return new LumitauError("cannot-write", outputFinding("error", ...entry), { subject });
}
