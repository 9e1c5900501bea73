// The edge-preserving estimate: pixels pool with ever wider rings of the neighbours that are like them.
//
// These kernels work on a tile of f32 planes that lie `plane` bytes apart, so one pointer reaches a
// group of them. Each plane is 16-byte aligned and surrounded by zeros, and `count` is a multiple
// of 4 that covers its rows and the gutters between them. An unusable pixel is 0 in every plane.
// A `field` is four planes: a phasor x, y, the mean that goes with it, and the phasor's precision.
// The `tone` is a multiple of the brightness's logarithm.
import {
  add,
  div,
  isNumber,
  larger,
  mul,
  smaller,
  splat,
  square,
  squaredLength,
  sub,
  TINY,
} from "./lanes";
import { ROUNDING_SQUARED } from "./pixels";

/** A usable pixel's tone is so far from 0 that it never pools with an unusable one. */
const USABLE_TONE: f32 = 128;

function varianceAt(mean: v128, floor: f32, slope: f32, least: f32): v128 {
  const modelled = larger(splat(least), add(splat(floor), mul(splat(slope), mean)));
  return add(modelled, mul(splat(ROUNDING_SQUARED), square(mean)));
}

/**
 * Prepares to pool the brightness. `raw` holds a1, b1 and a0, and NaN in a1 marks unusable pixels
 * and the gutters, which are cleared. `field` gets a0 − `ofA1` a1 − `ofB1` b1 as its x, and `guide`
 * a flat tone. Both get the precision 1 / `max(floor + slope * x, least)`.
 */
export function startBrightness(
  field: usize,
  guide: usize,
  raw: usize,
  plane: usize,
  count: i32,
  floor: f32,
  slope: f32,
  least: f32,
  ofA1: f32,
  ofB1: f32,
): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const usable = isNumber(v128.load(raw + at));
    for (let own = raw + at; own <= raw + at + 2 * plane; own += plane) {
      v128.store(own, v128.and(usable, v128.load(own)));
    }
    const shared = add(
      mul(splat(ofA1), v128.load(raw + at)),
      mul(splat(ofB1), v128.load(raw + at + plane)),
    );
    const mean = sub(v128.load(raw + at + 2 * plane), shared);
    const precision = v128.and(usable, div(splat(1), varianceAt(mean, floor, slope, least)));
    v128.store(field + at, mean);
    v128.store(field + at + 3 * plane, precision);
    v128.store(guide + at, v128.and(usable, splat(USABLE_TONE)));
    v128.store(guide + at + plane, precision);
  }
}

/** The natural logarithm of positive values, to 1e-5. */
function logarithm(value: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(value, splat(<f32>Math.SQRT1_2)), 23);
  const mantissa = i32x4.sub(value, i32x4.shl(exponent, 23));
  const ratio = div(sub(mantissa, splat(1)), add(mantissa, splat(1)));
  const series = add(splat(2 / <f32>3), mul(splat(0.4), square(ratio)));
  const rest = mul(ratio, add(splat(2), mul(square(ratio), series)));
  return add(mul(f32x4.convert_i32x4_s(exponent), splat(<f32>Math.LN2)), rest);
}

/**
 * Prepares to pool the phasors, once the x of `field` holds the pooled brightness. That is kept
 * above the noise by adding `darkShare` variances to its square, and goes to the third plane of
 * `guide`; the first gets its logarithm times `toneScale`.
 *
 * `raw` is divided by the brightness, and (a1, b1) becomes (`xOfA1` a1, `yOfA1` a1 + `yOfB1` b1),
 * whose noise is round. `field` gets a copy, and its precision goes to the second plane of `guide` too.
 */
