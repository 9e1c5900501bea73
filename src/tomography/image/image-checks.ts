import { max, median, range } from "d3-array";
import { worstPairs } from "../fit/shape.js";
import type { Experiment } from "../measurements/experiment.js";
import type { FormedImage } from "./image.js";

const NOTABLE_MISFIT = 0.015;
/** A pair stands out at this many times the others' misfit. */
const OUTLYING_PAIR = 3.5;
/** A faulty pair bends the image, which leaves its neighbours up to this share of its misfit. */
const NEIGHBOURS_SHARE = 1 / 3;

/** The rows of the pairs that an image explains far worse than the rest. */
export function outlyingRows({ data, comparison }: FormedImage): number[] {
  const misfits = data.rmsByCurve(comparison);
  const limit = Math.max(
    OUTLYING_PAIR * Math.max(median(misfits) ?? 0, 1),
    NEIGHBOURS_SHARE * (max(misfits) ?? 0),
  );
  return range(misfits.length).filter((row) => misfits[row] >= limit);
}

/** Warns of an image that has not settled, or that leaves more than noise. */
export function warnOfPoorImage(
  { findings, options, pairs }: Experiment,
  image: FormedImage,
): void {
  const { data, comparison, history, converged } = image;
  if (!converged && options.iterations === undefined) {
    findings.warn("image-not-converged", { iterations: history.length - 1 });
  }
  if (!converged && options.iterations !== undefined) return;
  const { unknowns = "both" } = options;
  // One coefficient imitates most of what the other does, so a small misfit is all that shows.
  const isPoor =
    data.excessRms(comparison.chiSquare) >
    (unknowns === "both"
      ? Math.max(NOTABLE_MISFIT, 2 * data.observations.floor)
      : data.observations.floor);
  if (!isPoor && outlyingRows(image).length === 0) return;
  if (unknowns !== "both") findings.warn("constrained-image-misfit", { unknowns });
  else findings.warn("image-misfit", { worstPairs: worstPairs(pairs, data, comparison) });
}
