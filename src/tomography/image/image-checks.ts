import { sort, sum } from "d3-array";
import { judge, measureMisfit } from "../../fitting/misfit.js";
import type { Experiment } from "./experiment.js";
import type { Misfit } from "../fit/results.js";
import { rowOf } from "../measurements/gates.js";
import type { CurveResiduals, CurveTerm } from "./curve-term.js";
import { MIN_NOISE } from "./detection.js";
import type { FormedImage } from "./image.js";
import { levelOf } from "./maps.js";
import { distrustedRows } from "./trust.js";

type Context = Pick<Experiment, "findings" | "options" | "pairs">;

const WORST_PAIRS = 3;
/** The medium under a fibre has changed if it differs from the map's level by this factor. */
const CHANGED_FACTOR = 1.5;

/** Tells of what an image leaves unexplained. It returns that, and the weights of the pairs that count. */
export function judgeImage(
  context: Context,
  image: FormedImage,
): { weights: Float64Array; misfit: Misfit } {
  const { findings, options, pairs } = context;
  const { data, comparison, history, converged } = image;
  const distrusted = distrustedRows(data);
  const rows = data.rows.filter((p) => data.gates[p] > 0 && !distrusted.includes(p));
  if (distrusted.length > 0) {
    findings.warn("unexplained-pairs-left-out", { pairs: distrusted.map((p) => pairs[p]) });
  }
  const { jitterNs } = data.trust;
  if (jitterNs > 0) findings.note("jitter-fitted", { jitterNs });
  if (!converged && options.iterations === undefined) {
    findings.warn("image-not-converged", { iterations: history.length - 1 });
  }
  if (!options.reference) refuseIfImitating(context, image, rows);
  // An image that was cut short has not shown what it can explain.
  if (converged || options.iterations === undefined) judgeImageMisfit(context, image, rows);

  const weights = data.weights.slice();
  for (const p of distrusted) rowOf(weights, data.observations.gateCount, p).fill(0);
  const [chiSquare, gates] = [comparison.chiSquares, data.gates].map((all) =>
    sum(rows, (p) => all[p]),
  );
  const relativeRms = Math.sqrt(chiSquare / sum(weights));
  return { weights, misfit: { reducedChiSquare: chiSquare / gates, relativeRms, gates } };
}

function judgeImageMisfit(
  { findings, options, pairs }: Context,
  { data, comparison }: FormedImage,
  rows: readonly number[],
): void {
  const { unknowns = "both" } = options;
  const share = misfitShare(data, comparison, rows);
  const verdict = judge({ share });
  const worst = sort(rows, (p) => -comparison.chiSquares[p]).slice(0, WORST_PAIRS);
  const values = { misfitShare: share, worstPairs: worst.map((p) => pairs[p]) };
  if (verdict === "gross") findings.refuse("image-misfit-gross", values);
  // The model's error that the weights allow for has been told of.
  else if (share <= data.observations.floor) return;
  // One coefficient imitates most of what the other does, so a small misfit is all that shows.
  else if (unknowns !== "both") findings.warn("constrained-image-misfit", { unknowns });
  else if (verdict === "doubtful") findings.warn("image-misfit", values);
}

/**
 * An image can explain even a wrong shape's curves to their noise, by walls of absorber that join
 * the fibres. So it excuses a gross misfit of the bulk only if it leaves most fibres' places alone.
 */
function refuseIfImitating(
  { findings }: Context,
  { data, uniform, underFibres, maps }: FormedImage,
  rows: readonly number[],
): void {
  const share = misfitShare(data, uniform, rows);
  if (judge({ share }) !== "gross") return;
  const levels = { mua: levelOf(maps.mua).level, musp: levelOf(maps.musp).level };
  const changedFibres = sum(underFibres, (medium) =>
    Number(
      (["mua", "musp"] as const).some(
        (key) => Math.abs(Math.log(medium[key] / levels[key])) > Math.log(CHANGED_FACTOR),
      ),
    ),
  );
  const fibres = underFibres.length;
  if (changedFibres > fibres / 2)
    findings.refuse("image-imitates-setup", { misfitShare: share, changedFibres, fibres });
}

/** The misfit beyond the noise alone. The model's error, which the weights allow for, is misfit too. */
function misfitShare(data: CurveTerm, comparison: CurveResiduals, rows: readonly number[]): number {
  const { gateCount, variances } = data.observations;
  const residuals: number[] = [];
  let signalPower = 0;
  for (const p of rows) {
    for (let i = p * gateCount; i < (p + 1) * gateCount; i++) {
      const weight = 1 / (variances[i] + MIN_NOISE ** 2);
      if (weight > 0) residuals.push(comparison.residuals[i] * Math.sqrt(weight));
      signalPower += weight || 0;
    }
  }
  return measureMisfit({ residuals, signalPower, freedom: residuals.length - rows.length }).share;
}
