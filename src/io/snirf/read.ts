import { group } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { Findings } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { pairName, type Pair } from "../../tomography/curves/types.js";
import type { CurveFile, CurveReadingOptions } from "../curves/types.js";
import { readingNote } from "../messages.js";
import { checkFrames, countAcquisitions, framesOf, sumAcquisitions } from "./acquisitions.js";
import { withChannels, type Block, type Channel } from "./channels.js";
import { malformed, MAX_VALUES } from "./fields.js";
import { relativeWidths } from "./gates.js";
import type { Probe } from "./probe.js";
import type { Recording } from "./recording.js";

/** A wavelength as typed, and as a file gives it, may be rounded differently. */
const SAME_WAVELENGTH_NM = 1;

export function lookUp(values: Float64Array, index: number, name: string): number {
  if (index <= values.length) return values[index - 1];
  throw malformed(`a channel points to entry ${index} of ${name}, which has ${values.length}`);
}

/** The wavelength to read. A file that gives its only one as 0 does not know it. */
export function chooseWavelength(held: number[], wanted?: number): number {
  if (held.length === 1 && (wanted === undefined || !(held[0] > 0))) return held[0];
  const list = `${new Intl.ListFormat("en-GB").format(held.slice(0, 40).map(String))} nm`;
  if (wanted === undefined) {
    const fault = words`It holds curves at ${list}. Choose one with ${option("wavelengthNm")}.`;
    throw new LumitauError("ambiguous-input", fault);
  }
  const [nearest] = held.toSorted((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
  if (Math.abs(nearest - wanted) <= SAME_WAVELENGTH_NM) return nearest;
  throw new LumitauError("invalid-input", `It holds curves at ${list}, and none at ${wanted} nm.`);
}

const delayOf = (probe: Probe, { delayIndex }: Channel) =>
  lookUp(probe.delaysNs, delayIndex, "timeDelays");

/** The gates that these channels use, by ascending delay. */
function findGates(probe: Probe, channels: Channel[]) {
  const widths = new Map<number, number>();
  for (const channel of channels) {
    const { widthsNs } = probe;
    const delay = delayOf(probe, channel);
    const width =
      widthsNs.length > 1
        ? lookUp(widthsNs, channel.widthIndex, "timeDelayWidths")
        : (widthsNs[0] ?? 0);
    if (!(width >= 0 && width < Infinity)) throw malformed(`a gate is ${width} ns wide`);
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
export interface Layout {
  pairs: Pair[];
  slots: number;
  /** −1 for a channel that has no slot. Ask once for each. */
  targetOf(channel: Channel, block: Block): number;
}

export function layOut(
  { blocks }: Recording,
  slots: number,
  slotOf: (channel: Channel) => number,
  describe: (channel: Channel) => string,
): Layout {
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
  const taken = new Set<number>();
  const targetOf = (channel: Channel, { framesBefore }: Block) => {
    const [name, slot] = [pairName(channel), slotOf(channel)];
    if (slot < 0) return -1;
    const target = (starts.get(name) ?? 0) + slot;
    if (framesBefore > 0 || taken.size < taken.add(target).size) return target;
    throw new LumitauError(
      "ambiguous-input",
      `It has ${name} twice ${describe(channel)}. Keep one.`,
    );
  };
  return { pairs, slots, targetOf };
}

export function layOutGates(recording: Recording) {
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

async function readGatedCurves(recording: Recording, options: CurveReadingOptions) {
  const { read, blocks } = recording;
  const { layout, timesNs, gateNs, relative } = layOutGates(recording);
  const sums = new Float64Array(layout.pairs.length * timesNs.length).fill(NaN);
  const findings = new Findings({});
  const [frames, total] = [checkFrames(blocks, options.frames), countAcquisitions(blocks)];
  if (total > 1) findings.add([readingNote("acquisitions-summed", { ...frames, total })]);
  for (const block of blocks) {
    const curves = Array.from(group(block.channels, pairName).values(), (ofPair) => ({
      columns: ofPair.map(({ column }) => column),
      targets: ofPair.map((channel) => layout.targetOf(channel, block)),
    }));
    const leftOut = await sumAcquisitions(read, block, framesOf(block, frames), curves, sums);
    if (leftOut > 0) findings.add([readingNote("blank-curves-left-out", { curves: leftOut })]);
  }
  const values = sums.map((sum, index) => sum / relative[index % timesNs.length]);
  return { timesNs, gateNs, pairs: layout.pairs, values, ...findings.remarks() };
}

function wavelengthOf(probe: Probe, { wavelengthIndex }: Channel): number {
  return lookUp(probe.wavelengthsNm, wavelengthIndex, "wavelengths") || 0;
}

/** In nm, with 0 for one that the file does not know. */
export function wavelengthsOf({ blocks, probe }: Recording): number[] {
  const channels = blocks.flatMap((block) => block.channels);
  return [...new Set(channels.map((channel) => wavelengthOf(probe, channel)))];
}

export function ofWavelength(recording: Recording, nm: number): Recording {
  const test = (channel: Channel) => wavelengthOf(recording.probe, channel) === nm;
  return { ...recording, blocks: withChannels(recording.blocks, test) };
}

/** Reads one wavelength of a recording, summed over its acquisitions. */
export async function readSnirf(
  recording: Recording,
  options: CurveReadingOptions,
): Promise<CurveFile> {
  if (recording.holds === "moments") {
    const fault = words`It holds time-domain moments (data type 301), which give changes but no coefficients. Fit their time course with ${option("series")}, or export gated curves (201).`;
    throw new LumitauError("unsupported-format", fault);
  }
  const chosen = chooseWavelength(wavelengthsOf(recording), options.wavelengthNm);
  return {
    ...(await readGatedCurves(ofWavelength(recording, chosen), options)),
    wavelengthNm: chosen > 0 ? chosen : options.wavelengthNm,
    fibres: recording.probe.fibres,
  };
}
