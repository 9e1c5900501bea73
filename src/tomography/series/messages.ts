import { Findings, type Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { significant } from "../../core/numbers.js";
import { listFirst } from "../../core/wording.js";
import { pairName, type Pair } from "../curves/types.js";
import type { FrameRange } from "./types.js";

const MAX_LISTED = 12;

const listed = (items: readonly (string | number)[]) => listFirst(items, MAX_LISTED);

const rounded = (value: number, digits = 2) => significant(value, digits);

const MESSAGES = {
  "series-malformed": (v: { pairs: number }) =>
    `The series must have the same number of values for each acquisition of its ${v.pairs} pairs.`,
  "series-too-short": (v: { frames: number }) =>
    `A time course needs at least 2 acquisitions, but there is ${v.frames || "none"}. Give a SNIRF file with several, or a file for each.`,
  "noise-unknown": (v: { frames: number; least: number }) =>
    `These are not photon counts, so their noise must be measured from at least ${v.least} acquisitions, but there are ${v.frames}.`,
  "baseline-outside": (v: { baseline: FrameRange; held: FrameRange }) =>
    words`${option("baseline")} is ${String(v.baseline.first)} to ${String(v.baseline.last)}, but the acquisitions are ${String(v.held.first)} to ${String(v.held.last)}.`,
  "baseline-given": (v: { muaPerMm: number; muspPerMm: number }) =>
    `The baseline's medium was given, as μa ${rounded(v.muaPerMm, 3)} and μs′ ${rounded(v.muspPerMm, 3)} per mm. Only the changes are measured, and their scale depends on it.`,
  "series-walls-assumed": () =>
    "The setup does not say whether its box is the whole medium, and was taken as a window into a larger one. Set domain.walls to open or closed.",
  "series-unsolved": () =>
    "The model has no light at some pair's distance, so no change could be fitted. Check the distances and their unit.",
  "series-dark": () =>
    words`No pair has enough light in the baseline. Check the curves, or choose other acquisitions with ${option("baseline")}.`,
  "series-pairs-dead": (v: { pairs: Pair[] }) =>
    `These pairs are blank, dark, faulty or constant, and were left out: ${listed(v.pairs.map(pairName))}.`,
  "series-curves-left-out": (v: { pairs: Pair[]; frames: number[] }) =>
    `Blank or dark curves of ${listed(v.pairs.map(pairName))} were left out, in acquisitions ${listed(v.frames)}.`,
  "noise-from-differences": () =>
    "The noise was measured from successive acquisitions, so the error bars include changes that are quicker than a few acquisitions.",
  "baseline-assumed": (v: { muaPerMm: number; muspPerMm: number; hasMoments: boolean }) =>
    words`The baseline cannot be fitted ${v.hasMoments ? "from moments" : "without an instrument response"}, so μa ${String(rounded(v.muaPerMm, 3))} and μs′ ${String(rounded(v.muspPerMm, 3))} per mm were assumed. Only the changes are measured, and their scale depends on that medium, which their error bars allow for. Give it with ${option("baselineMedium")} if you know it.`,
  "response-unused": () =>
    words`The response serves only to fit the baseline, so ${option("irf")} was not used.`,
  "series-drifts": (v: { amplitude: number; clockNs: number }) =>
    words`The series fits best with a drift of about ${String(rounded(100 * v.amplitude, 1))}% in amplitude and ${String(rounded(1000 * v.clockNs, 1))} ps in time, which the error bars allow for. A change that differs by depth (see ${option("layersMm")}) or between pairs looks the same.`,
  "series-changes-shape": (v: { clockNs: number }) =>
    words`The curves change in a way that absorption does not explain, as a clock that drifts by ${String(rounded(1000 * v.clockNs, 1))} ps would. Unless the clock does that, the scattering, the leaked light or the fibres' contact changed, or the change differs by depth (see ${option("layersMm")}), and the changes of μa are then wrong by more than their error bars.`,
  "series-misfit": (v: { reducedChi2: number }) =>
    words`Neither absorption nor drift explains the changes: the reduced χ² is ${String(rounded(v.reducedChi2))}, and the error bars were widened. The scattering or the fibres' contact may have changed, or the change differs by depth (see ${option("layersMm")}) or between pairs.`,
} satisfies Catalogue;

/** What a time course finds in its data. */
export class SeriesFindings extends Findings<typeof MESSAGES> {
  constructor(force?: boolean) {
    super(MESSAGES, force);
  }
}
