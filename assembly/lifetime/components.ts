// Decays behind an instrument's response, and each pixel's shares of several lifetimes.
import { exponential } from "../inverse/elementary";
import { add, div, mul, splat, squaredLength, sub } from "../smoothing/lanes";

/** exp(−lifetimes), which stays a normal number. */
function decayed(lifetimes: v128): v128 {
  return exponential(f64x2.neg(f64x2.pmin(lifetimes, f64x2.splat(300))));
}

/** The light that one pulse gives between two times. `table` is as `convolveDecay` fills it. */
function emitted(table: usize, bins: i32, times: v128, lifetime: f64): f64 {
  const since = f64x2.pmax(times, f64x2.splat(0));
  const bin = f64x2.floor(f64x2.pmin(since, f64x2.splat(bins)));
  const into = f64x2.sub(since, bin);
  const left = decayed(f64x2.div(into, f64x2.splat(lifetime)));
  const opens = table + <usize>f64x2.extract_lane(bin, 0) * 24;
  const closes = table + <usize>f64x2.extract_lane(bin, 1) * 24;
  const steady = v128.load64_lane(closes + 8, v128.load64_splat(opens + 8), 1);
  const fading = v128.load64_lane(closes + 16, v128.load64_splat(opens + 16), 1);
  const within = f64x2.sub(f64x2.mul(fading, left), f64x2.mul(steady, into));
  const between = load<f64>(opens) - load<f64>(closes);
  return between + f64x2.extract_lane(within, 0) - f64x2.extract_lane(within, 1);
}

/**
 * What each of `count` gates collects of a decay of unit area, behind a response that is constant
 * within each of its bins. Times are in those bins, from the first. `gates` has each one's opening
 * and closing. The pulses come `period` apart, or once if that is 0. `table` holds 3 (bins + 1) f64.
 */
export function convolveDecay(
  response: usize,
  bins: i32,
  gates: usize,
  count: i32,
  lifetime: f64,
  shift: f64,
  period: f64,
  table: usize,
  out: usize,
): void {
  // At d into a bin, the light that is still to come is first − second · d + third · exp(−d / τ).
  const factors = decayed(f64x2.div(f64x2(1, period), f64x2.splat(lifetime)));
  let excited: f64 = 0;
  for (let bin = 0; bin <= bins; bin++) {
    const steady = bin < bins ? load<f64>(response + bin * 8) : 0;
    const fading = excited - lifetime * steady;
    store<f64>(table + bin * 24, steady, 8);
    store<f64>(table + bin * 24, fading, 16);
    excited = lifetime * steady + fading * f64x2.extract_lane(factors, 0);
  }
  let coming: f64 = 0;
  for (let bin = bins; bin >= 0; bin--) {
    const steady = load<f64>(table + bin * 24, 8);
    coming += steady;
    store<f64>(table + bin * 24, coming + lifetime * steady);
  }

  for (let gate = 0; gate < count; gate++) {
    let times = f64x2.sub(v128.load(gates + gate * 16), f64x2.splat(shift));
    let total: f64 = 0;
    let repeats: f64 = 1;
    if (period > 0) {
      times = f64x2.sub(times, f64x2.splat(period * floor(f64x2.extract_lane(times, 1) / period)));
      for (; f64x2.extract_lane(times, 0) < bins; times = f64x2.add(times, f64x2.splat(period))) {
        total += emitted(table, bins, times, lifetime);
      }
      // The pulses that have ended form a geometric series.
      repeats = 1 / (1 - f64x2.extract_lane(factors, 1));
    }
    store<f64>(out + gate * 8, total + repeats * emitted(table, bins, times, lifetime));
  }
}

/** (b1 − a1) / (b1 + a1), the tangent of the phase past 45°; NaN unless b1 + a1 is positive. */
function tangentOf(a: v128, b: v128): v128 {
  const sum = add(b, a);
  return div(sub(b, a), v128.bitselect(sum, splat(NaN), f32x4.gt(sum, splat(0))));
}

/** row[0] + row[1] · t + row[2] · u. */
function combined(row: usize, t: v128, u: v128): v128 {
  const varying = add(mul(v128.load32_splat(row, 4), t), mul(v128.load32_splat(row, 8), u));
  return add(v128.load32_splat(row), varying);
}

/**
 * Each component's share of the photons, from 0 to 1, and then the mean lifetime by those shares.
 * `planes` has six pointers: a1, b1 and the phase's sd of two phasors; the sds may be 0. A row of
 * `table` has a component's photons as `combined` of their tangents, its lifetime, and a variance to
 * add; the last row has their sums and the mean's variance. `outs` has a pointer to each result and to its sd.
 */
export function componentShares(
  planes: usize,
  count: i32,
  table: usize,
  components: i32,
  outs: usize,
): void {
  const zero = splat(0);
  const one = splat(1);
  const sums = table + components * 20;
  const hasSd = load<usize>(planes, 8) !== 0;
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const t = tangentOf(
      v128.load(load<usize>(planes) + at),
      v128.load(load<usize>(planes, 4) + at),
    );
    const u = tangentOf(
      v128.load(load<usize>(planes, 12) + at),
      v128.load(load<usize>(planes, 16) + at),
    );
    const photons = combined(sums, t, u);
    const inverse = v128.bitselect(div(one, photons), splat(NaN), f32x4.gt(photons, zero));
    const tSd = hasSd ? mul(v128.load(load<usize>(planes, 8) + at), squaredLength(one, t)) : zero;
    const uSd = hasSd ? mul(v128.load(load<usize>(planes, 20) + at), squaredLength(one, u)) : zero;
    let kept = zero;
    let mean = zero;
    let meanByT = zero;
    let meanByU = zero;
    for (let component = 0; component < components; component++) {
      const row = table + component * 20;
      const share = mul(combined(row, t, u), inverse);
      const byT = sub(v128.load32_splat(row, 4), mul(share, v128.load32_splat(sums, 4)));
      const byU = sub(v128.load32_splat(row, 8), mul(share, v128.load32_splat(sums, 8)));
      const tError = mul(mul(byT, inverse), tSd);
      const uError = mul(mul(byU, inverse), uSd);
      const variance = add(squaredLength(tError, uError), v128.load32_splat(row, 16));
      const lifetime = v128.load32_splat(row, 12);
      const positive = f32x4.max(share, zero);
      v128.store(load<usize>(outs + component * 8) + at, positive);
      v128.store(load<usize>(outs + component * 8, 4) + at, f32x4.sqrt(variance));
      kept = add(kept, positive);
      mean = add(mean, mul(positive, lifetime));
      meanByT = add(meanByT, mul(tError, lifetime));
      meanByU = add(meanByU, mul(uError, lifetime));
    }
    const variance = add(squaredLength(meanByT, meanByU), v128.load32_splat(sums, 16));
    v128.store(load<usize>(outs + components * 8) + at, mean);
    v128.store(load<usize>(outs + components * 8, 4) + at, f32x4.sqrt(variance));
    for (let result = 0; result <= components; result++) {
      const plane = load<usize>(outs + result * 8) + at;
      v128.store(plane, div(v128.load(plane), kept));
    }
  }
}
