import { distance } from "fastest-levenshtein";
import { LumitauError } from "../../core/errors.js";
import type { Source } from "../../io/source.js";
import { readTextTable, type Heading, type TextTable } from "../../io/table/index.js";
import type { Command } from "../command.js";
import { isPath, type Option, type OptionTable, type Settings } from "../options.js";
import { relativeToFile } from "../paths.js";
import type { StudyFindings } from "./messages.js";
import { withDecimalPoints, withoutTotals, withUnitsInHeader } from "./spreadsheet.js";

/** One acquisition of a manifest, with its paths resolved. */
export interface ManifestRow {
  line: number;
  /** One for each of the command's arguments; undefined where the row gives none. */
  inputs: (string | undefined)[];
  /** The last argument as the row writes it. */
  name: string;
  settings: Settings;
  /** The cells that are copied into the study's table. */
  labels: string[];
}

export interface Manifest {
  /** The headers of the rows' `labels`. */
  labelColumns: string[];
  rows: ManifestRow[];
}

const MAX_ROWS = 10_000;
const FILE_ENDING =
  /\.(tiff?|png|zip|roi|csv|txt|asc|ya?ml|json|np[yz]|mat|h5|hdf5|nii|gz|snirf)$/i;

const UNTYPED_UNIT = /^(deg|degrees?|°|counts?|adu|px|pixels?|%|.*mmhg.*)$/i;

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
  const [key, near] =
    Object.entries(options).find(([, { flag }]) => {
      const typos = distance(name, squeezed(flag));
      return typos <= Math.floor(flag.length / 4) || name.replace(/(file|path)s?$/, "") === flag;
    }) ?? [];
  const namesFiles = cells.some((cell) => FILE_ENDING.test(cell));
  const column = heading.label;
  if (near && namesFiles && near.kind.endsWith("file")) {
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

function parses(option: Option, text: string): boolean {
  try {
    option.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Under `frequency (Hz)`, each bare number is in hertz. Degrees and counts are never typed. */
function withUnit(cell: string, { unit }: Heading, option: Option): string {
  if (unit === undefined || option.kind !== "text") return cell;
  if (UNTYPED_UNIT.test(unit) && parses(option, cell)) return cell;
  // A comma is a decimal one, unless the cell only makes sense as a list.
  const readings = [/(?<=\d)(?=\s*(;|$))/g, /(?<=\d)(?=\s*(,|$))/g].map((ends) =>
    cell.replace(ends, () => unit),
  );
  return readings.find((reading) => parses(option, reading)) ?? readings[0];
}

/** Reads a study's manifest: a row for each acquisition, with arguments, flags and labels. */
export async function readManifest(
  source: Source,
  command: Command,
  findings: StudyFindings,
): Promise<Manifest> {
  const argumentNames = argumentColumns(command);
  const written = await readTextTable(source, { keys: argumentNames.slice(-1) });
  const pathColumn = written.columns.findIndex(({ name }) => name === command.manifestColumn);
  const table = withoutTotals(withUnitsInHeader(written, pathColumn), pathColumn, findings);
  if (table.rows.length === 0 || table.rows.length > MAX_ROWS) {
    const fault = `It has ${table.rows.length} rows. Give 1 to ${MAX_ROWS}.`;
    throw new LumitauError(table.rows.length === 0 ? "invalid-input" : "too-large", fault, {
      subject: source.name,
    });
  }
  const options = Object.values(command.options);
  const optionFor = ({ name }: Heading) =>
    options.find(({ flag }) => squeezed(flag) === squeezed(name));
  requireDistinct(table, (heading) => argumentNames.includes(heading.name) || !!optionFor(heading));

  const cellsOf = (column: number) => table.rows.map(({ cells }) => cells[column]);
  const labelIndices = table.columns.flatMap((heading, index) => {
    if (argumentNames.includes(heading.name)) return [];
    const option = optionFor(heading);
    // A wavelength tells rows apart as an animal does; a mask's path does not.
    if (option) return option.kind.endsWith("file") ? [] : [index];
    checkLabel(heading, cellsOf(index), command.options, findings);
    return [index];
  });

  const labels = labelIndices.map((index) => withDecimalPoints(cellsOf(index)));
  const resolve = (path: string) => relativeToFile(source.name, path);
  const rows = table.rows.map(({ line, cells }, row): ManifestRow => {
    const typed = argumentNames.map(
      (name) => cells[table.columns.findIndex((column) => column.name === name)],
    );
    const settings = table.columns.flatMap((heading, index): [string, string][] => {
      const [option, cell] = [optionFor(heading), cells[index]];
      if (!option || cell === "") return [];
      return [
        [option.flag, isPath(option, cell) ? resolve(cell) : withUnit(cell, heading, option)],
      ];
    });
    return {
      line,
      inputs: typed.map((path) => (path ? resolve(path) : undefined)),
      name: typed.at(-1) ?? "",
      settings: Object.fromEntries(settings),
      labels: labels.map((column) => column[row]),
    };
  });
  const labelColumns = labelIndices.map(
    (index) => table.columns[index].label || `column ${index + 1}`,
  );
  return { labelColumns, rows };
}
