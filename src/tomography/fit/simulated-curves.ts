import type { Fits } from "./diagnosis.js";
import { BulkFitter, type Estimate } from "./least-squares.js";
import { misfitsOf, shapeChiSquare } from "./shape.js";

/** The solver's error is believed to be in the curves only if it leaves this share of the excess χ². */
const MOST_EXCESS_LEFT = 0.15;
const SIGNIFICANT_CHI_SQUARE = 16;
/** Curves whose share of the grid's error is this near to 1 were simulated on that grid, if on any. */
const SAME_GRID = 0.15;
/** That of curves from a grid a little over twice as coarse. */
export const MOST_GRID_SHARE = 5;

/**
 * Curves that were simulated on the setup's own grid carry its error, which the exact model would
 * take for the medium's doing. Returns the fits on that grid, if that is what explains them. Curves
 * from another grid carry a multiple of it, which must not pass for an instrument's error.
 */
export async function allowForGrid(exact: Fits, freeShift: boolean): Promise<Fits> {
  const { experiment } = exact.fitter;
  const { data, comparison, trial } = exact.whole;
  if (comparison.chiSquare - data.noiseChiSquare < SIGNIFICANT_CHI_SQUARE) return exact;
  const fitter = new BulkFitter(experiment, "simulated");
  await fitter.model.adapt(trial);
  const other = onOtherGrid(
    exact.whole,
    exact.fitter.model.curves(trial),
    fitter.model.curves(trial),
  );
  let whole = await fitter.descend(data, trial, freeShift);
  if (whole.comparison.chiSquare < comparison.chiSquare / 2)
    whole = await fitter.settle(data, whole.trial, freeShift);
  if (other && shapeChiSquare(other) + SIGNIFICANT_CHI_SQUARE < shapeChiSquare(whole))
    return { ...exact, misfits: misfitsOf(other) };

  const misfits = misfitsOf(whole);
  if (!explains(exact.whole, whole))
    return misfits.shape < exact.misfits.shape ? { ...exact, misfits } : exact;
  experiment.findings.note("grid-error-modelled", { measurement: exact.subject });
  const chosen = await fitter.settle(exact.chosen.data, whole.trial, freeShift);
  return { ...exact, fitter, whole, misfits, chosen };
}

/** Whether nearly all that one fit leaves is gone from another, in all or in the curves' shapes. */
function explains(before: Estimate, after: Estimate): boolean {
  return [({ comparison }: Estimate) => comparison.chiSquare, shapeChiSquare].some(
    (chiSquareOf) => {
      const gain = chiSquareOf(before) - chiSquareOf(after);
      return (
        gain > SIGNIFICANT_CHI_SQUARE &&
        after.data.excess(chiSquareOf(after)) < MOST_EXCESS_LEFT * gain
      );
    },
  );
}

/** The estimate with the share of the grid's error that suits the shapes best, unless that is none or all. */
function onOtherGrid(
  estimate: Estimate,
  exact: Float64Array,
  onGrid: Float64Array,
): Estimate | undefined {
  const withShare = (share: number) => ({
    ...estimate,
    comparison: estimate.data.compare(
      exact.map((value, i) => value * (onGrid[i] / value) ** share),
    ),
  });
  // χ² is a parabola in the share.
  const [none, half, all] = [0, 0.5, 1].map((share) => shapeChiSquare(withShare(share)));
  const best = (3 * none - 4 * half + all) / (4 * (none - 2 * half + all));
  if (!(best > 0 && best < MOST_GRID_SHARE) || Math.abs(best - 1) < SAME_GRID) return undefined;
  const found = withShare(best);
  // A missing response also spreads the early light, so a large share has to explain all.
  return best < 1 || explains(estimate, found) ? found : undefined;
}
