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
