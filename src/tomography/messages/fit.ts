// What is said of a homogeneous fit.
import type { Catalogue } from "../../core/findings.js";
import { option, words, type Message } from "../../core/message.js";
import type { Pair } from "../curves/types.js";
import { brief, listPairs, percent, type LengthUnit } from "../setup/wording.js";
import type { OfMeasurement } from "./measurements.js";

interface FittedRange {
  riseShare: number;
  tailShare: number;
  fromNs: number;
  toNs: number;
  binsPerGate: number;
}

function offsetRemedy(offsetNs: number, hasResponse: boolean): Message {
  if (offsetNs < 0)
    return words`If the times are the bins' starts, set ${option("binTimes")} to start; if`;
  if (hasResponse) return "If";
  return words`Measured curves need the instrument response, so give ${option("irf")}; if`;
}

export const FIT_MESSAGES = {
  "fit-range": (v: FittedRange) => {
    const gating = v.binsPerGate > 1 ? `, in gates of ${v.binsPerGate} bins` : "";
    return `Each curve was fitted from ${percent(v.riseShare)} of its peak on the rise to ${percent(v.tailShare)} on the tail, or as far as it is clear of the noise: typically ${v.fromNs.toPrecision(3)} to ${v.toNs.toPrecision(3)} ns${gating}.`;
  },
  "outlying-pairs-left-out": (v: OfMeasurement<{ pairs: Pair[] }>) =>
    `Pairs of the ${v.measurement} that are unlike all others at their distance were left out: ${listPairs(v.pairs)}. Check their labels and cables, and their fibres' positions.`,
  "grid-error-modelled": (v: OfMeasurement) =>
    `The early light of the ${v.measurement} shows the error of this grid and solver, as a simulation's does. The fit allows for it.`,
  "bulk-poorly-determined": (v: OfMeasurement<{ muspErrorShare: number; fitsShift: boolean }>) => {
    const share = v.muspErrorShare < 1 ? percent(v.muspErrorShare) : "more than all";
    const remedy = v.fitsShift
      ? words`A fitted time offset trades off against μs′, so give ${option("shiftNs")} as a time if it is known, or use pairs at more distances.`
      : words`Check the fibres' positions and ${option("irf")}, or record more light.`;
    return words`The bulk of the ${v.measurement} is hardly determined: the error bar of its μs′ is ${share} of the value. ${remedy}`;
  },
  "shape-misfit": (
    v: OfMeasurement<{ misfitShare: number; worstPairs: Pair[]; hasResponse: boolean }>,
  ) => {
    const remedy = v.hasResponse
      ? words`Check that ${option("irf")} is this instrument's and on the curves' clock, and check the fibres' numbers, positions and units.`
      : words`Measured curves need the instrument response, so give ${option("irf")}; otherwise check the fibres' numbers, positions and units, and the ${option("solver")} of a simulation.`;
    return words`No medium gives the shape of the ${v.measurement}: they are ${percent(v.misfitShare)} off, and worst in ${listPairs(v.worstPairs)}. ${remedy}`;
  },
  "time-offset": (
    v: OfMeasurement<{ offsetNs: number; changeShare: number; hasResponse: boolean }>,
  ) =>
    words`The light of the ${v.measurement} comes ${brief(1000 * Math.abs(v.offsetNs))} ps ${v.offsetNs > 0 ? "later" : "earlier"} than any one medium allows, which changes the coefficients by up to ${percent(v.changeShare)}. ${offsetRemedy(v.offsetNs, v.hasResponse)} there is a time offset, set ${option("shiftNs")} to fit.`,
  "fitted-scattering-implausible": (v: LengthUnit & { muspPerMm: number }) =>
    `The fitted μs′ is ${brief(v.muspPerMm * v.lengthUnitMm)} per ${v.lengthUnit}, but tissue has about ${brief(v.lengthUnitMm)}. Check that the setup's lengths are in ${v.lengthUnit}, and the unit of the curves' times.`,
  "fitted-absorption-high": (v: { muaOverMusp: number }) =>
    `The fitted μa is ${brief(v.muaOverMusp)} times μs′, and the diffusion equation holds only where scattering far outweighs absorption. Take both as rough.`,
} satisfies Catalogue;
