// What all pixels or points share: the instrument and, if there are several, the lifetimes. It is
// fitted to a few pools of like decays, and averaged over what the data leave open.
import { least, min, range, sort, sum } from "d3-array";
import { weigh, type Weighted } from "../../fitting/evidence.js";
import { Basis, dot, varianceOfSum, type Values } from "../../fitting/linear.js";
import { groupAlike, merge, type FrameSums } from "../frames/groups.js";
import { assess, Linearised, type Assessed, type Change } from "./errors.js";
import { ERROR_STEP, type Design } from "./model.js";
import { combine, roughWeights, solve, type Pool, type Solved, type State } from "./solve.js";
import type { Unknowns } from "./solve.js";

/** One choice of prompt light or of the first gate. */
export interface Variant extends Assessed {
  solved: Solved;
  logEvidence: number;
  /** The state with `ERROR_STEP` of each of its independent errors. */
  errors: State[];
}

/** Best first. */
export type SharedFit = Weighted<Variant>[];

/** One lifetime needs more, since each pool of a range of lifetimes is itself a mixture. */
const MAX_POOLS = { one: 8, several: 4 };
/** Sets that differ by less than this many times their noise would be sorted by that noise. */
const MIN_SPREAD = 2;
/** In widths of the pulse. */
const PROMPT_DELAYS = [0.1, 0.7];
/** In χ²: for prompt light, for that of each further pool, and for each later start. */
const PENALTY = { prompt: 5, pool: 2, start: 3 };

/**
 * Weights that measure the first pool's decay, and then each way in which others may differ from it.
 * All give 0 for light that is no decay.
 */
export function directionsOf({ design, state, terms, weights }: Solved) {
  const { components, model } = design;
  const [{ shapes, coefficients }] = terms;
  const decays = shapes.slice(0, components);
  const basis = new Basis(
    shapes.slice(components),
    weights[0].weights.map((weight) => 1 / weight),
  );
  const shape = combine(decays, coefficients);
  const changes: Values[] =
    components > 1 ? decays.slice(1).reverse() : [model.derivative(state.lifetimes[0], state, 1)];
  const [along, ...across] = [shape, ...changes].map((each) => basis.add(each));
  const isWhole = along && across.every((each) => each !== undefined);
  return isWhole ? { basis, shape, along, across } : undefined;
}

/** The sets, pooled by their mean lifetime. */
function poolAlike(pilot: Solved, sets: readonly FrameSums[], poolOf: (set: FrameSums) => Pool) {
  const directions = directionsOf(pilot);
  const [whole] = pilot.pools;
  if (!directions || sets.length < 2) return [whole];
  const [along, across] = [directions.along.filter, directions.across[0].filter];
  const pixels = sum(sets, (set) => set.pixels);
  const scatter = sum(sets, ({ sums, pixels: own }) => {
    const share = Math.max(dot(along, sums) / dot(along, whole.values), own / pixels);
    return dot(across, sums) ** 2 / share / varianceOfSum(across, pilot.weights[0].variances);
  });
  if (!(scatter > MIN_SPREAD ** 2 * (sets.length - 1))) return [whole];
  const count = MAX_POOLS[pilot.design.components > 1 ? "several" : "one"];
  const groups = groupAlike(sets, count, ({ sums }) => ({
    key: Math.atan2(dot(across, sums), dot(along, sums)),
    weight: Math.max(dot(along, sums), 0),
  }));
  const pools = groups.map((group) => poolOf(merge(group, whole.values.length)));
  const lit = pools.filter((pool) => {
    const { variances } = roughWeights(pilot.design, pool);
    return dot(along, pool.values) > 5 * Math.sqrt(varianceOfSum(along, variances));
  });
  return lit.length > 0 ? lit : [whole];
}

function solveVariant(design: Design, pools: readonly Pool[], start: State, unknowns: Unknowns) {
  // Prompt light passes for an earlier and narrower pulse, which may hold its own fit back.
  const starts = (design.hasPrompt ? PROMPT_DELAYS : [0]).map((widths) => ({
    ...start,
    shiftSeconds: start.shiftSeconds + widths * design.model.pulse.widthSeconds,
  }));
  const fits = starts.map((each) => solve(design, pools, each, unknowns));
  const best = least(fits, ({ chiSquare }) => chiSquare) ?? fits[0];
  // The pulse's width would take up any misfit, so the data count for less against its prior.
  const { inflation } = assess(new Linearised(best)).misfit;
  const { lifetimes } = best.state;
  const state = { ...best.state, lifetimes: design.components > 1 ? sort(lifetimes) : lifetimes };
  return solve(design, pools, state, {
    ...unknowns,
    stretchSd: unknowns.stretchSd / Math.sqrt(inflation),
  });
}

function variantOf(solved: Solved): Omit<Variant, "logEvidence"> {
  const { state, values, stateAt, design } = solved;
  const fit = new Linearised(solved);
  const assessed = assess(fit);
  const moved = (change: Change, scale: number) =>
    stateAt(values.map((value, index) => value + scale * ERROR_STEP * change.values[index]));
  const errors = [
    ...fit.noiseErrors().map((error) => moved(error, Math.sqrt(assessed.misfit.inflation))),
    ...range(design.model.pulse.errors.length).map((pulseError) => ({
      ...moved(fit.against(fit.changeTo({ ...state, pulseError })), 1),
      pulseError,
    })),
  ];
  return { ...assessed, solved, errors };
}

/** The standard error of some function of a variant's state. */
export const errorOf = ({ solved, errors }: Variant, valueOf: (state: State) => number) =>
  Math.hypot(...errors.map((state) => valueOf(state) - valueOf(solved.state))) / ERROR_STEP;

/** What to fit in turn, beside the pilot's own design. */
export type Alternatives = readonly Partial<Pick<Design, "first" | "hasPrompt">>[];

export function fitShared(
  pilot: Solved,
  { unknowns, alternatives }: { unknowns: Unknowns; alternatives: Alternatives },
  sets: readonly FrameSums[],
  poolOf: (set: FrameSums) => Pool,
): SharedFit {
  const pools = poolAlike(pilot, sets, poolOf);
  const { components, first } = pilot.design;
  const { lifetimes } = pilot.state;
  let start = {
    ...pilot.state,
    lifetimes: components > 1 ? lifetimes : pools.map(() => lifetimes[0]),
  };
  const variants = [{}, ...alternatives].flatMap((change) => {
    const design = { ...pilot.design, ...change };
    const solved = solveVariant(design, pools, start, unknowns);
    start = solved.state;
    const prompt = sum(solved.terms, ({ coefficients }) => coefficients[components]);
    return design.hasPrompt && !(prompt > 0) ? [] : [variantOf(solved)];
  });
  // Misfit that no variant removes makes χ² a poorer guide.
  const scale = min(variants, ({ misfit }) => misfit.inflation) ?? 1;
  const scored = variants.map((variant, index) => {
    const { design } = variant.solved;
    const leftOut = pools.length * (design.first - first);
    const penalty = design.hasPrompt
      ? PENALTY.prompt + PENALTY.pool * (pools.length - 1)
      : PENALTY.start * index + Math.sqrt(2 * leftOut);
    return { ...variant, logEvidence: -(variant.beyondNoise / scale + penalty) / 2 };
  });
  const weighted = weigh(scored);
  return weighted.length > 0 ? weighted : [{ ...scored[0], weight: 1 }];
}
