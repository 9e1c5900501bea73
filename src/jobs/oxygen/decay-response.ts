// Reads a decay's instrument response, from a text table or a photon counter's file.
import { concerning, LumitauError } from "../../core/errors.js";
import { countValues } from "../../io/arrays/stored-array.js";
import { tally } from "../../io/arrays/tally.js";
import { chooseResponse } from "../../io/counters/choose.js";
import { openCounterFile } from "../../io/counters/open.js";
import { detectFormat } from "../../io/format.js";
import { openArrays } from "../../io/open-arrays.js";
import { chooseStack } from "../../io/series.js";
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

/** A gated camera's frames, each summed over its pixels. */
async function readGatedResponse(source: Source, channel?: number): Promise<DecayResponse> {
  const array = chooseStack((await openArrays(source)).arrays, { channel });
  const [, gates, ...plane] = array.axes;
  const pixels = countValues(plane);
  const counts = new Float64Array(gates.length);
  for (const gate of counts.keys()) counts[gate] = (await tally(array, pixels, gate * pixels)).sum;
  const times = array.timing?.gateTimesSeconds;
  if (!times) return { counts };
  return { counts, binWidthSeconds: evenStep(Float64Array.from(times)), startSeconds: times[0] };
}

/**
 * An image is summed to one curve. Of several channels it reads `channel`, which is the decay's
 * (`series.channel`), if the file has that many, and otherwise the one with the most photons.
 */
export function readDecayResponse(
  source: Source,
  channel: number | undefined,
  findings: OxygenFindings,
): Promise<DecayResponse> {
  return concerning(source.name, async () => {
    const file = await openCounterFile([source]);
    if (!file) {
      const format = await detectFormat(source);
      return format === "spe" ? readGatedResponse(source, channel) : readTextResponse(source);
    }
    const chosen = await chooseResponse(file, channel);
    findings.add(chosen.findings, source.name);
    const { binWidthSeconds, bins, openBins = bins } = chosen.channel;
    return {
      counts: chosen.counts.slice(0, Math.floor(openBins)),
      binWidthSeconds,
      startSeconds: 0,
    };
  });
}
