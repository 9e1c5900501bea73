// What figures and pages are made from.
import type { Finding } from "../../core/finding.js";
import type { Image, NumericArray, PixelSize } from "../../core/images.js";
import type { ColourMapName, Range, Spread } from "../../figures/index.js";
import type { Positions } from "../../io/positions.js";
import type { PointDecay } from "../../lifetime/decays/index.js";
import type {
  LifetimeOptions,
  DepthBand,
  Analysis,
  ArteriovenousDifference,
  LifetimeStatistics,
  Maps,
} from "../../lifetime/index.js";
import { componentsRecord } from "./components.js";
import type { SeriesGeometry } from "./geometry.js";
import type { Quantity, OxygenEstimate } from "./quantity.js";

export type Statistics = LifetimeStatistics & OxygenEstimate;

/** The library's result for one point, of either command. */
export interface PointResult extends Analysis<Statistics>, Partial<Maps> {
  lifetime: Image;
  mmHgPerDegree?: number;
  arteriovenous?: ArteriovenousDifference;
}

/** A point of a series that has no map. */
export interface Refusal {
  refusal: Finding;
}

/** The pO2 map, or without a probe the lifetime map. */
export function mainMap({ po2, lifetime }: PointResult): Image {
  return po2 ?? lifetime;
}

export const DIFFERENCE_NAME = "arteriovenous difference";

/** The figures of one row, of which a difference has only some. */
export type RegionRow = Partial<Omit<Statistics, "kind">> & { name: string; kind: string };

/** The regions, groups and their difference, or the whole field where there are no regions. */
export function regionRows({
  field,
  regions,
  arteriovenous,
}: Pick<PointResult, "field" | "regions" | "arteriovenous">): RegionRow[] {
  const rows: RegionRow[] = regions.length > 0 ? [...regions] : [field];
  if (!arteriovenous) return rows;
  const { differenceMmHg: po2MmHg, seMmHg: po2SeMmHg } = arteriovenous;
  return [...rows, { name: DIFFERENCE_NAME, kind: "difference", po2MmHg, po2SeMmHg }];
}

/** A point's result without its maps, as `summary.json` gives it. */
export interface PointRecord
  extends
    Pick<
      PointResult,
      "field" | "regions" | "arteriovenous" | "mmHgPerDegree" | "corrections" | "frameMeans"
    >,
    ReturnType<typeof componentsRecord> {
  /** The values of the main map, in its unit. */
  map: Spread;
  /** Where a decay's fit starts, which may differ between points. */
  fitFromSeconds?: number;
}

/** The point that the figure and the report show in full: the first that has a map. */
export interface Shown {
  /** Counted from 0. */
  point: number;
  result: PointResult;
  record: PointRecord;
}

export interface Place {
  x: number;
  y: number;
}

export interface SurveyImage {
  image: Image<NumericArray>;
  pixelSize?: PixelSize;
  /** Each point's, in the image's pixels. */
  places: Place[];
}

export interface PlacedDecays {
  decays: readonly PointDecay[];
  /** One for each decay, as the file gives them. */
  positions?: Pick<Positions, "unit"> & { places: Place[] };
  survey?: SurveyImage;
  findings: Finding[];
}

/** The stack or series that maps were made of. */
export interface MapSource {
  path: string;
  quantity: Quantity;
  geometry: SeriesGeometry;
  options: Pick<LifetimeOptions, "regions" | "decay" | "reference">;
  values: { enFace?: DepthBand; colourMap?: ColourMapName; colourRange?: Range };
}

/** What has been kept of its points. */
export interface MapRecords {
  all: readonly (PointRecord | Refusal)[];
  estimated: readonly PointRecord[];
  shown: Shown;
  /** Small copies of the main map at points spread over a series. */
  previews: readonly { point: number; image: Image }[];
  warnedPoints: number[];
  /** A colour range that suits every point, unless all maps are empty. */
  robustRange: Range | undefined;
}
