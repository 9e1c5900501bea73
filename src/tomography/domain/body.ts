// The medium as closed-form solutions see it: a box whose sides may be infinitely far.
import { cross, sum } from "d3-array";
import type { Pair } from "../curves/types.js";
import { isShape } from "../setup/consistency.js";
import type { Walls } from "../setup/types.js";
import { layerNodes } from "./grid.js";
import type { Fibre, Problem, Vector } from "./problem.js";
import { AXES, distance, vector } from "./vectors.js";

export interface Body {
  dimensions: 2 | 3;
  /** The faces along each axis; infinite where the medium goes on. */
  lowMm: Vector;
  highMm: Vector;
  speedMmPerNs: number;
  boundaryA: number;
}

/** The two fibres of a pair. */
export interface Path {
  source: Fibre;
  detector: Fibre;
}

export interface Face {
  axis: 0 | 1 | 2;
  /** 0 at the low end of the axis. */
  side: 0 | 1;
  positionMm: number;
}

const LIGHT_MM_PER_NS = 299.792458;
/** Fibres are moved onto the surface, so this is only rounding. */
const ON_FACE_MM = 1e-3;
/** A face cuts the medium if its section there is this share of that a few pixels in. A tangent's is under 0.6. */
const MIN_SECTION_SHARE = 0.75;
const SECTION_PIXELS = 3;

/** The speed of light, and A of the partial-current boundary condition by Keijzer's formula. */
export function opticsOf(index: number): Pick<Body, "speedMmPerNs" | "boundaryA"> {
  const normalReflectance = ((index - 1) / (index + 1)) ** 2;
  const cosCritical = Math.sqrt(1 - 1 / index ** 2);
  return {
    speedMmPerNs: LIGHT_MM_PER_NS / index,
    boundaryA: (2 / (1 - normalReflectance) - 1 + cosCritical ** 3) / (1 - cosCritical ** 2),
  };
}

/** The faces of the box that the medium reaches and that carry no fibre. `walls` decides on these. */
export function bareFaces(problem: Problem): Face[] {
  const { grid, sources, detectors } = problem;
  return cross(AXES.slice(0, grid.dimensions), [0, 1] as const, (axis, side) => {
    return { axis, side, positionMm: grid.originMm[axis] + side * grid.sizeMm[axis] };
  }).filter((face) => {
    const carries = ({ positionMm }: Fibre) =>
      Math.abs(positionMm[face.axis] - face.positionMm) < ON_FACE_MM;
    return !sources.some(carries) && !detectors.some(carries) && cutsMedium(problem, face);
  });
}

/** A mask that only touches a face narrows quickly towards it, even if it is made of pixels. */
function cutsMedium({ setup, grid, declared, cells }: Problem, { axis, side }: Face): boolean {
  const { mask } = setup.domain;
  if (!mask) return true;
  const pixels = isShape(mask) ? Infinity : [mask.width, mask.height, mask.depth ?? 1][axis];
  const pixelSpacings = Math.max(declared.sizeMm[axis] / pixels / grid.spacingMm, 1);
  const last = grid.shape[axis] - 2;
  const sectionAt = (depth: number) =>
    sum(
      layerNodes(grid, axis, side === 0 ? depth : last - depth),
      (node) => cells.apertures[3 * node + axis],
    );
  const inside = sectionAt(Math.min(Math.round(SECTION_PIXELS * pixelSpacings), last));
  return sectionAt(0) > MIN_SECTION_SHARE * inside;
}

/** Whether `walls` has something to decide. */
export const hasBareFace = (problem: Problem) => bareFaces(problem).length > 0;

/** A setup's box. With open walls, its bare faces are infinitely far. */
export function bodyOf(problem: Problem, walls: Walls): Body {
  const { grid, speedMmPerNs, boundaryA } = problem;
  const open = walls === "open" ? bareFaces(problem) : [];
  const faces = (side: 0 | 1) =>
    vector((axis) =>
      open.some((face) => face.axis === axis && face.side === side)
        ? (side - 0.5) * Infinity
        : grid.originMm[axis] + side * grid.sizeMm[axis],
    );
  const { dimensions } = grid;
  return { dimensions, lowMm: faces(0), highMm: faces(1), speedMmPerNs, boundaryA };
}

export function pathsOf({ sources, detectors }: Problem, pairs: readonly Pair[]): Path[] {
  return pairs.map((pair) => ({
    source: sources[pair.source - 1],
    detector: detectors[pair.detector - 1],
  }));
}

/** The straight distance between its fibres. */
export const lengthMm = ({ source, detector }: Path) =>
  distance(source.positionMm, detector.positionMm);
