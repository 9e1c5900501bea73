import type { Finding } from "../../core/finding.js";
import type { Range } from "../../figures/index.js";
import type { Summary } from "../summary.js";
import type { StudyRow } from "./plan.js";
import type { ResultRow } from "./table.js";
import type { StudyMap, StudyView } from "./view.js";

export interface FinishedRow {
  row: StudyRow;
  summary: Summary;
  /** Whether it was kept from an earlier run. */
  unchanged: boolean;
  regions: ResultRow[];
  thumbnail?: Uint8Array;
}

export interface FailedRow {
  row: StudyRow;
  failure: Finding;
}

export type RowResult = FinishedRow | FailedRow;

export function isFinished(result: RowResult): result is FinishedRow {
  return "summary" in result;
}

/** Each kind of map in a study, by key, with a colour range that covers every row's own. */
export function commonMaps(view: StudyView, rows: readonly FinishedRow[]): Map<string, StudyMap> {
  const common = new Map<string, StudyMap>();
  for (const map of rows.flatMap(({ summary }) => view.maps(summary))) {
    const first = common.get(map.key) ?? map;
    const low = Math.min(first.range[0], map.range[0]);
    common.set(map.key, { ...first, range: [low, Math.max(first.range[1], map.range[1])] });
  }
  return common;
}

/** The rows that have maps, each with the study's colour range for every one of them. */
export function rowsToRedraw(
  view: StudyView,
  rows: readonly FinishedRow[],
): { result: FinishedRow; ranges: Range[] }[] {
  const common = commonMaps(view, rows);
  return rows.flatMap((result) => {
    const ranges = view
      .maps(result.summary)
      .map(({ key, range }) => common.get(key)?.range ?? range);
    return ranges.length > 0 ? [{ result, ranges }] : [];
  });
}
