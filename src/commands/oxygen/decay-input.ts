// Reads point decays, whose times come from their file or from the settings.
import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import { openCounterFile } from "../../io/counters/open.js";
import { readDecayTable, type DecayTable } from "../../io/decay-table.js";
import type { Source } from "../../io/source.js";
import { readNumberTable, type NumberTable } from "../../io/table/index.js";
import { isNumber } from "../../io/table/numbers.js";
import { quote } from "../../io/text.js";
import type { DecayOptions, PointDecay } from "../../lifetime/decays/index.js";
import { openingTimes } from "../../lifetime/decays/timing.js";
import { formatTime } from "../../lifetime/wording.js";
import { counterDecays } from "./counter-decays.js";
import { timesMissing } from "./messages.js";
import type { OxygenValues } from "./options.js";
import { decayOptions } from "./settings.js";

/** Allows for times that were rounded when they were saved. */
const TIME_TOLERANCE = 0.01;

/** Bins' numbers or times without a unit: no decay rises in every row. */
export function isCounter(values: Float64Array): boolean {
  return values.every((value, row) => row === 0 || value > values[row - 1]);
}

function untimedDecays({ columns }: NumberTable): PointDecay[] {
  const first = Math.max(
    0,
    columns.findIndex(({ values }) => !isCounter(values)),
  );
  const [damaged, ...others] = columns.map(({ label }) => label);
  if (first === 0 && others.length > 0 && others.every(isNumber)) {
    const fault = `Its first row has ${quote(damaged)} among numbers, so it may be a header or a bin.`;
    throw new LumitauError(
      "ambiguous-input",
      `${fault} Mend that cell, or give every column a name in words.`,
    );
  }
  return columns
    .slice(first)
    .map(({ label, values }, index) => ({ name: label || `point ${index + 1}`, values }));
}

/** The table with its times, if a column states them. */
async function readTimed(source: Source, mayLackTimes: boolean): Promise<DecayTable | undefined> {
  try {
    return await readDecayTable(source);
  } catch (error) {
    if (!(error instanceof LumitauError)) throw error;
    const isOneColumn =
      error.code === "unreadable-file" && (await readNumberTable(source, 1)).columns.length === 1;
    if (!isOneColumn && error.code !== "ambiguous-input") throw error;
    if (mayLackTimes) return undefined;
    throw new LumitauError(
      "ambiguous-input",
      timesMissing(isOneColumn ? undefined : error.findings[0]),
    );
  }
}

function requireSameSpan(timesSeconds: Float64Array, decay: DecayOptions): void {
  const given = openingTimes(decay, timesSeconds.length);
  const [stated, found] = [given, [...timesSeconds]].map((times) =>
    times.map((time) => time - times[0]),
  );
  const span = found[found.length - 1];
  if (stated.every((time, row) => Math.abs(time - found[row]) <= TIME_TOLERANCE * span)) return;
  const name = decay.binWidthSeconds === undefined ? "gateTimes" : "binWidth";
  const fault = words`Its time column starts with a step of ${formatTime(found[1])} and spans ${formatTime(span)}, which ${option(name)} contradicts.`;
  throw new LumitauError("invalid-input", words`${fault} Leave that out, or correct the column.`);
}

interface DecayInput {
  decays: PointDecay[];
  decay: DecayOptions;
  /** The one of a photon counter's several channels that is read. */
  channel?: number;
  findings?: Finding[];
}

export async function readDecays(source: Source, values: OxygenValues): Promise<DecayInput> {
  const file = await openCounterFile([source]);
  if (file) return counterDecays(file, values);
  const decay = decayOptions(values);
  const hasTiming = (values.binWidth ?? values.gateTimes) !== undefined;
  const table = await readTimed(source, hasTiming);
  if (!table) return { decays: untimedDecays(await readNumberTable(source, 1)), decay };
  if (hasTiming) requireSameSpan(table.timesSeconds, decay);
  return {
    decays: table.points.map(({ name, counts }) => ({ name, values: counts })),
    decay: { ...decay, binWidthSeconds: undefined, gateTimesSeconds: [...table.timesSeconds] },
  };
}
