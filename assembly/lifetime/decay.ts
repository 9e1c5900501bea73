// The weighted least-squares fit of one exponential on a background. Arrays hold an f64 for each
// gate, and may be read one value past their end.
import { exponential } from "../inverse/elementary";

// The columns: two for the background, the decay, its change with ln τ, a decay of twice the rate,
// and the data.
const DECAY = 2;
const CHANGE = 3;
const FAST = 4;
const DATA = 5;
const COLUMNS = 6;

const MAX_STEPS = 40;
const MAX_LOG_STEP: f64 = 0.5;
const SETTLED: f64 = 1e-5;
const MIN_PIVOT_SHARE: f64 = 1e-13;

/** `work` holds the factor's entries, then the columns, then a spare column and six spare values. */
function column(work: usize, index: i32, count: i32): usize {
  return work + <usize>(COLUMNS * COLUMNS + index * (count + 1)) * 8;
}

function entry(work: usize, row: i32, index: i32): usize {
  return work + (row * COLUMNS + index) * 8;
}

/** The sum of x · y · z. */
function tripleSum(x: usize, y: usize, z: usize, count: i32): f64 {
  let sum = f64x2.splat(0);
  let at: usize = 0;
  for (; at < <usize>(count & ~1) * 8; at += 16) {
    const product = f64x2.mul(v128.load(x + at), v128.load(y + at));
    sum = f64x2.add(sum, f64x2.mul(product, v128.load(z + at)));
  }
  const last = count & 1 ? load<f64>(x + at) * load<f64>(y + at) * load<f64>(z + at) : 0;
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1) + last;
}

/** exp(−lifetimes), kept far enough from 0 that its square is a normal number. */
function decayed(lifetimes: v128): v128 {
  return exponential(f64x2.neg(f64x2.pmin(lifetimes, f64x2.splat(100))));
}

/** Fills the columns that depend on the rate. Gates of one width have no `widths`. */
function fillShapes(work: usize, times: usize, widths: usize, count: i32, rate: f64): void {
  const one = f64x2.splat(1);
  const rates = f64x2.splat(rate);
  const origin = v128.load64_splat(times);
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    let arrival = f64x2.mul(rates, f64x2.sub(v128.load(times + at), origin));
    let decay = decayed(arrival);
    let fast = f64x2.mul(decay, decay);
    if (widths) {
      const width = f64x2.mul(rates, v128.load(widths + at));
      const left = decayed(width);
      const collected = f64x2.sub(one, left);
      decay = f64x2.mul(decay, f64x2.div(collected, rates));
      fast = f64x2.mul(fast, f64x2.div(f64x2.sub(one, f64x2.mul(left, left)), rates));
      const within = f64x2.sub(one, f64x2.div(f64x2.mul(width, left), collected));
      arrival = f64x2.add(arrival, within);
    }
    v128.store(column(work, DECAY, count) + at, decay);
    v128.store(column(work, CHANGE, count) + at, f64x2.mul(decay, arrival));
    v128.store(column(work, FAST, count) + at, fast);
  }
}

/** The Cholesky factor of the columns' products, but for `skipped`. One that adds nothing gets zeros. */
function factorise(work: usize, weights: usize, count: i32, skipped: i32): void {
  for (let i = 0; i < COLUMNS; i++) {
    for (let j = 0; j <= i; j++) {
      const isUsed = !(skipped & ((1 << i) | (1 << j)));
      const product = isUsed
        ? tripleSum(column(work, i, count), column(work, j, count), weights, count)
        : 0;
      let rest = product;
      for (let k = 0; k < j; k++)
        rest -= load<f64>(entry(work, i, k)) * load<f64>(entry(work, j, k));
      const pivot = load<f64>(entry(work, j, j));
      if (i === j) rest = rest > MIN_PIVOT_SHARE * product ? sqrt(rest) : 0;
      else rest = pivot > 0 ? rest / pivot : 0;
      store<f64>(entry(work, i, j), rest);
    }
  }
}

/** Solves Lᵀ x = b for the columns up to `last`, in place. */
function substituteBack(work: usize, b: usize, last: i32): void {
  for (let i = last; i >= 0; i--) {
    let rest = load<f64>(b + i * 8);
    for (let k = i + 1; k <= last; k++) rest -= load<f64>(entry(work, k, i)) * load<f64>(b + k * 8);
    const pivot = load<f64>(entry(work, i, i));
    store<f64>(b + i * 8, pivot > 0 ? rest / pivot : 0);
  }
}

