import { deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { inflatedSource } from "../../src/io/inflate.js";
import { sourceFromBytes } from "../../src/io/source.js";

const CONTENT = Uint8Array.from({ length: 3000 }, (_, index) => (index * index) % 251);

const inflate = (kind: "gzip" | "zlib", ...parts: Uint8Array[]) =>
  inflatedSource(sourceFromBytes("a", Buffer.concat(parts)), { kind }).read(0, CONTENT.length);

test("a gzip file's members are joined, wherever the first one ends", async () => {
  // These ends lie on both sides of the first step's.
  for (let end = 480; end < 500; end++) {
    const members = [CONTENT.subarray(0, end), CONTENT.subarray(end)];
    const packed = members.map((member) => gzipSync(member, { level: 0 }));
    expect(await inflate("gzip", ...packed)).toEqual(CONTENT);
  }
});

test("zeros after a stream are ignored, and a missing checksum is not", async () => {
  expect(await inflate("zlib", deflateSync(CONTENT), new Uint8Array(7))).toEqual(CONTENT);
  await expect(inflate("zlib", deflateSync(CONTENT).subarray(0, -4))).rejects.toThrow("ends early");
});
