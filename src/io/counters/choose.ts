// Which of a photon counter's channels are meant.
import { greatest, least, sum } from "d3-array";
import type { Finding } from "../../core/finding.js";
import { counterError, counterNote, counterWarning, type ChannelFacts } from "./messages.js";
import type { CounterChannel, CounterFile } from "./types.js";

/** Beside a channel with this share of the photons, the others hold stray light or dark counts. */
const DOMINANT_SHARE = 0.9;

export function factsOf(channel: CounterChannel, curve?: Float64Array): ChannelFacts {
  const { number, image, bins, binWidthSeconds } = channel;
  const size = image && { width: image.width, height: image.height };
  return { channel: number, ...size, bins, binWidthSeconds, photons: curve && sum(curve) };
}

/** A scaler runs only where phosphorescence is wanted, and curves beside an image are its by-products. */
function preferenceOf({ clock, image }: CounterChannel): number {
  return 2 * ["scaler", "tcspc", "trace"].indexOf(clock) + (image ? 0 : 1);
}

/** The channel of that number, or else those of the kind that the file was recorded for. */
export function likelyChannels({ channels }: CounterFile, wanted?: number): CounterChannel[] {
  if (wanted === undefined) {
    const rank = preferenceOf(least(channels, preferenceOf) ?? channels[0]);
    return channels.filter((channel) => preferenceOf(channel) === rank);
  }
  const found = channels.filter(({ number }) => number === wanted);
  if (found.length > 0) return found;
  const listed = channels.map((channel) => factsOf(channel));
  throw counterError("invalid-input", "channel-missing", { wanted, channels: listed });
}

async function withPhotons(channels: readonly CounterChannel[]) {
  const read = [];
  for (const channel of channels) {
    const counts = await channel.readCurve();
    read.push({ channel, counts, facts: factsOf(channel, counts), photons: sum(counts) });
  }
  const lit = read.filter(({ photons }) => photons > 0);
  if (lit.length > 0) return { read, lit };
  const numbers = channels.map(({ number }) => number);
  throw counterError("invalid-input", "channels-empty", { channels: numbers });
}

function choiceNotes(
  file: CounterFile,
  chosen: ChannelFacts[],
  known: ChannelFacts[],
  remark = counterNote,
): Finding[] {
  const others = file.channels
    .filter(({ number }) => !chosen.some(({ channel }) => channel === number))
    .map((other) => known.find(({ channel }) => channel === other.number) ?? factsOf(other));
  return others.length > 0 ? [remark("channels-chosen", { chosen, others })] : [];
}

/** The one channel that is meant. It asks unless that has nearly all the photons of its kind. */
export async function chooseChannel(
  file: CounterFile,
  wanted?: number,
): Promise<{ channel: CounterChannel; findings: Finding[] }> {
  const likely = likelyChannels(file, wanted);
  if (likely.length === 1) {
    const notes = wanted === undefined ? choiceNotes(file, [factsOf(likely[0])], []) : [];
    return { channel: likely[0], findings: [...file.findings, ...notes] };
  }
  const { read, lit } = await withPhotons(likely);
  const brightest = greatest(lit, ({ photons }) => photons) ?? lit[0];
  if (brightest.photons < DOMINANT_SHARE * sum(lit, ({ photons }) => photons)) {
    const channels = lit.map(({ facts }) => facts);
    throw counterError("ambiguous-input", "channel-ambiguous", { channels });
  }
  const known = read.map(({ facts }) => facts);
  const notes = choiceNotes(file, [brightest.facts], known);
  return { channel: brightest.channel, findings: [...file.findings, ...notes] };
}

/** The curves that have photons, which must share their bins. `dropsFaint` keeps one alone if it has nearly all. */
export async function chooseCurves(file: CounterFile, wanted?: number, dropsFaint = false) {
  const { read, lit: all } = await withPhotons(likelyChannels(file, wanted));
  const total = sum(all, ({ photons }) => photons);
  const dominant = all.find(({ photons }) => photons >= DOMINANT_SHARE * total);
  const lit = dropsFaint && dominant ? [dominant] : all;
  const chosen = lit.map(({ facts }) => facts);
  const [{ channel: first }] = lit;
  const isAlike = ({ bins, binWidthSeconds }: ChannelFacts) =>
    bins === first.bins && binWidthSeconds === first.binWidthSeconds;
  if (!chosen.every(isAlike)) {
    throw counterError("ambiguous-input", "curves-unlike", { channels: chosen });
  }
  const known = read.map(({ facts }) => facts);
  const notes = wanted === undefined ? choiceNotes(file, chosen, known) : [];
  return { curves: lit, findings: [...file.findings, ...notes] };
}

/** The channel's number, unless its file has no others and does not say which input it was. */
export function detectorOf({ channels }: CounterFile, { number }: CounterChannel) {
  return channels.length > 1 || number > 1 ? number : undefined;
}

/** The response in the decays' own channel, or else the likely one with the most photons. */
export async function chooseResponse(file: CounterFile, decaysChannel?: number) {
  const wanted = file.channels.find(({ number }) => number === decaysChannel)?.number;
  const { read, lit } = await withPhotons(likelyChannels(file, wanted));
  const chosen = greatest(lit, ({ photons }) => photons) ?? lit[0];
  const isAmbiguous = chosen.photons < DOMINANT_SHARE * sum(lit, ({ photons }) => photons);
  const known = read.map(({ facts }) => facts);
  const remarks = choiceNotes(
    file,
    [chosen.facts],
    known,
    isAmbiguous ? counterWarning : counterNote,
  );
  return { ...chosen, findings: [...file.findings, ...remarks] };
}