/** Puts the least-squares coefficients of the columns up to `last` in `out`. */
function solve(work: usize, last: i32, out: usize): void {
  memory.copy(out, entry(work, DATA, 0), (last + 1) * 8);
  substituteBack(work, out, last);
}

/** Fills `out` with the sum of the columns up to `last`, each times its coefficient. */
function combine(work: usize, count: i32, coefficients: usize, last: i32, out: usize): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    let sum = f64x2.splat(0);
    for (let i = 0; i <= last; i++) {
      const factor = v128.load64_splat(coefficients + i * 8);
      sum = f64x2.add(sum, f64x2.mul(factor, v128.load(column(work, i, count) + at)));
    }
    v128.store(out + at, sum);
  }
}

/** The variance of the coefficient of column `last`, whether or not the weights are the best ones. */
function varianceOf(work: usize, count: i32, spreads: usize, last: i32, scratch: usize): f64 {
  const filter = column(work, COLUMNS, count);
  memory.fill(scratch, 0, COLUMNS * 8);
  store<f64>(scratch + last * 8, 1 / load<f64>(entry(work, last, last)));
  substituteBack(work, scratch, last);
  combine(work, count, scratch, last, filter);
  return tripleSum(filter, filter, spreads, count);
}

/**
 * Gauss-Newton steps on ln τ from `rate`, kept between `slowest` and `fastest`; if those are equal, only the
 * linear terms are fitted. `backgrounds` is 0, 1 for an offset, or 2 for light over the `widths`
 * too. `spreads` has each weight squared times its value's variance. `work` needs
 * 42 + 7 (count + 1) f64. `out` gets ten: the rate; the two backgrounds; the amplitude and its
 * variance at that rate; the variance of ln τ; χ²; and what a second decay of twice the rate would
 * do: its amplitude in its standard deviations, the change in ln τ, and its amplitude's standard
 * deviation over the first's amplitude.
 */
export function fitDecay(
  values: usize,
  times: usize,
  widths: usize,
  weights: usize,
  spreads: usize,
  count: i32,
  backgrounds: i32,
  rate: f64,
  slowest: f64,
  fastest: f64,
  work: usize,
  out: usize,
): void {
  const found = column(work, COLUMNS + 1, count);
  for (let k = 0; k <= count; k++) {
    store<f64>(column(work, 0, count) + k * 8, 1);
    store<f64>(column(work, 1, count) + k * 8, widths && k < count ? load<f64>(widths + k * 8) : 0);
  }
  memory.copy(column(work, DATA, count), values, count * 8);
  const unused = 3 & (3 << backgrounds);
  let limit = MAX_LOG_STEP;
  for (let step = 0, last: f64 = 0; step < MAX_STEPS && slowest < fastest; step++) {
    fillShapes(work, times, widths, count, rate);
    factorise(work, weights, count, unused | (1 << FAST));
    solve(work, DECAY, found);
    const amplitude = load<f64>(found + DECAY * 8);
    solve(work, CHANGE, found);
    const wanted = load<f64>(found + CHANGE * 8) / amplitude;
    if (!(amplitude > 0)) break;
    if (wanted * last < 0) limit = abs(last) / 2;
    last = min(max(wanted, -limit), limit);
    const before = rate;
    // `Math.exp` would add a table of 2 kB to the module.
    const factor = f64x2.extract_lane(exponential(f64x2.splat(-last)), 0);
    rate = min(max(rate * factor, slowest), fastest);
    if (abs(rate / before - 1) < SETTLED) break;
  }
  fillShapes(work, times, widths, count, rate);
  factorise(work, weights, count, unused);
  solve(work, DECAY, found);
  const amplitude = load<f64>(found + DECAY * 8);
  store<f64>(out, rate);
  memory.copy(out + 8, found, 24);

  // Residuals are summed one by one, since a close fit would cancel in the factor.
  const residuals = column(work, COLUMNS, count);
  combine(work, count, found, DECAY, residuals);
  for (let at: usize = 0; at < <usize>count * 8; at += 8) {
    store<f64>(residuals + at, load<f64>(values + at) - load<f64>(residuals + at));
  }
  store<f64>(out, tripleSum(residuals, residuals, weights, count), 48);
  store<f64>(out, varianceOf(work, count, spreads, DECAY, found), 32);
  store<f64>(out, varianceOf(work, count, spreads, CHANGE, found) / (amplitude * amplitude), 40);
  solve(work, FAST, found);
  store<f64>(out, load<f64>(entry(work, DATA, FAST)), 56);
  store<f64>(out, load<f64>(found + CHANGE * 8) / amplitude, 64);
  store<f64>(out, 1 / (load<f64>(entry(work, FAST, FAST)) * abs(amplitude)), 72);
}
