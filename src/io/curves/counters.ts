// A photon counter's curves, as time-of-flight curves.
import { max } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { doublesFrom } from "../../core/numbers.js";
import { chooseCurves } from "../counters/choose.js";
import type { CounterFile } from "../counters/types.js";
import type { TimeTable } from "../time-table.js";
import type { CurveReadingOptions } from "./types.js";

export interface CurveTable extends TimeTable {
  /** The file says that its times are the bins' centres. */
  isCentred?: boolean;
  findings?: Finding[];
}

export interface ChannelChoice extends Pick<CurveReadingOptions, "channel" | "keepsFaintChannels"> {
  /** A response need not have the curves' channel. */
  isResponse?: boolean;
}

/** A column for each channel with photons, without the empty bins that pad the record's end. */
export async function counterTable(file: CounterFile, choice: ChannelChoice): Promise<CurveTable> {
  const isAbsent = !file.channels.some(({ number }) => number === choice.channel);
  const wanted = choice.isResponse && isAbsent ? undefined : choice.channel;
  const { curves, findings } = await chooseCurves(file, wanted, !choice.keepsFaintChannels);
  const [{ channel }] = curves;
  if (channel.image) {
    const fault = `It holds an image of ${channel.image.width}×${channel.image.height} pixels, but curves are needed.`;
    throw new LumitauError("invalid-input", fault);
  }
  const lastBin = max(curves, ({ counts }) => counts.findLastIndex((count) => count !== 0)) ?? 0;
  const periodBins = (channel.periodSeconds ?? Infinity) / channel.binWidthSeconds;
  const length = Math.floor(
    Math.min(channel.openBins ?? channel.bins, Math.max(periodBins, lastBin + 1)),
  );
  return {
    times: doublesFrom({ length }, (_, bin) => (bin + 0.5) * channel.binWidthSeconds * 1e9),
    columns: curves.map(({ counts }) => ({ label: "", name: "", values: counts.slice(0, length) })),
    lines: Array.from({ length }, (_, bin) => bin + 1),
    isCentred: true,
    findings,
  };
}
