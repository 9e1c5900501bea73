// One channel of a photon counter's file as a series, whose frames are its bins.
import { sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { remarksOf, type Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import { doublesFrom } from "../../core/numbers.js";
import { MAX_HISTOGRAM_BYTES, requirePlaneSize } from "../arrays/limits.js";
import { bytesPerValue } from "../arrays/pixel-types.js";
import { describeAxes } from "../messages.js";
import { requirePoint, type Series, type SeriesOptions } from "../series-types.js";
import type { FrameTiming } from "../timing.js";
import { chooseChannel, detectorOf } from "./choose.js";
import { counterError, counterNote } from "./messages.js";
import type { CounterChannel, CounterFile } from "./types.js";

const DEFAULT_IMAGE_BINS = 256;

/** How a channel's bins are summed to at most `maxBins`. By default, a curve keeps them all. */
export function binningOf(channel: CounterChannel, maxBins?: number) {
  const { bins, openBins = bins, periodSeconds, image } = channel;
  const summed = Math.ceil(bins / (maxBins ?? (image ? DEFAULT_IMAGE_BINS : bins)));
  const frames = Math.ceil(bins / summed);
  const binWidthSeconds = summed * channel.binWidthSeconds;
  const isLastBinPartial = frames * summed > openBins;
  const timing: FrameTiming = {
    binWidthSeconds,
    summedBins: summed,
    isLastBinPartial,
    periodSeconds,
  };
  const findings =
    summed > 1 ? [counterNote("bins-summed", { bins, summed, binWidthSeconds })] : [];
  const sumCurve = (counts: Float64Array) =>
    doublesFrom({ length: frames }, (_, frame) =>
      sum(counts.subarray(frame * summed, (frame + 1) * summed)),
    );
  return { summed, frames, timing, findings, sumCurve };
}

function scanNotes(scans: number, scansPerPoint: number | undefined): Finding[] {
  if (scansPerPoint === undefined) return scans > 1 ? [counterNote("scans-summed", { scans })] : [];
  if (scansPerPoint > scans)
    throw counterError("invalid-input", "scans-too-few", { scans, scansPerPoint });
  const left = scans % scansPerPoint;
  return left > 0 ? [counterNote("scans-left-over", { scans: left })] : [];
}

export async function counterSeries(file: CounterFile, options: SeriesOptions): Promise<Series> {
  for (const name of ["axes", "framesPerPoint"] as const) {
    if (options[name] !== undefined)
      throw counterError("invalid-input", "option-not-for-counters", { name });
  }
  const { channel, findings } = await chooseChannel(file, options.channel);
  const { image } = channel;
  const { width = 1, height = 1, scans = 1, scanStepSeconds, pixelSize } = image ?? {};
  requirePlaneSize(width, height);
  const { summed, frames, timing, sumCurve, ...binning } = binningOf(channel, options.bins);
  const { scansPerPoint: count = scans } = options;
  const notes = scanNotes(scans, options.scansPerPoint);
  const points = Math.floor(scans / count);
  const pixelType = !image ? "float64" : summed > 1 ? "uint32" : image.pixelType;
  const axes = points > 1 ? "tyxf" : "yxf";
  const shape = [...(points > 1 ? [points] : []), height, width, frames];
  return {
    width,
    height,
    frames,
    points,
    pixelType,
    bitDepth: 8 * bytesPerValue(pixelType),
    pixelSize,
    pointStepSeconds: points > 1 && scanStepSeconds ? count * scanStepSeconds : undefined,
    timing: { ...timing, summedScans: count },
    channel: detectorOf(file, channel),
    axes,
    reading: describeAxes({ shape, axes, basis: "metadata", points, frames, width, height }),
    ...remarksOf([...findings, ...binning.findings, ...notes]),
    async readPoint(point) {
      requirePoint(point, points);
      if (width * height * frames * bytesPerValue(pixelType) > MAX_HISTOGRAM_BYTES) {
        const message = words`${frames} bins of ${width}×${height} pixels are more than the 2 GiB that a photon counter's image may have. Give fewer ${option("bins")}.`;
        throw new LumitauError("too-large", message);
      }
      const data = image
        ? await image.readFrames(summed, { first: point * count, count })
        : sumCurve(await channel.readCurve());
      return { data, width, height, frames };
    },
  };
}
