// Plain versions of the decoders in assembly/codecs.

export function bitsAt(bytes: Uint8Array, position: number, count: number): number {
  let value = 0;
  for (let bit = position; bit < position + count; bit++) {
    value = 2 * value + ((bytes[bit >> 3] >> (7 - (bit & 7))) & 1);
  }
  return value;
}

export function plainLzw(bytes: Uint8Array): number[] {
  const output: number[] = [];
  const table = Array.from({ length: 258 }, (_, byte) => [byte]);
  let previous: number[] = [];
  for (let position = 0; position < 8 * bytes.length;) {
    const bits = Math.min(12, 32 - Math.clz32(table.length + 1));
    const code = bitsAt(bytes, position, bits);
    position += bits;
    if (code === 257) break;
    const string = code === 256 ? [] : (table[code] ?? [...previous, previous[0]]);
    if (code === 256) table.length = 258;
    else if (previous.length > 0) table.push([...previous, string[0]]);
    output.push(...string);
    previous = string;
  }
  return output;
}

export function plainPackBits(bytes: Uint8Array): number[] {
  const output: number[] = [];
  for (let at = 0; at < bytes.length;) {
    const header = bytes[at++];
    if (header < 128) output.push(...bytes.subarray(at, (at += header + 1)));
    else output.push(...Array(257 - header).fill(bytes[at++]));
  }
  return output;
}

export function plainCrc32(bytes: Uint8Array): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

export function plainHalf(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction > 0 ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
