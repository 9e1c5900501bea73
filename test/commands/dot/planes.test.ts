import { extent } from "d3-array";
import { expect, it } from "vitest";
import { blindOutlines, cut, fibreMarkers } from "../../../src/reports/dot/planes.js";
import { surveyMap } from "../../../src/reports/dot/slices.js";

const volume = { data: new Float32Array(24).map((_, at) => at), width: 4, height: 3, depth: 2 };
const grid = { origin: [10, 20, 0], spacing: 2, shape: [4, 3, 2] };

it("cuts a volume across each axis", () => {
  const values = (normal: number) => [...cut(volume, { normal, index: 1 }).data];
  expect(values(0)).toEqual([1, 5, 9, 13, 17, 21]);
  expect(values(1)).toEqual([4, 5, 6, 7, 16, 17, 18, 19]);
  expect(values(2)).toEqual([...volume.data.subarray(12)]);
});

it("finds the sample that is farthest from the baseline, on either side", async () => {
  expect((await surveyMap(volume, 5)).focus).toEqual([3, 2, 1]);
  expect((await surveyMap(volume, 20)).focus).toEqual([0, 0, 0]);
});

it("does not stretch the colours over a flat map's noise", async () => {
  const flat = { ...volume, data: volume.data.map((value) => 1 + value / 1e4) };
  expect((await surveyMap(flat, 1)).range).toEqual([0.95, 1.05]);
});

it("outlines where the sensitivity falls through 1%", () => {
  const data = volume.data.map((_, at) => [1, 0.1, 0.001, 0.0001][at % 4]);
  const [{ x, y }] = blindOutlines({ ...volume, data }, { grid }, { normal: 2, index: 0 });
  expect(extent(x.filter((_, at) => !Number.isNaN(y[at])))).toEqual([
    expect.closeTo(13, 5),
    expect.closeTo(13, 5),
  ]);
});

it("labels fibres only where none hides another", () => {
  const points = [
    [10, 20, 0],
    [10, 24, 0],
  ];
  const geometry = { grid, fibres: { sources: points, detectors: points } };
  expect(fibreMarkers(geometry, { normal: 2, index: 1 }).map(({ label }) => label)).toEqual([
    "1",
    "2",
  ]);
  expect(fibreMarkers(geometry, { normal: 1, index: 0 })).toMatchObject([
    { x: 10, y: 0, label: undefined },
  ]);
});
