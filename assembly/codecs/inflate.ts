// Deflate (RFC 1951), in steps that stop between symbols. `Inflater` in src/wasm/inflate.ts drives it.

const BEFORE_BLOCK: u32 = 0;
const IN_STORED_BLOCK: u32 = 1;
const IN_CODED_BLOCK: u32 = 2;
const ENDED: u32 = 3;
const INVALID: u32 = 4;

/** Starts as zeros. The codes' tables follow it. */
@unmanaged
class State {
  stage!: u32;
  /** The next bit of the source. */
  bit!: u32;
  isLastBlock!: u32;
  storedBytes!: u32;
}

/** Codes up to this length are looked up in one step. */
const QUICK_BITS: u32 = 11;
const MAX_CODE_BITS: u32 = 15;
// A table has a u16 for each quick code, then the count of each length, then the symbols by code.
const COUNTS: u32 = 2 << QUICK_BITS;
const SYMBOLS: u32 = COUNTS + 32;
const TABLE_BYTES: u32 = SYMBOLS + 2 * 288;
// Offsets from the state.
const LITERALS: u32 = 16;
const DISTANCES: u32 = LITERALS + TABLE_BYTES;
const LENGTHS: u32 = DISTANCES + TABLE_BYTES;
const NEXT_PLACES: u32 = LENGTHS + 320;

const END_OF_BLOCK: u32 = 256;
const NO_SYMBOL: u32 = 511;
const LENGTH_ORDER = memory.data<u8>([
  16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
]);

/** At least 57 bits. */
function bitsAt(source: usize, bit: u32): u64 {
  return load<u64>(source + (bit >> 3)) >> (<u64>(bit & 7));
}

function lowBits(bits: u64, count: u32): u32 {
  return (<u32>bits) & (((<u32>1) << count) - 1);
}

/** Returns false if there are more codes than their lengths allow. */
function buildTable(table: usize, lengths: usize, symbols: u32, nextPlaces: usize): bool {
  memory.fill(table, 0, SYMBOLS);
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const at = table + 2 * <u32>load<u8>(lengths + symbol);
    store<u16>(at, load<u16>(at, COUNTS) + 1, COUNTS);
  }
  let used: u32 = 0;
  let unusedCodes: i32 = 1;
  for (let length: u32 = 1; length <= MAX_CODE_BITS; length++) {
    const count = <u32>load<u16>(table + 2 * length, COUNTS);
    store<u16>(nextPlaces + 2 * length, used);
    used += count;
    unusedCodes = 2 * unusedCodes - <i32>count;
    if (unusedCodes < 0) return false;
  }
  for (let symbol: u32 = 0; symbol < symbols; symbol++) {
    const length = <u32>load<u8>(lengths + symbol);
    if (length === 0) continue;
    const place = <u32>load<u16>(nextPlaces + 2 * length);
    store<u16>(table + 2 * place, symbol, SYMBOLS);
    store<u16>(nextPlaces + 2 * length, place + 1);
  }
  // Codes are stored with their first bit lowest, so the index counts up from its top bit.
  for (let place: u32 = 0, index: u32 = 0; place < used; place++) {
    const symbol = <u32>load<u16>(table + 2 * place, SYMBOLS);
    const length = <u32>load<u8>(lengths + symbol);
    if (length > QUICK_BITS) break;
    for (let each = index; each < 1 << QUICK_BITS; each += 1 << length) {
      store<u16>(table + 2 * each, (symbol << 4) | length);
    }
    let carry: u32 = 1 << (length - 1);
    for (; index & carry; carry >>= 1) index ^= carry;
    index |= carry;
  }
  return true;
}

function decodeLong(table: usize, bits: u32): u32 {
  let code: u32 = 0;
  let place: u32 = 0;
  for (let length: u32 = 1; length <= MAX_CODE_BITS; length++, bits >>= 1) {
    const count = <u32>load<u16>(table + 2 * length, COUNTS);
    code = 2 * code + (bits & 1);
    if (code < count) return ((<u32>load<u16>(table + 2 * (place + code), SYMBOLS)) << 4) | length;
    code -= count;
    place += count;
  }
  return NO_SYMBOL << 4;
}

