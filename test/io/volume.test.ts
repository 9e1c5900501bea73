// NIfTI volumes and PNG masks.
import fc from "fast-check";
import { encode as encodePng } from "fast-png";
import { gzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { PIXEL_ARRAYS } from "../../src/io/arrays/pixel-types.js";
import { encodeNifti, readImage, readVolume, sourceFromBytes } from "../../src/io/index.js";
import { randomValues } from "../reference/kernel-case.js";
import { counting } from "../support/image-files.js";

const volumeIn = (bytes: Uint8Array) => readVolume(sourceFromBytes("head.nii", bytes));
const imageIn = (bytes: Uint8Array) => readImage(sourceFromBytes("mask.png", bytes));

describe("NIfTI", () => {
  test.each([0, 348, 351.5])("takes an offset of %d for 352", async (offset) => {
    const volume = { data: Uint16Array.of(5, 6, 7, 8), width: 2, height: 2, depth: 1 };
    const bytes = Buffer.from(encodeNifti(volume, { spacingMillimetres: 1 }));
    bytes.writeFloatLE(offset, 108);
    expect(await readVolume(sourceFromBytes("a.nii", bytes))).toMatchObject(volume);
  });

  /** A 3×2 volume with single-precision fields of its header replaced. */
  function altered(at: number, values: number[]): Uint8Array {
    const bytes = encodeNifti(
      { data: counting(6), width: 3, height: 2, depth: 1 },
      { spacingMillimetres: 2 },
    );
    bytes.set(new Uint8Array(Float32Array.from(values).buffer), at);
    return bytes;
  }

  test("keeps values and geometry, compressed or not", async () => {
    const side = fc.integer({ min: 1, max: 9 });
    const Types = fc.constantFrom(...Object.values(PIXEL_ARRAYS));
    const property = fc.asyncProperty(
      Types,
      side,
      side,
      side,
      fc.boolean(),
      async (Type, width, height, depth, compressed) => {
        const volume = {
          data: new Type(randomValues(width * height * depth, 1, -99, 99)),
          width,
          height,
          depth,
        };
        const geometry = { spacingMillimetres: [0.8, 2, 3], originMillimetres: [-4.1, 0, 7] };
        const bytes = encodeNifti(volume, { ...geometry, description: "µ".repeat(99) });
        expect(await volumeIn(compressed ? gzipSync(bytes) : bytes)).toMatchObject({
          ...volume,
          ...geometry,
        });
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test("is turned so that x and y ascend", async () => {
    const { data, ...geometry } = await volumeIn(altered(280, [0, -1, 0, 10, 2, 0, 0, 0]));
    expect([...data]).toEqual([3, 0, 4, 1, 5, 2]);
    expect(geometry).toMatchObject({
      width: 2,
      height: 3,
      spacingMillimetres: [1, 2, 2],
      originMillimetres: [9, 0, 0],
    });
  });

  test("follows the sform, even where the qform has the higher code", async () => {
    const bytes = altered(280, [-2, 0, 0, 10]);
    const qformCodeAt = 252;
    bytes[qformCodeAt] = 2;
    expect([...(await volumeIn(bytes)).data]).toEqual([2, 1, 0, 5, 4, 3]);
  });

  test("has its slope and intercept applied", async () => {
    expect([...(await volumeIn(altered(112, [0.5, -1]))).data]).toEqual([-1, -0.5, 0, 0.5, 1, 1.5]);
  });

  test("is refused if its checksum fails", async () => {
    const bytes = gzipSync(altered(0, []), { level: 0 });
    bytes[bytes.length - 10] ^= 1;
    await expect(volumeIn(bytes)).rejects.toThrow("checksum");
  });
});

describe("a PNG", () => {
  const png = (channels: number, values: number[], more = {}) =>
    encodePng({ width: 2, height: 1, channels, data: Uint8Array.from(values), ...more });
  // prettier-ignore
  const [greys, colours] = [[[255, 255, 255], [0, 0, 0]], [[9, 0, 0], [0, 9, 0]]];

  test.each([
    ["grey", png(1, [0, 200]), [0, 200]],
    ["16 bits", png(1, [], { depth: 16, data: Uint16Array.of(258, 9) }), [258, 9]],
    ["one bit", png(1, [0b01000000], { depth: 1 }), [0, 1]],
    ["grey saved as colour", png(3, [7, 7, 7, 9, 9, 9]), [7, 9]],
    ["transparency", png(2, [255, 0, 255, 255]), [0, 255]],
    ["a palette of greys", png(1, [0, 1], { palette: greys }), [255, 0]],
    ["a palette of colours", png(1, [0, 1], { palette: colours }), [0, 1]],
  ])("of %s gives its values", async (_, file, values) => {
    expect([...(await imageIn(file)).data]).toEqual(values);
  });

  test("in colour is refused", async () => {
    await expect(imageIn(png(3, [255, 0, 0, 0, 0, 0]))).rejects.toThrow("colour picture");
  });

  test("with a damaged palette is refused", async () => {
    const paletted = Buffer.from(png(1, [0, 1], { palette: greys }));
    paletted[paletted.indexOf("PLTE") + 4] ^= 1;
    await expect(imageIn(paletted)).rejects.toThrow("checksum");
  });

  test("with fewer rows than it declares is refused", async () => {
    await expect(imageIn(png(1, [0, 200]).with(23, 9))).rejects.toThrow(
      "does not match its size of 2×9",
    );
  });
});
