function addBytes(crc: u32, data: usize, length: u32, table: usize): u32 {
  for (const end = data + length; data < end; data++) {
    crc = load<u32>(table + ((crc ^ load<u8>(data)) & 0xff) * 4) ^ (crc >> 8);
  }
  return crc;
}

/** The vectors that folding leaves. */
const REMAINDER: u32 = 300;
const RING_MASK: u32 = 511;

function ringAt(ring: usize, vector: u32): usize {
  return ring + (vector & RING_MASK) * 16;
}

/**
 * Continues the CRC-32 of gzip and ZIP, which starts at 0. `scratch` has room for 2304 u32 values.
 * x^300 + x^155 + x^117 + x^89 + 1 is a multiple of its polynomial, and so is its 128th power, so
 * each vector can be folded onto four later ones. Only the last 300 go through the table.
 */
export function continueCrc32(checksum: u32, data: usize, length: u32, scratch: usize): u32 {
  for (let byte: u32 = 0; byte < 256; byte++) {
    let entry = byte;
    for (let bit = 0; bit < 8; bit++) entry = (entry >> 1) ^ (entry & 1 ? <u32>0xedb88320 : 0);
    store<u32>(scratch + byte * 4, entry);
  }
  const vectors = length >> 4;
  if (vectors <= REMAINDER) return ~addBytes(~checksum, data, length, scratch);
  const ring = scratch + 1024;
  memory.fill(ring, 0, 16 * (RING_MASK + 1));
  store<u32>(ringAt(ring, 0 - REMAINDER), ~checksum);
  let crc: u32 = 0;
  for (let i: u32 = 0; i < vectors; i++) {
    const near = v128.xor(v128.load(ringAt(ring, i - 145)), v128.load(ringAt(ring, i - 183)));
    const far = v128.xor(v128.load(ringAt(ring, i - 211)), v128.load(ringAt(ring, i - REMAINDER)));
    const at = ringAt(ring, i);
    v128.store(at, v128.xor(v128.load(data + i * 16), v128.xor(near, far)));
    if (i < vectors - REMAINDER) continue;
    crc = addBytes(crc, at, 16, scratch);
    v128.store(at, i32x4.splat(0));
  }
  return ~addBytes(crc, data + vectors * 16, length & 15, scratch);
}

const ADLER_MODULUS: u64 = 65521;
/** Over so many bytes, no lane's sum overflows. */
const ADLER_BLOCK_BYTES: u32 = 4096;

function sumOfLanes(lanes: v128): u64 {
  const pairs = i64x2.add(i64x2.extend_low_i32x4_u(lanes), i64x2.extend_high_i32x4_u(lanes));
  return i64x2.extract_lane(pairs, 0) + i64x2.extract_lane(pairs, 1);
}

/** The checksum that ends a zlib stream. */
export function adler32(data: usize, length: u32): u32 {
  const early = i16x8(16, 15, 14, 13, 12, 11, 10, 9);
  const late = i16x8(8, 7, 6, 5, 4, 3, 2, 1);
  let low: u64 = 1;
  let high: u64 = 0;
  for (let bytes: u32; (bytes = min(length & ~15, ADLER_BLOCK_BYTES)) > 0; length -= bytes) {
    let sums = i32x4.splat(0);
    let sumsBefore = sums;
    let weighted = sums;
    for (const end = data + bytes; data < end; data += 16) {
      const first = v128.load8x8_u(data);
      const second = v128.load8x8_u(data, 8);
      sumsBefore = i32x4.add(sumsBefore, sums);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(i16x8.add(first, second)));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(first, early));
      weighted = i32x4.add(weighted, i32x4.dot_i16x8_s(second, late));
    }
    high += low * bytes + 16 * sumOfLanes(sumsBefore) + sumOfLanes(weighted);
    high %= ADLER_MODULUS;
    low = (low + sumOfLanes(sums)) % ADLER_MODULUS;
  }
  for (const end = data + length; data < end; data++) {
    low += load<u8>(data);
    high += low;
  }
  return <u32>(((high % ADLER_MODULUS) << 16) | (low % ADLER_MODULUS));
}
