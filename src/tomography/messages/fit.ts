// What is said of a fit of uniform media.
import type { Catalogue } from "../../core/findings.js";
import { option, words, type Message } from "../../core/message.js";
import { significant } from "../../core/numbers.js";
import { percent } from "../../core/wording.js";
import type { Pair } from "../curves/types.js";
import type { Walls } from "../setup/types.js";
import { brief, listPairs, type LengthUnit } from "../setup/wording.js";
import type { OfMeasurement } from "./measurements.js";

export interface FittedRange {
  riseShare: number;
  tailShare: number;
  fromNs: number;
  toNs: number;
  binsPerGate: number;
}

/** What would explain a misfit. `pairs`: each curve suits a uniform medium, but not the same one. */
export type Cause = "response" | "layers" | "walls" | "pairs";

export interface CurvesMisfit {
  misfitShare: number;
  causes: Cause[];
  worstPairs: Pair[];
  hasResponse: boolean;
  hasLayers: boolean;
  isGross: boolean;
}

const NEEDS_RESPONSE = words`Measured curves need the instrument response, so give ${option("irf")}.`;

const responseAdvice = (hasResponse: boolean) =>
  hasResponse
    ? words`Check that ${option("irf")} is this instrument's response, and not a curve through a medium.`
    : NEEDS_RESPONSE;

const GEOMETRY =
  "Check the setup or the distances: the shape, and the fibres' numbers, order, positions and units.";

const THICKNESS = words`Check the top layer's thickness, ${option("layersMm")}, and its unit.`;

function wordCause(cause: Cause, hasResponse: boolean): Message {
  switch (cause) {
    case "response":
      return words`A pulse of another width would explain it. ${responseAdvice(hasResponse)}`;
    case "layers":
      return words`Two layers would explain it: give the top one's thickness as ${option("layersMm")}.`;
    case "walls":
      return "The other choice of the setup's domain.walls would explain it.";
    case "pairs":
      return `The pairs disagree, so either the medium is not uniform or its geometry is another. ${GEOMETRY}`;
  }
}

const picoseconds = (ns: number) => `${brief(1000 * Math.abs(ns))} ps`;
const change = (share: number) => `${share < 0 ? "−" : "+"}${percent(Math.abs(share))}`;

