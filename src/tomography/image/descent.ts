import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { Doubles } from "../../wasm/arena.js";
import type { Comparison } from "../measurements/data-term.js";
import type { Experiment } from "../measurements/experiment.js";
import type { Imaging } from "./imaging.js";
import { conjugateGradients } from "./optimisers/conjugate-gradients.js";
import { lbfgs } from "./optimisers/lbfgs.js";
import type { ReconstructOptions } from "./options.js";
import type { Step } from "./results.js";

/** Where an optimiser stopped. */
export interface Descent {
  comparison: Comparison;
  history: Step[];
  converged: boolean;
}

const MOST_AUTOMATIC_STEPS = 200;
const SETTLING_STEPS = 10;
const SETTLED_SHARE = 0.02;
/** A gain of this share of the whole objective only fits noise, and one unit of χ² tells nothing. */
const NEGLIGIBLE = { share: 5e-4, gain: 0.5 };

/** Moves `point` downhill for the steps that the user asked for, or until the image has settled. */
export async function descend(
  experiment: Experiment,
  { objective, data }: Imaging,
  point: Doubles,
  onStep: (step: Step, comparison: Comparison) => void,
): Promise<Descent> {
  const { compute, options } = experiment;
  const optimiser = options.optimizer === "cg" ? conjugateGradients : lbfgs;
  const total = options.iterations ?? MOST_AUTOMATIC_STEPS;
  const history: Step[] = [];
  let comparison!: Comparison;
  let converged = true;
  for await (const evaluation of optimiser(compute.workspace, objective, point)) {
    ({ comparison } = evaluation);
    const { chiSquare } = comparison;
    if (chiSquare === Infinity) throw darkStart(options);
    const iteration = history.length;
    history.push({
      iteration,
      objective: evaluation.value,
      data: chiSquare / 2,
      prior: evaluation.prior,
      reducedChiSquare: chiSquare / data.gates,
    });
    onStep(history[iteration], comparison);
    await compute.pacer.checkpoint({ stage: "reconstructing", done: iteration, total });
    const isSettled = hasSettled(history, options.prior === "none" ? "data" : "prior");
    if (iteration === total) converged = isSettled;
    if (iteration === total || (isSettled && options.iterations === undefined)) break;
  }
  return { comparison, history, converged };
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

/** Whether the latest steps gained little beside the part of the objective that shapes the image. */
function hasSettled(history: readonly Step[], part: "data" | "prior"): boolean {
  const [earlier, now] = [history.at(-1 - SETTLING_STEPS), history[history.length - 1]];
  return (
    earlier !== undefined &&
    earlier.objective - now.objective <
      SETTLED_SHARE * now[part] + NEGLIGIBLE.share * now.objective + NEGLIGIBLE.gain
  );
}
