import type { Experiment } from "../measurements/experiment.js";
import type { GatedCurve } from "../measurements/measurement.js";
import type { MeasurementName } from "../messages/measurements.js";
import { MOST_MUA_OVER_MUSP } from "../domain/plausibility.js";
import { unitOf } from "../setup/wording.js";
import { standardErrors } from "./error-bars.js";
import type { Trial } from "../models/homogeneous-model.js";
import type { BulkFitter, Estimate } from "./least-squares.js";
import { worstPairs, type Misfits } from "./shape.js";

/** One measurement's homogeneous fits, over the chosen range and over the whole of each curve. */
export interface Fits {
  subject: MeasurementName;
  /** With nothing in the rows of strays. */
  curves: readonly GatedCurve[];
  fitter: BulkFitter;
  chosen: Estimate;
  whole: Estimate;
  /** Of the whole curves, with or without the grid's error, whichever is less. */
  misfits: Misfits;
}

/** A real instrument leaves about 2% unexplained. */
const MOST_UNEXPLAINED = { withResponse: 0.08, without: 0.04 };
/** No inclusion leaves curves this far from any homogeneous shape. */
const MOST_SHAPE_MISFIT = 0.15;
/** The clock is blamed only if freeing it leaves this share of a significant excess χ². */
const CLOCK = { mostLeft: 0.2, leastGain: 25 };
/** By how much a wrong clock must change a coefficient. */
const CHANGE = { toWarn: 0.03, toRefuse: 0.2, toRefuseWithResponse: 0.4 };
const USUAL_MUSP_PER_MM = { least: 0.1, most: 8 };
/** Inclusions leave the pairs in less disagreement than this share. */
const MOST_MUSP_ERROR = 0.3;

/** Refuses a fit that cannot be right, or warns of one that may not be, with the likely cause. */
export async function checkFits(fits: Fits): Promise<void> {
  const { experiment } = fits.fitter;
  const { shape, unexplained } = fits.misfits;
  const isMisshapen =
    shape > MOST_SHAPE_MISFIT ||
    unexplained > MOST_UNEXPLAINED[experiment.response ? "withResponse" : "without"];
  if (isMisshapen && !experiment.response) return refuseShape(fits, shape);
  await checkClock(fits);
  if (isMisshapen) refuseShape(fits, shape);
  warnOfOddFit(experiment, fits.chosen.trial);
  warnOfLooseFit(fits);
}

function warnOfLooseFit({ subject, chosen, fitter: { experiment } }: Fits): void {
  const looseness = standardErrors(chosen)[1] / chosen.trial.musp;
  if (looseness < MOST_MUSP_ERROR) return;
  experiment.findings.warn("bulk-poorly-determined", {
    measurement: subject,
    muspErrorShare: looseness,
    fitsShift: experiment.options.shiftNs === "fit",
  });
}

function refuseShape({ subject, fitter: { experiment }, whole }: Fits, misfit: number): void {
  experiment.findings.refuse("shape-misfit", {
    measurement: subject,
    misfitShare: misfit,
    worstPairs: worstPairs(experiment.pairs, whole.data, whole.comparison),
    hasResponse: experiment.response !== undefined,
  });
}

/** A wrong clock passes for another μs′, but then the curves fit far better with the clock free. */
async function checkClock({ subject, curves, fitter, chosen }: Fits): Promise<void> {
  const { options, response, findings, apparentShiftNs, givenShiftNs } = fitter.experiment;
  const { data, comparison, trial } = chosen;
  if (options.shiftNs === "fit" || data.excess(comparison.chiSquare) < CLOCK.leastGain) return;
  const free = await fitter.descend(data, await fitter.scan(curves, data, apparentShiftNs), true);
  const gain = comparison.chiSquare - free.comparison.chiSquare;
  const change = Math.max(
    ...(["mua", "musp"] as const).map((key) => Math.abs(Math.log(trial[key] / free.trial[key]))),
  );
  const isBlamed =
    gain > CLOCK.leastGain && data.excess(free.comparison.chiSquare) < CLOCK.mostLeft * gain;
  if (!isBlamed || change < CHANGE.toWarn) return;
  const lateNs = free.trial.shiftNs - givenShiftNs;
  const values = {
    measurement: subject,
    offsetNs: lateNs,
    changeShare: Math.expm1(change),
    hasResponse: response !== undefined,
  };
  const isGross = change > (response || lateNs < 0 ? CHANGE.toRefuseWithResponse : CHANGE.toRefuse);
  if (isGross) findings.refuse("time-offset", values);
  else findings.warn("time-offset", values);
}

function warnOfOddFit({ problem, findings }: Experiment, { mua, musp }: Trial): void {
  if (musp < USUAL_MUSP_PER_MM.least || musp > USUAL_MUSP_PER_MM.most) {
    findings.warn("fitted-scattering-implausible", { muspPerMm: musp, ...unitOf(problem) });
  }
  if (mua > MOST_MUA_OVER_MUSP * musp) {
    findings.warn("fitted-absorption-high", { muaOverMusp: mua / musp });
  }
}
