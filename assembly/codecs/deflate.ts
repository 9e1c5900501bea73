// Deflate (RFC 1951) for RGB scanlines. In false colour most repeats are one pixel long, which zlib
// passes over. Here each pixel is matched with the last one of its colour.
import { assignCodes, findCodeLengths, reverseBits } from "./huffman";

const WINDOW_BYTES: u32 = 32768;
const LONGEST_MATCH: u32 = 258;
const HASH_BITS: u32 = 15;
const END_OF_BLOCK: u32 = 256;
const LENGTH_SYMBOLS: u32 = 286;
const DISTANCE_SYMBOLS: u32 = 30;
const SYMBOLS = LENGTH_SYMBOLS + DISTANCE_SYMBOLS;
const TABLE_BYTES: u32 = 2048;

// A token is a u32: a literal's or a length's symbol (9 bits), the length's extra bits (5),
// the distance's symbol (5) and its extra bits (13). A literal has this distance, of no bits.
const NO_DISTANCE = DISTANCE_SYMBOLS << 14;

/** Lengths come in groups of four symbols, and distances of two, each with one more extra bit. */
function extraBitsOf(value: u32, groupBits: u32): u32 {
  return 31 - clz((value >> groupBits) | 1);
}

function matchToken(length: u32, distance: u32): u32 {
  const lengthBits = extraBitsOf(length - 3, 2);
  const distanceBits = extraBitsOf(distance - 1, 1);
  const lengthSymbol = 257 + 4 * lengthBits + ((length - 3) >> lengthBits);
  const lengthExtra = (length - 3) & ((1 << lengthBits) - 1);
  const lengthPart = length === LONGEST_MATCH ? 285 : lengthSymbol | (lengthExtra << 9);
  const distanceSymbol = 2 * distanceBits + ((distance - 1) >> distanceBits);
  const distanceExtra = (distance - 1) & ((1 << distanceBits) - 1);
  return lengthPart | (distanceSymbol << 14) | (distanceExtra << 19);
}

/** The bytes of whole pixels that are the same at `at` and `earlier`, up to `limit`. */
function matchLength(at: usize, earlier: usize, limit: u32): u32 {
  // The processor can guess these branches, and go on to the next pixel without waiting.
  const differs = load<u64>(at) ^ load<u64>(earlier);
  if (differs << 40) return 0;
  if (differs << 16 || limit === 3) return 3;
  if ((load<u32>(at, 6) ^ load<u32>(earlier, 6)) << 8) return 6;
  let length: u32 = 0;
  let same: u32;
  do {
    same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(at + length), v128.load(earlier + length))));
    length += same;
  } while (same === 16 && length < limit);
  length = min(length, limit);
  return length - (length % 3);
}

/** Gives the end of the tokens. `lastSeen` holds a position for each hash of a colour. */
function findTokens(tokens: usize, lines: usize, width: u32, height: u32, lastSeen: usize): usize {
  memory.fill(lastSeen, 0, 4 << HASH_BITS);
  for (let at = lines; height > 0; height--) {
    store<u32>(tokens, (<u32>load<u8>(at++)) | NO_DISTANCE);
    tokens += 4;
    for (const end = at + 3 * width; at < end; tokens += 4) {
      const slot = lastSeen + (((load<u32>(at) << 8) * 0x9e3779b1) >> (32 - HASH_BITS)) * 4;
      const earlier = <usize>load<u32>(slot);
      const isNear = earlier >= lines && at - earlier <= WINDOW_BYTES;
      const length = isNear ? matchLength(at, earlier, min(<u32>(end - at), LONGEST_MATCH)) : 0;
      // Within a long run, the pixel before is the cheapest to refer to.
      store<u32>(slot, length === LONGEST_MATCH ? at + length - 3 : at);
      if (length > 0) {
        store<u32>(tokens, matchToken(length, <u32>(at - earlier)));
        at += length;
        continue;
      }
      store<u32>(tokens, (<u32>load<u8>(at)) | NO_DISTANCE);
      store<u32>(tokens, (<u32>load<u8>(at, 1)) | NO_DISTANCE, 4);
      store<u32>(tokens, (<u32>load<u8>(at, 2)) | NO_DISTANCE, 8);
      tokens += 8;
      at += 3;
    }
  }
  store<u32>(tokens, END_OF_BLOCK | NO_DISTANCE);
  return tokens + 4;
}

