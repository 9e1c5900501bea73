// An image holds two f64 a node, μa's and then μs′'s. A plane holds one. No alignment is needed.

function sampleAt(row: usize, x: i32, width: i32): v128 {
  return <u32>x < <u32>width ? v128.load(row + <usize>x * 16) : f64x2.splat(0);
}

/**
 * Adds to each node of `sums` the `weight` times the sum of `image` over a run along x, which is
 * centred (0, dy, dz) from it and is `length` ≥ 1 nodes long. Its two end nodes may count in part.
 */
export function addRunSums(
  sums: usize,
  image: usize,
  width: i32,
  height: i32,
  depth: i32,
  dy: i32,
  dz: i32,
  length: f64,
  weight: f64,
): void {
  const reach = <i32>((length - 1) / 2);
  const endShare = f64x2.splat((length - 1) / 2 - reach);
  const factor = f64x2.splat(weight);
  for (let z = max(0, -dz); z < depth - max(0, dz); z++) {
    for (let y = max(0, -dy); y < height - max(0, dy); y++) {
      const row = image + <usize>(((z + dz) * height + y + dy) * width) * 16;
      let target = sums + <usize>((z * height + y) * width) * 16;
      let whole = f64x2.splat(0);
      let before = whole;
      for (let x = 0; x <= min(reach, width); x++)
        whole = f64x2.add(whole, inline.always(sampleAt(row, x, width)));
      for (let x = 0; x < width; x++, target += 16) {
        const after = inline.always(sampleAt(row, x + reach + 1, width));
        const sum = f64x2.add(whole, f64x2.mul(endShare, f64x2.add(before, after)));
        v128.store(target, f64x2.add(v128.load(target), f64x2.mul(factor, sum)));
        before = inline.always(sampleAt(row, x - reach, width));
        whole = f64x2.add(whole, f64x2.sub(after, before));
      }
    }
  }
}

/** It keeps the results within the range of f32. */
const MIN_SQUARE: f64 = 1e-40;

/** Writes `factor` over the square roots of an image's values to two planes. */
export function inverseRootPlanes(
  mua: usize,
  musp: usize,
  image: usize,
  factor: f64,
  nodes: i32,
): void {
  for (let at: usize = 0; at < <usize>nodes * 8; at += 8) {
    const squares = f64x2.pmax(v128.load(image + 2 * at), f64x2.splat(MIN_SQUARE));
    const values = f64x2.div(f64x2.splat(factor), f64x2.sqrt(squares));
    v128.store64_lane(mua + at, values, 0);
    v128.store64_lane(musp + at, values, 1);
  }
}
