import { group } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { pairName, type Pair } from "../../tomography/curves/types.js";
import type { CurveFile, CurveReadingOptions } from "../curves/types.js";
import { readingNote } from "../messages.js";
import { checkFrames, countAcquisitions, rangeWithin, sumAcquisitions } from "./acquisitions.js";
import type { DataGroup, Channel } from "./channels.js";
import { lookUp, malformedSnirf, MAX_VALUES } from "./fields.js";
import { relativeWidths } from "./gates.js";
import type { SnirfProbe } from "./probe.js";
import type { SnirfRecording } from "./recording.js";
import { chooseWavelength, wavelengthsOf } from "./wavelengths.js";

const delayOf = (probe: SnirfProbe, { delayIndex }: Channel) =>
  lookUp(probe.delaysNs, delayIndex, "timeDelays");

/** The gates that these channels use, by ascending delay. */
function findGates(probe: SnirfProbe, channels: Channel[]) {
  const widths = new Map<number, number>();
  for (const channel of channels) {
    const { widthsNs } = probe;
    const delay = delayOf(probe, channel);
    const width =
      widthsNs.length > 1
        ? lookUp(widthsNs, channel.widthIndex, "timeDelayWidths")
        : (widthsNs[0] ?? 0);
    if (!(width >= 0 && width < Infinity)) throw malformedSnirf(`a gate is ${width} ns wide`);
    if ((widths.get(delay) ?? width) !== width) {
      const fault = `It has gates of two widths at ${delay} ns. Export one width for each delay.`;
      throw new LumitauError("unsupported-format", fault);
    }
    widths.set(delay, width);
  }
  const timesNs = Float64Array.from(widths.keys()).sort();
  return { timesNs, widthsNs: timesNs.map((ns) => widths.get(ns) ?? 0) };
}

/** Where each channel's value goes among an acquisition's, which are `slots` for each pair. */
export interface ChannelSlots {
  pairs: Pair[];
  slots: number;
  /** −1 for a channel that has no slot. Ask once for each. */
  targetOf(channel: Channel, block: DataGroup): number;
}

export function layOut(
  { blocks }: SnirfRecording,
  slots: number,
  slotOf: (channel: Channel) => number,
  describe: (channel: Channel) => string,
): ChannelSlots {
  const channels = blocks.flatMap((block) => block.channels);
  const pairs = [...group(channels, pairName).values()].map(([{ source, detector }]) => ({
    source,
    detector,
  }));
  if (pairs.length * slots > MAX_VALUES) {
    const fault = `Its ${pairs.length} pairs and ${slots} gates make more than ${MAX_VALUES} values.`;
    throw new LumitauError("too-large", fault);
  }
  const starts = new Map(pairs.map((pair, index) => [pairName(pair), index * slots]));
  const taken = new Set<string>();
  const targetOf = (channel: Channel, { framesBefore }: DataGroup) => {
    const [name, slot] = [pairName(channel), slotOf(channel)];
    if (slot < 0) return -1;
    const target = (starts.get(name) ?? 0) + slot;
    if (taken.size < taken.add(`${framesBefore} ${target}`).size) return target;
    throw new LumitauError(
      "ambiguous-input",
      `It has ${name} twice ${describe(channel)}. Keep one.`,
    );
  };
  return { pairs, slots, targetOf };
}

export function layOutGates(recording: SnirfRecording) {
  const { blocks, probe } = recording;
  const { timesNs, widthsNs } = findGates(
    probe,
    blocks.flatMap((block) => block.channels),
  );
  const gates = new Map(Array.from(timesNs, (ns, gate) => [ns, gate]));
  const layout = layOut(
    recording,
    timesNs.length,
    (channel) => gates.get(delayOf(probe, channel)) ?? 0,
    (channel) => `at ${delayOf(probe, channel)} ns`,
  );
  const gateNs = widthsNs.some((ns) => ns > 0) ? widthsNs : undefined;
  return { layout, timesNs, gateNs, relative: relativeWidths(widthsNs) };
}

async function readGatedCurves(
  recording: SnirfRecording,
  options: CurveReadingOptions,
  earlier: Finding[],
) {
  const { read, blocks } = recording;
  const { layout, timesNs, gateNs, relative } = layOutGates(recording);
  const sums = new Float64Array(layout.pairs.length * timesNs.length).fill(NaN);
  const findings = new Findings({});
  findings.add(earlier);
  const [frames, total] = [checkFrames(blocks, options.frames), countAcquisitions(blocks)];
  if (total > 1) findings.add([readingNote("acquisitions-summed", { ...frames, total })]);
  for (const block of blocks) {
    const curves = Array.from(group(block.channels, pairName).values(), (ofPair) => ({
      columns: ofPair.map(({ column }) => column),
      targets: ofPair.map((channel) => layout.targetOf(channel, block)),
    }));
    const leftOut = await sumAcquisitions(read, block, rangeWithin(block, frames), curves, sums);
    if (leftOut > 0) findings.add([readingNote("blank-curves-left-out", { curves: leftOut })]);
  }
  const values = sums.map((sum, index) => sum / relative[index % timesNs.length]);
  return { timesNs, gateNs, pairs: layout.pairs, values, ...findings.remarks() };
}

/** Reads one wavelength of a recording, summed over its acquisitions. */
export async function readSnirf(
  recording: SnirfRecording,
  options: CurveReadingOptions,
): Promise<CurveFile> {
  if (recording.holds === "moments") {
    const fault = words`It holds time-domain moments (data type 301), which give changes but no coefficients. Fit their time course with ${option("series")}, or export gated curves (201).`;
    throw new LumitauError("unsupported-format", fault);
  }
  const { blocks, findings, ...wavelength } = chooseWavelength(wavelengthsOf(recording), options);
  return {
    ...(await readGatedCurves({ ...recording, blocks }, options, findings)),
    ...wavelength,
    fibres: recording.probe.fibres,
  };
}
