// Huffman codes as Deflate stores them. Counts, lengths and codes are u32. No alignment is needed.

const LONGEST_CODE: u32 = 15;
const MERGED: u32 = u32.MAX_VALUE;

/** Takes the lightest of the first `count` nodes that has no parent yet, and gives it `parent`. */
function takeLightest(weights: usize, parents: usize, count: u32, parent: u32): u32 {
  let lightest: u32 = 0;
  for (let node: u32 = 1; node < count; node++) {
    if (load<u32>(weights + node * 4) < load<u32>(weights + lightest * 4)) lightest = node;
  }
  const weight = load<u32>(weights + lightest * 4);
  store<u32>(weights + lightest * 4, MERGED);
  store<u32>(parents + lightest * 4, parent);
  return weight;
}

/** Every symbol gets a code, so the code is complete. `scratch` has room for `4 * symbols` values. */
export function findCodeLengths(lengths: usize, counts: usize, symbols: u32, scratch: usize): void {
  const root: u32 = 2 * symbols - 2;
  const parents = scratch + 8 * symbols;
  let total: u32 = 0;
  for (let symbol: u32 = 0; symbol < symbols; symbol++) total += load<u32>(counts + symbol * 4);
  // Counting the rare symbols as less rare makes the tree shallower.
  for (let fewest: u32 = 1 + (total >> LONGEST_CODE); ; fewest *= 2) {
    for (let symbol: u32 = 0; symbol < symbols; symbol++) {
      store<u32>(scratch + symbol * 4, max(load<u32>(counts + symbol * 4), fewest));
    }
    for (let node = symbols; node <= root; node++) {
      const first = takeLightest(scratch, parents, node, node);
      store<u32>(scratch + node * 4, first + takeLightest(scratch, parents, node, node));
    }
    let longest: u32 = 0;
    for (let symbol: u32 = 0; symbol < symbols; symbol++) {
      let length: u32 = 0;
      for (let node = symbol; node < root; node = load<u32>(parents + node * 4)) length++;
      store<u32>(lengths + symbol * 4, length);
      longest = max(longest, length);
    }
    if (longest <= LONGEST_CODE) return;
  }
}

export function reverseBits(value: u32, count: u32): u32 {
  let reversed: u32 = 0;
  for (let bit: u32 = 0; bit < count; bit++) reversed = (reversed << 1) | ((value >> bit) & 1);
  return reversed;
}

/** The canonical codes of RFC 1951, with their first bits lowest. */
export function assignCodes(codes: usize, lengths: usize, symbols: u32): void {
  for (let length: u32 = 1, code: u32 = 0; length <= LONGEST_CODE; length++, code <<= 1) {
    for (let symbol: u32 = 0; symbol < symbols; symbol++) {
      if (load<u32>(lengths + symbol * 4) !== length) continue;
      store<u32>(codes + symbol * 4, reverseBits(code++, length));
    }
  }
}
