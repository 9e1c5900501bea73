import { constants, deflateRawSync, gzipSync, type ZlibOptions } from "node:zlib";
import { expect, test } from "vitest";
import { LumitauError } from "../../src/core/errors.js";
import { seededUniform } from "../../src/core/random.js";
import { inflateBands, type Bands } from "../../src/io/inflate-bands.js";
import { sourceFromBytes } from "../../src/io/source.js";
import { withWorkspace } from "../../src/wasm/workspace.js";
import { damage } from "../support/fuzz.js";

/** Noise with rare values, whose codes are long, between repeats of every short distance and of far ones. */
function mixedBytes(length: number): Buffer {
  const uniform = seededUniform(3);
  const bytes = Buffer.alloc(length);
  for (let at = 0; at < length;) {
    const distance = Math.ceil(Math.min(at, uniform() < 0.7 ? 20 : 32_000) * uniform());
    const isNoise = distance === 0 || uniform() < 0.6;
    for (const end = Math.min(length, at + 300 * uniform()); at < end; at++) {
      bytes[at] = isNoise ? -20 * Math.log(1 - uniform()) : bytes[at - distance];
    }
  }
  return bytes;
}

function inflate(stream: Uint8Array, content: Buffer, bands: Bands): Promise<Buffer> {
  const gzip = gzipSync(content, { level: 0 });
  const crc32 = gzip.readUInt32LE(gzip.length - 8);
  const deflated = { stream: sourceFromBytes("", stream), size: content.length, crc32 };
  return withWorkspace(async (workspace) => {
    const parts = [];
    for await (const band of inflateBands(workspace, deflated, bands)) {
      parts.push(workspace.copyOut(band));
    }
    return Buffer.concat(parts);
  });
}

const LARGE = mixedBytes(900_001);

test.each<[string, ZlibOptions]>([
  ["stored blocks", { level: 0 }],
  ["fixed codes", { strategy: constants.Z_FIXED }],
  ["no repeats", { strategy: constants.Z_HUFFMAN_ONLY }],
  ["many small blocks", { memLevel: 1 }],
  ["its best compression", { level: 9 }],
])("bands are those that zlib was given, with %s", async (_, options) => {
  const stream = deflateRawSync(LARGE, options);
  for (const bands of [
    { start: 0, end: LARGE.length, bandBytes: 2 ** 19 },
    { start: 70_001, end: 800_000, bandBytes: 4801 },
    { start: 5, end: 300_000, bandBytes: 4816 },
  ]) {
    const bytes = await inflate(stream, LARGE, bands);
    expect(bytes.equals(LARGE.subarray(bands.start, bands.end))).toBe(true);
  }
});

test("a damaged stream never gives other bytes, even where only its start is wanted", async () => {
  const content = mixedBytes(6000);
  const stream = deflateRawSync(content, { memLevel: 3 });
  const bands = { start: 0, end: 1000, bandBytes: 700 };
  let refused = 0;
  for (let seed = 0; seed < 1500; seed++) {
    const outcome = await inflate(damage(stream, seed), content, bands).catch((e: unknown) => e);
    if (outcome instanceof LumitauError) refused++;
    else expect(outcome).toEqual(content.subarray(0, 1000));
  }
  expect(refused).toBeGreaterThan(1400);
});
