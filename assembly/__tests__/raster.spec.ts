import { addFiniteRows, averageColumns } from "../raster/maps";
import { countUpperHalves, countValues, findRank } from "../raster/statistics";

function at<T>(values: StaticArray<T>): usize {
  return changetype<usize>(values);
}

describe("maps with holes", () => {
  it("finds the bin of the middle one of the finite values", () => {
    const values: StaticArray<f32> = [3, NaN, -2, 7, Infinity, 0.5, 1, NaN];
    const rank: StaticArray<u32> = [2];
    const counts = new StaticArray<u32>(65536);
    expect(countUpperHalves(at(counts), at(values), 8)).toBe(5);
    // 1 is 0x3f800000, and a positive value's key has its top bit set.
    expect(findRank(at(counts), at(rank))).toBe(0xbf80);
  });

  it("counts both ends of a histogram, and nothing outside them", () => {
    const values: StaticArray<f32> = [0, 0.9, 1, 2, 2.1, NaN, -0.1];
    const counts = new StaticArray<u32>(2);
    countValues(at(counts), 2, at(values), 7, 0, 2);
    expect(counts.join(" ")).toBe("2 2");
  });

  it("shrinks by the mean of the finite values", () => {
    const rows: StaticArray<f32> = [1, 3, 4, NaN, 5, 7, 8, NaN];
    const out = new StaticArray<f32>(4);
    const sums = new StaticArray<f32>(8);
    const firsts: StaticArray<u32> = [0, 2, 0, 0];
    const shares: StaticArray<f32> = [0.5, 0.5, 0, 0, 0.5, 0.5, 0, 0];
    addFiniteRows(at(sums), at(rows), 4, 0, 2);
    averageColumns(at(out), 2, at(sums), at(firsts), at(shares), 2);
    expect(out[0]).toBe(4);
    expect(out[1]).toBe(6);
  });
});
