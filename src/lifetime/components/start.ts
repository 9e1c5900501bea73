// The first fit of the summed decay: where it starts from, and which gates are live.
import { least, max, maxIndex, mean, min, minIndex, range, sort, sum } from "d3-array";
import { dot, fitColumns } from "../../fitting/linear.js";
import { ERROR_STEP, lifetimeLimits, type Design } from "./model.js";
import {
  combine,
  photonsIn,
  residualsOf,
  roughDecayWeights,
  shapesOf,
  solvePools,
  solveWeighted,
} from "./solve.js";
import {
  termsAt,
  weightsBy,
  type PooledDecay,
  type SolvedPools,
  type ComponentState,
  type ComponentUnknowns,
} from "./solve.js";

/** A response may have drifted by this share of its width, and changed its width by this share. */
const DRIFT_WIDTHS = 0.5;
const STRETCH_SD = 0.05;
const SCANNED_LIFETIMES = 12;
/** A counter's window opens and closes within this share of its record. */
const EDGE_SHARE = 0.06;
/** In χ² for each gate: the end of a record is left out only for clear evidence. */
const EDGE_PENALTY = 6;
const MAX_BLOCKS = 256;

/** The values' means over blocks that are long enough to quieten fine bins. */
function smoothed(values: Float64Array): Float64Array {
  const reach = Math.floor(values.length / MAX_BLOCKS / 2);
  return values.map((_, k) => mean(values.subarray(Math.max(k - reach, 0), k + reach + 1)) ?? NaN);
}

/** The brightest gate, and the last ones before it that are under a half and a twentieth of its rise. */
export function risingGates(values: Float64Array, first: number, end: number) {
  const levels = smoothed(values.subarray(first, end));
  // Counters may spike in their last bins.
  const top = maxIndex(levels.subarray(0, Math.ceil((1 - EDGE_SHARE / 3) * levels.length)));
  const low =
    min(
      levels.subarray(Math.floor(EDGE_SHARE * top), Math.ceil((1 - EDGE_SHARE) * levels.length)),
    ) ?? 0;
  const under = (share: number) =>
    first +
    levels.findLastIndex((level, k) => k < top && level < low + share * (levels[top] - low));
  return { peak: first + Math.max(top, 0), half: under(0.5), foot: under(0.05) };
}

/** The best of a scan over one lifetime, with the response where it is and where the decay rises. */
function scan(design: Design, pool: PooledDecay, periodSeconds: number): ComponentState {
  const { pulse, timing } = design.model;
  const { half } = risingGates(pool.values, design.first, design.end);
  const risesSeconds = half >= design.first && timing.gates[half + 1].opensSeconds;
  const shifts =
    risesSeconds === false || pulse.widthSeconds === 0
      ? [0]
      : [
          0,
          ...[0, 0.5].map(
            (widths) => risesSeconds + widths * pulse.widthSeconds - pulse.middleSeconds,
          ),
        ];
  const [shortest, longest] = lifetimeLimits(design);
  const weights = roughDecayWeights(design, pool);
  const states = range(1, SCANNED_LIFETIMES + 1).flatMap((step) => {
    const lifetimes = [shortest * (longest / shortest) ** (step / (SCANNED_LIFETIMES + 2))];
    return shifts.map((shiftSeconds) => ({ shiftSeconds, stretch: 1, periodSeconds, lifetimes }));
  });
  const chiSquareOf = (state: ComponentState) => {
    const residuals = residualsOf(
      pool,
      termsAt(shapesOf(design, state, 0), pool, weights),
      weights,
    );
    return dot(residuals, residuals);
  };
  return least(states, chiSquareOf) ?? states[0];
}

/** The fit with one more lifetime, from the best of several ways to add it. */
function withAnother(
  { design, pools, weights, state }: SolvedPools,
  unknowns: ComponentUnknowns,
): SolvedPools {
  const { lifetimes } = state;
  const starts = [
    ...lifetimes.map((each, index) => lifetimes.toSpliced(index, 1, each / 2, 1.4 * each)),
    [(min(lifetimes) ?? 0) / 6, ...lifetimes],
    [...lifetimes, 4 * (max(lifetimes) ?? 0)],
  ];
  const next = { ...design, components: design.components + 1 };
  const fits = starts.map((each) =>
    solveWeighted(next, pools, weights, { start: { ...state, lifetimes: each }, unknowns }),
  );
  const best = least(fits, ({ chiSquare }) => chiSquare) ?? fits[0];
  return solvePools(
    next,
    pools,
    { ...best.state, lifetimes: sort(best.state.lifetimes) },
    unknowns,
  );
}

