// The pass over the stack. A band holds `frameCount` runs of `count` pixels, `strideBytes` apart,
// as u16 (words) or f32. Planes are f32. Runs and planes are padded to a multiple of 8 pixels, and
// `count` is at least 1: V8 keeps constants in registers only across do-while loops.

/** NaN where `sum` is not finite or `peak` reaches `ceiling`, and 0 elsewhere. */
function poisonOf(sum: v128, peak: v128, ceiling: f32): v128 {
  // x − x is NaN for an infinite x too, and all bits set is a NaN.
  return v128.or(f32x4.sub(sum, sum), f32x4.ge(peak, f32x4.splat(ceiling)));
}

/** Stores eight sums less the dark level's share. */
function finish(
  plane: usize,
  low: v128,
  high: v128,
  darkLow: v128,
  darkHigh: v128,
  total: usize,
): void {
  v128.store(plane, f32x4.sub(low, f32x4.mul(darkLow, v128.load(total))));
  v128.store(plane, f32x4.sub(high, f32x4.mul(darkHigh, v128.load(total))), 16);
}

/** Each pixel's largest value. In the loop of the sums, it would take one register too many. */
function findPeaks<T>(
  frames: usize,
  strideBytes: usize,
  frameCount: i32,
  count: i32,
  peaks: usize,
): void {
  const span = <usize>frameCount * strideBytes;
  for (const end = peaks + <usize>count * 4; peaks < end; peaks += 32, frames += 8 * sizeof<T>()) {
    let low = isFloat<T>() ? f32x4.splat(-Infinity) : i16x8.splat(0);
    let high = low;
    for (let pixel = frames; pixel < frames + span; pixel += strideBytes) {
      low = isFloat<T>() ? f32x4.pmax(low, v128.load(pixel)) : i16x8.max_u(low, v128.load(pixel));
      if (isFloat<T>()) high = f32x4.pmax(high, v128.load(pixel, 16));
    }
    v128.store(peaks, isFloat<T>() ? low : f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_u(low)));
    v128.store(
      peaks,
      isFloat<T>() ? high : f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_u(low)),
      16,
    );
  }
}

function project<T>(
  frames: usize,
  strideBytes: usize,
  frameCount: i32,
  count: i32,
  weights: usize,
  dark: usize,
  ceiling: f32,
  peaks: usize,
  first: usize,
  second: usize,
  third: usize,
  fourth: usize,
): void {
  findPeaks<T>(frames, strideBytes, frameCount, count, peaks);
  const totals = weights + <usize>frameCount * 64;
  let at: usize = 0;
  do {
    const zero = f32x4.splat(0);
    // prettier-ignore
    let low1 = zero, low2 = zero, low3 = zero, low4 = zero, high1 = zero, high2 = zero, high3 = zero, high4 = zero;
    let pixel = frames + (isFloat<T>() ? at : at >> 1);
    let row = weights;
    do {
      const low = isFloat<T>() ? v128.load(pixel) : f32x4.convert_i32x4_s(v128.load16x4_u(pixel));
      const high = isFloat<T>()
        ? v128.load(pixel, 16)
        : f32x4.convert_i32x4_s(v128.load16x4_u(pixel, 8));
      let weight = v128.load(row);
      low1 = f32x4.add(low1, f32x4.mul(low, weight));
      high1 = f32x4.add(high1, f32x4.mul(high, weight));
      weight = v128.load(row, 16);
      low2 = f32x4.add(low2, f32x4.mul(low, weight));
      high2 = f32x4.add(high2, f32x4.mul(high, weight));
      weight = v128.load(row, 32);
      low3 = f32x4.add(low3, f32x4.mul(low, weight));
      high3 = f32x4.add(high3, f32x4.mul(high, weight));
      weight = v128.load(row, 48);
      low4 = f32x4.add(low4, f32x4.mul(low, weight));
      high4 = f32x4.add(high4, f32x4.mul(high, weight));
      pixel += strideBytes;
      row += 64;
    } while (row < totals);
    const peak = v128.load(peaks + at);
    const peakHigh = v128.load(peaks + at, 16);
    // NaN in the dark level reaches all four planes.
    let darkLow = v128.load(dark + at);
    let darkHigh = v128.load(dark + at, 16);
    darkLow = f32x4.add(darkLow, inline.always(poisonOf(f32x4.add(low1, darkLow), peak, ceiling)));
    darkHigh = f32x4.add(
      darkHigh,
      inline.always(poisonOf(f32x4.add(high1, darkHigh), peakHigh, ceiling)),
    );
    inline.always(finish(first + at, low1, high1, darkLow, darkHigh, totals));
    inline.always(finish(second + at, low2, high2, darkLow, darkHigh, totals + 16));
    inline.always(finish(third + at, low3, high3, darkLow, darkHigh, totals + 32));
    inline.always(finish(fourth + at, low4, high4, darkLow, darkHigh, totals + 48));
    at += 32;
  } while (at < <usize>count * 4);
}

