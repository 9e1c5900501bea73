import { LumitauError } from "../core/errors.js";
import { doublesFrom } from "../core/numbers.js";
import { TIME, timesPowerOfTen, unitExponent } from "../core/units.js";
import type { NumberColumn, NumberTable } from "./table/index.js";
import { quote } from "./text.js";

/** Columns of numbers against time. */
export interface TimeTable {
  /** Ascending, in the unit that was asked for. */
  times: Float64Array;
  /** The other columns, in the order of the times. */
  columns: NumberColumn[];
  /** Each time's line in the file. */
  lines: number[];
}

const TIME_NAME = /^(t|times?|delays?)(-|$)/;
/** In `counts/s` or `photons per ns`, the unit of time is that of a rate. */
const RATE_NAME = /^(counts?|cts|photons?)(-per.*)?$/;
const ROW_NUMBERS = /^(|#|index|bin|channel|row)$/;

/** Spelled-out units too: `nsec` and `nanoseconds` are `ns`. */
function timeExponent(unit: string): number | undefined {
  const short = unit
    .replace(/^micro/i, "u")
    .replace(/^(milli|nano|pico|femto)/i, (word) => word[0]);
  return unitExponent(short.replace(/sec(ond)?s?$/i, "s"), TIME);
}

/** The column that is most likely to hold the times, and its unit if the table names one. */
function guessTimeColumn({ columns, preamble }: NumberTable) {
  const exponents = columns.map(({ unit, name }) =>
    RATE_NAME.test(name) ? undefined : timeExponent(unit ?? name.replace(TIME_NAME, "")),
  );
  const named = columns.findIndex(({ name }) => TIME_NAME.test(name));
  const withUnit = exponents.findIndex((exponent) => exponent !== undefined);
  const index = named >= 0 ? named : Math.max(withUnit, 0);
  const { label } = columns[index];
  // A photon counter's export has no header, but a line such as `*BLOCK 1 ( Time[ns] Photons )`.
  const stated = label ? undefined : /\btime ?[([_](\p{L}+)/iu.exec(preamble.at(-1) ?? "")?.[1];
  return { index, exponent: exponents[index] ?? timeExponent(stated ?? "") };
}

export const namesTimeUnit = (table: NumberTable) => guessTimeColumn(table).exponent !== undefined;

function findTimeColumn(table: NumberTable) {
  const { index, exponent } = guessTimeColumn(table);
  if (exponent !== undefined) return { index, exponent };
  const { label, unit } = table.columns[index];
  const fault = label
    ? `The column ${quote(label)} names no ${unit ? "unit of time" : "unit"}.`
    : "No header names the unit of time.";
  const remedy = "Head the time column with its unit, such as time_ns or Time (ps).";
  throw new LumitauError("ambiguous-input", `${fault} ${remedy}`);
}

/** Stops on an empty cell. */
export function checkFilled({ label, values }: NumberColumn, lines: number[]): void {
  const gap = values.findIndex(Number.isNaN);
  if (gap < 0) return;
  const fault = `Line ${lines[gap]} has no number under ${quote(label)}.`;
  throw new LumitauError("invalid-input", `${fault} Fill the cell, or remove its row or column.`);
}

/** The rows' indices by ascending time. */
function timeOrder(times: Float64Array, lines: number[]): number[] {
  const order = [...times.keys()].sort((a, b) => times[a] - times[b]);
  const repeat = order.findIndex((row, at) => at > 0 && times[row] === times[order[at - 1]]);
  if (repeat < 0) return order;
  const [first, second] = [order[repeat - 1], order[repeat]];
  const fault = `Lines ${lines[first]} and ${lines[second]} both have the time ${times[first]}.`;
  const remedy = "Give each time once, with enough digits to tell them apart.";
  throw new LumitauError("invalid-input", `${fault} ${remedy}`);
}

/** Orders a table by its time column, which names its unit, and converts the times to `unit`. */
export function againstTime(table: NumberTable, unit: "s" | "ns"): TimeTable {
  const { index, exponent } = findTimeColumn(table);
  const time = table.columns[index];
  const others = table.columns.filter(
    ({ name }, at) => at > index || (at < index && !ROW_NUMBERS.test(name)),
  );
  if (others.length === 0) throw new LumitauError("invalid-input", "It has times, but no values.");
  checkFilled(time, table.lines);

  const order = timeOrder(time.values, table.lines);
  const sorted = (values: Float64Array) => doublesFrom(order, (row) => values[row]);
  const shift = exponent - TIME.exponents[unit];
  return {
    times: sorted(time.values).map((value) => timesPowerOfTen(value, shift)),
    columns: others.map((column) => ({ ...column, values: sorted(column.values) })),
    lines: order.map((row) => table.lines[row]),
  };
}