/** The symbol times 16, plus its code's length. */
function decode(table: usize, bits: u64): u32 {
  const entry = <u32>load<u16>(table + 2 * lowBits(bits, QUICK_BITS));
  return entry ? entry : decodeLong(table, <u32>bits);
}

/** Reads `count` lengths of codes, which have a code of their own with `codeLengths` lengths. */
function readLengths(stateAt: usize, source: usize, count: u32, codeLengths: u32): bool {
  const state = changetype<State>(stateAt);
  const lengths = stateAt + LENGTHS;
  memory.fill(lengths, 0, 19);
  for (let i: u32 = 0; i < codeLengths; i++, state.bit += 3) {
    store<u8>(lengths + load<u8>(LENGTH_ORDER + i), lowBits(bitsAt(source, state.bit), 3));
  }
  if (!buildTable(stateAt + LITERALS, lengths, 19, stateAt + NEXT_PLACES)) return false;
  for (let done: u32 = 0; done < count;) {
    const bits = bitsAt(source, state.bit);
    const entry = decode(stateAt + LITERALS, bits);
    const symbol = entry >> 4;
    if (symbol > 18 || (symbol === 16 && done === 0)) return false;
    const extraBits: u32 = symbol < 16 ? 0 : symbol === 18 ? 7 : symbol - 14;
    const fewest: u32 = symbol < 16 ? 1 : symbol === 18 ? 11 : 3;
    const repeats = fewest + lowBits(bits >> (<u64>(entry & 15)), extraBits);
    if (done + repeats > count) return false;
    const length = symbol < 16 ? <u8>symbol : symbol === 16 ? load<u8>(lengths + done - 1) : <u8>0;
    memory.fill(lengths + done, length, repeats);
    done += repeats;
    state.bit += (entry & 15) + extraBits;
  }
  return true;
}

/** Reads a block's header, and returns the next stage. */
function startBlock(stateAt: usize, source: usize): u32 {
  const state = changetype<State>(stateAt);
  const header = <u32>bitsAt(source, state.bit);
  const kind = (header >> 1) & 3;
  state.isLastBlock = header & 1;
  state.bit += 3;
  if (kind === 0) {
    const sizes = load<u32>(source + ((state.bit + 7) >> 3));
    state.bit = ((state.bit + 7) & ~7) + 32;
    state.storedBytes = sizes & 0xffff;
    return state.storedBytes === ~sizes >> 16 ? IN_STORED_BLOCK : INVALID;
  }
  const lengths = stateAt + LENGTHS;
  const literals: u32 = kind === 1 ? 288 : 257 + ((header >> 3) & 31);
  const distances: u32 = kind === 1 ? 32 : 1 + ((header >> 8) & 31);
  if (kind === 1) {
    memory.fill(lengths, 8, 288);
    memory.fill(lengths + 144, 9, 112);
    memory.fill(lengths + 256, 7, 24);
    memory.fill(lengths + 288, 5, 32);
  } else {
    state.bit += 14;
    if (
      kind === 3 ||
      !readLengths(stateAt, source, literals + distances, 4 + ((header >> 13) & 15))
    )
      return INVALID;
  }
  const isValid =
    buildTable(stateAt + LITERALS, lengths, literals, stateAt + NEXT_PLACES) &&
    buildTable(stateAt + DISTANCES, lengths + literals, distances, stateAt + NEXT_PLACES);
  return isValid ? IN_CODED_BLOCK : INVALID;
}

