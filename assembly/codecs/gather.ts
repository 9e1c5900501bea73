// A tile's source and target both stay in the cache, whichever way the plane is stored.
const TILE: u32 = 32;

function gather<T>(
  target: usize,
  source: usize,
  width: u32,
  height: u32,
  xStride: u32,
  yStride: u32,
): void {
  const size = <u32>sizeof<T>();
  for (let top: u32 = 0; top < height; top += TILE) {
    for (let left: u32 = 0; left < width; left += TILE) {
      const runBytes = min(TILE, width - left) * size;
      for (let y = top; y < min(top + TILE, height); y++) {
        let from = source + (y * yStride + left * xStride) * size;
        let to = target + (y * width + left) * size;
        for (const end = to + runBytes; to < end; to += size, from += xStride * size) {
          store<T>(to, load<T>(from));
        }
      }
    }
  }
}

/** Eight rows of eight u16 become eight columns. Strides count bytes. */
function transposeSquare(target: usize, targetStride: u32, source: usize, stride: u32): void {
  const row0 = v128.load(source);
  const row1 = v128.load(source + stride);
  const row2 = v128.load(source + 2 * stride);
  const row3 = v128.load(source + 3 * stride);
  const row4 = v128.load(source + 4 * stride);
  const row5 = v128.load(source + 5 * stride);
  const row6 = v128.load(source + 6 * stride);
  const row7 = v128.load(source + 7 * stride);
  const pair0 = i16x8.shuffle(row0, row1, 0, 8, 1, 9, 2, 10, 3, 11);
  const pair1 = i16x8.shuffle(row0, row1, 4, 12, 5, 13, 6, 14, 7, 15);
  const pair2 = i16x8.shuffle(row2, row3, 0, 8, 1, 9, 2, 10, 3, 11);
  const pair3 = i16x8.shuffle(row2, row3, 4, 12, 5, 13, 6, 14, 7, 15);
  const pair4 = i16x8.shuffle(row4, row5, 0, 8, 1, 9, 2, 10, 3, 11);
  const pair5 = i16x8.shuffle(row4, row5, 4, 12, 5, 13, 6, 14, 7, 15);
  const pair6 = i16x8.shuffle(row6, row7, 0, 8, 1, 9, 2, 10, 3, 11);
  const pair7 = i16x8.shuffle(row6, row7, 4, 12, 5, 13, 6, 14, 7, 15);
  const four0 = i32x4.shuffle(pair0, pair2, 0, 4, 1, 5);
  const four1 = i32x4.shuffle(pair0, pair2, 2, 6, 3, 7);
  const four2 = i32x4.shuffle(pair1, pair3, 0, 4, 1, 5);
  const four3 = i32x4.shuffle(pair1, pair3, 2, 6, 3, 7);
  const four4 = i32x4.shuffle(pair4, pair6, 0, 4, 1, 5);
  const four5 = i32x4.shuffle(pair4, pair6, 2, 6, 3, 7);
  const four6 = i32x4.shuffle(pair5, pair7, 0, 4, 1, 5);
  const four7 = i32x4.shuffle(pair5, pair7, 2, 6, 3, 7);
  v128.store(target, i64x2.shuffle(four0, four4, 0, 2));
  v128.store(target + targetStride, i64x2.shuffle(four0, four4, 1, 3));
  v128.store(target + 2 * targetStride, i64x2.shuffle(four1, four5, 0, 2));
  v128.store(target + 3 * targetStride, i64x2.shuffle(four1, four5, 1, 3));
  v128.store(target + 4 * targetStride, i64x2.shuffle(four2, four6, 0, 2));
  v128.store(target + 5 * targetStride, i64x2.shuffle(four2, four6, 1, 3));
  v128.store(target + 6 * targetStride, i64x2.shuffle(four3, four7, 0, 2));
  v128.store(target + 7 * targetStride, i64x2.shuffle(four3, four7, 1, 3));
}

/** A photon counter's histograms are u16, and their number and length are multiples of eight. */
function transposeShorts(target: usize, source: usize, width: u32, height: u32, stride: u32): void {
  for (let left: u32 = 0; left < width; left += TILE) {
    for (let y: u32 = 0; y < height; y += 8) {
      for (let x = left; x < min(left + TILE, width); x += 8) {
        const from = source + (x * stride + y) * 2;
        transposeSquare(target + (y * width + x) * 2, width * 2, from, stride * 2);
      }
    }
  }
}

/**
 * Copies the value at `x * xStride + y * yStride` of `source` to row y, column x of `target`,
 * which transposes a plane or picks it out from between others. Strides count values.
 */
export function gatherPlane(
  target: usize,
  source: usize,
  width: u32,
  height: u32,
  xStride: u32,
  yStride: u32,
  valueBytes: u32,
): void {
  if (valueBytes === 2 && yStride === 1 && (width | height) % 8 === 0)
    transposeShorts(target, source, width, height, xStride);
  else if (valueBytes === 1) gather<u8>(target, source, width, height, xStride, yStride);
  else if (valueBytes === 2) gather<u16>(target, source, width, height, xStride, yStride);
  else if (valueBytes === 4) gather<u32>(target, source, width, height, xStride, yStride);
  else gather<u64>(target, source, width, height, xStride, yStride);
}
