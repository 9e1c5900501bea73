// From phasors to maps. Planes hold `count` f32 values, padded to whole vectors.
import { add, div, larger, mul, splat, square, squaredLength, sub } from "../smoothing/lanes";

/**
 * lifetime = scale · b1 / a1; it may be `a1` or `b1`. `sd` is 0, or a plane that goes in as radians
 * and comes out as a lifetime.
 */
export function lifetimeFromPhase(
  a1: usize,
  b1: usize,
  lifetime: usize,
  sd: usize,
  count: i32,
  scale: f32,
): void {
  const scales = f32x4.splat(scale);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const tangent = f32x4.div(v128.load(b1 + at), v128.load(a1 + at));
    v128.store(lifetime + at, f32x4.mul(scales, tangent));
    if (!sd) continue;
    const slope = f32x4.mul(scales, f32x4.add(f32x4.splat(1), f32x4.mul(tangent, tangent)));
    v128.store(sd + at, f32x4.mul(v128.load(sd + at), slope));
  }
}

/** atan2(y, x) in degrees. */
function angleDegrees(x: v128, y: v128): v128 {
  const width = f32x4.abs(x);
  const height = f32x4.abs(y);
  // The tangent of half the angle from 45° is at most 0.42, where six terms reach 3e-5°.
  const past = f32x4.div(f32x4.sub(height, width), f32x4.add(height, width));
  const one = f32x4.splat(1);
  const half = f32x4.div(past, f32x4.add(one, f32x4.sqrt(f32x4.add(one, f32x4.mul(past, past)))));
  const square = f32x4.mul(half, half);
  let series = f32x4.splat(1.0 / 13);
  series = f32x4.sub(f32x4.splat(1.0 / 11), f32x4.mul(square, series));
  series = f32x4.sub(f32x4.splat(1.0 / 9), f32x4.mul(square, series));
  series = f32x4.sub(f32x4.splat(1.0 / 7), f32x4.mul(square, series));
  series = f32x4.sub(f32x4.splat(1.0 / 5), f32x4.mul(square, series));
  series = f32x4.sub(f32x4.splat(1.0 / 3), f32x4.mul(square, series));
  series = f32x4.mul(half, f32x4.sub(one, f32x4.mul(square, series)));
  let angle = f32x4.add(f32x4.splat(45), f32x4.mul(series, f32x4.splat(<f32>(360 / Math.PI))));
  angle = v128.bitselect(f32x4.sub(f32x4.splat(180), angle), angle, f32x4.lt(x, f32x4.splat(0)));
  return v128.bitselect(f32x4.neg(angle), angle, f32x4.lt(y, f32x4.splat(0)));
}

/**
 * Fills `phase` (degrees), and divides the amplitude over a0 by `modulation`, which goes in as the
 * instrument's. Where a0 and a1 are both negative, as a filter's negative lobe leaves them beside a
 * bright edge, the phasor is turned round.
 */
export function phasorMaps(
  a0: usize,
  a1: usize,
  b1: usize,
  phase: usize,
  modulation: usize,
  count: i32,
): void {
  let at: usize = 0;
  do {
    const mean = v128.load(a0 + at);
    const sign = v128.and(v128.and(mean, v128.load(a1 + at)), i32x4.splat(1 << 31));
    const x = v128.xor(v128.load(a1 + at), sign);
    const y = v128.xor(v128.load(b1 + at), sign);
    v128.store(phase + at, inline.always(angleDegrees(x, y)));
    const amplitude = f32x4.sqrt(f32x4.add(f32x4.mul(x, x), f32x4.mul(y, y)));
    const full = f32x4.mul(v128.xor(mean, sign), v128.load(modulation + at));
    v128.store(modulation + at, f32x4.div(amplitude, full));
    at += 16;
  } while (at < <usize>count * 4);
}

/** sd = sqrt(sd² + variance). */
export function addVariance(sd: usize, variance: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const own = v128.load(sd + at);
    v128.store(sd + at, f32x4.sqrt(f32x4.add(f32x4.mul(own, own), v128.load(variance + at))));
  }
}

/**
 * Takes an instrument's harmonics out of the phasors, in place. `table` has `steps + 1` entries of
 * four f32, at even steps of b1 / (|a1| + |b1|) from −1 to 1 for a1 ≥ 0: the complex factor on the
 * phasor, the factor on `sd`, and what a0 holds too much, over the amplitude. `a0` and `sd` may be 0.
 */
export function correctPhasors(
  a0: usize,
  a1: usize,
  b1: usize,
  sd: usize,
  count: i32,
  table: usize,
  steps: i32,
): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 4) {
    const x = load<f32>(a1 + at);
    const y = load<f32>(b1 + at);
    const sign = copysign<f32>(1, x);
    const position = ((sign * y) / (abs(x) + abs(y)) + 1) * <f32>steps * 0.5;
    if (!(position >= 0)) continue;
    const index = min(<i32>position, steps - 1);
    const below = v128.load(table + index * 16);
    const rise = sub(v128.load(table + index * 16, 16), below);
    const entry = add(below, mul(rise, splat(position - <f32>index)));
    const real = f32x4.extract_lane(entry, 0);
    const imaginary = f32x4.extract_lane(entry, 1);
    store<f32>(a1 + at, x * real - y * imaginary);
    store<f32>(b1 + at, x * imaginary + y * real);
    if (sd) store<f32>(sd + at, load<f32>(sd + at) * f32x4.extract_lane(entry, 2));
    if (!a0) continue;
    const leak = sign * sqrt(x * x + y * y) * f32x4.extract_lane(entry, 3);
    store<f32>(a0 + at, load<f32>(a0 + at) - leak);
  }
}

/**
 * Adds to `variance` a third of the squared angle by which prompt light may have turned each phase,
 * as far as the modulation falls short of a single lifetime's by more than `tolerance` and `sigmas`
 * of its noise. `depth` is the instrument's modulation, and `sd` the phase's noise in radians.
 */
export function addPromptVariance(
  a0: usize,
  a1: usize,
  b1: usize,
  depth: usize,
  sd: usize,
  variance: usize,
  count: i32,
  tolerance: f32,
  sigmas: f32,
): void {
  const zero = splat(0);
  const one = splat(1);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const full = mul(v128.load(a0 + at), v128.load(depth + at));
    const g = div(v128.load(a1 + at), full);
    const s = div(v128.load(b1 + at), full);
    const power = squaredLength(g, s);
    const shortfall = larger(zero, sub(one, div(power, g)));
    const noise = div(mul(square(mul(splat(sigmas), v128.load(sd + at))), power), square(g));
    const allowed = div(add(splat(tolerance * tolerance), noise), square(shortfall));
    // The tangent of the angle from (G, S) to (S, 1 − G), which is capped at that of 45°.
    const turn = f32x4.pmin(one, square(div(sub(g, power), s)));
    const added = mul(larger(zero, sub(one, allowed)), div(turn, splat(3)));
    v128.store(variance + at, add(v128.load(variance + at), added));
  }
}

/** Makes both planes NaN where `values` is below `least`. `sd` may be 0. */
export function blankBelow(values: usize, sd: usize, count: i32, least: f32): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const poison = f32x4.lt(v128.load(values + at), splat(least));
    v128.store(values + at, v128.or(v128.load(values + at), poison));
    if (sd) v128.store(sd + at, v128.or(v128.load(sd + at), poison));
  }
}
