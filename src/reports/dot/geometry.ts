import type { Pair } from "../../tomography/curves/types.js";
import type { Setup, Point } from "../../tomography/setup/types.js";

/** As the results write them: `mm`, `cm`, `m` or `um`, and `ns`, `ps` and so on. */
export type Units = Setup["units"];

/** Positions in the setup's unit of length, in the order in which they are numbered. */
export interface Fibres {
  sources: readonly Point[];
  detectors: readonly Point[];
}

/** Where a map's samples lie. The summary of a reconstruction has these fields. */
export interface MapGeometry {
  units: Units;
  /** The first sample's position, the distance between samples, and their number along each axis. */
  grid: { origin: number[]; spacing: number; shape: number[] };
  fibres?: Fibres;
}

export function unitsOf({ units }: Setup<unknown>): Units {
  const plain = (unit: string) => unit.trim().replace(/[µμ]/, "u").toLowerCase();
  return { length: plain(units.length), time: plain(units.time) };
}

/** A unit as figures print it. */
export const printed = (unit: string) => unit.replace(/^u/, "µ");

export const perLength = ({ length }: Units) => `${printed(length)}⁻¹`;

export function fibresOf({ optodes = [], sources, detectors }: Setup<unknown>): Fibres {
  return { sources: sources ?? optodes, detectors: detectors ?? optodes };
}

export function pointDistance(from: Point, to: Point): number {
  return Math.hypot(...from.map((value, axis) => value - to[axis]));
}

export function separationOf(fibres: Fibres | undefined, { source, detector }: Pair): number {
  return fibres ? pointDistance(fibres.sources[source - 1], fibres.detectors[detector - 1]) : NaN;
}

/** What outputs say of the geometry. */
export interface ReportedGeometry {
  units: Units;
  fibres: Fibres;
  /** In the unit of length. */
  distanceOf(pair: Pair): number;
  /** For the summary's settings. */
  settings: object;
}
