import { Cholesky } from "../../fitting/cholesky.js";
import { dot } from "../../fitting/linear.js";
import type { Fibre, Problem, Vector } from "./problem.js";
import { cornersAround, extentOf, toSpacings, type Corner } from "./grid.js";
import { AXES, moved, vector } from "./vectors.js";

/** Where too few nodes are in the medium to fix a term, these decide which gives way. */
const SLACK = { constant: 1e-12, linear: 1e-8, quadratic: 1e-4 };

/** Nodes are taken around a point this many spacings deep or more, so that three layers take part. */
const MIN_DEPTH = 1;
const ROUNDING = 1e-6;

interface Neighbour extends Corner {
  /** How much of a correction it should take. */
  trust: number;
  terms: number[];
}

/** The terms of a quadratic in an offset from the point. */
function termsOf([x, y, z]: Vector, dimensions: number): number[] {
  return dimensions === 2
    ? [1, x, y, x * x, y * y, x * y]
    : [1, x, y, z, x * x, y * y, z * z, x * y, x * z, y * z];
}

/** The cubic B-spline. */
function bell(offset: number): number {
  const x = Math.abs(offset);
  return ((2 - x) ** 3 - 4 * Math.max(1 - x, 0) ** 3) / 6;
}

/** The nodes in the medium that are under two spacings from `centre`, with their linear weights at `point`. */
function neighboursOf({ grid, cells }: Problem, point: Vector, centre: Vector): Neighbour[] {
  const { shape, dimensions } = grid;
  const low = vector((axis) => Math.max(Math.floor(centre[axis]) - 1, 0));
  const high = vector((axis) => Math.min(Math.ceil(centre[axis]) + 1, shape[axis] - 1));
  const neighbours: Neighbour[] = [];
  for (let z = low[2]; z <= high[2]; z++) {
    for (let y = low[1]; y <= high[1]; y++) {
      for (let x = low[0]; x <= high[0]; x++) {
        const index = x + shape[0] * (y + shape[1] * z);
        if (cells.volume[index] === 0) continue;
        const offset: Vector = [x - point[0], y - point[1], z - point[2]];
        neighbours.push({
          index,
          weight: offset.reduce((product, along) => product * Math.max(1 - Math.abs(along), 0), 1),
          trust:
            cells.volume[index] * bell(x - centre[0]) * bell(y - centre[1]) * bell(z - centre[2]),
          terms: termsOf(offset, dimensions),
        });
      }
    }
  }
  return neighbours;
}

/**
 * The weights that take the nodes' values to that at a point below a fibre, or nothing if it is outside the
 * medium. Linear weights would blur a fibre by up to half a spacing, so they get the least
 * correction that makes them exact for quadratics, using only nodes in the medium.
 */
export function weightsBelow(
  problem: Problem,
  { positionMm, inward }: Fibre,
  depthMm: number,
): Corner[] | undefined {
  const { grid, cells } = problem;
  const point = toSpacings(grid, moved(positionMm, inward, depthMm));
  const extent = extentOf(grid);
  if (AXES.some((axis) => point[axis] < -ROUNDING || point[axis] > extent[axis] + ROUNDING))
    return undefined;
  const corners = cornersAround(grid.shape, point).filter(({ index }) => cells.volume[index] > 0);
  if (corners.length === 0) return undefined;
  if (corners[0].weight === 1) return corners;

  const sinking = Math.max(MIN_DEPTH - depthMm / grid.spacingMm, 0);
  const neighbours = neighboursOf(problem, point, moved(point, inward, sinking));
  const shortfall = termsOf([0, 0, 0], grid.dimensions);
  const slackOf = (term: number) =>
    term === 0 ? SLACK.constant : term <= grid.dimensions ? SLACK.linear : SLACK.quadratic;
  const moments = shortfall.map((_, a) => shortfall.map((_, b) => (a === b ? slackOf(a) : 0)));
  for (const { weight, trust, terms } of neighbours) {
    for (let a = 0; a < terms.length; a++) {
      shortfall[a] -= weight * terms[a];
      for (let b = 0; b < terms.length; b++) moments[a][b] += trust * terms[a] * terms[b];
    }
  }
  const amounts = Cholesky.of(Float64Array.from(moments.flat()), moments.length)?.solve(
    Float64Array.from(shortfall),
  );
  if (!amounts) return undefined;
  const corrections = neighbours.map(({ terms }) => dot(terms, amounts));
  return neighbours.map(({ index, weight, trust }, i) => ({
    index,
    weight: weight + trust * corrections[i],
  }));
}
