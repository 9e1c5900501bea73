// What is said of how curves were prepared for a fit.
import type { Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { percent } from "../../core/wording.js";
import type { Pair, TimeWindow } from "../curves/types.js";
import { brief, listPairs } from "../setup/wording.js";

export type MeasurementName = "curves" | "reference";

/** The values of a finding that may be about either measurement. */
export type OfMeasurement<Values = unknown> = { measurement: MeasurementName } & Values;

export const MEASUREMENT_MESSAGES = {
  "few-bins": (v: OfMeasurement<{ bins: number; needed: number }>) =>
    `Only ${v.bins} time bins of the ${v.measurement} hold light. A fit needs at least ${v.needed}.`,
  "no-live-curve": (v: OfMeasurement) =>
    `None of the ${v.measurement} rises above its noise. Check the file's columns, or collect more light.`,
  "background-outside": (v: TimeWindow & { firstNs: number; lastNs: number }) =>
    words`${option("background")} is ${v.fromNs} to ${v.toNs} ns, where the curves recorded nothing. Give a stretch between ${brief(v.firstNs)} and ${brief(v.lastNs)} ns.`,
  "background-lit": (v: TimeWindow & { shareOfPeak: number }) =>
    words`${option("background")} is ${v.fromNs} to ${v.toNs} ns, where the curves still hold ${percent(v.shareOfPeak)} of their peak. Give a stretch before the light arrives, or leave it out and the background is fitted.`,
  "response-background-subtracted": (v: { shareOfPeak: number }) =>
    `A constant background, ${percent(v.shareOfPeak)} of its peak, was subtracted from the instrument response.`,
  "spiked-gates-left-out": (v: OfMeasurement<{ gates: number }>) =>
    `Gates of the ${v.measurement} with a lone spike were left out: ${v.gates}.`,
  "dead-channels-left-out": (v: OfMeasurement<{ pairs: Pair[] }>) =>
    `Dead channels in the ${v.measurement} were left out: ${listPairs(v.pairs)}.`,
  "empty-bins-left-out": (v: OfMeasurement<{ bins: number }>) =>
    `Empty bins in the ${v.measurement} were left out: ${v.bins}.`,
  "negative-bins": (v: OfMeasurement<{ bins: number }>) =>
    `There are ${v.bins} negative bins in the ${v.measurement}. They count towards their gates, and gates with no light are left out.`,
  "clipping-undone": (v: OfMeasurement<{ pairCount: number }>) =>
    `A background had been subtracted from ${v.pairCount} of the ${v.measurement === "curves" ? "curves" : "reference's curves"}, and their negative bins cut off at 0. That cut was allowed for.`,
  "poisson-weights": () => "Photon counts were weighted by their Poisson noise.",
  "noise-estimated": (v: OfMeasurement<{ shareAtPeak: number }>) =>
    `The noise of the ${v.measurement} was estimated from their roughness: ${v.shareAtPeak < 1e-4 ? "under 0.01%" : percent(v.shareAtPeak)} of a gate at the peak.`,
  "unreferenced-pairs-left-out": (v: { pairs: Pair[] }) =>
    `Pairs with no live curve in the reference were left out: ${listPairs(v.pairs)}.`,
} satisfies Catalogue;
