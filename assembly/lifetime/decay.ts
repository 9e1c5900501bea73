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
/** A step this small is taken to first order, without new shapes. */
const SETTLED: f64 = 1e-4;
const MIN_PIVOT_SHARE: f64 = 1e-13;

/** `work` holds the factor, the columns' weighted products, the columns and six spare values. */
function column(work: usize, index: i32, count: i32): usize {
  return work + <usize>(2 * COLUMNS * COLUMNS + index * (count + 1)) * 8;
}

function entry(work: usize, row: i32, index: i32): usize {
  return work + (row * COLUMNS + index) * 8;
}

function product(work: usize, one: i32, other: i32): usize {
  return entry(work, COLUMNS + max(one, other), min(one, other));
}

function addProduct(sum: v128, x: v128, y: v128): v128 {
  return f64x2.add(sum, f64x2.mul(x, y));
}

function total(sum: v128): f64 {
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** Two of `count` values, with 0 for one past the end. */
function loadWithin(values: usize, at: usize, count: i32): v128 {
  return at + 8 < <usize>count * 8 ? v128.load(values + at) : v128.load64_zero(values + at);
}

/** Sums the products of column `row` with every column. */
function sumProducts(work: usize, weights: usize, count: i32, row: i32): void {
  const stride = <usize>(count + 1) * 8;
  const zero = f64x2.splat(0);
  const first = column(work, 0, count);
  // prettier-ignore
  let sum0 = zero, sum1 = zero, sum2 = zero, sum3 = zero, sum4 = zero, sum5 = zero;
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const own = f64x2.mul(
      loadWithin(weights, at, count),
      v128.load(first + <usize>row * stride + at),
    );
    sum0 = f64x2.add(sum0, own);
    sum1 = addProduct(sum1, own, v128.load(first + stride + at));
    sum2 = addProduct(sum2, own, v128.load(first + 2 * stride + at));
    sum3 = addProduct(sum3, own, v128.load(first + 3 * stride + at));
    sum4 = addProduct(sum4, own, v128.load(first + 4 * stride + at));
    sum5 = addProduct(sum5, own, v128.load(first + 5 * stride + at));
  }
  store<f64>(product(work, row, 0), total(sum0));
  store<f64>(product(work, row, 1), total(sum1));
  store<f64>(product(work, row, 2), total(sum2));
  store<f64>(product(work, row, 3), total(sum3));
  store<f64>(product(work, row, 4), total(sum4));
  store<f64>(product(work, row, 5), total(sum5));
}

const MAX_LIFETIMES: f64 = 100;

/** exp(−lifetimes), kept so near 1 that its square is a normal number. */
function decayed(lifetimes: v128): v128 {
  const limit = f64x2.splat(MAX_LIFETIMES);
  return exponential(f64x2.pmax(f64x2.neg(f64x2.pmin(lifetimes, limit)), f64x2.neg(limit)));
}

/** Steps in time that differ by less than this many lifetimes are equal. */
const SAME_STEP: f64 = 1e-12;

/** Fills the columns that depend on the rate. Gates of one width have no `widths`. */
function fillShapes(
  work: usize,
  times: usize,
  widths: usize,
  count: i32,
  rate: f64,
  origin: f64,
): void {
  const one = f64x2.splat(1);
  const rates = f64x2.splat(rate);
  const decays = column(work, DECAY, count);
  const changes = column(work, CHANGE, count);
  const fasts = column(work, FAST, count);
  // prettier-ignore
  let before = f64x2.splat(NaN), lastStep = before, ratio = before, opening = before;
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const time = at + 8 < <usize>count * 8 ? v128.load(times + at) : v128.load64_splat(times + at);
    let arrival = f64x2.mul(rates, f64x2.sub(time, f64x2.splat(origin)));
    const step = f64x2.sub(arrival, before);
    const isEven = f64x2.lt(f64x2.abs(f64x2.sub(step, lastStep)), f64x2.splat(SAME_STEP));
    const isNear = f64x2.lt(f64x2.abs(before), f64x2.splat(MAX_LIFETIMES));
    // Over evenly spaced gates, each value is a multiple of an earlier one.
    if (i64x2.all_true(v128.and(isEven, isNear))) opening = f64x2.mul(opening, ratio);
    else {
      opening = decayed(arrival);
      ratio = decayed((lastStep = step));
    }
    before = arrival;
    let decay = opening;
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
    v128.store(decays + at, decay);
    v128.store(changes + at, f64x2.mul(decay, arrival));
    v128.store(fasts + at, fast);
  }
  for (let index = DECAY; index <= FAST; index++) {
    store<f64>(column(work, index, count) + <usize>count * 8, 0);
  }
}

