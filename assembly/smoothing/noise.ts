import { add, div, isNumber, lanesBefore, mul, splat, square, sub, sumOfLanes } from "./lanes";

const SIDE = 8;
/** A patch is copied with a border of one pixel, in rows of three vectors. */
const ROW_BYTES = 48;
const COPY_BYTES = (SIDE + 2) * ROW_BYTES;
/** A steady pixel's amplitude is rounding, and stays under this share of its mean. */
const ROUNDING: f64 = 1e-5;
/** A cosmic ray is about as strong in a noise image as in the fit. A leak is far weaker. */
const MAX_LEAK_SQUARED: f32 = 0.1;

/**
 * Measures the noise in the 8×8 patch whose corner is at `left`, `top`. The noise is that of `noise`
 * less `ofA0` a0 + `ofA1` a1 + `ofB1` b1. If `noise` is 0, it is the part of (a1, b1) at right angles
 * to the patch's sum, over the standard deviation that the three shares give it. Planes are
 * `width` × `height` f32.
 *
 * `out` gets three triples of f64: the count of samples, the sum of their squares, and the sum of
 * their a0. The first is for the pixels themselves. The others are for second differences along rows
 * and then columns, scaled to the pixels' variance; slopes in the image leave those alone.
 * A patch with no modulation at all, such as padding, counts nothing. `scratch` holds 256 f32.
 */
export function measurePatch(
  out: usize,
  a0: usize,
  a1: usize,
  b1: usize,
  noise: usize,
  width: i32,
  height: i32,
  left: i32,
  top: i32,
  a1Share: f64,
  b1Share: f64,
  crossShare: f64,
  ofA0: f32,
  ofA1: f32,
  ofB1: f32,
  scratch: usize,
): void {
  let sumX: f64 = 0;
  let sumY: f64 = 0;
  let modulated = false;
  for (let y = top; y < min(top + SIDE, height) && !(noise && modulated); y++) {
    for (let x = left; x < min(left + SIDE, width); x++) {
      const at = <usize>(y * width + x) * 4;
      const real = <f64>load<f32>(a1 + at);
      const imaginary = <f64>load<f32>(b1 + at);
      if (isNaN(real)) continue;
      sumX += real;
      sumY += imaginary;
      if (abs(real) + abs(imaginary) > ROUNDING * abs(load<f32>(a0 + at))) modulated = true;
    }
  }
  memory.fill(out, 0, 3 * 24);
  if (!modulated) return;
  if (sumX === 0 && sumY === 0) sumX = 1;
  const length = sqrt(a1Share * sumY * sumY + b1Share * sumX * sumX - 2 * crossShare * sumX * sumY);
  const a1Weight = splat(noise ? -ofA1 : <f32>(-sumY / length));
  const b1Weight = splat(noise ? -ofB1 : <f32>(sumX / length));

  memory.fill(scratch, 0xff, COPY_BYTES);
  for (let y = max(top - 1, 0); y < min(top + SIDE + 1, height); y++) {
    for (let x = max(left - 1, 0); x < min(left + SIDE + 1, width); x += 4) {
      const at = <usize>(y * width + x) * 4;
      const to = scratch + (y - top + 1) * ROW_BYTES + (x - left + 1) * 4;
      const mean = v128.load(a0 + at);
      let value = add(mul(a1Weight, v128.load(a1 + at)), mul(b1Weight, v128.load(b1 + at)));
      if (noise) value = add(value, sub(v128.load(noise + at), mul(splat(ofA0), mean)));
      v128.store(to, v128.or(value, v128.not(lanesBefore(width, x * 4))));
      v128.store(to, mean, COPY_BYTES + 16);
    }
    // The last vector of a row at the image's left edge runs into the next row's border.
    if (left === 0) store<f32>(scratch + (y - top + 2) * ROW_BYTES, NaN);
  }
  sumSquares(out, scratch, 0);
  sumSquares(out + 24, scratch, 4);
  sumSquares(out + 48, scratch, ROW_BYTES);
}

function sumSquares(out: usize, copy: usize, step: usize): void {
  let counts = splat(0);
  let squares = splat(0);
  let means = splat(0);
  for (let vector = 0; vector < (SIDE * SIDE) / 4; vector++) {
    const at = copy + (1 + (vector >> 1)) * ROW_BYTES + 4 + 16 * (vector & 1);
    const own = v128.load(at);
    const ends = add(v128.load(at - step), v128.load(at + step));
    const sample = step ? sub(add(own, own), ends) : own;
    const middle = at + COPY_BYTES + 16;
    const endMeans = add(v128.load(middle - step), v128.load(middle + step));
    const mean = add(mul(splat(4), v128.load(middle)), endMeans);
    const known = isNumber(sample);
    counts = add(counts, v128.and(known, splat(1)));
    squares = add(squares, v128.and(known, square(sample)));
    means = add(means, v128.and(known, mean));
  }
  store<f64>(out, sumOfLanes(counts));
  store<f64>(out, sumOfLanes(squares) / (step ? 6 : 1), 8);
  store<f64>(out, sumOfLanes(means) / 6, 16);
}

