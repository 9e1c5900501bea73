// What the readers say of photon counters' files.
import { LumitauError, type ErrorCode } from "../../core/errors.js";
import { findingIn, type Catalogue, type CatalogueEntry } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { listFirst } from "../../core/wording.js";
import { formatTime } from "../../lifetime/wording.js";

export interface ChannelFacts {
  channel: number;
  /** Of an image. */
  width?: number;
  height?: number;
  bins: number;
  binWidthSeconds: number;
  /** Where they have been counted. */
  photons?: number;
}

const MAX_LISTED = 8;

export function describeChannel(v: ChannelFacts): string {
  const shape = v.width === undefined ? "a curve" : `${v.width}×${v.height} pixels`;
  const photons = v.photons === undefined ? "" : `, ${v.photons || "no"} photons`;
  return `${shape}, ${v.bins} bins of ${formatTime(v.binWidthSeconds)}${photons}`;
}

function wordChannels(channels: readonly ChannelFacts[]): string {
  const names = channels.map((facts) => `channel ${facts.channel} (${describeChannel(facts)})`);
  return listFirst(names, MAX_LISTED);
}

const CHOOSE = words`Choose one with ${option("channel")}.`;

const MESSAGES = {
  "channel-missing": (v: { wanted: number; channels: ChannelFacts[] }) =>
    words`${option("channel")} is ${v.wanted}, but its decays are in ${wordChannels(v.channels)}.`,
  "channels-empty": (v: { channels: number[] }) =>
    v.channels.length === 1
      ? `Its channel ${v.channels[0]} holds no photons.`
      : "None of its decays holds a photon.",
  "channel-ambiguous": (v: { channels: ChannelFacts[] }) =>
    words`It has photons in ${wordChannels(v.channels)}. ${CHOOSE}`,
  "curves-unlike": (v: { channels: ChannelFacts[] }) =>
    words`Its curves differ in their bins: ${wordChannels(v.channels)}. ${CHOOSE}`,
  "channels-chosen": (v: { chosen: ChannelFacts[]; others: ChannelFacts[] }) =>
    `Read ${wordChannels(v.chosen)}, and left out ${wordChannels(v.others)}.`,
  "option-not-for-counters": (v: { name: string }) =>
    words`${option(v.name)} does not apply to a photon counter's file, which states its own layout.`,
  "bins-summed": (v: { bins: number; summed: number; binWidthSeconds: number }) =>
    words`Its ${v.bins} bins are summed in groups of ${v.summed}, to a width of ${formatTime(v.binWidthSeconds)}. ${option("bins")} sets how many remain.`,
  "scans-summed": (v: { scans: number }) =>
    words`Its ${v.scans} scans are summed. ${option("scansPerPoint")} makes them a series.`,
  "scans-too-few": (v: { scans: number; scansPerPoint: number }) =>
    words`${option("scansPerPoint")} is ${v.scansPerPoint}, but it holds ${v.scans > 1 ? `${v.scans} scans` : "no scans that can be told apart"}.`,
  "scans-left-over": (v: { scans: number }) =>
    `Left out the last ${v.scans} of its scans, which do not fill a point.`,
  "scan-incomplete": (v: { which: "first" | "last"; lines: number; height: number }) =>
    `Left out its ${v.which} scan, which is incomplete: it has ${v.lines} lines for an image of ${v.height}.`,
  "lines-missing": (v: { lines: number; height: number }) =>
    `Its only scan has ${v.lines} of its ${v.height} lines. They fill the image from the top.`,
  "scans-uneven": (v: { minLines: number; maxLines: number }) =>
    `Its scans have from ${v.minLines} to ${v.maxLines} lines, so markers were lost, and some photons may lie in the wrong rows.`,
  "period-contradicted": (v: { periodSeconds: number }) =>
    words`Its sync rate gives a period of ${formatTime(v.periodSeconds)}, but it has photons that came later than that, so that period is not used. ${option("periodSeconds")} gives the true one.`,
  "records-lost": () =>
    "The counter's buffer overflowed during this measurement, so photons and markers were lost.",
} satisfies Catalogue;

type CounterEntry = CatalogueEntry<typeof MESSAGES>;

export const counterNote = (...entry: CounterEntry) => findingIn(MESSAGES, "note", entry);

export const counterWarning = (...entry: CounterEntry) => findingIn(MESSAGES, "warning", entry);

export const counterError = (kind: ErrorCode, ...entry: CounterEntry) =>
  new LumitauError(kind, findingIn(MESSAGES, "error", entry));