export const FIT_MESSAGES = {
  "transmission-needs-thickness": () =>
    words`${option("transmission")} needs the slab's ${option("thicknessMm")}.`,
  "distances-unmatched": (v: { distances: number; curves: number }) =>
    words`${option("distancesMm")} has ${v.distances} lengths, but there ${v.curves === 1 ? "is 1 curve" : `are ${v.curves} curves`}. Give one for each, in the order of the columns.`,
  "layers-unsuited": () =>
    words`${option("layersMm")} needs every fibre on the top of a half space, or of a slab that is thicker than that layer. A setup must be a 3D box with open walls and its fibres at the lowest z; for any other, give the layers as regions.`,
  "walls-chosen": (v: { walls: Walls }) =>
    `The setup does not give domain.walls, and the curves clearly fit ${v.walls} ones: the medium ${v.walls === "open" ? "goes on past" : "ends at"} the faces that carry no fibre.`,
  "walls-unknown": (v: { muaChange: number; muspChange: number }) =>
    `The setup does not say whether the medium ends at the box's faces that carry no fibre, and the curves cannot tell. Open walls would change μa by ${change(v.muaChange)} and μs′ by ${change(v.muspChange)}. Set domain.walls to closed if the box is the whole medium, or to open if it is a window into a larger one.`,
  "fit-range": (v: FittedRange) => {
    const gating = v.binsPerGate > 1 ? `, in gates of ${v.binsPerGate} bins` : "";
    return `Each curve was fitted from ${percent(v.riseShare)} of its peak on the rise to ${percent(v.tailShare)} on the tail: typically ${v.fromNs.toPrecision(3)} to ${v.toNs.toPrecision(3)} ns${gating}.`;
  },
  "background-fitted": (v: OfMeasurement<{ shareOfPeak: number }>) =>
    `A constant background, typically ${percent(v.shareOfPeak)} of the peak, was fitted to the ${v.measurement}.`,
  "leak-fitted": (v: OfMeasurement<{ share: number }>) =>
    `Light that reached the detector without entering the medium, typically ${percent(v.share)} of that which did, was fitted to the ${v.measurement}.`,
  "outlying-pairs-left-out": (v: OfMeasurement<{ pairs: Pair[] }>) =>
    `Pairs of the ${v.measurement} that fit far worse than the rest were left out${v.measurement === "reference" ? " of its bulk fit, but still calibrate the curves" : ""}: ${listPairs(v.pairs)}. Check their labels and cables, and their fibres' positions.`,
  "bulk-poorly-determined": (
    v: OfMeasurement<{
      coefficient: "mua" | "musp";
      part?: number;
      errorShare: number;
      fitsShift: boolean;
    }>,
  ) => {
    const name = `${v.coefficient === "mua" ? "μa" : "μs′"}${v.part ? ` of layer ${v.part}` : ""}`;
    const share = v.errorShare < 1 ? percent(v.errorShare) : "more than all";
    const remedy = v.fitsShift
      ? words`A fitted time offset trades off against μs′, so give ${option("shiftNs")} as a time if it is known, or use pairs at more distances.`
      : "Record more light, for longer, or at more distances.";
    return words`The ${name} is hardly determined by the ${v.measurement}: its error bar is ${share} of its value. ${remedy}`;
  },
  "curves-misfit": (v: OfMeasurement<CurvesMisfit>) => {
    const worst = v.worstPairs.length > 0 ? `, and most in ${listPairs(v.worstPairs)}` : "";
    const outcome = v.isGross
      ? ""
      : " The coefficients are apparent ones, and their error bars are widened.";
    const causes = v.causes.map((cause) => wordCause(cause, v.hasResponse));
    const remedies = causes.length > 0 ? causes : [responseAdvice(v.hasResponse), GEOMETRY];
    if (v.hasLayers) remedies.unshift(THICKNESS);
    return remedies.reduce<Message>(
      (text, remedy) => words`${text} ${remedy}`,
      `The model misses the ${v.measurement} by ${percent(v.misfitShare)} beyond the noise${worst}.${outcome}`,
    );
  },
  "response-missing": (v: OfMeasurement<{ offsetNs: number; pulseSdNs: number }>) =>
    words`The pulse behind the ${v.measurement} is not an instant at time 0: it fits as one at ${brief(1000 * v.offsetNs)} ps that is ${picoseconds(2.355 * v.pulseSdNs)} wide. ${NEEDS_RESPONSE}`,
  "response-assumed": () =>
    words`The pulse is taken to be an instant at time 0, as in a simulation, and a few curves cannot show that it was. ${NEEDS_RESPONSE} For simulated ones, a ${option("shiftNs")} of 0 confirms it.`,
  "curves-reversed": (v: OfMeasurement) =>
    `The light of the ${v.measurement} rises slowly and falls fast, as if time ran backwards. A counter in reversed start-stop mode records so: turn the order of the bins round, in the response too.`,
  "distances-disordered": (v: OfMeasurement) =>
    `The light of the ${v.measurement} peaks sooner in the farthest pair than in the nearest. Check that the distances, or the setup's fibres, are in the order of the columns.`,
  "curves-like-response": (v: OfMeasurement) =>
    words`Most of the light of the ${v.measurement} has the response's own shape, as if it had crossed no medium. ${responseAdvice(true)}`,
  "time-offset": (
    v: OfMeasurement<{
      offsetNs: number;
      fittedNs: number;
      isGiven: boolean;
      hasResponse: boolean;
    }>,
  ) => {
    const remedy = v.isGiven
      ? words`Check ${option("shiftNs")}, which would be ${brief(1000 * v.fittedNs)} ps.`
      : v.hasResponse
        ? words`Check that ${option("irf")} is this instrument's and was measured on the same clock, or give ${option("shiftNs")}.`
        : words`Check ${option("binTimes")}, or give ${option("irf")} or ${option("shiftNs")}.`;
    return words`The light of the ${v.measurement} fits best as ${picoseconds(v.offsetNs)} ${v.offsetNs > 0 ? "later" : "earlier"} than the clock says. ${remedy} If the clock is right, the coefficients are wrong: a wrong distance or thickness looks the same, and so does a response that is cut short or coarsely binned.`;
  },
  "fitted-scattering-implausible": (
    v: OfMeasurement<LengthUnit & { muspPerMm: number; hasResponse: boolean }>,
  ) =>
    words`The μs′ of the ${v.measurement} fits as ${brief(v.muspPerMm * v.lengthUnitMm)} per ${v.lengthUnit}, but tissue has about ${brief(v.lengthUnitMm)}. Check the unit of the lengths (mm or cm), that of the curves' times (ps or ns), and the fibres' numbers. ${responseAdvice(v.hasResponse)}`,
  "fitted-absorption-high": (v: { muaOverMusp: number }) =>
    `The fitted μa is ${brief(v.muaOverMusp)} times μs′, and the diffusion equation holds only where scattering far outweighs absorption. Take both as rough.`,
  "diffusion-fails": (v: OfMeasurement<{ scatteringLengths: number; hasResponse: boolean }>) =>
    words`Diffusion theory fails for the ${v.measurement}: at its peak the light has come only ${significant(v.scatteringLengths, 2)} times 1/μs′, which is too few for it to be diffuse. Use a longer distance. If the medium should scatter more, check the fibres' numbers, and the units of length and time. ${responseAdvice(v.hasResponse)}`,
} satisfies Catalogue;
