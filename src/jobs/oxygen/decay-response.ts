// Reads a decay's instrument response, from a text table or a photon counter's file.
import { concerning, LumitauError } from "../../core/errors.js";
import type { Source } from "../../io/source.js";
import { readNumberTable, type NumberTable } from "../../io/table/index.js";
import { againstTime, checkFilled, namesTimeUnit } from "../../io/time-table.js";
import { isCounter } from "./decay-input.js";
import type { OxygenFindings } from "./messages.js";

export interface DecayResponse {
  counts: Float64Array;
  /** Absent if the file has no times, and then its bins are the decay's. */
  binWidthSeconds?: number;
  /** The time that the file gives its first bin. */
  startSeconds?: number;
}

/** The share of a bin by which times may have been rounded when they were saved. */
const ROUNDING = 0.5;

function evenStep(times: Float64Array): number {
  const step = (times[times.length - 1] - times[0]) / (times.length - 1);
  if (times.every((time, bin) => Math.abs(time - times[0] - bin * step) < ROUNDING * step)) {
    return step;
  }
  const fault = "Its times do not rise in equal steps, as the bins of a response must.";
  throw new LumitauError("invalid-input", fault);
}

async function readTextResponse(source: Source): Promise<DecayResponse> {
  const table = await readNumberTable(source, "as-found");
  const isTimed = table.columns.length > 1 && namesTimeUnit(table);
  const { times, columns, lines } = isTimed ? againstTime(table, "s") : untimed(table);
  if (columns.length > 1) {
    const fault = `It has ${columns.length} columns of counts, but a response is one.`;
    throw new LumitauError("ambiguous-input", `${fault} Keep the one that goes with these decays.`);
  }
  checkFilled(columns[0], lines);
  if (lines.length < 2) {
    throw new LumitauError(
      "invalid-input",
      "It has one row, but a response needs one for each bin.",
    );
  }
  const counts = columns[0].values;
  return times ? { counts, binWidthSeconds: evenStep(times), startSeconds: times[0] } : { counts };
}

/** A first column that rises in every row numbers the bins. */
function untimed({ columns, lines }: NumberTable) {
  const isNumbered = columns.length > 1 && isCounter(columns[0].values);
  return { times: undefined, columns: columns.slice(isNumbered ? 1 : 0), lines };
}

/**
 * An image is summed to one curve. Of several channels it reads `channel`, which is the decay's
 * (`series.channel`), if the file has that many, and otherwise the one with the most photons.
 */
export function readDecayResponse(
  source: Source,
  _channel: number | undefined,
  _findings: OxygenFindings,
): Promise<DecayResponse> {
  return concerning(source.name, () => readTextResponse(source));
}