/** Repeats the bytes from `distance` before `to`, and may write 31 too many. */
function repeat(to: usize, distance: u32, length: u32): void {
  const end = to + length;
  if (distance >= 16 || distance >= length) {
    do v128.store(to, v128.load(to - distance));
    while ((to += 16) < end);
  } else if (distance <= 2) {
    const run = distance === 1 ? v128.load8_splat(to - 1) : v128.load16_splat(to - 2);
    do {
      v128.store(to, run);
      v128.store(to, run, 16);
    } while ((to += 32) < end);
  } else {
    // Each copy doubles the stretch that repeats.
    for (const from = to - distance; to < end; to += min(to - from, 16)) {
      v128.store(
        to,
        v128.load(to - from >= 16 ? to - ((15 + distance) / distance) * distance : from),
      );
    }
  }
}

/** Returns where the next byte goes. */
function decodeSymbols(
  stateAt: usize,
  target: usize,
  to: usize,
  stop: usize,
  source: usize,
  lastBit: u32,
): usize {
  const state = changetype<State>(stateAt);
  let bit = state.bit;
  while (to < stop && bit <= lastBit) {
    let bits = inline.always(bitsAt(source, bit));
    let entry = inline.always(decode(stateAt + LITERALS, bits));
    bit += entry & 15;
    bits >>= <u64>(entry & 15);
    if (entry >> 4 < END_OF_BLOCK) {
      store<u8>(to++, entry >> 4);
      continue;
    }
    const lengthCode = (entry >> 4) - 257;
    if (lengthCode > 28) {
      const next = state.isLastBlock ? ENDED : BEFORE_BLOCK;
      state.stage = entry >> 4 === END_OF_BLOCK ? next : INVALID;
      break;
    }
    const lengthBits = select<u32>(0, (lengthCode >> 2) - 1, lengthCode - 4 >= 24);
    const shortest = select<u32>(lengthCode, (4 | (lengthCode & 3)) << lengthBits, lengthCode < 4);
    const length: u32 =
      3 + select<u32>(255, shortest, lengthCode === 28) + lowBits(bits, lengthBits);
    bits >>= <u64>lengthBits;
    entry = inline.always(decode(stateAt + DISTANCES, bits));
    const distanceCode = entry >> 4;
    const distanceBits = max<u32>(distanceCode >> 1, 1) - 1;
    const nearest = select<u32>(
      distanceCode,
      (2 | (distanceCode & 1)) << distanceBits,
      distanceCode < 2,
    );
    const distance: u32 = 1 + nearest + lowBits(bits >> (<u64>(entry & 15)), distanceBits);
    bit += lengthBits + (entry & 15) + distanceBits;
    if (distanceCode > 29 || distance > <u32>(to - target)) {
      state.stage = INVALID;
      break;
    }
    inline.always(repeat(to, distance, length));
    to += length;
  }
  state.bit = bit;
  return to;
}

/**
 * Inflates after the `written` bytes of `target` until there are `wanted`, the stream ends, or
 * `length` bytes of `source` are read. Returns how many there are then. It may read 1024 bytes
 * past `length`, and write 512 past `wanted`.
 */
export function inflateSome(
  target: usize,
  written: u32,
  wanted: u32,
  source: usize,
  length: u32,
  stateAt: usize,
): u32 {
  const state = changetype<State>(stateAt);
  const stop = target + wanted;
  let to = target + written;
  while (to < stop && state.bit < 8 * length && state.stage < ENDED) {
    if (state.stage === BEFORE_BLOCK) state.stage = startBlock(stateAt, source);
    if (state.stage === IN_CODED_BLOCK) {
      to = decodeSymbols(stateAt, target, to, stop, source, 8 * length - 1);
    } else if (state.stage === IN_STORED_BLOCK) {
      const next = state.bit >> 3;
      const count = min(min(state.storedBytes, <u32>(stop - to)), length - min(next, length));
      memory.copy(to, source + next, count);
      to += count;
      state.bit += 8 * count;
      state.storedBytes -= count;
      if (state.storedBytes === 0) state.stage = state.isLastBlock ? ENDED : BEFORE_BLOCK;
    }
  }
  return <u32>(to - target);
}
