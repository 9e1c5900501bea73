// Tables of where point decays were measured.
import { concerning, LumitauError } from "../core/errors.js";
import { LENGTH, timesPowerOfTen, unitExponent } from "../core/units.js";
import type { Source } from "./source.js";
import { numberColumns, readTextTable, type Heading, type TextTable } from "./table/index.js";
import { quote } from "./text.js";

/** Where points lie, from the centre of an image's top left pixel. */
export interface Positions {
  unit: "pixels" | "µm";
  /** In the file's order. They have no names if it has no such column. */
  points: { name?: string; x: number; y: number }[];
}

/** The likeliest first. */
const NAME_COLUMNS = ["name", "point-name", "point", "region", "roi", "label", "id"];
const PIXELS = /^(px|pix|pixels?)$/i;

const namesOf = (axis: string) =>
  [axis, `${axis}-position`, `position-${axis}`, `${axis}-pos`, `pos-${axis}`].flatMap((name) =>
    ["", "-px", "-pixel", "-pixels"].map((unit) => name + unit),
  );

function columnOf({ columns }: TextTable, axis: "x" | "y"): number {
  const [index, other] = [...columns.keys()].filter((i) => namesOf(axis).includes(columns[i].name));
  if (index !== undefined && other === undefined) return index;
  const labels = columns.slice(0, 8).map(({ label }) => quote(label));
  const fault = `${index === undefined ? "No" : "More than one"} column is headed "${axis}".`;
  throw new LumitauError("unreadable-file", `${fault} The header has ${labels.join(", ")}.`);
}

/** The power of ten from the column's unit to micrometres; undefined for pixels. */
function exponentOf({ label, unit }: Heading): number | undefined {
  if (!unit || PIXELS.test(unit)) return undefined;
  const exponent = unitExponent(unit.replace(/^micro(ns?|met(re|er)s?)$/i, "um"), LENGTH);
  if (exponent !== undefined) return exponent + 6;
  const fault = `The column ${quote(label)} must be in pixels, or in a length such as um.`;
  throw new LumitauError("invalid-input", fault);
}

/** A second header row that holds the units belongs to the first. */
function withUnitRow(table: TextTable): TextTable {
  const units = table.rows[0]?.cells.map((cell) => cell.replace(/^[([]|[)\]]$/g, ""));
  const unit = units?.[columnOf(table, "x")] ?? "";
  if (!PIXELS.test(unit) && unitExponent(unit, LENGTH) === undefined) return table;
  const columns = table.columns.map((column, index) => ({ ...column, unit: units[index] }));
  return { ...table, columns, rows: table.rows.slice(1) };
}

/**
 * Reads a table with the columns `name`, `x` and `y`. Positions are in pixels, unless the header
 * names a length, as in `x (um)`. It ignores other columns.
 */
export function readPositions(source: Source): Promise<Positions> {
  return concerning(source.name, async () => {
    const table = withUnitRow(await readTextTable(source, { keys: ["x", "y"].flatMap(namesOf) }));
    const axes = [columnOf(table, "x"), columnOf(table, "y")];
    const exponents = axes.map((index) => exponentOf(table.columns[index]));
    const inPixels = exponents[0] === undefined;
    if (inPixels !== (exponents[1] === undefined)) {
      throw new LumitauError(
        "invalid-input",
        "Only one of x and y names a length. Give both a unit, or neither.",
      );
    }
    const named = NAME_COLUMNS.map((name) =>
      table.columns.findIndex((column) => column.name === name),
    ).find((index) => index >= 0);
    const [xs, ys] = numberColumns(table, axes).map((column, axis) =>
      column.map((value) => timesPowerOfTen(value, exponents[axis] ?? 0)),
    );
    const points = table.rows.map(({ line, cells }, row) => {
      const point = { ...(named !== undefined && { name: cells[named] }), x: xs[row], y: ys[row] };
      const missing = Object.entries(point).find(
        ([, value]) => value === "" || Number.isNaN(value),
      );
      if (!missing) return point;
      throw new LumitauError(
        "invalid-input",
        `Line ${line} has no ${missing[0]}. Fill it in, or remove the line.`,
      );
    });
    return { unit: inPixels ? "pixels" : "µm", points };
  });
}
