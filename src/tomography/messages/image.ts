// What is said of a reconstruction and its reference.
import type { Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { percent } from "../../core/wording.js";
import type { Pair } from "../curves/types.js";
import { brief, listPairs, type LengthUnit } from "../setup/wording.js";

export interface MediumValues {
  muaPerMm: number;
  muspPerMm: number;
}

type TwoMedia = LengthUnit & { curves: MediumValues; reference: MediumValues };

const POOR_IMAGE =
  "The image does not explain the curves within their noise, so it may show artefacts.";

function wordMedium({ lengthUnit, lengthUnitMm }: LengthUnit, medium: MediumValues): string {
  const [mua, musp] = [medium.muaPerMm, medium.muspPerMm].map((perMm) =>
    brief(perMm * lengthUnitMm),
  );
  return `μa ${mua} and μs′ ${musp} per ${lengthUnit}`;
}

const mismatch = (v: TwoMedia) =>
  words`The curves do not match their ${option("reference")}: their bulk has ${wordMedium(v, v.curves)}, and the reference ${wordMedium(v, v.reference)}.`;

export const IMAGE_MESSAGES = {
  "model-error-high": (v: { misfitShare: number }) =>
    words`The curves' shapes are ${percent(v.misfitShare)} from those of any homogeneous medium, as a real instrument's are, so the image shows only what stands well above that. A ${option("reference")} would cancel most of it.`,
  "reference-swapped": (v: { misfitShare: number }) =>
    words`The ${option("reference")} is ${percent(v.misfitShare)} from any homogeneous medium, and the curves are far nearer to one. Check that the two are not swapped.`,
  "reference-identical": () =>
    words`The curves are their own ${option("reference")}, so the image would be flat whatever they hold. Give the same probe's curves on a uniform medium, or leave it out.`,
  "reference-medium-contradicted": (
    v: LengthUnit & { given: MediumValues; fitted: MediumValues },
  ) =>
    words`${option("referenceMedium")} is ${wordMedium(v, v.given)}, but the reference's curves fit ${wordMedium(v, v.fitted)}. Check its order and unit, or leave it out.`,
  "reference-unsuitable": (v: TwoMedia) =>
    words`${mismatch(v)} The instrument's error would not cancel and would show as structure, so use a reference of the same background, recorded in the same session.`,
  "reference-medium-differs": (v: TwoMedia) =>
    words`${mismatch(v)} The image starts from the curves' own.`,
  "unexplained-pairs-left-out": (v: { pairs: Pair[] }) =>
    `Pairs that no image explains together with the rest were all but left out: ${listPairs(v.pairs)}. Check their labels, and that their fibres did not move.`,
  "image-time-offset": (v: { offsetNs: number }) =>
    words`The curves fit best with a time offset of ${brief(1000 * v.offsetNs)} ps. The maps allow for it roughly, and the bulk does not. Check that ${option("irf")} was measured on the same clock, check ${option("binTimes")}, or set ${option("shiftNs")} to fit.`,
  "drift-fitted": (v: { driftNs: number }) =>
    `The curves' clock reads ${brief(1000 * Math.abs(v.driftNs))} ps ${v.driftNs > 0 ? "later" : "earlier"} than the reference's, and the fit allows for it.`,
  "jitter-fitted": (v: { jitterNs: number }) =>
    `The curves' time offsets scatter by about ${brief(1000 * v.jitterNs)} ps, and the fit allows for it.`,
  "image-not-converged": (v: { iterations: number }) =>
    words`The image was still changing after ${v.iterations} steps. Give more ${option("iterations")}.`,
  "image-misfit": (v: { misfitShare: number; worstPairs: Pair[] }) =>
    `${POOR_IMAGE} It is ${percent(v.misfitShare)} off. The worst pairs are ${listPairs(v.worstPairs)}: check those channels, and that no fibre moved.`,
  "image-misfit-gross": (v: { misfitShare: number; worstPairs: Pair[] }) =>
    words`No image explains the curves: the best is ${percent(v.misfitShare)} off, and worst in ${listPairs(v.worstPairs)}. Check that the setup has this object's shape, its fibres' numbers and positions, and its units, and that ${option("irf")} is this instrument's.`,
  "image-imitates-setup": (v: { misfitShare: number; changedFibres: number; fibres: number }) =>
    words`The curves do not fit this setup. They are ${percent(v.misfitShare)} from those of a homogeneous medium, and an image explains that only by changing the medium under ${v.changedFibres} of the ${v.fibres} fibres. Check that the setup has this object's shape and size, and its fibres' numbers and positions, or give a ${option("reference")}.`,
  "constrained-image-misfit": (v: { unknowns: "mua" | "musp" }) =>
    words`${POOR_IMAGE} ${v.unknowns === "mua" ? "μs′" : "μa"} may not be the same everywhere: set ${option("unknowns")} to both.`,
} satisfies Catalogue;
