// How each map of a reconstruction is drawn.
import type { Volume } from "../../core/images.js";
import type { ColourMapName, Range } from "../../figures/index.js";
import type { Reconstruction } from "../../tomography/image/results.js";
import { perLength, printed, type MapGeometry, type Units } from "./geometry.js";
import type { ShownMap, SliceLook } from "./slice-figures.js";
import { limitsRange } from "./slices.js";

const SENSITIVITY_DECADES = 3;

export type CoefficientName = "mua" | "musp" | "diffusion";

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
  maps: Partial<Record<CoefficientName, MapRecord>>;
}

interface Quantity {
  title: string;
  symbol: string;
  colourMap: ColourMapName;
  unit: (units: Units) => string;
}

export const COEFFICIENT_LOOKS: Record<CoefficientName, Quantity> = {
  mua: { title: "Absorption", symbol: "μa", colourMap: "inferno", unit: perLength },
  musp: { title: "Reduced scattering", symbol: "μs′", colourMap: "viridis", unit: perLength },
  diffusion: {
    title: "Diffusion coefficient",
    symbol: "Dc",
    colourMap: "viridis",
    unit: ({ length, time }) => `${printed(length)}²/${printed(time)}`,
  },
};

export const shownMaps = ({ maps }: ImageRecord) =>
  Object.entries(maps) as [CoefficientName, MapRecord][];

export const coefficientLabel = (name: CoefficientName, units: Units) =>
  `${COEFFICIENT_LOOKS[name].symbol} (${COEFFICIENT_LOOKS[name].unit(units)})`;

export function lookOf(
  [name, map]: [CoefficientName, MapRecord],
  { units, grid, wavelengthNm }: ImageRecord,
  subtitle: string,
  sensitivity: Volume,
): SliceLook {
  const { title, colourMap } = COEFFICIENT_LOOKS[name];
  return {
    title: wavelengthNm === null ? title : `${title} at ${wavelengthNm} nm`,
    subtitle,
    label: coefficientLabel(name, units),
    colourMap,
    range: map.range,
    through: map.strongestAt.map((at, axis) => Math.round((at - grid.origin[axis]) / grid.spacing)),
    sensitivity,
  };
}

export function coefficientMaps(
  image: Reconstruction,
  record: ImageRecord,
  subtitle: string,
): ShownMap[] {
  return shownMaps(record).map((entry) => ({
    name: entry[0],
    symbol: COEFFICIENT_LOOKS[entry[0]].symbol,
    volume: image[entry[0]],
    look: lookOf(entry, record, subtitle, image.sensitivity),
  }));
}

/** The detection limits of each unknown. They are cut where it changed most. */
export function limitMaps(image: Reconstruction, record: ImageRecord, subtitle: string) {
  const maps = shownMaps(record).flatMap(([of, map]) => (of === "diffusion" ? [] : [{ of, map }]));
  return Promise.all(
    maps.map(async ({ of, map }): Promise<ShownMap & { of: typeof of }> => {
      const [volume, { symbol }] = [image.detectable[of], COEFFICIENT_LOOKS[of]];
      const look: SliceLook = {
        ...lookOf([of, map], record, subtitle, image.sensitivity),
        title: `Smallest detectable change in ${symbol}`,
        label: `Limit of ${coefficientLabel(of, record.units)}`,
        colourMap: "cividis",
        range: await limitsRange(volume, image.bulk[of]),
      };
      return { of, name: `detectable-${of}`, symbol: `${symbol} limit`, volume, look };
    }),
  );
}

export function sensitivityMap(
  { sensitivity }: Reconstruction,
  record: ImageRecord,
  subtitle: string,
): ShownMap {
  const floor = 10 ** -(SENSITIVITY_DECADES + 1);
  const data = sensitivity.data.map((share) => Math.log10(Math.max(share, floor)));
  const look: SliceLook = {
    ...lookOf(shownMaps(record)[0], record, subtitle, sensitivity),
    title: "Sensitivity",
    label: "log₁₀ sensitivity",
    colourMap: "cividis",
    range: [-SENSITIVITY_DECADES, 0],
  };
  return { name: "sensitivity", symbol: "Sensitivity", volume: { ...sensitivity, data }, look };
}
