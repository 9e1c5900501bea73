import { withCompute } from "../../workers/compute.js";
import type { Curves } from "../curves/types.js";
import { TomographyFindings } from "../findings.js";
import { checkFitOptions } from "../image/check-options.js";
import type { FitOptions } from "../image/options.js";
import type { BulkFit } from "../image/results.js";
import { prepareExperiment } from "../measurements/experiment.js";
import type { Setup } from "../setup/types.js";
import { describeCurves, describeSettings } from "./curve-fits.js";
import { BULK_RANGE, bulkOf, fitMedium } from "./fit-medium.js";
import { warnOfCoarseGrid } from "../domain/plausibility.js";
import { BulkFitter } from "./least-squares.js";

/**
 * Fits one μa and one μs′ to time-of-flight curves, with error bars. Each curve's amplitude is
 * free, and the result does not depend on the coefficients in the setup.
 *
 * @example
 * const { bulk, warnings } = await fitBulk(setup, curves, { irf });
 * console.log(`μa = ${bulk.mua} ± ${bulk.muaError} per ${setup.units.length}`);
 */
export async function fitBulk(
  setup: Setup,
  curves: Curves,
  options: FitOptions = {},
): Promise<BulkFit> {
  checkFitOptions(options);
  return withCompute(options, async (compute) => {
    const findings = new TomographyFindings(options.force);
    const experiment = prepareExperiment(compute, findings, setup, curves, {
      ...options,
      reference: undefined,
    });

    const range = options.fitRange ?? BULK_RANGE;
    const { chosen: estimate, fitter } = await fitMedium(
      new BulkFitter(experiment),
      experiment.subject.curves,
      range,
      "curves",
    );
    const { trial, data, comparison } = estimate;
    const { problem, pairs } = experiment;
    if (fitter.model.hasGrid) warnOfCoarseGrid(problem, pairs, trial, findings);
    const described = describeCurves(experiment, fitter.model, trial, {
      weights: data.weights,
      residuals: comparison.residuals,
    });
    return {
      bulk: bulkOf(estimate, problem),
      shiftNs: trial.shiftNs,
      ...described,
      misfit: data.misfit(comparison),
      settings: describeSettings(experiment, range, described.pairs),
      ...findings.remarks(),
    };
  });
}
