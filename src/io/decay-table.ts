import { concerning, LumitauError } from "../core/errors.js";
import type { Source } from "./source.js";
import { readNumberTable } from "./table/index.js";
import { againstTime, checkFilled } from "./time-table.js";

/** Decays measured at single points, on one time axis. */
export interface DecayTable {
  /** Ascending, as the file labels its rows. */
  timesSeconds: Float64Array;
  points: { name: string; counts: Float64Array }[];
}

/** Reads a table with a time column that names its unit, and a column for each point. */
export function readDecayTable(source: Source): Promise<DecayTable> {
  return concerning(source.name, async () => {
    const { times, columns, lines } = againstTime(await readNumberTable(source), "s");
    for (const column of columns) checkFilled(column, lines);
    const points = columns.map(({ label, values }, index) => ({
      name: label || `point ${index + 1}`,
      counts: values,
    }));
    if (times.length > 1) return { timesSeconds: times, points };
    throw new LumitauError(
      "invalid-input",
      "It has one row, but a decay needs a row for each time.",
    );
  });
}
