// The study's one tidy table: every acquisition's regions, behind the manifest's own columns.
import Papa from "papaparse";
import { formatCsv, unescapeFormula } from "../../io/table/write-csv.js";
import { findCommand } from "../job.js";
import type { Study } from "./plan.js";

/** A row of one acquisition's table, by column. */
export type ResultRow = Readonly<Partial<Record<string, string>>>;

/** Reads a table as lumitau wrote it. Its cells stay text, so that no digit changes. */
export function parseRegions(csv: string): ResultRow[] {
  const format = { header: true, delimiter: ",", skipEmptyLines: true };
  return Papa.parse<ResultRow>(csv, { ...format, transform: unescapeFormula }).data;
}

interface Acquisition {
  row: Study["rows"][number];
  summary: { warnings: readonly string[] };
  regions: readonly ResultRow[];
}

/** Rows may have different columns, as when only some are series. */
export function formatStudyTable(study: Study, acquisitions: readonly Acquisition[]): string {
  const measured = [
    ...new Set(acquisitions.flatMap(({ regions }) => Object.keys(regions[0] ?? {}))),
  ];
  const { manifestColumn = "input" } = findCommand(study.job.command);
  const trailing = ["warnings", "folder"];
  const taken = new Set([manifestColumn, ...measured, ...trailing]);
  const labels = study.labelColumns.map((label) => {
    let name = label;
    while (taken.has(name)) name = `manifest_${name}`;
    taken.add(name);
    return name;
  });
  const rows = acquisitions.flatMap(({ row, summary, regions }) =>
    regions.map((record) => [
      row.name,
      ...row.labels,
      ...measured.map((column) => record[column]),
      summary.warnings.length,
      row.folder,
    ]),
  );
  return formatCsv([[manifestColumn, ...labels, ...measured, ...trailing], ...rows]);
}
