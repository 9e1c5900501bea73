// One file's curves as columns against time, whether or not the file has a time axis.
import { min } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { doublesFrom } from "../../core/numbers.js";
import { allocatePixels } from "../arrays/pixel-types.js";
import { countValues, longAxes, shapeText, type StoredArray } from "../arrays/stored-array.js";
import { openCounterFile } from "../counters/open.js";
import { detectFormat, type Format } from "../format.js";
import { listArrays } from "../messages.js";
import { openArrays } from "../open-arrays.js";
import type { Source } from "../source.js";
import { readNumberTable, type NumberColumn, type NumberTable } from "../table/index.js";
import { againstTime, namesTimeUnit, type TimeTable } from "../time-table.js";
import { counterTable, type ChannelChoice, type CurveTable } from "./counters.js";

const ARRAY_FORMATS: readonly Format[] = ["npy", "zip", "matlab", "matlab-7.3"];
const MAX_ARRAY_VALUES = 20_000_000;
/** A bin width as typed, and as a file's times give it, are rounded differently. */
const SAME_STEP = 0.01;
/** Seconds, and so on down to femtoseconds. */
const TIME_UNITS_NS = [1e9, 1e6, 1e3, 1, 1e-3, 1e-6];
/** What programs write for a value that they lack, which must not pass for a heading. */
const NO_NUMBER = /^[\s"]*(nan|n\/?a|-?inf(inity)?|#N\/A|#[A-Z/0]+[!?])(?![\w-])/i;

const stepOf = (values: Float64Array) =>
  (values[values.length - 1] - values[0]) / (values.length - 1);

/** Whether each value is within one step of a straight line, which allows for rounding. */
function isEven(values: Float64Array): boolean {
  const step = stepOf(values);
  return values.every((value, bin) => Math.abs(value - values[0] - bin * step) < Math.abs(step));
}

/** A time-of-flight curve rises and falls, so a column that only rises holds times or bin numbers. */
function isAxis({ values }: NumberColumn): boolean {
  const known = values.filter(Number.isFinite);
  const falls = known.filter((value, bin) => value < known[bin - 1]).length;
  const rises = known.filter((value, bin) => value > known[bin - 1]).length;
  // A few falls are rows out of order, or two tables joined.
  return (rises > 20 * falls && 2 * rises >= known.length) || (known.length > 2 && isEven(known));
}

/** The times of a column with no unit, which the bin width supplies. */
function timesOfAxis({ values }: NumberColumn, binWidthNs: number): Float64Array {
  const step = stepOf(values);
  const units = [...TIME_UNITS_NS, ...(step === 1 ? [binWidthNs] : [])];
  const unitNs = units.find((ns) => Math.abs((step * ns) / binWidthNs - 1) <= SAME_STEP);
  if (unitNs !== undefined && isEven(values)) {
    return values.map((_, bin) => (values[0] + bin * step) * unitNs);
  }
  const fault = `A column runs from ${values[0]} to ${values.at(-1)} in ${values.length} rows, so it holds times, but they do not rise evenly by ${binWidthNs} ns in any unit.`;
  const remedy = words`Correct ${option("binWidthNs")}, or head that column with its unit, such as time_ns.`;
  throw new LumitauError("ambiguous-input", words`${fault} ${remedy}`);
}

/** A row's place is its time, so a missing row would move all that follow. */
function checkNoGap({ lines, preamble }: NumberTable): void {
  const steps = lines.slice(1).map((line, row) => line - lines[row]);
  const usual = min(steps) ?? 1;
  const row = steps.findIndex((step) => step > usual);
  const isFirstLost = NO_NUMBER.test(preamble.at(-1) ?? "");
  if (row < 0 && !isFirstLost) return;
  const fault = `Line ${isFirstLost ? preamble.length : lines[row] + 1} has no counts, but lies among the rows of counts.`;
  const remedy =
    "With no time column, each row must be the next bin: fill it, or remove what is not counts.";
  throw new LumitauError("invalid-input", `${fault} ${remedy}`);
}

function againstBins(table: NumberTable, binWidthNs?: number): TimeTable {
  const { columns, lines } = table;
  const axes = columns.filter(isAxis);
  const counts = columns.filter((column) => !axes.includes(column));
  if (binWidthNs === undefined) {
    const fault =
      axes.length > 0
        ? words`No header names the unit of time. Head the time column with its unit, such as time_ns or Time (ps), or give ${option("binWidthNs")}.`
        : words`It has counts, but no times. Give the width of a bin with ${option("binWidthNs")}.`;
    throw new LumitauError("ambiguous-input", fault);
  }
  if (counts.length === 0) throw new LumitauError("invalid-input", "It has times, but no counts.");
  if (lines.length < 2) {
    const fault = "It has one row, but a curve needs a row for each bin. Save it as a column.";
    throw new LumitauError("invalid-input", fault);
  }
  // Row numbers may stand beside the times.
  const axis = axes.find(({ values }) => stepOf(values) !== 1) ?? axes.at(0);
  if (axis) return { times: timesOfAxis(axis, binWidthNs), columns: counts, lines };
  checkNoGap(table);
  return { times: doublesFrom(lines, (_, bin) => bin * binWidthNs), columns, lines };
}

/** The longer axis is time. */
async function columnsOf(array: StoredArray): Promise<NumberColumn[]> {
  const [time, across = { length: 1, stride: 0 }, ...others] = longAxes(array).toSorted(
    (a, b) => b.length - a.length,
  );
  if (others.length > 0 || time.length === across.length) {
    const fault = `Its array is ${shapeText(array.axes)}, so it is not clear which axis is time.`;
    const remedy = "Save one curve, or a matrix of curves with more bins than curves.";
    throw new LumitauError("ambiguous-input", `${fault} ${remedy}`);
  }
  if (countValues(array.axes) > MAX_ARRAY_VALUES) {
    throw new LumitauError("too-large", `Its array has more than ${MAX_ARRAY_VALUES} values.`);
  }
  const stored = allocatePixels(array.pixelType, countValues(array.axes));
  await array.fill(stored, 0);
  return Array.from({ length: across.length }, (_, curve) => ({
    label: "",
    name: "",
    values: doublesFrom(
      { length: time.length },
      (_, bin) => stored[curve * across.stride + bin * time.stride],
    ),
  }));
}

/** The one array of counts in a file, beside its times if another array holds them. */
async function readArrayTable(source: Source): Promise<NumberTable> {
  const { arrays } = await openArrays(source);
  const found = [];
  for (const array of arrays) {
    if (countValues(array.axes) > 1) found.push({ array, columns: await columnsOf(array) });
  }
  const counts = found.filter(({ columns }) => !columns.every(isAxis));
  if (counts.length !== 1) {
    const shapes = arrays.map(({ name, axes }) => ({
      name: name || "an array",
      shape: axes.map(({ length }) => length),
    }));
    const fault = `It holds ${listArrays(shapes)}, of which ${counts.length || "none"} could be the curves.`;
    throw new LumitauError("ambiguous-input", `${fault} Save one array of counts in each file.`);
  }
  const bins = counts[0].columns[0].values.length;
  return {
    columns: found.flatMap(({ columns }) => columns).filter(({ values }) => values.length === bins),
    lines: Array.from({ length: bins }, (_, bin) => bin + 1),
    preamble: [],
  };
}

/** Reads a table, a photon counter's file, or a MATLAB or NumPy array. A file's own times win over `binWidthNs`. */
export async function readCurveTable(
  source: Source,
  { binWidthNs, ...choice }: ChannelChoice & { binWidthNs?: number },
): Promise<CurveTable> {
  if (binWidthNs !== undefined && !(binWidthNs > 0 && binWidthNs < Infinity)) {
    const fault = words`${option("binWidthNs")} is ${String(binWidthNs)}, but it must be above 0.`;
    throw new LumitauError("invalid-option", fault);
  }
  const counted = await openCounterFile([source]);
  if (counted) return counterTable(counted, choice);
  const format = await detectFormat(source);
  if (format && ARRAY_FORMATS.includes(format)) {
    return againstBins(await readArrayTable(source), binWidthNs);
  }
  if (format) {
    const fault = `This is a ${format} file, but curves are read from tables, SNIRF, SDT, PTU, PHU, and MATLAB and NumPy arrays.`;
    throw new LumitauError("unsupported-format", fault);
  }
  const table = await readNumberTable(source, "as-found");
  // Under a heading, times with no unit get an error that quotes it.
  const lacksUnit = binWidthNs === undefined && table.columns[0].label && isAxis(table.columns[0]);
  const hasTimes = table.columns.length > 1 && (namesTimeUnit(table) || lacksUnit);
  return hasTimes ? againstTime(table, "ns") : againstBins(table, binWidthNs);
}
