import type { Pair } from "../curves/types.js";
import type { Setup } from "../setup/types.js";

/** Three coordinates. In two dimensions z is 0. */
export type Vector = readonly [x: number, y: number, z: number];

/** Evenly spaced nodes: x runs fastest, then y, then z. */
export interface Grid {
  dimensions: 2 | 3;
  /** Nodes along each axis; 1 along z in two dimensions. */
  shape: Vector;
  nodeCount: number;
  spacingMm: number;
  /** The first node's position. */
  originMm: Vector;
  /** The box's sides. The last node lies within half a spacing of the far side. */
  sizeMm: Vector;
}

/** Coefficients per mm at each node, or the derivatives of some quantity by them. */
export interface Medium {
  mua: Float64Array;
  musp: Float64Array;
}

/** The coefficients of a homogeneous medium, per mm. */
export interface Coefficients {
  mua: number;
  musp: number;
}

/** The part of each node's cell that holds the medium. Measures are in spacings, not mm. */
export interface Cells {
  /** 1 for a whole cell, 1/2 on a side of the box, and 0 outside the domain. */
  volume: Float64Array;
  /** The open area towards the next node along x, y and z: three values a node. */
  apertures: Float64Array;
  /** The area of the domain's surface within the cell. */
  surface: Float64Array;
  /** How far below that surface the node lies; negative if it is outside. */
  depth: Float64Array;
}

/** Where a fibre touches the surface. */
export interface Fibre {
  positionMm: Vector;
  /** The unit vector that points into the medium. */
  inward: Vector;
}

/** A setup that has been validated, converted to mm and ns, and laid on its grid. */
export interface Problem {
  /** As it was given, in its own units. */
  setup: Setup;
  /** The setup's unit of length, in mm. */
  lengthUnitMm: number;
  grid: Grid;
  /** The setup's own box and spacing. `grid` differs only past open walls, or at another spacing. */
  declared: Grid;
  cells: Cells;
  /** Whether the domain is the whole box, with no mask. */
  isBox: boolean;
  /** With its maps and inclusions. Nodes outside the domain hold harmless values. */
  medium: Medium;
  /** The medium without its inclusions; of a map, the median. */
  background: Coefficients;
  /** The speed of light in the medium. */
  speedMmPerNs: number;
  /** A of the boundary condition Φ + 2AD ∂Φ/∂ν = 0. */
  boundaryA: number;
  sources: Fibre[];
  /** The same array as `sources` if the setup gave optodes. */
  detectors: Fibre[];
  time: { stepNs?: number; count?: number; gateNs?: number };
}

/** The diffusion coefficient D in mm. */
export function diffusionMm({ mua, musp }: Coefficients): number {
  return 1 / (3 * (mua + musp));
}

/** A medium with the same coefficients at every node. */
export function uniformMedium({ nodeCount }: Grid, { mua, musp }: Coefficients): Medium {
  return {
    mua: new Float64Array(nodeCount).fill(mua),
    musp: new Float64Array(nodeCount).fill(musp),
  };
}

/** The straight distance between a pair's fibres. */
export function separationMm({ sources, detectors }: Problem, { source, detector }: Pair): number {
  const [from, to] = [sources[source - 1].positionMm, detectors[detector - 1].positionMm];
  return Math.sqrt((to[0] - from[0]) ** 2 + (to[1] - from[1]) ** 2 + (to[2] - from[2]) ** 2);
}