export function startPhasors(
  field: usize,
  guide: usize,
  raw: usize,
  plane: usize,
  count: i32,
  floor: f32,
  slope: f32,
  least: f32,
  darkShare: f32,
  toneScale: f32,
  xOfA1: f32,
  yOfA1: f32,
  yOfB1: f32,
): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const usable = f32x4.ne(v128.load(guide + at), splat(0));
    const mean = v128.load(field + at);
    const variance = varianceAt(mean, floor, slope, least);
    const power = add(square(larger(splat(0), mean)), mul(splat(darkShare), variance));
    const brightness = f32x4.sqrt(power);
    const scale = div(splat(1), brightness);
    const a1 = mul(scale, v128.load(raw + at));
    const b1 = mul(scale, v128.load(raw + at + plane));
    const x = mul(splat(xOfA1), a1);
    const y = add(mul(splat(yOfA1), a1), mul(splat(yOfB1), b1));
    const precision = v128.and(usable, div(power, variance));
    const tone = add(splat(USABLE_TONE), mul(splat(toneScale), logarithm(brightness)));
    v128.store(raw + at, x);
    v128.store(raw + at + plane, y);
    v128.store(field + at, x);
    v128.store(field + at + plane, y);
    v128.store(field + at + 2 * plane, mul(scale, v128.load(raw + at + 2 * plane)));
    v128.store(field + at + 3 * plane, precision);
    v128.store(guide + at, v128.and(usable, tone));
    v128.store(guide + at + plane, precision);
    v128.store(guide + at + 2 * plane, v128.and(usable, brightness));
  }
}

/**
 * Sets the field `out` to the mean of `field` over each pixel and its neighbours at one or more byte
 * offsets (i32, in `taps`). A neighbour's weight is its precision times its likeness, (1 − d²)² while d < 1.
 * d² adds the squared difference in tone (the first plane of `guide`, weighted by 1 plus the fourth)
 * to that in x and y, the latter in the pixel's own variances (the second plane is its precision) and
 * over `limit`. A pixel that has hardly pooled yet is still as noisy as it was, so its limit rises
 * towards `loneLimit`.
 *
 * Neighbours' noise overlaps, so each adds only `novelty` times its likeness to the precision.
 */
export function poolRing(
  out: usize,
  field: usize,
  guide: usize,
  plane: usize,
  count: i32,
  taps: usize,
  tapCount: i32,
  limit: f32,
  loneLimit: f32,
  novelty: f32,
): void {
  const fieldY = field + plane;
  const means = fieldY + plane;
  const precisions = means + plane;
  const tapsEnd = taps + <usize>tapCount * 4;
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const x = v128.load(field + at);
    const y = v128.load(fieldY + at);
    const tone = v128.load(guide + at);
    const own = v128.load(guide + at + plane);
    const toneWeight = add(splat(1), v128.load(guide + at + 3 * plane));
    let weights = v128.load(precisions + at);
    const lonely = mul(splat(loneLimit), square(smaller(splat(1), div(own, weights))));
    const scale = div(own, larger(splat(limit), lonely));
    let sumMean = mul(weights, v128.load(means + at));
    let sumX = splat(0);
    let sumY = splat(0);
    let alike = splat(0);
    let tap = taps;
    do {
      const other = at + load<i32>(tap);
      const dx = sub(v128.load(field + other), x);
      const dy = sub(v128.load(fieldY + other), y);
      const toneRoom = sub(splat(1), mul(toneWeight, square(sub(v128.load(guide + other), tone))));
      const room = sub(toneRoom, mul(scale, squaredLength(dx, dy)));
      // Negative floats are negative integers too, and this maximum is one instruction everywhere.
      const likeness = square(i32x4.max_s(room, i32x4.splat(0)));
      const weight = mul(likeness, v128.load(precisions + other));
      alike = add(alike, likeness);
      weights = add(weights, weight);
      sumX = add(sumX, mul(weight, dx));
      sumY = add(sumY, mul(weight, dy));
      sumMean = add(sumMean, mul(weight, v128.load(means + other)));
      tap += 4;
    } while (tap < tapsEnd);
    const share = div(splat(1), larger(splat(TINY), weights));
    const gain = div(add(splat(1), mul(splat(novelty), alike)), add(splat(1), alike));
    v128.store(out + at, add(x, mul(share, sumX)));
    v128.store(out + at + plane, add(y, mul(share, sumY)));
    v128.store(out + at + 2 * plane, mul(share, sumMean));
    v128.store(out + at + 3 * plane, mul(weights, gain));
  }
}
