// The last step of `edge`. rings.ts gives the layout.
import { squaredAcross } from "./blend";
import { add, div, larger, mul, smaller, splat, square, squaredLength, sub } from "./lanes";
import { SIGNAL_SQUARED } from "./pixels";

/** A pooled mean above this share of the brightness is light, not noise. */
const LIT: f32 = 0.2;
/** A pixel with less than this share of the pooled mean only shows its neighbours' light. */
const BORROWED: f32 = 0.4;
/** The squared error, as a multiple of the squared gap between the estimates, with no sign of bias. */
const QUIET_ERROR: f32 = 0.12;
/** What a clear sign of bias adds to that. */
const BIASED_ERROR: f32 = 3;
/** Ring after ring, the squared bias grows to this multiple of what `weighTone` found for one. */
const RINGS_BIAS: f32 = 4;
/** The sharp estimate is cramped if it claims over this share of the smooth one's variance. */
const CRAMPED: f32 = 0.3;
/** A pixel that has pooled fewer pixels than this belongs to a spot. */
const SPOT_PIXELS: f32 = 40;

/** On a slope few neighbours are alike, and the sharp estimate ripples. This is from 0 to 1. */
function slopeEvidence(own: v128, nearby: v128, pooled: v128, smoothNoise: v128): v128 {
  const one = splat(1);
  const cramped = sub(one, square(mul(splat(CRAMPED), mul(smoothNoise, pooled))));
  const noSpot = sub(one, square(div(mul(splat(SPOT_PIXELS), own), pooled)));
  // A vessel and the tissue beside it pool little too, but their brightness is uneven.
  const evenness = div(smaller(own, nearby), larger(own, nearby));
  return mul(square(square(evenness)), mul(larger(splat(0), cramped), larger(splat(0), noSpot)));
}

/**
 * Moves the phasor in `field` towards the one in `smooth`, keeping its length, and sets the third
 * plane of `smooth` to the variance of the result, at right angles to it.
 *
 * It goes `trust` of the way, or further where `field` has pooled little, and less where
 * `vetoScale * veto` nears 1 or the smooth phasor is lost in its own noise.
 * `precision` is each pixel's own, and `nearby` its mean over the blur.
 * Once a pixel has pooled, the variance of `field` is `noiseScale` over its precision.
 */
export function blendPhasors(
  field: usize,
  smooth: usize,
  trust: usize,
  veto: usize,
  precision: usize,
  nearby: usize,
  plane: usize,
  count: i32,
  vetoScale: f32,
  noiseScale: f32,
): void {
  const one = splat(1);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const sharpX = v128.load(field + at);
    const sharpY = v128.load(field + at + plane);
    const power = squaredLength(sharpX, sharpY);
    const smoothNoise = v128.load(smooth + at + 2 * plane);
    const faintness = div(mul(splat(2 * SIGNAL_SQUARED), smoothNoise), power);
    const objection = squaredLength(mul(splat(vetoScale), v128.load(veto + at)), faintness);
    const wanted = v128.load(trust + at);
    const own = v128.load(precision + at);
    const pooled = v128.load(field + at + 3 * plane);
    const slope = slopeEvidence(own, v128.load(nearby + at), pooled, smoothNoise);
    const share = div(larger(wanted, slope), add(one, objection));
    const kept = sub(one, share);
    const x = add(mul(kept, sharpX), mul(share, v128.load(smooth + at)));
    const y = add(mul(kept, sharpY), mul(share, v128.load(smooth + at + plane)));
    const length = f32x4.sqrt(div(power, squaredLength(x, y)));

    // The gap shows detail that is not resolved. It says nothing where it is larger than the pixel's
    // own noise, which is a clear edge, nor where the blur belongs to much brighter neighbours.
    const gap = mul(own, squaredAcross(smooth + at, field + at, plane));
    const relevance = smaller(one, div(mul(splat(4), own), v128.load(nearby + at)));
    const multiple = add(mul(splat(QUIET_ERROR), kept), mul(splat(BIASED_ERROR), wanted));
    const unresolved = mul(mul(square(relevance), gap), multiple);
    const clearness = add(one, add(unresolved, square(gap)));
    // With no neighbour to pool, the noise is the pixel's own, and is known exactly.
    const factor = add(
      splat(noiseScale),
      mul(splat(1 - noiseScale), smaller(one, div(own, pooled))),
    );
    const sharpNoise = div(factor, pooled);
    const noise = add(mul(kept, sharpNoise), mul(share, smoothNoise));
    const variance = add(noise, div(unresolved, mul(own, clearness)));
    v128.store(field + at, mul(length, x));
    v128.store(field + at + plane, mul(length, y));
    v128.store(smooth + at + 2 * plane, variance);
  }
}

/**
 * Undoes `startPhasors`, and leaves a1, b1, a0 and the phase's standard deviation in `field`. a1 and
 * b1 are NaN where a pixel is unusable or has no signal.
 */
export function finishPhasors(
  field: usize,
  variance: usize,
  guide: usize,
  plane: usize,
  count: i32,
  darkShare: f32,
  xOfA1: f32,
  yOfA1: f32,
  yOfB1: f32,
): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const x = v128.load(field + at);
    const y = v128.load(field + at + plane);
    const mean = v128.load(field + at + 2 * plane);
    const power = squaredLength(x, y);
    const ownMeanSquared = sub(splat(1), div(splat(darkShare), v128.load(guide + at + plane)));
    const borrowed = v128.and(
      f32x4.gt(mean, splat(LIT)),
      f32x4.lt(ownMeanSquared, square(mul(splat(BORROWED), mean))),
    );
    const clear = f32x4.gt(mul(power, v128.load(field + at + 3 * plane)), splat(SIGNAL_SQUARED));
    const brightness = v128.load(guide + at + 2 * plane);
    const scale = add(brightness, v128.andnot(splat(NaN), v128.andnot(clear, borrowed)));
    const a1 = mul(x, splat(1 / xOfA1));
    const b1 = mul(sub(y, mul(splat(yOfA1), a1)), splat(1 / yOfB1));
    const bias = mul(splat(RINGS_BIAS), v128.load(guide + at + 4 * plane));
    const across = f32x4.sqrt(mul(add(v128.load(variance + at), bias), power));
    v128.store(field + at, mul(scale, a1));
    v128.store(field + at + plane, mul(scale, b1));
    v128.store(field + at + 2 * plane, mul(brightness, mean));
    v128.store(
      field + at + 3 * plane,
      div(across, mul(splat(xOfA1 * yOfB1), squaredLength(a1, b1))),
    );
  }
}
