import { factorBanded, solveBanded } from "../linalg/banded";
import { blurStep } from "../smoothing/blend";
import { convolveRows } from "../smoothing/convolution";
import { poolRing } from "../smoothing/rings";

function floats(length: i32, value: f32 = 0): StaticArray<f32> {
  return new StaticArray<f32>(length).fill(value);
}

function at<T>(array: StaticArray<T>, index: i32 = 0): usize {
  return changetype<usize>(array) + index * sizeof<T>();
}

describe("banded Cholesky", () => {
  it("factors [4 2; 2 10] as [2 0; 1 3], and solves with that", () => {
    const band: StaticArray<f64> = [0, 4, 2, 10];
    const x: StaticArray<f64> = [8, 22];
    expect(factorBanded(at(band), 2, 1)).toBeTruthy();
    expect(band.join(" ")).toBe("0.0 2.0 1.0 3.0");
    solveBanded(at(x), at(band), 2, 1);
    expect(x.join(" ")).toBe("1.0 2.0");
  });
});

describe("the convolution", () => {
  it("turns a point into the window, and folds it back at the border", () => {
    const source = floats(32);
    source[1 * 4 + 0] = 1;
    // The middle is 8, above and below 4, left and right 2, and the corners 1.
    const weights = floats(32).fill(8, 0, 4).fill(4, 4, 8).fill(2, 16, 20).fill(1, 20, 24);
    const out = floats(32);
    const scratch = floats(80);
    convolveRows(at(out), at(source), 4, 3, 0, 3, at(weights), 1, at(scratch));
    expect(out.slice(0, 12).join(" ")).toBe("5.0 1.0 0.0 0.0 10.0 2.0 0.0 0.0 5.0 1.0 0.0 0.0");
  });
});

describe("a blur step", () => {
  it("spreads a point by 1 2 1 on each axis", () => {
    const source = floats(48);
    source[21] = 16;
    const out = floats(24);
    blurStep(at(out), at(source, 12), 4, 3, 32, 4, 32);
    expect(out.slice(0, 4).join(" ")).toBe("1.0 2.0 1.0 0.0");
    expect(out.slice(8, 12).join(" ")).toBe("2.0 4.0 2.0 0.0");
  });
});

describe("a ring", () => {
  it("pools a like neighbour by its precision, and not an unlike one", () => {
    // Planes of 8 values: x, y, the mean and the precision. Each pixel's neighbour is 4 further on.
    const field = floats(32).fill(1, 24, 28).fill(16, 28, 32);
    field[4] = 1;
    field[5] = 2;
    const guide = floats(32).fill(1, 0, 16);
    const taps: StaticArray<i32> = [16];
    const out = floats(32);
    poolRing(at(out), at(field), at(guide), 32, 4, at(taps), 1, 4, 0, 1);
    // The first has the likeness (1 − 1/4)² = 9/16, so its weight is 9 against the pixel's 1.
    expect(out[0]).toBeCloseTo(0.9, 6);
    expect(out[24]).toBeCloseTo(10, 5);
    expect(out[1]).toBe(0);
    expect(out[25]).toBe(1);
  });
});
