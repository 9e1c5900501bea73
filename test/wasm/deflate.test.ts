import { inflateSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { seededUniform } from "../../src/core/random.js";
import { compressRaster } from "../../src/wasm/raster.js";
import { withWorkspace } from "../../src/wasm/workspace.js";

/** The colours that zlib finds in the compressed picture. It also verifies the checksum. */
async function roundTrip(colours: Uint32Array, width: number) {
  const lines = await withWorkspace((workspace) => {
    const raster = { pixels: workspace.copyIn(colours), width, height: colours.length / width };
    return inflateSync(compressRaster(workspace, raster));
  });
  const found = new Uint32Array(colours.length);
  for (let pixel = 0; pixel < found.length; pixel++) {
    const start = Math.floor(pixel / width) * (1 + 3 * width);
    const above = lines[start] === 2 ? found[pixel - width] : 0;
    found[pixel] = above + lines.readUIntLE(start + 1 + 3 * (pixel % width), 3);
  }
  return found;
}

test("pictures of any width, number of colours and length of runs come back whole", async () => {
  const pictures = fc.record({
    width: fc.constantFrom(1, 2, 5, 86, 87, 300, 11_000),
    height: fc.integer({ min: 1, max: 9 }),
    colourCount: fc.constantFrom(1, 3, 256, 5000, 2 ** 24),
    change: fc.constantFrom(1, 0.5, 0.05, 0.002),
    // A large power makes a few colours common and the others rare, and so the codes long.
    power: fc.constantFrom(1, 30),
    seed: fc.nat(),
  });
  const comesBack = fc.asyncProperty(pictures, async ({ width, height, seed, ...how }) => {
    const random = seededUniform(seed);
    let colour = 0;
    const colours = new Uint32Array(width * height).map(() => {
      if (random() < how.change) colour = Math.floor(random() ** how.power * how.colourCount);
      return (colour * 654_321) % 2 ** 24;
    });
    expect(
      Buffer.compare(
        Buffer.from((await roundTrip(colours, width)).buffer),
        Buffer.from(colours.buffer),
      ),
    ).toBe(0);
  });
  await fc.assert(comesBack, { seed: 1, numRuns: 200 });
});
