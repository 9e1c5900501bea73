// Each row of a study is a result by itself, in a folder by itself. A study removes none of them.
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { folderKey } from "../commands/study/folder-names.js";
import type { StudyRow } from "../commands/study/plan.js";
import { isFinished, type RowResult } from "../commands/study/results.js";
import { SUMMARY_FILE } from "../commands/summary.js";
import type { Finding } from "../core/finding.js";
import { Pacer } from "../core/run.js";
import { outputFinding } from "./messages.js";
import { OutputFolder, type Writer } from "./output-folder.js";
import { StoredResult } from "./stored-result.js";

/** Whether the row may have this folder. Throws if it is busy, or if the row's result was edited. */
async function isFreeFor(path: string, writer: Writer): Promise<boolean> {
  if (!existsSync(path)) return true;
  if (!statSync(path).isDirectory() || writer.inputs.includes(path)) return false;
  return OutputFolder.locked(path, writer, (folder) => {
    if (writer.overwrite || !existsSync(join(path, SUMMARY_FILE))) return true;
    if (!StoredResult.in(path)?.belongsTo(writer.owner)) return false;
    folder.requireRoom();
    return true;
  });
}

/** Where a row's folder holds something else, as after a path was mended, it gets a numbered one. */
export async function placeRows(
  out: string,
  rows: readonly StudyRow[],
  writer: Writer,
  signal: AbortSignal,
): Promise<StudyRow[]> {
  const pacer = new Pacer({ signal });
  const taken = new Set(rows.map(({ folder }) => folderKey(folder)));
  const placed: StudyRow[] = [];
  for (const row of rows) {
    await pacer.checkpoint();
    let { folder } = row;
    let copy = 1;
    while (!row.fault && !(await isFreeFor(join(out, folder), { ...writer, owner: row.job }))) {
      do folder = `${row.folder}-${++copy}`;
      while (taken.has(folderKey(folder)));
    }
    taken.add(folderKey(folder));
    placed.push({ ...row, folder });
  }
  return placed;
}

/** Names the folders that could be mistaken for the study's results. */
export function folderFindings(
  out: string,
  planned: readonly StudyRow[],
  results: readonly RowResult[],
): Finding[] {
  const hasResult = (folder: string) => StoredResult.in(join(out, folder)) !== undefined;
  const findings = results.flatMap((result, index) => {
    const { name: input, folder } = result.row;
    if (!isFinished(result)) {
      return hasResult(folder) ? [outputFinding("warning", "failed-row-kept", { folder })] : [];
    }
    const taken = planned[index].folder;
    return folder === taken
      ? []
      : [outputFinding("warning", "row-beside", { input, folder, taken })];
  });
  const used = new Set(results.map(({ row }) => folderKey(row.folder)));
  const folders = readdirSync(out)
    .filter((name) => !used.has(folderKey(name)) && hasResult(name))
    .sort();
  if (folders.length > 0) findings.push(outputFinding("note", "other-results-kept", { folders }));
  return findings;
}
