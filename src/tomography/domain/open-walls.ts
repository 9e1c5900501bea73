// Open walls on a grid: it goes on past them until little light comes back from its own end.
import { mean, min } from "d3-array";
import type { Workspace } from "../../wasm/workspace.js";
import { bareFaces, type Face } from "./body.js";
import { gridOver, layerNodes, toSpacings } from "./grid.js";
import { onGrid } from "./prepare.js";
import { diffusionMm, type Coefficients, type Problem } from "./problem.js";
import { vector } from "./vectors.js";

/**
 * A wall this many √(D c t) from the nearest fibre takes about 0.3% of its light at time t. One
 * that faces a surface takes more, since the light that lasts is the light that went deep.
 */
const SPREADS = { beside: 2.4, facing: 3 };

/**
 * With open walls, the problem on a grid that goes far enough past them for light of up to `lastNs`
 * in `medium`; otherwise the problem itself. The nodes in the declared box stay where they are. Maps
 * and masks are continued from their edges, and shapes keep their size.
 */
export function extendPastOpenWalls(
  workspace: Workspace,
  problem: Problem,
  lastNs: number,
  medium: Coefficients = problem.background,
): Problem {
  if (problem.setup.domain.walls !== "open") return problem;
  const { grid, sources, detectors, background, speedMmPerNs, boundaryA } = problem;
  const { spacingMm } = grid;
  const faces = bareFaces(problem);
  const faceAt = (axis: number, side: number) =>
    faces.find((face) => face.axis === axis && face.side === side);
  const marginMm = (face?: Face) => {
    if (!face) return 0;
    const { axis, side, positionMm } = face;
    const clearer = Math.max(diffusionAt(problem, face) / diffusionMm(background), 1);
    const spreadMm = Math.sqrt(clearer * diffusionMm(medium) * speedMmPerNs * lastNs);
    const nearestMm = min([...sources, ...detectors], (fibre) =>
      Math.abs(fibre.positionMm[axis] - positionMm),
    );
    const wantedMm = SPREADS[faceAt(axis, 1 - side) ? "beside" : "facing"] * spreadMm;
    const extrapolationMm = 2 * boundaryA * diffusionMm(medium);
    const lackingMm = wantedMm - extrapolationMm - (nearestMm ?? 0);
    return Math.max(Math.ceil(lackingMm / spacingMm), 0) * spacingMm;
  };
  const [low, high] = [0, 1].map((side) => vector((axis) => marginMm(faceAt(axis, side))));
  if ([...low, ...high].every((mm) => mm === 0)) return problem;
  const extended = gridOver({
    ...grid,
    originMm: vector((axis) => grid.originMm[axis] - low[axis]),
    sizeMm: vector((axis) => grid.sizeMm[axis] + low[axis] + high[axis]),
  });
  return { ...onGrid(workspace, problem, extended), sources, detectors };
}

/** The mean D of the setup's medium on a face. */
function diffusionAt({ grid, cells, medium }: Problem, { axis, side }: Face): number {
  const diffusion = mean(layerNodes(grid, axis, side * (grid.shape[axis] - 1)), (node) =>
    cells.volume[node] > 0 ? diffusionMm({ mua: medium.mua[node], musp: medium.musp[node] }) : NaN,
  );
  return diffusion ?? 0;
}

/** The part of a plane over the problem's grid that lies on its declared grid. It may be the plane itself. */
export function cropToDeclared<Plane extends Float64Array | Float32Array | Int32Array>(
  { grid, declared }: Pick<Problem, "grid" | "declared">,
  plane: Plane,
): Plane {
  if (grid.nodeCount === declared.nodeCount) return plane;
  const [left, front, bottom] = toSpacings(grid, declared.originMm);
  const [width, height] = declared.shape;
  const cropped = plane.slice(0, declared.nodeCount) as Plane;
  for (let row = 0; row * width < cropped.length; row++) {
    const [y, z] = [front + (row % height), bottom + Math.floor(row / height)];
    const start = left + grid.shape[0] * (y + grid.shape[1] * z);
    cropped.set(plane.subarray(start, start + width), row * width);
  }
  return cropped;
}