/** The Cholesky factor of the columns' products, but for `skipped`. One that adds nothing gets zeros. */
function factorise(work: usize, skipped: i32): void {
  for (let i = 0; i < COLUMNS; i++) {
    for (let j = 0; j <= i; j++) {
      const whole = skipped & ((1 << i) | (1 << j)) ? 0 : load<f64>(product(work, i, j));
      let rest = whole;
      for (let k = 0; k < j; k++)
        rest -= load<f64>(entry(work, i, k)) * load<f64>(entry(work, j, k));
      const pivot = load<f64>(entry(work, j, j));
      if (i === j) rest = rest > MIN_PIVOT_SHARE * whole ? sqrt(rest) : 0;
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

/** The weighted sum of squares of a sum of the columns, each times its coefficient. */
function sumSquares(work: usize, count: i32, coefficients: usize, weights: usize): f64 {
  const stride = <usize>(count + 1) * 8;
  const first = column(work, 0, count);
  let squares = f64x2.splat(0);
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    let sum = v128.load64_splat(coefficients);
    sum = addProduct(sum, v128.load64_splat(coefficients, 8), v128.load(first + stride + at));
    sum = addProduct(sum, v128.load64_splat(coefficients, 16), v128.load(first + 2 * stride + at));
    sum = addProduct(sum, v128.load64_splat(coefficients, 24), v128.load(first + 3 * stride + at));
    sum = addProduct(sum, v128.load64_splat(coefficients, 40), v128.load(first + 5 * stride + at));
    squares = addProduct(squares, f64x2.mul(sum, sum), loadWithin(weights, at, count));
  }
  return total(squares);
}

/** The variance of the coefficient of column `last`, whether or not the weights are the best ones. */
function varianceOf(work: usize, count: i32, spreads: usize, last: i32, scratch: usize): f64 {
  memory.fill(scratch, 0, COLUMNS * 8);
  store<f64>(scratch + last * 8, 1 / load<f64>(entry(work, last, last)));
  substituteBack(work, scratch, last);
  return sumSquares(work, count, scratch, spreads);
}

/**
 * Gauss-Newton steps on ln τ from `rate`, kept between `slowest` and `fastest`; if those are equal, only the
 * linear terms are fitted. `backgrounds` is 0, 1 for an offset, or 2 for light over the `widths`
 * too. `spreads` has each weight squared times its value's variance. `work` needs
 * 78 + 6 (count + 1) f64. `out` gets ten: the rate; the two backgrounds; the amplitude and its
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
  const found = column(work, COLUMNS, count);
  const origin = load<f64>(times);
  memory.fill(work, 0, found - work);
  for (let k = 0; k <= count; k += 2) v128.store(column(work, 0, count) + k * 8, f64x2.splat(1));
  store<f64>(column(work, 1, count), 0);
  if (widths) memory.copy(column(work, 1, count), widths, count * 8);
  memory.copy(column(work, DATA, count), values, count * 8);
  for (let row = 0; row < backgrounds; row++) sumProducts(work, weights, count, row);
  const unused = 3 & (3 << backgrounds);
  let limit = MAX_LOG_STEP;
  // The last column that is fitted: with `CHANGE`, the linear terms include the last step.
  let fitted = DECAY;
  let last: f64 = 0;
  for (let step = 0; ; step++) {
    fillShapes(work, times, widths, count, rate, origin);
    for (let row = DECAY; row <= CHANGE; row++) sumProducts(work, weights, count, row);
    if (step === MAX_STEPS || !(slowest < fastest)) break;
    factorise(work, unused | (1 << FAST));
    solve(work, DECAY, found);
    const amplitude = load<f64>(found + DECAY * 8);
    solve(work, CHANGE, found);
    const wanted = load<f64>(found + CHANGE * 8) / amplitude;
    if (!(amplitude > 0)) break;
    if (wanted * last < 0) limit = abs(last) / 2;
    last = min(max(wanted, -limit), limit);
    // `Math.exp` would add a table of 2 kB to the module.
    const free = rate * f64x2.extract_lane(exponential(f64x2.splat(-last)), 0);
    const next = min(max(free, slowest), fastest);
    const isSettled = abs(next / rate - 1) < SETTLED;
    if (isSettled && (next !== free || last !== wanted)) break;
    rate = next;
    if (isSettled) {
      fitted = CHANGE;
      break;
    }
  }
  sumProducts(work, weights, count, FAST);
  factorise(work, unused);
  store<f64>(found, 0, CHANGE * 8);
  solve(work, fitted, found);
  const amplitude = load<f64>(found + DECAY * 8);
  const taken = load<f64>(found + CHANGE * 8);
  store<f64>(out, rate);
  memory.copy(out + 8, found, 24);

  // Residuals are summed one by one, since a close fit would cancel in the factor.
  store<f64>(found, -1, DATA * 8);
  store<f64>(out, sumSquares(work, count, found, weights), 48);
  store<f64>(out, varianceOf(work, count, spreads, DECAY, found), 32);
  store<f64>(out, varianceOf(work, count, spreads, CHANGE, found) / (amplitude * amplitude), 40);
  solve(work, FAST, found);
  store<f64>(out, load<f64>(entry(work, DATA, FAST)), 56);
  store<f64>(out, (load<f64>(found + CHANGE * 8) - taken) / amplitude, 64);
  store<f64>(out, 1 / (load<f64>(entry(work, FAST, FAST)) * abs(amplitude)), 72);
}

/**
 * The `signal` of a fit that starts at gate `first`, in all `count` gates, and `fitted`, which adds
 * the background. Earlier gates are kept within `top` of 0. `work` is as for `fitDecay`.
 */
export function predictDecay(
  signal: usize,
  fitted: usize,
  times: usize,
  widths: usize,
  count: i32,
  first: i32,
  rate: f64,
  amplitude: f64,
  offset: f64,
  steadyLight: f64,
  top: f64,
  work: usize,
): void {
  fillShapes(work, times, widths, count, rate, load<f64>(times + first * 8));
  const decay = column(work, DECAY, count);
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const scaled = f64x2.mul(f64x2.splat(amplitude), v128.load(decay + at));
    const own = v128.and(scaled, f64x2.eq(scaled, scaled));
    const level = f64x2.add(own, f64x2.splat(offset));
    v128.store(signal + at, own);
    const width = widths ? v128.load(widths + at) : f64x2.splat(0);
    v128.store(fitted + at, addProduct(level, f64x2.splat(steadyLight), width));
  }
  for (let at = fitted; at < fitted + first * 8; at += 8) {
    store<f64>(at, min(max(load<f64>(at), -abs(top)), top));
  }
}
