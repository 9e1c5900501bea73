// Chooses what a study's regions are plotted against, from the manifest's columns.
import { parseHeading } from "../../io/table/heading.js";
import type { Study } from "./plan.js";
import type { FinishedRow } from "./results.js";
import type { ResultRow } from "./table.js";

/** One region of one acquisition at one point of its series. */
export interface StudyValue {
  acquisition: FinishedRow;
  record: ResultRow;
}

type Trait = (observation: StudyValue) => string;

/** One way to lay a study's observations out. */
export interface StudyLayout {
  /** The horizontal axis's label. */
  against: string;
  position: Trait;
  /** Whether positions are places along a series, of which an acquisition has many. */
  isSeries: boolean;
  /** Observations that share it are joined by a line. Without it, none are. */
  line?: Trait;
  /** Names the colour. */
  colour: Trait;
}

const CONDITION = /^(condition|group|treatment|genotype|cohort|state|gas)s?$/;
const TIME = /^(time|time-?point|age|day|week|month|hour|minute|visit|session|dose)s?$/;
const SUBJECT = /^(animal|subject|mouse|rat|patient|participant|donor|sample|id)(-?(id|no))?$/;
const SERIES_AXES = [
  ["time_s", "Time (s)"],
  ["depth_um", "Depth (µm)"],
  ["point", "Point"],
] as const;

/** The number in a cell, with a decimal point or comma, or NaN. */
export function numberIn(cell = ""): number {
  return cell.trim() === "" ? NaN : Number(cell.replace(",", "."));
}

function seriesComparison(observations: readonly StudyValue[], colour: Trait): StudyLayout[] {
  const inSeries = observations.filter(({ record }) => Number(record.point) > 1);
  if (inSeries.length === 0) return [];
  const [column, against] =
    SERIES_AXES.find(([name]) => inSeries.every(({ record }) => record[name])) ?? SERIES_AXES[2];
  const position: Trait = ({ record }) => record[column] || (column === "point" ? "1" : "0");
  const line: Trait = ({ acquisition }) => acquisition.row.folder;
  return [{ against, position, isSeries: true, line, colour }];
}

export function comparisonsOf(study: Study, observations: readonly StudyValue[]): StudyLayout[] {
  const { labelColumns, rows, groupBy } = study;
  const valueCount = (column: number) => new Set(rows.map(({ labels }) => labels[column])).size;
  const varied = [...labelColumns.keys()].filter((column) => valueCount(column) > 1);
  const find = (pattern: RegExp) =>
    varied.find((column) => pattern.test(parseHeading(labelColumns[column]).name));
  const [condition, time, subject] = [CONDITION, TIME, SUBJECT].map(find);
  const label =
    (column: number): Trait =>
    ({ acquisition }) =>
      acquisition.row.labels[column];
  const folder: Trait = ({ acquisition }) => acquisition.row.folder;

  const chosen = groupBy === undefined ? condition : labelColumns.indexOf(groupBy);
  const series = seriesComparison(observations, chosen === undefined ? folder : label(chosen));
  if (series.length > 0) return series;

  const repeated = varied.find((column) => column !== subject && valueCount(column) < rows.length);
  const known = (groupBy === undefined ? [condition, time] : [chosen]).filter(
    (one) => one !== undefined,
  );
  const columns = known.length > 0 || repeated === undefined ? known : [repeated];
  if (columns.length === 0) {
    return [{ against: "Acquisition", position: folder, isSeries: false, colour: () => "" }];
  }
  return columns.map((column) => {
    const others = [condition, subject, time].flatMap((one) =>
      one === undefined || one === column ? [] : [label(one)],
    );
    const line: Trait = (observation) => JSON.stringify(others.map((trait) => trait(observation)));
    // Only repeated measurements of one subject belong on one line.
    const isPaired = subject !== undefined && subject !== column;
    return {
      against: labelColumns[column],
      position: label(column),
      isSeries: false,
      line: isPaired ? line : undefined,
      colour: others.at(0) ?? (() => ""),
    };
  });
}
