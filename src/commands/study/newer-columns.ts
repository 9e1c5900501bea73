// A column that is named like a newer flag may be a label from before that flag existed.
import type { Open } from "../open.js";
import type { Option, TypedSettings, TypedJob } from "../options.js";
import { isFileName, parses } from "./cells.js";
import type { StudyFindings } from "./messages.js";

export interface NewerColumn {
  heading: string;
  /** The option's key in its table. */
  name: string;
  option: Option;
  /** Each row's cell as written, and as a setting. */
  cells: string[];
  texts: string[];
}

export type Exists = (path: string) => boolean;

/** Looks for the files that these columns may name, where no ending shows them to be files. */
export async function findNamedFiles(columns: readonly NewerColumn[], open: Open): Promise<Exists> {
  const found = new Set<string>();
  const texts = columns.flatMap(({ option, texts }) => (option.kind === "file" ? texts : []));
  for (const path of new Set(texts.filter((text) => text !== "" && !isFileName(text)))) {
    if ((await open(path).catch(() => [])).length > 0) found.add(path);
  }
  return (path) => found.has(path);
}

/** The first text that shows the column to be a label. One file or folder shows that it is not. */
function firstNonValue(option: Option, texts: string[], exists: Exists) {
  if (option.kind !== "file") return texts.find((text) => !parses(option, text));
  return texts.some((path) => isFileName(path) || exists(path)) ? undefined : texts[0];
}

/**
 * Each row's settings, with those of these columns. A column stays a label in the rows that have
 * no use for its flag, and in all if its cells are not that flag's values.
 */
export function withNewerColumns(
  jobs: readonly TypedJob[],
  columns: readonly NewerColumn[],
  exists: Exists,
  findings: StudyFindings,
): TypedSettings[] {
  const all = jobs.map((job) => ({ ...job, settings: { ...job.settings } }));
  for (const { heading, name, option, cells, texts } of columns) {
    const rows = [...all.keys()].filter((row) => texts[row] !== "" && option.appliesTo?.(all[row]));
    if (rows.length === 0) continue;
    const given = rows.map((row) => texts[row]);
    const fault = firstNonValue(option, given, exists);
    if (fault === undefined) {
      for (const row of rows) all[row].settings[option.flag] = texts[row];
      findings.note("column-now-setting", { column: heading, name, rows: rows.length });
    } else {
      // Among sound values, it is more likely a slip than a label.
      const isSlip = option.kind !== "file" && given.some((text) => parses(option, text));
      const cell = cells[texts.indexOf(fault)];
      findings[isSlip ? "warn" : "note"]("column-stays-label", { column: heading, name, cell });
    }
  }
  return all.map(({ settings }) => settings);
}
