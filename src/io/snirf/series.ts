// Every acquisition of a recording, for a time course.
import { median } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { remarksOf, type Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import { MOMENTS } from "../../tomography/series/types.js";
import type { CurveReadingOptions, SeriesFile } from "../curves/types.js";
import { readingNote } from "../messages.js";
import { checkFrames, rangeWithin, readAcquisitions } from "./acquisitions.js";
import type { DataGroup, Channel } from "./channels.js";
import { lookUp } from "./fields.js";
import { layOut, layOutGates, type ChannelSlots } from "./read.js";
import type { SnirfRecording } from "./recording.js";
import { chooseWavelength, wavelengthsOf } from "./wavelengths.js";

export const MAX_SERIES_VALUES = 2 ** 27;
/** Curves are between 0.01 and 10 ns wide, so only one unit of time can be meant. */
const NARROWEST_NS = 0.01;
/** For a file with mean times alone, which lie between 0.05 and 50 ns. */
const EARLIEST_MEAN_NS = 0.05;

/** The values of each chosen acquisition, one after another, with NaN where the file has none. */
async function readValues(
  { read, blocks }: SnirfRecording,
  layout: ChannelSlots,
  options: CurveReadingOptions,
) {
  const frames = checkFrames(blocks, options.frames);
  const size = layout.pairs.length * layout.slots;
  const count = frames.last - frames.first + 1;
  if (count * size > MAX_SERIES_VALUES) {
    const fault = `Its ${count} acquisitions hold more than ${MAX_SERIES_VALUES} values.`;
    throw new LumitauError("too-large", words`${fault} Choose fewer with ${option("frames")}.`);
  }
  const values = new Float64Array(count * size).fill(NaN);
  const timesS = new Float64Array(count).fill(NaN);
  for (const block of blocks) {
    const own = rangeWithin(block, frames);
    const targets = block.channels.map((channel) => layout.targetOf(channel, block));
    const columns = block.channels.map(({ column }) => column);
    const offsets = columns.map((column) => block.offsets?.[column] ?? block.offsets?.[0] ?? 0);
    let frame = own.first - 1;
    for await (const row of readAcquisitions(read, block, own)) {
      const at = block.framesBefore + frame - (frames.first - 1);
      for (let k = 0; k < targets.length; k++) {
        if (targets[k] >= 0) values[at * size + targets[k]] = row[columns[k]] + offsets[k];
      }
      timesS[at] = timeOf(block, frame++);
    }
  }
  return { values, times: timesS, firstFrame: frames.first };
}

/** SNIRF gives a time for each acquisition, or else the first time and the step. */
function timeOf({ frames, times }: DataGroup, frame: number): number {
  if (times?.length === frames) return times[frame];
  return times?.length === 2 ? times[0] + frame * times[1] : NaN;
}

/**
 * Converts mean times and variances to ns and ns². Instruments write them in ps whatever their
 * `TimeUnit` says, so their size decides.
 */
function toNanoseconds(moments: Float64Array, statedUnitNs: number, findings: Finding[]): void {
  const typical = (order: number) =>
    median(moments.filter((value, at) => at % MOMENTS === order && value !== 0));
  const [meanTime, variance] = [typical(1), typical(2)];
  if (meanTime !== undefined && variance !== undefined && variance > meanTime ** 2) {
    const fault = `Its second moments, of about ${variance.toPrecision(3)}, exceed the squares of its mean times, of about ${meanTime.toPrecision(3)}.`;
    const remedy =
      "Export variances about the mean time, in the square of its unit, with times that count from the pulse.";
    throw new LumitauError("ambiguous-input", `${fault} ${remedy}`);
  }
  const overLeast =
    variance === undefined
      ? (meanTime ?? NaN) / EARLIEST_MEAN_NS
      : Math.sqrt(variance) / NARROWEST_NS;
  const unitNs = 1000 ** -Math.floor(Math.log10(overLeast) / 3);
  if (!Number.isFinite(unitNs)) return;
  for (let at = 0; at < moments.length; at++) moments[at] *= unitNs ** (at % MOMENTS);
  if (Math.abs(unitNs / statedUnitNs - 1) > 0.5)
    findings.push(readingNote("moments-unit-inferred", { unitNs }));
}

async function readWavelength(
  recording: SnirfRecording,
  options: CurveReadingOptions,
  findings: Finding[],
) {
  const { probe } = recording;
  const inSeconds = (times: Float64Array) => times.map((time) => time * (probe.timeUnitNs / 1e9));
  if (recording.holds === "gates") {
    const { layout, relative, timesNs, gateNs } = layOutGates(recording);
    const { values, times, firstFrame } = await readValues(recording, layout, options);
    for (let at = 0; at < values.length; at++) values[at] /= relative[at % layout.slots];
    return {
      timesNs,
      gateNs,
      pairs: layout.pairs,
      values,
      firstFrame,
      timesS: inSeconds(times),
      ...remarksOf(findings),
    };
  }
  const orderOf = (channel: Channel) =>
    lookUp(probe.momentOrders, channel.delayIndex, "momentOrders");
  const layout = layOut(
    recording,
    MOMENTS,
    (channel) => [0, 1, 2].indexOf(orderOf(channel)),
    (channel) => `with the moment of order ${orderOf(channel)}`,
  );
  const { values: moments, times, firstFrame } = await readValues(recording, layout, options);
  toNanoseconds(moments, probe.timeUnitNs, findings);
  return {
    pairs: layout.pairs,
    moments,
    firstFrame,
    timesS: inSeconds(times),
    ...remarksOf(findings),
  };
}

/** A series for each wavelength of a recording, or for the one that is chosen. */
export async function readSnirfSeries(
  recording: SnirfRecording,
  options: CurveReadingOptions,
): Promise<SeriesFile[]> {
  const held = wavelengthsOf(recording);
  const chosen = options.wavelengthNm === undefined ? held : [chooseWavelength(held, options)];
  const all = [];
  for (const { blocks, findings, ...wavelength } of chosen) {
    const series = await readWavelength({ ...recording, blocks }, options, findings);
    all.push({ ...series, ...wavelength, fibres: recording.probe.fibres });
  }
  return all;
}
