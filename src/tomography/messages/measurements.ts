// What is said of how curves were prepared for a fit.
import type { Catalogue } from "../../core/findings.js";
import type { Pair } from "../curves/types.js";
import { listPairs, percent } from "../setup/wording.js";

export type MeasurementName = "curves" | "reference";

/** The values of a finding that may be about either measurement. */
export type OfMeasurement<Values = unknown> = { measurement: MeasurementName } & Values;

export const MEASUREMENT_MESSAGES = {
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
  "curve-background-subtracted": (
    v: OfMeasurement<{ shareOfPeak: number; pairCount: number; totalPairs: number }>,
  ) =>
    `A constant background, typically ${percent(v.shareOfPeak)} of the peak, was subtracted from ${v.pairCount} of the ${v.totalPairs} pairs of the ${v.measurement}.`,
  "poisson-weights": () => "Photon counts were weighted by their Poisson noise.",
  "noise-estimated": (v: OfMeasurement<{ shareAtPeak: number }>) =>
    `The noise of the ${v.measurement} was estimated from their roughness: ${v.shareAtPeak < 1e-4 ? "under 0.01%" : percent(v.shareAtPeak)} of a gate at the peak.`,
  "unreferenced-pairs-left-out": (v: { pairs: Pair[] }) =>
    `Pairs with no live curve in the reference were left out: ${listPairs(v.pairs)}.`,
} satisfies Catalogue;
