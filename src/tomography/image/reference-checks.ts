import type { Coefficients } from "../domain/problem.js";
import type { TomographyFindings } from "../findings.js";
import type { MediumFit } from "../fit/fit-medium.js";
import type { GatedCurves } from "../measurements/measurement.js";
import type { LengthUnit } from "../setup/wording.js";
import { UNIFORM_MODEL_ERROR } from "./calibration.js";

/** Inclusions seldom change the apparent bulk by more than these factors. */
const SAME_MEDIUM = { mua: 1.5, musp: 1.12 };
/** In `distanceBetween`: a medium that is given this far from the fitted one is in doubt, or is wrong. */
const CONTRADICTION = { doubtful: 2, gross: 8 };
/** Past this, the user is told that the model's error has cost the image detail. */
export const NOTABLE_MODEL_ERROR = 0.03;

/** Whether the curves are the reference itself, but for each one's scale. */
export function areIdentical(own: GatedCurves, reference: GatedCurves): boolean {
  return own.curves.every(({ values, peakGate }, row) => {
    const other = reference.curves[row].values;
    return !values.some(
      (value, gate) => Math.abs(value / values[peakGate] - other[gate] / other[peakGate]) > 1e-9,
    );
  });
}

export function refuseIfSwapped(
  own: MediumFit,
  reference: MediumFit,
  findings: TomographyFindings,
): void {
  const misfitShare = reference.leftover.share;
  if (misfitShare > UNIFORM_MODEL_ERROR && own.leftover.rms < misfitShare / 3) {
    findings.refuse("reference-swapped", { misfitShare });
  }
}

/** Below 1, two bulk fits may be of the same background. */
export function distanceBetween(a: Coefficients, b: Coefficients): number {
  const along = (key: "mua" | "musp") =>
    Math.abs(Math.log(a[key] / b[key])) / Math.log(SAME_MEDIUM[key]);
  return Math.max(along("mua"), along("musp"));
}

const perMm = ({ mua, musp }: Coefficients) => ({ muaPerMm: mua, muspPerMm: musp });

/** The reference's coefficients per mm, from those that the user gave in the setup's unit. */
export function knownMedium(
  given: Coefficients,
  fitted: Coefficients,
  unit: LengthUnit,
  findings: TomographyFindings,
): Coefficients {
  const known = { mua: given.mua / unit.lengthUnitMm, musp: given.musp / unit.lengthUnitMm };
  const distance = distanceBetween(known, fitted);
  const values = { given: perMm(known), fitted: perMm(fitted), ...unit };
  if (distance > CONTRADICTION.gross) findings.refuse("reference-medium-contradicted", values);
  else if (distance > CONTRADICTION.doubtful)
    findings.warn("reference-medium-contradicted", values);
  return known;
}

export function tellOfOtherMedium(
  media: { own: Coefficients; reference: Coefficients; uncancelled: number },
  unit: LengthUnit,
  findings: TomographyFindings,
): void {
  const values = { curves: perMm(media.own), reference: perMm(media.reference), ...unit };
  if (media.uncancelled > NOTABLE_MODEL_ERROR) findings.refuse("reference-unsuitable", values);
  else findings.note("reference-medium-differs", values);
}
