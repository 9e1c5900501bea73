import { distance } from "fastest-levenshtein";
import { LumitauError } from "../../core/errors.js";
import type { Source } from "../../io/source.js";
import { readTextTable, type Heading, type TextTable } from "../../io/table/index.js";
import type { Command } from "../command.js";
import { isPath, type Option, type OptionTable, type TypedSettings } from "../options.js";
import { relativeToFile } from "../../core/paths.js";
import { isFileName, parses, withUnit } from "./cells.js";
import type { StudyFindings } from "./messages.js";
import type { NewerColumn } from "./newer-columns.js";
import {
  requirePlainNumbers,
  withDecimalPoints,
  withoutTotals,
  withUnitsInHeader,
} from "./spreadsheet.js";

/** One acquisition of a manifest, with its paths resolved. */
export interface ManifestRow {
  line: number;
  /** One for each of the command's arguments; undefined where the row gives none. */
  inputs: (string | undefined)[];
  /** The last argument as the row writes it. */
  name: string;
  settings: TypedSettings;
  /** The cells that are copied into the study's table. */
  labels: string[];
}

export interface Manifest {
  /** The headers of the rows' `labels`. */
  labelColumns: string[];
  rows: ManifestRow[];
  /** They are among the labels, and not yet among the rows' settings. */
  newerColumns: NewerColumn[];
}

const MAX_ROWS = 10_000;

const squeezed = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The manifest's column for each of a command's arguments. */
function argumentColumns({ inputs, manifestColumn }: Command): string[] {
  return [...inputs.slice(0, -1).map(({ name }) => name.toLowerCase()), manifestColumn ?? ""];
}

/** A mistyped flag would be taken for a label, and its rows would run without that setting. */
function checkLabel(
  heading: Heading,
  cells: string[],
  options: OptionTable,
  findings: StudyFindings,
): void {
  const name = squeezed(heading.name);
  const namesFiles = cells.some(isFileName);
  const mayBeMeant = (option: Option) =>
    option.kind === "file"
      ? namesFiles
      : cells.some((cell) => parses(option, withUnit(cell, heading, option)));
  const [key, near] =
    Object.entries(options).find(([, option]) => {
      const { flag, appliesTo } = option;
      // Labels such as "lighting" or "blink" are older than the flags that they resemble.
      if (appliesTo && !mayBeMeant(option)) return false;
      const typos = distance(name, squeezed(flag));
      return typos <= Math.floor(flag.length / 4) || name.replace(/(file|path)s?$/, "") === flag;
    }) ?? [];
  const column = heading.label;
  if (near && !near.appliesTo && namesFiles && near.kind.endsWith("file")) {
    findings.refuse("file-column-misspelt", { column, flag: near.flag });
  } else if (key && near) {
    findings.warn("column-misspelt", { column, flag: near.flag, name: key });
  } else if (namesFiles) {
    findings.warn("column-files-unread", { column });
  }
}

function requireDistinct({ columns }: TextTable, isSetting: (heading: Heading) => boolean): void {
  const seen = new Set<string>();
  for (const heading of columns.filter(isSetting)) {
    if (seen.has(squeezed(heading.name))) {
      const fault = `The manifest has two columns for "${heading.name}". Remove one.`;
      throw new LumitauError("ambiguous-input", fault);
    }
    seen.add(squeezed(heading.name));
  }
}

export function readManifestTable(source: Source, command: Command): Promise<TextTable> {
  return readTextTable(source, { keys: argumentColumns(command).slice(-1) });
}

/** The manifest at `path`: a row for each acquisition, with arguments, flags and labels. */
export function manifestOf(
  path: string,
  written: TextTable,
  command: Command,
  findings: StudyFindings,
): Manifest {
  const argumentNames = argumentColumns(command);
  const pathColumn = written.columns.findIndex(({ name }) => name === command.manifestColumn);
  const table = withoutTotals(withUnitsInHeader(written, pathColumn), pathColumn, findings);
  if (table.rows.length === 0 || table.rows.length > MAX_ROWS) {
    const fault = `It has ${table.rows.length} rows. Give 1 to ${MAX_ROWS}.`;
    throw new LumitauError(table.rows.length === 0 ? "invalid-input" : "too-large", fault, {
      subject: path,
    });
  }
  const options = Object.values(command.options);
  const optionFor = ({ name }: Heading) =>
    options.find(({ flag }) => squeezed(flag) === squeezed(name));
  requireDistinct(table, (heading) => argumentNames.includes(heading.name) || !!optionFor(heading));
  const settingColumns = [...table.columns.keys()].filter((index) =>
    optionFor(table.columns[index]),
  );
  requirePlainNumbers(table, settingColumns, path);

  const cellsOf = (column: number) => table.rows.map(({ cells }) => cells[column]);
  const labelIndices = table.columns.flatMap((heading, index) => {
    if (argumentNames.includes(heading.name)) return [];
    const option = optionFor(heading);
    // A wavelength tells rows apart as an animal does; a mask's path does not.
    if (option) return option.kind.endsWith("file") && !option.appliesTo ? [] : [index];
    checkLabel(heading, cellsOf(index), command.options, findings);
    return [index];
  });

  const labels = labelIndices.map((index) => withDecimalPoints(cellsOf(index)));
  const resolve = (cell: string) => relativeToFile(path, cell);
  const settingOf = (cell: string, heading: Heading, option: Option) =>
    isPath(option, cell) ? resolve(cell) : withUnit(cell, heading, option);
  const newerColumns = Object.entries(command.options).flatMap(([name, option]) => {
    const index = table.columns.findIndex((heading) => optionFor(heading) === option);
    if (index < 0 || !option.appliesTo) return [];
    const [heading, cells] = [table.columns[index], cellsOf(index)];
    const texts = cells.map((cell) => cell && settingOf(cell, heading, option));
    return [{ heading: heading.label, name, option, cells, texts }];
  });
  const rows = table.rows.map(({ line, cells }, row): ManifestRow => {
    const typed = argumentNames.map(
      (name) => cells[table.columns.findIndex((column) => column.name === name)],
    );
    const settings = table.columns.flatMap((heading, index): [string, string][] => {
      const [option, cell] = [optionFor(heading), cells[index]];
      if (!option || option.appliesTo || cell === "") return [];
      return [[option.flag, settingOf(cell, heading, option)]];
    });
    return {
      line,
      inputs: typed.map((cell) => (cell ? resolve(cell) : undefined)),
      name: typed.at(-1) ?? "",
      settings: Object.fromEntries(settings),
      labels: labels.map((column) => column[row]),
    };
  });
  const labelColumns = labelIndices.map(
    (index) => table.columns[index].label || `column ${index + 1}`,
  );
  return { labelColumns, rows, newerColumns };
}
