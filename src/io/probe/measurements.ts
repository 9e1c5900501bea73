// Tables of lifetimes or phases at known oxygen tensions.
import { concerning, LumitauError } from "../../core/errors.js";
import { option, words, type Message } from "../../core/message.js";
import { toCelsius } from "../../core/units.js";
import { requirePositive } from "../../lifetime/check.js";
import { CELSIUS, LIFETIME_RULE } from "../../lifetime/probes/check.js";
import type { CalibrationMeasurement } from "../../lifetime/probes/probe.js";
import type { Source } from "../source.js";
import { numberColumns, readTextTable, type TextTable } from "../table/index.js";
import { quote } from "../text.js";
import {
  ANGLE,
  LIFETIME_QUANTITY,
  TEMPERATURE,
  TENSION,
  type ProbeQuantity,
} from "./quantities.js";

const TENSION_NAMES = ["po2", "p-o2", "oxygen", "o2", "oxygen-tension", "known-po2"];
const LIFETIME_NAMES = ["lifetime", "tau", "τ", "life-time", "decay-time", "mean-lifetime"];
const PHASE_NAMES = ["phase", "phi", "φ", "phase-angle", "phase-shift"];

const errorNames = (names: readonly string[]) =>
  ["sd", "se", "sem", "std", "error"].flatMap((error) => [
    error,
    ...names.flatMap((name) => [`${name}-${error}`, `${error}-${name}`]),
  ]);

const UNIT_IN_CELL = /^(.*[\d.,])\s*(\p{L}+(?: Hg)?|%|° ?[CF]?)$/u;
/** Units that `parseHeading` leaves in the name, as in `phase_deg`. */
const UNIT_IN_NAME =
  /^(.+?)(?:-in)?-((?:°|deg)?-?[cfk]|celsius|kelvin|°|deg(?:rees)?|rad(?:ians)?)$/;

function withUnitsFromNames(table: TextTable): TextTable {
  const columns = table.columns.map((column) => {
    const [, name, unit] = UNIT_IN_NAME.exec(column.name) ?? [];
    return name && !column.unit ? { ...column, name, unit: unit.replace("-", "") } : column;
  });
  return { ...table, columns };
}

function findColumn({ columns }: TextTable, names: readonly string[]): number | undefined {
  const [first, second] = [...columns.keys()].filter((index) =>
    names.includes(columns[index].name),
  );
  if (second === undefined) return first;
  const labels = [first, second].map((index) => quote(columns[index].label)).join(" and ");
  const remedy = "Keep one, and give repeated measurements as rows.";
  throw new LumitauError(
    "ambiguous-input",
    `The columns ${labels} hold the same quantity. ${remedy}`,
  );
}

function requireColumn(
  table: TextTable,
  names: readonly string[],
  example: string,
  remedy: Message = "",
): number {
  const index = findColumn(table, names);
  if (index !== undefined) return index;
  const labels = table.columns.slice(0, 8).map(({ label }) => quote(label));
  throw new LumitauError(
    "unreadable-file",
    words`No column is headed like "${example}". The header has ${labels.join(", ")}.${remedy}`,
  );
}

/** The columns' values in the library's units. A unit stands in the header or in each cell. */
function readColumns(
  table: TextTable,
  wanted: readonly (readonly [index: number, ProbeQuantity])[],
): number[][] {
  const split = table.rows.map(({ cells }) =>
    cells.map((cell) => (cell.length > 40 ? null : UNIT_IN_CELL.exec(cell))),
  );
  const rows = table.rows.map(({ line, cells }, row) => ({
    line,
    cells: cells.map((cell, index) => split[row][index]?.[1] ?? cell),
  }));
  const numbers = numberColumns(
    { ...table, rows },
    wanted.map(([index]) => index),
  );
  return wanted.map(([index, quantity], column) =>
    Array.from(numbers[column], (number, row) => {
      const { label, unit: headed = "" } = table.columns[index];
      const unit = split[row][index]?.[2] ?? headed;
      const value = quantity.convert(number, unit);
      if (Number.isNaN(number) || !Number.isNaN(value)) return value;
      const fault = unit
        ? `is in ${quote(unit)}, but must be ${quantity.description}`
        : "names no unit";
      throw new LumitauError(
        "invalid-input",
        `The column ${quote(label)} ${fault}. Head it as in "${table.columns[index].name} (${quantity.unit})".`,
      );
    }),
  );
}

/** A second header row that holds the units belongs to the first. */
function withUnitRow(table: TextTable, measured: number, quantity: ProbeQuantity): TextTable {
  const units = table.rows[0]?.cells.map((cell) => cell.replace(/^[([]|[)\]]$/g, ""));
  if (!units?.[measured] || Number.isNaN(quantity.convert(1, units[measured]))) return table;
  const columns = table.columns.map((column, index) =>
    units[index] ? { ...column, unit: units[index] } : column,
  );
  return { ...table, columns, rows: table.rows.slice(1) };
}

