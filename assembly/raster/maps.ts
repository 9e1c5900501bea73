// Values are f32. No alignment is needed, but every array is padded to whole vectors.

/** All ones in the lanes that are neither NaN nor infinite. */
function finiteLanes(values: v128): v128 {
  return f32x4.lt(f32x4.abs(values), f32x4.splat(Infinity));
}

/** How much of the pixel at `index` lies between `start` and `end`. */
function overlap(index: i32, start: f64, end: f64): f32 {
  return <f32>(min(<f64>(index + 1), end) - max(<f64>index, start));
}

/**
 * For each of `width` columns, adds to a pair of `sums` the mean over the heights `top` to `bottom`
 * of `rows`, with 0 for values that are not finite, and the share that is finite.
 */
export function addFiniteRows(sums: usize, rows: usize, width: i32, top: f64, bottom: f64): void {
  const rowBytes = <usize>width * 4;
  for (let y = <i32>top; <f64>y < bottom; y++) {
    const share = f32x4.splat(overlap(y, top, bottom) / <f32>(bottom - top));
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const values = v128.load(rows + <usize>y * rowBytes + offset);
      const finite = finiteLanes(values);
      const part = v128.and(f32x4.mul(share, values), finite);
      const weight = v128.and(share, finite);
      const at = sums + 2 * offset;
      v128.store(at, f32x4.add(v128.load(at), v128.shuffle<f32>(part, weight, 0, 4, 1, 5)));
      v128.store(at, f32x4.add(v128.load(at, 16), v128.shuffle<f32>(part, weight, 2, 6, 3, 7)), 16);
    }
  }
}

/**
 * Makes `count` values from those `sums`, or NaN where less than half is finite. Each takes `taps`
 * columns from its u32 in `firsts` on. Every four have `taps` vectors of `shares`.
 */
export function averageColumns(
  out: usize,
  count: i32,
  sums: usize,
  firsts: usize,
  shares: usize,
  taps: i32,
): void {
  for (const end = out + <usize>count * 4; out < end; out += 16, firsts += 16) {
    let sum = f32x4.splat(0);
    let weight = sum;
    for (let at = sums, tap = 0; tap < taps; tap++, at += 8, shares += 16) {
      const first = v128.load64_zero(at + load<u32>(firsts) * 8);
      const third = v128.load64_zero(at + load<u32>(firsts, 8) * 8);
      const low = v128.load64_lane(at + load<u32>(firsts, 4) * 8, first, 1);
      const high = v128.load64_lane(at + load<u32>(firsts, 12) * 8, third, 1);
      const share = v128.load(shares);
      sum = f32x4.add(sum, f32x4.mul(share, v128.shuffle<f32>(low, high, 0, 2, 4, 6)));
      weight = f32x4.add(weight, f32x4.mul(share, v128.shuffle<f32>(low, high, 1, 3, 5, 7)));
    }
    const isCovered = f32x4.ge(weight, f32x4.splat(0.499));
    v128.store(out, v128.bitselect(f32x4.div(sum, weight), f32x4.splat(NaN), isCovered));
  }
}

/**
 * Colours `count` values from a `table` of 257 RGBA colours: 256 equal steps from `low` to `high`,
 * whose ends also take what lies beyond, then the colour for values that are not finite.
 */
export function colourValues(
  pixels: usize,
  values: usize,
  count: i32,
  low: f32,
  high: f32,
  table: usize,
): void {
  const levelsPerUnit = f32x4.splat(256 / (high - low));
  for (let offset: usize = 0; offset < <usize>count * 4; offset += 16) {
    const vector = v128.load(values + offset);
    const scaled = f32x4.mul(f32x4.sub(vector, f32x4.splat(low)), levelsPerUnit);
    const level = i32x4.min_u(i32x4.trunc_sat_f32x4_u(scaled), i32x4.splat(255));
    const entry = i32x4.shl(v128.bitselect(level, i32x4.splat(256), finiteLanes(vector)), 2);
    store<u32>(pixels + offset, load<u32>(table + i32x4.extract_lane(entry, 0)));
    store<u32>(pixels + offset, load<u32>(table + i32x4.extract_lane(entry, 1)), 4);
    store<u32>(pixels + offset, load<u32>(table + i32x4.extract_lane(entry, 2)), 8);
    store<u32>(pixels + offset, load<u32>(table + i32x4.extract_lane(entry, 3)), 12);
  }
}
