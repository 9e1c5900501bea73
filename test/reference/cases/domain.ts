import { cross, range } from "d3-array";
import {
  fillGaps,
  markValid,
  measureCells,
  paintShape,
  resampleAxis,
  sampleShape,
  type BoxSides,
} from "../../../src/wasm/diffusion/domain.js";
import { blockCase } from "../block-case.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

const extentFor = (isTest: boolean): BoxSides => (isTest ? [5, 4.3, 3.7] : [40, 39.3, 19.7]);

/** Every combination of the places along each side, with x running fastest. */
function placesIn([x, y, z]: BoxSides, along: (side: number) => number[]): number[][] {
  return cross(along(z), cross(along(y), along(x)), (layer, [row, column]) => [column, row, layer]);
}

const latticeOf = (extent: BoxSides) =>
  placesIn(extent, (side) => range(0, side + 0.5, 0.5).map((place) => Math.min(place, side)));
const nodesOf = (extent: BoxSides) => placesIn(extent, (side) => range(0, side + 0.5));
const cellAlong = (node: number, side: number) => [
  Math.max(node - 0.5, 0),
  Math.min(node + 0.5, side),
];

/** A cylinder along z that stops below the box's top, and its level. */
function cylinderIn([x, y, z]: BoxSides) {
  const [radius, top] = [0.4 * y, 0.7 * z];
  return {
    packed: Float64Array.of(
      x / 2,
      y / 2,
      0,
      1,
      1,
      0,
      radius,
      -Infinity,
      -Infinity,
      -Infinity,
      Infinity,
      Infinity,
      top,
    ),
    levelAt: (place: number[]) =>
      Math.max(Math.hypot(place[0] - x / 2, place[1] - y / 2) - radius, place[2] - top),
  };
}

const NORMAL = [0.48, 0.6, 0.64];

/** Of a box with these sides, the volume (or the area of a face) below the plane NORMAL · p = height. */
function belowPlane(sides: number[][], normal: number[], height: number): number {
  const corners = sides.reduce(
    (found, [low, high], axis) =>
      found.flatMap(([gap, sign]) => [
        [gap - normal[axis] * low, sign],
        [gap - normal[axis] * high, -sign],
      ]),
    [[height, 1]],
  );
  const sum = corners.reduce(
    (total, [gap, sign]) => total + sign * Math.max(gap, 0) ** sides.length,
    0,
  );
  return normal.reduce((quotient, part, i) => quotient / (part * (i + 1)), sum);
}

export const cases: KernelCase[] = [
  blockCase("sampleShape", (workspace, isTest) => {
    const extent = extentFor(isTest);
    const [{ packed, levelAt }, lattice] = [cylinderIn(extent), latticeOf(extent)];
    return {
      kernel: () => [sampleShape(workspace, workspace.copyIn(packed), extent)],
      plain: () => [lattice.map((place) => Math.max(levelAt(place), -4))],
    };
  }),
  blockCase(
    "measureCells",
    (workspace, isTest) => {
      const extent = extentFor(isTest);
      const height = 0.7137 * extent[0];
      const levels = workspace.copyIn(
        Float64Array.from(latticeOf(extent), (place) =>
          place.reduce((sum, x, axis) => sum + x * NORMAL[axis], -height),
        ),
      );
      const cells = nodesOf(extent).map((node) =>
        node.map((place, axis) => cellAlong(place, extent[axis])),
      );
      const aperture = (cell: number[][], axis: number) =>
        cell[axis][1] === extent[axis]
          ? 0
          : belowPlane(
              cell.toSpliced(axis, 1),
              NORMAL.toSpliced(axis, 1),
              height - NORMAL[axis] * cell[axis][1],
            );
      return {
        kernel() {
          const { volume, apertures } = measureCells(workspace, extent, levels);
          return [volume, apertures];
        },
        plain: () => [
          cells.map((cell) => belowPlane(cell, NORMAL, height)),
          cells.flatMap((cell) => [0, 1, 2].map((axis) => aperture(cell, axis))),
        ],
      };
    },
    1e-9,
  ),
  blockCase("paintShape", (workspace, isTest) => {
    const extent = extentFor(isTest);
    const [{ packed, levelAt }, nodes] = [cylinderIn(extent), nodesOf(extent)];
    const start = randomValues(nodes.length, 1, 0, 1);
    const slices = placesIn([8, 8, 8], (count) => range(0.5, count).map((slice) => slice / count));
    const coverage = (node: number[]) => {
      if (Math.abs(levelAt(node)) > 1.5) return Number(levelAt(node) < 0);
      const cell = node.map((place, axis) => cellAlong(place, extent[axis]));
      const levels = slices.map((shares) =>
        levelAt(cell.map(([low, high], axis) => low + shares[axis] * (high - low))),
      );
      return (
        levels.reduce((sum, level) => sum + Math.min(Math.max(0.5 - 8 * level, 0), 1), 0) /
        slices.length
      );
    };
    return {
      kernel() {
        const [mua, musp, volume] = [0, 1, 2].map(() => workspace.copyIn(start));
        const covered = paintShape(
          workspace,
          { mua, musp, volume },
          { shape: workspace.copyIn(packed), mua: 3 },
          extent,
        );
        return [mua, musp, covered / nodes.length];
      },
      plain() {
        const shares = nodes.map(coverage);
        const covered = shares.reduce((sum, share, i) => sum + share * start[i], 0);
        return [
          shares.map((share, i) => start[i] + share * (3 - start[i])),
          start,
          covered / nodes.length,
        ];
      },
    };
  }),
  blockCase("markValid and fillGaps", (workspace, isTest) => {
    const given = randomValues(isTest ? 37 : 100_000, 1);
    given.set([0.5, NaN, Infinity]);
    const volumes = given.map((_, i) => (i < 2 ? 0.5 : 1));
    const volume = workspace.copyIn(volumes);
    const isValid = (value: number) => value > 0 && value < Infinity;
    return {
      kernel() {
        const values = workspace.copyIn(given);
        const valid = markValid(workspace, values, 0);
        return [valid, values, fillGaps(workspace, { values, valid, volume }, 7)];
      },
      plain: () => [
        given.map((value) => Number(isValid(value))),
        given.map((value) => (isValid(value) ? value : 7)),
        given.findIndex((value, i) => !isValid(value) && volumes[i] === 1),
      ],
    };
  }),
  ...[1, 31].map((inner) =>
    blockCase(`resampleAxis across rows of ${inner}`, (workspace, isTest) => {
      const [outer, length, taps] = isTest ? [3, 9, 3] : [100, 200, 7];
      const given = randomValues(outer * length * inner, 1);
      const starts = Int32Array.from(range(0, length - taps + 1, 2));
      const filter = { starts, taps, weights: randomValues(starts.length * taps, 2) };
      const source = workspace.copyIn(given);
      const sampleAt = (i: number) => {
        const row = Math.floor(i / inner);
        const first =
          (Math.floor(row / starts.length) * length + starts[row % starts.length]) * inner +
          (i % inner);
        let sum = 0;
        for (let k = 0; k < taps; k++)
          sum += filter.weights[(row % starts.length) * taps + k] * given[first + k * inner];
        return sum;
      };
      return {
        kernel: () => [resampleAxis(workspace, source, filter, { length, inner })],
        plain: () => [new Float64Array(outer * starts.length * inner).map((_, i) => sampleAt(i))],
      };
    }),
  ),
];
