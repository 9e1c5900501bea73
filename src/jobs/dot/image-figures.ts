// The figures of a reconstruction's maps. They need only the maps and the summary.
import type { Volume } from "../../core/images.js";
import type { ColourMapName, Range } from "../../figures/index.js";
import { perLength, printed, type MapGeometry, type Units } from "./geometry.js";
import type { SliceLook } from "./slices.js";

export type MapName = "mua" | "musp" | "diffusion";

/** What the summary keeps of a map. */
export interface MapRecord {
  minimum: number;
  maximum: number;
  /** The position of the sample that is farthest from the bulk. */
  strongestAt: number[];
  /** The smallest change that the curves would show there. Release 0.1.0 did not write it. */
  detectable?: number;
  /** The colour range that suits this map alone. */
  ownRange: Range;
  /** The colour range of its figure. */
  range: Range;
}

/** The part of a reconstruction's summary that its figures are drawn from. */
export interface ImageRecord extends MapGeometry {
  wavelengthNm: number | null;
  /** The maps that have a figure, the most telling first. */
  maps: Partial<Record<MapName, MapRecord>>;
}

interface Quantity {
  title: string;
  symbol: string;
  colourMap: ColourMapName;
  unit: (units: Units) => string;
}

export const QUANTITIES: Record<MapName, Quantity> = {
  mua: { title: "Absorption", symbol: "μa", colourMap: "inferno", unit: perLength },
  musp: { title: "Reduced scattering", symbol: "μs′", colourMap: "viridis", unit: perLength },
  diffusion: {
    title: "Diffusion coefficient",
    symbol: "Dc",
    colourMap: "viridis",
    unit: ({ length, time }) => `${printed(length)}²/${printed(time)}`,
  },
};

export const shownMaps = ({ maps }: ImageRecord) => Object.entries(maps) as [MapName, MapRecord][];

export const labelOf = (name: MapName, units: Units) =>
  `${QUANTITIES[name].symbol} (${QUANTITIES[name].unit(units)})`;

export function lookOf(
  [name, map]: [MapName, MapRecord],
  { units, grid, wavelengthNm }: ImageRecord,
  subtitle: string,
  sensitivity: Volume,
): SliceLook {
  const { title, colourMap } = QUANTITIES[name];
  return {
    title: wavelengthNm === null ? title : `${title} at ${wavelengthNm} nm`,
    subtitle,
    label: labelOf(name, units),
    colourMap,
    range: map.range,
    through: map.strongestAt.map((at, axis) => Math.round((at - grid.origin[axis]) / grid.spacing)),
    sensitivity,
  };
}
