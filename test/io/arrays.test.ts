// NumPy, MATLAB and HDF5, and the choice of array and axes.
import fc from "fast-check";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { PIXEL_ARRAYS } from "../../src/io/arrays/pixel-types.js";
import { writeHdf5 } from "../../src/io/hdf5/file.js";
import { openSeries, sourceFromBytes } from "../../src/io/index.js";
import { randomValues } from "../reference/kernel-case.js";
import {
  buildMat,
  buildNpy,
  counting,
  npyHeader,
  readAll,
  transposed,
} from "../support/image-files.js";

const npy = (...shape: number[]) => buildNpy(counting(...shape), shape);
const matrix = (...shape: number[]) => ({ shape, values: counting(...shape) });

describe("any order of axes", () => {
  const length = fc.integer({ min: 2, max: 9 });
  const builders = {
    npy: (values, shape) => buildNpy(values, shape),
    "npy in Fortran's order": (values, shape) => buildNpy(values, shape, true),
    npz: (values, shape) => zipSync({ "a.npy": buildNpy(values, shape) }),
    hdf5: (data, shape) =>
      writeHdf5([
        (root) =>
          root.create_dataset({ name: "a", data, shape, chunks: [2, 2, 2, 2], compression: 1 }),
      ]),
    matlab: (values, shape) =>
      buildMat(
        { a: { shape, values: transposed(values, shape, [3, 2, 1, 0]) } },
        shape[0] % 2 === 0,
      ),
  };

  test.each(Object.entries(builders))("comes back from %s", async (format, build) => {
    const Types = fc.constantFrom(
      ...(format === "matlab" ? [Uint16Array] : Object.values(PIXEL_ARRAYS)),
    );
    const orders = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
    const property = fc.asyncProperty(
      fc.tuple(length, length, length, length),
      orders,
      Types,
      async (shape, order, Type) => {
        const values = new Type(randomValues(counting(...shape).length, 1, -1e6, 1e6));
        const file = await build(
          transposed(values, shape, order),
          order.map((axis) => shape[axis]),
        );
        expect(
          await readAll(file, { axes: order.map((axis) => "tfyx"[axis]).join("") }),
        ).toMatchObject({ shape, values: [...values] });
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

describe("without a flag", () => {
  test.each([
    ["NumPy's frames come first", npy(10, 20, 30), [1, 10, 20, 30]],
    ["MATLAB's come last", buildMat({ a: matrix(20, 30, 10) }), [1, 10, 20, 30]],
    ["a fourth axis holds points", npy(2, 10, 20, 30), [2, 10, 20, 30]],
    ["axes of length 1 mean nothing", npy(1, 10, 1, 20, 30), [1, 10, 20, 30]],
  ])("%s", async (_, file, shape) => {
    expect((await readAll(file)).shape).toEqual(shape);
  });

  test.each([
    ["a cube", npy(10, 10, 10), "`axes`"],
    ["frames last in NumPy", npy(20, 30, 10), "`axes`"],
    ["a histogram's bins last in NumPy", npy(40, 50, 128), "`axes`"],
    ["frames first in MATLAB", buildMat({ a: matrix(10, 20, 30) }), "`axes`"],
    ["many square frames first in MATLAB", buildMat({ a: matrix(66, 132, 132) }), "`axes`"],
    ["many points of few frames", npy(9, 4, 20, 30), "`framesPerPoint`"],
    ["two stacks", zipSync({ "a.npy": npy(3, 8, 9), "b.npy": npy(3, 8, 9) }), "`dataset`"],
  ])("%s is ambiguous", async (_, file, flag) => {
    await expect(readAll(file)).rejects.toMatchObject({
      code: "ambiguous-input",
      message: expect.stringContaining(flag),
    });
  });

  test("the only stack is chosen, with a note", async () => {
    const series = await readAll(
      buildMat({ dark: matrix(8, 9), run: { fields: { raw: matrix(8, 9, 3) } } }),
    );
    expect(series.notes).toEqual(["Read run.raw, and left out dark (8×9)."]);
  });
});

test("a series with all its frames last is not read along its rows", async () => {
  await expect(readAll(npy(40, 50, 20), { framesPerPoint: 10 })).rejects.toThrow("`axes`");
});

test("frames so many that they could be rows come with a note", async () => {
  expect((await readAll(npy(32, 48, 64))).notes.join()).toContain("32 frames of 64×48");
});

test("HDF5 that names no axis may be MATLAB's, which is transposed", async () => {
  const data = counting(3, 8, 9);
  const file = await writeHdf5([
    (root) => root.create_dataset({ name: "a", data, shape: [3, 8, 9] }),
  ]);
  expect((await readAll(file)).warnings.join()).toMatch(/h5write.*fxy/);
  expect(await readAll(file, { axes: "fxy" })).toMatchObject({
    values: [...transposed(data, [3, 8, 9], [0, 2, 1])],
    warnings: [],
  });
});

test("`framesPerPoint` splits a run of frames", async () => {
  expect(await readAll(npy(20, 8, 9), { framesPerPoint: 10 })).toMatchObject({
    shape: [2, 10, 8, 9],
    values: [...counting(20, 8, 9)],
  });
});

test.each([
  [{ framesPerPoint: 4, axes: "fyx" }, "does not divide"],
  [{ framesPerPoint: 0 }, "whole number"],
  [{ axes: "fxx" }, "x and y once"],
  [{ axes: "tfyx" }, "names 4 axes"],
  [{ channel: 2 }, "no axis of channels"],
  [{ dataset: "b" }, "it holds a (6×8×9)"],
])("the options %j are refused", async (options, cause) => {
  await expect(readAll(zipSync({ "a.npy": npy(6, 8, 9) }), options)).rejects.toThrow(cause);
});

describe("limits", () => {
  const declaring = (shape: number[]) => {
    const header = npyHeader("<u2", shape);
    return { ...sourceFromBytes("large.npy", header), size: 2 ** 50 };
  };

  test("admit 4096×4096 with 32 phases", async () => {
    expect(await openSeries(declaring([1000, 32, 4096, 4096]))).toMatchObject({
      points: 1000,
      frames: 32,
    });
  });

  test("are met before anything is allocated", async () => {
    await expect(openSeries(declaring([3, 20000, 20000]))).rejects.toMatchObject({
      code: "too-large",
    });
    await expect((await openSeries(declaring([500, 4096, 4096]))).readPoint(0)).rejects.toThrow(
      "`framesPerPoint`",
    );
    await expect(readAll(zipSync({ "a.npy": npyHeader("<f8", [30, 4096, 4096]) }))).rejects.toThrow(
      "cut short",
    );
  });

  test("stop deep structures", async () => {
    const nested = Array(20)
      .fill(0)
      .reduce((inner) => ({ fields: { inner } }), matrix(8, 9, 3));
    await expect(readAll(buildMat({ nested }))).rejects.toThrow("levels of structures");
  });
});

test("a large HDF5 file is read only where it is needed", async () => {
  const data = counting(40, 512, 512);
  const bytes = await writeHdf5([
    (root) => root.create_dataset({ name: "a", data, shape: [10, 4, 512, 512] }),
  ]);
  let bytesRead = 0;
  const read = async (offset: number, length: number) => {
    bytesRead += length;
    return bytes.subarray(offset, offset + length);
  };
  const series = await openSeries(
    {
      name: "long.h5",
      size: 2 ** 28,
      read: (offset, length) => read(offset, length).then((part) => Buffer.concat([part], length)),
    },
    { framesPerPoint: 4 },
  );
  const point = await series.readPoint(7);
  expect(
    Buffer.from(point.data.buffer).equals(new Uint8Array(data.buffer, 7 * 2 ** 21, 2 ** 21)),
  ).toBe(true);
  expect(bytesRead).toBeLessThan(bytes.length / 2);
});

test.each([
  ["eye.spc", "SPCM"],
  ["eye.PT3", "PTU"],
  ["eye.fli", "Bio-Formats"],
])("the vendor's %s comes with a way to convert it", async (name, way) => {
  await expect(openSeries(sourceFromBytes(name, new Uint8Array(99)))).rejects.toMatchObject({
    code: "unsupported-format",
    message: expect.stringContaining(way),
  });
});
