// Each frame's sum over sets of pixels. A band is laid out as for `projectFrames`, and sums are f64.
import { lanesBefore } from "../smoothing/lanes";

const TILE_UNIT = 8;

/** The kept values of up to eight rows of four columns, summed down. `keep` has an i16 a pixel. */
function sumDown<T>(values: usize, keep: usize, width: usize, rows: i32): v128 {
  let sum = i32x4.splat(0);
  do {
    const marks = v128.load16x4_s(keep);
    if (isFloat<T>()) sum = f32x4.add(sum, v128.and(v128.load(values), marks));
    else sum = i32x4.add(sum, v128.and(v128.load16x4_u(values), marks));
    values += width * sizeof<T>();
    keep += width * 2;
  } while (--rows);
  return isFloat<T>() ? sum : f32x4.convert_i32x4_s(sum);
}

function sumTile<T>(values: usize, keep: usize, width: i32, columns: i32, rows: i32): f64 {
  let total = f64x2.splat(0);
  for (let column = 0; column < columns; column += 4) {
    const down = inline.always(
      sumDown<T>(values + column * sizeof<T>(), keep + column * 2, width, rows),
    );
    const sum = v128.and(down, lanesBefore(columns, column * 4));
    total = f64x2.add(total, f64x2.promote_low_f32x4(sum));
    total = f64x2.add(total, f64x2.promote_low_f32x4(v128.shuffle<f64>(sum, sum, 1, 0)));
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1);
}

/**
 * Adds the pixels that `keep` marks with −1 to the square tiles of `side` pixels that they lie in.
 * `sums` has every frame of the first tile, then of the next. `firstRow` and `side` are multiples of 8.
 */
export function sumTiles(
  frames: usize,
  areFloats: bool,
  strideBytes: usize,
  frameCount: i32,
  count: i32,
  keep: usize,
  width: i32,
  firstRow: i32,
  side: i32,
  sums: usize,
): void {
  const height = count / width;
  const across = (width + side - 1) / side;
  for (let frame = 0; frame < frameCount; frame++, frames += strideBytes) {
    for (let row = 0; row < height; row += TILE_UNIT) {
      const rows = min(TILE_UNIT, height - row);
      let sum = sums + <usize>(((firstRow + row) / side) * across * frameCount + frame) * 8;
      for (let column = 0; column < width; column += side, sum += frameCount * 8) {
        const pixel = <usize>(row * width + column);
        const columns = min(side, width - column);
        const part = areFloats
          ? sumTile<f32>(frames + pixel * 4, keep + pixel * 2, width, columns, rows)
          : sumTile<u16>(frames + pixel * 2, keep + pixel * 2, width, columns, rows);
        store<f64>(sum, load<f64>(sum) + part);
      }
    }
  }
}

/**
 * Adds each frame's sum over the `count` u32 `pixels` to `sums`, but for those where the f32 plane
 * `gate` is NaN. The band starts at pixel `first`, and holds them all.
 */
export function sumPixels(
  frames: usize,
  areFloats: bool,
  strideBytes: usize,
  frameCount: i32,
  pixels: usize,
  count: i32,
  first: u32,
  gate: usize,
  sums: usize,
): void {
  for (let frame = 0; frame < frameCount; frame++, frames += strideBytes, sums += 8) {
    let sum: f64 = 0;
    for (let i = 0; i < count; i++) {
      const pixel = load<u32>(pixels + i * 4);
      if (isNaN(load<f32>(gate + <usize>pixel * 4))) continue;
      const at = <usize>(pixel - first);
      sum += areFloats ? <f64>load<f32>(frames + at * 4) : <f64>load<u16>(frames + at * 2);
    }
    store<f64>(sums, load<f64>(sums) + sum);
  }
}
