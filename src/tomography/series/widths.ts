// With no response, the curves' widths still say something of μa: the response adds one variance
// to all of them, and that cannot be negative.
import { least, mean, range, sum } from "d3-array";
import type { Workspace } from "../../wasm/workspace.js";
import type { Coefficients } from "../domain/problem.js";
import type { ReducedSeries } from "./changes.js";
import { prepareModelMoments, type SeriesBaseline } from "./model-moments.js";
import { MOMENTS } from "./types.js";

/** The spread of log μa among tissues. */
const TISSUE_SD = 0.5;
/** Detectors' responses, and the tissue under them, make a variance differ by about this share. */
const WIDTH_ERROR = 0.07;
/** In log μa: a coarse search, and a fine one whose windows are placed by the first's result. */
const SEARCHES = [range(-1.5, 1.6, 0.25), range(-0.3, 0.31, 0.025)];

/** The baseline's medium, with the μa near its own that best explains the measured variances. */
export function matchWidths(
  workspace: Workspace,
  { series, pairs, inBaseline }: ReducedSeries,
  baseline: SeriesBaseline,
): readonly Coefficients[] {
  const [meansNs, measured] = [1, 2].map((order) =>
    pairs.map(({ frames }) => mean(inBaseline, (frame) => frames[frame]?.moments[order]) ?? NaN),
  );
  const weights = measured.map((variance) => (WIDTH_ERROR * variance) ** -2);
  return SEARCHES.reduce((parts, steps) => {
    const momentsAt = prepareModelMoments(workspace, series, pairs, meansNs, {
      ...baseline,
      parts,
    });
    const tried = steps.map((step) =>
      parts.map(({ mua, musp }) => ({ mua: mua * Math.exp(step), musp })),
    );
    const chiSquare = (medium: Coefficients[]) => {
      const model = momentsAt(
        medium.map(({ mua }) => mua),
        medium,
      );
      const excess = measured.map((variance, pair) => variance - model[MOMENTS * pair + 2]);
      const ofResponse = Math.max(
        sum(excess, (each, pair) => each * weights[pair]) / sum(weights),
        0,
      );
      const prior = (Math.log(medium[0].mua / baseline.parts[0].mua) / TISSUE_SD) ** 2;
      return prior + sum(excess, (each, pair) => (each - ofResponse) ** 2 * weights[pair]);
    };
    return least(tried, chiSquare) ?? parts;
  }, baseline.parts);
}