/** A column `T` may be a time, and one with no digit, such as `room`, is a label. */
function findTemperature(table: TextTable): number | undefined {
  const columns = table.columns.map((column, index) => {
    const isNamed = column.name !== "t" || !Number.isNaN(toCelsius(0, column.unit ?? ""));
    const hasNumbers = table.rows.some(({ cells }) => /\d/.test(cells[index]));
    return isNamed && hasNumbers ? column : { ...column, name: "" };
  });
  return findColumn({ ...table, columns }, ["temperature", "temp", "t"]);
}

/** The settings of `readCalibration`. */
export interface CalibrationOptions {
  /** With it, the table gives phases at this modulation frequency in place of lifetimes. */
  frequencyHz?: number;
  /** The instrument's phase, which is subtracted from those. The default is 0. */
  phaseOffsetDegrees?: number;
}

/** What a table gives for each point, and how that becomes a lifetime. */
interface Measured {
  names: readonly string[];
  quantity: ProbeQuantity;
  ifAbsent: Message;
  /** Completes "it must be". */
  possible: string;
  /** The lifetime, and its derivative by the value. */
  toSeconds(value: number): [seconds: number, slope: number];
}

const LIFETIMES: Measured = {
  names: LIFETIME_NAMES,
  quantity: LIFETIME_QUANTITY,
  ifAbsent: words` For a column of phases, give ${option("frequencyHz")} to probe fit.`,
  possible: `${LIFETIME_RULE[1]}. Check its unit`,
  toSeconds: (seconds) => [seconds, 1],
};

function phasesAt({ frequencyHz, phaseOffsetDegrees = 0 }: CalibrationOptions): Measured {
  const omega = 2 * Math.PI * requirePositive("frequencyHz", frequencyHz);
  return {
    names: PHASE_NAMES,
    quantity: ANGLE,
    ifAbsent: words` For a column of lifetimes, leave out ${option("frequencyHz")}.`,
    possible: `between ${phaseOffsetDegrees}° and ${phaseOffsetDegrees + 90}°. Check its sign and the offset`,
    toSeconds(degrees) {
      const lag = degrees - phaseOffsetDegrees;
      const tangent = lag > 0 && lag < 90 ? Math.tan((lag * Math.PI) / 180) : NaN;
      return [tangent / omega, ((1 + tangent ** 2) * Math.PI) / (180 * omega)];
    },
  };
}

/**
 * Reads a table with the columns `po2 (mmHg)` and `lifetime (us)`, in these or other units, and perhaps
 * `lifetime sd (us)` and `temperature (C)`. It ignores other columns. With a frequency, it reads
 * `phase (deg)` in place of the lifetime, and τ = tan φ / ω.
 */
export function readCalibration(
  source: Source,
  options: CalibrationOptions = {},
): Promise<CalibrationMeasurement[]> {
  return concerning(source.name, async () => {
    const measured = options.frequencyHz === undefined ? LIFETIMES : phasesAt(options);
    const { names, quantity } = measured;
    const keys = [...TENSION_NAMES, ...names];
    const found = withUnitsFromNames(await readTextTable(source, { keys }));
    const tension = requireColumn(found, TENSION_NAMES, "po2 (mmHg)");
    const main = requireColumn(found, names, `${names[0]} (${quantity.unit})`, measured.ifAbsent);
    const table = withUnitRow(found, main, quantity);
    const [error, temperature] = [findColumn(table, errorNames(names)), findTemperature(table)];
    const [tensions, values, ...others] = readColumns(table, [
      [tension, TENSION],
      [main, quantity],
      ...(error === undefined ? [] : [[error, quantity] as const]),
      ...(temperature === undefined ? [] : [[temperature, TEMPERATURE] as const]),
    ]);
    const errors = error === undefined ? undefined : others.shift();
    const temperatures = others.at(0);
    return table.rows.flatMap(({ line, cells }, row) => {
      const fault = (has: string) => new LumitauError("invalid-input", `Line ${line} has ${has}.`);
      const [po2MmHg, value] = [tensions[row], values[row]];
      const temperatureCelsius = Number.isNaN(temperatures?.[row])
        ? undefined
        : temperatures?.[row];
      if (Number.isNaN(po2MmHg) && Number.isNaN(value)) return [];
      const needed = { pO2: po2MmHg, [names[0]]: value };
      const missing = Object.entries(needed).find(([, number]) => Number.isNaN(number));
      if (missing) throw fault(`no ${missing[0]}. Fill it in, or remove the line`);
      const [lifetimeSeconds, slope] = measured.toSeconds(value);
      if (!LIFETIME_RULE[0](lifetimeSeconds)) {
        throw fault(`the ${names[0]} ${quote(cells[main])}, but it must be ${measured.possible}`);
      }
      if (temperatureCelsius !== undefined && !CELSIUS[0](temperatureCelsius)) {
        throw fault(
          `a temperature of ${temperatureCelsius} °C. Name the column's unit, as in "temperature (K)"`,
        );
      }
      const lifetimeSdSeconds = slope * (errors?.[row] ?? NaN);
      return {
        po2MmHg,
        lifetimeSeconds,
        ...(!Number.isNaN(lifetimeSdSeconds) && { lifetimeSdSeconds }),
        ...(temperatureCelsius !== undefined && { temperatureCelsius }),
      };
    });
  });
}
