// What all pixels or points share: the instrument and, if there are several, the lifetimes. It is
// fitted to a few pools of like decays, and averaged over what the data leave open.
import { least, min, range, sort, sum } from "d3-array";
import { weigh, type Weighted } from "../../fitting/evidence.js";
import { Basis, dot, varianceOfSum, type Values } from "../../fitting/linear.js";
import { groupAlike, merge, type FrameSums } from "../frames/groups.js";
import { assess, Linearised, type Assessed, type Change } from "./errors.js";
import { ERROR_STEP, spanSeconds, type Design } from "./model.js";
import { combine, roughDecayWeights, solvePools, solveWeighted } from "./solve.js";
import { pulseVariancesOf } from "./start.js";
import type { PooledDecay, SolvedPools, ComponentState, ComponentUnknowns } from "./solve.js";

/** One choice of prompt light or of the first gate. */
export interface FittedDesign extends Assessed {
  solved: SolvedPools;
  logEvidence: number;
  /** The state with `ERROR_STEP` of each of its independent errors. */
  errors: ComponentState[];
}

/** Best first. */
export type SharedFit = Weighted<FittedDesign>[];

/** One lifetime needs more, since each pool of a range of lifetimes is itself a mixture. */
const MAX_POOLS = { one: 8, several: 4 };
/** Sets that differ by less than this many times their noise would be sorted by that noise. */
const MIN_SPREAD = 2;
/** In widths of the pulse. */
const PROMPT_DELAYS = [0.1, 0.7];
/** In χ²: for prompt light, for that of each further pool, for a wrong period, and for each later start. */
const PENALTY = { prompt: 5, pool: 2, period: 12, start: 3 };

/**
 * Weights that measure the first pool's decay, and then each way in which others may differ from it.
 * All give 0 for light that is no decay.
 */
export function directionsOf({ design, state, terms, weights }: SolvedPools) {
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
function poolAlike(
  pilot: SolvedPools,
  sets: readonly FrameSums[],
  poolOf: (set: FrameSums) => PooledDecay,
) {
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
    const { variances } = roughDecayWeights(pilot.design, pool);
    return dot(along, pool.values) > 5 * Math.sqrt(varianceOfSum(along, variances));
  });
  return lit.length > 0 ? lit : [whole];
}

/** Where a variant's fit may start, given the pilot's. */
function startsOf(design: Design, start: ComponentState): ComponentState[] {
  if (design.triesOwnPeriod) return [{ ...start, periodSeconds: spanSeconds(design) }];
  if (!design.hasPrompt) return [start];
  // Prompt light passes for an earlier and narrower pulse, which may hold its own fit back.
  const later = PROMPT_DELAYS.map(
    (widths) => start.shiftSeconds + widths * design.model.pulse.widthSeconds,
  );
  return [0, ...later].map((shiftSeconds) => ({ ...start, shiftSeconds, stretch: 1 }));
}

function solveVariant(
  design: Design,
  pools: readonly PooledDecay[],
  start: ComponentState,
  given: ComponentUnknowns,
) {
  const unknowns = { ...given, period: given.period || Boolean(design.triesOwnPeriod) };
  const starts = startsOf(design, start);
  const rough = pools.map((pool) => roughDecayWeights(design, pool));
  const nearest = least(
    starts.length > 1
      ? starts.map((each) => solveWeighted(design, pools, rough, { start: each, unknowns }))
      : [],
    ({ chiSquare }) => chiSquare,
  );
  return fitDesign(design, pools, nearest?.state ?? starts[0], unknowns);
}

function fitDesign(
  design: Design,
  pools: readonly PooledDecay[],
  start: ComponentState,
  unknowns: ComponentUnknowns,
): SolvedPools {
  const best = solvePools(design, pools, start, unknowns);
  const { lifetimes } = best.state;
  const ordered = design.components > 1 ? sort(lifetimes) : lifetimes;
  // The pulse's width would take up any misfit, so the data count for less against its prior.
  const inflation = unknowns.stretchSd > 0 ? assess(new Linearised(best)).misfit.inflation : 1;
  if (inflation === 1 && ordered.every((each, index) => each === lifetimes[index])) return best;
  const stretchSd = unknowns.stretchSd / Math.sqrt(inflation);
  return solvePools(
    design,
    pools,
    { ...best.state, lifetimes: ordered },
    { ...unknowns, stretchSd },
  );
}

function variantOf(solved: SolvedPools): Omit<FittedDesign, "logEvidence"> {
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
export const errorOf = (
  { solved, errors }: FittedDesign,
  valueOf: (state: ComponentState) => number,
) => Math.hypot(...errors.map((state) => valueOf(state) - valueOf(solved.state))) / ERROR_STEP;

/** What to fit in turn, beside the pilot's own design. */
export type DesignChange = Partial<Pick<Design, "first" | "hasPrompt" | "triesOwnPeriod">>;

export function fitShared(
  pilot: SolvedPools,
  {
    unknowns,
    alternatives,
  }: { unknowns: ComponentUnknowns; alternatives: readonly DesignChange[] },
  sets: readonly FrameSums[],
  poolOf: (set: FrameSums) => PooledDecay,
): SharedFit {
  const pools = poolAlike(pilot, sets, poolOf);
  const { components, first } = pilot.design;
  const { lifetimes } = pilot.state;
  const start = {
    ...pilot.state,
    lifetimes: components > 1 ? lifetimes : pools.map(() => lifetimes[0]),
  };
  const variants = [{}, ...alternatives].flatMap((change) => {
    const design = { ...pilot.design, ...change };
    const solved = solveVariant(design, pools, start, unknowns);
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
      : design.triesOwnPeriod
        ? PENALTY.period
        : PENALTY.start * index + Math.sqrt(2 * leftOut);
    return { ...variant, logEvidence: -(variant.beyondNoise / scale + penalty) / 2 };
  });
  const weighted = weigh(scored);
  if (weighted.length === 0) return [{ ...scored[0], weight: 1 }];
  // Prompt light has the pulse's errors in full, which the weights that judged it did not hold.
  return weighted.map((variant) => {
    const { design, state } = variant.solved;
    if (!design.hasPrompt) return variant;
    const reweighed = { ...design, pulseVariances: pulseVariancesOf(variant.solved) };
    return { ...variant, ...variantOf(fitDesign(reweighed, pools, state, unknowns)) };
  });
}
