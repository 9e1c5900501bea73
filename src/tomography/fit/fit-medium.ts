import type { FitRange } from "../image/options.js";
import type { Bulk } from "../image/results.js";
import { DataTerm } from "../measurements/data-term.js";
import type { GatedCurve } from "../measurements/measurement.js";
import { observe, requireEnoughGates } from "../measurements/observations.js";
import type { MeasurementName } from "../messages/measurements.js";
import type { Problem } from "../domain/problem.js";
import { checkFits, type Fits } from "./diagnosis.js";
import { standardErrors } from "./error-bars.js";
import type { BulkFitter, Estimate } from "./least-squares.js";
import { misfitsOf } from "./shape.js";
import { allowForGrid } from "./simulated-curves.js";
import { emptied, findStrays } from "./strays.js";

/** The diffusion equation is poorest for the first light, so a bulk fit starts near the peak. */
export const BULK_RANGE: FitRange = { rise: 0.8, tail: 0.01 };
/** The first light tells most about a wrong clock, and about a grid's error. */
export const WHOLE_CURVE: FitRange = { rise: 0.03, tail: 0.01 };
/** What a homogeneous medium cannot be expected to match in a real one. */
export const UNIFORM_MODEL_ERROR = 0.01;
/** What extrapolating from two grids leaves in the coefficients, as a share. */
const MASK_ERROR = 0.002;

/** Fits one measurement as a homogeneous medium, and refuses it if that cannot be right. */
export async function fitMedium(
  fitter: BulkFitter,
  curves: readonly GatedCurve[],
  range: FitRange,
  subject: MeasurementName,
): Promise<Fits> {
  const freeShift = fitter.experiment.options.shiftNs === "fit";
  let fits = await fitExactly({ fitter, curves, subject }, range, freeShift);
  const strays = await findStrays(fitter, fits.whole, subject);
  if (strays.length > 0)
    fits = await fitExactly({ ...fits, curves: emptied(curves, strays) }, range, freeShift);
  fits = await allowForGrid(fits, freeShift);
  await checkFits(fits);
  return fits;
}

async function fitExactly(
  { fitter, curves, subject }: Pick<Fits, "fitter" | "curves" | "subject">,
  range: FitRange,
  freeShift: boolean,
): Promise<Fits> {
  const { givenShiftNs, apparentShiftNs } = fitter.experiment;
  const data = new DataTerm(observe(curves, range, UNIFORM_MODEL_ERROR));
  requireEnoughGates(data.gates, curves.length, subject);
  const start = await fitter.scan(curves, data, freeShift ? apparentShiftNs : givenShiftNs);
  const chosen = await fitter.settle(data, start, freeShift);
  const wholeData = new DataTerm(observe(curves, WHOLE_CURVE, UNIFORM_MODEL_ERROR));
  const whole = await fitter.descend(wholeData, chosen.trial, freeShift);
  return { subject, curves, fitter, chosen, whole, misfits: misfitsOf(whole) };
}

/** An estimate with its error bars, per unit of the setup's length. */
export function bulkOf(estimate: Estimate, { lengthUnitMm, isBox }: Problem): Bulk {
  const [mua, musp] = [estimate.trial.mua * lengthUnitMm, estimate.trial.musp * lengthUnitMm];
  const [muaError, muspError] = standardErrors(estimate).map((error) => error * lengthUnitMm);
  const least = isBox ? 0 : MASK_ERROR;
  return {
    mua,
    musp,
    muaError: Math.hypot(muaError, least * mua),
    muspError: Math.hypot(muspError, least * musp),
  };
}
