// Values are f32, and those that are not finite are left out. No alignment is needed. Counting
// scatters, so it takes one value at a time.

function increment(counts: usize, index: usize): void {
  store<u32>(counts + index * 4, load<u32>(counts + index * 4) + 1);
}

/** Maps a float's bits to an integer of the same order. */
function keyOf(bits: u32): u32 {
  return bits ^ ((<u32>((<i32>bits) >> 31)) | 0x80000000);
}

/** Adds the keys' upper 16 bits to 65536 u32 `counts`, and returns how many values are finite. */
export function countUpperHalves(counts: usize, values: usize, count: i32): i32 {
  let finite = 0;
  for (const end = values + <usize>count * 4; values < end; values += 4) {
    if (!isFinite(load<f32>(values))) continue;
    increment(counts, keyOf(load<u32>(values)) >>> 16);
    finite++;
  }
  return finite;
}

/** The same for the lower 16 bits of the keys whose upper bits are `upperKey`. It reads whole vectors. */
export function countLowerHalves(counts: usize, values: usize, count: i32, upperKey: u32): void {
  const upper = i32x4.splat(upperKey ^ (upperKey >>> 15 ? 0x8000 : 0xffff));
  for (const end = values + <usize>count * 4; values < end; values += 16) {
    let lanes = i32x4.bitmask(i32x4.eq(i32x4.shr_u(v128.load(values), 16), upper));
    for (; lanes; lanes &= lanes - 1) {
      const value = values + <usize>ctz(lanes) * 4;
      if (value < end) increment(counts, keyOf(load<u32>(value)) & 0xffff);
    }
  }
}

/** The bin that holds the value whose u32 rank is at `rank`, which becomes the rank inside that bin. */
export function findRank(counts: usize, rank: usize): u32 {
  let bin: u32 = 0;
  let left = load<u32>(rank);
  for (; left >= load<u32>(counts + bin * 4); bin++) left -= load<u32>(counts + bin * 4);
  store<u32>(rank, left);
  return bin;
}

/** Widens `extremes`, the lowest and the highest so far as two f32, to hold the values. */
export function widenExtremes(extremes: usize, values: usize, count: i32): void {
  let low = v128.load32_splat(extremes);
  let high = v128.load32_splat(extremes, 4);
  const end = values + <usize>count * 4;
  for (let at = values; at < end; at += 16) {
    const vector = v128.load(at);
    const isInside = i32x4.lt_u(i32x4(0, 4, 8, 12), i32x4.splat(<i32>(end - at)));
    const isFinite = v128.and(isInside, f32x4.lt(f32x4.abs(vector), f32x4.splat(Infinity)));
    // These keep their first argument where the second is NaN.
    const value = v128.or(vector, v128.not(isFinite));
    low = f32x4.pmin(low, value);
    high = f32x4.pmax(high, value);
  }
  low = f32x4.pmin(low, v128.shuffle<f32>(low, low, 2, 3, 0, 1));
  high = f32x4.pmax(high, v128.shuffle<f32>(high, high, 2, 3, 0, 1));
  store<f32>(extremes, min(f32x4.extract_lane(low, 0), f32x4.extract_lane(low, 1)));
  store<f32>(extremes, max(f32x4.extract_lane(high, 0), f32x4.extract_lane(high, 1)), 4);
}

/** The place of `value` among `bins` equal bins from `low` to `high`, both included, or -1. */
function binOf(value: f64, low: f64, high: f64, bins: i32): i32 {
  if (!(value >= low && value <= high)) return -1;
  return min(<i32>((value - low) * (<f64>bins / (high - low))), bins - 1);
}

/** Adds the values to a histogram of `bins` u32 `counts`. */
export function countValues(
  counts: usize,
  bins: i32,
  values: usize,
  count: i32,
  low: f64,
  high: f64,
): void {
  for (const end = values + <usize>count * 4; values < end; values += 4) {
    const bin = binOf(load<f32>(values), low, high, bins);
    if (bin >= 0) increment(counts, bin);
  }
}

/**
 * Counts the pairs of `xs` and `ys` in `columns` by `rows` bins, and leaves the counts' base-10
 * logarithms in `density` as f32. `limits` is four f64: x's low and high, then y's.
 */
export function logDensity(
  density: usize,
  columns: i32,
  rows: i32,
  xs: usize,
  ys: usize,
  count: i32,
  limits: usize,
): void {
  const densityBytes = <usize>(columns * rows) * 4;
  memory.fill(density, 0, densityBytes);
  for (let offset: usize = 0; offset < <usize>count * 4; offset += 4) {
    const column = binOf(load<f32>(xs + offset), load<f64>(limits), load<f64>(limits, 8), columns);
    const row = binOf(load<f32>(ys + offset), load<f64>(limits, 16), load<f64>(limits, 24), rows);
    if ((column | row) >= 0) increment(density, row * columns + column);
  }
  for (let bin = density; bin < density + densityBytes; bin += 4) {
    store<f32>(bin, Mathf.log10(<f32>load<u32>(bin)));
  }
}

/** Replaces each of `count` u32 `indices` by that one of `length` values, or by NaN past the end. */
export function gatherValues(indices: usize, count: i32, values: usize, length: u32): void {
  for (const end = indices + <usize>count * 4; indices < end; indices += 4) {
    const index = load<u32>(indices);
    store<f32>(indices, index < length ? load<f32>(values + <usize>index * 4) : NaN);
  }
}
