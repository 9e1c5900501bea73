// The medium as closed-form solutions see it: a box whose sides may be infinitely far.
import type { Pair } from "../curves/types.js";
import type { Walls } from "../setup/types.js";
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

const LIGHT_MM_PER_NS = 299.792458;
/** Fibres are moved onto the surface, so this is only rounding. */
const ON_FACE_MM = 1e-3;

/** The speed of light, and A of the partial-current boundary condition by Keijzer's formula. */
export function opticsOf(index: number): Pick<Body, "speedMmPerNs" | "boundaryA"> {
  const normalReflectance = ((index - 1) / (index + 1)) ** 2;
  const cosCritical = Math.sqrt(1 - 1 / index ** 2);
  return {
    speedMmPerNs: LIGHT_MM_PER_NS / index,
    boundaryA: (2 / (1 - normalReflectance) - 1 + cosCritical ** 3) / (1 - cosCritical ** 2),
  };
}

/** A setup's box. With open walls, only the faces that carry a fibre are surfaces. */
export function bodyOf(problem: Problem, walls: Walls): Body {
  const { grid, sources, detectors, speedMmPerNs, boundaryA } = problem;
  const faces = (side: 0 | 1) =>
    vector((axis) => {
      const faceMm = grid.originMm[axis] + side * grid.sizeMm[axis];
      const carries = ({ positionMm }: Fibre) => Math.abs(positionMm[axis] - faceMm) < ON_FACE_MM;
      const isSurface = walls === "closed" || sources.some(carries) || detectors.some(carries);
      return isSurface ? faceMm : (side - 0.5) * Infinity;
    });
  const { dimensions } = grid;
  return { dimensions, lowMm: faces(0), highMm: faces(1), speedMmPerNs, boundaryA };
}

/** Whether any face of the box carries no fibre, so that `walls` has something to decide. */
export function hasBareFace(problem: Problem): boolean {
  const { dimensions, lowMm, highMm } = bodyOf(problem, "open");
  return AXES.some((axis) => axis < dimensions && highMm[axis] - lowMm[axis] === Infinity);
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