/** A vector of the sums of each argument's lanes. */
function sumsOf(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const cd = add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
  return add(v128.shuffle<f32>(ab, cd, 0, 1, 4, 5), v128.shuffle<f32>(ab, cd, 2, 3, 6, 7));
}

/** The sums of four planes over the `bin` × `bin` pixels from byte `corner` on. */
function binSums(
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  corner: usize,
  rowBytes: usize,
  bin: i32,
): v128 {
  let sumA = splat(0);
  let sumB = splat(0);
  let sumC = splat(0);
  let sumD = splat(0);
  const end = corner + <usize>bin * rowBytes;
  for (let row = corner; row < end; row += rowBytes) {
    let at = row;
    do {
      sumA = add(sumA, v128.load(a + at));
      sumB = add(sumB, v128.load(b + at));
      sumC = add(sumC, v128.load(c + at));
      sumD = add(sumD, v128.load(d + at));
      at += 16;
    } while (at < row + <usize>bin * 4);
  }
  const inside = lanesBefore(bin, 0);
  return sumsOf(
    v128.and(inside, sumA),
    v128.and(inside, sumB),
    v128.and(inside, sumC),
    v128.and(inside, sumD),
  );
}

/**
 * Second differences between three bins of `bin` × `bin` pixels that lie `step` pixels apart. `bin`
 * is under 4 or a multiple of it. `corners` lists, as `count` u32, the first pixel of each first bin.
 *
 * `out` gets eight f32 for each: the differences of a0, a1, b1 and `noise`, scaled so that white noise
 * keeps its variance, and then their means. That of a0 weighs the bins 1, 4, 1, as the variance does.
 */
export function binDifferences(
  out: usize,
  a0: usize,
  a1: usize,
  b1: usize,
  noise: usize,
  width: i32,
  corners: usize,
  count: i32,
  bin: i32,
  step: i32,
): void {
  const rowBytes = <usize>width * 4;
  const stepBytes = <usize>step * 4;
  const differenceScale = splat(1 / (sqrt<f32>(6) * <f32>bin));
  const meanScale = div(splat(1 / <f32>(bin * bin)), f32x4(6, 3, 3, 3));
  for (const end = corners + <usize>count * 4; corners < end; corners += 4, out += 32) {
    const at = <usize>load<u32>(corners) * 4;
    const first = inline.always(binSums(a0, a1, b1, noise, at, rowBytes, bin));
    const middle = inline.always(binSums(a0, a1, b1, noise, at + stepBytes, rowBytes, bin));
    const last = inline.always(binSums(a0, a1, b1, noise, at + 2 * stepBytes, rowBytes, bin));
    const ends = add(first, last);
    v128.store(out, mul(differenceScale, sub(add(middle, middle), ends)));
    v128.store(out, mul(meanScale, add(mul(f32x4(4, 1, 1, 1), middle), ends)), 16);
  }
}

/**
 * One pass of a robust regression of the noise's differences on those of a0, a1 and b1, over `count`
 * records of `binDifferences`. Each is weighted by 1 / (`width`² + residual²), with the residual that
 * `ofA0`, `ofA1` and `ofB1` leave. Adds the three rows of the normal equations, of four f64 each, to
 * `sums`. Returns the mean size of the residuals, of which NaN and 0 do not count.
 */
export function leakSums(
  sums: usize,
  records: usize,
  count: i32,
  ofA0: f32,
  ofA1: f32,
  ofB1: f32,
  width: f64,
): f64 {
  let known = 0;
  let sizes: f64 = 0;
  for (const end = records + <usize>count * 32; records < end; records += 32) {
    const a0 = load<f32>(records);
    const a1 = load<f32>(records, 4);
    const b1 = load<f32>(records, 8);
    const noise = load<f32>(records, 12);
    const size = <f64>abs(noise - ofA0 * a0 - ofA1 * a1 - ofB1 * b1);
    if (!(size > 0)) continue;
    known++;
    sizes += size;
    if (noise * noise > MAX_LEAK_SQUARED * (a0 * a0 + a1 * a1 + b1 * b1)) continue;
    const weight = f64x2.splat(1 / (width * width + size * size));
    const low = f64x2.mul(weight, f64x2.promote_low_f32x4(v128.load64_zero(records)));
    const high = f64x2.mul(weight, f64x2.promote_low_f32x4(v128.load64_zero(records, 8)));
    for (let row: usize = 0; row < 3; row++) {
      const own = f64x2.splat(load<f32>(records + 4 * row));
      const at = sums + 32 * row;
      v128.store(at, f64x2.add(v128.load(at), f64x2.mul(own, low)));
      v128.store(at, f64x2.add(v128.load(at, 16), f64x2.mul(own, high)), 16);
    }
  }
  return sizes / known;
}