/**
 * Makes four weighted sums of the frames less `dark`, and each pixel's largest value. The sums are
 * NaN where a frame is not finite or reaches `ceiling`. `weights` holds, for each frame and then
 * for their total, the four weights, each repeated to fill a vector.
 */
export function projectFrames(
  frames: usize,
  areFloats: bool,
  strideBytes: usize,
  frameCount: i32,
  count: i32,
  weights: usize,
  dark: usize,
  ceiling: f32,
  peaks: usize,
  first: usize,
  second: usize,
  third: usize,
  fourth: usize,
): void {
  // prettier-ignore
  if (areFloats) project<f32>(frames, strideBytes, frameCount, count, weights, dark, ceiling, peaks, first, second, third, fourth);
  else project<u16>(frames, strideBytes, frameCount, count, weights, dark, ceiling, peaks, first, second, third, fourth);
}

function laneTotal(lanes: v128): f64 {
  const low = <f64>i32x4.extract_lane(lanes, 0) + <f64>i32x4.extract_lane(lanes, 1);
  return low + <f64>i32x4.extract_lane(lanes, 2) + <f64>i32x4.extract_lane(lanes, 3);
}

/**
 * Sets `plane` to NaN where `mask` is 0 or NaN; `mask` is 0 if there is none. `keep` gets an i16
 * for each pixel: −1 if it is usable, else 0. `tally` gets four f64: the usable pixels, the clipped
 * ones inside the mask, the highest usable peak, and the pixels that have it.
 */
export function tallyPixels(
  plane: usize,
  peaks: usize,
  mask: usize,
  count: i32,
  ceiling: f32,
  keep: usize,
  tally: usize,
): void {
  const zero = i32x4.splat(0);
  const lowest = f32x4.splat(-Infinity);
  let usableCount = zero;
  let clippedCount = zero;
  let top = lowest;
  let topCount = zero;
  let left = i32x4.sub(i32x4.splat(count), i32x4(0, 1, 2, 3));
  let at: usize = 0;
  do {
    let inside = i32x4.gt_s(left, zero);
    left = i32x4.sub(left, i32x4.splat(4));
    const value = v128.load(plane + at);
    if (mask) {
      inside = v128.and(inside, f32x4.gt(f32x4.abs(v128.load(mask + at)), zero));
      v128.store(plane + at, v128.bitselect(value, f32x4.splat(NaN), inside));
    }
    const usable = v128.and(inside, f32x4.eq(value, value));
    v128.store64_lane(keep + (at >> 1), i16x8.narrow_i32x4_s(usable, usable), 0);
    usableCount = i32x4.sub(usableCount, usable);
    const peak = v128.load(peaks + at);
    const clipped = v128.and(
      f32x4.ge(peak, f32x4.splat(ceiling)),
      f32x4.lt(peak, f32x4.neg(lowest)),
    );
    clippedCount = i32x4.sub(clippedCount, v128.and(inside, clipped));
    const candidate = v128.bitselect(peak, lowest, usable);
    topCount = v128.andnot(topCount, f32x4.gt(candidate, top));
    topCount = i32x4.sub(topCount, v128.and(usable, f32x4.ge(candidate, top)));
    top = f32x4.pmax(top, candidate);
    at += 16;
  } while (at < <usize>((count + 7) & ~7) * 4);
  let highest = f32x4.pmax(top, v128.shuffle<f32>(top, top, 2, 3, 0, 1));
  highest = f32x4.pmax(highest, v128.shuffle<f32>(highest, highest, 1, 0, 3, 2));
  store<f64>(tally, laneTotal(usableCount));
  store<f64>(tally, laneTotal(clippedCount), 8);
  store<f64>(tally, f32x4.extract_lane(highest, 0), 16);
  store<f64>(tally, laneTotal(v128.and(topCount, f32x4.eq(top, highest))), 24);
}
