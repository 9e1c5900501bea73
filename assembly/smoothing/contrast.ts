// Whether the phase follows the brightness, as it does across a vessel. rings.ts gives the layout.
import { add, div, larger, mul, smaller, splat, square, squaredLength, sub, TINY } from "./lanes";

/**
 * The terms of a regression of steps in the phasor on steps in tone, from each pixel to those `across`
 * and `down` bytes on. `sums` gets two planes: their weighted products, and the tone's weighted squares.
 *
 * Only the part of a step that turns the phasor counts, since the rest shares the brightness's noise.
 * Nor do steps that `poolRing` keeps anyway: those of 1 in tone, or whose square is `limit` variances.
 */
export function toneProducts(
  sums: usize,
  raw: usize,
  guide: usize,
  plane: usize,
  count: i32,
  across: usize,
  down: usize,
  limit: f32,
): void {
  let at: usize = 0;
  do {
    const x = v128.load(raw + at);
    const y = v128.load(raw + at + plane);
    const tone = v128.load(guide + at);
    const own = v128.load(guide + at + plane);
    let products = splat(0);
    let squares = splat(0);
    for (let tap = 0; tap < 2; tap++) {
      const other = at + (tap ? down : across);
      const otherX = v128.load(raw + other);
      const otherY = v128.load(raw + other + plane);
      const theirs = v128.load(guide + other + plane);
      const precision = div(mul(own, theirs), larger(splat(TINY), add(own, theirs)));
      const power = larger(splat(TINY), squaredLength(add(x, otherX), add(y, otherY)));
      const cross = sub(mul(x, otherY), mul(y, otherX));
      const turn = div(add(cross, cross), f32x4.sqrt(power));
      const step = sub(v128.load(guide + other), tone);
      const room = sub(splat(1), mul(mul(splat(1 / limit), precision), square(turn)));
      const inRange = f32x4.lt(square(step), splat(1));
      const weight = v128.and(inRange, mul(mul(precision, step), square(larger(splat(0), room))));
      products = add(products, mul(weight, turn));
      squares = add(squares, mul(weight, step));
    }
    v128.store(sums + at, products);
    v128.store(sums + at + plane, squares);
    at += 16;
  } while (at < <usize>count * 4);
}

/**
 * Finishes that regression, once `sums` has been blurred over so many independent `pixels`.
 *
 * The fourth plane of `guide` gets what `poolRing` is to add to the weight of squared steps in tone:
 * `scale` times the squared slope beyond `significant` variances, in the pixel's own variances, and at
 * most `maxWeight`. The fifth gets the squared bias that pooling may still bring: that of the slope
 * over the mean step to the four neighbours `across` and `down` bytes away, as they would be pooled.
 */
export function weighTone(
  guide: usize,
  sums: usize,
  plane: usize,
  count: i32,
  across: usize,
  down: usize,
  pixels: f32,
  significant: f32,
  scale: f32,
  maxWeight: f32,
): void {
  let at: usize = 0;
  do {
    const tone = v128.load(guide + at);
    const own = v128.load(guide + at + plane);
    const inverse = div(splat(1), add(splat(1e-12), v128.load(sums + at + plane)));
    const squaredSlope = square(mul(inverse, v128.load(sums + at)));
    // Each pixel is in four steps, which doubles the variance.
    const variance = mul(inverse, splat(2 / pixels));
    const clear = larger(splat(0), sub(squaredSlope, mul(splat(significant), variance)));
    const toneWeight = smaller(splat(maxWeight), mul(mul(splat(scale), own), clear));
    let weights = add(splat(TINY), own);
    let steps = splat(0);
    for (let tap = 0; tap < 4; tap++) {
      const offset = tap & 1 ? down : across;
      const other = tap & 2 ? at - offset : at + offset;
      const step = sub(v128.load(guide + other), tone);
      const room = sub(splat(1), mul(add(splat(1), toneWeight), square(step)));
      const weight = mul(v128.load(guide + other + plane), square(larger(splat(0), room)));
      weights = add(weights, weight);
      steps = add(steps, mul(weight, step));
    }
    const likely = larger(splat(0), sub(squaredSlope, variance));
    v128.store(guide + at + 3 * plane, toneWeight);
    v128.store(guide + at + 4 * plane, mul(likely, square(div(steps, weights))));
    at += 16;
  } while (at < <usize>count * 4);
}
