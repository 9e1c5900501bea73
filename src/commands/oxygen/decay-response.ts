// Reads a decay's instrument response, from a text table or a photon counter's file.
import { concerning, LumitauError } from "../../core/errors.js";
import { allocatePixels } from "../../io/arrays/pixel-types.js";
import { countValues, longAxes } from "../../io/arrays/stored-array.js";
import { chooseResponse } from "../../io/counters/choose.js";
import { openCounterFile } from "../../io/counters/open.js";
import { detectFormat } from "../../io/format.js";
import { openArrays } from "../../io/open-arrays.js";
import { openSeries } from "../../io/series.js";
import type { Source } from "../../io/source.js";
import { readNumberTable, type NumberTable } from "../../io/table/index.js";
import { againstTime, checkFilled, namesTimeUnit } from "../../io/time-table.js";
import { frameSums } from "../../lifetime/components/given-response.js";
import type { DecayResponse } from "../../lifetime/index.js";
import { openFile } from "../open-file.js";
import type { Reading } from "./companions.js";
import { isCounter } from "./decay-input.js";
import type { OxygenFindings } from "./messages.js";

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

/** Without times, its bins are the decay's. */
const timed = (values: Float64Array, times?: Float64Array): DecayResponse =>
  times ? { values, binWidthSeconds: evenStep(times), startSeconds: times[0] } : { values };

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
  return timed(columns[0].values, times);
}

/** A first column that rises in every row numbers the bins. */
function untimed({ columns, lines }: NumberTable) {
  const isNumbered = columns.length > 1 && isCounter(columns[0].values);
  return { times: undefined, columns: columns.slice(isNumbered ? 1 : 0), lines };
}

/** An array of one axis, or a stack's frames, each summed over its pixels. */
async function readStackResponse(source: Source, channel?: number): Promise<DecayResponse> {
  const { arrays } = await openArrays(source);
  if (arrays.length === 1 && longAxes(arrays[0]).length === 1) {
    const values = allocatePixels(arrays[0].pixelType, countValues(arrays[0].axes));
    await arrays[0].fill(values, 0);
    return { values };
  }
  const series = await openSeries([source], { channel });
  const sums = frameSums(await series.readPoint(0));
  const { binWidthSeconds, gateTimesSeconds: times } = series.timing ?? {};
  return { binWidthSeconds, ...timed(sums, times && Float64Array.from(times)) };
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
      const isText = (await detectFormat(source)) === undefined;
      return isText ? readTextResponse(source) : readStackResponse(source, channel);
    }
    const chosen = await chooseResponse(file, channel);
    findings.add(chosen.findings, source.name);
    const { binWidthSeconds, bins, openBins = bins } = chosen.channel;
    return {
      values: chosen.counts.slice(0, Math.floor(openBins)),
      binWidthSeconds,
      startSeconds: 0,
    };
  });
}

/** The response that the settings name, as a pulse or as the decay of a reference. */
export async function loadDecayResponse({ values, open, findings }: Omit<Reading, "path">) {
  const { irf, reference, referenceLifetime: lifetimeSeconds } = values;
  const channel = values.irfChannel ?? values.channel;
  const path = irf ?? reference;
  if (path === undefined) return undefined;
  const response = await readDecayResponse(await openFile(open, path), channel, findings);
  return irf === undefined ? { ...response, lifetimeSeconds } : response;
}
