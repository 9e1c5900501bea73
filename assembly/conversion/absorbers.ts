// Every plane holds `count` f32 values, padded to whole vectors.

/** How many of a comparison's lanes are true, among the first `remaining`. */
function countLanes(mask: v128, remaining: i32): i32 {
  return popcnt(i32x4.bitmask(mask) & ((1 << min(remaining, 4)) - 1));
}

/**
 * One concentration from planes of μa. `planes` lists `wavelengths` u32 pointers, and `weights` an f32
 * for each: the concentration for a unit of its μa. Returns how many samples are below `floor`.
 */
export function unmixPlanes(
  planes: usize,
  weights: usize,
  wavelengths: i32,
  offset: f32,
  floor: f32,
  out: usize,
  count: i32,
): i32 {
  let below = 0;
  for (let first = 0; first < count; first += 4) {
    const at = <usize>first * 4;
    let sum = f32x4.splat(offset);
    for (let i: usize = 0; i < <usize>wavelengths; i++) {
      const mua = v128.load(load<usize>(planes + i * 4) + at);
      sum = f32x4.add(sum, f32x4.mul(mua, v128.load32_splat(weights + i * 4)));
    }
    v128.store(out + at, sum);
    below += countLanes(f32x4.lt(sum, f32x4.splat(floor)), count - first);
  }
  return below;
}

/** The total and the saturation. Returns how many samples have a negative concentration. */
export function saturationPlanes(hbo: usize, hbr: usize, hbt: usize, sto2: usize, count: i32): i32 {
  const zero = f32x4.splat(0);
  let negative = 0;
  for (let first = 0; first < count; first += 4) {
    const at = <usize>first * 4;
    const oxy = v128.load(hbo + at);
    const deoxy = v128.load(hbr + at);
    const total = f32x4.add(oxy, deoxy);
    const saturation = f32x4.div(f32x4.mul(oxy, f32x4.splat(100)), total);
    v128.store(hbt + at, total);
    v128.store(sto2 + at, v128.bitselect(saturation, f32x4.splat(NaN), f32x4.gt(total, zero)));
    negative += countLanes(f32x4.lt(f32x4.min(oxy, deoxy), zero), count - first);
  }
  return negative;
}
