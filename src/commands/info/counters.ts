import { LumitauError } from "../../core/errors.js";
import { formatNumber } from "../../figures/format.js";
import { factsOf, likelyChannels } from "../../io/counters/choose.js";
import { describeChannel } from "../../io/counters/messages.js";
import { counterSeries } from "../../io/counters/series.js";
import type { CounterChannel, CounterFile } from "../../io/counters/types.js";
import type { SeriesOptions } from "../../io/series.js";
import { formatTime } from "../../lifetime/wording.js";
import { inFlags } from "../flags.js";
import { READING_OPTIONS } from "../reading-options.js";
import { attempt, counted, firstFew, type Description } from "./description.js";
import { stackSummary } from "./images.js";

const CLOCKS = { tcspc: "", scaler: "multichannel scaler", trace: "intensity trace" };

function channelLine(channel: CounterChannel, curve: Float64Array): string {
  const { number, clock, periodSeconds, image } = channel;
  const parts = [
    `Channel ${number}: ${describeChannel(factsOf(channel, curve))}`,
    CLOCKS[clock],
    periodSeconds && `period ${formatTime(periodSeconds)}`,
    image && image.scans > 1 && counted(image.scans, "scan"),
    image?.pixelSize && `pixels of ${formatNumber(image.pixelSize.xMicrometres)} µm`,
  ];
  return parts.filter(Boolean).join("; ");
}

export async function describeCounterFile(
  file: CounterFile & { format: string },
  options: SeriesOptions,
): Promise<Description> {
  const [lines, channels] = [[] as string[], [] as object[]];
  for (const channel of file.channels) {
    const { clock, periodSeconds, image } = channel;
    const curve = await channel.readCurve();
    lines.push(channelLine(channel, curve));
    const { scans, pixelSize } = image ?? {};
    channels.push({ ...factsOf(channel, curve), clock, periodSeconds, scans, pixelSize });
  }
  const listed = [file.format, ...firstFew(lines)];
  const { format, findings } = file;
  if (!likelyChannels(file, options.channel)[0].image) {
    return { lines: listed, summary: { kind: "decays", format, channels }, findings };
  }
  const summary = { kind: "images", format, channels };
  const series = await attempt(() => counterSeries(file, options));
  if (!(series instanceof LumitauError)) {
    const stack = stackSummary(series);
    const { reading, findings } = series;
    return { lines: [...listed, reading], summary: { ...summary, stack }, findings };
  }
  if (series.code !== "ambiguous-input") throw series;
  const obstacle = inFlags(series.findings[0], READING_OPTIONS);
  return { lines: [...listed, obstacle], summary: { ...summary, stack: null, obstacle }, findings };
}
