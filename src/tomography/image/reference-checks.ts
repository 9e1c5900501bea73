import type { Fits } from "../fit/diagnosis.js";
import { UNIFORM_MODEL_ERROR, WHOLE_CURVE } from "../fit/fit-medium.js";
import type { Estimate } from "../fit/least-squares.js";
import { DataTerm } from "../measurements/data-term.js";
import type { Experiment } from "../measurements/experiment.js";
import { observe } from "../measurements/observations.js";
import type { Coefficients } from "../domain/problem.js";
import { unitOf } from "../setup/wording.js";

/** Inclusions seldom change the apparent bulk by more than these factors. */
const SAME_MEDIUM = { mua: 1.5, musp: 1.12 };
/** Past this, the user is told that the model's error has cost the image detail. */
export const NOTABLE_MODEL_ERROR = 0.03;

export async function refuseIfSwapped({ fitter, whole }: Fits): Promise<void> {
  const { subject, findings } = fitter.experiment;
  const misfitOf = ({ data, comparison }: Estimate) => data.excessRms(comparison.chiSquare);
  if (misfitOf(whole) < UNIFORM_MODEL_ERROR) return;
  const data = new DataTerm(observe(subject.curves, WHOLE_CURVE, UNIFORM_MODEL_ERROR));
  if (misfitOf(await fitter.descend(data, whole.trial, true)) > misfitOf(whole) / 3) return;
  findings.refuse("reference-swapped", { misfitShare: misfitOf(whole) });
}

/** Below 1, two bulk fits may be of the same background. */
export function distanceBetween(a: Coefficients, b: Coefficients): number {
  const along = (key: "mua" | "musp") =>
    Math.abs(Math.log(a[key] / b[key])) / Math.log(SAME_MEDIUM[key]);
  return Math.max(along("mua"), along("musp"));
}

const perMm = ({ mua, musp }: Coefficients) => ({ muaPerMm: mua, muspPerMm: musp });

/** The reference's coefficients per mm, if the user gave them. */
export function knownMedium(
  experiment: Experiment,
  fitted: Coefficients,
): Coefficients | undefined {
  const { options, problem, findings } = experiment;
  if (!options.referenceMedium) return undefined;
  const { mua, musp } = options.referenceMedium;
  const known = { mua: mua / problem.lengthUnitMm, musp: musp / problem.lengthUnitMm };
  if (distanceBetween(known, fitted) > 2) {
    findings.warn("reference-medium-contradicted", {
      given: perMm(known),
      fitted: perMm(fitted),
      ...unitOf(problem),
    });
  }
  return known;
}

export function tellOfOtherMedium(
  { findings, problem }: Experiment,
  own: Coefficients,
  reference: Coefficients,
  uncancelled: number,
): void {
  const media = { curves: perMm(own), reference: perMm(reference), ...unitOf(problem) };
  if (uncancelled > NOTABLE_MODEL_ERROR) findings.refuse("reference-unsuitable", media);
  else findings.note("reference-medium-differs", media);
}
