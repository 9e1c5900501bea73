import { sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { Doubles } from "../../wasm/arena.js";
import type { Experiment } from "./experiment.js";
import type { CurveResiduals, PairWeights } from "./curve-term.js";
import type { Imaging } from "./imaging.js";
import { conjugateGradients } from "./optimisers/conjugate-gradients.js";
import { lbfgs } from "./optimisers/lbfgs.js";
import type { ReconstructOptions } from "./options.js";
import type { Step } from "./results.js";

/** Where an optimiser stopped. */
export interface Descent {
  history: Step[];
  converged: boolean;
}

const MAX_AUTOMATIC_STEPS = 200;
const SETTLING_STEPS = 10;
const SETTLED_SHARE = 0.02;
/** A gain of this share of the whole objective only fits noise, and one unit of χ² tells nothing. */
const NEGLIGIBLE = { share: 5e-4, gain: 0.5 };

/**
 * Moves `point` downhill for the steps that the user asked for, or until the image has settled.
 * Every pair is trusted at first, since a strong feature looks like a fault until it is imaged.
 */
export async function descend(
  { compute, options }: Pick<Experiment, "compute" | "options">,
  imaging: Imaging,
  point: Doubles,
  onStep: (step: Step, comparison: CurveResiduals) => void,
): Promise<Descent> {
  const { workspace, pacer } = compute;
  const { objective, data } = imaging;
  const optimiser = options.optimizer === "cg" ? conjugateGradients : lbfgs;
  const total = options.iterations ?? MAX_AUTOMATIC_STEPS;
  const history: Step[] = [];
  let converged = true;

  /** Steps under the present trust in the pairs. It returns a better one, once that gains more. */
  const run = async (): Promise<PairWeights | undefined> => {
    const first = Math.max(history.length - 1, 0);
    let iteration = first - 1;
    for await (const { value, prior, comparison } of optimiser(workspace, objective, point)) {
      if (comparison.loss === Infinity) throw darkStart(options);
      const reducedChiSquare = sum(comparison.chiSquares) / sum(data.gates);
      const step = { objective: value, data: comparison.loss / 2, prior, reducedChiSquare };
      const isNew = ++iteration === history.length;
      history[iteration] = { iteration, ...step };
      if (isNew) onStep(history[iteration], comparison);
      await pacer.checkpoint({ stage: "reconstructing", done: iteration, total });

      const earlier = iteration - SETTLING_STEPS;
      const gain = earlier >= first ? history[earlier].objective - value : Infinity;
      const negligible = negligibleGain(step, options.prior === "none" ? "data" : "prior");
      if (iteration === total) {
        converged = gain < negligible;
        return undefined;
      }
      if (gain === Infinity) continue;
      const trust = imaging.likeliestTrust(comparison);
      const trustGain = step.data - data.lossUnder(trust, comparison) / 2;
      if (trustGain > Math.max(gain, negligible)) return trust;
      if (gain < negligible && options.iterations === undefined) break;
    }
    return undefined;
  };
  for (let trust; (trust = await workspace.scopeAsync(run));) imaging.adopt(trust);
  return { history, converged };
}

function darkStart({ start }: ReconstructOptions): LumitauError {
  const remedy =
    start === "guess"
      ? words`Give a nearer medium, or ${option("start")} from the bulk.`
      : words`Raise the shares in ${option("fitRange")}.`;
  return new LumitauError(
    "no-convergence",
    words`The starting medium lets no light reach some of the fitted gates. ${remedy}`,
  );
}

/** A gain that is small beside the part of the objective that shapes the image. */
function negligibleGain(step: Omit<Step, "iteration">, part: "data" | "prior"): number {
  return SETTLED_SHARE * step[part] + NEGLIGIBLE.share * step.objective + NEGLIGIBLE.gain;
}