/** Gives the position, in bits, after those written. It clears the bytes that follow. */
function putBits(out: usize, position: u64, bits: u32, count: u32): u64 {
  const at = out + <usize>(position >> 3);
  store<u64>(at, (<u64>load<u8>(at)) | ((<u64>bits) << (position & 7)));
  return position + count;
}

/** The header of a last block with its own codes. Each code's length takes four bits. */
function putHeader(out: usize, lengths: usize): u64 {
  store<u8>(out, 0);
  let position = putBits(out, 0, 0b101 | (29 << 3) | (29 << 8) | (15 << 13), 17);
  for (let i = 0; i < 19; i++) position = putBits(out, position, i < 3 ? 0 : 4, 3);
  for (let symbol: u32 = 0; symbol < SYMBOLS; symbol++) {
    position = putBits(out, position, reverseBits(load<u32>(lengths + symbol * 4), 4), 4);
  }
  return position;
}

/** Makes each of `codes` hold its length in its third byte, and with its extra bits in its fourth. */
function addWidths(codes: usize, lengths: usize): void {
  for (let symbol: u32 = 0; symbol < SYMBOLS; symbol++) {
    const length = load<u32>(lengths + symbol * 4);
    let extraBits: u32 = 0;
    if (symbol >= 265 && symbol < 285) extraBits = (symbol - 261) >> 2;
    if (symbol >= LENGTH_SYMBOLS + 4) extraBits = (symbol - LENGTH_SYMBOLS - 2) >> 1;
    store<u16>(codes + symbol * 4, length | ((length + extraBits) << 8), 2);
  }
  store<u32>(codes + SYMBOLS * 4, 0);
}

function putTokens(out: usize, position: u64, tokens: usize, end: usize, codes: usize): usize {
  let at = out + <usize>(position >> 3);
  let pending = <u64>load<u8>(at);
  let count = position & 7;
  for (; tokens < end; tokens += 4) {
    const token = load<u32>(tokens);
    const first = load<u32>(codes + (token & 511) * 4);
    const second = load<u32>(codes + ((token >> 14) & 31) * 4, LENGTH_SYMBOLS * 4);
    pending |= (<u64>((first & 0xffff) | (((token >> 9) & 31) << (first >> 16)))) << count;
    count += first >> 24;
    pending |= (<u64>((second & 0xffff) | ((token >> 19) << (second >> 16)))) << count;
    count += second >> 24;
    store<u64>(at, pending);
    at += <usize>(count >> 3);
    pending >>= count & 56;
    count &= 7;
  }
  return at + <usize>(count > 0);
}

/**
 * Compresses `height` scanlines of `1 + 3 * width` bytes, and gives the length in `out`. For each
 * of their bytes `out` needs two and `tokens` four; `out` needs 256 more, and `tokens` and `lines`
 * 16 more. `scratch` has 128 KiB. No alignment is needed.
 */
export function deflateScanlines(
  out: usize,
  lines: usize,
  width: u32,
  height: u32,
  tokens: usize,
  scratch: usize,
): u32 {
  const end = findTokens(tokens, lines, width, height, scratch);
  const counts = scratch;
  const lengths = counts + TABLE_BYTES;
  const codes = lengths + TABLE_BYTES;
  const distances = LENGTH_SYMBOLS * 4;
  memory.fill(counts, 0, TABLE_BYTES);
  for (let at = tokens; at < end; at += 4) {
    const first = counts + (load<u32>(at) & 511) * 4;
    const second = counts + distances + ((load<u32>(at) >> 14) & 31) * 4;
    store<u32>(first, load<u32>(first) + 1);
    store<u32>(second, load<u32>(second) + 1);
  }
  findCodeLengths(lengths, counts, LENGTH_SYMBOLS, codes);
  findCodeLengths(lengths + distances, counts + distances, DISTANCE_SYMBOLS, codes);
  assignCodes(codes, lengths, LENGTH_SYMBOLS);
  assignCodes(codes + distances, lengths + distances, DISTANCE_SYMBOLS);
  addWidths(codes, lengths);
  return <u32>(putTokens(out, putHeader(out, lengths), tokens, end, codes) - out);
}