/** Fits one lifetime after another. Without `periodSeconds`, the period is fitted too. */
export function firstFit(design: Design, pool: PooledDecay, periodSeconds?: number) {
  const { widthSeconds } = design.model.pulse;
  const single = { ...design, components: 1 };
  const start = scan(single, pool, periodSeconds ?? Infinity);
  const sdSeconds = DRIFT_WIDTHS * widthSeconds;
  // A shift that is plainly larger than a drift is another delay of the instrument.
  const meanSeconds = Math.abs(start.shiftSeconds) > 2 * sdSeconds ? start.shiftSeconds : 0;
  const unknowns: ComponentUnknowns = {
    shift: { meanSeconds, sdSeconds },
    stretchSd: widthSeconds > 0 ? STRETCH_SD : 0,
    lifetimes: true,
    period: periodSeconds === undefined && widthSeconds > 0,
  };
  const rough = solveWeighted(single, [pool], [roughDecayWeights(single, pool)], {
    start,
    unknowns,
  });
  let solved = solvePools(single, [pool], rough.state, unknowns);
  while (solved.design.components < design.components) solved = withAnother(solved, unknowns);
  return { solved, unknowns };
}

/** What the pulse's errors do to each gate of a fit, beyond its amplitudes, as a variance for one photon. */
export function pulseVariancesOf({
  design,
  state,
  terms: [terms],
  weights,
}: SolvedPools): Float64Array {
  const { shapes, coefficients, fitted } = terms;
  const scale = ERROR_STEP * photonsIn(design, terms);
  const variances = new Float64Array(fitted.length);
  for (const pulseError of design.model.pulse.errors.keys()) {
    const moved = combine(shapesOf(design, { ...state, pulseError }, 0), coefficients);
    const change = moved.map((value, k) => value - fitted[k]);
    const absorbed = combine(shapes, fitColumns(shapes, change, weights[0].weights));
    change.forEach((value, k) => (variances[k] += ((value - absorbed[k]) / scale) ** 2));
  }
  return variances.map((variance) => (variance < Infinity ? variance : 0));
}

/** The live gates without those that a window's opening or closing may spoil. It keeps the rise. */
export function innerGates(values: Float64Array, first: number, end: number) {
  const margin = Math.floor(EDGE_SHARE * (end - first));
  const { foot, peak } = risingGates(values, first, end);
  return {
    first: Math.max(Math.min(first + margin, 2 * foot - peak), first),
    end: Math.min(Math.max(end - margin, 2 * peak - foot), end),
  };
}

/** The fitted gates, with as many of those out to `first` and `end` as follow the fit. */
export function outerGates(solved: SolvedPools, first: number, end: number) {
  const { design, pools, terms, weights, chiSquare } = solved;
  const all = weightsBy({ ...design, first, end, weighsEqually: false }, pools[0], terms[0]);
  const residuals = residualsOf(pools[0], terms[0], all);
  const scale = Math.max(chiSquare / weights[0].weights.filter(Boolean).length, 1);
  const kept = (gates: number[]) => {
    let cost = 0;
    return minIndex([0, ...gates.map((k) => (cost += residuals[k] ** 2 / scale - EDGE_PENALTY))]);
  };
  const { fitted } = terms[0];
  const from = design.first - kept(range(design.first - 1, first - 1, -1));
  const to = design.end + kept(range(design.end, end));
  // The empty gates beyond count too, if the fit expects next to nothing there.
  const mayBeEmpty = (levels: Float64Array) => sum(levels, Math.abs) < EDGE_PENALTY;
  return {
    first: from === first && mayBeEmpty(fitted.subarray(0, first)) ? 0 : from,
    end: to === end && mayBeEmpty(fitted.subarray(end)) ? fitted.length : to,
  };
}
