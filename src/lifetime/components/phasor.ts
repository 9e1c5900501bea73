// Weights that take a decay to its phasor, with the response, the background and any missing part of
// the period allowed for. A lifetime τ gives 1 / (1 − iωτ), and mixtures give their mean.
import { range, sum } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import { Cholesky } from "../../fitting/cholesky.js";
import { dot, varianceOfSum, type Values } from "../../fitting/linear.js";
import type { PooledFit } from "../model.js";
import { DEGREE } from "../phases/steps.js";
import { spanSeconds } from "./model.js";
import { combine, photonsIn, type SolvedPools } from "./solve.js";

/** The photons, and those times G and times S. */
export type PhasorRows = Record<"a0" | "a1" | "b1", Float64Array>;

const LIFETIMES = 16;
/** The weights suit lifetimes from this factor below the shortest that was fitted to as far above the longest. */
const REACH = { shorter: 10, longer: 2 };
/** Their noise is weighed against their error as in a decay of this many photons. */
const PHOTONS = 1e4;
/** They must be this many times as exact for the fitted lifetimes, and for the background that was found. */
const FITTED_WEIGHT = 10;

/** `field` is the fit of the summed decay, and `lifetimes` are those that were found in it. */
export function phasorRows(
  field: SolvedPools,
  lifetimes: readonly number[],
  frequencyHz: number,
): PhasorRows {
  const { design, state, terms, weights } = field;
  const { model } = design;
  const [shortest, longest] = [Math.min(...lifetimes), Math.max(...lifetimes)];
  const low = shortest / REACH.shorter;
  const high = Math.max(Math.min(REACH.longer * longest, spanSeconds(design) / 2), longest);
  const photons = photonsIn(design, terms[0]);
  const decay = (lifetime: number, weight: number) => {
    const angle = 2 * Math.PI * frequencyHz * lifetime;
    const target = [1, 1 / (1 + angle ** 2), angle / (1 + angle ** 2)];
    return { shape: model.shape(lifetime, state) as Values, target, weight };
  };
  const cases = [
    ...range(LIFETIMES).map((step) => decay(low * (high / low) ** (step / (LIFETIMES - 1)), 1)),
    ...lifetimes.map((lifetime) => decay(lifetime, FITTED_WEIGHT)),
    ...model.backgrounds.map((shape, index, { length }) => {
      const level = terms[0].coefficients.at(index - length) ?? 0;
      const scale = Math.hypot(level / photons, 0.1 / sum(shape));
      return { shape: shape.map((each) => scale * each), target: [0, 0, 0], weight: FITTED_WEIGHT };
    }),
  ];
  // The least noisy weights that meet the cases are a sum of the cases' shapes over the variances.
  const [{ weights: precisions, variances }] = weights;
  const unit = sum(variances, (variance, k) => (precisions[k] > 0 ? variance : 0));
  const filters = cases.map(({ shape }) => precisions.map((each, k) => each * unit * shape[k]));
  const matrix = cases.flatMap(({ shape, weight }, i) =>
    filters.map(
      (filter, j) => dot(filter, shape) + (i === j ? LIFETIMES / PHOTONS / weight ** 2 : 0),
    ),
  );
  const factor = Cholesky.of(Float64Array.from(matrix), cases.length);
  const [a0, a1, b1] = [0, 1, 2].map((part) => {
    const targets = doublesFrom(cases, ({ target }) => target[part]);
    return combine(filters, factor?.solve(targets) ?? targets.fill(0));
  });
  return { a0, a1, b1 };
}

/** The phasor of one summed decay, whose values have these variances. */
export function phasorOf(
  rows: PhasorRows,
  values: Float64Array,
  variances: Values,
): PooledFit["phasor"] {
  const known = values.map((value) => value || 0);
  const [a0, a1, b1] = [rows.a0, rows.a1, rows.b1].map((row) => dot(row, known));
  const turn = rows.a1.map((weight, k) => (a1 * rows.b1[k] - b1 * weight) / (a1 ** 2 + b1 ** 2));
  return {
    phaseDegrees: Math.atan2(b1, a1) / DEGREE,
    phaseSeDegrees: Math.sqrt(varianceOfSum(turn, variances)) / DEGREE,
    modulation: Math.hypot(a1, b1) / a0,
    modulationLifetimeSeconds: NaN,
  };
}
